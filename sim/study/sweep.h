/* A sweep: plays every combination of a plan, or one shard's part of them. */
#pragma once

#include "sim/run/journal.h"
#include "sim/run/result.h"

/* Which of `parts` shards plays this game of this combination. Single games are striped, unless
 * --precision or --lifetimes needs each combination's games in one place. */
uint64_t shard_owner(const Plan *plan, uint64_t parts, size_t number, uint64_t game);

/* Fill in the fields above the first blank line and call sweep_prepare. */
typedef struct Sweep Sweep;
struct Sweep {
    const Plan *plan;
    ShardPart part;
    bool explain;
    GameLog log;
    /* In the plan's order; false stops the sweep. */
    bool (*on_result)(Sweep *sweep, const Result *result, Error *error);
    void *context;
    Journal *journal;      /* may be NULL */
    const uint64_t *seeds; /* NULL, or one for each rule set in place of the plan's */

    Run run;
    Result result; /* of the combination whose games have just ended */
    Tally tally;   /* its games */
};

void sweep_prepare(Sweep *sweep);
bool sweep_play(Sweep *sweep, Error *error);
void sweep_free(Sweep *sweep);

/* The lifetime of a result of the plan: from the journal, or else estimated and put there. */
bool sweep_lifetime(Journal *journal, const Result *result, Lifetime *lifetime, Error *error);
