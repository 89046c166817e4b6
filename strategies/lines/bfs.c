/* bfs takes a clear when there is one. Otherwise it ranks moves by what leaving and arriving do
 * to the windows (bfs/windows.h, gains.h, overlap.h, finalists.h), and weighs the best few by what
 * they do to paths (bfs/paths.h). It keeps nothing of one position for the next. */
#include "engine/memory.h"
#include "strategies/lines/bfs/paths.h"
#include "strategies/lines/greedy/runs.h"
#include "strategies/strategy.h"

typedef struct {
    Gains gains;
    Windows windows;
    bool paths;
} Bfs;

static Move choose(const Position *position, StrategyContext *context)
{
    Bfs *bfs = context->state;
    Move clear = CLEARS_FIRST ? IN_KERNEL(runs_longest)(position, position->grid->line) : NO_MOVE;
    if (clear.from != NO_CELL)
        return clear;
    /* In this order, the stores of each are done by the time that they are read. */
    windows_look(&bfs->windows, position);
    gains_reset(&bfs->gains);
    windows_scan(&bfs->windows, position->grid);
    if (!CLEARS_FIRST && bfs->windows.near_line)
        clear = IN_KERNEL(runs_longest)(position, position->grid->line);
    if (clear.from != NO_CELL)
        return clear;
    gains_sum(&bfs->gains, &bfs->windows, position->grid);
    Finalists finalists;
    finalists_find(&finalists, &bfs->gains, &bfs->windows, position);
    if (!bfs->paths)
        return rank_move(finalists.rank[0]);
    return paths_best(position, &finalists, &bfs->gains);
}

static void *open_bfs(const Setup *setup, Error *error)
{
    Bfs *bfs = memory_try(1, sizeof *bfs, error);
    if (!bfs)
        return NULL;
    bfs->paths = setup->settings->number[0] != 0 && !setup->grid->free_movement;
    gains_prepare(&bfs->gains, setup->grid);
    windows_prepare(&bfs->windows, setup->grid);
    return bfs;
}

static const Param params[] = {
    {"paths", "1 weighs what a move does to paths, 0 does not", .max = 1, .initial = 1},
    {0},
};

const Strategy IN_KERNEL(bfs) = {
    .name = "bfs",
    .about = "Builds lines whose gaps it can reach, moves blockers, and keeps paths open.",
    .params = params,
    .proven = true,
    .open = open_bfs,
    .choose = choose,
};
