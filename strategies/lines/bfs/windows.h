/* What bfs wants: windows, each `line` cells in a row, filled with one symbol.
 *
 * A window is live when one symbol, its leader, has more than half of its occupied cells. The
 * others are its blockers. A position is worth the sum of its live windows. */
#pragma once

#include "engine/lines/bytes.h"
#include "engine/lines/position.h"
#include "strategies/lines/bfs/rank.h"

/* The worth of a finished line. */
enum { LINE_WORTH = 1 << 20 };

/* On a narrow grid it is quickest to look for a clear before the windows; on a wide one, to look
 * only when some window is nearly a line. */
enum { CLEARS_FIRST = WORDS <= 2 };

/* The classic grid's loops are compiled a second time, for lines of five. */
static inline bool has_classic_line(const Grid *grid)
{
    return WORDS == 2 && grid->line == 5;
}

/* What a cell of a window holds. The last two are empty, with a previewed symbol to come. */
enum { HOLDS_NOTHING, HOLDS_LEADER, HOLDS_BLOCKER, AWAITS_LEADER, AWAITS_BLOCKER, HOLDINGS };

/* A window with so many leaders and blockers, and the change in its worth when a cell changes. */
typedef struct {
    /* When its symbol leaves, or a blocker arrives. */
    _Alignas(128) Rank change[HOLDINGS];
    /* On top of that, when the one that arrives is the leader. With a tally of 1, to be never 0. */
    Rank bonus[HOLDINGS];
    int worth;
} WindowValue;

/* A window that runs off the grid reads no further than this past the last cell. */
enum { OVERHANG = LINES_MAX_SIDE * (LINES_MAX_SIDE + 2) + BYTES };

/* A window's number is direction * BITS + its first cell. */
enum { MOST_WINDOWS = DIRECTIONS * BITS, MOST_BLOCKERS = LINES_MAX_SIDE / 2 };

/* Added to the symbol in Windows.content, on an empty cell with a previewed symbol to come. */
enum { AWAITED = 32 };

/* The windows of one direction that start within BYTES cells, and are scanned together. */
typedef struct {
    size_t step, start, number;
    uint64_t starts;  /* a bit for each of those cells that starts a window; 0 ends the list */
    uint64_t *live;   /* its word of Windows.live */
    uint64_t earlier; /* all ones if the row before has the same word */
} WindowRow;

typedef struct {
    /* By [whether there are enough of the leader for a line][leaders * MOST_BLOCKERS + blockers].
     */
    WindowValue value[2][(LINES_MAX_SIDE + 1) * MOST_BLOCKERS];
    uint8_t holding[MAX_SYMBOLS][2 * AWAITED]; /* by leader, and by content + 1 */
    WindowRow rows[MOST_WINDOWS / BYTES + 1];

    /* The rest is of one position, with previewed symbols in their cells. */
    int8_t view[BITS + OVERHANG];
    int8_t content[BITS];                      /* the view, with AWAITED */
    const WindowValue *values_of[MAX_SYMBOLS]; /* by leader: its half of `value` */
    int8_t fewest;                             /* leaders that make a window live */
    int8_t leader[MOST_WINDOWS], leaders[MOST_WINDOWS], blockers[MOST_WINDOWS];
    bool near_line;     /* some window lacks one leader at most; not set if CLEARS_FIRST */
    DirectionSets live; /* their first cells */
} Windows;

/* The fifth power of the share that is done; a quarter of that for each blocker; and 5/8 of that
 * while the grid and the preview do not hold enough of the leader. */
static inline int windows_worth(int line, int enough, int leaders, int blockers)
{
    if (leaders <= 0 || blockers < 0 || leaders > line)
        return 0;
    int64_t done = (int64_t)LINE_WORTH / 8 * (enough ? 8 : 5), whole = 1;
    for (int i = 0; i < 5; i++)
        done *= leaders, whole *= line;
    return (int)(done / whole >> 2 * blockers);
}

static inline WindowValue windows_value(int line, int enough, int leaders, int blockers)
{
    WindowValue value = {.worth = windows_worth(line, enough, leaders, blockers)};
    for (int holding = 0; holding < HOLDINGS; holding++) {
        int own = leaders - (holding == HOLDS_LEADER || holding == AWAITS_LEADER);
        int other = blockers - (holding == HOLDS_BLOCKER || holding == AWAITS_BLOCKER);
        bool arrives = holding != HOLDS_LEADER && holding != HOLDS_BLOCKER;
        int after = windows_worth(line, enough, own, other + arrives);
        value.change[holding] = rank_of_gain(after - value.worth);
        if (arrives)
            value.bonus[holding] =
                rank_of_gain(windows_worth(line, enough, own + 1, other) - after) + 1;
    }
    return value;
}

