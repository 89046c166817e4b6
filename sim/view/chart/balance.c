#include "sim/view/chart/balance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/parse.h"
#include "sim/results/labels.h"
#include "sim/view/chart/kinds.h"
#include "sim/view/chart/words.h"

/* Rows of panels: in one chart, and in all of them. */
enum { MOST_ROWS = 6, MOST_ROWS_IN_ALL = 10 * MOST_ROWS };

void balance_add_rule(Text *text, const Summary *row, int rule, bool before)
{
    const Param *param = &row->key.rules.game->params[rule];
    const char *own = before ? labels_find(row->target.before_rules, param->name) : NULL;
    if (own)
        text_add_bytes(text, own, strcspn(own, " "));
    else if (!before || *row->target.before_rules)
        parse_add_value(text, param, row->key.rules.value[rule]);
}

uint32_t balance_rules(const Results *results)
{
    uint32_t shown = 0;
    for (int rule = RULE_SYMBOLS; results->game->params[rule].name; rule++) {
        const Param *param = &results->game->params[rule];
        bool telling = param->prominent ||
                       (results->derived >> rule & 1 && factors_is_telling(&results->rules, rule));
        /* A lever that is at its default in every row, before and after, says nothing. */
        for (size_t i = 0; results->levers >> rule & 1 && i < results->count; i++) {
            const char *own = labels_find(results->row[i].target.before_rules, param->name);
            telling |= results->row[i].key.rules.value[rule] != param->initial ||
                       (own && strtod(own, NULL) != param->initial);
        }
        shown |= (uint32_t)telling << rule;
    }
    return shown & ~results->each;
}

Estimate balance_figure(const Summary *row, bool stronger, bool before, FigureKind *kind)
{
    const TargetRow *target = &row->target;
    const TargetFigure *figure = stronger
                                     ? before ? &target->stronger_before : &target->stronger_after
                                 : before ? &target->before
                                          : &target->after;
    Estimate estimate = figure->estimate;
    estimate.value = isnan(estimate.value) ? estimate.low : estimate.value;
    bool bound = csv_same_name(figure->is, "lower bound") && !isnan(estimate.value);
    *kind = bound ? KIND_AT_LEAST : KIND_PLAYED;
    return estimate;
}

void balance_add_minutes(Text *text, const TargetRow *target)
{
    double pace = target->seconds_per_move;
    if (pace > 0)
        text_printf(text, " At %g seconds a move, the target is %.3g to %.3g minutes.", pace,
                    target->low * pace / 60, target->high * pace / 60);
}

static bool has_figures(const FacetItem *item, const FacetItem *end, bool stronger, bool before)
{
    FigureKind kind;
    while (item < end && isnan(balance_figure(item->row, stronger, before, &kind).value))
        item++;
    return item < end;
}

static void add_panel(Plot *plot, const Facets *facets, const FacetItem *first, bool before)
{
    const Results *results = facets->results;
    const Factor *x = plot->x.factor;
    const FacetItem *end = facets_panel_end(facets, first);
    char *which = facets_title(facets, first);
    char *title = memory_printf("%s%s%s", before ? "Before" : "After", *which ? ": " : "", which);
    plot_panel(plot, title);
    free(which);
    free(title);
    for (int stronger = 0; stronger < 2; stronger++) {
        if (stronger && !has_figures(first, end, true, before))
            continue;
        char *name = memory_printf(
            "%s%s", stronger ? first->row->target.stronger : results_strategy(results, first->row),
            stronger ? " (stronger)" : "");
        plot_series(plot, name, 1 + stronger, STYLE_JOINED);
        free(name);
        for (const FacetItem *item = first; item < end; item++) {
            FigureKind kind, other_kind;
            Estimate figure = balance_figure(item->row, stronger, before, &kind);
            /* The two players stand side by side where they would hide each other. */
            Estimate other = balance_figure(item->row, !stronger, before, &other_kind);
            bool near = (kind == KIND_AT_LEAST && other_kind == kind) ||
                        (figure.low <= other.high && other.low <= figure.high);
            double aside = !near ? 0 : stronger ? 0.12 : -0.12;
            if (before)
                plot_point(plot, x->level[item->x].value + aside, figure, kind);
            else
                plot_row(plot, item->row, x->level[item->x].value + aside, figure, kind);
        }
    }
    if (!before)
        plot_misses(plot, first, end);
    Text *values = memory_new(x->count, sizeof *values);
    uint32_t shown = balance_rules(results);
    for (int rule = MAX_RULES - 1; rule >= RULE_SYMBOLS; rule--) {
        if (!(shown >> rule & 1))
            continue;
        for (const FacetItem *item = first; item < end; item++) {
            text_clear(&values[item->x]);
            balance_add_rule(&values[item->x], item->row, rule, before);
            text_add(&values[item->x], values[item->x].size ? "" : "–");
        }
        strips_add(plot, factors_rule_word(results->game, rule), x, values, STRIP_CELLS);
    }
    free(values);
}

/* Draws the panels from item `at` on, as many as fit, and returns the first item that is left. */
static const FacetItem *add_chart(Charts *charts, const Facets *facets, const Factor *x,
                                  const FacetItem *at)
{
    const TargetRow *target = &charts->results->target;
    Metric metric = metric_of_target(charts->results);
    bool before = has_figures(facets->item, facets->item + facets->count, false, true);
    Chart *chart = charts_add(charts, "lines", brief_printf("balance-by-%s", x->name).text);
    Plot plot = {chart,
                 {x->label, .factor = x},
                 plot_target_axis(metric, csv_same_name(target->statistic, "median")),
                 .columns = before && !chart_is_narrow(chart) ? 2 : 1,
                 .height = facets->panels > 1 ? 130 : 220};
    plot.y.eager_log = true;
    words_add_capital(&chart->title, plot.y.label);
    text_printf(&chart->title, " against %s, %s tuning", x->label,
                before ? "before and after" : "after");
    for (int row = 0; row < MOST_ROWS && at < facets->item + facets->count; row++) {
        if (before)
            add_panel(&plot, facets, at, true);
        add_panel(&plot, facets, at, false);
        at = facets_panel_end(facets, at);
    }
    text_add(&chart->notes, "The strips give the rules. Bars are 95% intervals. Before, and the "
                            "stronger player, use fewer games.");
    balance_add_minutes(&chart->notes, target);
    plot_band(chart, &plot.y, plot_target_band(charts), metric);
    plot_finish(&plot);
    text_add(&chart->about, facets->omitted.bytes);
    return at;
}

void balance_add(Charts *charts, const Factor *x)
{
    const Results *results = charts->results;
    x = x && x->rule >= 0 ? x : NULL;
    for (const Factor *own = results->factor; !x && own < factors_strategy(results); own++)
        if (own->rule >= 0 && (own->count > 1 || own[1].rule < 0))
            x = own;
    if (!x || metric_of_target(results) == METRICS)
        return;
    Facets facets = facets_start(results, NULL, METRICS);
    for (size_t i = 0; i < results->count; i++)
        if (x->of[i] == x->count) /* a formula took the place of the value */
            facets.count = 0;
    facets_arrange(&facets, factors_strategy(results), x, factor_bit(results, x), MOST_ROWS_IN_ALL);
    for (const FacetItem *at = facets.item; at < facets.item + facets.count;)
        at = add_chart(charts, &facets, x, at);
    facets_free(&facets);
}
