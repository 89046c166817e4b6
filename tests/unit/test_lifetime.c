/* The corrections of a lifetime, each against made-up games whose truth is known. */
#include <math.h>

#include "sim/stats/lifetime.h"
#include "tests/support/unit.h"

static double draw_length(Rng *rng, double mean)
{
    return ceil(-mean * log1p(-rng_unit(rng)));
}

static void add_game(Tally *tally, double length, double cap)
{
    tally_add_game(tally, &(Outcome){.turns = (uint32_t)fmin(length, cap),
                                     .end = length > cap ? END_CAP : END_FULL});
}

static bool covers(Estimate estimate, double truth)
{
    return estimate.low <= truth && !(estimate.high < truth);
}

static Estimate rate_within(double rate, double share)
{
    return (Estimate){rate, rate * (1 - share), rate * (1 + share)};
}

/* Short games leave room for more, so a sample on a budget is not one of a fixed size. */
TEST(games_on_a_budget_get_a_wider_interval)
{
    enum { TRIALS = 3000 };
    int plain = 0, widened = 0;
    Rng rng = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        Tally tally = {0};
        while (tally.sum[SUM_OF + MEASURE_TURNS] < 20000)
            add_game(&tally, draw_length(&rng, 1000), INFINITY);
        Estimate mean = estimate_mean(&tally, MEASURE_TURNS);
        plain += covers(mean, 1000.5);
        widened += covers(lifetime_on_budget(mean), 1000.5);
        tally_free(&tally);
    }
    assert_true(widened >= 0.96 * TRIALS);
    assert_true(widened >= plain + 0.005 * TRIALS);
}

/* Half of the games die at turn 1,000, well after the run-in; the rest last a million turns. */
TEST(a_risk_that_falls_late_is_not_missed)
{
    Tally openings = {0}, long_games = {0};
    for (int i = 0; i < 400; i++) {
        add_game(&openings, INFINITY, 100);
        add_game(&long_games, i % 2 ? 1000 : INFINITY, 5000);
    }
    EarlyGames games = {&openings, &long_games, 100, 5000};
    Estimate turns = lifetime_at_rate(&games, rate_within(1e-6, 0.05), 0);
    assert_true(covers(turns, 0.5 * 1000 + 0.5 * (5000 + 1e6)));
    assert_true(turns.high < 0.6e6);
    tally_free(&openings);
    tally_free(&long_games);
}

/* Games take 600 turns to reach their level risk, of which the run-in holds 100. */
TEST(a_game_that_settles_slowly_widens_the_interval)
{
    Tally openings = {0}, long_games = {0};
    for (int i = 0; i < 4000; i++)
        add_game(&openings, INFINITY, 100);
    EarlyGames games = {&openings, &long_games, 100, 5000};
    Estimate rate = rate_within(1.0 / 2000, 0.02);
    assert_false(covers(lifetime_at_rate(&games, rate, 0), 600 + 2000));
    assert_true(covers(lifetime_at_rate(&games, rate, 1200), 600 + 2000));
    assert_true(covers(lifetime_at_rate(&games, rate, 1200), 1600));
    tally_free(&openings);
}

/* From a tenth of a survivor in the sample to thirty. */
TEST(rare_survivors_give_an_interval_or_a_bound_that_holds)
{
    enum { TRIALS = 300, GAMES = 1000 };
    Rng rng = {2};
    for (int step = 0; step < 6; step++) {
        double share = 1.2e-4 * pow(3, step);
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            Tally openings = {0}, long_games = {0};
            for (int i = 0; i < GAMES; i++)
                add_game(&openings, rng_unit(&rng) < share ? INFINITY : 5, 100);
            EarlyGames games = {&openings, &long_games, 100, 5000};
            covered += covers(lifetime_at_rate(&games, rate_within(1e-7, 0.1), 0), 5 + share * 1e7);
            tally_free(&openings);
        }
        assert_true(covered >= 0.93 * TRIALS);
    }
}

/* Of 200 samples of 200 games that cannot die before turn 60, those that show a level risk. */
static int found_level(double mean, double shape, uint32_t cap)
{
    Rng rng = {3};
    int level = 0;
    for (int trial = 0; trial < 200; trial++) {
        Tally tally = {0};
        for (int i = 0; i < 200; i++)
            add_game(&tally, 60 + ceil(mean * pow(-log1p(-rng_unit(&rng)), 1 / shape)), cap);
        level += estimate_risk_is_level(&tally, 80, cap);
        tally_free(&tally);
    }
    return level;
}

TEST(only_a_level_risk_is_found_level)
{
    assert_true(found_level(3000, 1, 1000) >= 190);
    assert_true(found_level(1000, 1, 3000) >= 190);
    assert_true(found_level(1500, 2, 1000) <= 10);
    assert_true(found_level(5000, 0.5, 1000) <= 10);
    assert_int_equal(found_level(3000, 1, 200), 0);
}

TEST(the_interval_of_a_median_covers)
{
    Rng rng = {4};
    int covered = 0;
    for (int trial = 0; trial < 1000; trial++) {
        Tally tally = {0};
        for (int i = 0; i < 40; i++)
            add_game(&tally, draw_length(&rng, 10000), INFINITY);
        covered += covers(estimate_median(&tally), 10000 * log(2));
        tally_free(&tally);
    }
    assert_in_range(covered, 940, 985);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_on_a_budget_get_a_wider_interval),
        cmocka_unit_test(a_risk_that_falls_late_is_not_missed),
        cmocka_unit_test(a_game_that_settles_slowly_widens_the_interval),
        cmocka_unit_test(rare_survivors_give_an_interval_or_a_bound_that_holds),
        cmocka_unit_test(only_a_level_risk_is_found_level),
        cmocka_unit_test(the_interval_of_a_median_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
