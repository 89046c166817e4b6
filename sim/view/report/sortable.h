/* A table that sorts by a click on a head. A cell that sorts by a number has it in data-value. */
#pragma once

#include "sim/results/load.h"

/* Writes either the heads of the columns or a row's cells, so that one piece of code makes both. */
typedef struct {
    Text *html;
    bool head;
    Text words; /* of the next cell */
    Text name;  /* of the row, until its first cell has taken it */
    bool key;   /* the cells are those that the name sums up */
    bool kept;  /* a narrow page may not hide them */
} Sortable;

/* Each adds the head `name`, or a cell that holds table->words and then `words` or the number. */
void sortable_add_words(Sortable *table, const char *name, const char *words);
void sortable_add_figure(Sortable *table, const char *name, const char *words, double value);
void sortable_add_number(Sortable *table, const char *name, double value);

/* Rounded outwards, so that it holds all that it did. */
void sortable_add_interval(Sortable *table, double low, double high, bool share);

/* Adds the cells of one row. `shown` is the caller's own. */
typedef void AddRow(Sortable *table, const Results *results, size_t number, uint32_t shown);

/* Adds the table, and ends the section that it is in. */
void sortable_add(Text *html, const Results *results, size_t count, AddRow *add_row,
                  uint32_t shown);
