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
} SuiteGames;

/* What one strategy scored. */
typedef struct {
    const char *strategy;
    const char *seed;               /* as --seed gave it, or SUITE_PUBLISHED */
    SuiteScore task[MAX_TASKS + 1]; /* the one after the suite's last is for all of them */
} SuiteEntry;

#define SUITE_PUBLISHED "published"
#define SUITE_ALL "all"

typedef struct {
    SuiteGames games;
    const Plan *plan;
    uint64_t seeds[MAX_TASKS];
    char seed_text[24];
    SuiteEntry *entries; /* one for each of the plan's strategies */
} SuiteRun;

uint64_t suite_task_seed(SuiteGames games, size_t task);

/* In place of plan_expand. The rule sets are the tasks, in order. */
bool suite_expand(SuiteGames games, Plan *plan, Error *error);

/* For a plan that shards describe: fails unless it can be one that suite_expand made. */
bool suite_check_plan(SuiteGames games, Plan *plan, Error *error);

/* The run must not move afterwards. Call suite_free. */
void suite_start(SuiteRun *run, SuiteGames games, const Plan *plan);
void suite_free(SuiteRun *run);

/* Where the score of one of the plan's combinations is kept. */
SuiteScore *suite_score(const SuiteRun *run, size_t combination);

void suite_add(SuiteRun *run, const Result *result);

/* Once every result is added: scores each entry on all tasks. */
void suite_conclude(SuiteRun *run);

static inline const char *suite_task_name(const Suite *suite, size_t task)
{
    return task < suite->count ? suite->tasks[task].name : SUITE_ALL;
}
