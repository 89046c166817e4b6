/* Finds the spots: empty cells on which some symbol would make a run of a given length, whether
 * or not one can get there. It looks at all symbols and directions at once. */
#pragma once

#include "engine/lines/position.h"

/* Which cells hold equal symbols. */
typedef struct {
    DirectionSets before, after; /* the cell before it, or after it, is occupied */
    DirectionSets joined;        /* it holds the same symbol as the cell before it */
    DirectionSets bridged;       /* the cells before and after it hold the same symbol */
} Neighbours;

/* Two cells hold the same symbol when they agree in every bit of its number. */
NARROW_INLINE void neighbours_compare(Neighbours *restrict neighbours, const Grid *grid,
                                      Cells with_bit)
{
    DirectionSets here = sets_of(&with_bit);
    DirectionSets before = sets_forward(here, &grid->step), after = sets_back(here, &grid->step);
    neighbours->joined = sets_without(neighbours->joined, sets_xor(before, here));
    neighbours->bridged = sets_without(neighbours->bridged, sets_xor(before, after));
}

ALWAYS_INLINE Neighbours neighbours_find(const Position *position)
{
    const Grid *grid = position->grid;
    Cells occupied = position_occupied(position);
    DirectionSets here = sets_of(&occupied);
    Neighbours neighbours = {.before = sets_forward(here, &grid->step),
                             .after = sets_back(here, &grid->step)};
    neighbours.joined = sets_and(here, neighbours.before);
    neighbours.bridged = sets_and(neighbours.before, neighbours.after);
    const Cells *of = position->of;
    if (WORDS <= 2 && grid->symbols <= 8) {
        neighbours_compare(&neighbours, grid,
                           cells_or(cells_or(of[1], of[3]), cells_or(of[5], of[7])));
        neighbours_compare(&neighbours, grid,
                           cells_or(cells_or(of[2], of[3]), cells_or(of[6], of[7])));
        neighbours_compare(&neighbours, grid,
                           cells_or(cells_or(of[4], of[5]), cells_or(of[6], of[7])));
        return neighbours;
    }
    for (int bit = 1; bit < grid->symbols; bit *= 2) {
        Cells with_bit = NO_CELLS;
        for (int symbol = bit; symbol < grid->symbols; symbol = (symbol + 1) | bit)
            with_bit = cells_or(with_bit, of[symbol]);
        neighbours_compare(&neighbours, grid, with_bit);
    }
    return neighbours;
}

/* Narrow grids are searched to this depth whatever they hold, which costs less than a mispredicted
 * exit. */
enum { LEAST_DEPTH = WORDS <= 3 ? 4 : 1 };

/* before[i] and after[i]: the empty cells with i equal symbols or more on that side, for i from 1
 * to `depth`. There are none beyond, and [0] has none. */
typedef struct {
    DirectionSets before[LINES_MAX_SIDE], after[LINES_MAX_SIDE], bridged;
    int depth;
} Flanks;

/* Records depth i, and moves `before` and `after` on to the next. */
NARROW_INLINE void flanks_deepen(Flanks *restrict flanks, int i, const Position *position,
                                 Neighbours *restrict neighbours, const DirectionSets *joined_on)
{
    const Shift *step = &position->grid->step;
    DirectionSets empty = sets_of(&position->empty);
    flanks->before[i] = sets_and(neighbours->before, empty);
    flanks->after[i] = sets_and(neighbours->after, empty);
    flanks->depth = i;
    neighbours->before = sets_forward(sets_and(neighbours->before, neighbours->joined), step);
    neighbours->after = sets_back(sets_and(neighbours->after, *joined_on), step);
}

/* Also returns the symbols that have an equal one next to them. */
ALWAYS_INLINE Cells flanks_find(Flanks *restrict flanks, const Position *position)
{
    const Grid *grid = position->grid;
    Neighbours neighbours = neighbours_find(position);
    DirectionSets joined_on = sets_back(neighbours.joined, &grid->step);
    flanks->bridged = neighbours.bridged;
    flanks->before[0] = flanks->after[0] = sets_of(&NO_CELLS);
    flanks->depth = 0;
    int i = 1;
    UNROLL(4)
    for (; WORDS <= 3 && i <= LEAST_DEPTH; i++)
        flanks_deepen(flanks, i, position, &neighbours, &joined_on);
    int too_deep = grid->lines_stand ? LINES_MAX_SIDE : grid->line;
    for (; i == 1 || (i < too_deep && sets_any(sets_or(neighbours.before, neighbours.after))); i++)
        flanks_deepen(flanks, i, position, &neighbours, &joined_on);
    return sets_union(sets_or(neighbours.joined, joined_on));
}

/* The spots for a run of `length` or more, at least 2, that flanks up to `depth` make. */
ALWAYS_INLINE DirectionSets flanks_spots(const Flanks *flanks, int depth, int length)
{
    int flanking = length - 1, last = flanking <= depth ? flanking - 1 : depth;
    DirectionSets spots = sets_of(&NO_CELLS);
    UNROLL(4)
    for (int i = flanking > depth ? flanking - depth : 1; i <= last; i++)
        spots = sets_or(spots, sets_and(flanks->before[i], flanks->after[flanking - i]));
    spots = sets_and(spots, flanks->bridged);
    if (flanking <= depth)
        spots = sets_or(spots, sets_or(flanks->before[flanking], flanks->after[flanking]));
    return spots;
}

NEVER_INLINE void flanks_long_spots(const Flanks *flanks, int length, DirectionSets *spots)
{
    *spots = flanks_spots(flanks, flanks->depth, length);
}
