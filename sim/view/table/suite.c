#include "sim/view/table/suite.h"

#include <inttypes.h>

#include "sim/base/number.h"
#include "sim/base/table.h"

static void add_points(Text *cells, const SuiteScore *score)
{
    text_printf(cells, "\t%s%.1f", score->kind == LIFETIME_BOUND ? ">=" : "",
                points_rounded(score).value);
}

static void add_name(Text *cells, const SuiteRun *run, size_t entry)
{
    text_printf(cells, "%s%s", run->entries[entry].strategy,
                entry < run->plan->strategies.count ? "" : " (fresh)");
}

static void add_heading(Text *text, SuiteGames games)
{
    const Suite *suite = games.suite;
    text_printf(text, "%s (%s), ", suite->name, suite_hash(suite).text);
    if (games.check)
        text_add(text, "the published games and ");
    if (games.fresh || games.check)
        text_printf(text, "fresh games of --seed %" PRIu64, games.seed);
    else
        text_add(text, "the published games");
    text_printf(text, ": random is 0 and %s is 100\n\n", suite->baseline);
}

static void add_by_task(Text *text, const SuiteRun *run)
{
    const Suite *suite = run->games.suite;
    size_t count = run->entry_count;
    Text cells = {0};
    text_add(&cells, "task");
    for (size_t i = 0; i < count; i++) {
        text_add(&cells, "\t");
        add_name(&cells, run, i);
    }
    for (size_t task = run->first_task; task < run->first_task + run->task_count; task++) {
        text_printf(&cells, "\n%s", suite->tasks[task].name);
        for (size_t i = 0; i < count; i++)
            add_points(&cells, &run->entries[i].task[task]);
    }
    text_add(&cells, "\n");
    table_align(text, &cells);
}

void suite_table_write(Text *text, const SuiteRun *run)
{
    Text cells = {0};
    bool bounds = false, forfeits = false;
    text_add(&cells, "strategy\tpoints\t95% interval\ttime/move\tforfeits\n");
    for (size_t i = 0; i < run->entry_count; i++) {
        const SuiteScore *all = &run->entries[i].task[run->games.suite->count];
        add_name(&cells, run, i);
        add_points(&cells, all);
        text_printf(&cells, "\t%.1f ", points_rounded(all).low);
        if (all->kind == LIFETIME_BOUND)
            text_add(&cells, "or more");
        else
            text_printf(&cells, "to %.1f", points_rounded(all).high);
        text_printf(&cells, "\t%s\t%.0f\n",
                    isnan(points_cost(all)) ? "-" : number_time(points_cost(all)).text,
                    all->forfeits);
        bounds |= all->kind == LIFETIME_BOUND;
        forfeits |= all->forfeits > 0;
    }
    add_heading(text, run->games);
    add_by_task(text, run);
    text_add(text, "\n");
    table_align(text, &cells);
    if (bounds)
        text_add(text, "\n>= marks a lower bound: games reached the cap, and their lifetime is not "
                       "known.\n");
    if (forfeits)
        text_add(text, "\nA forfeit counts as the worst game that the rules allow.\n");
}

void suite_table_write_tasks(Text *text, SuiteGames games)
{
    const Suite *suite = games.suite;
    Text cells = {0};
    text_printf(&cells, "task\trandom\t%s\tflags\n", suite->baseline);
    for (size_t i = 0; i < suite->count; i++) {
        const SuiteTask *task = &suite->tasks[i];
        text_printf(&cells, "%s\t%.2f\t%.2f\t--game %s", task->name, task->at_0, task->at_100,
                    suite->game);
        for (size_t flag = 0; flag < MAX_TASK_RULES && suite->flags[flag]; flag++)
            text_printf(&cells, " --%s %s", suite->flags[flag], task->rules[flag]);
        text_printf(&cells, " --seed %" PRIu64 "\n", suite_task_seed(games, i));
    }
    add_heading(text, games);
    table_align(text, &cells);
    text_printf(text, "\nThe figures are the mean %s. Each task is --games %" PRIu64,
                suite_metric(suite), suite->games);
    if (suite->lifetime_budget)
        text_printf(text, " --max-turns %" PRIu32 " --lifetime-budget %" PRIu64, suite->max_turns,
                    suite->lifetime_budget);
    text_add(text, ".\n");
}
