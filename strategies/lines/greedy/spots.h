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

/* The spots for one length of run, and the cells, empty or not, with enough symbols on one side. */
typedef struct {
    DirectionSets all, before, after;
} Spots;

/* spots[i] is for a run of i + 1, which takes i equal symbols beside the spot. */
typedef struct {
    Spots spots[LINES_MAX_SIDE + 1];
    DirectionSets joined, joined_on; /* it holds the same symbol as the cell before it, or after */
    DirectionSets bridged;
} Flanks;

NARROW_INLINE void flanks_deepen(Flanks *flanks, int i, const Grid *grid)
{
    const Spots *last = &flanks->spots[i - 1];
    flanks->spots[i].before = sets_forward(sets_and(last->before, flanks->joined), &grid->step);
    flanks->spots[i].after = sets_back(sets_and(last->after, flanks->joined_on), &grid->step);
}

/* The cells with i equal symbols or more beside them, some on each side. */
ALWAYS_INLINE DirectionSets flanks_between(const Flanks *flanks, int i)
{
    const Spots *by = flanks->spots;
    DirectionSets cells = sets_of(&NO_CELLS);
    UNROLL(4)
    for (int before = 1; before < i; before++)
        cells = sets_or(cells, sets_and(by[before].before, by[i - before].after));
    return sets_and(cells, flanks->bridged);
}

ALWAYS_INLINE DirectionSets flanks_spots(const Flanks *flanks, int i, const Cells *empty)
{
    DirectionSets one_side = sets_or(flanks->spots[i].before, flanks->spots[i].after);
    return sets_and(sets_or(flanks_between(flanks, i), one_side), sets_of(empty));
}

/* Goes on beyond LEAST_DEPTH for as long as there are spots. */
NEVER_INLINE int flanks_find_long(Flanks *flanks, const Position *position)
{
    for (int i = LEAST_DEPTH + 1;; i++) {
        flanks_deepen(flanks, i, position->grid);
        if (!sets_any(flanks->spots[i].all = flanks_spots(flanks, i, &position->empty)))
            return i;
    }
}

/* Returns the length of the longest run that has a spot, or 1. It may leave out runs shorter than
 * `least`. */
ALWAYS_INLINE int flanks_find(Flanks *restrict flanks, const Position *position, int least)
{
    const Grid *grid = position->grid;
    Spots *spots = flanks->spots;
    Neighbours neighbours = neighbours_find(position);
    flanks->joined = neighbours.joined;
    flanks->joined_on = sets_back(neighbours.joined, &grid->step);
    flanks->bridged = neighbours.bridged;
    spots[1].before = neighbours.before;
    spots[1].after = neighbours.after;
    UNROLL(4)
    for (int i = 2; i <= LEAST_DEPTH; i++)
        flanks_deepen(flanks, i, grid);
    int length = 1;
    if (least <= LEAST_DEPTH) {
        UNROLL(4)
        for (int i = 1; i < LEAST_DEPTH; i++)
            length += sets_any(spots[i].all = flanks_spots(flanks, i, &position->empty));
    }
    bool deep =
        sets_any(spots[LEAST_DEPTH].all = flanks_spots(flanks, LEAST_DEPTH, &position->empty));
    /* No side is longer where that would be a line, and the two together seldom are. */
    DirectionSets longer = flanks_between(flanks, LEAST_DEPTH + 1);
    if (RARELY(sets_any(sets_and(longer, sets_of(&position->empty))) ||
               ((grid->line > LEAST_DEPTH + 1 || grid->lines_stand) && deep)))
        return flanks_find_long(flanks, position);
    return deep ? LEAST_DEPTH + 1 : length;
}

/* A spot, and how it makes its run. */
typedef struct {
    ptrdiff_t cell;
    uint64_t sides;  /* a bit for each step of Grid.beside that leads to the run's symbols */
    uint64_t enough; /* those that need none from the opposite side */
} RunSpot;

/* The spot at that bit of word i. */
ALWAYS_INLINE RunSpot spots_describe(const Spots *spots, size_t i, unsigned bit)
{
    uint64_t all = sets_directions_in(&spots->all, i, bit);
    uint64_t before = sets_directions_in(&spots->before, i, bit);
    uint64_t enough = before | sets_directions_in(&spots->after, i, bit) << DIRECTIONS;
    return (RunSpot){(ptrdiff_t)(64 * i + bit), enough | (all & ~before) << DIRECTIONS, enough};
}
