/* Plain `tune`: all the rule sets that hit a target, ranked by how far skill pays. */
#pragma once

#include "sim/study/tune_search.h"

/* Start with {0}; free shown.item. */
typedef struct {
    Shortlist shown;     /* the answer, best first */
    bool hit;            /* else they are the nearest */
    size_t unconfirmed;  /* won the race, and missed on the fresh seed */
    size_t over_ceiling; /* were confirmed, and missed the ceiling */
} Ranking;

bool ranking_find(Ranking *ranking, Search *search, Error *error);
