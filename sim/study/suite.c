#include "sim/study/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "engine/memory.h"

/* Fresh seeds have ten digits: never a published one, and whole in a spreadsheet. */
uint64_t suite_task_seed(SuiteGames games, size_t task)
{
    if (!games.fresh)
        return games.suite->tasks[task].seed;
    return 1000000000 + rng_stream(games.seed, task, ROLE_FRESH_SEED).state % 9000000000;
}

uint64_t suite_draw_seed(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return rng_stream((uint64_t)now.tv_nsec, (uint64_t)now.tv_sec ^ (uint64_t)getpid() << 32,
                      ROLE_FRESH_SEED)
               .state %
           1000000000;
}

/* It is the suite's count if no task has the name. */
static size_t first_task(SuiteGames games)
{
    size_t task = 0;
    while (games.task && task < games.suite->count &&
           strcmp(games.suite->tasks[task].name, games.task) != 0)
        task++;
    return task;
}

static size_t task_count(SuiteGames games)
{
    return games.task ? 1 : games.suite->count;
}

static size_t rule_set_count(SuiteGames games)
{
    return task_count(games) * (games.check ? 2 : 1);
}

static bool check_task(SuiteGames games, Error *error)
{
    const Suite *suite = games.suite;
    if (first_task(games) < suite->count)
        return true;
    error_format(error, "%s has no task '%.80s'; choose from", suite->name, games.task);
    for (size_t task = 0; task < suite->count; task++)
        error_append(error, "%s %s", task ? "," : "", suite->tasks[task].name);
    return false;
}

static bool expand_task(const Suite *suite, size_t task, Plan *plan, Error *error)
{
    free(plan->combinations);
    free(plan->hashes);
    plan->combinations = NULL;
    plan->hashes = NULL;
    plan->count = 0;
    suite_set_rules(suite, task, plan);
    return plan_expand(plan, error) ||
           FAIL(error, "task %s of %s: %s", suite->tasks[task].name, suite->name, error->text);
}

bool suite_expand(SuiteGames games, Plan *plan, Error *error)
{
    const Suite *suite = games.suite;
    size_t each = plan->strategies.count, count = rule_set_count(games), done = 0;
    if (each > MAX_ENTRIES)
        return FAIL(error, "%zu strategies are past a suite's limit of %d", each, MAX_ENTRIES);
    if (!check_task(games, error))
        return false;
    plan->seed = games.seed;
    plan->games = suite->games;
    plan->max_turns = suite->max_turns;
    plan->lifetime_budget = suite->lifetime_budget;
    Combination *combinations = memory_new(count * each, sizeof *combinations);
    uint64_t *hashes = memory_new(count * each, sizeof *hashes);
    for (; done < count &&
           expand_task(suite, first_task(games) + done % task_count(games), plan, error);
         done++) {
        memcpy(combinations + done * each, plan->combinations, each * sizeof *combinations);
        memcpy(hashes + done * each, plan->hashes, each * sizeof *hashes);
    }
    free(plan->combinations);
    free(plan->hashes);
    plan->combinations = combinations;
    plan->hashes = hashes;
    plan->count = done * each;
    return done == count;
}

bool suite_check_plan(SuiteGames games, Plan *plan, Error *error)
{
    const Suite *suite = games.suite;
    bool fits = plan->game == suite_game(suite) && plan->games == suite->games &&
                plan->board_count == 0 &&
                plan->count == rule_set_count(games) * plan->strategies.count;
    return check_task(games, error) &&
           (fits || FAIL(error, "the shards are not of the tasks of %s", suite->name));
}

void suite_start(SuiteRun *run, SuiteGames games, const Plan *plan)
{
    size_t each = plan->strategies.count, tasks = task_count(games);
    *run = (SuiteRun){games,
                      plan,
                      first_task(games),
                      tasks,
                      .seed_text = SUITE_PUBLISHED,
                      .entry_count = each * (games.check ? 2 : 1)};
    run->entries = memory_new(run->entry_count, sizeof(SuiteEntry));
    if (games.fresh || games.check)
        snprintf(run->seed_text, sizeof run->seed_text, "%" PRIu64, games.seed);
    games.fresh &= !games.check;
    for (size_t i = 0; i < tasks; i++) {
        run->seeds[i] = suite_task_seed(games, run->first_task + i);
        if (games.check)
            run->seeds[tasks + i] = suite_task_seed(
                (SuiteGames){games.suite, true, .seed = games.seed}, run->first_task + i);
    }
    for (size_t i = 0; i < run->entry_count; i++)
        run->entries[i] = (SuiteEntry){plan->strategies.item[i % each].label,
                                       games.check && i < each ? SUITE_PUBLISHED : run->seed_text,
                                       .seeds = run->seeds + i / each * tasks};
}

void suite_free(SuiteRun *run)
{
    free(run->entries);
    run->entries = NULL;
}

void suite_add(SuiteRun *run, const Result *result)
{
    const Suite *suite = run->games.suite;
    size_t each = run->plan->strategies.count;
    size_t number = (size_t)(result->combination - run->plan->combinations);
    size_t task = run->first_task + number / each % run->task_count;
    run->entries[number / each / run->task_count * each + number % each].task[task] =
        points_of_task(suite, &suite->tasks[task], result);
}

void suite_conclude(SuiteRun *run)
{
    for (SuiteEntry *entry = run->entries; entry < run->entries + run->entry_count; entry++)
        entry->task[run->games.suite->count] =
            points_of_all(entry->task + run->first_task, run->task_count);
}

bool suite_add_verdicts(Text *lines, const SuiteRun *run)
{
    size_t each = run->plan->strategies.count, all = run->games.suite->count;
    bool all_agree = true;
    for (size_t i = 0; run->games.check && i < each; i++) {
        const SuiteScore *published = &run->entries[i].task[all],
                         *fresh = &run->entries[each + i].task[all];
        double margin;
        bool agree = points_agree(published, fresh, &margin);
        text_printf(lines,
                    "%s %s the check: its published points less its fresh ones are %.1f, and the "
                    "margin is %.1f.\n",
                    run->entries[i].strategy, agree ? "passes" : "fails",
                    published->points.value - fresh->points.value, margin);
        all_agree &= agree;
    }
    return all_agree;
}
