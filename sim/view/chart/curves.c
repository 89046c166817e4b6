/* What happens turn by turn: a curve per strategy, and a panel per rule set. */
#include <math.h>

#include "sim/view/chart/kinds.h"

/* A curve has about this many points at most. */
enum { SURVIVAL_STEPS = 300, BINS = 80 };

/* Curves weigh more than points, so a report has fewer panels of them. */
enum { BRIEF_PANELS = 3 };

/* Less than this says more about chance than about the game. */
enum { ENOUGH_GAMES = 10, ENOUGH_CLEARS = 200 };

typedef enum { SURVIVAL, FULLNESS, DEATH_RATE, LEGAL_MOVES, SPAWN_CLEARS } Topic;

static const struct {
    const char *file, *title, *axis;
} topics[] = {
    [SURVIVAL] = {"survival-curves", "Survival curves", "games still going"},
    [FULLNESS] = {"fullness-by-turn", "How full the grid is, turn by turn", "cells occupied"},
    [DEATH_RATE] = {"death-rate-by-turn", "Death rate, turn by turn", "deaths per turn"},
    [LEGAL_MOVES] = {"legal-moves-by-turn", "Legal moves, turn by turn", "mean legal moves"},
    [SPAWN_CLEARS] = {"spawn-clears-by-turn", "Clears made by spawns, turn by turn",
                      "share of clears"},
};

/* Only the cap censors, so the share alive is a plain proportion. */
static void add_survival(Plot *plot, const Summary *row, double first_turn)
{
    Estimate drawn = estimate_share(summary_counted(row), summary_counted(row));
    plot_point(plot, first_turn, drawn, KIND_PLAYED);
    for (size_t i = 0; i < row->survival_count; i++) {
        const SurvivalRow *step = &row->survival[i];
        Estimate share = estimate_share(survival_alive(step), summary_counted(row));
        Estimate before =
            i ? estimate_share(survival_alive(step - 1), summary_counted(row)) : drawn;
        bool last = i + 1 == row->survival_count;
        if (!last && i > 0 && drawn.value - share.value < 1.0 / SURVIVAL_STEPS)
            continue;
        plot_point(plot, fmax(first_turn, step->turn), before, KIND_PLAYED);
        plot_point(plot, fmax(first_turn, step->turn), share,
                   last && survival_alive(step) > 0 ? KIND_AT_LEAST : KIND_PLAYED);
        drawn = share;
    }
}

typedef struct {
    double hits, trials, turns, turn_sum;
} TurnBin;

static void bin_add(TurnBin *bin, const ExplainRow *span, Topic topic)
{
    const double hits[] = {[FULLNESS] = span->fullness * span->turns,
                           [DEATH_RATE] = span->deaths,
                           [LEGAL_MOVES] = span->legal_moves * span->turns,
                           [SPAWN_CLEARS] = span->spawn_clears};
    if (isnan(hits[topic]))
        return;
    bin->hits += hits[topic];
    bin->trials += topic == SPAWN_CLEARS ? span->clears : span->turns;
    bin->turns += span->turns;
    bin->turn_sum += span->turns * (span->first + span->last) / 2;
}

/* A bin that is all of its curve is drawn level, over its turns. */
static void plot_bin(Plot *plot, const TurnBin *bin, Topic topic, double whole_curve_until)
{
    Estimate figure = topic == DEATH_RATE
                          ? estimate_share(fmin(bin->hits, bin->trials), bin->trials)
                          : axis_exact(bin->hits / bin->trials);
    if (whole_curve_until > 0)
        plot_point(plot, 1, figure, KIND_PLAYED);
    plot_point(plot, fmax(1, fmax(whole_curve_until, bin->turn_sum / bin->turns)), figure,
               KIND_PLAYED);
}

/* The spans in which enough games are still going. */
static const ExplainRow *end_of_spans(const Summary *row)
{
    const ExplainRow *end = row->explain + row->explain_count;
    double fewest = fmin(ENOUGH_GAMES, summary_counted(row) / 2);
    while (end > row->explain + 1 && end[-1].turns < fewest * (end[-1].last - end[-1].first + 1))
        end--;
    return end;
}

