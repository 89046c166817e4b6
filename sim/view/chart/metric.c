#include "sim/view/chart/metric.h"

#include <math.h>

#define ESTIMATE(field) offsetof(Summary, field), .has_interval = true
#define NUMBER(field) .offset = offsetof(Summary, field)

const MetricInfo metrics[METRICS] = {
    [METRIC_LIFETIME] = {"lifetime", "lifetime", "Lifetime", "expected turns", " turns",
                         ESTIMATE(lifetime), .of_turns = true},
    [METRIC_STAGES] = {"stages", "stages_mean", "Stages", "mean stages", " stages",
                       ESTIMATE(mean[MEASURE_STAGES]), .grows = true},
    [METRIC_TURNS] = {"turns", "turns_mean", NULL, "mean turns", " turns",
                      ESTIMATE(mean[MEASURE_TURNS]), .grows = true, .of_turns = true},
    [METRIC_MEDIAN] = {"median", "turns_median", "Median game", "median turns", " turns",
                       NUMBER(median), .of_turns = true},
    [METRIC_P10] = {"p10", "turns_p10", "Short games", "turns, 10th percentile", " turns",
                    NUMBER(p10), .of_turns = true},
    [METRIC_P90] = {"p90", "turns_p90", "Long games", "turns, 90th percentile", " turns",
                    NUMBER(p90), .of_turns = true},
    [METRIC_PER_DEATH] = {"per-death", "turns_per_death", "Turns per death", "turns per death",
                          " turns", ESTIMATE(per_death[MEASURE_TURNS])},
    [METRIC_MOVES] = {"moves", "moves_mean", NULL, "mean moves", " moves",
                      ESTIMATE(mean[MEASURE_MOVES]), .grows = true},
    [METRIC_LEFT] = {"left", "left_mean", NULL, "mean cells left", " cells left",
                     ESTIMATE(mean[MEASURE_LEFT])},
    [METRIC_CLEARED] = {"cleared", "cleared", "Boards cleared", "boards cleared", " cleared",
                        ESTIMATE(cleared), .share = true},
    [METRIC_SCORE] = {"score", "score_mean", NULL, "mean score", " points",
                      ESTIMATE(mean[MEASURE_SCORE]), .grows = true},
    [METRIC_FULLNESS] = {"fullness", "fullness_mean", "Fullness", "cells occupied", " full",
                         NUMBER(fullness), .share = true},
    [METRIC_LEGAL_MOVES] = {"legal-moves", "legal_moves_mean", "Legal moves", "mean legal moves",
                            " legal moves", NUMBER(legal_moves)},
    [METRIC_SPAWN_CLEARS] = {"spawn-clears", "spawn_clear_share", "Clears made by spawns",
                             "share of clears", " of clears", NUMBER(spawn_clear_share),
                             .share = true},
};

Metric metric_of(Measure measure)
{
    Metric metric = 0;
    while (metric < METRICS &&
           metrics[metric].offset != offsetof(Summary, mean) + measure * sizeof(Estimate))
        metric++;
    return metric;
}

Metric metric_named(const char *name)
{
    Metric metric = 0;
    while (metric < METRICS && !csv_same_name(name, metrics[metric].name) &&
           !csv_same_name(name, metrics[metric].column))
        metric++;
    return metric;
}

Metric metric_of_target(const Results *results)
{
    return results->target.metric ? metric_named(results->target.metric) : METRICS;
}

Metric metric_best_of(const Results *results, Measure measure)
{
    bool lifetimes = measure == MEASURE_TURNS && metric_is_known(results, METRIC_LIFETIME);
    return lifetimes ? METRIC_LIFETIME : metric_of(measure);
}

Metric metric_leading(const Results *results, const Band *band)
{
    if (band->metrics && !results->target.metric)
        return (Metric)__builtin_ctz(band->metrics);
    if (metric_of_target(results) < METRICS)
        return metric_of_target(results);
    if (results->pair_count)
        return metric_best_of(results, results->compared);
    for (size_t i = 0; i < results->count && !rules_have_stages(&results->rules); i++)
        if (results->row[i].cleared.value > 0)
            return METRIC_CLEARED;
    return metric_best_of(results, rules_difficulty(&results->rules));
}

