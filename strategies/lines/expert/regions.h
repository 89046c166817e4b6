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
    if (WORDS <= 2 && position->grid->symbols <= 8) {
        UNROLLED (symbol, 8)
            counts->of[symbol] = (int8_t)set_count_in(&position->of[symbol], set);
        return;
    }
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
    int rank; /* a multiple of BITS, by size; of equals, the one with the lowest cell is highest */
} EmptyRegion;

typedef struct {
    int count;
    Cells pockets;                           /* all together */
    Cells enclosed;                          /* occupied, and not on the main region's border */
    const EmptyRegion *region[BITS / 2 + 2]; /* the main one comes first */
    EmptyRegion room[BITS / 2 + 2];          /* for those that are not another position's */
    int best;                 /* while they are listed: the highest rank so far, plus its place */
    uint16_t pocket_of[BITS]; /* for the cells of pockets, unless SHUFFLED */
} Regions;

/* As grid_flood, for seeds that are all open. */
ALWAYS_INLINE Cells regions_flood(const Grid *grid, Cells open, Cells seeds)
{
#ifdef HAS_HALVES
    if (halves_fit(grid)) {
        Halves stride = (Halves){0} + (uint64_t)grid->stride, way = halves_from(open);
        return halves_cells(halves_flood(halves_from(seeds), way, stride, 3));
    }
#endif
    return grid_flood(grid, open, seeds);
}

/* Lists the next region of Regions.room, whose cells and border are set. */
NARROW_INLINE void regions_list_next(Regions *restrict regions, const Position *position)
{
    int place = regions->count++;
    EmptyRegion *region = &regions->room[place];
    regions->region[place] = region;
    region->size = set_count(&region->cells);
    region->rank = (region->size * BITS - cells_first(region->cells)) * BITS;
    regions->best = at_least(regions->best, region->rank + place);
    if (WORDS <= 3) {
        symbols_count(&region->bordering, position, &region->border);
        return;
    }
    int8_t *bordering = memset(&region->bordering, 0, sizeof region->bordering);
    EACH_CELL (cell, &region->border) {
        int8_t *count = &bordering[position_symbol(position, (Cell)cell)];
        *count = (int8_t)at_most(*count + 1, MOST_COUNTED);
    }
}

NARROW_INLINE void regions_add(Regions *restrict regions, const Position *position,
                               const Cells *cells)
{
    EmptyRegion *region = &regions->room[regions->count];
    region->cells = *cells;
    region->border = cells_and(position_occupied(position), set_neighbours(position->grid, cells));
    regions_list_next(regions, position);
}

/* Adds the regions that make up a set. */
NEVER_INLINE void regions_add_all(Regions *restrict regions, const Position *position, Cells rest)
{
    const Grid *grid = position->grid;
#ifdef HAS_HALVES
    if (halves_fit(grid)) {
        Halves stride = (Halves){0} + (uint64_t)grid->stride, open = halves_from(rest);
        Halves occupied = halves_from(position_occupied(position));
        do {
            Halves reached = halves_flood(halves_lowest(open), open, stride, 4);
            open ^= reached;
            EmptyRegion *region = &regions->room[regions->count];
            halves_store(&region->cells, reached);
            halves_store(&region->border,
                         (halves_beside(reached, stride) | reached << 1) & occupied);
            regions_list_next(regions, position);
        } while (halves_any(open));
        return;
    }
#endif
    do {
        Cells cells = grid_flood(grid, rest, cells_lowest(rest));
        rest = cells_without(rest, cells);
        regions_add(regions, position, &cells);
    } while (cells_any(rest));
}

/* Puts the main region first, and fills in what follows from that. */
NARROW_INLINE void regions_finish(Regions *regions, const Position *position)
{
    const EmptyRegion **region = regions->region, **place = &region[(unsigned)regions->best % BITS];
    const EmptyRegion *largest = *place;
    *place = region[0];
    region[0] = largest;
    regions->pockets = cells_without(position->empty, largest->cells);
    regions->enclosed = cells_without(position_occupied(position), largest->border);
    for (int i = 1; !SHUFFLED && i < regions->count; i++)
        EACH_CELL (cell, &region[i]->cells)
            regions->pocket_of[cell] = (uint16_t)i;
}

/* Under free movement all empty cells are one region, with every symbol on its border. The caller
 * counts those. */
ALWAYS_INLINE EmptyRegion *regions_join_all(Regions *regions, const Position *position)
{
    EmptyRegion *all = regions->room;
    regions->count = 1;
    regions->pockets = regions->enclosed = NO_CELLS;
    regions->region[0] = all;
    all->cells = position->empty;
    all->border = position_occupied(position);
    all->size = position->grid->cells - position->outcome.left;
    return all;
}

/* There must be an empty cell. */
static void regions_find(Regions *regions, const Position *position)
{
    if (position->grid->free_movement) {
        symbols_count(&regions_join_all(regions, position)->bordering, position,
                      &position->grid->all);
        return;
    }
    regions->count = regions->best = 0;
    regions_add_all(regions, position, position->empty);
    regions_finish(regions, position);
}

/* The same, from the regions before a move that cleared nothing, which must stay as they are. Only
 * those that the move touches change: they join at the cell that it leaves, and may part at the one
 * that it takes. */
ALWAYS_INLINE void regions_follow(Regions *restrict regions, const Regions *restrict before,
                                  const Layout *layout, const Position *position, QuietMove quiet)
{
    Move move = quiet.move;
    bool replaces = quiet.replaced != EMPTY;
    if (position->grid->free_movement) {
        SymbolCounts *bordering = &regions_join_all(regions, position)->bordering;
        *bordering = before->region[0]->bordering;
        if (replaces)
            symbols_count(bordering, position, &position->grid->all);
        return;
    }
    Cells changed = NO_CELLS;
    int count = 0, best = 0;
    bool apart = false;
    for (int i = 0; i < before->count; i++) {
        const EmptyRegion *region = regions->region[count] = before->region[i];
        bool left = cells_has(&region->border, move.from);
        bool took = cells_has(replaces ? &region->border : &region->cells, move.to);
        bool kept = !(left | took);
        apart |= took & !left;
        changed = cells_or(changed, cells_if(kept, region->cells));
        best = at_least(best, (region->rank + count) & -kept);
        count += kept;
    }
    changed = cells_without(position->empty, changed);
    regions->count = count;
    regions->best = best;
    int block = blocks_of_cell(layout, position, move.to) % (1 << BLOCK_BITS);
    bool may_part = layout->parts[block] & !replaces;
    if (!(apart | may_part))
        regions_add(regions, position, &changed);
    else
        regions_add_all(regions, position, changed);
    regions_finish(regions, position);
}
