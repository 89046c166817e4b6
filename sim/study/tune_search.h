/* The steps by which `tune` learns which rule sets hit a target, spending little on the others.
 * The plan's seed only steers: a figure that is reported comes from games on a fresh one. */
#pragma once

#include "sim/study/tune_candidates.h"

enum {
    FEW_GAMES = 12,  /* the fewest that can settle a median, with two to spare */
    FAIR_GAMES = 48, /* enough to tell their spread */
    /* Caps, as multiples of the target. Only the games that confirm a rule set go further. */
    PROBE_CAP = 2,
    NEAR_CAP = 5,
    SAMPLE_CAP = 10,
    RACE_CAP = 20,
};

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

/* Has the player play on the fresh seed, unless it has, and sets `fit` and `luck` by that alone. */
bool search_confirm(Search *search, const Shortlist *list, Error *error);

/* Opens a fraction that has missed afresh, at a better amount. */
void search_move_on(const Search *search, Candidate *candidate);

/* Keeps the `most` of the list that are nearest to the target, the nearest first, and confirms
 * them. That may be up to NEAREST. */
enum { NEAREST = 5 };
bool search_nearest(Search *search, Shortlist *list, size_t most, Error *error);

/* A cap on turns of so many times the target, within the plan's. */
uint32_t search_cap(const Search *search, const Target *target, double times);

static inline uint64_t search_at_most_all(const Search *search, uint64_t games)
{
    return games < search->plan->games ? games : search->plan->games;
}

static inline bool candidate_is_fresh(const Search *search, const Candidate *candidate)
{
    return candidate->player.seed != search->plan->seed;
}

static inline Estimate search_estimate(const Search *search, const Trial *trial)
{
    return target_estimate(&search->target, search->plan, &trial->combination, &trial->tally);
}
