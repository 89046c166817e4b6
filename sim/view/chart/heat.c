/* A metric over two swept flags, for scripts/gnuplot/heat.gp. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/results/variants.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/words.h"

enum { MOST_MAPS = 6, MOST_LEVELS = 64 };

typedef struct {
    Metric metric;
    const Factor *x, *y;
    const Band *band; /* NULL unless it is about the metric */
    Axis scale;       /* the same for every strategy */
} HeatMap;

/* The cells in the band; without one, those where each swept rule has its formula's value. */
static bool is_outlined(const HeatMap *heat, const Summary *row)
{
    if (heat->band)
        return metric_in_band(row, heat->metric, heat->band);
    const Rules *rules = &row->key.rules;
    bool any = false;
    const int pair[] = {heat->x->rule, heat->y->rule};
    for (int i = 0; i < 2; i++) {
        if (!rules->game->params[pair[i]].formula)
            continue;
        if (variants_own_value(rules, pair[i]) != rules->value[pair[i]])
            return false;
        any = true;
    }
    return any;
}

static void add_cell(Chart *chart, const HeatMap *heat, const FacetItem *item, double cell_width)
{
    double value = metric_figure(item->row, heat->metric).value;
    FigureKind kind = metric_kind(item->row, heat->metric);
    bool at_least = kind == KIND_AT_LEAST;
    int digits = cell_width < 34 ? 2 : 3;
    double shown = fabs(value) < 0.005 ? 0 : at_least ? number_floor(value, digits) : value;
    const char *sign = at_least                 ? "≥"
                       : kind == KIND_SPLITTING ? "≈"
                       : kind == KIND_NEVER     ? "∞"
                                                : "";
    Brief number = metrics[heat->metric].share
                       ? number_share(value < 0.0005 ? 0 : value, value < 0.01 ? 1 : 2)
                       : number_short(shown, digits);
    text_printf(&chart->data, "%zu %zu %.9g %d %d %d \"%s%s\"\n", item->x, item->series, value,
                (int)kind, is_outlined(heat, item->row), axis_share(&heat->scale, value) < 0.55,
                sign, cell_width >= 19 && kind != KIND_NEVER ? number.text : "");
}

/* Cells stand evenly apart, whatever their values. */
static void write_levels(Chart *chart, const Factor *factor, char name, double length)
{
    Factor even = *factor;
    even.level = memory_new(factor->count, sizeof *even.level);
    for (size_t i = 0; i < factor->count; i++)
        even.level[i] = (Level){(double)i, factor->level[i].tick, NULL};
    Axis axis = {factor->label, .factor = &even};
    axis_settle(&axis);
    axis_write(&axis, chart, name, length);
    free(even.level);
}

static void add_notes(Chart *chart, const HeatMap *heat, const Facets *facets)
{
    bool outlined = false, has_kind[KINDS] = {false};
    for (size_t i = 0; i < facets->count; i++) {
        outlined |= is_outlined(heat, facets->item[i].row);
        has_kind[metric_kind(facets->item[i].row, heat->metric)] = true;
    }
    if (heat->band)
        text_printf(&chart->notes, "%s %s. ", outlined ? "Outlined:" : "No cell has",
                    metric_range(heat->metric, heat->band->low, heat->band->high).text);
    else if (outlined)
        text_add(&chart->notes, "Outlined: the cells that the preset's own formula gives. ");
    if (has_kind[KIND_AT_LEAST])
        text_add(&chart->notes, heat->scale.vast ? "≥ means at least. "
                                                 : "≥ means at least: games reached the cap. ");
    if (has_kind[KIND_SPLITTING])
        text_add(&chart->notes, "≈ marks a rare-event estimate. ");
    if (has_kind[KIND_NEVER])
        text_add(&chart->notes, "∞: proved endless. ");
    if (facets->count < facets->panels * heat->x->count * heat->y->count)
        text_add(&chart->notes, "Blank: no figure.");
    plot_note_compression(chart, &heat->scale);
    text_add(&chart->about, facets->omitted.bytes);
}

