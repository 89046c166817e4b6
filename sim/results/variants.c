#include "sim/results/variants.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

static uint32_t bit_of(int rule)
{
    return UINT32_C(1) << (rule == RULE_HEIGHT ? RULE_WIDTH : rule);
}

int variants_own_value(const Rules *rules, int rule)
{
    if (!key_has_size(rules))
        return rules->value[rule];
    Error unused;
    Rules own = rules_from_preset(rules->game, rules->preset);
    for (int other = 0; other < MAX_RULES; other++)
        own.value[other] = other == rule ? own.value[rule] : rules->value[other];
    if (own.value[rule] == RULE_UNSET || own.preset->derive)
        rules_complete(&own, &unused);
    return own.value[rule];
}

uint32_t variants_differences(const Rules *a, const Rules *b)
{
    uint32_t mask = 0;
    for (int rule = 0; rule < MAX_RULES; rule++)
        mask |= a->value[rule] != b->value[rule] ? bit_of(rule) : 0;
    return mask;
}

/* The mask of rules that neither the preset nor a formula accounts for. */
static uint32_t set_by_user(const Rules *rules)
{
    uint32_t mask = 0;
    for (int rule = 0; rules->game->params[rule].name; rule++)
        if (!rules_formula(rules, rule) && variants_own_value(rules, rule) != rules->value[rule])
            mask |= bit_of(rule);
    return mask;
}

/* Masks of rules, over the rows of one variant. */
typedef struct {
    const Rules *first;
    uint32_t varies, varies_at_one_size, set_by_user;
} VariantRules;

/* A number that has one value at each size is taken to follow from the size, by a formula that the
 * file does not give. The winners of `tune` are too few to show that. */
static uint32_t swept_in(const Results *results, const VariantRules *variant)
{
    if (results->each)
        return results->each;
    uint32_t free = results->ranked ? UINT32_MAX : variant->varies_at_one_size | bit_of(RULE_WIDTH);
    for (int rule = RULE_SYMBOLS; results->game->params[rule].name; rule++)
        free |= results->game->params[rule].choices ? bit_of(rule) : 0;
    uint32_t swept = variant->varies & (results->flags_swept | (variant->set_by_user & free));
    for (int rule = RULE_SYMBOLS; variant->first->game->params[rule].name; rule++)
        swept &= rules_formula(variant->first, rule) ? ~bit_of(rule) : UINT32_MAX;
    return swept;
}

static void classify_rules(Results *results)
{
    VariantRules *variants = memory_new(results->variant_count, sizeof *variants);
    size_t *first_at_size = memory_new(results->count, sizeof *first_at_size);
    Index sizes = {0};
    for (size_t i = 0; i < results->count; i++) {
        const Key *key = &results->row[i].key;
        const Rules *rules = &key->rules;
        VariantRules *variant = &variants[key->variant];
        int size[] = {(int)key->variant, rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]};
        size_t known = sizes.count, number = index_add(&sizes, size, sizeof size);
        first_at_size[number] = number == known ? i : first_at_size[number];
        variant->first = variant->first ? variant->first : rules;
        variant->varies |= variants_differences(rules, variant->first);
        variant->varies_at_one_size |=
            variants_differences(rules, &results->row[first_at_size[number]].key.rules);
        variant->set_by_user |= set_by_user(rules);
    }
    for (Summary *row = results->row; row < results->row + results->count; row++) {
        const VariantRules *variant = &variants[row->key.variant];
        row->swept = swept_in(results, variant);
        row->derived = variant->varies & ~row->swept;
        row->held = variant->set_by_user & ~variant->varies;
    }
    free(variants);
    free(first_at_size);
    index_free(&sizes);
}

/* What tells a row's variant from the others of its preset and formulas. Start with zeros. */
typedef void Distinguish(const Summary *row, int *marks);

static void divide(Results *results, Distinguish *distinguish)
{
    Index seen = {0};
    for (Summary *row = results->row; row < results->row + results->count; row++) {
        struct {
            const void *preset, *formulas;
            int marks[MAX_RULES];
        } identity = {row->key.rules.preset, results->each ? NULL : row->key.rules.formulas, {0}};
        if (distinguish)
            distinguish(row, identity.marks);
        row->key.variant = index_add(&seen, &identity, sizeof identity);
    }
    results->variant_count = seen.count;
    index_free(&seen);
    classify_rules(results);
}

static void by_part(const Summary *row, int *marks)
{
    marks[0] = (int)row->part;
}

static void by_being_preset(const Summary *row, int *marks)
{
    marks[0] = !(set_by_user(&row->key.rules) & ~bit_of(RULE_WIDTH));
}

/* Sweeps of the same flags, with the same values held, are one variant. So are all single runs. */
static void by_flags(const Summary *row, int *marks)
{
    uint32_t held = row->swept ? row->held : 0;
    for (int rule = 0; rule < MAX_RULES; rule++)
        marks[rule] = row->swept & bit_of(rule) ? -1
                      : held & bit_of(rule)     ? 1 + row->key.rules.value[rule]
                                                : 0;
}

/* A row's variant, size and swept values, with zeros for the other rules. */
typedef struct {
    int variant, value[MAX_RULES];
} GridPoint;

typedef struct {
    int variant, rule, value;
} GridLevel;

static GridPoint point_of(const Summary *row)
{
    GridPoint point = {(int)row->key.variant, {0}};
    for (int rule = 0; rule < MAX_RULES; rule++)
        point.value[rule] = row->swept & bit_of(rule) ? row->key.rules.value[rule] : 0;
    return point;
}

/* Whether each variant has, at each size, every combination of its swept values that fits. */
static bool are_grids(const Results *results)
{
    Index points = {0}, levels = {0};
    const Summary *end = results->row + results->count;
    for (const Summary *row = results->row; row < end; row++) {
        GridPoint point = point_of(row);
        index_add(&points, &point, sizeof point);
        for (int rule = RULE_SYMBOLS; rule < MAX_RULES; rule++)
            if (row->swept >> rule & 1)
                index_add(&levels, &(GridLevel){point.variant, rule, point.value[rule]},
                          sizeof(GridLevel));
    }
    bool whole = true;
    for (const Summary *row = results->row; whole && row < end; row++)
        for (size_t i = 0; whole && i < levels.count; i++) {
            GridPoint beside = point_of(row);
            GridLevel level;
            memcpy(&level, index_key(&levels, i), sizeof level);
            beside.value[level.rule] = level.value;
            whole = level.variant != beside.variant ||
                    level.value > results->game->largest(row->key.rules.value, level.rule) ||
                    index_find(&points, &beside, sizeof beside) != INDEX_NONE;
        }
    index_free(&points);
    index_free(&levels);
    return whole;
}

/* Joined sweeps that together make a grid are one sweep. Others are told apart by their headers or,
 * where those were dropped, as the preset's own rules and one more grid. */
void variants_find(Results *results)
{
    divide(results, NULL);
    bool joined = results->row->part != results->row[results->count - 1].part;
    if (results->ranked || (results->command && !joined) || are_grids(results))
        return;
    divide(results, joined ? by_part : by_being_preset);
    if (joined || !are_grids(results))
        divide(results, joined ? by_flags : NULL);
}
