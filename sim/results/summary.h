/* The summary, a sweep's main CSV: a row of figures for each combination of rules and strategy. */
#pragma once

#include "sim/results/key.h"
#include "sim/results/target_row.h"
#include "sim/run/result.h"

/* A row. NaN is "not known". docs/sweep.md says what each figure means. */
typedef struct Summary {
    Key key;
    double games, censored, forfeits;
    const char *stopped_by, *interval_about;
    Estimate mean[MEASURES], per_death[MEASURES], cleared;
    double sd[MEASURES];
    double floor, min, p10, median, p90, max; /* of turns */
    double boards;
    Estimate lifetime;
    const char *lifetime_by; /* "" in a row without lifetimes */
    TargetRow target;
    double fullness, legal_moves, spawn_clear_share;

    /* The rest is known only to a reader. */
    size_t line, part;       /* of the file, which may join several */
    uint32_t swept, derived; /* masks of the rules that vary within the row's variant */
    uint32_t held;           /* and of those that the user held at one value */
    double ns_per_move;
    double left_out; /* the forfeits, in a file of 1.0 or 1.1, whose figures lack them */
    struct SurvivalRow *survival;
    struct ExplainRow *explain;
    size_t survival_count, survival_room, explain_count, explain_room;
} Summary;

/* Without row_end, so that more columns may follow. */
void summary_write(Row *row, const Result *result);

/* Adds to results->row. A failure stays in the Csv. */
void summary_read(Results *results, Csv *csv);
void summary_free(Summary *row);

/* The games that count in the figures. */
static inline double summary_counted(const Summary *row)
{
    return row->games - row->left_out;
}
