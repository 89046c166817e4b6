#include "sim/run/result.h"

#include "engine/rule_formulas.h"
#include "sim/run/opening.h"

/* The games past a hard opening matter if they last this many times as long as the sample's. */
#define FAR_LONGER 3
/* So few of them are played that their mean may well be this many times too low. */
#define PROBE_SLACK 1.5
/* Of stages, and of a score that is paid by the size of a group: that of an exponential. */
#define ASSUMED_SKEWNESS 2

static Unseen long_games(const Tally *tally, Measure measure)
{
    double probes = (double)tally_get(tally, BY_PROBE_GAMES, PROBE_ALL);
    double turns = (double)tally_get(tally, BY_PROBE_SUM, MEASURE_TURNS) / probes;
    bool capped = tally_get(tally, BY_PROBE_GAMES, PROBE_CAPPED) > 0;
    if (measure == MEASURE_LEFT ||
        !(capped || turns > FAR_LONGER * estimate_average(tally, MEASURE_TURNS)))
        return (Unseen){0};
    double size = PROBE_SLACK * (double)tally_get(tally, BY_PROBE_SUM, measure) / probes;
    double shorter = (double)tally_total(tally, BY_TURN_DEATHS, turns / 2);
    return (Unseen){.up = {size, 1 - shorter / (double)tally_counted(tally)}, .past_cap = capped};
}

/* How far the bonus can be from that of a usual board. A board that ends much fuller than any of
 * the sample is left out: play only empties it, and no bad luck makes up for that. */
static Unseen rare_bonus(const Rules *rules, const Tally *tally)
{
    double left = estimate_average(tally, MEASURE_LEFT);
    double fullest = fmin(rules_cells(rules), left + 5 * fmax(1, estimate_sd(tally, MEASURE_LEFT)));
    double usual = (double)rules->game->end_bonus(rules, (int)fmin(round(left), fullest));
    double cleared = (double)tally->sum[SUM_CLEARED] / (double)tally_counted(tally);
    Unseen unseen = {{0, cleared}, {0, left < 0.5 ? 1 - cleared : 0}, .skewness = ASSUMED_SKEWNESS};
    for (int cells = 0; cells <= fullest; cells++) {
        double gain = (double)rules->game->end_bonus(rules, cells) - usual;
        unseen.up.size = fmax(unseen.up.size, gain);
        unseen.down.size = fmax(unseen.down.size, -gain);
    }
    return unseen;
}

/* On given boards, a player that uses no chance has nothing more to show. */
static bool is_exact(const Result *result)
{
    enum { ENOUGH_ALIKE = 30 };
    const Combination *combination = result->combination;
    return !rules_have_chance(&combination->rules) && estimate_is_exact(result->tally) &&
           (tally_counted(result->tally) >= ENOUGH_ALIKE || !combination_uses_chance(combination));
}

Unseen result_unseen(const Result *result, Measure measure)
{
    const Rules *rules = &result->combination->rules;
    const Tally *tally = result->tally;
    if (tally_counted(tally) == 0 || is_exact(result))
        return (Unseen){0};
    Unseen unseen = long_games(tally, measure);
    if (unseen.up.size > 0 || unseen.past_cap)
        return unseen;
    if (measure == MEASURE_STAGES)
        return (Unseen){.up = {1, 0}, .skewness = ASSUMED_SKEWNESS};
    return measure == MEASURE_SCORE && rules->game->end_bonus ? rare_bonus(rules, tally) : unseen;
}

int measure_past_cap(const Rules *rules, Measure measure)
{
    if (measure == MEASURE_LEFT)
        return rules_have_stages(rules) ? 0 : rules->game->starts_full ? -1 : 1;
    return !rules_measure(rules, measure).may_be_negative;
}

bool result_meets_cap(const Result *result)
{
    return result->tally->sum[SUM_CENSORED] > 0 ||
           long_games(result->tally, MEASURE_TURNS).past_cap;
}

/* Of the games as they stood at the cap. */
static Estimate restricted_mean(const Result *result, Measure measure)
{
    const Rules *rules = &result->combination->rules;
    Unseen unseen = result_unseen(result, measure);
    bool grows = measure == MEASURE_SCORE ? !rules->game->starts_full : measure != MEASURE_LEFT;
    if (grows && measure != MEASURE_STAGES)
        unseen.skewness = estimate_skewness_of_turns(result->tally);
    double least = measure == MEASURE_TURNS    ? (double)plan_turns_floor(result->plan, rules)
                   : measure == MEASURE_STAGES ? 1
                   : rules_measure(rules, measure).may_be_negative ? -INFINITY
                                                                   : 0;
    return estimate_at_least(least, estimate_mean_with(result->tally, measure, &unseen));
}

Estimate result_mean(const Result *result, Measure measure)
{
    Estimate mean = restricted_mean(result, measure);
    if (!result_meets_cap(result))
        return mean;
    int way = measure_past_cap(&result->combination->rules, measure);
    return (Estimate){mean.value, way > 0 ? mean.low : NAN, way < 0 ? mean.high : NAN};
}

Estimate result_cleared(const Result *result)
{
    Estimate share = estimate_cleared(result->tally);
    share.high = result_meets_cap(result) ? NAN : share.high;
    return share;
}

Estimate result_per_death(const Result *result, Measure measure)
{
    /* A grid fills to its usual level within a few times the shortest game. */
    enum { FLOORS_TO_SETTLE = 3 };
    const Rules *rules = &result->combination->rules;
    const Tally *tally = result->tally;
    uint32_t cap = result->combination->max_turns;
    Estimate mean = result_mean(result, measure);
    if (tally->sum[SUM_CENSORED] == 0)
        return mean;
    double games = (double)tally_counted(tally);
    if (tally_deaths(tally) == 0)
        return (Estimate){NAN, mean.value * estimate_share(games, games).low, NAN};
    double settled = FLOORS_TO_SETTLE * (1 + opening_later_floor(rules));
    if (rules_have_stages(rules) || rules_steady_turn(rules) > settled ||
        !estimate_risk_is_level(tally, settled, cap))
        return UNKNOWN_ESTIMATE;
    Estimate rate = estimate_per_death(tally, measure, cap);
    /* The safe first turns of the capped games are counted, and add nothing to a lifetime. */
    double safe = settled * (double)tally->sum[SUM_CENSORED];
    rate.low *= 1 - safe / (double)tally->sum[SUM_OF + MEASURE_TURNS];
    return estimate_at_least(mean.low, rate);
}

bool result_is_precise(const Result *result, double precision)
{
    Estimate mean = restricted_mean(result, result->plan->metric);
    return estimate_is_within(mean, (double)tally_counted(result->tally), precision);
}

bool result_is_doubtful(const Result *result)
{
    uint64_t games = tally_counted(result->tally);
    return result->plan->game->win ? games > 1 && games < 10 : estimate_is_doubtful(result->tally);
}
