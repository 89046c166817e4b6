#include "sim/view/table/summary.h"

#include <inttypes.h>
#include <math.h>

#include "sim/base/number.h"
#include "sim/run/rule_text.h"
#include "sim/view/table/figures.h"

static bool is_shown(const Plan *plan, int rule)
{
    return plan->game->params[rule].prominent || plan->given[rule].count > 1;
}

static void add_header(Text *table, const Plan *plan)
{
    text_add(table, "rules\tsize");
    for (int rule = RULE_SYMBOLS; plan->game->params[rule].name; rule++)
        if (is_shown(plan, rule))
            text_printf(table, "\t%s", plan->game->params[rule].name);
    text_add(table, "\tstrategy\tgames\tturns\t+-95%\tmedian");
    if (game_is_survived(plan->game))
        text_add(table, "\tmoves");
    text_add(table, plan->has_stages ? "\tstages\tscore" : "\tscore");
    if (game_is_survived(plan->game))
        text_add(table, "\tfloor");
    if (game_is_survived(plan->game) || plan->has_stages)
        text_add(table, "\tcapped");
    if (plan->lifetime_budget)
        text_add(table, "\tlifetime\tinterval\tby");
    if (plan->game->win)
        text_printf(table, "\tleft\t%s", plan->game->win);
}

static void add_rules(Text *table, const Plan *plan, const Rules *rules)
{
    text_printf(table, "%s\t", rules->preset->name);
    if (!(plan->varies & (1 << RULE_WIDTH | 1 << RULE_HEIGHT)))
        text_printf(table, "%dx%d", rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]);
    for (int rule = RULE_SYMBOLS; plan->game->params[rule].name; rule++) {
        text_add(table, is_shown(plan, rule) ? "\t" : "");
        if (!is_shown(plan, rule) || plan->varies >> rule & 1)
            continue;
        const Formula *formula = rules_formula(rules, rule);
        if (formula && (formula_uses_argument(formula) || plan->game->params[rule].choices))
            text_add(table, formula_text(formula));
        else
            parse_add_value(table, &plan->game->params[rule], rules->value[rule]);
    }
}

/* Starts a cell with the mean of something that only grows while a game goes on. */
static void add_count(Text *table, const Result *result, Measure measure)
{
    double mean = estimate_average(result->tally, measure);
    text_add(table, "\t");
    (result_meets_cap(result) ? figure_add_at_least : number_add_figure)(table, mean);
}

static void add_row(Text *table, const Result *result)
{
    const Tally *tally = result->tally;
    const Rules *rules = &result->combination->rules;
    uint64_t games = tally_counted(tally), censored = (uint64_t)tally->sum[SUM_CENSORED];
    add_rules(table, result->plan, rules);
    text_printf(table, "\t%s\t%" PRIu64 "\t", result->combination->spec->label, games);
    figure_add_mean(table, result_mean(result, MEASURE_TURNS), result_meets_cap(result), 1);
    double median = estimate_percentile(tally, 50);
    text_add(table, isnan(median) ? "\t-" : "\t");
    text_add_real(table, median);
    if (game_is_survived(rules->game))
        add_count(table, result, MEASURE_MOVES);
    if (result->plan->has_stages)
        add_count(table, result, MEASURE_STAGES);
    figure_add_cell(table, estimate_average(tally, MEASURE_SCORE));
    if (game_is_survived(rules->game)) {
        uint32_t floor = plan_turns_floor(result->plan, rules);
        text_printf(table, floor < UINT32_MAX ? "\t%" PRIu32 : "\t-", floor);
    }
    if (game_is_survived(rules->game) || result->plan->has_stages)
        text_printf(table, "\t%" PRIu64, censored);
    if (result->lifetime)
        figure_add_lifetime(table, result->lifetime);
    if (rules->game->win) {
        figure_add_cell(table, estimate_average(tally, MEASURE_LEFT));
        figure_add_cell(table, 100 * estimate_cleared(tally).value);
        text_add(table, "%");
    }
}

void summary_table_add(Text *cells, const Plan *plan, const Result *result)
{
    if (result)
        add_row(cells, result);
    else
        add_header(cells, plan);
    text_add(cells, "\n");
}
