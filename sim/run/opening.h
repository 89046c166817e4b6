/* A hard opening ends nearly every game at once, while the few that survive it may last so long
 * that they make most of the mean. A sample may hold none of them. So a few games are played that
 * start past the opening, and tell how much the sample may be missing. */
#pragma once

#include "sim/run/job.h"

/* Whether games start on a crowded grid, or under rules that get easier later. If so, `deal` is one
 * that does. */
bool opening_is_hard(const Plan *plan, const Combination *combination, Deal *deal);

/* Where a game stands that has just survived its opening: the turn, or the stage and the score. */
Outcome opening_end(const Rules *rules);

/* About the fewest turns that a grid takes to fill, once any hard opening is over. */
double opening_later_floor(const Rules *rules);

/* Moves a game that has just been dealt to there. A grid that fills is left a single symbol. */
void opening_skip(const Combination *combination, const Grid *grid, Position *position,
                  const Outcome *end, Rng *dealer);

/* Plays those few games of the job's combination, each for its cap, and adds them to the tally's
 * BY_PROBE series only. `side_by_side` is NULL unless the player is one of those. */
bool opening_probe(const Plan *plan, const Job *job, const ExternalStrategy *side_by_side,
                   int worker, Tally *tally, Error *error);
