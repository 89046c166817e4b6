/* The rule of thumb: a risk that needs no training. It counts the occupied cells, less the lines
 * that are likely to clear, plus the cells that are cut off. */
#pragma once

#include "strategies/lines/expert/survey.h"

enum { THUMB_STEPS = 4 }; /* effort is counted in quarters of a move */

typedef struct {
    float chance[THUMB_STEPS * 6 * LINES_MAX_SIDE]; /* that a window clears, by its effort */
    float per_block[BLOCKS];
    float care; /* for paths: less with long lines, whose first steps are worth little */
} Thumb;

static inline void thumb_prepare(Thumb *thumb, const Grid *grid)
{
    float decay = 0.65F * steady_exp(-0.5F * steady_log((float)grid->line / 5));
    int longer = grid->line - 5;
    thumb->care = longer > 0 ? steady_exp(-0.35F * (float)longer) : 1;
    for (int effort = 0; effort < (int)COUNT_OF(thumb->chance); effort++)
        thumb->chance[effort] = steady_exp(-decay * (float)effort / THUMB_STEPS);
    for (int block = 0; block < BLOCKS; block++)
        thumb->per_block[block] = grid->free_movement ? 0 : 0.03F * (float)block_walls(block);
}

static float thumb_risk(const Thumb *thumb, const Census *census, const Regions *regions,
                        const Scene *scene)
{
    const Position *position = &scene->position;
    const Grid *grid = position->grid;
    float best[MAX_SYMBOLS] = {0}, all = 0, bests = 0, top = 0, walls = 0;
    for (int i = 0; i < census->listed_count; i++) {
        Prospect p = regions_prospect(regions, census, position, census->listed[i]);
        int lacking = p.missing - p.supply - p.unserved - scene->pending_of[p.owner];
        float chance = thumb->chance[THUMB_STEPS * p.missing + 3 * p.blockers + 3 * p.stuck +
                                     4 * p.unserved + 2 * (lacking > 0 ? lacking : 0)];
        best[p.owner] = chance > best[p.owner] ? chance : best[p.owner];
        all += chance;
    }
    for (int symbol = 0; symbol < grid->symbols; symbol++) {
        bests += best[symbol];
        top = best[symbol] > top ? best[symbol] : top;
    }
    for (int i = 0; i < census->layout.cells; i++)
        walls += thumb->per_block[census_block(census, census->layout.cell[i])];
    float lines = 5 * bests + 0.09F * all + 1.5F * top + 4 * (float)scene->again;
    float cut_off = walls + 0.15F * (float)cells_count(regions->pockets) +
                    0.08F * (float)cells_count(regions->inland);
    float load = (float)(position->outcome.left + scene->pending) - (float)grid->line * lines +
                 thumb->care * cut_off;
    return 1.5F * load / (float)grid->cells - 3; /* about the network's scale */
}
