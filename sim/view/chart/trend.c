/* A metric against one swept flag: a line per strategy, and a panel for whatever else was swept. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/parameters.h"

typedef struct {
    Plot plot;
    Facets facets;
    Metric metric;
    const Factor *x, *series;
} Trend;

/* An item beyond the last level does not have the parameter, and so holds at every level. */
static void add_item(Trend *trend, const FacetItem *item)
{
    const Factor *x = trend->x;
    bool everywhere = item->x == x->count;
    SeriesStyle style = everywhere ? STYLE_CURVE : x->ordered ? STYLE_JOINED : STYLE_POINTS;
    plot_item(&trend->plot, &trend->facets, item, trend->series, style);
    /* Points stand side by side above a mere name, and at the cap, where they would coincide. */
    double step = (x->level[x->count - 1].value - x->level->value) / fmax(1, (double)x->count - 1);
    double shift = 0.45 * (((double)item->series + 0.5) / (double)trend->series->count - 0.5) *
                   step * (x->ordered ? fmin(1, (double)x->count / 8) : 1);
    Estimate figure = metric_figure(item->row, trend->metric);
    FigureKind kind = metric_kind(item->row, trend->metric);
    if (everywhere)
        plot_point(&trend->plot, x->level->value, figure, kind);
    bool capped = kind == KIND_AT_LEAST && item->row->censored > summary_counted(item->row) / 2;
    double aside = kind == KIND_NEVER ? 2 * shift : capped || !x->ordered ? shift : 0;
    plot_row(&trend->plot, item->row, x->level[item->x - everywhere].value + aside, figure, kind);
}

/* Where the series have floors of their own, the lowest. */
static void add_floor(Trend *trend, const FacetItem *first, const FacetItem *end)
{
    const Factor *x = trend->x;
    double *least = memory_new(x->count, sizeof *least);
    bool begun = false;
    for (const FacetItem *item = first; item < end; item++) {
        double floor = fmin(item->row->floor,
                            trend->metric == METRIC_LIFETIME ? INFINITY : item->row->key.max_turns);
        if (item->x < x->count && item->row->floor > 0 && item->row->floor < UINT32_MAX)
            least[item->x] = least[item->x] > 0 ? fmin(least[item->x], floor) : floor;
    }
    for (size_t level = 0; level < x->count; level++) {
        if (least[level] == 0)
            continue;
        if (!begun)
            plot_series(&trend->plot, "floor (no game is shorter)", PLOT_GREY, STYLE_GUIDE);
        begun = true;
        for (int side = x->ordered ? 0 : -1; side <= !x->ordered; side += 2)
            plot_exact(&trend->plot, x->level[level].value + side / 2.0, least[level]);
    }
    free(least);
}

/* Only where it is near enough to matter. */
static void add_cap(Trend *trend, const FacetItem *first, const FacetItem *end)
{
    double cap = first->row->key.max_turns;
    bool reached = false;
    for (const FacetItem *item = first; item < end; item++) {
        if (item->row->key.max_turns != cap)
            return;
        reached |=
            item->row->censored > 0 && metric_figure(item->row, trend->metric).value > cap / 4;
    }
    if (!reached)
        return;
    Axis ends = trend->plot.x;
    axis_settle(&ends);
    Brief name = brief_printf("cap of %s turns", number_plain(cap).text);
    plot_series(&trend->plot, name.text, PLOT_GREY, STYLE_CAP);
    plot_exact(&trend->plot, ends.low, cap);
    plot_exact(&trend->plot, ends.high, cap);
}

static void add_panel(Trend *trend, const FacetItem *first, const FacetItem *end)
{
    for (const FacetItem *item = first; item < end; item++)
        add_item(trend, item);
    if (metrics[trend->metric].of_turns && !trend->facets.results->game->starts_full)
        add_floor(trend, first, end);
    if (metrics[trend->metric].of_turns && trend->metric != METRIC_LIFETIME)
        add_cap(trend, first, end);
    plot_misses(&trend->plot, first, end);
    if (trend->x->rule >= 0 && trend->x->ordered)
        strips_add_derived(&trend->plot, trend->x, first, end);
}

static void draw(Charts *charts, Metric metric, const Factor *x, const Factor *series,
                 uint32_t used)
{
    const Results *results = charts->results;
    Trend trend = {.facets = facets_start(results, facets_has_figure, metric), metric, x, series};
    Facets *facets = &trend.facets;
    facets_along(facets, x);
    facets_thin(facets, series);
    facets_arrange(facets, series, x, used, MOST_PANELS);
    bool has_line = false;
    for (size_t i = 0; i < facets->count; i++)
        has_line |= !facets->item[i].starts_series;
    if (has_line) {
        Chart *chart = charts_add(charts, "lines",
                                  brief_printf("%s-by-%s", metrics[metric].name, x->name).text);
        text_printf(&chart->title, "%s against %s", metric_title(results->game, metric), x->label);
        trend.plot = (Plot){chart, .x = {x->label, .factor = x}, .y = plot_axis(metric)};
        for (const FacetItem *item = facets->item; item < facets->item + facets->count; item++)
            if (item->starts_panel)
                add_panel(&trend, item, facets_panel_end(facets, item));
        if (metrics[metric].has_interval)
            text_add(&chart->notes, "Bars are 95% intervals; a short one hides behind its marker.");
        strips_add_note(&chart->notes, &trend.plot, results->game);
        plot_band(chart, &trend.plot.y, charts->options.band, metric);
        plot_finish(&trend.plot);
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
