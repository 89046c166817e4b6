/* The value network's inputs, for the position that a move leaves. net.h explains each digit of
 * the indices. Stored weights depend on every feature here. */
#pragma once

#include "strategies/lines/expert/blocks.h"
#include "strategies/lines/expert/net.h"
#include "strategies/lines/expert/window_status.h"

/* A position after a move, with the previewed spawns in place as far as their cells are known. */
typedef struct {
    const Position *position;
    bool again;  /* the player moves again before those spawns; see afterstate_make */
    int pending; /* previewed symbols whose cell is left to chance */
    SymbolCounts pending_of;
} Afterstate;

/* Sets of cells that several features use. A near window lacks at most two cells. */
typedef struct {
    Cells open;                /* cells of the main region that are part of an empty 2x2 */
    Cells near_open;           /* those and the cells beside them */
    Cells deep;                /* cells that no single move opens to the main region */
    Cells wanted[SYMBOL_ROOM]; /* each symbol's near windows */
    Cells pocket_border;       /* of all pockets together */
    Cells in_way;              /* blockers of near windows */
    Cells contested;           /* cells that the near windows of two symbols lack */
} Zones;

/* The cells of the set that are part of a 2x2 square within it. */
static inline Cells cells_in_squares(Cells set, int stride)
{
    set = cells_and(set, cells_shift_down(set, 1));
    set = cells_and(set, cells_shift_down(set, stride));
    set = cells_or(set, cells_shift_up(set, 1));
    return cells_or(set, cells_shift_up(set, stride));
}

static inline void features_access(Zones *zones, const Regions *regions, const Grid *grid)
{
    const EmptyRegion *largest = regions->region[0];
    zones->pocket_border = NO_CELLS;
    zones->open = cells_in_squares(largest->cells, grid->stride);
    zones->near_open = set_neighbours(grid, &zones->open);
    Cells shallow =
        cells_or(cells_or(largest->cells, largest->border), set_neighbours(grid, &largest->border));
    for (int i = 1; i < regions->count; i++) {
        const EmptyRegion *pocket = regions->region[i];
        zones->pocket_border = cells_or(zones->pocket_border, pocket->border);
        uint64_t has_door = -(uint64_t)cells_meet(pocket->border, largest->border);
        EACH_WORD (k)
            shallow.word[k] |= (pocket->cells.word[k] | pocket->border.word[k]) & has_door;
    }
    zones->deep = cells_without(grid->all, shallow);
}

/* The counts that only the network needs, for one batch of windows. */
typedef struct {
    Bytes narrow, by_pocket, ends, spares, cramped, deep;
} WindowAccess;

ALWAYS_INLINE Shorts features_lanes(const void *bytes, int at)
{
    return shorts_of_bytes((const int8_t *)bytes + at);
}

/* Writes the terms of SHORTS windows, from place `at` in the list. */
ALWAYS_INLINE void features_window_terms(Features *features, const Listed *listed,
                                         const WindowStatuses *statuses,
                                         const WindowAccess *counted, int at)
{
    int lane = at % BYTES;
    Shorts missing = features_lanes(statuses->missing, at);
    Shorts blockers = features_lanes(statuses->blockers, at);

    Shorts status = add_digits((Shorts){0}, STATUS_MISSING, missing - 1);
    status = add_digits(status, STATUS_BLOCKERS, blockers);
    status = add_digits(status, STATUS_STUCK, features_lanes(statuses->stuck, at));
    status = add_digits(status, STATUS_POCKETED, features_lanes(statuses->pocketed, at));
    status = add_digits(status, STATUS_UNSERVED, features_lanes(statuses->unserved, at));
    status = add_digits(status, STATUS_SUPPLY, features_lanes(statuses->supply, at) - missing + 2);

    Shorts place =
        add_digits(features_lanes(listed->column[LISTED_PLACE], at), PLACE_MISSING, missing - 1);
    place = add_digits(place, PLACE_BLOCKED, blockers);
    place = add_digits(place, PLACE_NARROW, features_lanes(&counted->narrow, lane));
    place = add_digits(place, PLACE_BY_POCKET, features_lanes(&counted->by_pocket, lane));

    Shorts access = add_digits((Shorts){0}, ACCESS_MISSING, missing - 1);
    access = add_digits(access, ACCESS_BLOCKED, blockers);
    access = add_digits(access, ACCESS_ENDS, features_lanes(&counted->ends, lane));
    access = add_digits(access, ACCESS_SPARES, features_lanes(&counted->spares, lane));
    access = add_digits(access, ACCESS_CRAMPED, features_lanes(&counted->cramped, lane));
    access = add_digits(access, ACCESS_DEEP, features_lanes(&counted->deep, lane));

    Shorts rows[TERM_ROWS] = {ROWS_STATUS + status, ROWS_PLACE + place, ROWS_ACCESS + access};
    UNROLLED (k, TERM_ROWS)
        memcpy(&features->term_row[k][at], &rows[k], sizeof rows[k]);
}

