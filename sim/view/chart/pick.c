#include "sim/view/chart/pick.h"

#include <string.h>

#include "sim/view/chart/kinds.h"
#include "sim/view/chart/parameters.h"

/* The figures that say how a game went, as against those that explain it. */
static bool is_outcome(const Results *results, Metric metric)
{
    const Game *game = results->game;
    return metric == METRIC_TURNS || metric == metric_of(game->skill) ||
           metric == metric_of(game->difficulty) || (metric == METRIC_CLEARED && game->win) ||
           (results->pair_count && metric == metric_of(results->compared)) ||
           (metric == METRIC_LIFETIME && metric_is_known(results, metric));
}

static const Factor *factor_named(const Results *results, const char *name)
{
    for (const Factor *factor = results->factor;
         name && factor < results->factor + results->factor_count; factor++)
        if (factor->count > 1 &&
            (csv_same_name(name, factor->name) || csv_same_name(name, factor->label)))
            return factor;
    return NULL;
}

/* Whether a report may have one more chart of a kind that it began at chart number `since`. */
static bool has_room(const Charts *charts, size_t since, size_t most)
{
    return !charts->options.brief || charts->count - since < most;
}

/* --x, or else the first ordered flag, which is the size if that was swept, against each other. */
static void add_maps(Charts *charts, Metric metric)
{
    const Results *results = charts->results;
    const Factor *x = factor_named(results, charts->options.x);
    size_t before = charts->count;
    if (charts->options.x && !(x && x->ordered))
        return;
    for (const Factor *factor = results->factor; factor < factors_strategy(results); factor++)
        if (factor->ordered && !x)
            x = factor;
        else if (factor->ordered && factor != x && has_room(charts, before, 1))
            heat_add(charts, metric, x, factor);
}

/* A few rows picked from a large grid, as the winners of `tune` are, make no lines or maps. */
static bool is_scattered(const Results *results)
{
    double grid = 1;
    for (size_t i = 0; i < results->factor_count; i++)
        grid *= (double)results->factor[i].count;
    return results->count <= INTERVALS_MOST_ROWS && 2 * (double)results->count < grid &&
           (results->ranked || results->variant_count == 1);
}

/* A report gets the first `most` of them. */
static void add_trends(Charts *charts, Metric metric, size_t most)
{
    const Results *results = charts->results;
    const Factor *strategy = factors_strategy(results),
                 *x = factor_named(results, charts->options.x);
    size_t before = charts->count;
    bool has_ordered = false;
    for (const Factor *factor = results->factor; factor < strategy; factor++)
        has_ordered |= factor->ordered;
    if (x)
        trend_add(charts, metric, x);
    /* Variants side by side are better seen as the panels of another chart. */
    for (const Factor *factor = results->factor; !charts->options.x && factor < strategy; factor++)
        if ((factor->rule >= 0 || (factor->rule == FACTOR_VARIANT && !has_ordered)) &&
            has_room(charts, before, most))
            trend_add(charts, metric, factor);
    Index keys = {0};
    parameters_list(results, &keys);
    for (size_t i = 0; !x && i < keys.count && i < MAX_SETTINGS; i++)
        if (has_room(charts, before, most) &&
            (!charts->options.x || csv_same_name(charts->options.x, index_key(&keys, i))))
            trend_add_parameter(charts, metric, index_key(&keys, i));
    index_free(&keys);
}

/* A report's `leading` metric gets a second line chart and a map; the others get one chart. */
static void add_metric(Charts *charts, Metric metric, bool leading)
{
    const Results *results = charts->results;
    bool asked = charts->options.metrics != 0, outcome = asked || is_outcome(results, metric);
    size_t before = charts->count;
    if (charts->options.x || !outcome || !is_scattered(results)) {
        add_trends(charts, metric, leading ? 2 : 1);
        bool lines = charts->count > before;
        if (outcome && leading && (asked || metric != METRIC_SCORE))
            add_maps(charts, metric);
        if (!outcome || (lines && (!results->pair_count || charts->options.brief)))
            return;
    }
    if (asked || metric != intervals_target_metric(results))
        intervals_add_rows(charts, metric);
}

