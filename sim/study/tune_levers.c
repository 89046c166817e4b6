#include "sim/study/tune_levers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/rule_text.h"

enum { MOST_VALUES = 1000 }; /* of --each */

bool levers_parse_each(Levers *levers, const char *text, Error *error)
{
    static const char *const names[] = {"size", "symbols", NULL};
    char *copy = memory_printf("%s", text), *rest = copy;
    int name = 0;
    while (rest && (name = parse_choice(parse_next_item(&rest), names)) >= 0)
        levers->each |= 1U << (name ? RULE_SYMBOLS : RULE_WIDTH);
    free(copy);
    return name >= 0 ||
           FAIL(error, "--each takes size, symbols or size,symbols, not '%.80s'", text);
}

bool levers_own_rules(const Levers *levers, const Plan *plan, double size, double symbols,
                      Rules *own, Error *error)
{
    *own = rules_from_preset(plan->game, plan->preset_count ? *plan->presets : plan->game->presets);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (lever_in(levers->each, rule))
            rules_set(own, rule, rule == RULE_WIDTH ? size : symbols);
        else if (plan->given[rule].count > 0 && !lever_in(levers->searched, rule))
            rules_set(own, rule, plan->given[rule].value[0]);
    return rules_complete(own, error);
}

static double value_at(const Values *values, size_t place)
{
    return values->count ? values->value[place] : 0;
}

/* The rule's usual range, widened to hold the user's own values. A rule that changes in the course
 * of a game keeps its formula. */
static void pick_range(Levers *levers, Plan *plan, int rule, Text *flags)
{
    const Param *param = &plan->game->params[rule];
    const Values *sizes = &plan->given[RULE_WIDTH];
    int least = param->tune_min, most = param->tune_max;
    for (size_t i = 0; i < values_choices(sizes); i++) {
        Rules own;
        Error unused;
        double symbols = value_at(&plan->given[RULE_SYMBOLS], 0);
        bool exists = levers_own_rules(levers, plan, value_at(sizes, i), symbols, &own, &unused);
        if (rules_formula(&own, rule) && formula_uses_argument(rules_formula(&own, rule)))
            return;
        if (exists && own.value[rule] >= param->min) {
            least = own.value[rule] < least ? own.value[rule] : least;
            most = own.value[rule] > most ? own.value[rule] : most;
        }
    }
    for (int value = least; value <= most; value++)
        values_add(&plan->given[rule], value);
    levers->searched |= 1U << rule;
    text_printf(flags, " --%s %d..%d", param->name, least, most);
}

static bool check_each(const Levers *levers, const Plan *plan, Error *error)
{
    size_t values = 1;
    for (int rule = 0; plan->game->params[rule].name; rule++) {
        const Values *given = &plan->given[rule];
        const char *flag = rule_flag(plan->game, rule);
        if (given->count > 1 && plan->game->params[rule].choices)
            return FAIL(error, "--each makes one game, so --%s takes one value", flag);
        if (!lever_in(levers->each, rule))
            continue;
        if (given->count == 0)
            return FAIL(error, "--each %s needs the values, as in --%s 5..8", flag, flag);
        for (size_t i = 0; i < given->count; i++)
            if (value_is_formula(given->value[i]))
                return FAIL(error, "with --each %s, --%s takes numbers, not formulas", flag, flag);
        values *= given->count;
    }
    if (plan->preset_count > 1 || plan->strategies.count > 1)
        return FAIL(error, "--each makes one game for one player, so --%s takes one value",
                    plan->preset_count > 1 ? "rules" : "strategy");
    return values <= MOST_VALUES ||
           FAIL(error, "--each has %zu values, past the limit of %d", values, MOST_VALUES);
}

static bool expand_each(Levers *levers, Plan *plan, Error *error)
{
    const Param *params = plan->game->params;
    bool has_lever = levers->searched != 0;
    Text flags = {0};
    for (int rule = 0; !has_lever && params[rule].name; rule++)
        if (params[rule].tune_max && plan->given[rule].count == 0)
            pick_range(levers, plan, rule, &flags);
    if (flags.size)
        monitor_note(plan->monitor, "no rule flag has a range, so tune searches%s", flags.bytes);
    text_free(&flags);
    for (int rule = 0; params[rule].name; rule++) {
        const char *of = params[rule].hundredths_of;
        int coarse = of ? rule_named(plan->game, of) : 0;
        if (coarse && plan->given[coarse].count > 1 && plan->given[rule].count == 0)
            levers->fine = rule, levers->coarse = coarse;
    }
    /* That a long line does not fit a small grid is to be expected, and needs no note. */
    Monitor *monitor = plan->monitor;
    plan->monitor = NULL;
    bool ok = plan_expand(plan, error);
    plan->monitor = monitor;
    return ok;
}

bool levers_expand(Levers *levers, Plan *plan, Error *error)
{
    for (int rule = 0; rule < MAX_RULES; rule++)
        levers->searched |= (uint32_t)(plan->given[rule].count > 1 && !lever_in(levers->each, rule))
                            << rule;
    return levers->each ? check_each(levers, plan, error) && expand_each(levers, plan, error)
                        : plan_expand(plan, error);
}

int lever_amount(const Rules *rules, int rule)
{
    const Param *params = rules->game->params;
    int amount = params[rule].hundredths_of ? 0 : 100 * (int)fmin(rules->value[rule], 1e6);
    for (int other = 0; params[other].name; other++)
        if (params[other].hundredths_of && !strcmp(params[other].hundredths_of, params[rule].name))
            amount += rules->value[other];
    return amount;
}

void lever_add_value(Text *text, const Rules *rules, int rule)
{
    const Formula *formula = rules_formula(rules, rule);
    if (formula && !formula_uses_argument(formula) && !rules->game->params[rule].choices)
        text_add_integer(text, rules->value[rule]);
    else
        rules_add_value(text, rules, rule);
}
