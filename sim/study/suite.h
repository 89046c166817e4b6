/* A run of a benchmark suite, which is a sweep over the suite's tasks.
 *
 * Give a plan of the suite's game its strategies, and call suite_expand and suite_start. Play a
 * Sweep with `seeds`, hand each result to suite_add, and call suite_conclude. */
#pragma once

#include "sim/study/suite/points.h"

enum { MAX_ENTRIES = 1000 };

/* Which games are played. */
typedef struct {
    const Suite *suite;
    bool fresh; /* those that `seed` draws, in place of the published ones */
    uint64_t seed;
    const char *task; /* the name of the only one to play, or NULL for all */
    bool check;       /* the published games, and then the fresh ones of `seed` as well */
} SuiteGames;

/* What one strategy scored. */
typedef struct {
    const char *strategy;
    const char *seed;               /* as --seed gave it, or SUITE_PUBLISHED */
    SuiteScore task[MAX_TASKS + 1]; /* the one after the suite's last is for all that were played */
    const uint64_t *seeds;          /* of the tasks that were played, in order */
} SuiteEntry;

#define SUITE_PUBLISHED "published"
#define SUITE_ALL "all"

typedef struct {
    SuiteGames games;
    const Plan *plan;
    size_t first_task, task_count;
    uint64_t seeds[2 * MAX_TASKS]; /* of the plan's rule sets */
    char seed_text[24];
    SuiteEntry *entries; /* one for each of the plan's strategies; with `check`, then each again */
    size_t entry_count;
} SuiteRun;

uint64_t suite_task_seed(SuiteGames games, size_t task);

/* A seed for `check` that no player can have been tuned to. */
uint64_t suite_draw_seed(void);

/* In place of plan_expand. The rule sets are the tasks in order, and with `check` those again. */
bool suite_expand(SuiteGames games, Plan *plan, Error *error);

/* For a plan that shards describe: fails unless it can be one that suite_expand made. */
bool suite_check_plan(SuiteGames games, Plan *plan, Error *error);

/* The run must not move afterwards. Call suite_free. */
void suite_start(SuiteRun *run, SuiteGames games, const Plan *plan);
void suite_free(SuiteRun *run);

void suite_add(SuiteRun *run, const Result *result);

/* Once every result is added: scores each entry on all tasks. */
void suite_conclude(SuiteRun *run);

/* With `check`: adds a line for each strategy, and says whether fresh games bear all of them out.
 */
bool suite_add_verdicts(Text *lines, const SuiteRun *run);

/* Whether the run has a score for this task. The one after the suite's last needs all the others.
 */
static inline bool suite_has_score(const SuiteRun *run, size_t task)
{
    return !run->games.task || task == run->first_task;
}

static inline const char *suite_task_name(const Suite *suite, size_t task)
{
    return task < suite->count ? suite->tasks[task].name : SUITE_ALL;
}
