/* One group of a comparison in the journal: the games of its sides, its pairs, and its round. */
#pragma once

#include "sim/run/journal.h"
#include "sim/study/comparison.h"

/* The outcomes that wait to be paired. */
typedef struct {
    uint64_t first;               /* the index of the round's first game */
    uint64_t waiting[MOST_SIDES]; /* each side's games so far */
    Outcome *outcomes;
    size_t room; /* for each side */
} Round;

static inline Outcome *round_outcomes(const Round *round, size_t side)
{
    return round->outcomes + side * round->room;
}

/* `round` is NULL once no side plays any more. */
void compare_record_put(Journal *journal, size_t group, Comparison *comparison, const Round *round);

/* Gives a comparison and a round that have no games all that the journal has of them. */
bool compare_record_get(Journal *journal, size_t group, Comparison *comparison, Round *round,
                        Error *error);
