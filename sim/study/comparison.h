/* One group of a comparison: what is known of its sides and pairs, and when they may stop. */
#pragma once

#include "sim/run/result.h"
#include "sim/study/compare_design.h"

/* Why a side or a pair got no more games. Shard and resume files store these numbers. */
typedef enum {
    STOP_NOT_YET,
    STOP_GAMES,
    STOP_PRECISION,
    STOP_DECIDED,
    STOP_FORFEIT,
    STOP_CAP,
    STOPS,
} Stop;

/* Their words in a CSV. */
extern const char *const stop_names[STOPS];

typedef struct {
    const Combination *combination;
    Tally tally;
    Effort effort;
    Stop stop;
    Lifetime lifetime; /* with --lifetimes */
} Side;

/* As of the last look at which both sides still played. */
typedef struct {
    Side *a, *b;
    Paired paired;
    uint64_t games;
    Stop stop;
    double log_rank;
    Unseen unseen[2]; /* of a and b */

    Moments moments; /* these two follow from the rest */
    Contrast contrast;
} Pair;

typedef struct {
    const Design *design;
    Side *sides;
    Pair *pairs;
    size_t side_count, pair_count;
} Comparison;

/* With no game played. */
Comparison comparison_start(const Design *design, size_t group);
void comparison_free(Comparison *comparison);

/* After so many games of each side that still plays: stops those that no pair needs any more. */
void comparison_look(Comparison *comparison, uint64_t games);

/* After the last look, and the lifetimes if there are to be any: gives each pair its verdict. */
void comparison_conclude(Comparison *comparison);

/* Adds a line for each thing that a reader of these verdicts has to know. */
void comparison_add_caveats(Text *lines, const Comparison *comparison);

Result side_result(const Side *side, const Plan *plan);

static inline uint64_t side_forfeits(const Side *side)
{
    return (uint64_t)side->tally.sum[SUM_FORFEITS];
}

static inline bool pair_plays(const Pair *pair)
{
    return !pair->a->stop && !pair->b->stop;
}