ALWAYS_INLINE void features_windows(Features *features, Zones *zones, WindowStatuses *statuses,
                                    const WindowCounts *counts, const Regions *regions,
                                    const Position *position, int line)
{
    const Listed *listed = &counts->listed;
    Cells *wanted = zones->wanted, narrow = cells_without(position->empty, zones->open);
    SymbolCounts near_open = {{0}};
    symbols_count(&near_open, position, &zones->near_open);
    for (int first = 0; first < counts->symbols; first += 8)
        UNROLLED (i, 8)
            wanted[first + i] = NO_CELLS;
    for (int at = 0; at < listed->count; at += BYTES) {
        WindowBatch batch;
        batch_open(&batch, counts, position, line, at);
        batch_find_cells(&batch);
        batch_find_statuses(&batch, regions, !position->grid->free_movement, statuses);
        Bytes missing = bytes_load(&statuses->missing[at]);
        InSet open = batch_count(&batch, &zones->near_open);
        InSet deep = batch_count(&batch, &zones->deep);
        WindowAccess access = {
            .narrow = batch_count(&batch, &narrow).all,
            .by_pocket = batch_count(&batch, &zones->pocket_border).all,
            .ends = batch_own_ends(&batch),
            .spares = batch_of_owner(&batch, &near_open) - open.own,
            .cramped = missing - (open.all - open.own),
            .deep = deep.all - deep.own,
        };
        bytes_store((int8_t *)&features->term_symbol[at], batch.owner);
        features_window_terms(features, listed, statuses, &access, at);
        features_window_terms(features, listed, statuses, &access, at + SHORTS);
        uint64_t near = bytes_mask(missing <= 2) & ((UINT64_C(1) << batch_size(&batch)) - 1);
        for (; near; near &= near - 1)
            window_add_to(batch_cells(&batch, bits_first(near)),
                          &wanted[listed->column[LISTED_OWNER][at + bits_first(near)]]);
    }
    features->terms = listed->count;
    Cells seen = zones->contested = NO_CELLS;
    for (int symbol = 0; symbol < counts->symbols; symbol++) {
        Cells lacking = cells_without(wanted[symbol], position->of[symbol]);
        zones->contested = cells_or(zones->contested, cells_and(seen, lacking));
        seen = cells_or(seen, lacking);
    }
    zones->in_way = cells_without(seen, position->empty);
}

/* add_digit with a number in each lane. */
ALWAYS_INLINE Words features_add_digits(Words index, int16_t radix, Words count)
{
    return (Words)((Shorts)index * radix + shorts_cap((Shorts)count, (int16_t)(radix - 1)));
}

/* Writes the terms of the symbols from `first`, one in each lane. */
ALWAYS_INLINE void features_of_symbols(Features *features, const Zones *zones,
                                       const Regions *regions, const Afterstate *afterstate,
                                       int first)
{
    enum {
        ALL,
        MOBILE,
        BLOCKING,
        DOORS,
        WALLED,
        IDLE_MOBILE,
        IDLE_DEEP,
        CONTESTED,
        IN_WAY,
        COUNTS
    };
    Words count[COUNTS] = {{0}}, pending = {0};
    UNROLL(2)
    for (int i = 0; i < WORDS; i++) {
        Words own = {0}, wanted = {0};
        UNROLLED (lane, WORD_LANES) {
            own[lane] = afterstate->position->of[at_most(first + lane, MAX_SYMBOLS - 1)].word[i];
            wanted[lane] = zones->wanted[first + lane].word[i];
        }
        Words mobile = own & regions->region[0]->border.word[i], idle = own & ~wanted;
        uint64_t by_pocket = zones->pocket_border.word[i], in_way = zones->in_way.word[i];
        count[ALL] += words_count_bits(own);
        count[MOBILE] += words_count_bits(mobile);
        count[BLOCKING] += words_count_bits(mobile & in_way);
        count[DOORS] += words_count_bits(mobile & by_pocket);
        count[WALLED] += words_count_bits(own & ~mobile & by_pocket);
        count[IDLE_MOBILE] += words_count_bits(idle & mobile);
        count[IDLE_DEEP] += words_count_bits(idle & zones->deep.word[i]);
        count[CONTESTED] += words_count_bits(wanted & ~own & zones->contested.word[i]);
        count[IN_WAY] += words_count_bits(own & wanted & in_way);
    }
    UNROLLED (lane, WORD_LANES)
        pending[lane] = (uint8_t)afterstate->pending_of.of[first + lane];

    Words amount = features_add_digits((Words){0}, SYMBOL_COUNT_ALL, count[ALL]);
    amount = features_add_digits(amount, SYMBOL_COUNT_MOBILE, count[MOBILE]);

    Words obstacle = features_add_digits((Words){0}, OBSTACLE_PENDING, pending);
    obstacle = features_add_digits(obstacle, OBSTACLE_BLOCKING, count[BLOCKING]);
    obstacle = features_add_digits(obstacle, OBSTACLE_DOORS, count[DOORS]);
    obstacle = features_add_digits(obstacle, OBSTACLE_WALLED, count[WALLED]);

    Words near_line = features_add_digits((Words){0}, NEAR_LINE_IDLE_MOBILE, count[IDLE_MOBILE]);
    near_line = features_add_digits(near_line, NEAR_LINE_IDLE_DEEP, count[IDLE_DEEP]);
    near_line = features_add_digits(near_line, NEAR_LINE_CONTESTED, count[CONTESTED]);
    near_line = features_add_digits(near_line, NEAR_LINE_IN_WAY, count[IN_WAY]);

    Words rows[TERM_ROWS] = {ROWS_SYMBOL_COUNT + amount, ROWS_OBSTACLE + obstacle,
                             ROWS_NEAR_LINE + near_line};
    int term = features->terms + first;
    UNROLLED (lane, WORD_LANES) {
        features->term_symbol[term + lane] = (uint8_t)(first + lane);
        UNROLLED (k, TERM_ROWS)
            features->term_row[k][term + lane] = (uint16_t)rows[k][lane];
    }
}

