/* The boards of `levels` on one curve: a campaign in its order, others from the easiest. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/view/chart/kinds.h"

/* More boards than the first make a curve without markers, of as many points as the second. */
enum { MOST_MARKERS = 120, MOST_POINTS = 500 };

typedef struct {
    double order;
    const LevelRow *row;
} Place;

static int compare_places(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->row > b->row) - (a->row < b->row);
}

static void add_strips(Plot *plot, const Game *game, const Place *places, size_t count)
{
    Factor x = {.level = memory_new(count, sizeof *x.level), .count = count};
    Text *values = memory_new(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        x.level[i].value = places[i].order;
        text_add_real(&values[i], places[i].row->symbols);
    }
    strips_add(plot, factors_rule_word(game, RULE_SYMBOLS), &x, values, STRIP_RUNS);
    for (size_t i = 0; i < count; i++) {
        const LevelRow *row = places[i].row;
        text_add_real(&values[i], row->width);
        if (row->height != row->width)
            text_printf(&values[i], "×%.0f", row->height);
    }
    strips_add(plot, "size", &x, values, STRIP_RUNS);
    free(values);
    free(x.level);
}

void difficulty_add(Charts *charts)
{
    const LevelRows *levels = &charts->results->levels;
    Metric metric = metric_named(levels->figure);
    size_t count = levels->count, stride = (count + MOST_POINTS - 1) / MOST_POINTS;
    bool campaign = true, goals = false;
    for (size_t i = 0; i < count; i++) {
        campaign &= !isnan(levels->row[i].level);
        goals |= !isnan(levels->row[i].goal);
    }
    Place *places = memory_new(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        const LevelRow *row = &levels->row[i];
        double hardness = metric == METRIC_LEFT ? row->figure.value : -row->figure.value;
        places[i] = (Place){campaign ? row->level : fmin(hardness, INFINITY), row};
    }
    qsort(places, count, sizeof *places, compare_places);
    for (size_t i = 0; !campaign && i < count; i++)
        places[i].order = (double)i + 1;

    Chart *chart = charts_add(charts, "lines", "difficulty-curve");
    text_add(&chart->title, campaign ? "Difficulty, level by level" : "Difficulty, board by board");
    Plot plot = {chart,
                 {campaign ? "level" : "boards, from the easiest", .whole = true, .tight = true},
                 .y = plot_axis(metric)};
    plot.y.label = metric == METRIC_CLEARED ? "games that clear the board" : plot.y.label;
    axis_see(&plot.x, axis_exact(places->order - 0.5));
    axis_see(&plot.x, axis_exact(places[count - 1].order + 0.5));
    plot_series(&plot, levels->judge, 1, count > MOST_MARKERS ? STYLE_CURVE : STYLE_JOINED);
    for (size_t i = 0; i < count; i++)
        if (i % stride == 0 || i == count - 1)
            plot_point(&plot, places[i].order, places[i].row->figure, KIND_PLAYED);
    if (goals)
        plot_series(&plot, "even slope", PLOT_GREY, STYLE_GUIDE);
    for (size_t i = 0; goals && i < count; i++)
        if (i % stride == 0 || i == count - 1)
            plot_exact(&plot, places[i].order, places[i].row->goal);
    if (campaign && count <= MOST_POINTS)
        add_strips(&plot, charts->results->game, places, count);
    text_add(&chart->notes, count > MOST_MARKERS
                                ? "The shade around the curve is each board's 95% interval."
                                : "Bars are 95% intervals.");
    plot_band(chart, &plot.y, charts->options.band, metric);
    plot_finish(&plot);
    free(places);
}
