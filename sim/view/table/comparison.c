#include "sim/view/table/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "sim/base/number.h"
#include "sim/base/table.h"
#include "sim/results/verdict.h"
#include "sim/view/table/figures.h"

/* The optional columns of a group's ranking. */
typedef struct {
    bool capped, lifetimes, forfeits, score, left;
} Columns;

typedef struct {
    const Side *side;
    double key[3]; /* the highest first */
} RankedSide;

static Columns columns_of(const Comparison *comparison)
{
    const Plan *plan = comparison->design->plan;
    Columns columns = {.lifetimes = plan->lifetime_budget > 0,
                       .score = plan->metric != MEASURE_SCORE,
                       .left = plan->metric != MEASURE_LEFT &&
                               plan->game->measure[MEASURE_LEFT].better};
    for (size_t i = 0; i < comparison->side_count; i++) {
        columns.capped |= comparison->sides[i].tally.sum[SUM_CENSORED] > 0;
        columns.forfeits |= side_forfeits(&comparison->sides[i]) > 0;
    }
    return columns;
}

/* Those that forfeit come last. The others stand by the figure that their verdicts rest on. */
static RankedSide standing_of(const Design *design, const Side *side)
{
    double mean = estimate_average(&side->tally, design->plan->metric);
    mean *= design->judge.lower_wins ? -1 : 1;
    Estimate life = side->lifetime.turns;
    bool by_life = design->plan->lifetime_budget && design->plan->metric == MEASURE_TURNS;
    double strength = by_life ? fmax(life.value, life.low) : mean;
    return (RankedSide){side, {side_forfeits(side) ? -1 : 0, strength, mean}};
}

static int by_keys(const RankedSide *a, const RankedSide *b)
{
    for (int i = 0; i < 3; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? 1 : -1;
    return 0;
}

static int by_standing(const void *left, const void *right)
{
    const RankedSide *a = left, *b = right;
    int order = by_keys(a, b);
    return order ? order : (a->side > b->side) - (a->side < b->side);
}

static void add_standing(Text *cells, const Design *design, const Side *side, Columns columns)
{
    const Plan *plan = design->plan;
    const Tally *tally = &side->tally;
    Result result = side_result(side, plan);
    design_add_value(design, side->combination, cells);
    text_printf(cells, "\t%" PRIu64 "\t", (uint64_t)tally->sum[SUM_GAMES]);
    figure_add_mean(cells, result_mean(&result, plan->metric), result_meets_cap(&result),
                    design->judge.past_cap);
    if (columns.lifetimes)
        figure_add_lifetime(cells, &side->lifetime);
    if (columns.capped)
        text_printf(cells, "\t%" PRIu64, (uint64_t)tally->sum[SUM_CENSORED]);
    if (columns.forfeits)
        text_printf(cells, "\t%" PRIu64, side_forfeits(side));
    if (columns.score)
        figure_add_cell(cells, estimate_average(tally, MEASURE_SCORE));
    if (columns.left)
        figure_add_cell(cells, estimate_average(tally, MEASURE_LEFT));
    double moves = (double)tally->sum[SUM_OF + MEASURE_MOVES];
    text_printf(cells, "\t%s\n", moves > 0 ? number_time(side->effort.seconds / moves).text : "-");
}

/* Whether a mere bound leaves the order of this side and another open. */
static bool rank_is_open(const Comparison *comparison, const Side *side)
{
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++)
        if ((pair->a == side || pair->b == side) && pair->contrast.verdict == VERDICT_UNDECIDED &&
            pair->contrast.statistic != STATISTIC_MEAN && isnan(pair->contrast.difference.value))
            return true;
    return false;
}

static void add_ranking(Text *cells, const Comparison *comparison)
{
    Columns columns = columns_of(comparison);
    const Design *design = comparison->design;
    const Plan *plan = design->plan;
    text_printf(cells, "rank\t%s\tgames\t%s\t+-95%%%s%s%s%s%s\t%s/move\n", design_flag(design),
                plan_metrics[plan->metric], columns.lifetimes ? "\tlifetime\tinterval\tby" : "",
                columns.capped ? "\tcapped" : "", columns.forfeits ? "\tforfeits" : "",
                columns.score ? "\tscore" : "", columns.left ? "\tleft" : "",
                design->wall_clock ? "clock" : "time");
    RankedSide standings[MOST_SIDES];
    for (size_t i = 0; i < comparison->side_count; i++)
        standings[i] = standing_of(design, &comparison->sides[i]);
    qsort(standings, comparison->side_count, sizeof *standings, by_standing);
    for (size_t i = 0, rank = 1; i < comparison->side_count; i++) {
        if (i > 0 && by_keys(&standings[i - 1], &standings[i]))
            rank = i + 1;
        text_printf(cells, "%zu%s\t", rank, rank_is_open(comparison, standings[i].side) ? "?" : "");
        add_standing(cells, design, standings[i].side, columns);
    }
}

