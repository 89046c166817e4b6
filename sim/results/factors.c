#include "sim/results/factors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/parse.h"
#include "sim/results/variants.h"
#include "sim/run/rule_text.h"

/* Naming a variant takes a pass over the rows. Beyond so many, they are numbered. */
enum { MOST_NAMED_VARIANTS = 200 };

bool factors_is_telling(const Rules *rules, int rule)
{
    const Param *params = rules->game->params;
    if (rule == RULE_HEIGHT || !params[rule].name || params[rule].kind == PARAM_CHOICE)
        return false;
    bool follows = params[rule].formula && parse_param_index(params, params[rule].formula) >= 0;
    return !follows || rules_formula(rules, rule);
}

int factors_compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void factor_from_values(Factor *factor, const double *values, size_t count)
{
    double *sorted = memcpy(memory_new(count, sizeof *sorted), values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, factors_compare_values);
    size_t levels = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[levels - 1])
            sorted[levels++] = sorted[i];
    factor->count = levels - (sorted[levels - 1] == INFINITY);
    factor->level = memory_new(levels + 1, sizeof *factor->level);
    factor->of = memory_new(count, sizeof *factor->of);
    for (size_t i = 0; i < levels; i++)
        factor->level[i].value = sorted[i];
    for (size_t i = 0; i < count; i++) {
        const double *found =
            bsearch(&values[i], sorted, levels, sizeof *sorted, factors_compare_values);
        factor->of[i] = (size_t)(found - sorted);
    }
    free(sorted);
}

void factor_free(Factor *factor)
{
    for (size_t i = 0; i <= factor->count; i++) {
        free(factor->level[i].tick);
        free(factor->level[i].phrase);
    }
    free(factor->level);
    free(factor->of);
}

const char *factors_rule_word(const Game *game, int rule)
{
    const Param *param = &game->params[rule];
    return rule == RULE_SYMBOLS && !strchr(param->help, ' ') ? param->help : param->name;
}

void factors_add_value(Text *text, const Rules *rules, int rule)
{
    if (rules->value[rule] == RULE_UNSET)
        text_add(text, "mixed");
    else
        rules_add_value(text, rules, rule);
}

void factors_add_rule(Text *text, const Rules *rules, int rule)
{
    const int *value = rules->value;
    if (rule != RULE_WIDTH) {
        text_printf(text, "%s ", factors_rule_word(rules->game, rule));
        factors_add_value(text, rules, rule);
    } else if (!key_has_size(rules)) {
        text_add(text, "mixed sizes");
    } else {
        text_printf(text, "%d×%d", value[RULE_WIDTH], value[RULE_HEIGHT]);
    }
}

static double value_of(const Factor *factor, const Results *results, const Summary *row)
{
    const Key *key = &row->key;
    if (factor->rule == FACTOR_VARIANT)
        return (double)key->variant;
    if (factor->rule == RULE_WIDTH)
        return rules_cells(&key->rules) * 2 * MAX_SIDE + key->rules.value[RULE_WIDTH];
    if (factor->rule != FACTOR_OTHER)
        return row->derived >> factor->rule & 1 || rules_formula(&key->rules, factor->rule)
                   ? INFINITY
                   : (double)key->rules.value[factor->rule];
    if (strcmp(factor->name, "seed") == 0)
        return (double)index_find(&results->strings.index, key->seed, strlen(key->seed));
    return strcmp(factor->name, "strategy") == 0 ? (double)key->strategy : key->max_turns;
}

/* Its preset, and the formulas and held values that tell it from others of that preset. */
static void add_variant(Text *text, const Results *results, const Summary *row)
{
    const Rules *rules = &row->key.rules;
    uint32_t formulas = 0, values = 0;
    bool presets = false;
    for (const Summary *other = results->row; other < results->row + results->count; other++) {
        presets |= other->key.rules.preset != rules->preset;
        if (other->key.rules.preset != rules->preset || other->key.variant == row->key.variant)
            continue;
        values |= variants_differences(rules, &other->key.rules);
        for (int rule = RULE_SYMBOLS; rules->game->params[rule].name; rule++)
            formulas |= (uint32_t)(strcmp(key_formula(rules, rule),
                                          key_formula(&other->key.rules, rule)) != 0)
                        << rule;
    }
    values &= row->held & ~results->swept;
    text_add(text, presets ? rules->preset->name : "");
    for (int rule = 0; rules->game->params[rule].name; rule++) {
        const char *formula = formulas >> rule & 1 ? key_formula(rules, rule) : "";
        text_add(text, text->size && (*formula || values >> rule & 1) ? ", " : "");
        if (*formula)
            text_printf(text, "%s=%s", rules->game->params[rule].name, formula);
        else if (values >> rule & 1)
            factors_add_rule(text, rules, rule);
    }
    text_add(text, text->size ? "" : rules->preset->name);
}

