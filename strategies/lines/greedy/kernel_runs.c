#include "strategies/lines/greedy/runs.h"

/* Which cells hold equal symbols, for all symbols and directions at once. */
typedef struct {
    Fan before, after; /* the cell before it, or after it, is occupied */
    Fan joined;        /* it holds the same symbol as the cell before it */
    Fan bridged;       /* the cells before and after it hold the same symbol */
} Links;

/* Two cells hold the same symbol when they agree in every bit of its number. */
ALWAYS_INLINE Links runs_links(const Position *position)
{
    const Grid *grid = position->grid;
    Cells occupied = position_occupied(position);
    Fan here = fan_of(&occupied);
    Links links = {.before = fan_forward(here, &grid->step), .after = fan_back(here, &grid->step)};
    links.joined = fan_and(here, links.before);
    links.bridged = fan_and(links.before, links.after);
    for (int bit = 1; bit < grid->symbols; bit *= 2) {
        Cells with_bit = NO_CELLS;
        for (int symbol = bit; symbol < grid->symbols; symbol = (symbol + 1) | bit)
            with_bit = cells_or(with_bit, position->of[symbol]);
        Fan plane = fan_of(&with_bit), before = fan_forward(plane, &grid->step);
        links.joined = fan_without(links.joined, fan_xor(before, plane));
        links.bridged = fan_without(links.bridged, fan_xor(before, fan_back(plane, &grid->step)));
    }
    return links;
}

/* before[i] and after[i]: the empty cells with i equal symbols or more on that side. */
typedef struct {
    Fan before[LINES_MAX_SIDE], after[LINES_MAX_SIDE], bridged;
    int depth;
} Flanks;

ALWAYS_INLINE void runs_flanks(const Position *position, const Links *links, Flanks *flanks)
{
    const Grid *grid = position->grid;
    Fan empty = fan_of(&position->empty), before = links->before, after = links->after;
    Fan joined_on = fan_back(links->joined, &grid->step);
    flanks->bridged = links->bridged;
    for (int i = 1;; i++) {
        flanks->before[i] = fan_and(before, empty);
        flanks->after[i] = fan_and(after, empty);
        flanks->depth = i;
        before = fan_and(before, links->joined);
        /* Short lines are walked to their end, which costs less than a mispredicted exit. */
        if (i == grid->line - 1 || (i >= 4 && !fan_any(before)))
            return;
        before = fan_forward(before, &grid->step);
        after = fan_back(fan_and(after, joined_on), &grid->step);
    }
}

/* The empty cells on which some symbol would make a run of `length` or more, at least 2. */
ALWAYS_INLINE Fan runs_spots(const Flanks *flanks, int length)
{
    int flanking = length - 1, depth = flanks->depth;
    Fan spots = fan_of(&NO_CELLS);
    for (int i = flanking > depth ? flanking - depth : 1; i < flanking && i <= depth; i++)
        spots = fan_or(spots, fan_and(flanks->before[i], flanks->after[flanking - i]));
    spots = fan_and(spots, flanks->bridged);
    if (flanking <= depth)
        spots = fan_or(spots, fan_or(flanks->before[flanking], flanks->after[flanking]));
    return spots;
}

/* Adds to `run` the first `most` cells in a row that hold the symbol, and returns their number. */
ALWAYS_INLINE int runs_walk(const Position *position, Cell cell, int step, int symbol, int most,
                            Cells *run)
{
    int count = 0;
    for (; count < most && position_symbol(position, cell += step) == symbol; count++)
        cells_flip(run, cell);
    return count;
}

/* The symbols that, moved to `to`, would make a run of `length` along the step. */
ALWAYS_INLINE Cells runs_sources(const Position *position, Cell to, int step, int length)
{
    Cells sources = NO_CELLS;
    /* Each side in turn gives as many as it can. What is left of the run may move too. */
    for (int side = 0; side < 2; side++, step = -step) {
        int symbol = position_symbol(position, to + step);
        if (symbol == EMPTY)
            continue;
        Cells needed = NO_CELLS;
        int count = 1 + runs_walk(position, to, step, symbol, length - 1, &needed);
        count += runs_walk(position, to, -step, symbol, length - count, &needed);
        if (count == length)
            sources = cells_or(sources, cells_without(position->of[symbol], needed));
    }
    return sources;
}

/* The last region of empty cells that was flooded, and the symbols that can move into it. */
typedef struct {
    Cells region, movers;
} Access;

ALWAYS_INLINE Cells runs_movers(const Position *position, Access *access, Cell to)
{
    const Grid *grid = position->grid;
    if (!cells_has(&access->region, to)) {
        access->region = grid_region(grid, position->empty, to);
        access->movers = grid_touching(grid, position_occupied(position), access->region);
    }
    return access->movers;
}

ALWAYS_INLINE Cell runs_first(const Grid *grid, Cells destinations)
{
    return cells_first(cells_prefer(cells_and(destinations, grid->inner), destinations));
}

/* The first move that makes a run of `length`, at least 2, or NO_MOVE. */
ALWAYS_INLINE Move runs_move(const Position *position, const Flanks *flanks, Cells paired,
                             Access *access, int length)
{
    const Grid *grid = position->grid;
    Move move = NO_MOVE;
    Fan spots = runs_spots(flanks, length);
    for (Cells rest = fan_union(spots); cells_any(rest);) {
        Cell to = runs_first(grid, rest);
        cells_flip(&rest, to);
        Cells sources = NO_CELLS;
        for (unsigned ways = fan_directions(&spots, to); ways; ways &= ways - 1) {
            int step = grid->offset[bits_first(ways)];
            sources = cells_or(sources, runs_sources(position, to, step, length));
        }
        if (!cells_any(move.from == NO_CELL ? sources : cells_without(sources, paired)))
            continue;
        sources = cells_and(sources, runs_movers(position, access, to));
        Cells lone = cells_without(sources, paired);
        if (cells_any(lone))
            return (Move){cells_first(lone), to};
        if (move.from == NO_CELL && cells_any(sources))
            move = (Move){cells_first(sources), to};
    }
    return move;
}

Move IN_KERNEL(runs_longest)(const Position *position, int least)
{
    const Grid *grid = position->grid;
    Links links = runs_links(position);
    Flanks flanks;
    runs_flanks(position, &links, &flanks);
    int length = least > 3 ? least - 1 : 2;
    while (fan_any(runs_spots(&flanks, length + 1)))
        length++;
    Cells paired = fan_union(fan_or(links.joined, fan_back(links.joined, &grid->step)));
    Access access = {NO_CELLS, NO_CELLS};
    for (; length >= least && length >= 2; length--) {
        Move move = runs_move(position, &flanks, paired, &access, length);
        if (move.from != NO_CELL)
            return move;
    }
    if (least > 1)
        return NO_MOVE;
    Cells movers = position_movable(position);
    movers = cells_prefer(cells_without(movers, paired), movers);
    Cells open = position->empty;
    if (!grid->free_movement)
        open = grid_flood(grid, open, grid_neighbours(grid, movers));
    Cell to = runs_first(grid, open);
    return (Move){cells_first(cells_and(movers, runs_movers(position, &access, to))), to};
}
