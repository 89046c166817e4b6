/* From games to points: 0 for `random`, and 100 for the best baseline. */
#pragma once

#include <math.h>

#include "sim/run/result.h"
#include "sim/study/suite/tasks.h"

/* One strategy on one task, or on all of them. NaN is "not known". */
typedef struct {
    /* With a 95% interval. For LIFETIME_BOUND the truth may be any higher, and there is no upper
     * end. Never LIFETIME_PROOF: points are finite. */
    Estimate points;
    LifetimeKind kind;
    Estimate value; /* the lifetime or the mean score; not known for all tasks */
    double games, censored, forfeits;
    double moves, seconds; /* of those games */
} SuiteScore;

/* A forfeit counts as the worst game that the rules allow. */
SuiteScore points_of_task(const Suite *suite, const SuiteTask *task, const Result *result);

/* The mean over tasks, whose games must be independent. */
SuiteScore points_of_all(const SuiteScore *tasks, size_t count);

/* To one decimal, with the interval rounded outwards and a bound down. */
Estimate points_rounded(const SuiteScore *score);

/* Seconds for a move. */
static inline double points_cost(const SuiteScore *score)
{
    return score->moves > 0 && score->seconds > 0 ? score->seconds / score->moves : NAN;
}

/* Whether the points of the published games are borne out by those of fresh ones: they are at most
 * *margin above them. The margin is three standard errors of the difference, which a fair player
 * passes in all but about one run of 700. */
bool points_agree(const SuiteScore *published, const SuiteScore *fresh, double *margin);
