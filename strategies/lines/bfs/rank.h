/* A gain and a move in one number: the greater is the better, then the earlier move.
 *
 * From the top: the gain plus a bias that keeps it positive, the source, the destination (both
 * counted down from LAST_CELL), and a tally that takes no part in the order. The rank of a move is
 * the sum of two halves, one for leaving and one for arriving. A missing half is 0. */
#pragma once

#include "engine/lines/cells.h"

typedef uint64_t Rank;

enum {
    LAST_CELL = BITS - 1, /* which is never on the grid */
    CELL_BITS = WORDS == 1   ? 6
                : WORDS == 2 ? 7
                             : 11,
    CELL_MASK = (1 << CELL_BITS) - 1,
    TO_SHIFT = 8,
    FROM_SHIFT = TO_SHIFT + CELL_BITS,
    GAIN_SHIFT = FROM_SHIFT + CELL_BITS,
};

#define HALF_BIAS (UINT64_C(1) << 60)
/* Above any one half, and below any sum of two. */
#define NO_RANK (HALF_BIAS + HALF_BIAS / 2)

/* What is kept of a cell's rank when a symbol leaves it, and when one arrives. */
#define LEAVING_BITS (~UINT64_C(0) << FROM_SHIFT)
#define ARRIVING_BITS (~UINT64_C(0) << GAIN_SHIFT | (Rank)CELL_MASK << TO_SHIFT)

/* A half with no gain, and the cell as both source and destination. */
static inline Rank rank_of_cell(Cell cell)
{
    Rank later = (Rank)(LAST_CELL - cell);
    return HALF_BIAS | later << FROM_SHIFT | later << TO_SHIFT;
}

/* To add to a rank. */
static inline Rank rank_of_gain(int gain)
{
    return (Rank)gain << GAIN_SHIFT;
}

/* Of a Rank, or of a vector of them. */
#define RANK_CELL(rank, shift) (LAST_CELL - ((rank) >> (shift)&CELL_MASK))

static inline Move rank_move(Rank rank)
{
    return (Move){(Cell)RANK_CELL(rank, FROM_SHIFT), (Cell)RANK_CELL(rank, TO_SHIFT)};
}
