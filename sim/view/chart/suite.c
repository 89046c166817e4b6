/* The charts of a benchmark suite. */
#include <stdlib.h>

#include "sim/view/chart/caption.h"
#include "sim/view/chart/kinds.h"

static size_t entries_shown(const Results *results)
{
    return results->entry_count < MOST_SERIES ? results->entry_count : MOST_SERIES;
}

/* Starts the series of an entry, and returns its scores. */
static const SuiteScore *add_entry(Plot *plot, const Results *results, size_t entry,
                                   SeriesStyle style)
{
    Text name = {0};
    caption_add_entry(&name, results, &results->entry[entry]);
    if (plot->blocks == 0 && results->entry_count > MOST_SERIES)
        text_printf(&plot->chart->about, " Shown: the first %d of %zu strategies.", MOST_SERIES,
                    results->entry_count);
    plot_series(plot, name.bytes, 1 + (int)(entry % PLOT_DISTINCT), style);
    text_free(&name);
    return results->entry[entry].task;
}

static FigureKind kind_of(const SuiteScore *score)
{
    return score->kind == LIFETIME_BOUND ? KIND_AT_LEAST : KIND_PLAYED;
}

static void add_by_task(Charts *charts)
{
    const Results *results = charts->results;
    const Suite *suite = results->suite;
    Level levels[MAX_TASKS + 1];
    for (size_t task = 0; task <= suite->count; task++)
        levels[task] = (Level){(double)task, .tick = (char *)suite_task_name(suite, task)};
    Factor tasks = {.level = levels, .count = suite->count + 1};
    Plot plot = {charts_add(charts, "lines", "points-by-task"),
                 {"task", .factor = &tasks},
                 .y = {.label = "points"}};
    text_add(&plot.chart->title, "Points task by task");
    text_add(&plot.chart->notes, "Bars are 95% intervals.");
    axis_see(&plot.y, (Estimate){0, 0, 100});
    for (size_t i = 0; i < entries_shown(results); i++) {
        const SuiteScore *score = add_entry(&plot, results, i, STYLE_JOINED);
        for (size_t task = 0; task <= suite->count; task++) {
            if (task == suite->count) /* a gap in the line sets the mean of all tasks apart */
                plot_exact(&plot, (double)task, NAN);
            plot_point(&plot, (double)task, score[task].points, kind_of(&score[task]));
        }
    }
    plot_finish(&plot);
}

/* As in Agarwal and others (2021): a curve that lies above another is better at every threshold. */
static void add_profile(Charts *charts)
{
    const Results *results = charts->results;
    double least = NAN;
    for (size_t i = 0; i < entries_shown(results); i++)
        for (size_t task = 0; task < results->suite->count; task++)
            least = fmin(least, results->entry[i].task[task].points.value);
    if (isnan(least))
        return;
    Plot plot = {charts_add(charts, "lines", "performance-profile"),
                 {.label = "points"},
                 .y = {"tasks with more points", .share = true, .from_zero = true}};
    text_add(&plot.chart->title, "Performance profile");
    text_add(&plot.chart->notes, "A curve that lies to the right of another is better throughout. "
                                 "A lower bound counts at its value.");
    for (size_t i = 0; i < entries_shown(results); i++) {
        const SuiteScore *score = add_entry(&plot, results, i, STYLE_CURVE);
        double points[MAX_TASKS];
        size_t count = 0;
        for (size_t task = 0; task < results->suite->count; task++)
            if (!isnan(score[task].points.value))
                points[count++] = score[task].points.value;
        qsort(points, count, sizeof *points, factors_compare_values);
        plot_exact(&plot, fmin(0, least), count ? 1 : NAN);
        for (size_t step = 0; step < 2 * count; step++) {
            size_t above = count - (step + 1) / 2;
            plot_exact(&plot, points[step / 2], (double)above / (double)count);
        }
    }
    plot_finish(&plot);
}

static void add_by_cost(Charts *charts)
{
    const Results *results = charts->results;
    size_t shown = entries_shown(results);
    Plot plot = {0};
    for (size_t i = 0; i < shown; i++) {
        const SuiteScore *all = &results->entry[i].task[results->suite->count];
        if (isnan(points_cost(all) + all->points.value))
            continue;
        if (!plot.chart)
            plot = cost_start(charts, "points-by-cost", "Score",
                              (Axis){.label = "points on all tasks"});
        add_entry(&plot, results, i, STYLE_POINTS);
        cost_point(&plot, 1e6 * points_cost(all), all->points, kind_of(all));
    }
    if (!plot.chart)
        return;
    if (plot.blocks < shown)
        text_printf(&plot.chart->about, " Left out, with no known cost: %zu of %zu.",
                    shown - plot.blocks, shown);
    axis_see(&plot.y, (Estimate){0, 0, 100});
    cost_finish(&plot);
}

void suite_charts_add(Charts *charts)
{
    add_by_task(charts);
    add_profile(charts);
    add_by_cost(charts);
}
