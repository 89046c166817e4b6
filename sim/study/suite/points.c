#include "sim/study/suite/points.h"

/* Games that all agree may have missed an event that comes 3 times in as many games. For `random`
 * that is a clear, which is worth about two turns. */
#define UNSEEN_TOTAL (3 * 2.0)

/* The games, with each forfeit as one that ended at the floor with no score. */
static Tally with_forfeits_lost(const Result *result)
{
    Tally tally = {0};
    tally_merge(&tally, result->tally);
    Outcome lost = {.turns = plan_turns_floor(result->plan, &result->combination->rules),
                    .end = END_FULL};
    tally_drop_forfeits(&tally);
    while (tally.sum[SUM_GAMES] < result->tally->sum[SUM_GAMES])
        tally_add_game(&tally, &lost);
    return tally;
}

/* With capped games, their mean is a lower bound. A lifetime may only raise it, and is not used
 * after a forfeit: so no forfeit can gain anything. */
static void go_past_cap(SuiteScore *score, const Result *result)
{
    Estimate *value = &score->value;
    const Lifetime *lifetime = score->forfeits > 0 ? NULL : result->lifetime;
    if (lifetime && isfinite(lifetime->turns.high)) {
        score->kind = lifetime->kind;
        *value = (Estimate){fmax(value->value, lifetime->turns.value), lifetime->turns.low,
                            fmax(value->value, lifetime->turns.high)};
        return;
    }
    score->kind = LIFETIME_BOUND;
    value->high = NAN;
    /* Few deaths do not show their own spread. */
    if (score->games - score->censored < FEW_DEATHS)
        value->low = fmin(value->low, result->combination->max_turns *
                                          estimate_share(score->censored, score->games).low);
    if (lifetime && isfinite(lifetime->turns.low)) {
        value->value = fmax(value->value, lifetime->turns.low);
        value->low = fmax(value->low, lifetime->turns.low);
    }
}

static double points_at(const Suite *suite, const SuiteTask *task, double value)
{
    if (suite_is_of_lifetimes(suite))
        return 100 * log(value / task->at_0) / log(task->at_100 / task->at_0);
    return 100 * (value - task->at_0) / (task->at_100 - task->at_0);
}

SuiteScore points_of_task(const Suite *suite, const SuiteTask *task, const Result *result)
{
    const Int128 *sum = result->tally->sum;
    Tally tally = with_forfeits_lost(result);
    Unseen unseen = result_unseen(&(Result){result->plan, result->combination, .tally = &tally},
                                  suite->measure);
    SuiteScore score = {.kind = LIFETIME_GAMES,
                        .value = suite_is_of_lifetimes(suite)
                                     ? estimate_mean(&tally, suite->measure)
                                     : estimate_mean_with(&tally, suite->measure, &unseen),
                        .games = (double)sum[SUM_GAMES],
                        .censored = (double)sum[SUM_CENSORED],
                        .forfeits = (double)sum[SUM_FORFEITS],
                        .moves = (double)sum[SUM_OF + MEASURE_MOVES],
                        .seconds = result->effort.seconds};
    tally_free(&tally);
    Estimate *value = &score.value;
    value->high = value->value + hypot(value->high - value->value, UNSEEN_TOTAL / score.games);
    if (score.censored > 0)
        go_past_cap(&score, result);
    double least = suite_is_of_lifetimes(suite)
                       ? plan_turns_floor(result->plan, &result->combination->rules)
                       : 0;
    value->low = fmax(value->low, least);
    score.points =
        (Estimate){points_at(suite, task, value->value), points_at(suite, task, value->low),
                   points_at(suite, task, value->high)};
    return score;
}

/* The tasks are fixed, so only the games within each vary. Each side of the interval adds the
 * tasks' own sides in squares, which keeps their skew. */
SuiteScore points_of_all(const SuiteScore *tasks, size_t count)
{
    SuiteScore all = {.kind = LIFETIME_GAMES, .value = {NAN, NAN, NAN}};
    double total = 0, below = 0, above = 0, n = (double)count;
    for (const SuiteScore *task = tasks; task < tasks + count; task++) {
        total += task->points.value;
        below = hypot(below, task->points.value - task->points.low);
        above = hypot(above, task->points.high - task->points.value);
        all.kind = task->kind > all.kind ? task->kind : all.kind;
        all.games += task->games;
        all.censored += task->censored;
        all.forfeits += task->forfeits;
        all.moves += task->moves;
        all.seconds += task->seconds;
    }
    all.points = (Estimate){total / n, (total - below) / n, (total + above) / n};
    return all;
}

/* A bound has no upper end, so its reach downward stands in. */
bool points_agree(const SuiteScore *published, const SuiteScore *fresh, double *margin)
{
    Estimate a = published->points, b = fresh->points;
    *margin = 3 / 1.96 * hypot(a.value - a.low, fmax(b.value - b.low, b.high - b.value));
    return a.value - b.value <= *margin;
}

/* Adding zero turns -0 into 0. */
Estimate points_rounded(const SuiteScore *score)
{
    Estimate points = score->points;
    double tenths = (score->kind == LIFETIME_BOUND ? floor : round)(10 * points.value);
    return (Estimate){tenths / 10 + 0.0, floor(10 * points.low) / 10 + 0.0,
                      ceil(10 * points.high) / 10 + 0.0};
}
