/* For studies that choose their games as they go: what one player has played of one rule set or
 * board, and rounds in which many such trials each get more games. */
#pragma once

#include <math.h>

#include "sim/run/journal.h"

typedef struct {
    Combination combination;
    const int8_t *cells; /* the board of every game; NULL when the seed deals them */
    uint64_t seed;
    Tally tally;
} Trial;

static inline uint64_t trial_games(const Trial *trial)
{
    return (uint64_t)trial->tally.sum[SUM_GAMES];
}

static inline double trial_moves(const Trial *trial)
{
    return (double)trial->tally.sum[SUM_OF + MEASURE_MOVES];
}

static inline bool trial_is_capped(const Trial *trial)
{
    return trial->tally.sum[SUM_CENSORED] > 0;
}

/* For qsort's comparisons of their figures: the lesser first, and NaN last. */
static inline int compare_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

/* Forgets its games. */
void trial_restart(Trial *trial, uint64_t seed, uint32_t max_turns);

/* Set the first group, and zero the rest. */
typedef struct {
    const Plan *plan;
    Journal *journal;  /* may be NULL */
    const char *doing; /* for the progress bar */

    Trial **trials;
    Job *jobs;
    size_t count, trial_room, job_room;
    uint64_t moves; /* of all rounds so far */
} TrialRound;

/* Has the next round play the trial up to so many games. Ask once for each trial. */
void round_ask(TrialRound *round, Trial *trial, uint64_t games);

/* Plays what was asked for. The round is then empty again. */
bool round_play(TrialRound *round, Error *error);
void round_free(TrialRound *round);

/* A seed whose games have nothing to do with those of the plan's. */
uint64_t trial_other_seed(const Plan *plan);
