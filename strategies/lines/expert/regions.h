/* The empty regions of a position. */
#pragma once

#include "engine/lines/halves.h"
#include "strategies/lines/expert/blocks.h"

/* How many of each symbol a set holds. Counts stop at a number that no window can use up. */
enum { SYMBOL_ROOM = 32, MOST_COUNTED = INT8_MAX };

typedef struct {
    int8_t of[SYMBOL_ROOM];
} SymbolCounts;

ALWAYS_INLINE void symbols_count(SymbolCounts *restrict counts, const Position *position,
                                 const Cells *restrict set)
{
    for (size_t symbol = (size_t)position->grid->symbols; symbol-- > 0;) {
        int count = set_count_in(&position->of[symbol], set);
        counts->of[symbol] = (int8_t)(WORDS > 2 ? at_most(count, MOST_COUNTED) : count);
    }
}

/* Joined empty cells. The largest is the main region, and the others are pockets. */
typedef struct {
    Cells cells;
    Cells border;           /* the occupied cells from which it can be entered */
    SymbolCounts bordering; /* the symbols there; those of the main region are mobile */
    int size;
    int rank; /* by size; of equal regions, the one with the lowest cell ranks highest */
} EmptyRegion;

typedef struct {
    int count;
    Cells pockets;                    /* all together */
    Cells enclosed;                   /* occupied, and not on the main region's border */
    EmptyRegion region[BITS / 2 + 2]; /* the main one comes first */
    uint16_t pocket_of[BITS];         /* for the cells of pockets, unless SHUFFLED */
} Regions;

/* As grid_flood, for seeds that are all open. */
ALWAYS_INLINE Cells regions_flood(const Grid *grid, Cells open, Cells seeds)
{
#ifdef HAS_HALVES
    if (halves_fit(grid)) {
        Halves stride = (Halves){0} + (uint64_t)grid->stride, way = halves_from(open);
        Halves reached = halves_from(seeds), before;
        do
            UNROLLED (i, 3)
                reached = halves_spread(before = reached, way, stride);
        while (halves_any(before ^ reached));
        return halves_cells(reached);
    }
#endif
    return grid_flood(grid, open, seeds);
}

NARROW_INLINE void regions_add(Regions *restrict regions, const Position *position,
                               const Cells *cells)
{
    EmptyRegion *region = &regions->region[regions->count++];
    Cells border = cells_and(position_occupied(position), set_neighbours(position->grid, cells));
    region->cells = *cells;
    region->border = border;
    region->size = set_count(cells);
    region->rank = region->size * BITS - cells_first(*cells);
    if (WORDS <= 3) {
        symbols_count(&region->bordering, position, &border);
        return;
    }
    int8_t *bordering = memset(&region->bordering, 0, sizeof region->bordering);
    EACH_CELL (cell, &border) {
        int8_t *count = &bordering[position_symbol(position, (Cell)cell)];
        *count = (int8_t)at_most(*count + 1, MOST_COUNTED);
    }
}

/* Adds the regions that make up a set. */
NEVER_INLINE void regions_add_all(Regions *regions, const Position *position, const Cells *set)
{
    const Grid *grid = position->grid;
    Cells rest = cells_and(*set, set_neighbours(grid, set)), lone = cells_without(*set, rest);
    while (cells_any(rest)) {
        Cells cells = regions_flood(grid, rest, cells_lowest(rest));
        regions_add(regions, position, &cells);
        rest = cells_without(rest, cells);
    }
    while (cells_any(lone)) {
        Cells cell = cells_lowest(lone);
        regions_add(regions, position, &cell);
        lone = cells_without(lone, cell);
    }
}

/* Puts the main region first, and fills in what follows from that. */
static void regions_finish(Regions *regions, const Position *position)
{
    EmptyRegion *region = regions->region;
    int count = regions->count, best = 0;
    for (int i = 0; i < count; i++)
        best = at_least(best, region[i].rank * BITS + i);
    EmptyRegion largest = region[best % BITS];
    region[best % BITS] = region[0];
    region[0] = largest;
    regions->pockets = cells_without(position->empty, largest.cells);
    regions->enclosed = cells_without(position_occupied(position), largest.border);
    for (int i = 1; !SHUFFLED && i < count; i++)
        EACH_CELL (cell, &region[i].cells)
            regions->pocket_of[cell] = (uint16_t)i;
}

/* Under free movement all empty cells are one region, with every symbol on its border. */
ALWAYS_INLINE void regions_join_all(Regions *regions, const Position *position)
{
    regions->count = 1;
    regions->pockets = regions->enclosed = NO_CELLS;
    regions->region[0].cells = position->empty;
    regions->region[0].border = position_occupied(position);
    regions->region[0].size = position->grid->cells - position->outcome.left;
}

/* There must be an empty cell. */
static void regions_find(Regions *regions, const Position *position)
{
    if (position->grid->free_movement) {
        regions_join_all(regions, position);
        symbols_count(&regions->region[0].bordering, position, &position->grid->all);
        return;
    }
    regions->count = 0;
    regions_add_all(regions, position, &position->empty);
    regions_finish(regions, position);
}

/* The same, from the regions before a move that cleared nothing. Only those that the move touches
 * change: they join at the cell that it leaves, and may part at the one that it takes. */
ALWAYS_INLINE void regions_follow(Regions *restrict regions, const Regions *restrict before,
                                  const Layout *layout, const Position *position, QuietMove quiet)
{
    Move move = quiet.move;
    bool replaces = quiet.replaced != EMPTY;
    if (position->grid->free_movement) {
        regions_join_all(regions, position);
        regions->region[0].bordering = before->region[0].bordering;
        if (replaces)
            symbols_count(&regions->region[0].bordering, position, &position->grid->all);
        return;
    }
    Cells changed = position->empty;
    EmptyRegion *next = regions->region;
    bool apart = false;
    for (const EmptyRegion *region = before->region; region < before->region + before->count;
         region++) {
        bool left = cells_has(&region->border, move.from);
        bool took = cells_has(replaces ? &region->border : &region->cells, move.to);
        bool kept = !(left | took);
        apart |= took & !left;
        changed = cells_without(changed, cells_if(kept, region->cells));
        *next = *region;
        next += kept;
    }
    regions->count = (int)(next - regions->region);
    int block = blocks_of_cell(layout, position, move.to) % (1 << BLOCK_BITS);
    bool may_part = layout->parts[block] & !replaces;
    if (!(apart | may_part))
        regions_add(regions, position, &changed);
    else
        regions_add_all(regions, position, &changed);
    regions_finish(regions, position);
}
