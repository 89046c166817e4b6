#include "sim/view/report/jumps.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/view/chart/metric.h"

/* The least ratio that is a cliff: of a length, and of any other measure. */
enum { CLIFF_LENGTH = 3, CLIFF_OTHER = 2 };

/* Stands for "never" in a ratio, so that jumps to it still have an order. */
#define ENDLESS 1e280

typedef struct {
    const Summary *from, *to;
    const Factor *factor;
    double size;
    bool leads; /* it comes before all that do not */
} Jump;

typedef struct {
    Jump *jump;
    size_t count, room;
} Jumps;

static void add_jump(Jumps *jumps, Jump jump)
{
    jumps->jump = memory_grow(jumps->jump, &jumps->room, jumps->count + 1, sizeof jump);
    jumps->jump[jumps->count++] = jump;
}

static int compare_jumps(const void *left, const void *right)
{
    const Jump *a = left, *b = right;
    if (a->leads != b->leads)
        return a->leads ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
                              : (a->to > b->to) - (a->to < b->to);
}

typedef void AddJump(Text *text, const Results *results, const Jump *jump, Metric metric);

/* Frees the jumps. */
static void list_jumps(HtmlList *lines, const Results *results, Jumps *jumps, Metric metric,
                       AddJump *add)
{
    if (jumps->count)
        qsort(jumps->jump, jumps->count, sizeof *jumps->jump, compare_jumps);
    for (size_t i = 0; i < jumps->count; i++) {
        Text line = {0};
        add(&line, results, &jumps->jump[i], metric);
        html_list_add(lines, &line);
    }
    free(jumps->jump);
}

static double value_of(const Summary *row, Metric metric)
{
    return fmin(metric_figure(row, metric).value, ENDLESS);
}

/* Their intervals are apart, and the lower one is no mere bound. */
static bool surely_above(const Summary *high, const Summary *low, Metric metric)
{
    return metric_kind(low, metric) != KIND_AT_LEAST &&
           metric_figure(high, metric).low > metric_figure(low, metric).high;
}

/* Lengths of games are compared by their ratio. */
static bool is_length(Metric metric)
{
    return metrics[metric].of_turns || metric == METRIC_STAGES;
}

static bool is_rough(const Jump *jump, Metric metric)
{
    return metric_kind(jump->to, metric) == KIND_SPLITTING ||
           metric_kind(jump->from, metric) == KIND_SPLITTING;
}

/* The ratio or the difference, rounded as it is shown. */
static double lead_of(const Jump *jump, Metric metric)
{
    double low = value_of(jump->from, metric), high = value_of(jump->to, metric);
    double lead = is_length(metric) ? high / low : high - low;
    if (metric_kind(jump->to, metric) != KIND_AT_LEAST)
        return is_rough(jump, metric) ? number_round(lead, 2) : lead;
    return is_rough(jump, metric) ? number_floor(high / metric_figure(jump->from, metric).high, 2)
                                  : number_round_down(lead);
}

static void add_skill(Text *text, const Results *results, const Jump *jump, Metric metric)
{
    FigureKind kind = metric_kind(jump->to, metric);
    const char *worst = results_strategy(results, jump->from);
    const char *about = kind == KIND_AT_LEAST    ? "at least "
                        : is_rough(jump, metric) ? "about "
                                                 : "";
    Brief from = metric_words(jump->from, metric, false),
          to = metric_words(jump->to, metric, false);
    factors_add_rule_set(text, results, jump->to);
    text_printf(text, ": %s ", results_strategy(results, jump->to));
    if (kind == KIND_NEVER)
        text_printf(text, "never dies, while %s lasts %s turns", worst, from.text);
    else
        text_printf(text,
                    is_length(metric) ? "lasts %s%s times as long as %s (%s%s against %s)"
                                      : "scores %s%s more than %s (%s%s against %s)",
                    about, number_plain(jump->size).text, worst, to.text, metrics[metric].unit,
                    from.text);
}

void jumps_of_skill(const Results *results, Text *summary, HtmlList *lines)
{
    Metric metric = metric_best_of(results, results_skill(results));
    size_t sets, *set = factors_rule_sets(results, &sets);
    Jump *all = memory_new(sets, sizeof *all);
    /* From each rule set's worst row, which no mere lower bound is, to its best. */
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        double value = metric_figure(row, metric).value;
        Jump *own = &all[set[row - results->row]];
        if (!isnan(value) && metric_kind(row, metric) != KIND_AT_LEAST &&
            (!own->from || value < metric_figure(own->from, metric).value))
            own->from = row;
        if (!isnan(value) && (!own->to || value >= metric_figure(own->to, metric).value))
            own->to = row;
    }
    Jumps jumps = {0};
    for (const Jump *own = all; own < all + sets; own++)
        if (own->from && surely_above(own->to, own->from, metric) && isfinite(lead_of(own, metric)))
            add_jump(&jumps, (Jump){own->from, own->to, .size = lead_of(own, metric)});
    free(all);
    free(set);
    if (factors_strategy(results)->count == 1)
        text_add(summary, "Only one strategy played, so this run cannot tell.");
    else if (sets == results->count)
        text_add(summary, "No two strategies played the same rules, so this run cannot tell.");
    else if (jumps.count == 0)
        text_add(summary,
                 "This run's means cannot rank the strategies: their 95% intervals overlap, or the "
                 "cap hides them. tilesim compare pairs the games, and can often tell.");
    else
        text_add(summary, "The best strategy against the worst, where their 95% "
                          "intervals are apart. The largest lead comes first.");
    list_jumps(lines, results, &jumps, metric, add_skill);
}

