
#include "sim/view/chart/balance.h"
#include "sim/view/report/html.h"
#include "sim/view/report/sections.h"
#include "sim/view/report/sortable.h"

void tuning_add_verdict(Text *html, const Results *results)
{
    const TargetRow *target = &results->target;
    Metric metric = metric_of_target(results);
    HtmlList missed = {0};
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        if (!results_is_missed(row))
            continue;
        Text line = {0};
        FigureKind kind;
        double value = balance_figure(row, false, false, &kind).value;
        factors_add_name(&line, results, row);
        text_printf(&line, ": %s%sthe nearest rules give %s%s", row->target.limit,
                    *row->target.limit ? "; " : "", metric_value(metric, value, kind, false).text,
                    metrics[metric].unit);
        html_list_add(&missed, &line);
    }
    Text words = {0};
    text_printf(&words, "On target: %zu of %zu. The target is a %s of %s.",
                results->count - missed.count, results->count, target->statistic,
                metric_range(metric, target->low, target->high).text);
    balance_add_minutes(&words, target);
    text_add(&words, missed.count ? " These miss it:" : "");
    text_add(html, "<section id=\"findings\">\n<h2>Findings</h2>\n<article id=\"target\">\n");
    html_take_element(html, "p", &words);
    html_add_list(html, &missed);
    text_add(html, "</article>\n</section>\n");
}

static void add_figure(Sortable *table, Metric metric, const Summary *row, bool stronger,
                       bool before)
{
    static const char *const heads[2][2] = {{"after", "before"},
                                            {"stronger, after", "stronger, before"}};
    FigureKind kind;
    Estimate figure = balance_figure(row, stronger, before, &kind);
    sortable_add_figure(table, heads[stronger][before],
                        metric_value(metric, figure.value, kind, true).text, figure.value);
}

static void add_row(Sortable *table, const Results *results, size_t number, uint32_t rules)
{
    const Summary *row = &results->row[number];
    Metric metric = metric_of_target(results);
    factors_add_name(&table->words, results, row);
    sortable_add_words(table, results->each == 1 << RULE_WIDTH ? "size" : "game",
                       results_is_missed(row) ? " (off target)" : "");
    table->kept = true;
    for (int rule = RULE_SYMBOLS; rule < MAX_RULES; rule++)
        if (rules >> rule & 1) {
            balance_add_rule(&table->words, row, rule, false);
            sortable_add_figure(table, factors_rule_word(results->game, rule), "",
                                row->key.rules.value[rule]);
        }
    table->kept = false;
    add_figure(table, metric, row, false, false);
    sortable_add_interval(table, row->target.after.estimate.low, row->target.after.estimate.high,
                          metrics[metric].share);
    for (int before = 0; before < 2; before++) {
        if (before)
            add_figure(table, metric, row, false, true);
        if (*results->target.stronger)
            add_figure(table, metric, row, true, before);
    }
    sortable_add_words(table, "rules before", row->target.before_rules);
    sortable_add_number(table, "games", row->games);
}

void tuning_add_table(Text *html, const Results *results)
{
    Text words = {0};
    text_printf(
        &words,
        "The rules that were found, and the %s%s after and before tuning. ≥ marks a lower bound.",
        results->target.statistic, metrics[metric_of_target(results)].unit);
    text_add(html, "<section id=\"table\">\n<h2>The rules</h2>\n");
    html_take_element(html, "p", &words);
    sortable_add(html, results, results->count, add_row, balance_rules(results));
}
