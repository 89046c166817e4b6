/* Bounds, means and lifetimes as cells of a table. A bound is rounded so that it still holds. */
#pragma once

#include "sim/base/text.h"
#include "sim/stats/estimate.h"
#include "sim/stats/lifetime.h"

/* Starts a cell, and adds the figure as number_add_figure does. */
void figure_add_cell(Text *cells, double value);

/* ">=495.5" for 495.59. */
void figure_add_at_least(Text *cells, double value);

/* Two cells: the mean of a measure, and the reach of its interval, as in "12.5" or "-12.5/+30.1".
 * If the cap cut the games short, `past_cap` is as in Judge: the mean is then a bound, if anything,
 * and has no interval. */
void figure_add_mean(Text *cells, Estimate mean, bool capped, int past_cap);

/* Starts three cells: the figure, its interval rounded outward, and how it is known. */
void figure_add_lifetime(Text *cells, const Lifetime *lifetime);