static void add_map(Charts *charts, const HeatMap *heat, const Facets *facets, const char *strategy)
{
    const Factor *x = heat->x, *y = heat->y;
    Brief name =
        brief_printf("%s-map-%s-%s-%.40s", metrics[heat->metric].name, x->name, y->name, strategy);
    Chart *chart = charts_add(charts, "heat", name.text);
    text_printf(&chart->title,
                "%s by %s and %s: ", metric_title(charts->results->game, heat->metric), x->label,
                y->label);
    words_add_clipped(&chart->title, strategy, 60);
    size_t columns = plot_columns(chart, facets->panels);
    while (columns > 1 && (double)(columns * x->count) * 23 > chart->width - 110)
        columns--;
    double right = chart_is_narrow(chart) ? 52 : 66;
    double cell_height =
        fmin(26, fmax(12, 0.75 * (chart->width - 40 - right) / (double)(columns * x->count)));
    double height =
        plot_height(chart, facets->panels, columns, fmax(110, (double)y->count * cell_height));
    double width = plot_grid(chart, facets->panels, columns, 40, right);
    double cell_width = width / (double)x->count;
    chart_set(chart, "cell_font", cell_width < 23 ? 5.5 : cell_width < 27 ? 6.5 : 7.5);
    write_levels(chart, x, 'x', width);
    write_levels(chart, y, 'y', height);
    axis_write(&heat->scale, chart, 'z', height);
    text_add(&chart->data, "# column, row, value; 1 if at least, 2 if by splitting, 3 if never; "
                           "1 if outlined, if dark; text\n");
    for (const FacetItem *item = facets->item; item < facets->item + facets->count; item++) {
        if (item->starts_panel) {
            text_add(&chart->data, item > facets->item ? "\n\n" : "");
            char *title = facets_title(facets, item);
            plot_add_title(chart, title, columns);
            free(title);
        }
        add_cell(chart, heat, item, cell_width);
    }
    add_notes(chart, heat, facets);
}

/* Rows from sweeps that were joined may vary in two rules without crossing them. Unless the run
 * file vouches for one sweep, a map must fill most of its cells. */
static bool is_map(const Facets *facets)
{
    bool has_x[MOST_LEVELS] = {false}, has_y[MOST_LEVELS] = {false};
    size_t columns = 0, rows = 0;
    for (const FacetItem *item = facets->item; item < facets->item + facets->count; item++) {
        columns += !has_x[item->x], rows += !has_y[item->series];
        has_x[item->x] = has_y[item->series] = true;
    }
    return facets->count > facets->panels &&
           (facets->results->command || facets->results->ranked ||
            (columns > 1 && rows > 1 && 2 * facets->count > facets->panels * columns * rows));
}

/* The level of the strategy that does best over all rule sets, on a roughly logarithmic scale. */
static size_t strongest(const Results *results)
{
    const Factor *strategy = factors_strategy(results);
    Metric metric = metric_best_of(results, results_skill(results));
    double *sum = memory_new(strategy->count, sizeof *sum);
    for (size_t i = 0; i < results->count; i++) {
        double value = metric_figure(&results->row[i], metric).value;
        sum[strategy->of[i]] += isnan(value) ? 0 : asinh(fmin(value, 1e300));
    }
    size_t best = 0;
    for (size_t level = 0; level < strategy->count; level++)
        best = sum[level] >= sum[best] ? level : best;
    free(sum);
    return best;
}

void heat_add(Charts *charts, Metric metric, const Factor *x, const Factor *y)
{
    const Results *results = charts->results;
    const Factor *strategy = factors_strategy(results);
    uint32_t used = factor_bit(results, x) | factor_bit(results, y) | factor_bit(results, strategy);
    if (x->count > MOST_LEVELS || y->count > MOST_LEVELS)
        return;
    const Band *band = &charts->options.band;
    HeatMap heat = {metric, x, y, band->metrics >> metric & 1 ? band : NULL, plot_axis(metric)};
    heat.scale.tight = true;
    heat.scale.from_zero = metrics[metric].share;
    for (size_t i = 0; i < results->count; i++)
        axis_see(&heat.scale, axis_exact(metric_figure(&results->row[i], metric).value));
    axis_settle(&heat.scale);
    bool brief = charts->options.brief;
    size_t stride = brief ? strategy->count : (strategy->count + MOST_MAPS - 1) / MOST_MAPS;
    for (size_t level = brief ? strongest(results) : 0; level < strategy->count; level += stride) {
        Facets facets = facets_start(results, facets_has_figure, metric);
        facets_only(&facets, strategy, level);
        facets_along(&facets, x);
        facets_along(&facets, y);
        facets_arrange(&facets, y, x, used, MOST_MAPS);
        if (is_map(&facets))
            add_map(charts, &heat, &facets, strategy->level[level].tick);
        facets_free(&facets);
    }
}
