/* CSV columns. A file that tilesim both writes and reads has a struct for its row and one table of
 * CsvColumn, from which the header, the writer and the reader all follow. */
#pragma once

#include "sim/base/csv.h"
#include "sim/base/index.h"
#include "sim/stats/estimate.h"

/* The last column of every CSV. A change that is more than a new column needs a new number. */
#define CSV_VERSION "1"

/* What all of tilesim's CSV files have in common, for csv_open. */
extern const CsvFormat columns_format;

/* Writes either the names of columns or their values, so that one piece of code makes both. */
typedef struct {
    Text *text;
    bool header;
    bool begun; /* the line has a field already */
} Row;

/* Starts a field, and returns whether the caller is to add its value to row->text. */
bool row_field(Row *row, const char *name);
void row_text(Row *row, const char *name, const char *value);
void row_count(Row *row, const char *name, uint64_t value);
void row_integer(Row *row, const char *name, int64_t value);
/* NaN is an empty field. */
void row_real(Row *row, const char *name, double value);
/* Adds format_version and ends the line. The Row is then ready for the next one. */
void row_end(Row *row);

typedef enum {
    COLUMN_TEXT,     /* const char * */
    COLUMN_COUNT,    /* double: a whole number that is never empty; 0 if the file lacks it */
    COLUMN_REAL,     /* double: NaN is an empty field */
    COLUMN_ESTIMATE, /* Estimate: three columns, the value and the ends of its interval */
} ColumnType;

/* CsvColumn.flags. With neither of the first two, the reader leaves the column alone. An UNBOUNDED
 * figure may have an exponent, or be inf. */
enum { READ = 1, REQUIRED = 2, NOT_NEGATIVE = 4, SHARE = 8, UNBOUNDED = 16 };

/* Tables of them end with a row that has no name. */
typedef struct {
    const char *name;
    ColumnType type;
    size_t offset; /* of its field in the row's struct */
    unsigned flags;
    unsigned only_with;   /* it is written only if the caller's `features` has all these bits */
    const char *interval; /* the prefix of its ci_low and ci_high columns */
} CsvColumn;

void columns_write(Row *row, const CsvColumn *columns, const void *record, unsigned features);

/* Reads the current row. Its texts are kept in `strings`, and a failure in the Csv. */
void columns_read(Csv *csv, const CsvColumn *columns, void *record, Strings *strings);
