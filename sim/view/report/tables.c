#include "sim/view/report/tables.h"

#include <math.h>

#include "sim/view/chart/caption.h"
#include "sim/view/chart/metric.h"
#include "sim/view/chart/verdicts.h"
#include "sim/view/chart/words.h"
#include "sim/view/report/html.h"

/* Browsers grow slow beyond this. */
enum { MOST_ROWS = 5000 };

/* Writes either the heads of the columns or a row's cells, so that one piece of code makes both. */
typedef struct {
    Text *html;
    bool head;
    Text words; /* of the next cell */
    Text name;  /* of the row, until its first cell has taken it */
    bool key;   /* the cells are those that the name sums up */
} TableWriter;

/* On a narrow screen the first cell shows the row's whole name, and the other keys are hidden. */
static void add_cell(TableWriter *table, const char *name, bool numeric, double value)
{
    Text *html = table->html;
    text_add(html, table->head ? "<th scope=\"col\"" : "<td");
    if (!numeric || table->key)
        text_printf(html, " class=\"%s%s\"", numeric ? "" : "words ", table->key ? "key" : "");
    if (!table->head && numeric && !isnan(value))
        text_printf(html, " data-value=\"%.10g\"", fmax(-1e300, fmin(value, 1e300)));
    text_add(html, table->head ? "><button>" : ">");
    if (table->name.size) {
        text_add(html, "<span data-name=\"");
        html_add_text(html, table->head ? "combination" : table->name.bytes);
        text_add(html, "\"><span>");
    }
    html_add_text(html, table->head ? name : text_string(&table->words));
    text_add(html, table->name.size ? "</span></span>" : "");
    text_add(html, table->head ? "</button></th>" : "</td>");
    text_clear(&table->words);
    text_clear(&table->name);
}

static void add_words(TableWriter *table, const char *name, const char *words)
{
    text_add(&table->words, words);
    add_cell(table, name, false, NAN);
}

static void add_number(TableWriter *table, const char *name, double value)
{
    words_add_number(&table->words, value);
    add_cell(table, name, true, value);
}

/* Rounded outwards, so that it holds all that it did. */
static void add_interval(TableWriter *table, double low, double high)
{
    words_add_number(&table->words, isnan(low) ? -words_round_down(-high) : words_round_down(low));
    if (isnan(low) != isnan(high) && !isinf(low) && !isinf(high)) {
        text_add(&table->words, isnan(high) ? " or more" : " or less");
    } else if (isfinite(low)) {
        text_add(&table->words, " to ");
        words_add_number(&table->words, -words_round_down(-high));
    }
    add_cell(table, "95% interval", true, isnan(low) ? high : low);
}

typedef void AddRow(TableWriter *table, const Results *results, size_t number, uint32_t shown);

