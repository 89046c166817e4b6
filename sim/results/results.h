/* The files of one run, as data. Each format's reader adds its own rows; load.h calls them. */
#pragma once

#include "sim/base/csv.h"
#include "sim/base/index.h"
#include "sim/results/level_rows.h"
#include "sim/results/target_row.h"
#include "sim/study/suite.h"

/* One value of a factor. */
typedef struct {
    double value; /* its place on an axis */
    char *tick;   /* "7" */
    char *phrase; /* "symbols 7" */
} Level;

enum { FACTOR_VARIANT = -1, FACTOR_OTHER = -2, MAX_FACTORS = MAX_RULES + 4 };

/* Something that was swept. */
typedef struct {
    const char *name, *label;
    int rule;     /* RULE_WIDTH for the size; or FACTOR_VARIANT, FACTOR_OTHER */
    bool ordered; /* else its levels are mere names */
    Level *level; /* one more than `count`: the last is for rows in which the rule is derived */
    size_t count;
    size_t *of; /* each row's level */
} Factor;

/* Start with {0}. */
typedef struct Results {
    const Game *game;
    const char *source; /* the summary's name, for messages */
    struct Summary *row;
    size_t count, room;
    Index keys, strategies; /* number the rows' keys, and the strategies' labels */
    struct Summary **row_of_key;
    Strings strings;
    bool ranked; /* the rows are the winners of `tune` */

    struct PairRow *pair; /* of a comparison */
    size_t pair_count, pair_room;
    Measure compared;

    const Suite *suite; /* NULL unless the file is a suite's, which has only these entries */
    SuiteEntry *entry;
    size_t entry_count, entry_room;

    LevelRows levels; /* of `levels`, whose file has nothing else */

    /* results_analyse sets these. The masks are of rules, over all rows. */
    Rules rules;   /* for questions about the game: a row's, one with stages if there is any */
    bool released; /* some row is from release 1.1 or an earlier one */
    size_t variant_count;
    uint32_t swept, derived, varying;
    TargetRow target;      /* what `tune` aimed at; `metric` is NULL unless all rows share it */
    uint32_t each, levers; /* what `tune --each` went through, and what it searched */
    Factor factor[MAX_FACTORS]; /* the last is the strategy, even if there is only one */
    size_t factor_count;

    char *command, *version; /* NULL without the run file */
    uint32_t flags_swept;    /* the rules that the run file says were swept */
    bool explained;
    Text notes; /* lines about what was left out */
} Results;

/* For the readers. The first fails when `count` rows are as many as a file may have. The second
 * fails when no row of a file beside the summary matched it. */
void results_check_room(Csv *csv, size_t count);
void results_check_same_run(Csv *csv, bool matched);

/* The measure that tells strong players from weak ones. */
static inline Measure results_skill(const Results *results)
{
    return rules_have_stages(&results->rules) ? MEASURE_STAGES : results->game->skill;
}
