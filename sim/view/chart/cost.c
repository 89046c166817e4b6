/* Strength against the time that a move takes. */
#include <float.h>
#include <math.h>

#include "sim/view/chart/kinds.h"

enum { MOST_NAMED = 8 };

Plot cost_start(Charts *charts, const char *name, const char *title, Axis strength)
{
    Chart *chart = charts_add(charts, "lines", name);
    text_printf(&chart->title, "%s against cost per move", title);
    text_add(&chart->notes, "Bars are 95% intervals. Times include the engine, and hold for the "
                            "machine of the run.");
    return (Plot){chart,
                  {"µs per move", .may_log = true, .eager_log = true, .from_zero = true},
                  .y = strength};
}

void cost_point(Plot *plot, double microseconds, Estimate strength, FigureKind kind)
{
    chart_push(plot->chart, "point_x", microseconds);
    chart_push(plot->chart, "point_y", fmin(strength.value, DBL_MAX / 2));
    plot_point(plot, microseconds, strength, kind);
}

void cost_finish(Plot *plot)
{
    chart_set(plot->chart, "named_points",
              plot->panels == 1 && plot->blocks == plot->series.count &&
                  plot->blocks <= MOST_NAMED);
    plot_finish(plot);
}

static bool has_cost(const Summary *row, Metric metric)
{
    return row->ns_per_move > 0 && facets_has_figure(row, metric);
}

void cost_add(Charts *charts)
{
    const Results *results = charts->results;
    const Factor *series = factors_strategy(results);
    Metric metric =
        metric_best_of(results, results->pair_count ? results->compared : results_skill(results));
    Facets facets = facets_start(results, has_cost, metric);
    facets_thin(&facets, series);
    facets_arrange(&facets, series, NULL, factor_bit(results, series), MOST_PANELS);
    if (facets.count > facets.panels) {
        Plot plot = cost_start(charts, "strength-by-cost", "Strength", plot_axis(metric));
        plot.y.from_zero = metrics[metric].of_turns;
        for (const FacetItem *item = facets.item; item < facets.item + facets.count; item++) {
            plot_item(&plot, &facets, item, series, STYLE_POINTS);
            cost_point(&plot, item->row->ns_per_move / 1000, metric_figure(item->row, metric),
                       metric_kind(item->row, metric));
        }
        plot_band(plot.chart, &plot.y, charts->options.band, metric);
        cost_finish(&plot);
    }
    facets_free(&facets);
}
