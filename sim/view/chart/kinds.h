/* The kinds of chart. Each adds nothing where it would have nothing to show. */
#pragma once

#include "sim/view/chart/plot.h"

/* A metric against a swept flag, or against a parameter of the strategies. */
void trend_add(Charts *charts, Metric metric, const Factor *x);
void trend_add_parameter(Charts *charts, Metric metric, const char *key);

/* One heat map per strategy; in a report, only the strongest one's. */
void heat_add(Charts *charts, Metric metric, const Factor *x, const Factor *y);

/* Turn by turn. */
void curves_add_survival(Charts *charts);
void curves_add_explained(Charts *charts);

enum { INTERVALS_MOST_ROWS = 48 };

/* A row with an interval for each combination, or for each pair of a comparison. */
void intervals_add_rows(Charts *charts, Metric metric);
void intervals_add_pairs(Charts *charts);

/* The winners of `tune` against its target band. The chart stands in for the rows of one metric:
 * that one, or METRICS if there is no target. */
void intervals_add_target(Charts *charts);
Metric intervals_target_metric(const Results *results);

/* Strength against time per move: of a summary's rows, and the parts of any such chart. */
void cost_add(Charts *charts);
Plot cost_start(Charts *charts, const char *name, const char *title, Axis strength);
void cost_point(Plot *plot, double microseconds, Estimate strength, FigureKind kind);
void cost_finish(Plot *plot);

/* A suite's points task by task, its performance profile, and its score against the cost. */
void suite_charts_add(Charts *charts);

/* Marks where derived rules step along `x`, in the panel of the items from..to. */
void strips_add(Plot *plot, const Facets *facets, const Factor *x, size_t from, size_t to);
void strips_add_note(Text *notes, const Plot *plot, const Game *game);