/* With enough decimals to show which side of `neutral` each end is on, rounded outward. */
static void add_estimate(Text *cells, Estimate estimate, double neutral)
{
    double nearest = fmin(fabs(estimate.low - neutral), fabs(estimate.high - neutral));
    double scale = fmin(nearest * 10, (estimate.high - estimate.low) / 2);
    if (!isfinite(estimate.high - estimate.low))
        scale = fmin(nearest * 10, fmin(fabs(estimate.low), fabs(estimate.high)) / 5);
    if (!isnormal(scale))
        scale = isnormal(estimate.value) ? fabs(estimate.value) : 1;
    int decimals = (int)fmax(0, fmin(6, 1 - floor(log10(scale))));
    /* A ratio to a game that never ends is exactly 0, and has no interval. */
    bool low = isfinite(estimate.low),
         high = isfinite(estimate.high) && (low || estimate.high != 0 || neutral == 0);
    if (isfinite(estimate.value))
        number_add_decimals(cells, "\t", estimate.value, decimals, round);
    else
        text_add(cells, isnan(estimate.value) ? "\t-" : estimate.value > 0 ? "\tinf" : "\t-inf");
    if (low)
        number_add_decimals(cells, high ? "\t[" : "\t>", estimate.low, decimals, floor);
    if (high)
        number_add_decimals(cells, low ? ", " : "\t<", estimate.high, decimals, ceil);
    text_add(cells, low && high ? "]" : low || high ? "" : "\t-");
}

static void add_pairs(Text *cells, const Comparison *comparison)
{
    const Design *design = comparison->design;
    text_printf(cells, "a\tb%s\ta - b\tinterval\ta / b\tinterval\ta %s b\tp\tverdict\n",
                design->until_decided ? "\tgames" : "",
                design->plan->metric == MEASURE_TURNS ? "outlasts" : "beats");
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        const Contrast *contrast = &pair->contrast;
        design_add_value(design, pair->a->combination, cells);
        text_add(cells, "\t");
        design_add_value(design, pair->b->combination, cells);
        if (design->until_decided)
            text_printf(cells, "\t%" PRIu64, pair->games);
        add_estimate(cells, contrast->difference, 0);
        add_estimate(cells, contrast->ratio, 1);
        if (isnan(contrast->outlast.value))
            text_add(cells, "\t-");
        else
            text_printf(cells, "\t%.1f%%", 100 * contrast->outlast.value);
        if (contrast->p_value < 0.001)
            text_add(cells, "\t<0.001");
        else
            figure_add_cell(cells, contrast->p_value);
        text_add(cells, "\t");
        Text names = {0};
        PairRow row = pairs_row(design, pair, &names);
        verdict_add(cells, design->plan->game, design->plan->metric, &row);
        text_free(&names);
        text_add(cells, "\n");
    }
}

void comparison_table_write(Text *text, const Comparison *comparison)
{
    Text cells = {0};
    design_add_shared(comparison->design, comparison->sides->combination, text);
    text_add(text, "\n\n");
    add_ranking(&cells, comparison);
    table_align(text, &cells);
    text_add(text, "\n");
    add_pairs(&cells, comparison);
    table_align(text, &cells);
    comparison_add_caveats(text, comparison);
    text_add(text, "\n");
}

void comparison_table_write_footnote(Text *text, const Design *design)
{
    text_add(text, "Intervals are 95%");
    if (design->pair_count > 1)
        text_printf(text, " for all %zu pairs together", design->pair_count);
    if (design->until_decided)
        text_printf(text, ", over up to %d looks", looks_count(&design->looks));
    if (design->about_boards)
        text_add(text, ", and are about these boards, not boards at large");
    text_add(text, ".\n");
}