static void levels_of(const Results *results, size_t row, size_t *levels)
{
    for (size_t i = 0; i < results->factor_count; i++)
        levels[i] = results->factor[i].of[row];
}

static int cliff_ratio(Metric metric)
{
    return is_length(metric) ? CLIFF_LENGTH : CLIFF_OTHER;
}

/* Cliffs that end in a game that someone could play come first. */
static void offer_step(Jumps *jumps, Jump step, Metric metric)
{
    bool rises = value_of(step.to, metric) > value_of(step.from, metric);
    const Summary *low = rises ? step.from : step.to, *high = rises ? step.to : step.from;
    /* Less than one cell, or one turn, would make any step look steep. */
    step.size = value_of(high, metric) / fmax(1, value_of(low, metric));
    step.leads = low->censored == 0;
    if (surely_above(high, low, metric) && step.size >= cliff_ratio(metric))
        add_jump(jumps, step);
}

static void find_cliffs(const Results *results, Metric metric, Jumps *jumps)
{
    Index places = {0};
    size_t levels[MAX_FACTORS], size = results->factor_count * sizeof *levels;
    size_t *row_at = memory_new(results->count, sizeof *row_at);
    for (size_t i = 0; i < results->count; i++) {
        levels_of(results, i, levels);
        row_at[index_add(&places, levels, size)] = i;
    }
    for (size_t i = 0; i < results->count; i++)
        for (size_t f = 0; f < results->factor_count; f++) {
            const Factor *factor = &results->factor[f];
            levels_of(results, i, levels);
            bool has_next = factor->ordered && ++levels[f] < factor->count;
            size_t place = has_next ? index_find(&places, levels, size) : INDEX_NONE;
            if (place != INDEX_NONE)
                offer_step(jumps,
                           (Jump){&results->row[i], &results->row[row_at[place]], .factor = factor},
                           metric);
        }
    free(row_at);
    index_free(&places);
}

/* Such as ", and with it line 4 → 5". */
static void add_derived(Text *text, const Results *results, const Jump *jump)
{
    const int *from = jump->from->key.rules.value, *to = jump->to->key.rules.value;
    const char *lead = ", and with it ";
    for (int rule = RULE_SYMBOLS; results->game->params[rule].name; rule++)
        if (rule != jump->factor->rule && from[rule] != to[rule] &&
            factors_is_telling(&jump->from->key.rules, rule)) {
            text_printf(text, "%s%s %d → %d", lead, factors_rule_word(results->game, rule),
                        from[rule], to[rule]);
            lead = ", ";
        }
}

static Brief cliff_side(const Summary *row, Metric metric, bool with_unit)
{
    if (metric_kind(row, metric) == KIND_NEVER)
        return (Brief){"an endless game"};
    return brief_printf("%s%s", metric_words(row, metric, false).text,
                        with_unit ? metrics[metric].unit : "");
}

static void add_cliff(Text *text, const Results *results, const Jump *jump, Metric metric)
{
    const Factor *factor = jump->factor;
    const Level *from = &factor->level[factor_level(factor, results, jump->from)];
    const Level *to = &factor->level[factor_level(factor, results, jump->to)];
    text_printf(text, "%s → %s", from->phrase, factor->rule == RULE_WIDTH ? to->phrase : to->tick);
    add_derived(text, results, jump);
    text_add(text, " (");
    factors_add_levels(text, results, jump->from, factor_bit(results, factor));
    text_printf(text, "): from %s to %s", cliff_side(jump->from, metric, true).text,
                cliff_side(jump->to, metric, metric_kind(jump->from, metric) == KIND_NEVER).text);
}

void jumps_of_rules(const Results *results, Text *summary, HtmlList *lines)
{
    Metric metric = metric_best_of(results, rules_difficulty(&results->rules));
    Jumps jumps = {0};
    bool stepped = false;
    for (size_t i = 0; i < results->factor_count; i++)
        stepped |= results->factor[i].ordered;
    if (!stepped) {
        text_add(summary, "No size or number was swept, so this run cannot tell.");
        return;
    }
    find_cliffs(results, metric, &jumps);
    if (jumps.count)
        text_printf(summary, "%zu", jumps.count);
    text_printf(summary,
                "%s %s from one swept value to the next change%s the %s by a factor of %d or more, "
                "with the 95%% intervals apart.%s",
                jumps.count ? "" : "No", jumps.count > 1 ? "steps" : "step",
                jumps.count > 1 ? "" : "s", metrics[metric].axis, cliff_ratio(metric),
                jumps.count > 1 ? " The steepest come first." : "");
    bool capped = false;
    for (size_t i = 0; i < jumps.count; i++)
        capped |= !jumps.jump[i].leads;
    if (jumps.count > 1 && capped)
        text_add(summary, " Steps with capped games on both sides come last.");
    list_jumps(lines, results, &jumps, metric, add_cliff);
}
