/* The kinds of chart. Each adds nothing where it would have nothing to show. */
#pragma once

#include "sim/view/chart/plot.h"

/* A metric against a swept flag, or against a parameter of the strategies. */
void trend_add(Charts *charts, Metric metric, const Factor *x);
void trend_add_parameter(Charts *charts, Metric metric, const char *key);

/* One heat map per strategy; in a report, only the strongest one's. */
void heat_add(Charts *charts, Metric metric, const Factor *x, const Factor *y);

/* Turn by turn: the games that are still going, or else what --explain recorded. */
void curves_add(Charts *charts, bool explained);

enum { INTERVALS_MOST_ROWS = 48 };

/* A row with an interval for each combination, or for each pair of a comparison. With
 * `target`, the rows have the statistic that `tune` aimed at, over its band. */
void intervals_add_rows(Charts *charts, Metric metric, bool target);
void intervals_add_pairs(Charts *charts);

/* The answer of `tune --each`, before and after. `x` may be NULL. */
void balance_add(Charts *charts, const Factor *x);

/* The boards of `levels`, from the easiest to the hardest. */
void difficulty_add(Charts *charts);

/* Strength against time per move: of a summary's rows, and the parts of any such chart. */
void cost_add(Charts *charts);
Plot cost_start(Charts *charts, const char *name, const char *title, Axis strength);
void cost_point(Plot *plot, double microseconds, Estimate strength, FigureKind kind);
void cost_finish(Plot *plot);

/* A suite's points task by task, its performance profile, and its score against the cost. */
void suite_charts_add(Charts *charts);

/* Adds a strip above the current panel, with a text for each level of `x`; an empty one where there
 * is none. Empties the texts. */
typedef enum { STRIP_CELLS, STRIP_RUNS, STRIP_MARKED_RUNS } StripStyle;
void strips_add(Plot *plot, const char *name, const Factor *x, Text *values, StripStyle style);

/* Marks where derived rules step along `x`, in the panel of these items. */
void strips_add_derived(Plot *plot, const Factor *x, const FacetItem *first, const FacetItem *end);
void strips_add_note(Text *notes, const Plot *plot, const Game *game);
