/* How two players differ in games with no cap. One statistic gives the difference, the ratio, both
 * their intervals, the p-value and the verdict, so none of them can contradict another. */
#pragma once

#include <math.h>

#include "sim/stats/lifetime.h"
#include "sim/stats/paired.h"

typedef struct {
    /* Pairs times looks. Each is judged at 5% over this number, so that all intervals of a run
     * hold together 95% of the time, however it is stopped (Bonferroni). */
    double tests;
    int past_cap; /* 1: playing past the cap could only raise the measure; -1: lower; 0: either */
    bool lower_wins;
    double margin; /* 0 for none */
    bool relative; /* the margin is a share (0.02 for 2%), not an amount of the measure */
} Judge;

typedef enum {
    STATISTIC_MEAN,     /* Student's paired t, and Fieller's interval for the ratio */
    STATISTIC_CAPPED,   /* the same, less every figure that the capped games leave open */
    STATISTIC_LIFETIME, /* the two sides' lifetimes, and Zou and Donner's intervals from theirs */
} Statistic;

typedef enum { VERDICT_UNDECIDED, VERDICT_A, VERDICT_B, VERDICT_EQUIVALENT } Verdict;

/* NaN is "not known". A game that cannot end makes some figures infinite. */
typedef struct {
    Statistic statistic;
    double a, b;         /* each side's mean as it stood at the cap, or its lifetime */
    Estimate difference; /* a - b */
    Estimate ratio;      /* a / b */
    double p_value;      /* corrected for Judge.tests */
    Verdict verdict;
    bool needs_longer_games; /* it is undecided, and more games under this cap will not help */
    Estimate outlast;        /* the chance that a does better on a seed, a tie counting half */
    double correlation;      /* of the two sides' measures: what pairing is worth */
} Contrast;

Contrast contrast_of(const Moments *moments, const Judge *judge);

/* Replaces the statistic and all that follows from it. */
void contrast_lifetimes(Contrast *contrast, const Lifetime *a, const Lifetime *b,
                        const Judge *judge);

/* A side that has forfeited neither wins nor draws. Such a verdict is withdrawn together with its
 * intervals. */
void contrast_apply_forfeits(Contrast *contrast, bool a_forfeited, bool b_forfeited);

/* The chance that each end of an interval may miss with. */
static inline double judge_tail(const Judge *judge)
{
    return 0.025 / judge->tests;
}

/* The two-sided p-value of a tail, corrected for the number of tests. */
static inline double judge_p_value(const Judge *judge, double tail)
{
    return fmin(1, 2 * tail * judge->tests);
}
