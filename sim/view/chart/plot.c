#include "sim/view/chart/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/view/chart/words.h"

/* Points, as in page.gp. */
enum { PANEL_GAP = 12 };

/* About the most points that the words take: on a page, and above and below each row of panels. */
enum { PAGE_WORDS = 130, PANEL_WORDS = 90 };

int plot_colour(const Factor *factor, size_t level)
{
    if (level == factor->count)
        return PLOT_BLACK;
    if (!factor->ordered || factor->count <= 3)
        return 1 + (int)(level % PLOT_DISTINCT);
    return PLOT_DISTINCT + 1 +
           (int)lround((double)level * (PLOT_RAMP - 1) / (double)(factor->count - 1));
}

size_t plot_columns(const Chart *chart, size_t panels)
{
    return chart_is_narrow(chart) || panels == 1 ? 1 : panels == 2 || panels == 4 ? 2 : 3;
}

double plot_height(Chart *chart, size_t panels, size_t columns, double wanted)
{
    const ChartOptions *options = chart->options;
    double rows = ceil((double)panels / (double)columns), height = wanted;
    if (options->height) {
        double aspect = (double)options->height / options->width;
        double least = strcmp(chart->script, "lines") == 0 ? 0.4 * wanted : 0.7 * wanted;
        chart->width =
            (int)fmax(chart->width, ceil((PAGE_WORDS + rows * (PANEL_WORDS + least)) / aspect));
        height = (chart->width * aspect - PAGE_WORDS) / rows - PANEL_WORDS;
    }
    chart_set(chart, "panel_height", height);
    return height;
}

Axis plot_axis(Metric metric)
{
    const MetricInfo *info = &metrics[metric];
    return (Axis){info->axis, info->share, !info->share, .from_zero = true,
                  .vast = metric == METRIC_LIFETIME};
}

Axis plot_target_axis(Metric metric, bool median)
{
    Axis axis = plot_axis(metric);
    if (median)
        axis.label = metric == METRIC_MOVES    ? "median moves"
                     : metric == METRIC_STAGES ? "median stages"
                                               : "median turns";
    return axis;
}

Band plot_target_band(const Charts *charts)
{
    const TargetRow *target = &charts->results->target;
    return charts->options.band.metrics >> metric_of_target(charts->results) & 1
               ? charts->options.band
               : (Band){"target", UINT32_MAX, target->low, target->high};
}

void plot_band(Chart *chart, Axis *axis, Band band, Metric metric)
{
    if (!(band.metrics >> metric & 1))
        return;
    Brief range = metric_range(metric, band.low, band.high);
    chart_set_text(chart, "band_text", brief_printf("%s: %s", band.name, range.text).text);
    chart_set(chart, "band_low", band.low);
    chart_set(chart, "band_high", band.high);
    axis_see(axis, axis_exact(band.high));
    axis_see(axis, axis_exact(band.low != 0 ? band.low : NAN));
}

void plot_note_compression(Chart *chart, const Axis *axis)
{
    if (axis->knee > 0)
        text_printf(&chart->notes, " Above %s the scale is compressed.",
                    number_power((int)lround(log10(axis->knee))).text);
}

double plot_grid(Chart *chart, size_t panels, size_t columns, double left, double right)
{
    double width = (chart->width - left - right + PANEL_GAP) / (double)columns - PANEL_GAP;
    chart_set(chart, "panels", (double)panels);
    chart_set(chart, "columns", (double)columns);
    chart_set(chart, "left", left);
    chart_set(chart, "panel_width", width);
    return width;
}

void plot_add_title(Chart *chart, const char *title, size_t columns)
{
    size_t most = (size_t)((chart->width - 60) / (5.2 * (double)columns));
    const char *rest = title;
    for (const char *comma = title; words_length(title) > most && (comma = strstr(comma, ", "));
         comma++)
        rest = rest == title || (size_t)(comma - title) <= most ? comma + 2 : rest;
    char *above = memory_printf("%.*s", (int)(rest - title) - (rest > title), title);
    chart_push_clipped(chart, "panel_above", above, most + 1);
    chart_push_clipped(chart, "panel_title", rest, most);
    free(above);
}

void plot_panel(Plot *plot, const char *title)
{
    plot->columns += !plot->columns;
    plot_add_title(plot->chart, title, plot->columns);
    chart_push(plot->chart, "panel_first", (double)plot->blocks + 1);
    if (plot->panels++ == 0)
        text_add(&plot->chart->data,
                 "# x, y, low and high end of its interval, 1 if at least, 2 if by "
                 "splitting, 3 if never\n");
}

