/* Figures from a tally, with 95% intervals. NaN stands for "not known". */
#pragma once

#include <math.h>

#include "sim/stats/looks.h"
#include "sim/stats/tally.h"

typedef struct {
    double value, low, high;
} Estimate;

#define UNKNOWN_ESTIMATE ((Estimate){NAN, NAN, NAN})

/* The chance that each end of a 95% interval misses with. */
#define USUAL_TAIL 0.025

/* An event that moves one game's measure a long way. */
typedef struct {
    double size;  /* 0 for none */
    double share; /* of the sample's games that had it */
} RareEvent;

/* What a sample may lack although the rules allow it, such as a rare bonus or a rare long game. Its
 * own spread is then too small. {0} is nothing. */
typedef struct {
    RareEvent up, down;
    double skewness; /* of the measure, for which a small sample's interval is corrected */
    bool past_cap;   /* a game may reach the cap, whether or not one of the sample did */
} Unseen;

/* What to add to the squared reach of a mean's interval whose critical value is z. The sample's
 * spread gives the event's share Wald's interval, and this adds what Wilson's has beyond that. */
double estimate_allowance(RareEvent event, double games, double z);

/* The mean alone, with capped games as they stood. */
static inline double estimate_average(const Tally *tally, Measure measure)
{
    return (double)tally->sum[SUM_OF + measure] / (double)tally_counted(tally);
}

/* With an interval that starts no lower than is possible. */
static inline Estimate estimate_at_least(double least, Estimate estimate)
{
    estimate.low = estimate.low < least && least <= estimate.value ? least : estimate.low;
    return estimate;
}

/* Below this many, the ratio estimator's normal approximation fails. */
enum { FEW_DEATHS = 30 };

/* Whether some given board was played more than once. The intervals are then about the mean over
 * those boards, and only the spread within each board counts. */
bool estimate_is_about_boards(const Tally *tally);

/* Whether given boards were played again, and every game on a board came out the same. */
bool estimate_is_exact(const Tally *tally);

/* Student's interval, widened for what the sample may lack. Capped games count as they stood. */
Estimate estimate_mean_with(const Tally *tally, Measure measure, const Unseen *unseen);

/* The same from the sample alone. Turns and moves are corrected for their skewness. */
Estimate estimate_mean(const Tally *tally, Measure measure);

/* 0 where it is not to be used. */
double estimate_skewness_of_turns(const Tally *tally);

/* Whether the games are so few, or so many of them equally long, that even the corrected interval
 * misses much more often than it should. */
bool estimate_is_doubtful(const Tally *tally);

double estimate_sd(const Tally *tally, Measure measure);

/* Whether there are games enough, and the interval of their mean is within this share of it. */
bool estimate_is_within(Estimate mean, double games, double precision);

/* All the turns that the games played after this one. */
double estimate_turns_after(const Tally *tally, double turn, double max_turns);

/* Whether the deaths show one risk at every turn from `settled` to the cap, and no more before. */
bool estimate_risk_is_level(const Tally *tally, double settled, uint32_t max_turns);

/* All turns, or moves, over the games that ended by themselves. */
Estimate estimate_per_death(const Tally *tally, Measure measure, uint32_t max_turns);

/* The share of games that cleared the grid. */
Estimate estimate_cleared(const Tally *tally);

/* Wilson's interval of a share. */
Estimate estimate_share(double hits, double trials);
/* The same at another level, given as the normal distribution's critical value. */
Estimate estimate_share_at(double hits, double trials, double z);

/* A percentile of turns, by nearest rank: 0 is the shortest game. NaN if that game was capped. */
double estimate_percentile(const Tally *tally, unsigned percent);

/* The median of turns, between the order statistics that hold it. NaN for a capped game. */
Estimate estimate_median(const Tally *tally);

/* About how many games that precision will take in all; infinite for a precision of 0. */
double estimate_games_needed(const Tally *tally, Measure measure, double precision);
