/* What a study hands to those who write or show it. */
#pragma once

#include "sim/run/plan.h"
#include "sim/stats/lifetime.h"

/* How a combination was played: no part of its figures. */
typedef struct {
    const char *kernel;
    uint64_t hash; /* of its plug-in or weights, or 0 */
    double seconds;
} Effort;

/* A combination that has been played. */
typedef struct {
    const Plan *plan;
    const Combination *combination;
    uint64_t seed;
    const Tally *tally;
    bool precise;           /* --precision stopped it */
    bool explained;         /* the tally has the sums of --explain */
    const char *stopped_by; /* in place of `precise`, where there are other ways to stop */
    Effort effort;
    const Lifetime *lifetime; /* with plan->lifetime_budget */
} Result;

/* For one of plan->combinations. */
static inline Effort effort_of(const Plan *plan, const Combination *combination, double seconds)
{
    return (Effort){combination->kernel->engine->name,
                    plan->hashes[combination - plan->combinations], seconds};
}

/* The functions below need only `plan`, `combination` and `tally`. */

/* What the rules allow and the sample may lack. */
Unseen result_unseen(const Result *result, Measure measure);

/* Whether a game reached the cap, or one that survives a hard opening may do so. */
bool result_meets_cap(const Result *result);

/* The mean, with capped games counted as they stood. The interval is that of games with no cap, so
 * an end that the cap would have made is NaN. */
Estimate result_mean(const Result *result, Measure measure);

Estimate result_cleared(const Result *result);

/* All turns, or moves, over the games that ended. With capped games that is a lifetime only if the
 * risk is the same at every turn, so it is not known unless the sample shows that. With no death
 * there is only a lower end. */
Estimate result_per_death(const Result *result, Measure measure);

/* Whether more games under this cap are not needed to know the plan's metric within this share. */
bool result_is_precise(const Result *result, double precision);

/* Whether an interval of its means may miss much more often than it should. */
bool result_is_doubtful(const Result *result);

/* 1 if playing on past the cap could only raise the measure, -1 if only lower it, else 0. */
int measure_past_cap(const Rules *rules, Measure measure);
