/* Intervals cover at their stated rate, and figures are exact where they can be. */
#include <math.h>
#include <stdlib.h>

#include "sim/stats/distribution.h"
#include "sim/stats/estimate.h"
#include "tests/support/unit.h"

enum { TRIALS = 2000 };

static void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", value, tolerance, expected);
}

TEST(critical_values_match_the_tables)
{
    assert_near(normal_critical(0.025), 1.959964, 1e-6);
    assert_near(student_critical(0.025, 1), 12.706205, 1e-6);
    assert_near(student_critical(0.025, 30), 2.042272, 1e-6);
    assert_near(student_critical(0.025, 10001), student_critical(0.025, 10000), 1e-6);
    assert_near(gamma_quantile(0.975, 1), 3.688879, 1e-6);
    assert_near(gamma_quantile(0.025, 10), 4.795389, 1e-6);
}

/* A life of `floor` turns, and then each turn ends it with the chance `risk`. */
typedef struct {
    uint32_t floor;
    double risk;
    uint32_t cap;
    int games;
} Life;

static void add_lives(Tally *tally, Life life, Rng *rng)
{
    for (int i = 0; i < life.games; i++) {
        double length = life.floor + 1 + floor(log1p(-rng_unit(rng)) / log1p(-life.risk));
        uint32_t turns = (uint32_t)fmin(length, life.cap);
        tally_add_game(tally, &(Outcome){2 * (uint64_t)turns, .turns = turns,
                                         .end = length > life.cap ? END_CAP : END_FULL});
    }
}

static bool covers(Estimate estimate, double truth)
{
    return estimate.low <= truth && !(estimate.high < truth);
}

/* The coverage of the mean and of both rates lies between 93.5% and `most`. */
static void check_coverage(Life life, double most)
{
    double dies = 1 - pow(1 - life.risk, life.cap - life.floor),
           mean = life.floor + dies / life.risk;
    double covered[3] = {0};
    Rng rng = rng_stream(2, life.cap, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        Tally tally = {0};
        add_lives(&tally, life, &rng);
        covered[0] += covers(estimate_mean(&tally, MEASURE_TURNS), mean);
        covered[1] += covers(estimate_per_death(&tally, MEASURE_TURNS, life.cap), mean / dies);
        covered[2] += covers(estimate_per_death(&tally, MEASURE_MOVES, life.cap), 2 * mean / dies);
        tally_free(&tally);
    }
    for (int i = dies * life.games < 30; i < 3; i++)
        assert_near(covered[i] / TRIALS, (0.935 + most) / 2, (most - 0.935) / 2);
}

TEST(intervals_cover_for_a_weak_player)
{
    check_coverage((Life){26, 0.3, 10000, 300}, 0.965);
}

TEST(intervals_cover_under_censoring)
{
    check_coverage((Life){26, 0.1, 36, 300}, 0.965);
    check_coverage((Life){0, 0.001, 500, 300}, 0.965);
}

TEST(intervals_cover_with_few_deaths)
{
    check_coverage((Life){0, 0.0001, 400, 200}, 0.99);
}

TEST(a_share_covers)
{
    Rng rng = rng_stream(3, 0, 0);
    double covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int hits = 0;
        for (int i = 0; i < 300; i++)
            hits += rng_unit(&rng) < 0.07;
        covered += covers(estimate_share(hits, 300), 0.07);
    }
    assert_near(covered / TRIALS, 0.95, 0.015);
}

TEST(given_boards_are_judged_by_the_spread_within_each)
{
    Rng rng = rng_stream(4, 0, 0);
    double covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Tally tally = {0};
        for (uint32_t i = 0; i < 60; i++) {
            Outcome outcome = {.score = 1000 * (i % 3) + (uint32_t)rng_below(&rng, 11),
                               .end = END_STUCK};
            tally_add_game(&tally, &outcome);
            tally_add_board(&tally, &outcome, i % 3);
        }
        covered += covers(estimate_mean(&tally, MEASURE_SCORE), 1005);
        tally_free(&tally);
    }
    assert_near(covered / TRIALS, 0.95, 0.015);
}

TEST(no_death_gives_only_a_lower_end)
{
    Tally tally = {0};
    for (int i = 0; i < 10; i++)
        tally_add_game(&tally, &(Outcome){.turns = 100, .end = END_CAP});
    Estimate rate = estimate_per_death(&tally, MEASURE_TURNS, 100);
    assert_true(isnan(rate.value) && isnan(rate.high));
    assert_near(rate.low, 1000 / -log(0.025), 1e-6);
}

TEST(a_small_spread_survives_a_huge_mean)
{
    Tally tally = {0};
    for (int i = 0; i < 3; i++)
        tally_add_game(&tally, &(Outcome){.score = INT64_C(2000000000000000) + i, .end = END_FULL});
    assert_near(estimate_sd(&tally, MEASURE_SCORE), 1, 1e-12);
    tally_free(&tally);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_match_the_tables),
        cmocka_unit_test(intervals_cover_for_a_weak_player),
        cmocka_unit_test(intervals_cover_under_censoring),
        cmocka_unit_test(intervals_cover_with_few_deaths),
        cmocka_unit_test(a_share_covers),
        cmocka_unit_test(given_boards_are_judged_by_the_spread_within_each),
        cmocka_unit_test(no_death_gives_only_a_lower_end),
        cmocka_unit_test(a_small_spread_survives_a_huge_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