/* Each is scaled to run from about -1 to 1. */
static inline void features_globals(Features *features, const Zones *zones,
                                    const WindowCounts *counts, const Regions *regions,
                                    const Afterstate *afterstate)
{
    const Position *position = afterstate->position;
    const EmptyRegion *largest = regions->region[0];
    int cells = counts->layout.cells, empty = cells - position->outcome.left, second = 0;
    for (int i = 1; i < regions->count; i++)
        second = at_least(second, regions->region[i]->size);
    int enclosed = set_count(&regions->enclosed);
    int immobile = enclosed - set_count_in(&regions->enclosed, &zones->pocket_border);
    int doors = set_count_in(&largest->border, &zones->pocket_border);
    float cell = 1 / (float)cells, window = 1 / (float)counts->layout.windows;
    float *global = features->global;
    global[GLOBAL_CONSTANT] = 1;
    global[GLOBAL_EMPTY] = (float)empty * cell * 4 - 2;
    global[2] = afterstate->again;
    global[3] = (float)afterstate->pending / (float)at_least(position->spawn, 1);
    global[4] = (float)largest->size * cell * 3 - 1.25F;
    global[5] = (float)second * cell * 8;
    global[6] = (float)(regions->count - 1) * cell * 12 - 0.5F;
    global[7] = (float)enclosed * cell * 3 - 0.5F;
    global[8] = (float)immobile * cell * 5;
    global[9] = (float)doors * cell * 8 - 0.5F;
    global[10] = (float)set_count(&zones->open) * cell * 3 - 0.75F;
    global[11] = (float)set_count(&zones->contested) * cell * 20;
    global[12] = (float)set_count(&zones->in_way) * cell * 10 - 0.5F;
    global[13] = 2 / (1 + (float)empty * cell * 20) - 0.25F;
    global[14] = (float)counts->listed.bare * window * 3 - 0.5F;
    global[15] = (float)counts->listed.single * window * 4 - 0.75F;
}

/* Where their number changes with the turn, those that have yet to appear do not count. */
static inline int features_symbols_in_play(const Afterstate *afterstate, int most)
{
    const Position *position = afterstate->position;
    while (most > position->symbols && !afterstate->pending_of.of[most - 1] &&
           set_count(&position->of[most - 1]) == 0)
        most--;
    return most;
}

/* All must be of the afterstate. It fills in `statuses` too. */
static void features_extract(Features *features, const WindowCounts *counts, const Regions *regions,
                             WindowStatuses *statuses, const Afterstate *afterstate)
{
    const Layout *layout = &counts->layout;
    Zones zones;
    features_access(&zones, regions, afterstate->position->grid);
    features->symbols = features_symbols_in_play(afterstate, counts->symbols);
    if (is_usual_line(counts->line))
        features_windows(features, &zones, statuses, counts, regions, afterstate->position,
                         USUAL_LINE);
    else
        features_windows(features, &zones, statuses, counts, regions, afterstate->position,
                         counts->line);
    for (int first = 0; first < features->symbols; first += WORD_LANES)
        features_of_symbols(features, &zones, regions, afterstate, first);
    features->terms += features->symbols;
    features_globals(features, &zones, counts, regions, afterstate);
    features->blocks = layout->cells;
    uint16_t blocks[BITS + 16];
    blocks_find(blocks, layout, afterstate->position);
    int width = layout->stride - 1;
    uint16_t *next = features->block, *end = next + layout->cells;
    for (const uint16_t *row = blocks; next != end; next += width, row += width + 1) {
        memcpy(next, row, 32); /* Later rows overwrite what runs over. */
        if (RARELY(width > 16))
            memcpy(next + 16, row + 16, 32);
    }
}
