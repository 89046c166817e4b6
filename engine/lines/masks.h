/* The legal moves as learning programs take them, with cells numbered row * width + column. */
#pragma once

#include "engine/lines/position.h"

/* The set without the gap that follows each row. */
ALWAYS_INLINE Cells cells_renumbered(const Grid *grid, Cells set)
{
    uint64_t words[WORDS + 1] = {0};
    unsigned at = 0;
    EACH_WORD (i) {
        uint64_t packed = bits_extract(set.word[i], grid->all.word[i]);
        unsigned word = WORDS <= 2 ? 0 : at / 64; /* the first word has a gap, and so room */
        words[word] |= packed << at % 64;
        words[word + 1] |= packed >> 1 >> (63 - at % 64);
        at += (unsigned)bits_count(grid->all.word[i]);
    }
    memcpy(set.word, words, sizeof set.word);
    return set;
}

/* Engine.sources. */
static void masks_sources(const Position *position, uint8_t *mask)
{
    Cells sources = cells_renumbered(position->grid, position_movable(position));
    for (int at = 0; at < position->grid->cells; at++)
        mask[at] = cells_has(&sources, at);
}

/* The moves into empty cells that have no empty neighbour, which are most regions of a crowded
 * grid. Returns the other empty cells. */
static inline Cells masks_single_cells(const Position *position, uint64_t *bits)
{
    const Grid *grid = position->grid;
    Cells empty = position->empty, joined = cells_and(empty, grid_neighbours(grid, empty));
    Cell targets[BITS];
    int count = cells_list(cells_without(empty, joined), targets), width = grid->stride - 1;
    for (int i = 0; i < count; i++) {
        int row = targets[i] / grid->stride, to = targets[i] - row, col = to - row * width;
        /* A neighbour that is off the grid is replaced by the cell itself, and sets no bit. */
        int steps[] = {col > 0 ? -1 : 0, col<width - 1, row> 0 ? -width : 0,
                       to + width < grid->cells ? width : 0};
        UNROLL(4)
        for (int way = 0; way < 4; way++) {
            unsigned bit = (unsigned)((to + steps[way]) * grid->cells + to);
            bits[bit / 64] |= (uint64_t)(steps[way] != 0) << bit % 64;
        }
    }
    return joined;
}

/* A source's row is the union of the regions that it touches. */
static inline void masks_region(const Position *position, Cells *region, uint64_t *bits)
{
    const Grid *grid = position->grid;
    Cells sources = cells_renumbered(grid, grid_complete_region(grid, position->empty, region));
    Cells row = cells_renumbered(grid, *region);
    unsigned cells = (unsigned)grid->cells;
    for (unsigned i = 0; i < WORDS; i++)
        for (uint64_t word = sources.word[i]; word; word &= word - 1) {
            unsigned start = (64 * i + (unsigned)bits_first(word)) * cells, shift = start % 64;
            /* Volatile keeps them words: vectors would overlap the last source's, and stall. */
            volatile uint64_t *to = bits + start / 64;
            uint64_t carry = 0;
            EACH_WORD (j) {
                to[j] |= carry | row.word[j] << shift;
                carry = row.word[j] >> 1 >> (63 - shift);
            }
            to[WORDS] |= carry;
        }
}

enum { MASK_STEP = 32 };

/* Writes MASK_STEP bytes with the bits of each reversed, and zeroes the words. */
ALWAYS_INLINE void masks_take(uint64_t *words, uint8_t *bytes)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte is the lowest");
    uint64_t __attribute__((vector_size(MASK_STEP))) x;
    memcpy(&x, words, MASK_STEP);
    memset(words, 0, MASK_STEP);
    x = (x >> 1 & 0x55 * BITS_EACH_BYTE) | (x & 0x55 * BITS_EACH_BYTE) << 1;
    x = (x >> 2 & 0x33 * BITS_EACH_BYTE) | (x & 0x33 * BITS_EACH_BYTE) << 2;
    x = (x >> 4 & 0x0f * BITS_EACH_BYTE) | (x & 0x0f * BITS_EACH_BYTE) << 4;
    memcpy(bytes, &x, MASK_STEP);
}

/* Engine.move_bits. */
static void masks_move_bits(const Position *position, uint64_t *scratch, uint8_t *bytes)
{
    const Grid *grid = position->grid;
    size_t size = ((size_t)grid->cells * (size_t)grid->cells + 7) / 8;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch(bytes + at, 1);
    Cells rest = grid->free_movement ? position->empty : masks_single_cells(position, scratch);
    while (cells_any(rest)) {
        Cells region = cells_of(cells_first(rest));
        masks_region(position, &region, scratch);
        rest = cells_without(rest, region);
    }
    size_t done = 0;
    for (; done + MASK_STEP <= size; done += MASK_STEP)
        masks_take(scratch + done / 8, bytes + done);
    uint8_t last[MASK_STEP];
    masks_take(scratch + done / 8, last);
    memcpy(bytes + done, last, size - done);
}
