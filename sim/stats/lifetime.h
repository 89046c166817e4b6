/* The expected turns of a game with no cap, and how that is known. */
#pragma once

#include "sim/stats/estimate.h"

/* Stored files hold these numbers. */
typedef enum {
    LIFETIME_GAMES,     /* the mean of games that were all played to their ends */
    LIFETIME_SPLITTING, /* a rare-event estimate */
    LIFETIME_PROOF,     /* the game cannot end: every figure is infinite */
    LIFETIME_BOUND,     /* only the interval's lower end is known */
    LIFETIME_KINDS,
} LifetimeKind;

/* Their words in a CSV. Ends with NULL. */
extern const char *const lifetime_kind_names[];

typedef struct {
    LifetimeKind kind;
    Estimate turns; /* with its 95% interval; NaN is "not known" */
    /* The figure that the interval was laid around, and the degrees of freedom of its error. For a
     * bound, that figure estimates something shorter than the lifetime. */
    double centre, degrees;
    double moves; /* that it took, beside the sweep's own games */
} Lifetime;

/* The interval that misses on each side with this chance, in place of 0.025. */
Estimate lifetime_interval(const Lifetime *lifetime, double tail);

/* The share of games that reached the cap. Its lower end is exact where they are few. */
Estimate lifetime_survivors(const Tally *tally);

/* The mean of as many games as fitted into a budget of moves, from their usual interval. */
Estimate lifetime_on_budget(Estimate mean);

/* Plain games from which the first turns of a lifetime are taken. */
typedef struct {
    const Tally *openings;   /* capped at `run_in` */
    const Tally *long_games; /* capped at `long_cap` */
    double run_in, long_cap;
} EarlyGames;

/* The deaths of the long games after the run-in. */
double lifetime_late_deaths(const EarlyGames *games);

/* The turns up to the run-in, and for the games that outlast it, one over the rate of death. Where
 * the rate has no lower end, or hardly a game outlasted the run-in, there is no upper end. `memory`
 * is the most turns that a game takes to forget a position. */
Estimate lifetime_at_rate(const EarlyGames *games, Estimate rate, double memory);