static void add_table(Text *html, const Results *results, size_t count, AddRow *add_row,
                      uint32_t shown)
{
    if (count > MOST_ROWS)
        text_printf(html, "<p>These are the first %d of %zu rows; the CSV file has them all.</p>\n",
                    MOST_ROWS, count);
    TableWriter table = {html, .head = true};
    text_add(html, "<p class=\"hint\">Click the head of a column to sort by it.</p>\n"
                   "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
    add_row(&table, results, 0, shown);
    text_add(html, "</tr></thead>\n<tbody>\n");
    table.head = false;
    for (size_t number = 0; number < count && number < MOST_ROWS; number++) {
        text_add(html, "<tr>");
        add_row(&table, results, number, shown);
        text_add(html, "</tr>\n");
    }
    text_add(html, "</tbody>\n</table></div>\n</section>\n");
    text_free(&table.words);
    text_free(&table.name);
}

static void add_pair(TableWriter *table, const Results *results, size_t number, uint32_t varying)
{
    const PairRow *pair = &results->pair[number];
    verdicts_add_pair(&table->words, results, pair, varying);
    add_cell(table, "pair", false, NAN);
    verdicts_add_verdict(&table->words, results, pair);
    add_cell(table, "verdict", false, NAN);
    add_number(table, "difference", pair->difference.value);
    add_interval(table, pair->difference.low, pair->difference.high);
    add_number(table, "ratio", pair->ratio.value);
    add_interval(table, pair->ratio.low, pair->ratio.high > 0 ? pair->ratio.high : NAN);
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
    html_add_element(html, "p", words.bytes);
    text_free(&words);
    add_table(html, results, results->pair_count, add_pair, verdicts_varying(results));
}

/* Beside a bit for each metric. */
enum { SHOW_FORFEITS = 1 << METRICS, SHOW_CAPPED = 2 << METRICS, SHOW_COST = 4 << METRICS };

static void add_rule(TableWriter *table, const Rules *rules, int rule)
{
    (rule == RULE_WIDTH ? factors_add_rule : factors_add_value)(&table->words, rules, rule);
    add_cell(table, rule == RULE_WIDTH ? "grid size" : factors_rule_word(rules->game, rule),
             rules->game->params[rule].kind != PARAM_CHOICE,
             rule == RULE_WIDTH ? rules_cells(rules) : rules->value[rule]);
}

/* What was swept, then the rules that followed from it, then the strategy. */
static void add_keys(TableWriter *table, const Results *results, const Summary *row)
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
            add_words(table, factor->label, factor->level[factor_level(factor, results, row)].tick);
    }
    table->key = false;
}

static void add_metric(TableWriter *table, const Summary *row, Metric metric)
{
    Estimate figure = metric_figure(row, metric);
    FigureKind kind = metric_kind(row, metric);
    metric_add_figure(&table->words, row, metric, true);
    add_cell(table, metric == METRIC_MEDIAN ? "median" : metrics[metric].axis, true, figure.value);
    /* Capped games could have gone on for any time. */
    figure.high = kind == KIND_AT_LEAST ? NAN : figure.high;
    if (metric == METRIC_LIFETIME && kind != KIND_PLAYED)
        add_interval(table, words_floor(figure.low, 3), -words_floor(-figure.high, 3));
    else if (metric == METRIC_TURNS || metric == METRIC_LIFETIME)
        add_interval(table, figure.low, figure.high);
    if (metric == METRIC_LIFETIME)
        add_words(table, "known by", row->lifetime_by);
    if (metric == METRIC_MEDIAN && game_is_survived(row->key.rules.game))
        add_number(table, "floor", row->floor);
}

static void add_summary(TableWriter *table, const Results *results, size_t number, uint32_t shown)
{
    const Summary *row = &results->row[number];
    add_keys(table, results, row);
    if (shown >> METRIC_LIFETIME & 1)
        add_metric(table, row, METRIC_LIFETIME);
    add_number(table, "games", row->games);
    if (shown & SHOW_FORFEITS)
        add_number(table, "forfeits", row->forfeits);
    if (shown & SHOW_CAPPED) {
        double share = row->censored / fmax(1, summary_counted(row));
        words_add_share(&table->words, share, 3);
        add_cell(table, "capped", true, share);
    }
    for (Metric metric = METRIC_TURNS; metric < METRICS; metric++)
        if (shown >> metric & 1)
            add_metric(table, row, metric);
    if (shown & SHOW_COST)
        add_number(table, "µs per move", row->ns_per_move / 1000);
}

static uint32_t columns_shown(const Results *results)
{
    const Game *game = results->game;
    uint32_t shown = 1 << METRIC_TURNS | 1 << METRIC_MEDIAN;
    for (const Summary *row = results->row; row < results->row + results->count; row++)
        shown |= (row->forfeits > 0 ? SHOW_FORFEITS : 0U) |
                 (row->ns_per_move > 0 ? SHOW_COST : 0U) | (row->censored > 0 ? SHOW_CAPPED : 0U);
    bool lifetimes = metric_is_known(results, METRIC_LIFETIME);
    const bool left_out[METRICS] = {
        [METRIC_P10] = true,
        [METRIC_P90] = true,
        [METRIC_MOVES] = !game->measure[MEASURE_MOVES].lifetime,
        [METRIC_PER_DEATH] = lifetimes || !(shown & SHOW_CAPPED),
        [METRIC_LEFT] = !game->measure[MEASURE_LEFT].better,
        [METRIC_SPAWN_CLEARS] = !game->spawns,
    };
    for (Metric metric = 0; metric < METRICS; metric++)
        shown |= (uint32_t)(!left_out[metric] && metric_is_known(results, metric)) << metric;
    return shown;
}

