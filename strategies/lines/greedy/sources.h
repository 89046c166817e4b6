/* Finds the symbols that would make a run on a spot, whether or not they can get there. */
#pragma once

#include "engine/lines/halves.h"
#include "strategies/lines/greedy/spots.h"

/* Whether the move makes a run of that length along one of the `sides`. It walks both ways at once,
 * for as many steps whatever it meets, so that it has no branch to mispredict. */
ALWAYS_INLINE bool runs_makes(const Position *position, uint64_t sides, int length, Move move)
{
    const int8_t *board = position->padded + MARGIN;
    int symbol = board[move.from];
    bool makes = false;
    do {
        ptrdiff_t step = position->grid->offset[bits_first(sides) % DIRECTIONS];
        ptrdiff_t before = move.to - step, after = move.to + step;
        for (int i = 1; i < length; i++) {
            before -= step & -(ptrdiff_t)((board[before] == symbol) & (before != move.from));
            after += step & -(ptrdiff_t)((board[after] == symbol) & (after != move.from));
        }
        makes |= after - before > length * step;
    } while (sides &= sides - 1);
    return makes;
}

/* What one side of a spot gives: any of a symbol, but for two cells. One may be the spot itself. */
typedef struct {
    const Cells *own;
    ptrdiff_t needed[2];
} Side;

/* It holds back only symbols within two cells of the spot, so it is exact for lone symbols and for
 * runs up to three. */
ALWAYS_INLINE Side runs_side(const Position *position, RunSpot spot, int length)
{
    const int8_t *board = position->padded + MARGIN;
    size_t side = (size_t)bits_first(spot.sides);
    ptrdiff_t to = spot.cell, step = position->grid->beside[side], next = to + step,
              opposite = to - step;
    /* Beside the next cell, the run needs the opposite one if this side is not enough, and the
     * second one if the opposite cannot stand in for it. */
    ptrdiff_t second = length > 2 ? next + step : to;
    ptrdiff_t other = to - (step & (ptrdiff_t)((spot.enough >> side & 1) - 1));
    ptrdiff_t differs = -(ptrdiff_t)(board[next] != board[opposite]);
    return (Side){&position->of[board[next]], {next, other ^ ((other ^ second) & differs)}};
}

/* The symbols that may make the run on a spot. It may hold the spot itself. */
ALWAYS_INLINE Cells runs_likely_sources(const Position *position, RunSpot spot, int length)
{
    Cells sources = NO_CELLS;
    do {
        Side side = runs_side(position, spot, length);
        Cells own = *side.own;
        cells_flip(&own, (Cell)side.needed[0]);
        cells_flip(&own, (Cell)side.needed[1]);
        sources = cells_or(sources, own);
    } while (spot.sides &= spot.sides - 1);
    return sources;
}

#ifdef HAS_HALVES
ALWAYS_INLINE Halves runs_likely_halves(const Position *position, RunSpot spot, int length)
{
    Halves sources = {0};
    do {
        Side side = runs_side(position, spot, length);
        sources |= halves_load(side.own) ^ halves_of(side.needed[0]) ^ halves_of(side.needed[1]);
    } while (spot.sides &= spot.sides - 1);
    return sources;
}
#endif