void plot_series(Plot *plot, const char *name, int colour, SeriesStyle style)
{
    Chart *chart = plot->chart;
    if (plot->panels == 0)
        plot_panel(plot, "");
    size_t known = plot->series.count, series = index_add(&plot->series, name, strlen(name));
    if (series == known) {
        chart_push_clipped(chart, "key_text", name, 48);
        chart_push(chart, "key_colour", colour);
        chart_push(chart, "key_style", style);
    }
    chart_push(chart, "block_key", (double)series + 1);
    text_printf(&chart->data, "%s# panel %zu, series %zu\n", plot->blocks++ ? "\n\n" : "",
                plot->panels, series + 1);
}

void plot_item(Plot *plot, const Facets *facets, const FacetItem *item, const Factor *series,
               SeriesStyle style)
{
    if (item == facets->item)
        text_add(&plot->chart->about, facets->omitted.bytes);
    if (item->starts_panel) {
        char *title = facets_title(facets, item);
        plot->columns = plot_columns(plot->chart, facets->panels);
        plot_panel(plot, title);
        free(title);
    }
    if (item->starts_series)
        plot_series(plot, series->level[item->series].phrase, plot_colour(series, item->series),
                    style);
}

void plot_point(Plot *plot, double x, Estimate y, FigureKind kind)
{
    axis_see(&plot->x, axis_exact(x));
    axis_see(&plot->y, y);
    plot->has_kind[kind] = true;
    double numbers[] = {x, y.value, fmin(y.low, y.value), fmax(y.high, y.value), kind};
    chart_add_numbers(plot->chart, numbers, COUNT_OF(numbers));
}

void plot_exact(Plot *plot, double x, double y)
{
    plot_point(plot, x, axis_exact(y), KIND_PLAYED);
}

void plot_row(Plot *plot, const Summary *row, double x, Estimate y, FigureKind kind)
{
    for (int i = 0; i < 3; i++)
        if (i == 1 || results_is_missed(row))
            plot_point(plot, x, i == 1 ? y : axis_exact(NAN), i == 1 ? kind : KIND_PLAYED);
}

void plot_misses(Plot *plot, const FacetItem *first, const FacetItem *end)
{
    const Factor *x = plot->x.factor;
    for (const FacetItem *item = first; item < end; item++)
        if (results_is_missed(item->row) && item->x < x->count) {
            chart_push(plot->chart, "miss_panel", (double)plot->panels);
            chart_push(plot->chart, "miss_at", x->level[item->x].value);
        }
}

/* The key's words for each kind of point. */
static void write_kinds(const Plot *plot)
{
    static const char *const names[KINDS] = {"by_games", "at_least", "by_splitting", "by_proof"};
    static const char *const words[KINDS] = {"mean of whole games", "at least",
                                             "rare-event estimate", "proved endless"};
    bool mixed = plot->has_kind[KIND_AT_LEAST] || plot->has_kind[KIND_SPLITTING] ||
                 plot->has_kind[KIND_NEVER];
    if (!plot->y.vast && plot->has_kind[KIND_AT_LEAST])
        chart_set_text(plot->chart, "at_least", "at least (games reached the cap)");
    for (FigureKind kind = 0; plot->y.vast && mixed && kind < KINDS; kind++)
        if (plot->has_kind[kind])
            chart_set_text(plot->chart, names[kind], words[kind]);
    if (plot->y.vast)
        chart_set(plot->chart, "lifetimes", 1);
}

void plot_finish(Plot *plot)
{
    Chart *chart = plot->chart;
    size_t columns = plot->columns;
    double height = chart_is_narrow(chart) ? 150 : columns == 1 ? 230 : columns == 2 ? 170 : 120;
    double left = 0;
    for (size_t i = 0; i < plot->strips.count; i++)
        left = fmax(left, 14 + 4 * (double)words_length(index_key(&plot->strips, i)));
    height = plot->height > 0 && !chart_is_narrow(chart) ? plot->height : height;
    axis_settle(&plot->x);
    axis_settle(&plot->y);
    height = plot_height(chart, plot->panels, columns,
                         plot->y.vast && plot->y.log ? 1.5 * fmin(height, 180) : height);
    left = fmax(left, 28 + 5.2 * (double)axis_write(&plot->y, chart, 'y', height));
    double width = plot_grid(chart, plot->panels, columns, left, 14);
    axis_write(&plot->x, chart, 'x', width);
    chart_set(chart, "strips", (double)plot->strips.count);
    chart_push(chart, "panel_first", (double)plot->blocks + 1);
    write_kinds(plot);
    plot_note_compression(chart, &plot->y);
    index_free(&plot->series);
    index_free(&plot->strips);
}
