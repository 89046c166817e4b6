/* The benchmark suites: fixed lists of tasks. A released suite never changes; to alter anything
 * here, add a suite with a new name. */
#pragma once

#include "sim/run/plan.h"

enum { MAX_TASKS = 16, MAX_TASK_RULES = 8 };

typedef struct {
    const char *name;
    const char *rules[MAX_TASK_RULES]; /* the values of Suite.flags */
    uint64_t seed;                     /* of its published games */
    double at_0, at_100;               /* the long-run means of `random` and the best baseline */
} SuiteTask;

typedef struct {
    const char *name, *game;
    const char *baseline; /* that scores 100 */
    /* A lifetime is scored on its logarithm. The score must be one that cannot fall below 0. */
    Measure measure;
    uint64_t games; /* this and the next two are as in Plan, for each task */
    uint32_t max_turns;
    uint64_t lifetime_budget;
    const char *flags[MAX_TASK_RULES]; /* the other rules have the game's defaults */
    const SuiteTask *tasks;
    size_t count;
} Suite;

/* Ends with NULL. */
extern const Suite *const suites[];

/* NULL, with an error that lists the names, if there is none. */
const Suite *suite_find(const char *name, Error *error);

/* Sets the plan's rules to those of one task. */
void suite_set_rules(const Suite *suite, size_t task, Plan *plan);

/* Sixteen hexadecimal digits. */
typedef struct {
    char text[17];
} SuiteHash;

/* Of every seed, amount and constant, and of the rules as sim/run/rule_key.h names them. */
SuiteHash suite_hash(const Suite *suite);

static inline const Game *suite_game(const Suite *suite)
{
    return registry_game(suite->game);
}

static inline bool suite_is_of_lifetimes(const Suite *suite)
{
    return suite_game(suite)->measure[suite->measure].lifetime;
}

/* The word for what is measured. */
static inline const char *suite_metric(const Suite *suite)
{
    return suite_is_of_lifetimes(suite) ? "lifetime" : plan_metrics[suite->measure];
}
