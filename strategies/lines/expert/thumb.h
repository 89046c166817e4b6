/* The rule of thumb: a risk that needs no training. It counts the occupied cells, less the lines
 * that are likely to clear, plus the cells that are cut off. Its numbers come from trials. */
#pragma once

#include "strategies/lines/expert/survey.h"

/* Effort is counted in quarters of a move. No cell of a window takes more than four moves. */
enum { MOVE_EFFORT = 4, MOST_EFFORT = 4 * MOVE_EFFORT * LINES_MAX_SIDE };

typedef struct {
    float chance[MOST_EFFORT + 1];         /* that a window clears, by the effort that it needs */
    int blocker, stuck, unserved, lacking; /* the effort that each adds */
    float every_window;                    /* its weight, beside each symbol's best one */
    float free_move;                       /* in lines */
    float care;                            /* for paths */
    float walls[BLOCKS];
} Thumb;

static inline void thumb_prepare(Thumb *thumb, const Grid *grid)
{
    /* From 0 to 4. When spawns flood the grid before a line can be built, it is they that must
     * complete lines: then blockers matter more, and paths less. */
    int haste = within(40 * grid->spawn * grid->line / grid->cells - 7, 0, 4);
    thumb->blocker = 3 + 5 * haste / 4;
    thumb->stuck = 3 - haste / 2;
    thumb->unserved = 4 - haste / 2;
    thumb->lacking = 2 - haste / 2;
    thumb->every_window = 0.09F + 0.23F * (float)haste;
    thumb->free_move = 4 + 1.25F * (float)haste;
    /* A long line's first steps are worth little, and must not be drowned. */
    int longer = grid->line > 5 ? grid->line - 5 : 0;
    thumb->care = steady_exp(-0.35F * (float)longer) * (float)(4 - haste) / 4;
    float decay = (0.65F + 0.08F * (float)haste) * sqrtf(5 / (float)grid->line);
    for (int effort = 0; effort <= MOST_EFFORT; effort++)
        thumb->chance[effort] = steady_exp(-decay * (float)effort / MOVE_EFFORT);
    for (int block = 0; block < BLOCKS; block++)
        thumb->walls[block] = grid->free_movement ? 0 : (float)block_walls(block);
}

/* How many lines are in prospect, with most weight on the nearest. */
static inline float thumb_lines(const Thumb *thumb, const Census *census, const Regions *regions,
                                const Scene *scene)
{
    float best[MAX_SYMBOLS] = {0}, all = 0, bests = 0, top = 0;
    for (int i = 0; i < census->listed_count; i++) {
        Prospect p = regions_prospect(regions, census, &scene->position, census->listed[i]);
        int lacking = p.missing - p.supply - p.unserved - scene->pending_of[p.owner];
        float chance = thumb->chance[MOVE_EFFORT * p.missing + thumb->blocker * p.blockers +
                                     thumb->stuck * p.stuck + thumb->unserved * p.unserved +
                                     thumb->lacking * (lacking > 0 ? lacking : 0)];
        best[p.owner] = chance > best[p.owner] ? chance : best[p.owner];
        all += chance;
    }
    for (int symbol = 0; symbol < census->symbols; symbol++) {
        bests += best[symbol];
        top = best[symbol] > top ? best[symbol] : top;
    }
    return 5 * bests + 1.5F * top + thumb->every_window * all +
           thumb->free_move * (float)scene->again;
}

static float thumb_risk(const Thumb *thumb, const Census *census, const Regions *regions,
                        const Scene *scene)
{
    const Grid *grid = scene->position.grid;
    float walls = 0;
    for (int i = 0; i < census->layout.cells; i++)
        walls += thumb->walls[census_block(census, census->layout.cell[i])];
    float cut_off = 0.03F * walls + 0.15F * (float)cells_count(regions->pockets) +
                    0.08F * (float)cells_count(regions->inland);
    float load = (float)(scene->position.outcome.left + scene->pending) + thumb->care * cut_off -
                 (float)grid->line * thumb_lines(thumb, census, regions, scene);
    return 1.5F * load / (float)grid->cells - 3; /* about the network's scale */
}
