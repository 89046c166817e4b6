#include "sim/study/compare_design.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/index.h"
#include "sim/run/result.h"
#include "sim/run/rule_text.h"

static const char *flag_of(const Game *game, int by)
{
    if (by < 0)
        return by == BY_STRATEGY ? "strategy" : "rules";
    return rule_flag(game, by);
}

const char *design_flag(const Design *design)
{
    return flag_of(design->plan->game, design->by);
}

static void add_value(int by, const Combination *combination, Text *text)
{
    if (by < 0)
        text_add(text,
                 by == BY_STRATEGY ? combination->spec->label : combination->rules.preset->name);
    else
        rules_add_value(text, &combination->rules, by);
}

void design_add_value(const Design *design, const Combination *combination, Text *text)
{
    add_value(design->by, combination, text);
}

void design_add_shared(const Design *design, const Combination *combination, Text *text)
{
    const char *space = "";
    for (int flag = BY_PRESET; flag < MAX_RULES; flag++) {
        if (flag == design->by || (flag >= 0 && design->plan->given[flag].count == 0))
            continue;
        text_printf(text, "%s--%s ", space, flag_of(design->plan->game, flag));
        add_value(flag, combination, text);
        space = " ";
    }
}

bool design_set_by(Design *design, const char *name, Error *error)
{
    const Game *game = design->plan->game;
    const char *lead = "";
    error_format(error, "--by: %s has no flag '%.80s' to compare; choose from ", game->name, name);
    for (int by = BY_PRESET; flag_of(game, by); by++, lead = ", ") {
        if (by == RULE_HEIGHT)
            continue;
        design->by = by;
        if (strcmp(name + strspn(name, "-"), flag_of(game, by)) == 0)
            return true;
        error_append(error, "%s%s", lead, flag_of(game, by));
    }
    return false;
}

bool design_set_margin(Design *design, const char *text, Error *error)
{
    Judge *judge = &design->judge;
    judge->relative = strchr(text, '%') != NULL;
    if ((judge->relative ? parse_percent : parse_real)(text, &judge->margin) && judge->margin > 0)
        return true;
    return FAIL(error,
                "--margin takes a percentage, such as 2%%, or an amount of the metric, such as "
                "0.5, above 0; not '%.80s'",
                text);
}

/* The same for two combinations of one group. Values that follow from a formula do not part them.
 */
static void write_group_key(Text *key, const Design *design, const Combination *combination)
{
    const Plan *plan = design->plan;
    text_clear(key);
    if (design->by != BY_STRATEGY)
        text_add_integer(key, combination->spec - plan->strategies.item);
    for (int flag = BY_PRESET; flag < MAX_RULES; flag++)
        if (flag != design->by &&
            (flag == BY_PRESET || (flag >= 0 && plan->given[flag].count > 1))) {
            text_add_bytes(key, "", 1);
            add_value(flag, combination, key);
        }
}

static bool make_groups(Design *design, Error *error)
{
    const Plan *plan = design->plan;
    size_t *group_of = memory_new(plan->count, sizeof *group_of);
    design->members = memory_new(plan->count, sizeof *design->members);
    design->groups = memory_new(plan->count, sizeof *design->groups);
    Index keys = {0};
    Text key = {0};
    bool too_many = false;
    for (size_t i = 0; i < plan->count; i++) {
        write_group_key(&key, design, &plan->combinations[i]);
        group_of[i] = index_add(&keys, key.bytes, key.size);
        too_many |= ++design->groups[group_of[i]].count > MOST_SIDES;
    }
    design->group_count = keys.count;
    /* Each group gets its stretch of the members, and fills that from the end. */
    for (size_t group = 0, end = 0; group < keys.count; group++)
        design->groups[group].combination = &design->members[end += design->groups[group].count];
    for (size_t i = plan->count; i-- > 0;)
        *--design->groups[group_of[i]].combination = i;
    free(group_of);
    index_free(&keys);
    text_free(&key);
    if (too_many)
        return FAIL(error, "compare takes up to %d values of --%s; use sweep for more", MOST_SIDES,
                    design_flag(design));
    return design->group_count < plan->count ||
           FAIL(error, "compare needs two or more values of --%s%s", design_flag(design),
                design->by == BY_STRATEGY ? ", or --by FLAG to compare rules" : "");
}

static Looks looks_of(const Design *design)
{
    const Plan *plan = design->plan;
    Looks looks = design->until_decided ? looks_until_decided(32, plan->games)
                                        : looks_for_precision(plan->games);
    if (!design->until_decided && plan->precision == 0)
        looks.first = plan->games;
    /* A look weighs every board alike, and needs two games of each to see their spread. */
    if (design->about_boards) {
        looks.whole = plan->board_count;
        looks.first = looks.first > 2 * looks.whole ? looks.first : 2 * looks.whole;
    }
    return looks;
}

bool design_make(Design *design, Error *error)
{
    const Plan *plan = design->plan;
    if (!make_groups(design, error))
        return false;
    design->wall_clock = plan->external_count > 0;
    for (const Group *group = design->groups; group < design->groups + design->group_count; group++)
        design->pair_count += group->count * (group->count - 1) / 2;
    design->about_boards = plan->board_count > 0 && plan->games > plan->board_count;
    design->looks = looks_of(design);
    design->judge.tests =
        (double)design->pair_count * (design->until_decided ? looks_count(&design->looks) : 1);
    design->judge.past_cap = measure_past_cap(&plan->combinations->rules, plan->metric);
    for (size_t i = 0; i < plan->count; i++)
        if (measure_past_cap(&plan->combinations[i].rules, plan->metric) != design->judge.past_cap)
            design->judge.past_cap = 0;
    design->judge.lower_wins = plan->metric == MEASURE_LEFT;
    return true;
}

void design_note_aim(const Design *design)
{
    const Plan *plan = design->plan;
    if (plan->game->measure[plan->metric].better)
        return;
    Text aims = {0};
    for (Measure measure = 0; plan_metrics[measure]; measure++)
        if (plan->game->measure[measure].better)
            text_printf(&aims, "%s--metric %s", aims.size ? " or " : "", plan_metrics[measure]);
    monitor_note(plan->monitor,
                 "these verdicts are about %s, which is not the aim of this game: to see who "
                 "plays better, give %s",
                 plan_metrics[plan->metric], text_string(&aims));
    text_free(&aims);
}

void design_free(Design *design)
{
    free(design->groups);
    free(design->members);
}
