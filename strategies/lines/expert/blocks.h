/* The 3x3 surroundings of cells. Layout.block says how they are numbered. */
#pragma once

#include "strategies/lines/expert/window_counts.h"

static inline int blocks_of_cell(const Layout *layout, const Position *position, Cell cell)
{
    int block = layout->block[cell];
    UNROLLED (bit, BLOCK_BITS) {
        Cell beside = cell + (bit / 3 - 1) * layout->stride + bit % 3 - 1;
        block |= (position_symbol(position, beside) != EMPTY) << bit;
    }
    return block;
}

/* Writes the block of every cell, under the cell's number. */
static void blocks_find(uint16_t *restrict blocks, const Layout *layout, const Position *position)
{
    for (int at = 0, stride = layout->stride; at < layout->numbers; at += BYTES) {
        Bytes taken[2] = {{0}, {0}}; /* the low byte of each block, and the high one */
        UNROLLED (bit, BLOCK_BITS) {
            Cell beside = at + (bit / 3 - 1) * stride + bit % 3 - 1;
            taken[bit / 8] |=
                (bytes_load(&position->padded[MARGIN + beside]) > EMPTY) & (int8_t)(1 << bit % 8);
        }
        UNROLLED (half, 2) {
            Shorts block;
            memcpy(&block, &layout->block[at + half * SHORTS], sizeof block);
            block |= (shorts_of_half(taken[0], half) & 255) | shorts_of_half(taken[1], half) << 8;
            memcpy(&blocks[at + half * SHORTS], &block, sizeof block);
        }
    }
}

/* The sum of block_walls over the grid. Around an occupied cell each empty neighbour starts a
 * passage, unless an empty corner joins it to the next. */
static int blocks_walls(const Position *position)
{
    int stride = position->grid->stride;
    Cells empty = position->empty, taken = position_occupied(position);
    Cells empty_right = cells_shift_down(empty, 1), taken_right = cells_shift_down(taken, 1);
    Cells both = cells_and(empty, empty_right);
    Cells one = cells_or(cells_and(empty, taken_right), cells_and(taken, empty_right));
    Cells upright = cells_or(cells_and(empty, cells_shift_down(taken, stride)),
                             cells_and(taken, cells_shift_down(empty, stride)));
    Cells joined = cells_or(cells_and(both, cells_shift_down(one, stride)),
                            cells_and(one, cells_shift_down(both, stride)));
    return set_count(&one) + set_count(&upright) - set_count(&joined) - position->outcome.left;
}
