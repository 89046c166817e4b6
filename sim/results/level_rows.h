/* The CSV of `levels`, read back: each board with its figure for the judge. */
#pragma once

#include "sim/results/columns.h"
#include "sim/run/plan.h"

typedef struct {
    double level; /* from 1 in a campaign, else NaN */
    double goal;  /* the figure that the campaign's even slope wants here, else NaN */
    const char *name, *in_band, *solution; /* in_band is "yes", "no" or "" */
    double width, height, symbols, games;
    Estimate figure;
    int8_t *cells; /* row by row from the top; NULL in a file of 1.1.0, which has no board_id */
} LevelRow;

/* Start with {0}. */
typedef struct {
    LevelRow *row;
    size_t count, room;
    const char *rules;  /* the first row's preset */
    const char *judge;  /* the label of the last strategy */
    const char *figure; /* "cleared", a share from 0 to 1; "score" or "left" */
    double low, high;   /* the band, or NaN */
    Strings strings;
} LevelRows;

bool level_rows_recognise(Csv *csv);

/* A failure stays in the Csv. */
void level_rows_read(LevelRows *levels, Csv *csv);
void level_rows_free(LevelRows *levels);
