#include "sim/results/columns.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The means and the ends of intervals. Columns that a user has added may be written in any way. */
static bool is_figure(const char *column)
{
    for (; *column; column++)
        if (!strcasecmp(column, "mean") || !strcasecmp(column, "low") ||
            !strcasecmp(column, "high"))
            return true;
    return false;
}

const CsvFormat columns_format = {
    (const char *const[]){"game", "rules", "width", "suite", "task", NULL}, is_figure,
    "format_version", CSV_VERSION};

bool row_field(Row *row, const char *name)
{
    text_add_bytes(row->text, ",", row->begun);
    row->begun = true;
    for (; row->header && *name; name++)
        text_add_bytes(row->text, *name == '-' ? "_" : name, 1);
    return !row->header;
}

void row_text(Row *row, const char *name, const char *value)
{
    if (row_field(row, name))
        text_add_csv(row->text, value);
}

void row_count(Row *row, const char *name, uint64_t value)
{
    if (row_field(row, name))
        text_printf(row->text, "%" PRIu64, value);
}

/* printf would take longer than some games do. */
void row_integer(Row *row, const char *name, int64_t value)
{
    if (row_field(row, name))
        text_add_integer(row->text, value);
}

void row_real(Row *row, const char *name, double value)
{
    if (row_field(row, name))
        text_add_real(row->text, value);
}

void row_end(Row *row)
{
    text_add(row->text, row->header ? ",format_version\n" : "," CSV_VERSION "\n");
    row->begun = false;
}

typedef char ColumnName[64];

static const char *interval_name(ColumnName name, const CsvColumn *column, const char *end)
{
    snprintf(name, sizeof(ColumnName), "%sci_%s", column->interval, end);
    return name;
}

static void write_real(Row *row, const CsvColumn *column, const char *name, double value)
{
    if (!(column->flags & UNBOUNDED && fabs(value) >= 1e15))
        row_real(row, name, value);
    else if (row_field(row, name))
        text_printf(row->text, "%.6e", value);
}

void columns_write(Row *row, const CsvColumn *columns, const void *record, unsigned features)
{
    for (const CsvColumn *column = columns; column->name; column++) {
        const void *field = (const char *)record + column->offset;
        ColumnName name;
        if (column->only_with & ~features)
            continue;
        if (column->type == COLUMN_TEXT)
            row_text(row, column->name, *(const char *const *)field);
        else if (column->type != COLUMN_COUNT)
            write_real(row, column, column->name, *(const double *)field);
        else
            row_integer(row, column->name, (int64_t) * (const double *)field);
        if (column->type == COLUMN_ESTIMATE) {
            write_real(row, column, interval_name(name, column, "low"),
                       ((const Estimate *)field)->low);
            write_real(row, column, interval_name(name, column, "high"),
                       ((const Estimate *)field)->high);
        }
    }
}

static double read_real(Csv *csv, const CsvColumn *column, const char *name)
{
    return column->flags & UNBOUNDED ? csv_unbounded(csv, name) : csv_number(csv, name);
}

static double read_number(Csv *csv, const CsvColumn *column, const char *name)
{
    bool count = column->type == COLUMN_COUNT;
    double value = count ? csv_whole(csv, name, 0, 1e19) : read_real(csv, column, name);
    if (count && isnan(value) && csv_has(csv, name))
        csv_fail(csv, "%s is empty", name);
    if ((value < 0 && column->flags & (NOT_NEGATIVE | SHARE)) ||
        (value > 1 && column->flags & SHARE))
        csv_fail(csv, "%s cannot be %g", name, value);
    return count && isnan(value) ? 0 : value;
}

void columns_read(Csv *csv, const CsvColumn *columns, void *record, Strings *strings)
{
    for (const CsvColumn *column = columns; column->name; column++) {
        void *field = (char *)record + column->offset;
        bool read = column->flags & (READ | REQUIRED);
        const char *name = read ? column->name : NULL;
        ColumnName end;
        if (column->flags & REQUIRED)
            csv_need(csv, name);
        if (column->type == COLUMN_TEXT)
            *(const char **)field =
                strings_keep(strings, (column->flags & REQUIRED ? csv_name : csv_text)(csv, name));
        else
            *(double *)field = read_number(csv, column, name);
        if (column->type == COLUMN_ESTIMATE) {
            ((Estimate *)field)->low =
                read ? read_real(csv, column, interval_name(end, column, "low")) : NAN;
            ((Estimate *)field)->high =
                read ? read_real(csv, column, interval_name(end, column, "high")) : NAN;
        }
    }
}
