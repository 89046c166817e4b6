/* The empty regions of a position, and what they mean for a window. */
#pragma once

#include "strategies/lines/expert/census.h"

/* Joined empty cells. The largest is the sea, and the others are pockets. */
typedef struct {
    Cells cells;
    Cells shore; /* the occupied cells from which it can be entered */
    int size;
} Lake;

typedef struct {
    int count;
    Cells pockets, pocket_shore; /* all but the largest region, taken together */
    Cells inland;                /* occupied, and not on the largest region's shore */
    Lake region[BITS / 2 + 1];   /* the largest comes first */
} Regions;

/* There must be an empty cell. */
static void regions_find(Regions *regions, const Position *position)
{
    const Grid *grid = position->grid;
    Cells rest = position->empty, occupied = position_occupied(position);
    Cells lone = cells_without(rest, grid_neighbours(grid, rest));
    Lake *region = regions->region;
    int count = 0, largest = 0;
    do {
        Cells cells = grid->free_movement ? rest : cells_of(cells_first(rest));
        if (!grid->free_movement && !cells_meet(cells, lone))
            cells = grid_flood(grid, rest, cells);
        rest = cells_without(rest, cells);
        region[count] = (Lake){cells, grid_touching(grid, occupied, cells), cells_count(cells)};
        largest = region[count].size > region[largest].size ? count : largest;
        count++;
    } while (cells_any(rest));
    Lake sea = region[largest];
    region[largest] = region[0];
    region[0] = sea;
    regions->count = count;
    regions->pockets = cells_without(position->empty, sea.cells);
    regions->pocket_shore = cells_and(occupied, grid_neighbours(grid, regions->pockets));
    regions->inland = cells_without(occupied, sea.shore);
}

/* What stands between the owner of a window and a line there. */
typedef struct {
    int owner;
    int missing;  /* cells that do not hold the owner */
    int blockers; /* other symbols */
    int stuck;    /* blockers that cannot move into the largest region */
    int pocketed; /* gaps outside the largest region */
    int unserved; /* gaps that no spare symbol is left to reach */
    int supply;   /* spare symbols that can move into the largest region */
} Prospect;

ALWAYS_INLINE Prospect regions_prospect(const Regions *regions, const Census *census,
                                        const Position *position, int window)
{
    int line = position->grid->line, owner = census->owner[window];
    Cells cells = census->cells_of_window[window];
    Cells spare = cells_without(position->of[owner], cells);
    int gaps = line - census->count[window];
    Prospect prospect = {
        .owner = owner,
        .missing = line - census->own[window],
        .blockers = census->count[window] - census->own[window],
        .stuck = cells_count(cells_and(cells_without(cells, position->of[owner]), regions->inland)),
        .pocketed = cells_count(cells_and(cells, regions->pockets)),
        .supply = cells_count(cells_and(spare, regions->region[0].shore)),
    };
    prospect.unserved = gaps - at_most(gaps - prospect.pocketed, prospect.supply);
    if (prospect.pocketed)
        for (int i = 1; i < regions->count; i++)
            prospect.unserved -= at_most(cells_count(cells_and(cells, regions->region[i].cells)),
                                         cells_count(cells_and(spare, regions->region[i].shore)));
    return prospect;
}
