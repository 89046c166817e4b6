/* What `tune` aims at: a range for the median of turns, a mean, or the share cleared. */
#pragma once

#include "sim/run/plan.h"
#include "sim/stats/estimate.h"

typedef enum { TARGET_TURNS, TARGET_MOVES, TARGET_CLEARED, TARGET_STAGES, TARGET_KINDS } TargetKind;

typedef struct {
    const char *flag, *metric, *statistic;
    const char *below, *above; /* what a game is that misses on either side */
} TargetWords;

extern const TargetWords target_words[TARGET_KINDS];

typedef struct {
    TargetKind kind;
    double low, high;
    double seconds_per_move; /* 0 unless the user's unit is minutes; the ends are still in moves */
} Target;

/* Set `kind` and `seconds_per_move` first. From a value or a range, as the kind's flag takes it. */
bool target_parse(Target *target, const char *text, const Plan *plan, Error *error);

/* The same from the value of --ceiling: all up to it. */
bool target_parse_ceiling(Target *target, const char *text, const Plan *plan, Error *error);

/* Adds "a median of 100..200 turns". */
void target_describe(const Target *target, Text *text);

static inline bool target_is_mean(const Target *target)
{
    return target->kind == TARGET_MOVES || target->kind == TARGET_STAGES;
}

/* The median, mean or share; NaN when the cap hides it. */
double target_value(const Target *target, const Tally *tally);

/* The same with its interval. Where the cap hides it, this is a lower bound with no upper end. */
Estimate target_estimate(const Target *target, const Plan *plan, const Combination *combination,
                         const Tally *tally);

/* 0 within the target, and growing with the distance from it. */
double target_distance(const Target *target, double value);

/* Where a rule set stands. One under which a game was forfeited stands nowhere. */
typedef enum { FIT_OPEN, FIT_IN, FIT_BELOW, FIT_ABOVE, FIT_FORFEITED } TargetFit;

/* Where this figure lies; NaN is above. */
TargetFit target_fit(const Target *target, double value);

/* What the games so far show, with this chance of error at each end of the target. They may be
 * capped anywhere above it. */
TargetFit target_judge(const Target *target, const Tally *tally, double doubt);
