#include <math.h>

#include "sim/results/verdict.h"
#include "sim/view/chart/caption.h"
#include "sim/view/chart/verdicts.h"
#include "sim/view/report/html.h"
#include "sim/view/report/sections.h"
#include "sim/view/report/sortable.h"

/* Rare-event estimates are good for three digits at most. */
static void add_estimate(Sortable *table, const char *name, Estimate figure, bool rough)
{
    if (rough)
        figure = (Estimate){number_round(figure.value, 3), number_floor(figure.low, 3),
                            -number_floor(-figure.high, 3)};
    sortable_add_number(table, name, figure.value);
    sortable_add_interval(table, figure.low, figure.high, false);
}

static void add_pair(Sortable *table, const Results *results, size_t number, uint32_t varying)
{
    const PairRow *pair = &results->pair[number];
    bool rough = csv_same_name(pair->statistic, "lifetime");
    Estimate ratio = pair->ratio;
    ratio.high = ratio.high > 0 ? ratio.high : NAN;
    verdicts_add_pair(&table->words, results, pair, varying);
    sortable_add_words(table, "pair", "");
    verdict_add(&table->words, results->game, results->compared, pair);
    sortable_add_words(table, "verdict", "");
    add_estimate(table, "difference", pair->difference, rough);
    add_estimate(table, "ratio", ratio, rough);
}

void tables_add_pairs(Text *html, const Results *results)
{
    Text words = {0};
    text_printf(&words,
                "The first of each pair against the second, in %s. Intervals are corrected for the "
                "number of pairs.",
                metrics[metric_of(results->compared)].axis);
    verdicts_add_notes(&words, results);
    text_add(html, "<section id=\"pairs\">\n<h2>Verdicts</h2>\n");
    html_take_element(html, "p", &words);
    sortable_add(html, results, results->pair_count, add_pair, verdicts_varying(results));
}

/* Beside a bit for each metric. The leading metric's number stands above all the bits. */
enum {
    SHOW_FORFEITS = 1 << METRICS,
    SHOW_CAPPED = 2 << METRICS,
    SHOW_COST = 4 << METRICS,
    LEADING_SHIFT = METRICS + 3
};

static void add_rule(Sortable *table, const Rules *rules, int rule)
{
    (rule == RULE_WIDTH ? factors_add_rule : factors_add_value)(&table->words, rules, rule);
    if (rule == RULE_WIDTH)
        sortable_add_figure(table, "grid size", "", rules_cells(rules));
    else if (rules->game->params[rule].kind == PARAM_CHOICE)
        sortable_add_words(table, factors_rule_word(rules->game, rule), "");
    else
        sortable_add_figure(table, factors_rule_word(rules->game, rule), "", rules->value[rule]);
}

/* What was swept, then the rules that followed from it, then the strategy. */
static void add_keys(Sortable *table, const Results *results, const Summary *row)
{
    const Factor *strategy = factors_strategy(results);
    factors_add_name(&table->name, results, row);
    table->key = true;
    for (const Factor *factor = results->factor; factor <= strategy; factor++) {
        for (int rule = 0; factor == strategy && rule < MAX_RULES; rule++)
            if ((results->varying & ~results->swept) >> rule & 1 &&
                factors_is_telling(&results->row->key.rules, rule))
                add_rule(table, &row->key.rules, rule);
        if (factor->rule >= 0)
            add_rule(table, &row->key.rules, factor->rule);
        else
            sortable_add_words(table, factor->label,
                               factor->level[factor_level(factor, results, row)].tick);
    }
    table->key = false;
}

static void add_metric(Sortable *table, const Summary *row, Metric metric, bool leading)
{
    Estimate figure = metric_figure(row, metric);
    FigureKind kind = metric_kind(row, metric);
    sortable_add_figure(table, metric == METRIC_MEDIAN ? "median" : metrics[metric].axis,
                        metric_words(row, metric, true).text, figure.value);
    /* Capped games could have gone on for any time. */
    figure.high = kind == KIND_AT_LEAST ? NAN : figure.high;
    if (metric == METRIC_LIFETIME && kind != KIND_PLAYED)
        sortable_add_interval(table, number_floor(figure.low, 3), -number_floor(-figure.high, 3),
                              false);
    else if (leading && metrics[metric].has_interval)
        sortable_add_interval(table, figure.low, figure.high, metrics[metric].share);
    if (metric == METRIC_LIFETIME)
        sortable_add_words(table, "known by", row->lifetime_by);
    if (metric == METRIC_MEDIAN && !row->key.rules.game->starts_full)
        sortable_add_number(table, "floor", row->floor < UINT32_MAX ? row->floor : NAN);
}

/* The figures that matter most come first, since a narrow page hides the last. */
static void add_summary(Sortable *table, const Results *results, size_t number, uint32_t shown)
{
    const Summary *row = &results->row[number];
    Metric leading = (Metric)(shown >> LEADING_SHIFT);
    add_keys(table, results, row);
    add_metric(table, row, leading, true);
    if (shown & SHOW_FORFEITS)
        sortable_add_number(table, "forfeits", row->forfeits);
    double capped = row->censored / fmax(1, summary_counted(row));
    if (shown & SHOW_CAPPED)
        sortable_add_figure(table, "capped", number_share(capped, 3).text, capped);
    sortable_add_number(table, "games", row->games);
    for (Metric metric = 0; metric < METRICS; metric++)
        if (shown >> metric & 1 && metric != leading)
            add_metric(table, row, metric, false);
    if (shown & SHOW_COST)
        sortable_add_number(table, "µs per move", row->ns_per_move / 1000);
}

