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

enum { SYMBOLS_AT_ONCE = 4 }; /* rows of WindowCounts.count, which has room for the last lot */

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
    /* These two are set only in a list that is indexed. */
    int8_t owner_of[WINDOW_ROOM]; /* by a window's number; EMPTY if it is not listed */
    struct {
        uint32_t windows, before; /* a bit for each that is listed; how many come before those */
    } found[WINDOW_ROOM / BYTES]; /* for each vector of windows */
    int count;
    int bare, single; /* how many windows hold no symbol, and one; set with LISTED_PLACE */
} Listed;

static inline int listed_window(const Listed *listed, int i)
{
    int high = WORDS > 1 ? listed->column[LISTED_NUMBER_HIGH][i] : 0;
    return high << 8 | (uint8_t)listed->column[LISTED_NUMBER][i];
}

/* The place in the list of a listed window. */
static inline size_t listed_place(const Listed *listed, size_t window)
{
    size_t v = window / BYTES;
    return listed->found[v].before +
           (size_t)bits_count(listed->found[v].windows & ((1U << window % BYTES) - 1));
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
    int8_t *count; /* [(symbol + 1) * span + window]; the first row counts empty cells */
    VECTOR_ALIGNED int8_t symbol[BITS];
    int8_t all[WINDOW_ROOM]; /* how many symbols each window holds */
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
    counts->count = memory_new((size_t)counts->symbols + SYMBOLS_AT_ONCE, (size_t)layout->span);
    memset(counts->count, counts->line, (size_t)layout->span);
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

/* Moves a cell's windows from the counts of one symbol to those of another. Either may be EMPTY. */
ALWAYS_INLINE void counts_change(int8_t *count, const int8_t *member, size_t span, int before,
                                 int after)
{
    int8_t *loser = opaque(&count[(size_t)(before + 1) * span]);
    int8_t *gainer = opaque(&count[(size_t)(after + 1) * span]);
    for (size_t at = 0; at < span; at += BYTES) {
        Bytes one = *(const Bytes *)&member[at];
        Bytes fewer = *(Bytes *)&loser[at] - one, more = *(Bytes *)&gainer[at] + one;
        *(Bytes *)&loser[at] = fewer;
        *(Bytes *)&gainer[at] = more;
    }
}

static inline void counts_find_leaders(WindowCounts *counts)
{
    size_t span = (size_t)counts->layout.span;
    const int8_t *first = counts->count, *last = first + (size_t)counts->symbols * span;
    Bytes line = (Bytes){0} + (int8_t)counts->line;
    for (size_t at = 0; at < span; at += BYTES) {
        Bytes all = line - *(const Bytes *)&first[at];
        Bytes too_few = bytes_max(bytes_half(all + 1) - 1, (Bytes){0});
        Bytes leaders = {0}, most = {0}, number = {0};
        for (const int8_t *row = first + at; row < last;)
            UNROLLED (i, SYMBOLS_AT_ONCE) {
                Bytes mine = *(const Bytes *)(row += span);
                number += 1;
                leaders ^= (mine > too_few) & number;
                most = bytes_max(most, mine);
            }
        *(Bytes *)&counts->all[at] = all;
        *(Bytes *)&counts->leaders[at] = leaders;
        *(Bytes *)&counts->most[at] = most;
    }
}

static void counts_update(WindowCounts *counts, const Position *position)
{
    const int8_t *now = &position->padded[MARGIN], *member = counts->layout.member;
    int8_t *count = counts->count;
    size_t span = (size_t)counts->layout.span;
    Cells changed = NO_CELLS;
    EACH_WORD (i)
        UNROLLED (v, 64 / BYTES) {
            int at = 64 * i + BYTES * v;
            changed.word[i] |= bytes_mask(bytes_load(now + at) != bytes_load(counts->symbol + at))
                               << BYTES * v;
        }
    while (cells_any(changed)) {
        size_t cell = (size_t)set_pop(&changed);
        counts_change(count, &member[cell * span], span, counts->symbol[cell], now[cell]);
    }
    UNROLL(4)
    for (int at = 0; at < BITS; at += BYTES)
        bytes_store(&counts->symbol[at], bytes_load(&now[at]));
    counts_find_leaders(counts);
}

/* Lists the windows whose owner has at least `least` symbols there, as they would be after the
 * move. It fills in the columns from `first` to before `end`, and returns whether a window holds a
 * line. An `indexed` list takes no move, and lets a window be looked up by its number. */
ALWAYS_INLINE bool counts_list(WindowCounts *counts, QuietMove quiet, int8_t least, int first,
                               int end, bool indexed)
{
    Listed *list = &counts->listed;
    size_t span = (size_t)counts->layout.span;
    Move move = quiet.move;
    int8_t symbol = (int8_t)quiet.symbol, replaced = (int8_t)quiet.replaced;
    const int8_t *moved = opaque(&counts->count[(size_t)(symbol + 1) * span]);
    const int8_t *from = opaque(&counts->layout.member[(size_t)move.from * span]);
    const int8_t *to = opaque(&counts->layout.member[(size_t)move.to * span]);
    int8_t *next = list->column[first];
    int bare = counts->layout.windows - (int)span, single = 0;
    Bytes fullest = {0};
    for (size_t at = 0; at < span; at += BYTES) {
        Bytes all = *(const Bytes *)&counts->all[at], own = *(const Bytes *)&counts->most[at];
        Bytes owner = *(const Bytes *)&counts->leaders[at], row[LISTED_COLUMNS];
        if (!indexed) {
            Bytes mine = *(const Bytes *)&moved[at];
            Bytes leaves = *(const Bytes *)&from[at], arrives = *(const Bytes *)&to[at];
            /* Any other symbol that owns the window now was a leader before. */
            Bytes other = owner ^ (~(all > mine + mine) & (int8_t)(symbol + 1));
            Bytes others = own & ~(other == 0);
            all += arrives - leaves;
            mine += arrives - leaves;
            if (RARELY(replaced != EMPTY)) {
                all -= arrives;
                others -= arrives & (other == (int8_t)(replaced + 1));
                mine -= arrives & (int8_t) - (replaced == symbol);
            }
            own = bytes_max(mine, others);
            owner = bytes_pick(mine > others, (Bytes){0} + (int8_t)(symbol + 1), other);
        }
        fullest = bytes_max(fullest, own);
        row[LISTED_OWNER] = owner - 1;
        row[LISTED_OWN] = own;
        row[LISTED_ALL] = all;
        UNROLLED (i, LISTED_COLUMNS - LISTED_FIRST)
            row[LISTED_FIRST + i] = *(Bytes *)&counts->every.column[LISTED_FIRST + i][at];
        Bytes listed = own + own > bytes_max(all, (Bytes){0} + (int8_t)(2 * least - 1));
        uint64_t found = bytes_mask(listed);
        if (indexed) {
            *(Bytes *)&list->owner_of[at] = row[LISTED_OWNER] | ~listed;
            list->found[at / BYTES].windows = (uint32_t)found;
            list->found[at / BYTES].before = (uint32_t)(next - list->column[first]);
        }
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