const char *metric_title(const Game *game, Metric metric)
{
    for (Measure measure = 0; measure < MEASURES; measure++)
        if (metric_of(measure) == metric && game->measure[measure].title)
            return game->measure[measure].title;
    return metrics[metric].title;
}

static Estimate as_stored(const Summary *row, Metric metric)
{
    const void *field = (const char *)row + metrics[metric].offset;
    return metrics[metric].has_interval ? *(const Estimate *)field
                                        : (Estimate){*(const double *)field, NAN, NAN};
}

/* In a joined file, the rows of a sweep without --lifetimes still tell this much. */
static Metric stand_in(const Summary *row, Metric metric)
{
    return metric == METRIC_LIFETIME && !*row->lifetime_by ? METRIC_TURNS : metric;
}

/* What is known of a figure whose field is empty. */
static double lower_bound(const Summary *row, Metric metric)
{
    double capped = row->censored / summary_counted(row);
    if ((metric == METRIC_P90 && capped > 0.1) || (metric == METRIC_MEDIAN && capped > 0.5) ||
        (metric == METRIC_P10 && capped > 0.9))
        return row->key.max_turns;
    return as_stored(row, metric).low;
}

Estimate metric_figure(const Summary *row, Metric metric)
{
    metric = stand_in(row, metric);
    Estimate figure = as_stored(row, metric);
    if (isnan(figure.value))
        figure.value = lower_bound(row, metric);
    return figure;
}

/* Games reached the cap, or rare ones would have. A score that can still fall has no end at all. */
static bool lacks_upper_end(const Summary *row, Metric metric)
{
    Estimate figure = as_stored(row, metric);
    if (isnan(figure.low))
        return row->censored > 0 && !(metric == METRIC_SCORE &&
                                      row->key.rules.game->measure[MEASURE_SCORE].may_be_negative);
    return row->censored > 0 || isnan(figure.high);
}

FigureKind metric_kind(const Summary *row, Metric metric)
{
    metric = stand_in(row, metric);
    double value = as_stored(row, metric).value;
    if (isnan(value))
        return isnan(lower_bound(row, metric)) ? KIND_PLAYED : KIND_AT_LEAST;
    if (metric != METRIC_LIFETIME)
        return metrics[metric].grows && lacks_upper_end(row, metric) ? KIND_AT_LEAST : KIND_PLAYED;
    if (csv_same_name(row->lifetime_by, "splitting"))
        return KIND_SPLITTING;
    return isinf(value)                               ? KIND_NEVER
           : csv_same_name(row->lifetime_by, "bound") ? KIND_AT_LEAST
                                                      : KIND_PLAYED;
}

bool metric_in_band(const Summary *row, Metric metric, const Band *band)
{
    double value = metric_figure(row, metric).value;
    return metric_kind(row, metric) != KIND_AT_LEAST && value >= band->low && value <= band->high;
}

bool metric_is_known(const Results *results, Metric metric)
{
    if (metric == METRIC_STAGES && !rules_have_stages(&results->rules))
        return false;
    for (size_t i = 0; i < results->count; i++)
        if (stand_in(&results->row[i], metric) == metric &&
            !isnan(metric_figure(&results->row[i], metric).value))
            return true;
    return false;
}

Brief metric_words(const Summary *row, Metric metric, bool signs)
{
    return metric_value(metric, metric_figure(row, metric).value, metric_kind(row, metric), signs);
}

Brief metric_range(Metric metric, double low, double high)
{
    double scale = metrics[metric].share ? 100 : 1;
    const char *sign = metrics[metric].share ? "%" : "";
    return brief_printf("%.9g%s to %.9g%s%s", scale * low, sign, scale * high, sign,
                        metrics[metric].unit);
}

Brief metric_value(Metric metric, double value, FigureKind kind, bool signs)
{
    const char *lead = "";
    if (kind == KIND_AT_LEAST) {
        lead = signs ? "≥ " : "at least ";
        value = metric == METRIC_LIFETIME ? number_floor(value, 3) : number_round_down(value);
    } else if (kind == KIND_SPLITTING) {
        lead = signs ? "≈ " : "about ";
        value = number_round(value, 3);
    }
    bool share = metrics[metric].share && !isnan(value);
    return brief_printf("%s%s", lead, (share ? number_share(value, 3) : number_plain(value)).text);
}
