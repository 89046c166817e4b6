/* The steps by which `tune` learns which rule sets hit a target, spending little on the others.
 * The plan's seed only steers: a figure that is reported comes from games on a fresh one. */
#pragma once

#include "sim/study/tune_candidates.h"

/* Fill in the fields above the first blank line. */
typedef struct {
    const Plan *plan; /* of one strategy, perhaps with ranges of its parameters */
    Levers levers;
    Target target, ceiling; /* for the player, and for the stronger strategy */
    bool has_ceiling;
    const StrategySpec *stronger; /* may be NULL */
    bool follow_to_cap; /* --max-turns was given, and holds for the stronger strategy too */
    bool fewer_games;   /* plan->games is only a limit: play as many as the target needs */
    TrialRound round;

    Candidates all;
} Search;

/* Makes the candidates, and plays a few games of each that no other one settles. */
bool search_start(Search *search, Error *error);
void search_free(Search *search);

/* Whether it may yet prove to hit the target within the ceiling. */
bool search_is_hopeful(const Search *search, const Candidate *candidate);

/* Each gives its candidates the next batch of games, and judges them. A fraction that misses moves
 * on to another amount, and is open again. */
bool search_race(Search *search, const Shortlist *list, Error *error);
bool search_race_ceiling(Search *search, const Shortlist *list, Error *error);

/* Plays the player's games anew on the fresh seed, and sets `fit` and `luck` by them alone. */
bool search_confirm(Search *search, const Shortlist *list, Error *error);

/* Opens a fraction that has missed afresh, at a better amount. */
void search_move_on(const Search *search, Candidate *candidate);

/* Keeps those of the list that are nearest to the target, up to five, the nearest first. */
bool search_nearest(Search *search, Shortlist *list, Error *error);

/* A trial that is only to be measured, with about so many moves. */
typedef struct {
    Trial *trial; /* set its combination and seed */
    double moves;
} Sample;

/* Plays them afresh. Games that outlast the target by far are cut short. */
bool search_sample(Search *search, const Sample *samples, size_t count, Error *error);

/* Sets `skill` from games of the stronger strategy on the seed of the player's games, with about
 * this share of their moves. */
bool search_measure_skill(Search *search, const Shortlist *list, double share, Error *error);

static inline bool candidate_is_fresh(const Search *search, const Candidate *candidate)
{
    return candidate->player.seed != search->plan->seed;
}

static inline Estimate search_estimate(const Search *search, const Trial *trial)
{
    return target_estimate(&search->target, search->plan, &trial->combination, &trial->tally);
}
