#include "sim/base/csv.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/sheet.h"
#include "sim/base/unicode.h"

/* How many rows are searched for the decimal mark. */
enum { SAMPLE_ROWS = 200 };

enum { LONGEST_NAME = 4096 };

/* In place of a column's number. */
enum { ABSENT = -1, TWICE = -2 };

/* Far beyond any figure of a run, and small enough to square. */
#define LARGEST_NUMBER 1e30
/* It leaves an axis room for its margins. */
#define LARGEST_UNBOUNDED 1e250

void csv_fail(Csv *csv, const char *format, ...)
{
    if (csv->failed)
        return;
    char cause[sizeof csv->error.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *at = cause; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    csv->failed = true;
    error_format(&csv->error, "%s:%zu: %s", csv->name, csv->line, cause);
}

static char *field_at(const CsvRow *row, size_t column)
{
    return row->bytes.bytes + row->start[column];
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* Adds what stands between the quotes at `at`, and returns what follows them. */
static const char *read_quoted(Csv *csv, const char *at, const char *end)
{
    for (at++; at < end && (*at != '"' || at[1] == '"'); at++) {
        at += *at == '"';
        csv->next_line += ends_line(at);
        if (*at != '\r' || at[1] != '\n')
            text_add_bytes(&csv->row.bytes, at, 1);
    }
    if (at >= end) {
        csv_fail(csv, "a quote is opened and never closed");
        return end;
    }
    at += 1 + strspn(at + 1, " ");
    if (at < end && *at != csv->separator && *at != '\n' && *at != '\r')
        csv_fail(csv, "text follows a closing quote");
    return at;
}

/* The length of the space that starts here; a spreadsheet's no-break space is one too. */
static size_t space_at(const char *at)
{
    return *at == ' ' ? 1 : at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static const char *read_field(Csv *csv, const char *at, const char *end)
{
    CsvRow *row = &csv->row;
    row->start = memory_grow(row->start, &row->room, row->count + 1, sizeof *row->start);
    size_t start = row->start[row->count++] = row->bytes.size;
    while (at < end && space_at(at))
        at += space_at(at);
    if (at < end && *at == '"') {
        at = read_quoted(csv, at, end);
    } else {
        const char *from = at;
        while (at < end && *at != csv->separator && *at != '\n' && *at != '\r')
            at++;
        text_add_bytes(&row->bytes, from, (size_t)(at - from));
    }
    for (size_t width = 1; width <= 2 && row->bytes.size >= start + width; width++)
        if (space_at(row->bytes.bytes + row->bytes.size - width) == width)
            row->bytes.size -= width, width = 0;
    text_add_bytes(&row->bytes, "", 1);
    return at;
}

static bool read_row(Csv *csv)
{
    size_t rest = csv->text.size - csv->at;
    if (csv->failed || rest == 0)
        return false;
    const char *start = csv->text.bytes + csv->at, *at = start;
    const char *end = start + (rest > CSV_LINE_LIMIT ? CSV_LINE_LIMIT + 1 : rest);
    csv->line = csv->next_line++;
    csv->row.count = 0;
    text_clear(&csv->row.bytes);
    at += strncmp(at, "\ufeff", 3) == 0 && end - at >= 3 ? 3 : 0; /* the start of a joined file */
    at = read_field(csv, at, end);
    while (at < end && *at == csv->separator)
        at = read_field(csv, at + 1, end);
    if (at - start > CSV_LINE_LIMIT) {
        csv->failed = false;
        csv_fail(csv, "the row is longer than the limit of 1 MiB, or a quote is never closed");
    }
    at += *at == '\r';
    at += *at == '\n';
    csv->at += (size_t)(at - start);
    return !csv->failed;
}

static int name_letter(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

bool csv_same_name(const char *field, const char *name)
{
    while (*name && name_letter(*field) == name_letter(*name))
        field++, name++;
    return !*field && !*name;
}

/* A name as the header is searched for it. All punctuation is alike, since R makes points of it.
 * Returns the length. */
static size_t plain_name(char *plain, const char *name)
{
    size_t size = 0;
    for (; name[size] && size < LONGEST_NAME; size++)
        plain[size] = (char)(ispunct((unsigned char)name[size]) ? '_' : name_letter(name[size]));
    return size;
}

static bool is_header(const Csv *csv)
{
    int found = 0;
    for (const char *const *name = csv->format->header; *name; name++)
        for (size_t i = 0; i < csv->row.count; i++)
            if (csv_same_name(field_at(&csv->row, i), *name)) {
                found++;
                break;
            }
    return found >= 2;
}

/* Each line is tried with each separator, since a title need not be CSV at all. */
static bool find_header(Csv *csv)
{
    const char *text = csv->text.bytes;
    for (size_t line = 1, at = 0; line <= CSV_TITLE_LINES + 1 && text[at]; line++) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            csv->separator = *separator, csv->at = at, csv->next_line = line;
            if (read_row(csv) && is_header(csv))
                return true;
            csv->failed = false;
        }
        size_t length = strcspn(text + at, "\r\n");
        if (length > CSV_LINE_LIMIT)
            return FAIL(&csv->error, "%s:%zu: the line is longer than the limit of 1 MiB",
                        csv->name, line);
        at += length + (text[at + length] == '\r');
        at += text[at] == '\n';
    }
    if (!*text)
        return FAIL(&csv->error, "%s is empty", csv->name);
    return FAIL(&csv->error, "%s:1: there is no header with such columns as %s and %s", csv->name,
                csv->format->header[0], csv->format->header[1]);
}

/* The mark of the row's first figure that can be read in only one way, or 0. 1.234 could be read in
 * two; 1.5 or 1234,567 shows the mark. */
static char decimal_of_row(const Csv *csv)
{
    for (size_t i = 0; i < csv->row.count && i < csv->header.count; i++) {
        double unused;
        bool point = sheet_number(field_at(&csv->row, i), '.', &unused);
        if (point != sheet_number(field_at(&csv->row, i), ',', &unused) &&
            csv->format->is_figure(field_at(&csv->header, i)))
            return point ? '.' : ',';
    }
    return '\0';
}

static void take_header(Csv *csv)
{
    CsvRow spare = csv->header;
    csv->header = csv->row;
    csv->row = spare;
    csv->header_line = csv->line;
    size_t at = csv->at, next_line = csv->next_line;
    char mark = '\0';
    for (int rows = 0; !mark && rows < SAMPLE_ROWS && read_row(csv); rows++)
        mark = decimal_of_row(csv);
    csv->decimal = (char)(mark || csv->separator != ',' ? mark : '.');
    csv->at = at, csv->line = csv->header_line, csv->next_line = next_line, csv->failed = false;
    index_free(&csv->names);
    free(csv->column);
    csv->column = memory_new(csv->header.count, sizeof *csv->column);
    for (size_t i = 0; i < csv->header.count; i++) {
        char plain[LONGEST_NAME];
        size_t known = csv->names.count;
        size_t name = index_add(&csv->names, plain, plain_name(plain, field_at(&csv->header, i)));
        csv->column[name] = name == known ? (int)i : TWICE;
    }
}

void csv_open(Csv *csv, const CsvFormat *format, Text *text, const char *name)
{
    *csv = (Csv){format, name, .text = *text, .line = 1};
    *text = (Text){0};
    csv->failed = !unicode_decode(&csv->text, &csv->error);
    if (csv->failed)
        return;
    size_t size = strlen(csv->text.bytes);
    if (size < csv->text.size) {
        for (size_t i = 0; i < size; i++)
            csv->line += ends_line(csv->text.bytes + i);
        csv_fail(csv, "this is not text; from a spreadsheet, save it as CSV");
        return;
    }
    /* Ctrl-Z ends a file of DOS. */
    if (size > 0 && csv->text.bytes[size - 1] == '\x1a')
        csv->text.bytes[--csv->text.size] = '\0';
    csv->failed = !find_header(csv);
    if (!csv->failed)
        take_header(csv);
}

void csv_open_file(Csv *csv, const CsvFormat *format, const char *path)
{
    *csv = (Csv){format, .name = path};
    Text text = {0};
    csv->failed = !input_read(path, CSV_LIMIT_MB, &text, &csv->error);
    if (!csv->failed)
        csv_open(csv, format, &text, strcmp(path, "-") == 0 ? "standard input" : path);
    text_free(&text);
}

bool csv_close(Csv *csv, Error *error)
{
    text_free(&csv->text);
    text_free(&csv->header.bytes);
    text_free(&csv->row.bytes);
    free(csv->header.start);
    free(csv->row.start);
    index_free(&csv->names);
    free(csv->column);
    if (csv->failed)
        *error = csv->error;
    return !csv->failed;
}

static int find_column(Csv *csv, const char *name)
{
    char plain[LONGEST_NAME];
    size_t number = name ? index_find(&csv->names, plain, plain_name(plain, name)) : INDEX_NONE;
    return number == INDEX_NONE ? ABSENT : csv->column[number];
}

bool csv_has(Csv *csv, const char *column)
{
    return find_column(csv, column) != ABSENT;
}

static void blame_header(Csv *csv, const char *fault, const char *column)
{
    csv->line = csv->header_line;
    csv_fail(csv, "%s %s", fault, column);
}

void csv_need(Csv *csv, const char *column)
{
    if (!csv_has(csv, column))
        blame_header(csv, "the header has no column", column);
}

/* Files that were joined with cat have a header each. */
static bool skip_header(Csv *csv)
{
    const Text *row = &csv->row.bytes, *header = &csv->header.bytes;
    if (!is_header(csv))
        return false;
    csv->part++;
    if (row->size != header->size || memcmp(row->bytes, header->bytes, row->size) != 0)
        take_header(csv);
    return true;
}

bool csv_next(Csv *csv)
{
    const CsvRow *row = &csv->row;
    do
        if (!read_row(csv))
            return false;
    while (row->bytes.size == row->count || skip_header(csv));
    for (size_t i = csv->header.count; i < row->count; i++)
        if (*field_at(row, i))
            csv_fail(csv, "the row has %zu fields, and the header %zu", row->count,
                     csv->header.count);
    double version = csv_whole(csv, csv->format->version_column, 1, 1e9);
    if (version > strtod(csv->format->version, NULL))
        csv_fail(csv, "%s is %.0f, and this tilesim reads version %s; use a newer one",
                 csv->format->version_column, version, csv->format->version);
    return !csv->failed;
}

const char *csv_name(Csv *csv, const char *column)
{
    int place = find_column(csv, column);
    if (place == TWICE)
        blame_header(csv, "two columns are named", column);
    if (place < 0)
        return "";
    if ((size_t)place >= csv->row.count) {
        csv_fail(csv, "the row has only %zu of the header's %zu fields", csv->row.count,
                 csv->header.count);
        return "";
    }
    const char *text = field_at(&csv->row, (size_t)place);
    return text + (text[0] == '\'' && text[1] && strchr("=+-@\t\r'", text[1]));
}

const char *csv_text(Csv *csv, const char *column)
{
    const char *text = csv_name(csv, column);
    return strcmp(text, "NA") == 0 ? "" : text;
}

static bool is_missing(const char *text)
{
    static const char *const words[] = {"", "na", "n/a", "#n/a", "nan", "null", "-"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (csv_same_name(text, words[i]))
            return true;
    return false;
}

static double read_number(Csv *csv, const char *column, double largest)
{
    const char *text = csv_text(csv, column);
    double value = NAN, other = NAN;
    if (is_missing(text))
        return NAN;
    bool read = sheet_number(text, csv->decimal == ',' ? ',' : '.', &value);
    bool read_other = !csv->decimal && sheet_number(text, ',', &other);
    if (read && read_other && value != other)
        csv_fail(csv, "%s '%.40s' could be %g or %g; save it with one decimal mark and no grouping",
                 column, text, value, other);
    value = read ? value : other;
    if (!read && !read_other)
        csv_fail(csv, "%s '%.40s' is not a number", column, text);
    else if (fabs(value) > largest)
        csv_fail(csv, "%s '%.40s' is too large", column, text);
    return csv->failed ? NAN : fabs(value) < 1 / LARGEST_NUMBER ? 0 : value;
}

double csv_number(Csv *csv, const char *column)
{
    return read_number(csv, column, LARGEST_NUMBER);
}

double csv_unbounded(Csv *csv, const char *column)
{
    const char *text = csv_text(csv, column);
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-';
    bool infinite =
        csv_same_name(text, "inf") || csv_same_name(text, "infinity") || strcmp(text, "∞") == 0;
    return infinite ? sign * INFINITY : read_number(csv, column, LARGEST_UNBOUNDED);
}

double csv_whole(Csv *csv, const char *column, double least, double most)
{
    double value = csv_number(csv, column);
    if (isnan(value) || (value == floor(value) && value >= least && value <= most))
        return value;
    csv_fail(csv, "%s '%.40s' is not a whole number in %.0f..%.0f", column, csv_text(csv, column),
             least, most);
    return NAN;
}
