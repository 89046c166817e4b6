#include "sim/study/tune_target.h"

#include <math.h>

#include "sim/run/result.h"
#include "sim/stats/distribution.h"

/* A single value stands for this much on either side of it. */
#define TOLERANCE 0.1

/* A small sample may vary less than its games do: its spread over its mean is at least this. */
#define LEAST_SPREAD 0.25

const TargetWords target_words[TARGET_KINDS] = {
    [TARGET_TURNS] = {"target-turns", "turns", "median", "too short", "too long"},
    [TARGET_MOVES] = {"target-moves", "moves", "mean", "too short", "too long"},
    [TARGET_CLEARED] = {"target-cleared", "cleared", "share", "too hard", "too easy"},
    [TARGET_STAGES] = {"target-stages", "stages", "mean", "too short", "too long"},
};

static bool is_share(const Target *target)
{
    return target->kind == TARGET_CLEARED;
}

static Measure measure_of(const Target *target)
{
    return target->kind == TARGET_STAGES ? MEASURE_STAGES : MEASURE_MOVES;
}

static bool read_share(const char *text, double *value)
{
    return parse_percent(text, value) && *value >= 0 && *value <= 1;
}

static bool read_length(const char *text, double *value)
{
    uint64_t length = 0;
    bool ok = parse_count(text, &length);
    *value = (double)length;
    return ok && length >= 1 && length <= MAX_TURNS;
}

static bool read_amount(const char *text, double *value)
{
    return parse_real(text, value) && *value > 0 && *value <= MAX_TURNS;
}

typedef struct {
    bool (*read)(const char *text, double *value);
    const char *name, *examples;
} Unit;

static Unit unit_of(const Target *target)
{
    if (is_share(target))
        return (Unit){read_share, "a percentage", "30% or 20%..40%"};
    if (target->seconds_per_move > 0 || target->kind == TARGET_STAGES)
        return (Unit){read_amount, "a number above 0", "7.5 or 5..10"};
    return (Unit){read_length, "a whole number from 1", "150 or 100..200"};
}

static const char *flag_of(const Target *target)
{
    return target->seconds_per_move > 0 ? "target-minutes" : target_words[target->kind].flag;
}

static bool read_range(Target *target, const char *text)
{
    Unit unit = unit_of(target);
    double middle;
    if (!unit.read(text, &middle))
        return parse_range(text, unit.read, &target->low, &target->high);
    double slack = unit.read == read_length ? floor(TOLERANCE * middle) : TOLERANCE * middle;
    target->low = middle - slack;
    target->high = fmin(middle + slack, is_share(target) ? 1 : INFINITY);
    return true;
}

/* Turns minutes into moves, and checks that the cap leaves room for the target. */
static bool finish(Target *target, const char *flag, const char *text, const Plan *plan,
                   Error *error)
{
    if (target->seconds_per_move > 0) {
        target->low = target->low * 60 / target->seconds_per_move;
        target->high = target->high * 60 / target->seconds_per_move;
    }
    return is_share(target) || target->high < plan->max_turns ||
           FAIL(error, "--%s %s reaches the cap; raise --max-turns above %.0f", flag, text,
                target->high);
}

static bool suits_rules(const Target *target, const Plan *plan, Error *error)
{
    if (is_share(target) && !plan->game->win)
        return FAIL(error, "--target-cleared is not for %s; use --target-turns", plan->game->name);
    for (size_t i = 0; i < plan->count; i++) {
        bool stages = rules_have_stages(&plan->combinations[i].rules);
        if (target->kind == TARGET_STAGES && !stages)
            return FAIL(error, "--target-stages needs rules with stages, as in --rules popstar");
        if (is_share(target) && stages)
            return FAIL(error, "a game of stages has many boards, so --target-cleared has no "
                               "meaning; use --target-stages");
    }
    return true;
}

bool target_parse(Target *target, const char *text, const Plan *plan, Error *error)
{
    if (!suits_rules(target, plan, error))
        return false;
    if (!read_range(target, text))
        return FAIL(error, "--%s takes %s or an upward range, such as %s, not '%.80s'",
                    flag_of(target), unit_of(target).name, unit_of(target).examples, text);
    return finish(target, flag_of(target), text, plan, error);
}

bool target_parse_ceiling(Target *target, const char *text, const Plan *plan, Error *error)
{
    target->low = 0;
    if (!unit_of(target).read(text, &target->high))
        return FAIL(error, "with --%s, --ceiling takes %s, not '%.80s'", flag_of(target),
                    unit_of(target).name, text);
    return finish(target, "ceiling", text, plan, error);
}