void tables_add_rows(Text *html, const Results *results)
{
    uint32_t shown = columns_shown(results);
    text_add(html, "<section id=\"table\">\n<h2>Every combination</h2>\n");
    if (shown & SHOW_CAPPED)
        text_printf(html, "<p>≥ marks a lower bound: games reached the cap.%s</p>\n",
                    shown >> METRIC_LIFETIME & 1 ? " The expected turns are those of a game with "
                                                   "no cap; ≈ marks a rare-event estimate."
                                                 : "");
    add_table(html, results, results->count, add_summary, shown);
}

/* To one decimal, with the interval rounded outwards. */
static void add_points(TableWriter *table, const SuiteScore *score)
{
    Estimate points = score->points;
    bool bound = score->kind == LIFETIME_BOUND;
    Estimate shown = points_rounded(score);
    text_printf(&table->words, isnan(points.value) ? "–" : bound ? "≥ %.1f" : "%.1f", shown.value);
    add_cell(table, "points", true, points.value);
    text_printf(&table->words,
                isnan(points.low)    ? "–"
                : isnan(points.high) ? "%.1f or more"
                                     : "%.1f to %.1f",
                shown.low, shown.high);
    add_cell(table, "95% interval", true, points.low);
}

static void add_effort(TableWriter *table, const SuiteScore *score)
{
    add_number(table, "µs per move", 1e6 * points_cost(score));
    add_number(table, "games", score->games);
    add_number(table, "capped", score->censored);
    add_number(table, "forfeits", score->forfeits);
}

static void add_total(TableWriter *table, const Results *results, size_t number, uint32_t all)
{
    const SuiteEntry *entry = &results->entry[number];
    caption_add_entry(&table->words, results, entry);
    add_cell(table, "strategy", false, NAN);
    add_points(table, &entry->task[all]);
    add_effort(table, &entry->task[all]);
}

void tables_add_scores(Text *html, const Results *results)
{
    text_add(html, "<section id=\"scores\">\n<h2>Scores</h2>\n<p>The mean of the points over all "
                   "tasks. A forfeit counts as the worst game that the rules allow, and ≥ marks a "
                   "lower bound.</p>\n");
    add_table(html, results, results->entry_count, add_total, (uint32_t)results->suite->count);
}

static void add_task(TableWriter *table, const Results *results, size_t number, uint32_t tasks)
{
    const SuiteEntry *entry = &results->entry[number / tasks];
    const SuiteScore *score = &entry->task[number % tasks];
    const char *task = suite_task_name(results->suite, number % tasks);
    caption_add_entry(&table->words, results, entry);
    text_printf(&table->name, "%s, %s", table->words.bytes, task);
    table->key = true;
    add_cell(table, "strategy", false, NAN);
    add_words(table, "task", task);
    table->key = false;
    add_points(table, score);
    bool bound = score->kind == LIFETIME_BOUND;
    text_add(&table->words, bound ? "≥ " : "");
    words_add_number(&table->words,
                     bound ? words_round_down(score->value.value) : score->value.value);
    add_cell(table, suite_metric(results->suite), true, score->value.value);
    add_effort(table, score);
}

void tables_add_tasks(Text *html, const Results *results)
{
    size_t tasks = results->suite->count;
    text_add(html, "<section id=\"table\">\n<h2>Every task</h2>\n");
    add_table(html, results, results->entry_count * tasks, add_task, (uint32_t)tasks);
}
