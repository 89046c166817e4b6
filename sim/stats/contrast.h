/* How two players differ. One statistic gives the difference, the ratio, both their intervals,
 * the p-value and the verdict, so none of them can contradict another. */
#pragma once

#include "sim/stats/estimate.h"
#include "sim/stats/paired.h"

typedef struct {
    /* Pairs times looks. Each is judged at 5% over this number, so that all intervals of a run
     * hold together 95% of the time, however it is stopped (Bonferroni). */
    double tests;
    bool lifetimes; /* the measure is how long a game survives, which the cap censors */
    bool lower_wins;
    double margin; /* 0 for none */
    bool relative; /* the margin is a share (0.02 for 2%), not an amount of the measure */
} Judge;

typedef enum {
    STATISTIC_MEAN,       /* Student's paired t, and Fieller's interval for the ratio */
    STATISTIC_DEATH_RATE, /* the logarithm of the ratio of turns per death */
    STATISTIC_FEW_DEATHS, /* the same ratio, by the exact test of two Poisson counts */
} Statistic;

typedef enum { VERDICT_UNDECIDED, VERDICT_A, VERDICT_B, VERDICT_EQUIVALENT } Verdict;

/* NaN is "not known". A side with no death makes some figures infinite. */
typedef struct {
    Statistic statistic;
    double a, b;         /* each side's mean, or its turns per death */
    Estimate difference; /* a - b */
    Estimate ratio;      /* a / b */
    double p_value;      /* corrected for Judge.tests */
    Verdict verdict;
    Estimate outlast;   /* the chance that a does better on a seed, a tie counting half */
    double correlation; /* of the two sides' measures: what pairing is worth */
} Contrast;

Contrast contrast_of(const Paired *paired, const Judge *judge);

/* A side that has forfeited neither wins nor draws. Such a verdict is withdrawn together with its
 * intervals, since the games that it finished may be its lucky ones. */
void contrast_apply_forfeits(Contrast *contrast, bool a_forfeited, bool b_forfeited);

/* The corrected p-value of the log-rank test that two survival curves are the same. */
double contrast_log_rank(const Tally *a, const Tally *b, const Judge *judge);
