/* What the network sees of a position as a whole, and what its outputs mean. */
#pragma once

#include "strategies/klickety/solver/patterns.h"

/* The counts of a position. */
typedef struct {
    Leaders leaders;
    int left, width;
    int first, second, rarest; /* cells of those symbols */
    int central;               /* see global_count_central */
    int symbols;               /* that still have cells */
} GlobalFeatures;

/* The leaders have the most cells when each count is multiplied by its `favour`. With one symbol,
 * the second is the number after it. */
ALWAYS_INLINE GlobalFeatures global_from_counts(const Grid *grid, const int *counts,
                                                const uint8_t *favour, int left, int width)
{
    int first = grid->symbols - 32, second = first, symbols = 0;
    unsigned rarest = UINT16_MAX;
    for (int symbol = 0; symbol < grid->symbols; symbol++) {
        int key = counts[symbol] * favour[symbol] * 32 + symbol;
        unsigned fewer = (unsigned)counts[symbol] - 1;
        second = at_least(second, at_most(first, key));
        first = at_least(first, key);
        rarest = fewer < rarest ? fewer : rarest;
        symbols += counts[symbol] > 0;
    }
    Leaders leaders = {first & 31, second & 31};
    return (GlobalFeatures){
        leaders,         left, width,  counts[leaders.first], counts[leaders.second],
        (int)rarest + 1, 0,    symbols};
}

/* Counts the cells of the leading symbol's groups that cross the middle of the position. Once one
 * group has most of the symbol, this is nearly always its size, and it takes a single flood. */
ALWAYS_INLINE void global_count_central(GlobalFeatures *global, const Grid *grid,
                                        const Tiles *tiles, const Links *links)
{
    Cells central = cells_and(tiles_of(tiles, grid->planes, global->leaders.first), links->right);
    central = cells_in_column(central, (global->width - 1) / 2);
    links_flood(links, &central);
    global->central = cells_count(&central);
}

/* By how much a position is fuller than any that the network has learnt on, in 256ths. */
ALWAYS_INLINE int global_oversize(const GlobalFeatures *global, int cells)
{
    return RARELY(global->left > cells) ? 256 * global->left / cells : 256;
}

/* The rows of Network.global, for a position with a cell in it. */
ALWAYS_INLINE void global_rows(const GlobalFeatures *global, int oversize, int *rows)
{
    int left = global->left, first = global->first, second = global->second;
    int strays = first - global->central;
    if (RARELY(oversize > 256)) {
        left = 256 * left / oversize;
        first = 256 * first / oversize;
        second = 256 * second / oversize;
        strays = 256 * strays / oversize;
    }
    rows[0] = GLOBAL_LEFT + at_most(left / 2, 127);
    rows[1] = GLOBAL_LEADING + at_most(first, 63);
    rows[2] = GLOBAL_SECOND + at_most(second, 47);
    rows[3] = GLOBAL_RAREST + at_most(global->symbols - 1, 5) * 8 + at_most(global->rarest - 1, 7);
    rows[4] = GLOBAL_STRAYS + at_most(strays < 16 ? strays : 12 + strays / 4, 31);
    rows[5] = GLOBAL_WIDTH + at_most(global->width - 1, 15);
}

/* The estimate is base + the sum of scale[i] * output i. */
typedef struct {
    float base, scale[OUTPUTS];
} OutputScale;

ALWAYS_INLINE OutputScale global_output_scale(const GlobalFeatures *global, int oversize,
                                              const Grid *grid)
{
    float times = (float)oversize / 256;
    if (grid->curve.linear)
        return (OutputScale){(float)global->left * grid->curve.scale,
                             {10.0F * grid->curve.cell_cost * times, 0, 0}};
    float whole = (float)grid->points[global->first];
    float ready = (float)grid->points[global->central];
    return (OutputScale){0, {network_unit(grid->curve) * times * times, whole / 2, ready / 2}};
}
