/* What the network sees of a position as a whole, and what its outputs mean. */
#pragma once

#include "strategies/klickety/solver/patterns.h"

/* The counts of a position. */
typedef struct {
    Leaders leaders;
    int left, width;
    int first, second, rarest; /* cells of those symbols */
    int spine;                 /* see census_spine */
    int symbols;               /* that still have cells */
} Census;

/* The leaders have the most cells when each count is multiplied by its `favour`. With one symbol,
 * the second is the number after it. */
ALWAYS_INLINE Census census_take(const Grid *grid, const int *counts, const uint8_t *favour,
                                 int left, int width)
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
    Leaders leaders = {(uint8_t)(first & 31), (uint8_t)(second & 31)};
    return (Census){leaders,         left, width,  counts[leaders.first], counts[leaders.second],
                    (int)rarest + 1, 0,    symbols};
}

/* Counts the cells of the leading symbol's groups that cross the middle of the position. Once one
 * group has most of the symbol, this is nearly always its size, and it takes a single flood. */
ALWAYS_INLINE void census_spine(Census *census, const Grid *grid, const Tiles *tiles,
                                const Links *links)
{
    Cells spine = cells_and(tiles_of(tiles, grid->planes, census->leaders.first), links->right);
    spine = cells_in_column(spine, (census->width - 1) / 2);
    links_flood(links, &spine);
    census->spine = cells_count(&spine);
}

/* By how much a position is fuller than any that the network has learnt on, in 256ths. */
ALWAYS_INLINE int census_zoom(const Census *census, int cells)
{
    return RARELY(census->left > cells) ? 256 * census->left / cells : 256;
}

/* The rows of Network.census, for a position with a cell in it. */
ALWAYS_INLINE void census_rows(const Census *census, int zoom, int *rows)
{
    int left = census->left, first = census->first, second = census->second;
    int strays = first - census->spine;
    if (RARELY(zoom > 256)) {
        left = 256 * left / zoom;
        first = 256 * first / zoom;
        second = 256 * second / zoom;
        strays = 256 * strays / zoom;
    }
    rows[0] = CENSUS_LEFT + at_most(left / 2, 127);
    rows[1] = CENSUS_LEADING + at_most(first, 63);
    rows[2] = CENSUS_SECOND + at_most(second, 47);
    rows[3] = CENSUS_RAREST + at_most(census->symbols - 1, 5) * 8 + at_most(census->rarest - 1, 7);
    rows[4] = CENSUS_STRAYS + at_most(strays < 16 ? strays : 12 + strays / 4, 31);
    rows[5] = CENSUS_WIDTH + at_most(census->width - 1, 15);
}

/* The estimate is base + the sum of scale[i] * output i. */
typedef struct {
    float base, scale[OUTPUTS];
} Worth;

ALWAYS_INLINE Worth census_worth(const Census *census, int zoom, const Rules *rules)
{
    float times = (float)zoom / 256;
    if (rules->value[KLICKETY_SCORING] == SCORING_CELLS)
        return (Worth){(float)census->left, {network_unit(rules) * times, 0, 0}};
    float whole = (float)klickety_points(rules, census->first);
    float ready = (float)klickety_points(rules, census->spine);
    return (Worth){0, {network_unit(rules) * times * times, whole / 2, ready / 2}};
}
