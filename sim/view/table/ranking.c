#include "sim/view/table/ranking.h"

#include <inttypes.h>
#include <math.h>

#include "sim/base/number.h"
#include "sim/base/table.h"
#include "sim/run/rule_text.h"
#include "sim/view/table/figures.h"

static void add_percentile(Text *cells, const Trial *trial, unsigned percent)
{
    double turns = estimate_percentile(&trial->tally, percent);
    if (isnan(turns) && trial_is_capped(trial))
        text_printf(cells, ">%" PRIu32, trial->combination.max_turns);
    text_add_real(cells, turns);
}

/* The target's figure, in the user's unit. */
static void add_value(Text *cells, const Search *search, const Trial *trial)
{
    const Target *target = &search->target;
    double unit = target->seconds_per_move > 0 ? target->seconds_per_move / 60 : 1;
    if (trial_games(trial) == 0)
        text_add(cells, "-");
    else if (target->kind == TARGET_TURNS)
        add_percentile(cells, trial, 50);
    else if (target->kind == TARGET_CLEARED)
        text_printf(cells, "%.1f%%", 100 * target_value(target, &trial->tally));
    else
        (trial_is_capped(trial) ? figure_add_at_least : number_add_figure)(
            cells, unit * search_estimate(search, trial).value);
    text_add(cells, "\t");
}

static const char *unit_name(const Target *target)
{
    return target->seconds_per_move > 0 ? "minutes" : target_words[target->kind].metric;
}

static void add_row(Text *cells, const Search *search, const Candidate *one)
{
    if (search->target.kind != TARGET_TURNS)
        add_value(cells, search, &one->player);
    add_percentile(cells, &one->player, 50);
    text_add(cells, "\t");
    add_percentile(cells, &one->player, 10);
    text_add(cells, "..");
    add_percentile(cells, &one->player, 90);
    figure_add_cell(cells, one->luck);
    text_add(cells, "\t");
    (trial_is_capped(&one->stronger) ? figure_add_at_least : number_add_figure)(cells, one->skill);
    text_add(cells, "\t");
    if (search->has_ceiling)
        add_value(cells, search, &one->ceiling);
    plan_add_rule_flags(search->plan, candidate_rules(one), cells);
    if (search->plan->strategies.count > 1)
        text_add_flag(cells, "strategy", one->player.combination.spec->label);
    text_add(cells, "\n");
}

void ranking_table_write(Text *text, const Search *search, const Ranking *ranking)
{
    const Plan *plan = search->plan;
    const Target *target = &search->target;
    const char *statistic = target_words[target->kind].statistic;
    Text cells = {0};
    text_add(&cells, "rank\t");
    if (target->kind != TARGET_TURNS)
        text_printf(&cells, "%s\t", unit_name(target));
    text_printf(&cells, "median\tp10..p90\tluck\tskill\t%sflags\n",
                search->has_ceiling ? "stronger\t" : "");
    for (size_t place = 0; place < ranking->shown.count; place++) {
        text_printf(&cells, "%zu\t", place + 1);
        add_row(&cells, search, ranking->shown.item[place]);
    }
    table_align(text, &cells);
    const StrategySpec *first = plan->strategies.item;
    const char *player = plan->strategies.count > 1 ? first->strategy->name : first->label;
    text_add(text, "\n");
    if (target_is_mean(target))
        text_printf(text, "%s: %s's mean; the median and percentiles are of turns\n",
                    unit_name(target), player);
    text_printf(text, "luck: the standard deviation of %s's turns over their mean\n", player);
    if (search->stronger && ranking->hit)
        text_printf(text, "skill: %s's %s %s over %s's\n", search->stronger->label,
                    target->kind == TARGET_CLEARED ? "share" : "mean",
                    target->kind == TARGET_CLEARED || target->kind == TARGET_STAGES
                        ? target_words[target->kind].metric
                        : plan_metrics[plan->game->skill],
                    player);
    if (search->stronger && search->has_ceiling)
        text_printf(text, "stronger: %s's %s %s, in the games that it took to judge the ceiling\n",
                    search->stronger->label, statistic, unit_name(target));
}

/* The rules of --each, then the levers: their names, or their values in `rules`. */
static void add_rules(Text *cells, const Search *search, const Rules *rules)
{
    for (int levers = 0; levers < 2; levers++)
        for (int rule = 0; rule < MAX_RULES; rule++) {
            if (levers ? !lever_is_shown(&search->levers, rule)
                       : !lever_in(search->levers.each, rule))
                continue;
            if (rules)
                lever_add_value(cells, rules, rule);
            else
                text_add(cells, rule_flag(search->plan->game, rule));
            text_add(cells, "\t");
        }
}

void ranking_table_write_each(Text *text, const Search *search, const Progression *game)
{
    const char *unit = unit_name(&search->target);
    Text cells = {0};
    add_rules(&cells, search, NULL);
    text_printf(&cells, "%s\tbefore\t%son target\n", unit,
                search->stronger ? "stronger\tbefore\t" : "");
    for (const EachValue *value = game->value; value < game->value + game->count; value++) {
        add_rules(&cells, search, candidate_rules(value->choice));
        add_value(&cells, search, &value->choice->player);
        add_value(&cells, search, &value->before);
        if (search->stronger) {
            add_value(&cells, search, each_value_stronger(value));
            add_value(&cells, search, &value->stronger_before);
        }
        text_add(&cells, value->on_target ? "yes" : "no: ");
        if (!value->on_target)
            each_value_add_limit(&cells, search, value);
        text_add(&cells, "\n");
    }
    table_align(text, &cells);
    text_printf(text, "\n%s: %s's %s, on fresh games; before: under your own rules\n", unit,
                search->plan->strategies.item->label, target_words[search->target.kind].statistic);
    if (search->stronger)
        text_printf(text, "stronger: the same for %s, from fewer games\n", search->stronger->label);
}
