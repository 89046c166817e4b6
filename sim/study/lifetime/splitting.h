/* The rate at which settled games end, by multilevel splitting: learns what is dangerous, climbs
 * toward the end of the game round by round, and then measures with independent replicates. */
#pragma once

#include "sim/stats/estimate.h"
#include "sim/study/lifetime/excursion.h"

enum { REPLICATES = 32 };

typedef struct {
    Binning binning;
    Player *players[REPLICATES]; /* one for each thread */
    Replicate replicates[REPLICATES];
    DangerSamples samples;
    Flux pooled; /* of the replicates, since the last fit */
    double *moves;
} Splitting;

/* `combination` has no cap, and the first `run_in` turns of each game do not count. Every move is
 * added to *moves. NULL when the strategy cannot open. */
Splitting *splitting_open(const Plan *plan, const Combination *combination, uint32_t run_in,
                          double *moves, Error *error);
void splitting_close(Splitting *splitting);

/* Each plays about so many moves more. First learn, then measure any number of times. They fail
 * after a forfeit or a halt, and for lack of memory. */
bool splitting_learn(Splitting *splitting, double moves, Error *error);
bool splitting_measure(Splitting *splitting, double moves, Error *error);

/* After learning: if the climb is stuck far from the end, lets copies blunder from there on, so
 * that the rate will have only an upper end. Returns whether it did; then learn again. */
bool splitting_add_blunders(Splitting *splitting);

/* Whether the plain games keep coming back to their usual occupancy. If not, they drift or wander
 * too slowly for a rate to mean anything. */
bool splitting_is_settled(const Splitting *splitting);

/* Deaths per turn, with a 95% interval. Where the end of the game was not sampled well enough, only
 * `high` is known, and `value` is the rate of something that must come before the end. */
Estimate splitting_rate(const Splitting *splitting);