void target_describe(const Target *target, Text *text)
{
    const TargetWords *words = &target_words[target->kind];
    double minutes = target->seconds_per_move / 60;
    if (is_share(target))
        text_printf(text, "%g%%..%g%% of boards cleared", 100 * target->low, 100 * target->high);
    else
        text_printf(text, "a %s of %.10g..%.10g %s", words->statistic,
                    round(100 * target->low) / 100, round(100 * target->high) / 100, words->metric);
    if (minutes > 0)
        text_printf(text, " (%g..%g minutes)", target->low * minutes, target->high * minutes);
}

double target_value(const Target *target, const Tally *tally)
{
    if (target_is_mean(target))
        return tally->sum[SUM_CENSORED] ? NAN : estimate_mean(tally, measure_of(target)).value;
    return is_share(target) ? estimate_cleared(tally).value : estimate_percentile(tally, 50);
}

Estimate target_estimate(const Target *target, const Plan *plan, const Combination *combination,
                         const Tally *tally)
{
    Result result = {plan, combination, .tally = tally};
    Estimate estimate = target_is_mean(target) ? result_mean(&result, measure_of(target))
                        : is_share(target)     ? result_cleared(&result)
                                               : estimate_median(tally);
    if (isnan(target_value(target, tally)))
        estimate.high = NAN;
    if (isnan(estimate.value) && tally->sum[SUM_CENSORED] > 0)
        estimate.value = combination->max_turns;
    return estimate;
}

double target_distance(const Target *target, double value)
{
    if (isnan(value))
        return INFINITY;
    double nearest = fmin(fmax(value, target->low), target->high);
    double distance =
        is_share(target) ? fabs(value - nearest) : fabs(log((value + 1) / (nearest + 1)));
    return distance < 1e-12 ? 0 : distance;
}

TargetFit target_fit(const Target *target, double value)
{
    if (target_distance(target, value) == 0)
        return FIT_IN;
    return value < target->low ? FIT_BELOW : FIT_ABOVE;
}

/* 1 when the hits show a chance above `level`, -1 when below, else 0: exact binomial tests. */
static int side_of(double hits, double trials, double level, double doubt)
{
    if (hits > 0 && beta_below(level, hits, trials - hits + 1) < doubt)
        return 1;
    return hits < trials && beta_below(1 - level, trials - hits, hits + 1) < doubt ? -1 : 0;
}

/* Student's interval on the log scale, for skewed lengths. Capped games leave it open above. */
static TargetFit judge_mean(const Target *target, const Tally *tally, double doubt)
{
    double games = (double)tally->sum[SUM_GAMES];
    double mean = estimate_mean(tally, measure_of(target)).value;
    if (games < 2)
        return FIT_OPEN;
    double spread = fmax(LEAST_SPREAD, estimate_sd(tally, measure_of(target)) / mean);
    double reach = exp(student_critical(doubt, games - 1) * spread / sqrt(games));
    double low = mean / reach, high = tally->sum[SUM_CENSORED] ? INFINITY : mean * reach;
    if (low > target->high || high < target->low)
        return low > target->high ? FIT_ABOVE : FIT_BELOW;
    return low >= target->low && high <= target->high ? FIT_IN : FIT_OPEN;
}

TargetFit target_judge(const Target *target, const Tally *tally, double doubt)
{
    double games = (double)tally->sum[SUM_GAMES], cleared = (double)tally->sum[SUM_CLEARED];
    if (tally->sum[SUM_FORFEITS] > 0)
        return FIT_FORFEITED;
    if (target_is_mean(target))
        return judge_mean(target, tally, doubt);
    int above_low, below_high;
    if (is_share(target)) {
        above_low = target->low == 0 ? 1 : side_of(cleared, games, target->low, doubt);
        below_high = target->high == 1 ? 1 : -side_of(cleared, games, target->high, doubt);
    } else {
        double early = (double)tally_total(tally, BY_TURN_DEATHS, ceil(target->low) - 1);
        double in_time = (double)tally_total(tally, BY_TURN_DEATHS, target->high);
        above_low = -side_of(early, games, 0.5, doubt);
        below_high = side_of(in_time, games, 0.5, doubt);
    }
    if (above_low < 0 || below_high < 0)
        return above_low < 0 ? FIT_BELOW : FIT_ABOVE;
    return above_low > 0 && below_high > 0 ? FIT_IN : FIT_OPEN;
}
