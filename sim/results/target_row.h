/* The columns that `tune` adds to a summary row: what it aimed at, and what the row gave. */
#pragma once

#include "sim/results/columns.h"

/* The target's figure for one player under one rule set. NaN where there is none. */
typedef struct {
    Estimate estimate;
    const char *is; /* "estimate"; "lower bound" where the cap hides it; "" for no games */
} TargetFigure;

/* After reading, a column that the file lacks is "" or NaN. */
typedef struct {
    const char *on_target; /* "yes" or "no" */
    const char *metric;    /* "turns", "moves", "stages" or "cleared" */
    const char *statistic; /* "median", "mean" or "share" */
    double low, high;
    double value;         /* NaN when the cap hides it */
    const char *stronger; /* the stronger strategy's label */
    double ceiling;
    double seconds_per_move; /* with --target-minutes */

    /* The rest is written only with --each. "Before" is under the user's own rules. */
    const char *each;         /* "size", "symbols" or "size,symbols" */
    const char *levers;       /* the row's values of what was searched: "symbols=6 line=4" */
    const char *before_rules; /* the same of the user's own rules */
    const char *limit;        /* why the row is off target: "too short even at --spawn 1" */
    TargetFigure after, before, stronger_after, stronger_before;
} TargetRow;

/* What a run must have for a column to be written. */
enum { TARGET_HAS_CEILING = 1, TARGET_HAS_PACE = 2, TARGET_HAS_EACH = 4 };

/* `on_target` and `stronger` are only read by it: they stand among the columns of the ranking. */
extern const CsvColumn target_row_columns[];
