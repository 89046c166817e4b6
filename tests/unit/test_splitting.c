/* The estimator of a lifetime, on games whose Markov chains have been solved. */
#include "engine/memory.h"
#include "sim/run/rule_text.h"
#include "sim/stats/lifetime.h"
#include "tests/support/unit.h"

/* A correction moves an interval too little for a few runs to show it. So the estimator is compiled
 * here, with its calls of the corrections watched. test_lifetime.c checks the corrections. */
static struct {
    Estimate result;
    double memory, long_games, long_cap, run_in;
} watched;

static Estimate watch_on_budget(Estimate mean)
{
    return watched.result = lifetime_on_budget(mean);
}

static Estimate watch_at_rate(const EarlyGames *games, Estimate rate, double memory)
{
    watched.memory = memory;
    watched.long_games = (double)tally_counted(games->long_games);
    watched.long_cap = games->long_cap;
    watched.run_in = games->run_in;
    return watched.result = lifetime_at_rate(games, rate, memory);
}

#define lifetime_on_budget watch_on_budget
#define lifetime_at_rate watch_at_rate
#define lifetime_estimate watched_estimate
#include "sim/study/lifetime.c" /* NOLINT(bugprone-suspicious-include) */

#define LONG_TURNS 8.716e6 /* of 4x3 with 4 symbols */

static Plan plan_of(const char *size, const char *symbols)
{
    Error error;
    Plan plan = plan_new(registry_game("lines"));
    const char *rules[][2] = {{"size", size}, {"symbols", symbols}, {"line", "2"}, {"spawn", "1"}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        assert_true(plan_set_rule(&plan, rules[i][0], rules[i][1], &error));
    assert_true(plan_parse_strategies(&plan, &plan.strategies, "random", &error));
    plan.max_turns = 10;
    plan.lifetime_budget = 400000;
    plan.threads = 1;
    assert_true(plan_expand(&plan, &error));
    return plan;
}

static void assert_ends_as_corrected(Plan plan, LifetimeKind kind)
{
    Tally capped = {0};
    tally_add_game(&capped, &(Outcome){.turns = 10, .moves = 10, .end = END_CAP});
    Lifetime lifetime;
    watched.result = UNKNOWN_ESTIMATE;
    assert_true(lifetime_estimate(&plan, plan.combinations, &capped, &lifetime, &(Error){0}));
    assert_int_equal(lifetime.kind, kind);
    assert_true(lifetime.turns.low == watched.result.low);
    assert_true(lifetime.turns.high == watched.result.high);
    plan_free(&plan);
}

TEST(whole_games_are_corrected_for_their_budget)
{
    assert_ends_as_corrected(plan_of("3", "8"), LIFETIME_GAMES);
}

TEST(a_rate_is_corrected_by_the_long_games_and_the_longest_excursion)
{
    assert_ends_as_corrected(plan_of("4x3", "4"), LIFETIME_SPLITTING);
    assert_true(watched.long_games > 0 && watched.long_cap > watched.run_in);
    assert_true(watched.memory > 1);
}

/* This player's own moves are random ones, so blunders can only add weight. Without that weight the
 * rate would be the true one, and a good player's would be too low. */
TEST(blunders_give_only_a_rate_that_is_too_high)
{
    Error error;
    Plan plan = plan_of("4x3", "4");
    plan.combinations->max_turns = UINT32_MAX;
    double moves = 0;
    Splitting *splitting = splitting_open(&plan, plan.combinations, 100, &moves, &error);
    assert_true(splitting_learn(splitting, 1e5, &error));
    splitting->binning.blunders_from = 5;
    assert_true(splitting_learn(splitting, 1e5, &error));
    assert_true(splitting_measure(splitting, 3e5, &error));
    Estimate rate = splitting_rate(splitting);
    assert_true(isnan(rate.low));
    assert_in_range(100 * rate.value * LONG_TURNS, 135, 300);
    splitting_close(splitting);
    plan_free(&plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_games_are_corrected_for_their_budget),
        cmocka_unit_test(a_rate_is_corrected_by_the_long_games_and_the_longest_excursion),
        cmocka_unit_test(blunders_give_only_a_rate_that_is_too_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
