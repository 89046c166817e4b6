/* Named rows, each with an estimate and its interval, for scripts/gnuplot/intervals.gp. */
#include <math.h>

#include "engine/memory.h"
#include "sim/results/verdict.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/verdicts.h"
#include "sim/view/chart/words.h"

enum { AT_MOST = -1 };

typedef struct {
    Chart *chart;
    Axis axis;
    size_t count;
    bool one_ended; /* some row is a bound */
    bool two_lines; /* some remark stands under its name */
    size_t longest_name, longest_remark;
    Text name, remark; /* of the row that is being put together */
} ForestPlot;

static void push_clipped(Chart *chart, const char *array, Text *text, size_t most, size_t *longest)
{
    size_t length = chart_push_clipped(chart, array, text_string(text), most);
    *longest = length > *longest ? length : *longest;
    text_clear(text);
}

/* `kind` is a FigureKind, or AT_MOST. */
static void add_row(ForestPlot *forest, Estimate figure, int kind, int colour)
{
    Chart *chart = forest->chart;
    bool narrow = chart_is_narrow(chart);
    if (forest->count == 0)
        text_add(&chart->data,
                 "# row, value, low and high end, 1 if at least, -1 if at most, 2 if by "
                 "splitting, 3 if never; colour\n");
    /* A narrow chart has a long remark under the name. */
    bool under = narrow && words_length(text_string(&forest->remark)) > 20;
    forest->two_lines |= under;
    push_clipped(chart, "row_name", &forest->name, narrow ? 56 : 48, &forest->longest_name);
    chart_push(chart, "remark_under", under);
    push_clipped(chart, "row_remark", &forest->remark, under ? 56 : 42,
                 under ? &(size_t){0} : &forest->longest_remark);
    axis_see(&forest->axis, figure);
    forest->one_ended |= kind == AT_MOST || kind == KIND_AT_LEAST;
    double numbers[] = {
        (double)++forest->count,         figure.value, fmin(figure.low, figure.value),
        fmax(figure.high, figure.value), kind,         colour};
    chart_add_numbers(chart, numbers, COUNT_OF(numbers));
}

/* On a narrow chart each name stands above its row. */
static void finish(ForestPlot *forest, double reference, size_t offered)
{
    Chart *chart = forest->chart;
    bool narrow = chart_is_narrow(chart);
    axis_see(&forest->axis, axis_exact(reference));
    axis_settle(&forest->axis);
    double row_height = forest->two_lines ? 40 : narrow ? 26 : 16;
    plot_height(chart, 1, 1, row_height * ((double)forest->count + 0.4));
    double width = plot_grid(chart, 1, 1, narrow ? 12 : 18 + 4.7 * (double)forest->longest_name,
                             16 + 4.7 * (double)forest->longest_remark);
    axis_write(&forest->axis, chart, 'x', width);
    plot_note_compression(chart, &forest->axis);
    chart_set(chart, "names_above", narrow);
    chart_set(chart, "reference", reference);
    if (offered > forest->count)
        text_printf(&chart->about, " Shown: the first %zu of %zu rows.", forest->count, offered);
    text_free(&forest->name);
    text_free(&forest->remark);
}

/* Where `tune` aimed at a median, that stands for the mean; of turns, with the middle 80%. */
static Estimate row_figure(const Summary *row, Metric metric, bool median, FigureKind *kind)
{
    *kind = metric_kind(row, median ? METRIC_MEDIAN : metric);
    if (!median)
        return metric_figure(row, metric);
    if (metric != METRIC_TURNS) {
        *kind = KIND_PLAYED;
        return axis_exact(row->target.value);
    }
    return (Estimate){metric_figure(row, METRIC_MEDIAN).value, metric_figure(row, METRIC_P10).value,
                      metric_figure(row, METRIC_P90).value};
}

