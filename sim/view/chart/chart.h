/* A chart is settings and data for one of the scripts in scripts/gnuplot/. */
#pragma once

#include "sim/view/chart/metric.h"

/* Widths in points: a page's text, a phone's screen, and the least for panels side by side. */
enum { CHART_WIDE = 504, CHART_NARROW = 288, CHART_ROOMY = 420 };

/* What the user asked for. With {0}, the charts that suit the run. */
typedef struct {
    uint32_t metrics; /* a bit for each Metric */
    const char *x;    /* the name of a factor, or of a strategy's parameter */
    const char *title;
    Band band;
    int width, height; /* in pixels */
    bool brief;        /* only the few main charts */
    bool phone;        /* laid out for a narrow screen */
} ChartOptions;

enum { CHART_ARRAYS = 32 };

typedef struct {
    Text items;
    size_t count;
} ChartArray;

typedef struct {
    char *name; /* of its files: lower-case letters, digits, hyphens and points */
    const char *script;
    int width; /* in points, in which the layout is done */
    const ChartOptions *options;
    Text title;
    Text about, notes; /* sentences above and below it */
    Text settings, data;
    Index arrays; /* their names */
    ChartArray array[CHART_ARRAYS];
    Text picture; /* once gnuplot has drawn it */
} Chart;

/* Start with {.results = ..., .options = ...}. */
typedef struct {
    const Results *results;
    ChartOptions options;
    Chart *chart;
    size_t count, room;
} Charts;

void charts_free(Charts *charts);

/* The new chart lasts until the next call. Its name is made safe, and unique. */
Chart *charts_add(Charts *charts, const char *script, const char *name);

/* Set a variable of the script, or add to the end of one of its arrays. */
void chart_set(Chart *chart, const char *name, double value);
void chart_set_text(Chart *chart, const char *name, const char *text);
void chart_push(Chart *chart, const char *array, double value);
void chart_push_text(Chart *chart, const char *array, const char *text);

/* The same for one line of at most `most` columns. Returns how many it has. */
size_t chart_push_clipped(Chart *chart, const char *array, const char *text, size_t most);

/* Adds a line of data. */
void chart_add_numbers(Chart *chart, const double *numbers, size_t count);

/* Lays out the words above and below it, once its width is settled. */
void chart_finish(Chart *chart);

/* The whole script. Standalone, it reads NAME.dat and writes NAME.FORMAT; else it holds its data
 * and writes to standard output. */
void chart_script(const Chart *chart, const char *format, bool standalone, Text *script);

static inline bool chart_is_narrow(const Chart *chart)
{
    return chart->width < CHART_ROOMY;
}
