#include "sim/results/ranking.h"

#include <math.h>
#include <string.h>

#include "sim/results/summary.h"
#include "sim/results/target_row.h"
#include "sim/run/rule_file.h"
#include "sim/run/rule_text.h"

static void add_csv_row(Row *row, const Race *race, size_t place)
{
    const Candidate *one = &race->candidates[place];
    const Trial *player = &one->player, *stronger = &one->stronger;
    bool skilled = stronger->combination.spec != NULL;
    summary_write(
        row, &(Result){race->plan, &player->combination, player->seed, .tally = &player->tally});
    row_count(row, "rank", place + 1);
    row_text(row, "on_target", race->hit ? "yes" : "no");
    row_text(row, "stronger", skilled ? race->stronger->label : "");
    row_real(row, "stronger_games", skilled ? (double)tally_counted(&stronger->tally) : NAN);
    row_real(row, "skill", one->skill);
    row_text(row, "skill_is",
             !isfinite(one->skill)       ? ""
             : skill_is_lower_bound(one) ? "lower bound"
                                         : "estimate");
    row_real(row, "luck", one->luck);
    Text command = {0};
    text_add(&command, "tilesim sweep ");
    plan_add_rule_flags(race->plan, &player->combination.rules, &command);
    text_add_flag(&command, "strategy", player->combination.spec->label);
    row_text(row, "command", command.bytes);
    text_free(&command);
    const Target *target = &race->target;
    TargetRow aim = {.metric = target_words[target->kind].metric,
                     .statistic = target_words[target->kind].statistic,
                     .low = target->low,
                     .high = target->high,
                     .value = target_value(target, &player->tally),
                     .ceiling = race->ceiling.high};
    target_row_write(row, &aim, race->has_ceiling ? TARGET_HAS_CEILING : 0);
    if (race->has_ceiling) {
        row_count(row, "ceiling_games", trial_games(&one->ceiling));
        row_real(row, "ceiling_value", target_value(&race->ceiling, &one->ceiling.tally));
    }
    row_end(row);
}

void ranking_write(Text *text, const Race *race)
{
    add_csv_row(&(Row){.text = text, .header = true}, race, 0);
    for (size_t place = 0; place < race->shown; place++)
        add_csv_row(&(Row){.text = text}, race, place);
}

void ranking_write_winner(Text *text, const Race *race)
{
    const Combination *winner = &race->candidates->player.combination;
    const char *label = winner->spec->label;
    text_printf(text, "# tilesim tune: %.*s gets ", (int)strcspn(label, "\r\n"), label);
    target_describe(&race->target, text);
    text_add(text, "\n");
    rule_file_write(text, &winner->rules);
}
