/* Plays the groups of a comparison in turn, or one shard's part of them. In each round, every side
 * that still plays gets the same seeds, one side after the other; then the outcomes are paired. */
#pragma once

#include "sim/study/compare_record.h"
#include "sim/study/sweep.h"

/* Fill in the fields above the first blank line. */
typedef struct CompareRun CompareRun;
struct CompareRun {
    const Design *design;
    ShardPart part;
    GameLog log;
    /* For each group of two or more, with no games where it is another shard's. It may move the
     * comparison out and leave {0}. False stops the run. */
    bool (*on_comparison)(CompareRun *compare, Comparison *comparison, Error *error);
    void *context;
    Journal *journal; /* may be NULL */

    size_t group, end_group;
    Comparison comparison;
    Round round;
    size_t room;      /* for outcomes, of all sides */
    size_t lifetimes; /* the sides that have theirs */
    Job jobs[MOST_SIDES];
    uint64_t games; /* played by this process */
};

bool compare_play(CompareRun *compare, Error *error);

/* Where the round ends that starts at game `first`, in a group of so many sides. */
uint64_t compare_round_end(const Design *design, size_t sides, uint64_t first);

/* Which of `parts` shards plays this game of each side of a group. Single games are striped, unless
 * stopping early or lifetimes need all of a group's games in one place. */
uint64_t compare_owner(const Design *design, uint64_t parts, size_t group, uint64_t game);

/* Plays one whole group of two or more. Call comparison_free either way. */
bool comparison_play(Comparison *comparison, const Design *design, size_t group, GameLog log,
                     Error *error);
