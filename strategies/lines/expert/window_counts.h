/* How many of each symbol every window holds. It follows a search from one position to the next by
 * their few differences. */
#pragma once

#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/layout.h"
#include "strategies/lines/expert/sets.h"

/* Room for every window, and for a vector that runs over the end. */
enum { WINDOW_ROOM = 4 * BITS + 64 };

/* Whether whole vectors of windows look their cells up in a set. That needs a byte shuffle, and
 * cell numbers that fit a byte. */
enum { SHUFFLED = BYTES == 32 && WORDS <= 3 };

/* The columns of a list of windows. */
enum {
    LISTED_OWN, /* how many of the owner it holds */
    LISTED_ALL, /* and of any symbol */
    LISTED_OWNER,
    LISTED_FIRST, /* the low byte of Window.first */
    LISTED_STEP,
    LISTED_NUMBER, /* the low byte of its number in the layout */
    LISTED_NUMBER_HIGH,
    LISTED_PLACE,
    LISTED_COLUMNS
};

/* The windows that have an owner, in the order of the layout. A symbol owns a window when it has
 * more there than all others together. */
typedef struct {
    VECTOR_ALIGNED int8_t column[LISTED_COLUMNS][WINDOW_ROOM];
    int8_t owner_of[WINDOW_ROOM]; /* by a window's number; EMPTY if it is not listed */
    int count;
    int bare, single; /* how many windows hold no symbol, and one; set with LISTED_PLACE */
} Listed;

static inline int listed_window(const Listed *listed, int i)
{
    int high = WORDS > 1 ? listed->column[LISTED_NUMBER_HIGH][i] : 0;
    return high << 8 | (uint8_t)listed->column[LISTED_NUMBER][i];
}

/* A move that clears nothing, and may take the place of the symbol on move.to. */
typedef struct {
    Move move;
    int symbol, replaced; /* which may be EMPTY */
} QuietMove;

#define NO_QUIET_MOVE ((QuietMove){{0, 0}, 0, EMPTY})

typedef struct {
    Layout layout;
    int symbols, line;
    WindowCells *cells_of_window;
    int8_t *count; /* [(symbol + 1) * span + window]; the first row counts all symbols */
    VECTOR_ALIGNED int8_t symbol[BITS];
    /* A window's leaders have at least half of its symbols, so there are at most two. */
    int8_t leaders[WINDOW_ROOM]; /* the XOR of their numbers, counted from 1 */
    int8_t most[WINDOW_ROOM];    /* how many each has there */
    Listed every;                /* the columns that never change, for all windows */
    Listed listed;
} WindowCounts;

static inline void counts_open(WindowCounts *counts, const Rules *rules)
{
    Layout *layout = &counts->layout;
    layout_open(layout, rules);
    counts->symbols = rules_most(rules, RULE_SYMBOLS);
    counts->line = rules->value[LINES_LINE];
    counts->count = memory_new((size_t)counts->symbols + 1, (size_t)layout->span);
    counts->cells_of_window = memory_new((size_t)layout->windows, sizeof(WindowCells));
    for (int w = 0; w < layout->windows; w++) {
        WindowCells *window = &counts->cells_of_window[w];
        Window run = layout->window[w];
        counts->every.column[LISTED_FIRST][w] = (int8_t)run.first;
        counts->every.column[LISTED_STEP][w] = (int8_t)run.step;
        counts->every.column[LISTED_NUMBER][w] = (int8_t)w;
        counts->every.column[LISTED_NUMBER_HIGH][w] = (int8_t)(w >> 8);
        counts->every.column[LISTED_PLACE][w] = (int8_t)run.place;
        window->first_word = run.first / 64;
        for (int i = 0; i < rules->value[LINES_LINE]; i++) {
            Cell cell = run.first + i * run.step;
            cells_flip(&window->cells, cell);
            window->last_word = cell / 64;
        }
    }
    memset(counts->symbol, EMPTY, sizeof counts->symbol);
    memset(counts->listed.owner_of, EMPTY, sizeof counts->listed.owner_of);
}

static inline void counts_close(WindowCounts *counts)
{
    free(counts->count);
    free(counts->cells_of_window);
    layout_close(&counts->layout);
}

/* Moves a cell's windows from the counts of one symbol to those of another. Either may be EMPTY,
 * whose row counts all symbols and so changes the other way. */
ALWAYS_INLINE void counts_change(int8_t *count, const int8_t *member, int span, int before,
                                 int after)
{
    Bytes *loser = (Bytes *)&count[(before + 1) * span];
    Bytes *gainer = (Bytes *)&count[(after + 1) * span];
    Bytes was_empty = (Bytes){0} + (int8_t)(before >> 7), empty = (Bytes){0} + (int8_t)(after >> 7);
    for (size_t v = 0; v < (size_t)span / BYTES; v++) {
        Bytes one = ((const Bytes *)member)[v];
        loser[v] -= (one ^ was_empty) - was_empty;
        gainer[v] += (one ^ empty) - empty;
    }
}

