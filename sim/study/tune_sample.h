/* The figures of `tune` that are only measured, and need not hit anything. */
#pragma once

#include "sim/study/tune_search.h"

/* A trial that is to get about so many moves. */
typedef struct {
    Trial *trial; /* set its combination and seed */
    double moves;
} Sample;

/* Plays them afresh. Games that outlast the target by far are cut short. */
bool search_sample(Search *search, const Sample *samples, size_t count, Error *error);

/* Sets `skill` from games of the stronger strategy on the seed of the player's games, with about
 * this share of their moves. */
bool search_measure_skill(Search *search, const Shortlist *list, double share, Error *error);
