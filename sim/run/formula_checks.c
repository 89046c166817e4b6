#include "sim/run/formula_checks.h"

#include <math.h>

#include "sim/run/interned.h"

/* The named scorings stay within these too: one game's score, and the sum of all. */
#define MAX_SCORE 2e15
#define MAX_TOTAL_SCORE 2e22

/* Each round or stage brings at most a gridful of cells, and each board one end. */
static bool check_score(const Plan *plan, const Rules *rules, Error *error)
{
    double gridfuls = rules_are_survived(rules) ? 1.0 + plan->max_turns : 1;
    double score =
        rules_most_points_per_cell(rules) * rules_cells(rules) + rules_most_end_points(rules);
    if (rules_have_stages(rules)) /* the named scorings and the penalty are below a square */
        score += fabs((double)rules->game->end_bonus(rules, 0)) + pow(rules_cells(rules), 2);
    score *= gridfuls;
    if (score > MAX_SCORE)
        return FAIL(error,
                    "these rules might give a game %.2g points, past the limit of %g; lower "
                    "--max-turns",
                    score, MAX_SCORE);
    return score * (double)plan->games <= MAX_TOTAL_SCORE ||
           FAIL(error,
                "these rules might give %.2g points in all, past the limit of %g; lower --games "
                "or --max-turns",
                score * (double)plan->games, MAX_TOTAL_SCORE);
}

/* Returns whether it made a note. */
static bool note_slip(const Plan *plan, const Rules *rules, int rule)
{
    enum { TURNS_TRIED = 200 };
    const Param *param = &plan->game->params[rule];
    const Formula *formula = rules_formula(rules, rule);
    if (param->choices && param->use == USE_CLEAR_POINTS && !rules_formula_varies(rules, rule)) {
        monitor_note(plan->monitor, "--%s '%.80s' gives every clear the same points; %s",
                     param->name, formula_text(formula), "the cells cleared are m");
        return true;
    }
    if (param->choices || !formula_uses_argument(formula))
        return false;
    if (rules->game->has_stages && !rules_have_stages(rules)) {
        monitor_note(plan->monitor, "--%s '%.80s' uses stage, which stays 1 without --stage-target",
                     param->name, formula_text(formula));
        return true;
    }
    for (int at = 1; at <= TURNS_TRIED; at++) {
        double value = rules_formula_value(rules, rule, at);
        if (value != floor(value)) {
            monitor_note(plan->monitor, "--%s '%.80s' gives %g at %s %d; %s", param->name,
                         formula_text(formula), isnan(value) ? NAN : value, param->argument, at,
                         !isnan(value)          ? "it is rounded down"
                         : param->may_give_none ? "that counts as 0"
                                                : "that counts as 1");
            return true;
        }
    }
    return false;
}

bool plan_finish_formulas(Plan *plan, Error *error)
{
    enum { RULE_SETS_TRIED = 100 };
    size_t with_formulas = 0;
    bool noted[MAX_RULES] = {0};
    for (size_t i = 0; i < plan->count; i += plan->strategies.count) {
        const Rules *rules = &plan->combinations[i].rules;
        if (!rules->formulas)
            continue;
        if (!check_score(plan, rules, error))
            return false;
        if (++with_formulas <= RULE_SETS_TRIED)
            for (int rule = 0; rule < MAX_RULES; rule++)
                if (rules_formula(rules, rule) && !noted[rule])
                    noted[rule] = note_slip(plan, rules, rule);
    }
    if (with_formulas == 0)
        return true;
    const RuleFormulas *none = intern_formulas(plan->game, (const Formula *[MAX_RULES]){0});
    for (size_t i = 0; i < plan->count; i++)
        if (!plan->combinations[i].rules.formulas)
            plan->combinations[i].rules.formulas = none;
    return true;
}