/* The metrics that answer a sweep, the most telling first. */
static void add_answers(Charts *charts)
{
    const Results *results = charts->results;
    bool cleared = false;
    for (size_t i = 0; i < results->count; i++)
        cleared |= results->row[i].cleared.value > 0;
    if (results->pair_count) {
        add_metric(charts, metric_best_of(results, results->compared), false);
        return;
    }
    if (cleared)
        add_metric(charts, METRIC_CLEARED, true);
    add_metric(charts, metric_best_of(results, results->game->difficulty), !cleared);
    if (results->game->skill != results->game->difficulty)
        add_metric(charts, metric_best_of(results, results->game->skill), false);
}

static void add_all(Charts *charts)
{
    const Results *results = charts->results;
    const ChartOptions *options = &charts->options;
    if (results->suite)
        suite_charts_add(charts);
    if (!options->metrics || options->metrics >> metric_of(results->compared) & 1)
        intervals_add_pairs(charts);
    if (results->count == 0)
        return;
    if (!options->metrics)
        intervals_add_target(charts);
    if (options->brief && !options->metrics)
        add_answers(charts);
    else
        for (Metric metric = 0; metric < METRICS; metric++)
            if (options->metrics ? options->metrics >> metric & 1 : is_outcome(results, metric))
                add_metric(charts, metric, true);
    if (options->metrics)
        return;
    if (!options->x && (!options->brief || game_is_survived(results->game)))
        curves_add_survival(charts);
    if (!options->x && (results->pair_count || results->factor_count == 1))
        cost_add(charts);
    for (Metric metric = METRIC_FULLNESS; metric < METRICS && !options->brief; metric++)
        if (metric != METRIC_SPAWN_CLEARS || results->game->spawns)
            add_metric(charts, metric, true);
    if (!options->x)
        curves_add_explained(charts);
}

void charts_pick(Charts *charts)
{
    add_all(charts);
    for (size_t i = 0; i < charts->count; i++)
        chart_finish(&charts->chart[i]);
}

static bool check_x(const Results *results, const char *x, Error *error)
{
    Index axes = {0};
    for (size_t i = 0; i < results->factor_count; i++)
        if (results->factor[i].count > 1)
            index_add(&axes, results->factor[i].name, strlen(results->factor[i].name));
    parameters_list(results, &axes);
    bool found = factor_named(results, x), derived = false;
    for (int rule = 0; results->game->params[rule].name; rule++)
        derived |=
            results->derived >> rule & 1 && csv_same_name(x, results->game->params[rule].name);
    error_format(error, "--x %.80s: that %s; %s", x,
                 derived ? "follows from other rules here, so it is no axis" : "was not swept",
                 axes.count ? "choose from" : "these rows have no axis");
    for (size_t i = 0; i < axes.count; i++) {
        found |= csv_same_name(x, index_key(&axes, i));
        error_append(error, "%s %.40s", i ? "," : "", index_key(&axes, i));
    }
    index_free(&axes);
    return found;
}

bool charts_check(const Results *results, const ChartOptions *options, Error *error)
{
    if (results->suite && (options->metrics || options->x))
        return FAIL(error, "a suite's charts show its points, and take no --metric or --x");
    for (Metric metric = 0; metric < METRICS; metric++) {
        bool compared = results->pair_count && metric == metric_of(results->compared);
        if (options->metrics >> metric & 1 && !compared && !metric_is_known(results, metric))
            return FAIL(error, "--metric %s: no row has a figure in the column %s%s",
                        metrics[metric].name, metrics[metric].column,
                        metric == METRIC_LIFETIME   ? ", which needs a run with --lifetimes"
                        : metric >= METRIC_FULLNESS ? ", which needs a sweep with --explain"
                                                    : "");
    }
    return !options->x || check_x(results, options->x, error);
}