static void name_level(Level *level, const Factor *factor, const Results *results,
                       const Summary *row)
{
    Text tick = {0}, phrase = {0};
    const Rules *rules = &row->key.rules;
    if (factor->rule == FACTOR_VARIANT && factor->count <= MOST_NAMED_VARIANTS)
        add_variant(&tick, results, row);
    else if (factor->rule == FACTOR_VARIANT)
        text_printf(&tick, "%s no. %zu", rules->preset->name, row->key.variant + 1);
    else if (level->value == INFINITY)
        text_add(&tick, "derived");
    else if (factor->rule >= 0)
        (factor->rule == RULE_WIDTH ? factors_add_rule : factors_add_value)(&tick, rules,
                                                                            factor->rule);
    else if (strcmp(factor->name, "max-turns") == 0)
        text_add_real(&tick, level->value);
    else
        text_add(&tick, strcmp(factor->name, "seed") == 0 ? row->key.seed
                                                          : results_strategy(results, row));
    bool says_itself = factor->rule == FACTOR_VARIANT || factor->rule == RULE_WIDTH ||
                       strcmp(factor->name, "strategy") == 0;
    text_printf(&phrase, "%s%s%s", says_itself ? "" : factor->label, says_itself ? "" : " ",
                tick.bytes);
    level->tick = tick.bytes;
    level->phrase = phrase.bytes;
}

/* Square sizes stand on an axis at their side. Other sizes, and names, stand evenly apart. */
static void place_levels(Factor *factor, const Results *results)
{
    bool square = factor->rule == RULE_WIDTH;
    for (size_t i = 0; square && i < results->count; i++) {
        const int *value = results->row[i].key.rules.value;
        square = value[RULE_WIDTH] == value[RULE_HEIGHT] && value[RULE_WIDTH] != RULE_UNSET;
    }
    for (size_t i = 0; i < factor->count; i++) {
        Level *level = &factor->level[i];
        if (square) {
            level->value = fmod(level->value, 2 * MAX_SIDE);
            level->tick[strspn(level->tick, "0123456789")] = '\0';
        } else if (factor->rule == RULE_WIDTH || !factor->ordered) {
            level->value = (double)i;
        }
    }
}

static void add_factor(Results *results, Factor factor)
{
    double *values = memory_new(results->count, sizeof *values);
    for (size_t i = 0; i < results->count; i++)
        values[i] = value_of(&factor, results, &results->row[i]);
    factor_from_values(&factor, values, results->count);
    free(values);
    for (size_t i = 0; i < results->count; i++)
        if (!factor.level[factor.of[i]].tick)
            name_level(&factor.level[factor.of[i]], &factor, results, &results->row[i]);
    place_levels(&factor, results);
    if (factor.count > 1 || strcmp(factor.name, "strategy") == 0 ||
        (factor.rule >= 0 && factor.count > 0 && results->each >> factor.rule & 1))
        results->factor[results->factor_count++] = factor;
    else
        factor_free(&factor);
}

/* Whether rows repeat the same rules and strategy, as when two runs are joined into one file. */
static bool rows_repeat(const Results *results)
{
    Index seen = {0};
    for (size_t i = 0; i < results->count; i++)
        index_add(&seen, &results->row[i].key, offsetof(Key, seed));
    bool repeat = seen.count < results->count;
    index_free(&seen);
    return repeat;
}

void factors_find(Results *results)
{
    const Param *params = results->game->params;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        results->swept |= row->swept;
        results->derived |= row->derived;
        results->varying |= variants_differences(&row->key.rules, &results->row->key.rules);
    }
    add_factor(results, (Factor){"rules", "rules", .rule = FACTOR_VARIANT});
    if (results->swept >> RULE_WIDTH & 1)
        add_factor(results, (Factor){"size", "grid size", RULE_WIDTH, .ordered = true});
    for (int rule = RULE_SYMBOLS; params[rule].name; rule++)
        if (results->swept >> rule & 1)
            add_factor(results, (Factor){params[rule].name, factors_rule_word(results->game, rule),
                                         rule, .ordered = params[rule].kind != PARAM_CHOICE});
    if (rows_repeat(results)) {
        add_factor(results, (Factor){"seed", "seed", .rule = FACTOR_OTHER});
        add_factor(results, (Factor){"max-turns", "cap", .rule = FACTOR_OTHER});
    }
    add_factor(results, (Factor){"strategy", "strategy", .rule = FACTOR_OTHER});
}

void factors_add_levels(Text *text, const Results *results, const Summary *row, uint32_t skipped)
{
    const char *lead = "";
    for (size_t i = 0; i < results->factor_count; i++) {
        const Factor *factor = &results->factor[i];
        if (skipped >> i & 1)
            continue;
        text_printf(text, "%s%s", lead, factor->level[factor_level(factor, results, row)].phrase);
        lead = ", ";
    }
    text_add(text, "");
}

void factors_add_name(Text *text, const Results *results, const Summary *row)
{
    const Factor *strategy = factors_strategy(results);
    bool implied = strategy->count == 1 && results->factor_count > 1;
    factors_add_levels(text, results, row, implied ? factor_bit(results, strategy) : 0);
}

void factors_add_rule_set(Text *text, const Results *results, const Summary *row)
{
    if (results->factor_count == 1)
        text_add(text, "these rules");
    factors_add_levels(text, results, row, factor_bit(results, factors_strategy(results)));
}

size_t *factors_rule_sets(const Results *results, size_t *count)
{
    size_t *set = memory_new(results->count, sizeof *set);
    Index seen = {0};
    for (size_t i = 0; i < results->count; i++) {
        Key key = results->row[i].key;
        key.strategy = 0;
        set[i] = index_add(&seen, &key, sizeof key);
    }
    *count = seen.count;
    index_free(&seen);
    return set;
}
