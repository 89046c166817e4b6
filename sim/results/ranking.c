#include "sim/results/ranking.h"

#include "sim/results/summary.h"
#include "sim/results/target_row.h"
#include "sim/run/rule_text.h"

static const char *figure_is(bool known, bool lower_bound)
{
    return !known ? "" : lower_bound ? "lower bound" : "estimate";
}

/* `target` comes with the columns of --each, if there are any. */
static void add_row(Row *row, const Search *search, const Candidate *one, size_t rank,
                    bool on_target, TargetRow target)
{
    const Trial *player = &one->player, *stronger = &one->stronger;
    const Rules *rules = candidate_rules(one);
    bool skilled = trial_games(stronger) > 0;
    summary_write(
        row, &(Result){search->plan, &player->combination, player->seed, .tally = &player->tally});
    row_count(row, "rank", rank);
    row_text(row, "on_target", on_target ? "yes" : "no");
    row_text(row, "stronger", skilled ? search->stronger->label : "");
    row_real(row, "stronger_games", skilled ? (double)trial_games(stronger) : NAN);
    row_real(row, "skill", one->skill);
    row_text(row, "skill_is", figure_is(isfinite(one->skill), trial_is_capped(stronger)));
    row_real(row, "luck", one->luck);
    Text command = {0};
    text_add(&command, "tilesim sweep ");
    plan_add_rule_flags(search->plan, rules, &command);
    if (candidate_is_fraction(one))
        rules_add_flag(&command, rules, search->levers.fine);
    text_add_flag(&command, "strategy", player->combination.spec->label);
    row_text(row, "command", command.bytes);
    text_free(&command);
    target.metric = target_words[search->target.kind].metric;
    target.statistic = target_words[search->target.kind].statistic;
    target.low = search->target.low;
    target.high = search->target.high;
    target.value = target_value(&search->target, &player->tally);
    target.seconds_per_move = search->target.seconds_per_move;
    target.ceiling = search->ceiling.high;
    columns_write(row, target_row_columns, &target,
                  (search->has_ceiling ? TARGET_HAS_CEILING : 0) |
                      (target.seconds_per_move > 0 ? TARGET_HAS_PACE : 0) |
                      (search->levers.each ? TARGET_HAS_EACH : 0));
    if (search->has_ceiling) {
        row_count(row, "ceiling_games", trial_games(&one->ceiling));
        row_real(row, "ceiling_value", target_value(&search->ceiling, &one->ceiling.tally));
    }
    row_end(row);
}

void ranking_write(Text *text, const Search *search, const Ranking *ranking)
{
    Candidate *const *shown = ranking->shown.item;
    add_row(&(Row){text, .header = true}, search, *shown, 0, false, (TargetRow){0});
    for (size_t place = 0; place < ranking->shown.count; place++)
        add_row(&(Row){.text = text}, search, shown[place], place + 1, ranking->hit,
                (TargetRow){0});
}

static TargetFigure figure_of(const Search *search, const Trial *trial)
{
    if (trial_games(trial) == 0)
        return (TargetFigure){UNKNOWN_ESTIMATE, ""};
    return (TargetFigure){search_estimate(search, trial),
                          figure_is(true, isnan(target_value(&search->target, &trial->tally)))};
}

static void add_levers(Text *text, const Levers *levers, const Rules *rules)
{
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (lever_is_shown(levers, rule)) {
            text_printf(text, "%s%s=", text->size ? " " : "", rule_flag(rules->game, rule));
            lever_add_value(text, rules, rule);
        }
}

static void add_each_row(Row *row, const Search *search, const EachValue *value)
{
    Text levers = {0}, before = {0}, limit = {0};
    bool size = lever_in(search->levers.each, RULE_WIDTH);
    bool symbols = lever_in(search->levers.each, RULE_SYMBOLS);
    add_levers(&levers, &search->levers, candidate_rules(value->choice));
    if (value->own_exists)
        add_levers(&before, &search->levers, &value->own);
    if (!value->on_target)
        each_value_add_limit(&limit, search, value);
    add_row(row, search, value->choice, 1, value->on_target,
            (TargetRow){.each = size && symbols ? "size,symbols"
                                : size          ? "size"
                                                : "symbols",
                        .levers = text_string(&levers),
                        .before_rules = text_string(&before),
                        .limit = text_string(&limit),
                        .after = figure_of(search, &value->choice->player),
                        .before = figure_of(search, &value->before),
                        .stronger_after = figure_of(search, each_value_stronger(value)),
                        .stronger_before = figure_of(search, &value->stronger_before)});
    text_free(&levers);
    text_free(&before);
    text_free(&limit);
}

void ranking_write_each(Text *text, const Search *search, const Progression *game)
{
    add_each_row(&(Row){text, .header = true}, search, game->value);
    for (size_t i = 0; i < game->count; i++)
        add_each_row(&(Row){.text = text}, search, &game->value[i]);
}
