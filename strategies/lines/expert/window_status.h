/* What stands between the owners of the listed windows and their lines. It is worked out for a
 * batch of windows at a time, one in each lane of a vector. */
#pragma once

#include "strategies/lines/expert/regions.h"

/* The columns of the list that a batch needs in order to count cells. */
enum {
    CELL_COLUMNS_START = SHUFFLED ? LISTED_OWNER : LISTED_OWN,
    CELL_COLUMNS_END = SHUFFLED ? LISTED_NUMBER : LISTED_PLACE,
};

typedef struct {
    const WindowCounts *counts;
    const Position *position;
    int at, line;          /* it starts at this place in the list */
    Bytes owner, own, all; /* as in Listed */
    /* If SHUFFLED, for each cell along the windows: its byte in a set, its bit there, 1 if
     * the owner is on it, and 1 if it is empty. */
    struct {
        Bytes byte, bit, own, gap;
    } cell[SHUFFLED ? LINES_MAX_SIDE : 1];
} WindowBatch;

ALWAYS_INLINE void batch_open(WindowBatch *batch, const WindowCounts *counts,
                              const Position *position, int line, int at)
{
    batch->counts = counts;
    batch->position = position;
    batch->at = at;
    batch->line = line;
    batch->owner = bytes_load(&counts->listed.column[LISTED_OWNER][at]);
    batch->own = bytes_load(&counts->listed.column[LISTED_OWN][at]);
    batch->all = bytes_load(&counts->listed.column[LISTED_ALL][at]);
}

