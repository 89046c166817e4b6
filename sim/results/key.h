/* The columns that every row starts with: the rules, strategy, seed and cap that play it again. */
#pragma once

#include "engine/rule_formulas.h"
#include "sim/results/columns.h"
#include "sim/results/results.h"
#include "sim/run/plan.h"

/* game, rules, width, height, symbols and the game's other parameters. Those in the mask
 * `unknown` are left empty. Then `formulas`, if the rules have a set of them, even an empty one. */
void key_write_rules(Row *row, const Rules *rules, uint32_t unknown);

/* The rules, then strategy, seed and max_turns. */
void key_write(Row *row, const Combination *combination, uint64_t seed, uint32_t unknown);

/* Those columns, read back. It has no padding, so its bytes can be looked up. */
typedef struct {
    Rules rules;      /* RULE_UNSET where given boards differ */
    size_t variant;   /* 0 until variants_find */
    size_t strategy;  /* in Results.strategies */
    const char *seed; /* in Results.strings; "" if the file has none */
    double max_turns;
    size_t released; /* 1 if release 1.1 or an earlier one wrote the row; 0 after results_analyse */
} Key;

/* Sets results->game, or checks that it has not changed. */
void key_read_game(Results *results, Csv *csv);

/* One rule as the row spells it, kept in results->strings. Without its column, its default. */
const char *key_read_rule_text(Results *results, Csv *csv, int rule);

/* Adds to results->strategies. */
bool key_read(Results *results, Csv *csv, Key *key);

/* The text of the user's formula for the rule, or "". */
static inline const char *key_formula(const Rules *rules, int rule)
{
    return rules_formula(rules, rule) ? formula_text(rules_formula(rules, rule)) : "";
}

/* False where given boards differ in size, so that no formula has one value. */
static inline bool key_has_size(const Rules *rules)
{
    return rules->value[RULE_WIDTH] != RULE_UNSET && rules->value[RULE_HEIGHT] != RULE_UNSET;
}