/* Bins neighbouring turns, more of them as the game goes on. With no plot, only counts. */
static size_t add_binned(Plot *plot, const Summary *row, Topic topic)
{
    const ExplainRow *end = end_of_spans(row);
    double start = 0, growth = pow(end[-1].last + 1, 1.0 / BINS);
    double enough = topic == SPAWN_CLEARS ? ENOUGH_CLEARS : summary_counted(row) / 2;
    size_t points = 0;
    TurnBin bin = {0}, held = {0};
    for (const ExplainRow *span = row->explain; span < end; span++) {
        bin_add(&bin, span, topic);
        bool ready = span + 1 < end ? bin.trials >= enough && span->last + 1 >= start * growth
                                    : points == 0 || bin.trials >= enough / 3;
        if (!ready || bin.trials == 0 || bin.turns == 0)
            continue;
        if (plot && points > 0)
            plot_bin(plot, &held, topic, 0);
        points++;
        held = bin;
        bin = (TurnBin){0};
        start = span->last + 1;
    }
    if (plot && points > 0)
        plot_bin(plot, &held, topic, points == 1 ? start - 1 : 0);
    return points;
}

/* The topic travels as facets_start's metric. */
static bool has_curve(const Summary *row, Metric topic)
{
    if ((Topic)topic == SURVIVAL)
        return row->survival_count > 0 && summary_counted(row) > 0;
    return row->explain_count > 0 && add_binned(NULL, row, (Topic)topic) > 0;
}

/* Curves of very different lengths need a logarithmic axis, which starts near the first death. */
static double choose_start(const Facets *facets, Topic topic)
{
    double earliest = INFINITY, shortest = INFINITY, longest = 0;
    for (size_t i = 0; i < facets->count; i++) {
        const Summary *row = facets->item[i].row;
        double last = topic == SURVIVAL ? row->survival[row->survival_count - 1].turn
                                        : row->explain[row->explain_count - 1].last;
        earliest = fmin(earliest, topic == SURVIVAL ? row->survival->turn : 1);
        shortest = fmin(shortest, metric_figure(row, METRIC_TURNS).value);
        longest = fmax(longest, last);
    }
    return longest > 20 * fmax(1, shortest) ? fmax(1, floor(earliest * 0.7)) : 0;
}

static void draw(Charts *charts, Facets *facets, const Factor *series, Topic topic)
{
    Chart *chart = charts_add(charts, "lines", topics[topic].file);
    bool ending = topic == DEATH_RATE && !rules_are_survived(&charts->results->rules);
    text_add(&chart->title, ending ? "Games that end, turn by turn" : topics[topic].title);
    double start = choose_start(facets, topic);
    Plot plot = {
        chart,
        .x = {"turn", .may_log = start > 0, .from_zero = true, .whole = true},
        .y = {ending ? "endings per turn" : topics[topic].axis, .share = topic != LEGAL_MOVES,
              .may_log = topic == LEGAL_MOVES, .from_zero = true},
    };
    for (const FacetItem *item = facets->item; item < facets->item + facets->count; item++) {
        plot_item(&plot, facets, item, series, STYLE_CURVE);
        if (topic == SURVIVAL)
            add_survival(&plot, item->row, start);
        else
            add_binned(&plot, item->row, topic);
    }
    plot_finish(&plot);
    if (topic == SURVIVAL || topic == DEATH_RATE)
        text_add(&chart->notes, "Bands are 95% intervals, turn by turn. ");
    if (topic != SURVIVAL)
        text_add(&chart->notes, "Over the games still going, while ten or more are. Turns with "
                                "little data are pooled.");
}

void curves_add(Charts *charts, bool explained)
{
    const Results *results = charts->results;
    const Factor *series = facets_series_factor(results, NULL);
    Topic last = !explained ? SURVIVAL : results->game->starts_full ? LEGAL_MOVES : SPAWN_CLEARS;
    for (Topic topic = explained ? FULLNESS : SURVIVAL; topic <= last; topic++) {
        Facets facets = facets_start(results, has_curve, (Metric)topic);
        facets_thin(&facets, series);
        facets_arrange(&facets, series, NULL, factor_bit(results, series),
                       charts->options.brief ? BRIEF_PANELS : MOST_PANELS);
        if (facets.count > 0)
            draw(charts, &facets, series, topic);
        facets_free(&facets);
    }
}