/* A row's name is its rules, and its colour its strategy's. */
void intervals_add_rows(Charts *charts, Metric metric, bool target)
{
    const Results *results = charts->results;
    const Factor *strategy = factors_strategy(results);
    bool median = target && csv_same_name(results->target.statistic, "median");
    Chart *chart =
        charts_add(charts, "intervals", brief_printf("%s-intervals", metrics[metric].name).text);
    ForestPlot forest = {chart, .axis = plot_target_axis(metric, median)};
    words_add_capital(&chart->title,
                      target ? forest.axis.label : metric_title(results->game, metric));
    text_add(&chart->title, target ? " against the target" : "");
    double floor = results->row->floor;
    for (size_t i = 0; i < results->count && i < INTERVALS_MOST_ROWS; i++) {
        const Summary *row = &results->row[i];
        FigureKind kind;
        Estimate figure = row_figure(row, metric, median, &kind);
        if (isnan(figure.value))
            text_add(&forest.remark, summary_counted(row) == 0 ? "all forfeited" : "no figure");
        else if (kind == KIND_NEVER)
            text_add(&forest.remark, "proved endless");
        else
            text_add(&forest.remark, metric_value(metric, figure.value, kind, false).text);
        factors_add_name(&forest.name, results, row);
        add_row(&forest, figure, (int)kind, plot_colour(strategy, strategy->of[i]));
        floor = row->floor == floor ? floor : NAN;
    }
    bool has_floor =
        metrics[metric].of_turns && !results->game->starts_full && floor > 0 && floor < UINT32_MAX;
    text_printf(&chart->notes, "%s%s%s",
                median && metric == METRIC_TURNS
                    ? "Bars hold the middle 80% of the games, as far as the cap shows them."
                : !median && metrics[metric].has_interval ? "Bars are 95% intervals."
                                                          : "",
                metric == METRIC_LIFETIME ? " A hollow circle is a rare-event estimate." : "",
                has_floor ? " The dashed line is the floor: no game is shorter." : "");
    plot_band(chart, &forest.axis, target ? plot_target_band(charts) : charts->options.band,
              metric);
    finish(&forest, has_floor ? fmin(floor, results->row->key.max_turns) : NAN, results->count);
}

/* Under the cap, only one end of the interval may be known, which sets `bound`. An endless side has
 * no point. */
static Estimate pair_figure(const PairRow *pair, bool ratios, int *bound)
{
    Estimate figure = ratios ? pair->ratio : pair->difference;
    *bound = 0;
    if (isinf(pair->difference.value))
        return axis_exact(NAN);
    if (!isnan(figure.value) && !(ratios && figure.value == 0))
        return figure;
    bool has_low = ratios ? figure.low > 0 : !isnan(figure.low);
    *bound = has_low - !isnan(figure.high);
    return axis_exact(*bound > 0 ? figure.low : *bound < 0 ? figure.high : NAN);
}

static void add_pair_chart(Charts *charts, bool ratios)
{
    const Results *results = charts->results;
    Chart *chart = charts_add(charts, "intervals", ratios ? "ratios" : "differences");
    text_printf(&chart->title, "%s of %s, pair by pair", ratios ? "Ratio" : "Difference",
                metrics[metric_of(results->compared)].axis);
    ForestPlot forest = {chart, .axis = {ratios ? "first ÷ second" : "first − second",
                                         .may_log = ratios, .eager_log = true}};
    uint32_t varying = verdicts_varying(results);
    for (const PairRow *pair = results->pair; pair < results->pair + results->pair_count; pair++) {
        if (forest.count == INTERVALS_MOST_ROWS)
            break;
        verdicts_add_pair(&forest.name, results, pair, varying);
        verdict_add(&forest.remark, results->game, results->compared, pair);
        int bound;
        Estimate figure = pair_figure(pair, ratios, &bound);
        text_add(&forest.remark, isinf(pair->difference.value) ? " (endless)" : "");
        add_row(&forest, figure, bound, verdict_has_winner(pair) ? 1 : PLOT_GREY);
    }
    text_add(&chart->notes, "Bars are 95% intervals, corrected for the number of pairs. At the "
                            "dashed line the two are equal.");
    if (forest.one_ended)
        text_add(&chart->notes, " △ is at least, ▽ at most.");
    verdicts_add_notes(&chart->notes, results);
    finish(&forest, ratios, results->pair_count);
}

/* A chart without a point is left out, unless it names an endless side or is all that there is. */
void intervals_add_pairs(Charts *charts)
{
    const Results *results = charts->results;
    for (int ratios = 0; ratios < 2; ratios++) {
        bool shown = false;
        for (const PairRow *pair = results->pair;
             pair && pair < results->pair + results->pair_count; pair++)
            shown |= !isnan(pair_figure(pair, ratios, &(int){0}).value) ||
                     (!ratios && (isinf(pair->difference.value) || results->count == 0));
        if (shown)
            add_pair_chart(charts, ratios);
    }
}
