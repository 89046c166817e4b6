/* One independent replicate of the splitting estimator.
 *
 * A plain game runs on. Whenever it rises past a threshold, a copy starts an excursion, which
 * lasts until it is back below that or the game ends. On the way up a copy is split
 * into several that share its weight, and on the way down most are dropped and the rest carry
 * their weight (a weight window). The weight that reaches a level, over the plain game's turns, is
 * an unbiased rate of reaching it. */
#pragma once

#include "sim/run/plan.h"
#include "sim/study/lifetime/danger.h"

/* Positions are ranked along two axes: the learned danger, and the occupied cells. Every way to
 * the end climbs the second, so it catches those that the model has overlooked. */
enum { AXIS_OCCUPIED, AXIS_DANGER, AXES };

/* Above its threshold an axis is cut into levels. One more stands for the end of the game. */
enum { LEVELS = 256, LEVEL_END = LEVELS };

typedef struct {
    double threshold, levels_per_unit;
    double importance[LEVELS + 1]; /* one over the weight that a copy should have there */
} LevelAxis;

/* How all replicates sort positions into levels and weigh them. It changes only between rounds. */
typedef struct {
    const Plan *plan;
    const Combination *combination;
    uint32_t run_in; /* the turns of each game that do not count */
    /* Games start at `opening_end`, since few would survive their opening. */
    bool skips_opening;
    Outcome opening_end;
    DangerModel model;
    LevelAxis axis[AXES];
    /* 0, or the occupied cells from which copies sometimes move at random. Their weight makes up
     * for that, so the player's own ways to the end count in full, and the others come on top. The
     * rate is then too high, but can be measured where the player's own is too steep to climb. */
    int blunders_from;
    bool learning; /* turns are added to Replicate.samples */
} Binning;

/* What excursions brought to one level, or past it. */
typedef struct {
    double weight, copies;
    double squares; /* of each excursion's own part of the weight */
} Arrivals;

/* The weight that has come to each level, and the turns that it took. It adds up over rounds and
 * replicates. */
typedef struct {
    double turns, occupied;   /* of the plain game; the second is summed over its turns */
    double longest_excursion; /* the most turns that it stayed above the thresholds */
    Arrivals at[AXES][LEVELS + 1];
} Flux;

typedef struct Fork Fork;

typedef struct {
    uint64_t moves; /* in the latest call of replicate_play */
    Rng dealer, private;
    Position *game; /* it awaits its spawns */
    bool playing;   /* else a new game is to be dealt */
    Flux flux;
    DangerSamples samples;
    Fork *forks;
    Error fault; /* of a forfeit */
} Replicate;

/* Plays on for so many moves, and ends the excursion under way.
 * `player` is the calling thread's, with no cap. Returns false after a forfeit or a halt. */
bool replicate_play(Replicate *replicate, const Binning *binning, Player *player, uint64_t moves);

void replicate_free(Replicate *replicate);
