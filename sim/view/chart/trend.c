/* A metric against one swept flag: a line per strategy, and a panel for whatever else was swept. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/number.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/parameters.h"

typedef struct {
    Plot plot;
    Facets facets;
    Metric metric;
    const Factor *x, *series;
} Trend;

/* An item beyond the last level does not have the parameter, and so holds at every level. */
static bool is_level(const Trend *trend, const FacetItem *item)
{
    return item->x < trend->x->count;
}

static void add_series(Trend *trend, size_t from, size_t to)
{
    const Factor *x = trend->x;
    const FacetItem *first = &trend->facets.item[from];
    SeriesStyle style = !is_level(trend, first) ? STYLE_CURVE
                        : x->ordered            ? STYLE_JOINED
                                                : STYLE_POINTS;
    plot_level(&trend->plot, trend->series, first->series, style);
    /* Points stand side by side above a mere name, and at the cap, where they would coincide. */
    double step = (x->level[x->count - 1].value - x->level->value) / fmax(1, (double)x->count - 1);
    double shift = 0.45 * (((double)first->series + 0.5) / (double)trend->series->count - 0.5) *
                   step * (x->ordered ? fmin(1, (double)x->count / 8) : 1);
    for (const FacetItem *item = first; item < trend->facets.item + to; item++) {
        Estimate figure = metric_figure(item->row, trend->metric);
        FigureKind kind = metric_kind(item->row, trend->metric);
        if (!is_level(trend, item))
            plot_point(&trend->plot, x->level->value, figure, kind);
        size_t level = is_level(trend, item) ? item->x : x->count - 1;
        bool capped = kind == KIND_AT_LEAST && item->row->censored > summary_counted(item->row) / 2;
        double aside = kind == KIND_NEVER ? 2 * shift : capped || !x->ordered ? shift : 0;
        plot_row(&trend->plot, item->row, x->level[level].value + aside, figure, kind);
    }
}

/* Where the series have floors of their own, the lowest. */
static void add_floor(Trend *trend, size_t from, size_t to)
{
    const Factor *x = trend->x;
    double *least = memory_new(x->count, sizeof *least);
    bool begun = false;
    for (const FacetItem *item = trend->facets.item + from; item < trend->facets.item + to;
         item++) {
        double floor = fmin(item->row->floor,
                            trend->metric == METRIC_LIFETIME ? INFINITY : item->row->key.max_turns);
        if (is_level(trend, item) && item->row->floor > 0 && item->row->floor < UINT32_MAX)
            least[item->x] = least[item->x] > 0 ? fmin(least[item->x], floor) : floor;
    }
    for (size_t level = 0; level < x->count; level++) {
        if (least[level] == 0)
            continue;
        if (!begun)
            plot_series(&trend->plot, "floor (no game is shorter)", PLOT_GREY, STYLE_GUIDE);
        begun = true;
        for (int side = x->ordered ? 0 : -1; side <= !x->ordered; side += 2)
            plot_point(&trend->plot, x->level[level].value + side / 2.0, axis_exact(least[level]),
                       KIND_PLAYED);
    }
    free(least);
}

/* Only where it is near enough to matter. */
static void add_cap(Trend *trend, size_t from, size_t to)
{
    double cap = trend->facets.item[from].row->key.max_turns;
    bool reached = false;
    for (const FacetItem *item = trend->facets.item + from; item < trend->facets.item + to;
         item++) {
        if (item->row->key.max_turns != cap)
            return;
        reached |=
            item->row->censored > 0 && metric_figure(item->row, trend->metric).value > cap / 4;
    }
    if (!reached)
        return;
    Axis ends = trend->plot.x;
    axis_settle(&ends);
    Text name = {0};
    text_add(&name, "cap of ");
    number_add(&name, cap);
    text_add(&name, " turns");
    plot_series(&trend->plot, name.bytes, PLOT_GREY, STYLE_CAP);
    text_free(&name);
    plot_point(&trend->plot, ends.low, axis_exact(cap), KIND_PLAYED);
    plot_point(&trend->plot, ends.high, axis_exact(cap), KIND_PLAYED);
}

static void add_panel(Trend *trend, size_t from, size_t to)
{
    plot_facet(&trend->plot, &trend->facets, from);
    for (size_t at = from; at < to; at = facets_series_end(&trend->facets, at))
        add_series(trend, at, facets_series_end(&trend->facets, at));
    if (metrics[trend->metric].of_turns && !trend->facets.results->game->starts_full)
        add_floor(trend, from, to);
    if (metrics[trend->metric].of_turns && trend->metric != METRIC_LIFETIME)
        add_cap(trend, from, to);
    plot_misses(&trend->plot, &trend->facets, from, to);
    if (trend->x->rule >= 0 && trend->x->ordered)
        strips_add_derived(&trend->plot, &trend->facets, trend->x, from, to);
}

static void draw(Charts *charts, Metric metric, const Factor *x, const Factor *series,
                 uint32_t used)
{
    const Results *results = charts->results;

    Trend trend = {.facets = facets_start(results, facets_has_figure, metric), metric, x, series};
    Facets *facets = &trend.facets;
    facets_along(facets, x);
    facets_thin(facets, series, facets_most_series(series));
    facets_split(facets, used, MOST_PANELS);
    facets_sort(facets, series, x);
    if (facets_has_line(facets)) {
        Chart *chart = charts_add(charts, "lines", "%s-by-%s", metrics[metric].name, x->name);
        text_printf(&chart->title, "%s against %s", metric_title(results->game, metric), x->label);
        trend.plot = (Plot){chart, .x = {x->label, .factor = x}, .y = plot_axis(metric)};
        for (size_t at = 0; at < facets->count; at = facets_panel_end(facets, at))
            add_panel(&trend, at, facets_panel_end(facets, at));
        if (metrics[metric].has_interval)
            text_add(&chart->notes, "Bars are 95% intervals; a short one hides behind its marker.");
        strips_add_note(&chart->notes, &trend.plot, results->game);
        plot_band(chart, &trend.plot.y, charts->options.band, metric);
        plot_finish(&trend.plot);
        facets_add_omitted(&chart->about, facets);
    }
    facets_free(facets);
}

void trend_add(Charts *charts, Metric metric, const Factor *x)
{
    const Results *results = charts->results;
    const Factor *series = facets_series_factor(results, x);
    if (series != x)
        draw(charts, metric, x, series, factor_bit(results, x) | factor_bit(results, series));
}

void trend_add_parameter(Charts *charts, Metric metric, const char *key)
{
    const Results *results = charts->results;
    Factor x = {0}, players = {0};
    parameters_split(results, key, &x, &players);
    if (x.count > 1)
        draw(charts, metric, &x, &players, factor_bit(results, factors_strategy(results)));
    factor_free(&x);
    factor_free(&players);
}
