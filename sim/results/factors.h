/* The factors of a run: what was swept, as against what followed from a formula or was held. */
#pragma once

#include "sim/results/summary.h"

/* After variants_find. */
void factors_find(Results *results);

/* A level for each distinct value, in rising order and still without its words. An infinite value
 * is the level beyond the last. */
void factor_from_values(Factor *factor, const double *values, size_t count);
void factor_free(Factor *factor);

/* For qsort, on doubles. */
int factors_compare_values(const void *a, const void *b);

/* Whether people want to be told its value: it is a number, and no mere copy of another rule. */
bool factors_is_telling(const Rules *rules, int rule);

/* Its name, or for the symbols what the game calls them. */
const char *factors_rule_word(const Game *game, int rule);

/* Add "7" or "free"; and "9×9", "symbols 7" or "movement free". */
void factors_add_value(Text *text, const Rules *rules, int rule);
void factors_add_rule(Text *text, const Rules *rules, int rule);

/* Adds the levels of the factors that are not in the mask `skipped`: "9×9, symbols 7, bfs". */
void factors_add_levels(Text *text, const Results *results, const Summary *row, uint32_t skipped);

/* The same for all factors, less a strategy that goes without saying. */
void factors_add_name(Text *text, const Results *results, const Summary *row);

/* The same less the strategy, or "these rules" if nothing tells them from others. */
void factors_add_rule_set(Text *text, const Results *results, const Summary *row);

/* For each row, a number that the rows of all strategies under its rules share. Use free. */
size_t *factors_rule_sets(const Results *results, size_t *count);

static inline const char *results_strategy(const Results *results, const Summary *row)
{
    return index_key(&results->strategies, row->key.strategy);
}

/* Whether `tune` could not bring the row on target. */
static inline bool results_is_missed(const Summary *row)
{
    return csv_same_name(row->target.on_target, "no");
}

static inline const Factor *factors_strategy(const Results *results)
{
    return &results->factor[results->factor_count - 1];
}

/* For a mask of factors. */
static inline uint32_t factor_bit(const Results *results, const Factor *factor)
{
    return UINT32_C(1) << (factor - results->factor);
}

static inline size_t factor_level(const Factor *factor, const Results *results, const Summary *row)
{
    return factor->of[row - results->row];
}