static uint32_t columns_shown(const Results *results)
{
    const Game *game = results->game;
    uint32_t shown = 1 << METRIC_TURNS | 1 << METRIC_MEDIAN;
    for (const Summary *row = results->row; row < results->row + results->count; row++)
        shown |= (row->forfeits > 0 ? SHOW_FORFEITS : 0U) |
                 (row->ns_per_move > 0 ? SHOW_COST : 0U) | (row->censored > 0 ? SHOW_CAPPED : 0U);
    bool lifetimes = metric_is_known(results, METRIC_LIFETIME);
    /* Release 1.1 gave turns per death even where the risk rises, so that they mislead. */
    const bool left_out[METRICS] = {
        [METRIC_P10] = true,
        [METRIC_P90] = true,
        [METRIC_MOVES] = !game->measure[MEASURE_MOVES].lifetime,
        [METRIC_PER_DEATH] = lifetimes || results->released || !(shown & SHOW_CAPPED),
        [METRIC_LEFT] = !game->measure[MEASURE_LEFT].better,
        [METRIC_SPAWN_CLEARS] = game->starts_full,
    };
    for (Metric metric = 0; metric < METRICS; metric++)
        shown |= (uint32_t)(!left_out[metric] && metric_is_known(results, metric)) << metric;
    return shown;
}

void tables_add_rows(Text *html, const Results *results, const Band *band)
{
    uint32_t shown = columns_shown(results);
    text_add(html, "<section id=\"table\">\n<h2>Every combination</h2>\n");
    if (shown & SHOW_CAPPED)
        text_printf(html, "<p>≥ marks a lower bound: games reached the cap.%s</p>\n",
                    shown >> METRIC_LIFETIME & 1 ? " The expected turns are those of a game with "
                                                   "no cap; ≈ marks a rare-event estimate."
                                                 : "");
    sortable_add(html, results, results->count, add_summary,
                 shown | (uint32_t)metric_leading(results, band) << LEADING_SHIFT);
}

/* To one decimal, with the interval rounded outwards. */
static void add_points(Sortable *table, const SuiteScore *score)
{
    Estimate points = score->points;
    bool bound = score->kind == LIFETIME_BOUND;
    Estimate shown = points_rounded(score);
    text_printf(&table->words, isnan(points.value) ? "–" : bound ? "≥ %.1f" : "%.1f", shown.value);
    sortable_add_figure(table, "points", "", points.value);
    text_printf(&table->words,
                isnan(points.low)    ? "–"
                : isnan(points.high) ? "%.1f or more"
                                     : "%.1f to %.1f",
                shown.low, shown.high);
    sortable_add_figure(table, "95% interval", "", points.low);
}

static void add_effort(Sortable *table, const SuiteScore *score)
{
    sortable_add_number(table, "µs per move", 1e6 * points_cost(score));
    sortable_add_number(table, "games", score->games);
    sortable_add_number(table, "capped", score->censored);
    sortable_add_number(table, "forfeits", score->forfeits);
}

static void add_total(Sortable *table, const Results *results, size_t number, uint32_t all)
{
    const SuiteEntry *entry = &results->entry[number];
    caption_add_entry(&table->words, results, entry);
    sortable_add_words(table, "strategy", "");
    add_points(table, &entry->task[all]);
    add_effort(table, &entry->task[all]);
}

void tables_add_scores(Text *html, const Results *results)
{
    text_add(html, "<section id=\"scores\">\n<h2>Scores</h2>\n<p>The mean of the points over all "
                   "tasks. A forfeit counts as the worst game that the rules allow, and ≥ marks a "
                   "lower bound.</p>\n");
    sortable_add(html, results, results->entry_count, add_total, (uint32_t)results->suite->count);
}

static void add_task(Sortable *table, const Results *results, size_t number, uint32_t tasks)
{
    const SuiteEntry *entry = &results->entry[number / tasks];
    const SuiteScore *score = &entry->task[number % tasks];
    const char *task = suite_task_name(results->suite, number % tasks);
    caption_add_entry(&table->words, results, entry);
    text_printf(&table->name, "%s, %s", table->words.bytes, task);
    table->key = true;
    sortable_add_words(table, "strategy", "");
    sortable_add_words(table, "task", task);
    table->key = false;
    add_points(table, score);
    Metric metric = suite_is_of_lifetimes(results->suite) ? METRIC_LIFETIME : METRIC_SCORE;
    FigureKind kind = score->kind == LIFETIME_BOUND       ? KIND_AT_LEAST
                      : score->kind == LIFETIME_SPLITTING ? KIND_SPLITTING
                                                          : KIND_PLAYED;
    sortable_add_figure(table, suite_metric(results->suite),
                        metric_value(metric, score->value.value, kind, true).text,
                        score->value.value);
    add_effort(table, score);
}

void tables_add_tasks(Text *html, const Results *results)
{
    size_t tasks = results->suite->count;
    text_add(html, "<section id=\"table\">\n<h2>Every task</h2>\n");
    sortable_add(html, results, results->entry_count * tasks, add_task, (uint32_t)tasks);
}