static inline void windows_prepare(Windows *windows, const Grid *grid)
{
    for (int enough = 0; enough < 2; enough++)
        for (int own = 1; own <= grid->line; own++)
            for (int other = 0; other < own && own + other <= grid->line; other++)
                windows->value[enough][own * MOST_BLOCKERS + other] =
                    windows_value(grid->line, enough, own, other);
    for (int leader = 0; leader < grid->symbols; leader++)
        for (int symbol = 0; symbol < grid->symbols; symbol++) {
            uint8_t *holding = &windows->holding[leader][symbol + 1];
            holding[0] = symbol == leader ? HOLDS_LEADER : HOLDS_BLOCKER;
            holding[AWAITED] = symbol == leader ? AWAITS_LEADER : AWAITS_BLOCKER;
        }
    DirectionSets starts = grid_line_starts(grid, &grid->all);
    WindowRow *row = windows->rows;
    for (size_t number = 0; number < (size_t)grid->directions * BITS; number += BYTES) {
        size_t direction = number / BITS, start = number % BITS;
        uint64_t *live = sets_word(&windows->live, direction, start / 64);
        *row = (WindowRow){(size_t)grid->offset[direction],
                           start,
                           number,
                           *sets_word(&starts, direction, start / 64) >> start % 64 &
                               ((UINT64_C(1) << BYTES) - 1),
                           live,
                           -(uint64_t)(row > windows->rows && row[-1].live == live)};
        row += row->starts != 0;
    }
}

static inline void windows_look(Windows *windows, const Position *position)
{
    const Grid *grid = position->grid;
    int supply[MAX_SYMBOLS];
    for (int symbol = 0; symbol < grid->symbols; symbol++)
        supply[symbol] = cells_count(position->of[symbol]);
    /* Single symbols are many and matter little, except while there is nothing better. */
    windows->fewest = grid->line > 3 && position->outcome.left >= 2 * position->symbols ? 2 : 1;
    /* As memcpy, a wide grid would take a string instruction, which is slow to start. */
    UNROLL(4)
    for (int cell = 0; cell < BITS; cell += BYTES) {
        Bytes symbols = bytes_load(&position->padded[MARGIN + cell]);
        bytes_store(&windows->view[cell], symbols);
        bytes_store(&windows->content[cell], symbols);
    }
    for (int i = 0; i < position->previewed; i++) {
        Cell cell = position->next_cell[i];
        supply[position->next_symbol[i]]++;
        if (cell != NO_CELL && position_symbol(position, cell) == EMPTY) {
            windows->view[cell] = position->next_symbol[i];
            windows->content[cell] = (int8_t)(position->next_symbol[i] + AWAITED);
        }
    }
    for (int symbol = 0; symbol < grid->symbols; symbol++)
        windows->values_of[symbol] = windows->value[supply[symbol] >= grid->line];
}

/* Scans the windows that start at BYTES cells in a row. Returns how many leaders the live ones
 * have, and 0 for the others. */
ALWAYS_INLINE Bytes windows_scan_some(Windows *windows, int line, size_t step, size_t start,
                                      size_t number)
{
    /* Boyer and Moore's majority vote finds the only possible leader; a second pass counts. */
    const int8_t *view = &windows->view[start];
    Bytes leader = bytes_load(view), none = (Bytes){0} + EMPTY, gap = leader == none;
    Bytes occupied = (int8_t)line + gap, lead = 1 + gap, leaders = {0};
    UNROLL(4)
    for (size_t i = 1; i < (size_t)line; i++) {
        Bytes symbol = bytes_load(view + i * step);
        gap = symbol == none;
        leader = bytes_pick(lead == 0, symbol, leader);
        lead -= ((symbol == leader) | 1) & ~gap;
        occupied += gap;
    }
    UNROLL(5)
    for (size_t i = 0; i < (size_t)line; i++)
        leaders -= bytes_load(view + i * step) == leader;
    Bytes blockers = occupied - leaders;
    bytes_store(&windows->leader[number], leader);
    bytes_store(&windows->leaders[number], leaders);
    bytes_store(&windows->blockers[number], blockers);
    return leaders & (leaders > blockers) & ~(leader == none);
}

ALWAYS_INLINE void windows_scan_lines(Windows *windows, int line)
{
    uint64_t near_line = 0;
    Bytes too_few = (Bytes){0} + (int8_t)(windows->fewest - 1);
    Bytes short_of_line = (Bytes){0} + (int8_t)(line - 2);
    uint64_t live = 0;
    for (const WindowRow *row = windows->rows; row->starts; row++) {
        Bytes leaders = windows_scan_some(windows, line, row->step, row->start, row->number);
        live = (live & row->earlier) | (bytes_mask(leaders > too_few) & row->starts)
                                           << row->start % 64;
        *row->live = live;
        near_line |= bytes_mask(leaders > short_of_line) & row->starts;
    }
    /* With a line of two, a previewed blocker leaves a window no leader. */
    windows->near_line = !CLEARS_FIRST && (near_line != 0 || line == 2);
}

/* Finds the live windows of the position that windows_look saw. */
NEVER_INLINE void windows_scan(Windows *windows, const Grid *grid)
{
    if (has_classic_line(grid))
        windows_scan_lines(windows, 5);
    else
        windows_scan_lines(windows, grid->line);
}

static inline const WindowValue *windows_value_of(const Windows *windows, size_t number)
{
    size_t leader = (uint8_t)windows->leader[number], leaders = (uint8_t)windows->leaders[number];
    return windows->values_of[leader] + leaders * MOST_BLOCKERS +
           (uint8_t)windows->blockers[number];
}

static inline Cells windows_cells(const Grid *grid, int number)
{
    return cells_run(number % BITS, grid->offset[number / BITS], grid->line);
}

/* The cells of all live windows. */
static inline Cells windows_covered(const Windows *windows, const Grid *grid)
{
    DirectionSets covered = windows->live;
    for (int i = 0; i < grid->doublings; i++)
        covered = sets_or(covered, sets_forward(covered, &grid->doubling[i]));
    return sets_union(covered);
}
