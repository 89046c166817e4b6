/* Fills in a chart of lines or points in panels, for scripts/gnuplot/lines.gp. */
#pragma once

#include "sim/view/chart/axis.h"
#include "sim/view/chart/facets.h"

/* The colours of style.gp: distinct ones, then a ramp less its palest, and last grey. */
enum { PLOT_BLACK = 7, PLOT_DISTINCT = 8, PLOT_RAMP = 11, PLOT_GREY = 21 };

/* As in lines.gp. */
typedef enum { STYLE_JOINED, STYLE_POINTS, STYLE_CURVE, STYLE_GUIDE, STYLE_CAP } SeriesStyle;

typedef struct {
    Chart *chart;
    Axis x, y;
    size_t columns; /* of panels; 0 counts as 1 */
    size_t panels, blocks;
    Index series; /* their names */
    bool has_kind[KINDS];
    Index strips;  /* the names of the rows of values above each panel, upwards */
    double height; /* of a panel; 0 for the usual one */
} Plot;

/* Sets the height of the panels: `wanted`, or about what the picture's given size leaves. It may
 * widen the layout, so call it before plot_grid. */
double plot_height(Chart *chart, size_t panels, size_t columns, double wanted);

/* Sets the grid of panels that all scripts share. Returns the width of one. */
double plot_grid(Chart *chart, size_t panels, size_t columns, double left, double right);

/* An axis for the metric. */
Axis plot_axis(Metric metric);

/* The axis of what `tune` aimed at, and the band of its target unless the user gave another. */
Axis plot_target_axis(Metric metric, bool median);
Band plot_target_band(const Charts *charts);

/* Shades the band on this axis, if it is about the metric. */
void plot_band(Chart *chart, Axis *axis, Band band, Metric metric);

/* Adds a sentence if the axis is compressed. */
void plot_note_compression(Chart *chart, const Axis *axis);

/* Adds the title of the next panel, on two lines if it must. */
void plot_add_title(Chart *chart, const char *title, size_t columns);
size_t plot_columns(const Chart *chart, size_t panels);

/* Starts a panel. A plot may also have none. */
void plot_panel(Plot *plot, const char *title);

/* Starts the points of one series in the current panel. */
void plot_series(Plot *plot, const char *name, int colour, SeriesStyle style);

/* Starts the item's panel and its series, unless the item before it has done so. */
void plot_item(Plot *plot, const Facets *facets, const FacetItem *item, const Factor *series,
               SeriesStyle style);

/* A point of the current series; the second, one that has no interval. */
void plot_point(Plot *plot, double x, Estimate y, FigureKind kind);
void plot_exact(Plot *plot, double x, double y);

/* A point, but no line runs to or from a row that `tune` could not bring on target. */
void plot_row(Plot *plot, const Summary *row, double x, Estimate y, FigureKind kind);

/* Shades the place of each such row among these items, on the axis plot->x.factor. */
void plot_misses(Plot *plot, const FacetItem *first, const FacetItem *end);

/* Settles the axes, and frees the plot. */
void plot_finish(Plot *plot);

/* The number in style.gp of a level's colour. */
int plot_colour(const Factor *factor, size_t level);
