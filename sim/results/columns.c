#include "sim/results/columns.h"

#include <assert.h>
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

ColumnReader columns_find(Csv *csv, const CsvColumn *columns)
{
    ColumnReader reader = {csv, columns, .header_line = csv->header_line};
    for (const CsvColumn *column = columns; column->name; column++) {
        assert(column < columns + MOST_COLUMNS);
        int *place = reader.place[column - columns];
        ColumnName name;
        place[0] = place[1] = place[2] = CSV_ABSENT;
        if (!(column->flags & (READ | REQUIRED)))
            continue;
        place[0] = (column->flags & REQUIRED ? csv_need : csv_column)(csv, column->name);
        if (column->type == COLUMN_ESTIMATE) {
            place[1] = csv_column(csv, interval_name(name, column, "low"));
            place[2] = csv_column(csv, interval_name(name, column, "high"));
        }
    }
    return reader;
}

static double read_real(Csv *csv, const CsvColumn *column, int place)
{
    return column->flags & UNBOUNDED ? csv_unbounded(csv, place) : csv_number(csv, place);
}

static double read_number(Csv *csv, const CsvColumn *column, int place)
{
    bool count = column->type == COLUMN_COUNT;
    double value = count ? csv_whole(csv, place, 0, 1e19) : read_real(csv, column, place);
    if (count && isnan(value) && place != CSV_ABSENT)
        csv_fail(csv, "%s is empty", column->name);
    if ((value < 0 && column->flags & (NOT_NEGATIVE | SHARE)) ||
        (value > 1 && column->flags & SHARE))
        csv_fail(csv, "%s cannot be %g", column->name, value);
    return count && isnan(value) ? 0 : value;
}

void columns_read(ColumnReader *reader, void *record, Strings *strings)
{
    if (reader->header_line != reader->csv->header_line)
        *reader = columns_find(reader->csv, reader->columns);
    for (const CsvColumn *column = reader->columns; column->name; column++) {
        void *field = (char *)record + column->offset;
        const int *place = reader->place[column - reader->columns];
        if (column->type == COLUMN_TEXT)
            *(const char **)field = strings_keep(
                strings, (column->flags & REQUIRED ? csv_name : csv_text)(reader->csv, place[0]));
        else
            *(double *)field = read_number(reader->csv, column, place[0]);
        if (column->type == COLUMN_ESTIMATE) {
            ((Estimate *)field)->low = read_real(reader->csv, column, place[1]);
            ((Estimate *)field)->high = read_real(reader->csv, column, place[2]);
        }
    }
}
