#include "sim/study/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

/* Fresh seeds have ten digits: never a published one, and whole in a spreadsheet. */
uint64_t suite_task_seed(SuiteGames games, size_t task)
{
    if (!games.fresh)
        return games.suite->tasks[task].seed;
    return 1000000000 + rng_stream(games.seed, task, ROLE_FRESH_SEED).state % 9000000000;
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
    size_t each = plan->strategies.count;
    if (each > MAX_ENTRIES)
        return FAIL(error, "%zu strategies are past a suite's limit of %d", each, MAX_ENTRIES);
    plan->seed = games.seed;
    plan->games = suite->games;
    plan->max_turns = suite->max_turns;
    plan->lifetime_budget = suite->lifetime_budget;
    Combination *combinations = memory_new(suite->count * each, sizeof *combinations);
    uint64_t *hashes = memory_new(suite->count * each, sizeof *hashes);
    size_t task = 0;
    for (; task < suite->count && expand_task(suite, task, plan, error); task++) {
        memcpy(combinations + task * each, plan->combinations, each * sizeof *combinations);
        memcpy(hashes + task * each, plan->hashes, each * sizeof *hashes);
    }
    free(plan->combinations);
    free(plan->hashes);
    plan->combinations = combinations;
    plan->hashes = hashes;
    plan->count = task * each;
    return task == suite->count;
}

bool suite_check_plan(SuiteGames games, Plan *plan, Error *error)
{
    const Suite *suite = games.suite;
    return (plan->game == suite_game(suite) && plan->games == suite->games &&
            plan->board_count == 0 && plan->count == suite->count * plan->strategies.count) ||
           FAIL(error, "the shards are not of the tasks of %s", suite->name);
}

void suite_start(SuiteRun *run, SuiteGames games, const Plan *plan)
{
    *run = (SuiteRun){games, plan, .seed_text = SUITE_PUBLISHED,
                      .entries = memory_new(plan->strategies.count, sizeof(SuiteEntry))};
    if (games.fresh)
        snprintf(run->seed_text, sizeof run->seed_text, "%" PRIu64, games.seed);
    for (size_t task = 0; task < games.suite->count; task++)
        run->seeds[task] = suite_task_seed(games, task);
    for (size_t i = 0; i < plan->strategies.count; i++)
        run->entries[i] = (SuiteEntry){plan->strategies.item[i].label, .seed = run->seed_text};
}

void suite_free(SuiteRun *run)
{
    free(run->entries);
    run->entries = NULL;
}

SuiteScore *suite_score(const SuiteRun *run, size_t combination)
{
    size_t each = run->plan->strategies.count;
    return &run->entries[combination % each].task[combination / each];
}

void suite_add(SuiteRun *run, const Result *result)
{
    const Suite *suite = run->games.suite;
    size_t number = (size_t)(result->combination - run->plan->combinations);
    *suite_score(run, number) =
        points_of_task(suite, &suite->tasks[number / run->plan->strategies.count], result);
}

void suite_conclude(SuiteRun *run)
{
    size_t tasks = run->games.suite->count;
    for (size_t i = 0; i < run->plan->strategies.count; i++)
        run->entries[i].task[tasks] = points_of_all(run->entries[i].task, tasks);
}
