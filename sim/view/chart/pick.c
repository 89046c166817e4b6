#include "sim/view/chart/pick.h"

#include <string.h>

#include "engine/memory.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/parameters.h"

/* The figures that say how a game went, as against those that explain it. */
static bool is_outcome(const Charts *charts, Metric metric)
{
    const Results *results = charts->results;
    const Game *game = results->game;
    return metric == METRIC_TURNS || metric == metric_of(game->skill) ||
           (charts->options.band.metrics >> metric & 1 && !results->target.metric) ||
           metric == metric_of(rules_difficulty(&results->rules)) ||
           (metric == METRIC_CLEARED && game->win) ||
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
    bool asked = charts->options.metrics != 0, outcome = asked || is_outcome(charts, metric);
    size_t before = charts->count;
    if (charts->options.x || !outcome || !is_scattered(results)) {
        add_trends(charts, metric, leading ? 2 : 1);
        bool lines = charts->count > before;
        if (outcome && leading && (asked || metric != METRIC_SCORE))
            add_maps(charts, metric);
        if (!outcome || (lines && (!results->pair_count || charts->options.brief)))
            return;
    }
    if (asked || metric != metric_of_target(results))
        intervals_add_rows(charts, metric, false);
}

/* The metrics that answer a sweep, the most telling first. */
static void add_answers(Charts *charts)
{
    const Results *results = charts->results;
    uint32_t done = 0;
    Metric answers[] = {metric_leading(results, &charts->options.band),
                        metric_best_of(results, rules_difficulty(&results->rules)),
                        metric_best_of(results, results->game->skill)};
    for (size_t i = 0; i < (results->pair_count ? 1 : COUNT_OF(answers)); i++) {
        if (!(done >> answers[i] & 1))
            add_metric(charts, answers[i], i == 0 && !results->pair_count);
        done |= UINT32_C(1) << answers[i];
    }
}

static void add_all(Charts *charts)
{
    const Results *results = charts->results;
    const ChartOptions *options = &charts->options;
    if (results->suite)
        suite_charts_add(charts);
    if (results->levels.count)
        difficulty_add(charts);
    if (!options->metrics || options->metrics >> metric_of(results->compared) & 1)
        intervals_add_pairs(charts);
    if (results->each && !options->metrics)
        balance_add(charts, factor_named(results, options->x));
    if (results->count == 0 || (results->each && !options->metrics && charts->count))
        return;
    if (!options->metrics && metric_of_target(results) < METRICS)
        intervals_add_rows(charts, metric_of_target(results), true);
    if (options->brief && !options->metrics)
        add_answers(charts);
    else
        for (Metric metric = 0; metric < METRICS; metric++)
            if (options->metrics ? options->metrics >> metric & 1 : is_outcome(charts, metric))
                add_metric(charts, metric, true);
    if (options->metrics)
        return;
    if (!options->x && (!options->brief || !results->game->starts_full))
        curves_add(charts, false);
    if (!options->x && (results->pair_count || results->factor_count == 1))
        cost_add(charts);
    for (Metric metric = METRIC_FULLNESS; metric < METRICS && !options->brief; metric++)
        if (metric != METRIC_SPAWN_CLEARS || !results->game->starts_full)
            add_metric(charts, metric, true);
    if (!options->x)
        curves_add(charts, true);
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

static void settle_band(const Results *results, Band *band)
{
    const TargetRow *target = &results->target;
    const LevelRows *levels = &results->levels;
    Metric metric = levels->count ? metric_named(levels->figure) : metric_of_target(results);
    if (metric < METRICS && !levels->count && csv_same_name(target->statistic, "median"))
        metric = metric == METRIC_TURNS ? METRIC_MEDIAN : METRICS;
    uint32_t own = metric < METRICS ? UINT32_C(1) << metric : 0;
    Measure measure = results->pair_count ? results->compared : rules_difficulty(&results->rules);
    if (!band->name && levels->count && levels->low <= levels->high)
        *band = (Band){"band", own, levels->low, levels->high};
    else if (!band->name && own && !levels->count)
        *band = (Band){"target", own, target->low, target->high};
    else if (band->name && !band->metrics)
        band->metrics =
            own ? own : 1U << metric_of(measure) | 1U << metric_best_of(results, measure);
}

bool charts_settle(const Results *results, ChartOptions *options, Error *error)
{
    bool banded = options->band.name != NULL;
    if (results->suite && (options->metrics || options->x || banded))
        return FAIL(error, "a suite's charts show its points, and take no --metric, --x or --band");
    settle_band(results, &options->band);
    if (results->levels.count) {
        Metric own = metric_named(results->levels.figure);
        if (own == METRICS)
            return FAIL(error, "band_figure is '%.40s', and should be cleared, score or left",
                        results->levels.figure);
        if (options->x || (options->metrics | options->band.metrics) & ~(UINT32_C(1) << own))
            return FAIL(error,
                        "these boards are rated by %s, so their chart takes no --x and no "
                        "other metric",
                        metrics[own].name);
        if (metrics[own].share && (options->band.low < 0 || options->band.high > 1))
            return FAIL(error, "a band of %s is a percentage, as in 20%%..40%%", metrics[own].name);
        return true;
    }
    for (Metric metric = 0; metric < METRICS; metric++) {
        bool compared = results->pair_count && metric == metric_of(results->compared);
        bool asked = options->metrics >> metric & 1,
             in_band = banded && options->band.metrics >> metric & 1;
        if ((in_band || (asked && !compared)) && !metric_is_known(results, metric))
            return FAIL(error, "--%s %s: no row has a figure in the column %s%s",
                        asked ? "metric" : "band", metrics[metric].name, metrics[metric].column,
                        metric == METRIC_LIFETIME   ? ", which needs a run with --lifetimes"
                        : metric == METRIC_STAGES   ? ", which needs rules with --stage-target"
                        : metric >= METRIC_FULLNESS ? ", which needs a sweep with --explain"
                                                    : "");
    }
    return !options->x || check_x(results, options->x, error);
}
