/* Leaving and arriving are valued apart. A move's overlap is their sum in the windows that hold
 * both its cells, which the move in fact leaves as they are. */
#pragma once

#include "strategies/lines/bfs/gains.h"

/* A move whose cells may share windows. */
typedef struct {
    uint64_t shared; /* their common WITHIN */
    Rank rank, *corrected;
} Overlap;

static inline bool window_holds(const Grid *grid, size_t number, Cell cell)
{
    int distance = cell - (int)(number % BITS), step = grid->offset[number / BITS];
    return distance >= 0 && distance % step == 0 && distance / step < grid->line;
}

ALWAYS_INLINE Rank overlap_in_window(const LiveWindow *window, const Windows *windows, Move move)
{
    const WindowValue *value = window->value;
    size_t left = window->holding[windows->content[move.from]];
    size_t entered = window->holding[windows->content[move.to]];
    return value->change[left] + value->change[entered] +
           ((value->bonus[entered] - 1) & -(Rank)(left == HOLDS_LEADER));
}

/* For when windows share their bits of WITHIN. */
NEVER_INLINE Rank overlap_among_many(const Gains *gains, const Windows *windows, const Grid *grid,
                                     Move move, uint64_t shared)
{
    Rank overlap = 0;
    for (; shared; shared &= shared - 1)
        for (int i = bits_first(shared); i < gains->lives; i += 64)
            if (window_holds(grid, gains->live[i].number, move.from) &&
                window_holds(grid, gains->live[i].number, move.to))
                overlap += overlap_in_window(&gains->live[i], windows, move);
    return overlap;
}

/* Takes each listed move's overlap off its `corrected`. The list ends where `shared` is 0. It is
 * one loop, since the end of each costs a mispredicted branch. */
ALWAYS_INLINE void overlaps_correct(const Overlap *list, const Gains *gains, const Windows *windows,
                                    const Grid *grid)
{
    for (; RARELY(gains->lives > 64) && list->shared; list++)
        *list->corrected -=
            overlap_among_many(gains, windows, grid, rank_move(list->rank), list->shared);
    for (uint64_t shared = list->shared; shared;) {
        *list->corrected -=
            overlap_in_window(&gains->live[bits_first(shared)], windows, rank_move(list->rank));
        shared &= shared - 1;
        uint64_t done = shared == 0;
        shared |= list[1].shared & -done;
        list += done;
    }
}
