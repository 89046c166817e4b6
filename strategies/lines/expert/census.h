/* How many of each symbol every window holds, and every cell's block. It follows a search from
 * one position to the next by their few differences. */
#pragma once

#include <stdlib.h>

#include "engine/lines/bytes.h"
#include "engine/lines/position.h"
#include "engine/memory.h"
#include "strategies/lines/expert/layout.h"

typedef struct {
    Layout layout;
    int symbols;
    Cells *cells_of_window;
    int8_t *count; /* [(symbol + 1) * span + window]; the first row counts all symbols */
    int8_t symbol[BITS];
    uint16_t padded_block[BITS + 2 * BLOCK_MARGIN];

    /* A symbol owns a window when it has more there than all others together. These hold after
     * census_owners, for the windows that have an owner. */
    VECTOR_ALIGNED int8_t owner[MOST_WINDOWS], own[MOST_WINDOWS];
    int16_t listed[MOST_WINDOWS];
    int listed_count;
    int bare, single; /* how many windows hold no symbol, and one */
} Census;

static inline void census_open(Census *census, const Rules *rules)
{
    Layout *layout = &census->layout;
    layout_open(layout, rules);
    census->symbols = rules->value[RULE_SYMBOLS];
    census->count = memory_new((size_t)census->symbols + 1, (size_t)layout->span);
    census->cells_of_window = memory_new((size_t)layout->windows, sizeof(Cells));
    for (int w = 0; w < layout->windows; w++)
        for (int i = 0; i < rules->value[LINES_LINE]; i++)
            cells_flip(&census->cells_of_window[w],
                       layout->window[w].first + i * layout->window[w].step);
    memset(census->symbol, EMPTY, sizeof census->symbol);
    for (int i = 0; i < layout->cells; i++)
        census->padded_block[BLOCK_MARGIN + layout->cell[i]] = layout->block[layout->cell[i]];
}

static inline void census_close(Census *census)
{
    free(census->count);
    free(census->cells_of_window);
    layout_close(&census->layout);
}

static inline int census_block(const Census *census, Cell cell)
{
    return census->padded_block[BLOCK_MARGIN + cell];
}

/* Counts a symbol in (sign 0) or out (sign -1). */
static inline void census_count(Census *census, Cell cell, int symbol, int8_t sign)
{
    int span = census->layout.span, stride = census->layout.stride;
    const Bytes *member = (const Bytes *)&census->layout.member[cell * span];
    Bytes *all = (Bytes *)census->count, *own = (Bytes *)&census->count[(symbol + 1) * span];
    for (int v = 0; v < span / BYTES; v++) {
        Bytes change = (member[v] ^ sign) - sign;
        all[v] += change;
        own[v] += change;
    }
    uint16_t *block = &census->padded_block[BLOCK_MARGIN + cell];
    _Pragma("GCC unroll 9") for (int bit = 0; bit < BLOCK_BITS; bit++)
        block[(1 - bit / 3) * stride + 1 - bit % 3] ^= (uint16_t)(1 << bit);
}

static void census_follow(Census *census, const Position *position)
{
    const int8_t *now = &position->padded[MARGIN];
    for (int start = 0; start < BITS; start += 64) {
        uint64_t changed = 0;
        for (int at = 0; at < 64; at += BYTES)
            changed |=
                bytes_mask(bytes_load(now + start + at) != bytes_load(census->symbol + start + at))
                << at;
        for (; changed; changed &= changed - 1) {
            Cell cell = start + bits_first(changed);
            int before = census->symbol[cell], after = now[cell];
            if (RARELY((before | after) >= 0))
                census_count(census, cell, after, 0);
            census_count(census, cell, before == EMPTY ? after : before,
                         (int8_t)(before == EMPTY ? 0 : -1));
        }
    }
    memcpy(census->symbol, now, BITS);
}

/* Lists the windows whose owner has at least `least` symbols there. */
static void census_owners(Census *census, int8_t least)
{
    int span = census->layout.span, listed = 0, bare = census->layout.windows - span, single = 0;
    uint64_t found = 0;
    for (int at = 0; at < span; at += BYTES) {
        const int8_t *count = &census->count[at];
        Bytes all = *(const Bytes *)count, owner = {0}, own = {0}, name = {0};
        for (int symbol = census->symbols; symbol > 0; symbol--, name += 1) {
            count += span;
            Bytes mine = *(const Bytes *)count, owns = mine + mine > all;
            owner |= owns & name;
            own |= owns & mine;
        }
        *(Bytes *)&census->owner[at] = owner;
        *(Bytes *)&census->own[at] = own;
        bare += bits_count(bytes_mask(all == 0));
        single += bits_count(bytes_mask(all == 1));
        found |= bytes_mask(own >= least) << (at & 63);
        if ((at + BYTES) % 64 == 0 || at + BYTES == span)
            for (; found; found &= found - 1)
                census->listed[listed++] = (int16_t)((at & ~63) + bits_first(found));
    }
    census->listed_count = listed;
    census->bare = bare;
    census->single = single;
}