static inline void counts_find_leaders(WindowCounts *counts)
{
    size_t span = (size_t)counts->layout.span;
    const int8_t *first = counts->count, *last = first + (size_t)counts->symbols * span;
    for (size_t at = 0; at < span; at += BYTES) {
        Bytes too_few = bytes_half(*(const Bytes *)&first[at] + 1) - 1;
        Bytes leaders = {0}, most = {0}, number = {0};
        UNROLL(4)
        for (const int8_t *row = first; row != last; row += span) {
            Bytes mine = *(const Bytes *)&row[span + at];
            number += 1;
            leaders ^= (mine > too_few) & number;
            most = bytes_max(most, mine);
        }
        *(Bytes *)&counts->leaders[at] = leaders;
        *(Bytes *)&counts->most[at] = most;
    }
}

static void counts_update(WindowCounts *counts, const Position *position)
{
    const int8_t *now = &position->padded[MARGIN], *member = counts->layout.member;
    int8_t *count = counts->count;
    int span = counts->layout.span;
    Cells changed = NO_CELLS;
    EACH_WORD (i)
        UNROLLED (v, 64 / BYTES) {
            int at = 64 * i + BYTES * v;
            changed.word[i] |= bytes_mask(bytes_load(now + at) != bytes_load(counts->symbol + at))
                               << BYTES * v;
        }
    while (cells_any(changed)) {
        Cell cell = set_pop(&changed);
        counts_change(count, &member[cell * span], span, counts->symbol[cell], now[cell]);
    }
    memcpy(counts->symbol, now, BITS);
    counts_find_leaders(counts);
}

/* Lists the windows whose owner has at least `least` symbols there, as they would be after the
 * move. It fills in the columns from `first` to before `end`, and returns whether a window holds a
 * line. */
ALWAYS_INLINE bool counts_list(WindowCounts *counts, QuietMove quiet, int8_t least, int first,
                               int end)
{
    Listed *list = &counts->listed;
    size_t span = (size_t)counts->layout.span;
    Move move = quiet.move;
    int8_t symbol = (int8_t)quiet.symbol, replaced = (int8_t)quiet.replaced;
    const int8_t *any = counts->count, *moved = &any[(size_t)(symbol + 1) * span];
    const int8_t *from = &counts->layout.member[(size_t)move.from * span];
    const int8_t *to = &counts->layout.member[(size_t)move.to * span];
    int8_t *next = list->column[first];
    int bare = counts->layout.windows - (int)span, single = 0;
    Bytes fullest = {0};
    for (size_t at = 0; at < span; at += BYTES) {
        Bytes all = *(const Bytes *)&any[at], mine = *(const Bytes *)&moved[at];
        Bytes leaves = *(const Bytes *)&from[at], arrives = *(const Bytes *)&to[at];
        /* Any other symbol that owns the window now was a leader before. */
        Bytes other =
            *(Bytes *)&counts->leaders[at] ^ (~(all > mine + mine) & (int8_t)(symbol + 1));
        Bytes others = *(Bytes *)&counts->most[at] & ~(other == 0);
        all -= leaves;
        mine -= leaves;
        if (replaced == EMPTY)
            all += arrives;
        else
            others -= arrives & (other == (int8_t)(replaced + 1));
        if (replaced != symbol)
            mine += arrives;
        Bytes own = bytes_max(mine, others), row[LISTED_COLUMNS];
        fullest = bytes_max(fullest, own);
        row[LISTED_OWNER] = bytes_pick(mine > others, (Bytes){0} + symbol, other - 1);
        row[LISTED_OWN] = own;
        row[LISTED_ALL] = all;
        UNROLLED (i, LISTED_COLUMNS - LISTED_FIRST)
            row[LISTED_FIRST + i] = *(Bytes *)&counts->every.column[LISTED_FIRST + i][at];
        Bytes listed = (own + own > all) & (own > (int8_t)(least - 1));
        *(Bytes *)&list->owner_of[at] = row[LISTED_OWNER] | ~listed;
        uint64_t found = bytes_mask(listed);
        bytes_compress(next, WINDOW_ROOM, row + first, end - first, found);
        next += (uint32_t)bits_count(found);
        if (end > LISTED_PLACE) {
            bare += bits_count(bytes_mask(all == 0));
            single += bits_count(bytes_mask(all == 1));
        }
    }
    list->count = (int)(next - list->column[first]);
    list->bare = bare;
    list->single = single;
    return bytes_mask(fullest == (int8_t)counts->line);
}
