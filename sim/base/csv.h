/* Reads a CSV file, also after a spreadsheet has saved it: in UTF-8, UTF-16 or
 * Windows-1252, with any line end, separator and decimal mark, a title above the header, blank
 * rows, and columns added, moved or in capitals. Files that were joined keep their own headers. */
#pragma once

#include "engine/error.h"
#include "sim/base/index.h"

enum { CSV_LIMIT_MB = 2048, CSV_LINE_LIMIT = 1 << 20, CSV_TITLE_LINES = 100 };

typedef struct {
    Text bytes; /* every field, each with its NUL */
    size_t *start, count, room;
} CsvRow;

/* What the reader must know of a family of files. */
typedef struct {
    const char *const *header; /* a line with two of these names is a header; ends with NULL */
    bool (*is_figure)(const char *column); /* such columns show the file's decimal mark */
    const char *version_column, *version;  /* a row of a later version is refused */
} CsvFormat;

/* The first fault stays in `error`, and csv_next is false from then on. */
typedef struct {
    const CsvFormat *format;
    const char *name;
    Text text;
    size_t at, next_line;
    size_t header_line;
    size_t part; /* how many more headers came before the current row */
    size_t line; /* on which the current row starts */
    char separator;
    char decimal; /* 0 when the file does not show which it uses */
    CsvRow header, row;
    Index names; /* of the header's columns */
    int *column; /* of each name */
    bool failed;
    Error error;
} Csv;

/* Takes over `text`, and finds the header. `name` is for messages. Call csv_close either way. */
void csv_open(Csv *csv, const CsvFormat *format, Text *text, const char *name);
void csv_open_file(Csv *csv, const CsvFormat *format, const char *path);

/* False, with the message, if anything has failed. */
bool csv_close(Csv *csv, Error *error);

/* Blames the current line. */
void csv_fail(Csv *csv, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether they are the same but for letter case, and for -, _ or a space between words. */
bool csv_same_name(const char *field, const char *name);

/* Whether the header has the column; the second fails if not. The fields of a column that it lacks,
 * or of NULL, are empty. */
bool csv_has(Csv *csv, const char *column);
void csv_need(Csv *csv, const char *column);

/* Moves to the next row that holds anything. */
bool csv_next(Csv *csv);

/* The text that text_add_csv was given. It lasts until csv_next. */
const char *csv_name(Csv *csv, const char *column);

/* The same for a field that may be empty, which R writes as NA. */
const char *csv_text(Csv *csv, const char *column);

/* NaN for an empty field. */
double csv_number(Csv *csv, const char *column);

/* The same for a figure that may be of any size, or "inf". */
double csv_unbounded(Csv *csv, const char *column);

/* A whole number, or NaN for an empty field. */
double csv_whole(Csv *csv, const char *column, double least, double most);
