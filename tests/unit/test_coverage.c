/* Intervals and verdicts against a known truth. A pool of real games is played once with no cap.
 * Samples are drawn from it and cut at a cap, so the pool's mean is the true one. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/run/rule_text.h"
#include "sim/stats/contrast.h"
#include "tests/support/unit.h"

#ifndef RUNS
#define RUNS 2000
#endif
enum { POOL = 2000 };

typedef struct {
    Outcome game[POOL];
    double mean[MEASURES];
} GamePool;

static GamePool *pool_play(const char *strategy, const char *size, const char *symbols)
{
    Error error;
    Plan plan = plan_new(registry_game("lines"));
    plan.max_turns = 1000000;
    assert_true(plan_set_rule(&plan, "size", size, &error) &&
                plan_set_rule(&plan, "symbols", symbols, &error) &&
                plan_parse_strategies(&plan, &plan.strategies, strategy, &error) &&
                plan_expand(&plan, &error));
    Player *player = player_open(plan.combinations, 0, NULL, &error);
    GamePool *pool = memory_new(1, sizeof *pool);
    for (uint64_t i = 0; i < POOL; i++) {
        pool->game[i] = player_play_game(player, 1, i, NULL, NULL);
        assert_int_equal(pool->game[i].end, END_FULL);
        for (Measure measure = 0; measure < MEASURES; measure++)
            pool->mean[measure] += (double)outcome_measure(&pool->game[i], measure) / POOL;
    }
    player_close(player);
    plan_free(&plan);
    return pool;
}

static Outcome draw(const GamePool *pool, uint32_t cap, Rng *rng)
{
    Outcome game = pool->game[rng_below(rng, POOL)];
    return game.turns > cap ? (Outcome){.turns = cap, .end = END_CAP} : game;
}

static bool misses(Estimate estimate, double truth)
{
    return estimate.low > truth || estimate.high < truth;
}

TEST(a_mean_of_few_skewed_games_is_covered)
{
    static const Measure measures[] = {MEASURE_TURNS, MEASURE_MOVES, MEASURE_SCORE};
    static const int sizes[] = {5, 10, 30, 100};
    GamePool *pool = pool_play("greedy", "7", "5");
    Rng rng = rng_stream(1, 0, 0);
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        double covered[COUNT_OF(measures)] = {0}, doubted = 0;
        for (int run = 0; run < RUNS; run++) {
            Tally tally = {0};
            for (int i = 0; i < sizes[size]; i++) {
                Outcome game = draw(pool, UINT32_MAX, &rng);
                tally_add_game(&tally, &game);
            }
            for (size_t i = 0; i < COUNT_OF(measures); i++)
                covered[i] += !misses(
                    estimate_mean_with(&tally, measures[i],
                                       &(Unseen){.skewness = estimate_skewness_of_turns(&tally)}),
                    pool->mean[measures[i]]);
            doubted += estimate_is_doubtful(&tally);
            tally_free(&tally);
        }
        print_message("%d games: turns, moves and score covered in %.1f%%, %.1f%% and %.1f%%\n",
                      sizes[size], 100 * covered[0] / RUNS, 100 * covered[1] / RUNS,
                      100 * covered[2] / RUNS);
        assert_int_equal(doubted, sizes[size] < 10 ? RUNS : 0);
        for (size_t i = 0; sizes[size] >= 10 && i < COUNT_OF(measures); i++)
            assert_in_range(covered[i], 0.93 * RUNS, 0.975 * RUNS);
    }
    free(pool);
}

/* Most of these games end on the floor, so a sample may well show no spread at all. */
TEST(a_mean_of_nearly_equal_games_is_covered_or_doubted)
{
    GamePool *pool = pool_play("random", "9", "7");
    Rng rng = rng_stream(2, 0, 0);
    for (int games = 10; games <= 160; games *= 2) {
        int misled = 0;
        for (int run = 0; run < RUNS / 4; run++) {
            Tally tally = {0};
            for (int i = 0; i < games; i++) {
                Outcome game = draw(pool, UINT32_MAX, &rng);
                tally_add_game(&tally, &game);
            }
            misled += misses(estimate_mean(&tally, MEASURE_TURNS), pool->mean[MEASURE_TURNS]) &&
                      !estimate_is_doubtful(&tally);
            tally_free(&tally);
        }
        assert_in_range(misled, 0, 0.07 * RUNS / 4);
    }
    free(pool);
}

typedef struct {
    int right, wrong;  /* verdicts */
    int given, missed; /* intervals of the ratio */
} VerdictCounts;

static VerdictCounts judge_samples(const GamePool *a, const GamePool *b, int games, uint32_t cap)
{
    double truth = a->mean[MEASURE_TURNS] / b->mean[MEASURE_TURNS];
    VerdictCounts counts = {0};
    Rng rng = rng_stream(3, cap, 0);
    for (int run = 0; run < RUNS / 4; run++) {
        Paired paired = paired_start(MEASURE_TURNS, 1);
        for (int i = 0; i < games; i++) {
            Outcome first = draw(a, cap, &rng), second = draw(b, cap, &rng);
            paired_add(&paired, (uint64_t)i, &first, &second);
        }
        Moments moments = paired_moments(&paired);
        Contrast found = contrast_of(&moments, &(Judge){1, .past_cap = 1});
        bool right = found.verdict == (truth > 1 ? VERDICT_A : VERDICT_B) && a != b;
        counts.right += right;
        counts.wrong += !right && found.verdict != VERDICT_UNDECIDED;
        counts.given += !isnan(found.ratio.low) || !isnan(found.ratio.high);
        counts.missed += misses(found.ratio, truth);
        assert_int_equal(found.p_value < 0.05, found.verdict != VERDICT_UNDECIDED);
        paired_free(&paired);
    }
    print_message("ratio %.2f, %d games, cap %u: %d right and %d wrong verdicts in %d; "
                  "%d of %d intervals missed\n",
                  truth, games, cap, counts.right, counts.wrong, RUNS / 4, counts.missed,
                  counts.given);
    return counts;
}

/* The large grid has the higher floor, and leads under a low cap; the small one lasts longer. */
TEST(no_cap_turns_a_verdict_round)
{
    static const uint32_t caps[] = {40, 60, 100, 200, 400, 600, UINT32_MAX};
    GamePool *small = pool_play("random", "5", "4"), *large = pool_play("random", "14", "12");
    assert_true(small->mean[MEASURE_TURNS] > 1.2 * large->mean[MEASURE_TURNS]);
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        VerdictCounts unequal = judge_samples(small, large, 200, caps[i]);
        VerdictCounts equal = judge_samples(small, small, 50, caps[i]);
        assert_in_range(unequal.wrong + equal.wrong, 0, 0.07 * RUNS / 4);
        assert_in_range(unequal.missed, 0, 0.08 * RUNS / 4);
        assert_in_range(equal.missed, 0, 0.07 * RUNS / 4);
        if (caps[i] >= 200)
            assert_in_range(unequal.right, 0.9 * RUNS / 4, RUNS);
    }
    free(small);
    free(large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mean_of_few_skewed_games_is_covered),
        cmocka_unit_test(a_mean_of_nearly_equal_games_is_covered_or_doubted),
        cmocka_unit_test(no_cap_turns_a_verdict_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
