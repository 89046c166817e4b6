#include "sim/results/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/hash.h"
#include "sim/run/rule_key.h"

/* Adds the text to the hash, and empties it. */
static void take(uint64_t *hash, Text *text)
{
    text_add(text, "\n");
    *hash = hash_bytes(*hash, text->bytes, text->size);
    text_clear(text);
}

static uint64_t hash_boards(const Plan *plan)
{
    uint64_t hash = HASH_START;
    Text text = {0};
    for (size_t i = 0; i < plan->board_count; i++) {
        Deal deal;
        plan_deal(plan, plan->combinations, i, &deal);
        rule_key_write(&text, &deal.combination.rules, 0);
        text_add(&text, deal.board->name);
        text_add_bytes(&text, deal.cells, (size_t)rules_cells(&deal.combination.rules));
        take(&hash, &text);
    }
    text_free(&text);
    return hash;
}

void identity_write(Text *text, const Plan *plan, bool explain)
{
    uint64_t rules = HASH_START, strategies = HASH_START, files = HASH_START;
    Text part = {0};
    for (size_t i = 0; i < plan->count; i++) {
        if (i % plan->strategies.count == 0) {
            rule_key_write(&part, &plan->combinations[i].rules, plan->varies);
            take(&rules, &part);
        }
        if (i < plan->strategies.count) {
            text_add(&part, plan->strategies.item[i].label);
            take(&strategies, &part);
        }
        text_printf(&part, "%" PRIx64, plan->hashes[i]);
        take(&files, &part);
    }
    text_free(&part);
    text_printf(text, "--seed=%" PRIu64 "\n--precision=%.15g%%\n", plan->seed,
                100 * plan->precision);
    text_printf(text, "--games=%" PRIu64 "\n--max-turns=%" PRIu32 "\n", plan->games,
                plan->max_turns);
    text_printf(text, "--metric=%s\n", plan->precision > 0 ? plan_metrics[plan->metric] : "unused");
    text_printf(text, "--explain=%s\n", explain ? "on" : "off");
    if (plan->lifetime_budget)
        text_printf(text, "--lifetime-budget=%" PRIu64 "\n", plan->lifetime_budget);
    text_printf(text, "the rules=#%" PRIx64 "\nthe strategies=#%" PRIx64 "\n", rules, strategies);
    text_printf(text, "the boards=#%" PRIx64 "\n", hash_boards(plan));
    text_printf(text, "the plug-ins, bots or weights=#%" PRIx64 "\n", files);
}

/* The value of the last line with this start, or "". */
static const char *value_of(const char *identity, const char *start)
{
    const char *value = "";
    for (const char *at = identity; (at = strstr(at, start)); at++)
        if (at == identity || at[-1] == '\n')
            value = at + strlen(start);
    return value;
}

bool identity_read_amounts(const char *identity, Plan *plan)
{
    uint64_t max_turns = strtoull(value_of(identity, "--max-turns="), NULL, 10);
    const char *metric = value_of(identity, "--metric=");
    plan->seed = strtoull(value_of(identity, "--seed="), NULL, 10);
    plan->games = strtoull(value_of(identity, "--games="), NULL, 10);
    plan->max_turns = (uint32_t)max_turns;
    plan->precision = strtod(value_of(identity, "--precision="), NULL) / 100;
    plan->lifetime_budget = strtoull(value_of(identity, "--lifetime-budget="), NULL, 10);
    for (Measure measure = 0; plan_metrics[measure]; measure++)
        if (*plan_metrics[measure] &&
            strncmp(metric, plan_metrics[measure], strlen(plan_metrics[measure])) == 0)
            plan->metric = measure;
    return plan->games > 0 && plan->games <= MAX_GAMES && max_turns > 0 && max_turns <= MAX_TURNS;
}

bool identity_check(const char *found, const char *wanted, Error *error)
{
    if (strcmp(found, wanted) == 0)
        return true;
    size_t line = 0;
    for (size_t i = 0; found[i] == wanted[i]; i++)
        line = found[i] == '\n' ? i + 1 : line;
    found += line, wanted += line;
    size_t name = strcspn(wanted, "=");
    if (!strstr(found, "--lifetime-budget=") != !strstr(wanted, "--lifetime-budget="))
        return FAIL(error, "only one of them has --lifetimes");
    if (!wanted[name] || strncmp(found, wanted, name + 1) != 0)
        return FAIL(error, "the settings differ");
    const char *is = found + name + 1, *was = wanted + name + 1;
    if (*is == '#')
        return FAIL(error, "%.*s differ", (int)name, wanted);
    return FAIL(error, "its %.*s is %.*s, not %.*s", (int)name, wanted, (int)strcspn(is, "\n"), is,
                (int)strcspn(was, "\n"), was);
}