/* Needed before the windows' cells are counted. */
ALWAYS_INLINE void batch_find_cells(WindowBatch *batch)
{
    if (!SHUFFLED)
        return;
    typedef uint8_t Unsigned __attribute__((vector_size(BYTES)));
    static const uint8_t powers[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    const WindowCounts *counts = batch->counts;
    Unsigned cell = (Unsigned)bytes_load(&counts->listed.column[LISTED_FIRST][batch->at]);
    Unsigned step = (Unsigned)bytes_load(&counts->listed.column[LISTED_STEP][batch->at]);
    Bytes owner = batch->owner, own = {0}, gaps = {0};
    const int8_t *board = &batch->position->padded[MARGIN];
    UNROLL(5)
    for (int k = 0, line = batch->line; k < line; k++, cell += step) {
        batch->cell[k].byte = (Bytes)(cell >> 3);
        batch->cell[k].bit = bytes_look_up(powers, sizeof powers, (Bytes)cell & 7);
        Bytes symbol = bytes_look_up(board, BITS, (Bytes)cell);
        own += batch->cell[k].own = (symbol == owner) & 1;
        gaps += batch->cell[k].gap = (symbol == EMPTY) & 1;
    }
    batch->own = own;
    batch->all = (int8_t)batch->line - gaps;
}

ALWAYS_INLINE int batch_size(const WindowBatch *batch)
{
    return at_most(BYTES, batch->counts->listed.count - batch->at);
}

ALWAYS_INLINE const WindowCells *batch_cells(const WindowBatch *batch, int lane)
{
    return &batch->counts->cells_of_window[listed_window(&batch->counts->listed, batch->at + lane)];
}

/* How many of each window's cells are in a set, and how many of those hold its owner. */
typedef struct {
    Bytes all, own;
} InSet;

NEVER_INLINE void batch_count_singly(const WindowBatch *batch, const Cells *set, InSet *in)
{
    int8_t *all = (int8_t *)&in->all, *own = (int8_t *)&in->own;
    const int8_t *owner = (const int8_t *)&batch->owner;
    const Cells *of = batch->position->of;
    for (int lane = cells_any(*set) ? batch_size(batch) : 0; lane-- > 0;) {
        const WindowCells *window = batch_cells(batch, lane);
        int inside = 0, owned = 0;
        EACH_WINDOW_WORD (i, window) {
            uint64_t shared = window->cells.word[i] & set->word[i];
            if (WORDS <= 2 || shared) {
                inside += bits_count(shared);
                owned += bits_count(shared & of[owner[lane]].word[i]);
            }
        }
        all[lane] = (int8_t)inside;
        own[lane] = (int8_t)owned;
    }
}

ALWAYS_INLINE InSet batch_count(const WindowBatch *batch, const Cells *set)
{
    InSet in = {{0}, {0}};
    if (!SHUFFLED)
        batch_count_singly(batch, set, &in);
    UNROLL(5)
    for (int k = 0; SHUFFLED && k < batch->line; k++) {
        Bytes inside = bytes_look_up(set, sizeof *set, batch->cell[k].byte) & batch->cell[k].bit;
        in.all += bytes_if(inside, (Bytes){0} + 1);
        in.own += bytes_if(inside, batch->cell[k].own);
    }
    return in;
}

/* Each window's entry for its owner. */
ALWAYS_INLINE Bytes batch_of_owner(const WindowBatch *batch, const SymbolCounts *counts)
{
    if (batch->counts->symbols <= 16)
        return bytes_look_up(counts, 16, batch->owner);
    return bytes_look_up(counts, sizeof *counts, batch->owner);
}

/* How many of each window's two end cells hold its owner. */
ALWAYS_INLINE Bytes batch_own_ends(const WindowBatch *batch)
{
    if (SHUFFLED)
        return batch->cell[0].own + batch->cell[batch->line - 1].own;
    const WindowCounts *counts = batch->counts;
    Bytes ends = {0};
    for (int lane = 0; lane < batch_size(batch); lane++) {
        Window run = counts->layout.window[listed_window(&counts->listed, batch->at + lane)];
        const int8_t *first = &batch->position->padded[MARGIN + run.first],
                     owner = batch->owner[lane];
        ends[lane] = (int8_t)((*first == owner) + (first[(batch->line - 1) * run.step] == owner));
    }
    return ends;
}

/* A pocket's first gap takes its first spare, and so on. */
static inline int window_served_in_pockets(const Regions *regions, const WindowCells *cells,
                                           const Cells *own, int owner)
{
    int met[LINES_MAX_SIDE], count = 0, served = 0;
    EACH_WINDOW_WORD (i, cells)
        for (uint64_t gaps = cells->cells.word[i] & regions->pockets.word[i]; gaps;
             gaps &= gaps - 1) {
            int pocket = regions->pocket_of[64 * i + bits_first(gaps)];
            int spares = regions->region[pocket]->bordering.of[owner] -
                         window_count_in(cells, own, &regions->region[pocket]->border);
            for (int k = 0; k < count; k++)
                spares -= met[k] == pocket;
            met[count++] = pocket;
            served += spares > 0;
        }
    return served;
}

/* Counts each window's gaps in pockets, and returns how many of them a spare can reach. */
ALWAYS_INLINE Bytes batch_served_in_pockets(const WindowBatch *batch, const Regions *regions,
                                            Bytes *pocketed)
{
    Bytes served = {0};
    if (!SHUFFLED) {
        *pocketed = batch_count(batch, &regions->pockets).all;
        for (uint64_t rest = bytes_mask(*pocketed > 0); rest; rest &= rest - 1) {
            int lane = bits_first(rest), owner = batch->owner[lane];
            served[lane] = (int8_t)window_served_in_pockets(regions, batch_cells(batch, lane),
                                                            &batch->position->of[owner], owner);
        }
    }
    for (int i = 1; SHUFFLED && i < regions->count; i++) {
        const EmptyRegion *pocket = regions->region[i];
        /* The owner can stand only on the border, and the gaps lie only inside. */
        Cells near = cells_or(pocket->cells, pocket->border);
        Bytes gaps = {0}, spares = batch_of_owner(batch, &pocket->bordering);
        UNROLL(5)
        for (int k = 0; k < batch->line; k++) {
            Bytes inside =
                bytes_look_up(&near, sizeof near, batch->cell[k].byte) & batch->cell[k].bit;
            gaps += bytes_if(inside, batch->cell[k].gap);
            spares -= bytes_if(inside, batch->cell[k].own);
        }
        *pocketed += gaps;
        served += bytes_min(gaps, spares);
    }
    return served;
}

/* For each listed window. A spare is one of the owner's symbols outside the window. */
typedef struct {
    VECTOR_ALIGNED int8_t
        missing[WINDOW_ROOM];     /* cells that lack the owner; 1 in a standing line */
    int8_t blockers[WINDOW_ROOM]; /* other symbols */
    int8_t stuck[WINDOW_ROOM];    /* blockers that cannot move into the main region */
    int8_t pocketed[WINDOW_ROOM]; /* gaps outside the main region */
    int8_t unserved[WINDOW_ROOM]; /* gaps that no spare is left to reach */
    int8_t supply[WINDOW_ROOM];   /* spares that can move into the main region */
} WindowStatuses;

/* Without `paths` it does not look at the windows' cells. */
ALWAYS_INLINE void batch_find_statuses(const WindowBatch *batch, const Regions *regions, bool paths,
                                       WindowStatuses *statuses)
{
    int at = batch->at;
    int8_t line = (int8_t)batch->line;
    Bytes own = batch->own, all = batch->all;
    Bytes gaps = line - all, pocketed = {0}, served = {0};
    InSet enclosed = {{0}, {0}};
    if (paths) {
        enclosed = batch_count(batch, &regions->enclosed);
        served = batch_served_in_pockets(batch, regions, &pocketed);
    }
    Bytes supply = batch_of_owner(batch, &regions->region[0]->bordering) - (own - enclosed.own);
    *(Bytes *)&statuses->missing[at] =
        bytes_max(line - own, (Bytes){0} + (int8_t)batch->position->grid->lines_stand);
    *(Bytes *)&statuses->blockers[at] = all - own;
    *(Bytes *)&statuses->stuck[at] = enclosed.all - enclosed.own;
    *(Bytes *)&statuses->pocketed[at] = pocketed;
    *(Bytes *)&statuses->unserved[at] = gaps - bytes_min(gaps - pocketed, supply) - served;
    *(Bytes *)&statuses->supply[at] = supply;
}

/* The values of the windows from place `at`, with `padding` after the end of the list. */
ALWAYS_INLINE Shorts listed_pad(const Listed *listed, int at, Shorts values, int16_t padding)
{
    Shorts past = shorts_counting() > (int16_t)(listed->count - at - 1);
    return (values & ~past) | (past & padding);
}

enum { KEY_VALUES = 1024 };

/* The values of the windows from place `at`, each below KEY_VALUES, with their owners above them.
 */
ALWAYS_INLINE Shorts listed_keys(const Listed *listed, int at, Shorts values)
{
    return (Shorts)((UShorts)shorts_of_bytes(&listed->column[LISTED_OWNER][at]) * KEY_VALUES) |
           values;
}

/* The least of the values of a symbol's windows, or `padding`. There must be a window. `name` has
 * the symbol times KEY_VALUES in each lane: taken off a key, it leaves the bare value if the symbol
 * is the owner, and otherwise more. */
ALWAYS_INLINE int listed_least(const int16_t *keys, size_t count, int16_t padding, UShorts name)
{
    const UShorts *key = (const UShorts *)keys;
    UShorts least =
        ushorts_min((UShorts){0} + (uint16_t)padding, ushorts_min(key[0] - name, key[1] - name));
    for (size_t at = BYTES; RARELY(at < count); at += BYTES)
        UNROLLED (half, 2)
            least = ushorts_min(least, ((const UShorts *)(keys + at))[half] - name);
    return ushorts_least(least);
}

/* add_digit for a vector of indices. A count below 0 takes the lowest digit. */
ALWAYS_INLINE Shorts add_digits(Shorts index, int16_t radix, Shorts count)
{
    return index * radix + shorts_clip(count, (int16_t)(radix - 1));
}
