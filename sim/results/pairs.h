/* The CSV of `compare`: a row for each pair of sides, with its verdict. */
#pragma once

#include "sim/results/key.h"
#include "sim/study/comparison.h"

/* A row. docs/compare.md says what each figure means. */
typedef struct PairRow {
    /* What the two sides share, as the file spells it; "" where they differ. Only when read. */
    const char *preset, *rule[MAX_RULES], *formulas, *seed;
    double max_turns;

    const char *metric, *strategy_a, *strategy_b;
    const char *by, *value_a, *value_b; /* "" when strategies are compared */
    const char *verdict, *statistic, *interval_about, *stopped_by;
    Estimate difference, ratio, outlast, death_rate_ratio;
    double p_value, estimate_a, estimate_b, mean_a, mean_b, ties, correlation, log_rank_p;
    double games, censored_a, censored_b, forfeits_a, forfeits_b;
    double margin, margin_share, tests;
} PairRow;

/* `values` then holds the row's value_a and value_b; free it after the row. */
PairRow pairs_row(const Design *design, const Pair *pair, Text *values);

void pairs_write_header(Text *text, const Design *design);
void pairs_write(Text *text, const Comparison *comparison);

/* Whether the file is one of these. */
bool pairs_recognise(Csv *csv);

/* Adds to results->pair. A failure stays in the Csv. */
void pairs_read(Results *results, Csv *csv);
