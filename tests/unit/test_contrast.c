/* The statistics of `compare`: against worked figures, and by simulation. */
#include <math.h>
#include <string.h>

#include "sim/cli/commands/compare.h"
#include "sim/stats/death_rates.h"
#include "sim/stats/distribution.h"
#include "sim/study/compare.h"
#include "tests/support/unit.h"

static Outcome lasting(double turns, uint32_t cap)
{
    return turns > cap ? (Outcome){.turns = cap, .end = END_CAP}
                       : (Outcome){.turns = (uint32_t)turns, .end = END_FULL};
}

static Moments moments_of(const double *a, const double *b, size_t count, uint32_t cap)
{
    Paired paired = paired_start(MEASURE_TURNS, 1);
    for (size_t i = 0; i < count; i++) {
        Outcome first = lasting(a[i], cap), second = lasting(b[i], cap);
        paired_add(&paired, i, &first, &second);
    }
    Moments moments = paired_moments(&paired);
    paired_free(&paired);
    return moments;
}

static Contrast contrast_of_turns(const double *a, const double *b, size_t count, uint32_t cap,
                                  Judge judge)
{
    Moments moments = moments_of(a, b, count, cap);
    return contrast_of(&moments, &judge);
}

#define assert_near(value, expected, slack) assert_true(fabs((value) - (expected)) <= (slack))

/* Student's sleep data of 1908, in tenths of an hour and raised by 20: t = 4.0621. */
TEST(means_follow_the_paired_t_test)
{
    const double a[] = {39, 28, 31, 21, 19, 64, 75, 36, 66, 54};
    const double b[] = {27, 4, 18, 8, 19, 54, 57, 28, 20, 40};
    Contrast contrast = contrast_of_turns(a, b, 10, 100, (Judge){.tests = 1});
    assert_near(contrast.difference.value, 15.8, 1e-9);
    assert_near(contrast.difference.low, 7.001142, 1e-5);
    assert_near(contrast.difference.high, 24.598858, 1e-5);
    assert_near(contrast.p_value, 0.002833, 1e-6);
    assert_near(contrast.outlast.value, 0.95, 1e-9);
    assert_int_equal(contrast.verdict, VERDICT_A);
    assert_int_equal(contrast_of_turns(a, b, 10, 100, (Judge){1, .lower_wins = true}).verdict,
                     VERDICT_B);
    assert_int_equal(contrast_of_turns(a, b, 10, 100, (Judge){.tests = 17}).verdict, VERDICT_A);
    assert_int_equal(contrast_of_turns(a, b, 10, 100, (Judge){.tests = 18}).verdict,
                     VERDICT_UNDECIDED);
    assert_int_equal(contrast_of_turns(a, b, 10, 100, (Judge){1, .margin = 25}).verdict,
                     VERDICT_EQUIVALENT);
    assert_int_equal(contrast_of_turns(a, b, 10, 100, (Judge){1, .margin = 24}).verdict, VERDICT_A);
}

TEST(two_games_prove_nothing)
{
    Contrast contrast =
        contrast_of_turns((double[]){27, 27}, (double[]){26, 26}, 2, 100, (Judge){.tests = 1});
    assert_int_equal(contrast.verdict, VERDICT_UNDECIDED);
}

/* Six deaths against none in as many turns are six heads in a row. */
TEST(few_deaths_are_counted_exactly)
{
    const double living[] = {101, 101, 101, 101, 101, 101},
                 dying[] = {100, 100, 100, 100, 100, 100};
    Moments moments = moments_of(living, dying, 6, 100);
    Estimate ratio = death_rates_compare(&moments, &(Judge){.tests = 1});
    assert_near(ratio.low, 1 / (pow(0.025, -1.0 / 6) - 1), 1e-9);
    assert_true(isinf(ratio.high));
}

TEST(capped_games_leave_only_the_end_that_holds)
{
    const double longer[] = {90, 95, 300, 300, 300, 300}, shorter[] = {20, 25, 30, 35, 40, 45};
    const double early[] = {1, 2, 3, 4, 5, 300}, steady[] = {94, 95, 96, 97, 98, 99};
    Judge judge = {1, .past_cap = 1, .margin = 1000};
    Contrast ahead = contrast_of_turns(longer, shorter, 6, 100, judge);
    assert_int_equal(ahead.verdict, VERDICT_A);
    assert_true(ahead.ratio.low > 1 && isnan(ahead.ratio.value) && isnan(ahead.ratio.high));
    Contrast behind = contrast_of_turns(shorter, longer, 6, 100, judge);
    assert_int_equal(behind.verdict, VERDICT_B);
    assert_near(behind.difference.high, -ahead.difference.low, 1e-9);
    assert_near(behind.p_value, ahead.p_value, 1e-12);

    Contrast open = contrast_of_turns(early, steady, 6, 100, judge);
    assert_true(open.verdict == VERDICT_UNDECIDED && open.p_value == 1 && open.needs_longer_games);
    open = contrast_of_turns(longer, early, 6, 100, judge);
    assert_true(open.verdict == VERDICT_UNDECIDED && isnan(open.p_value) && isnan(open.ratio.low));
    judge.past_cap = -1;
    assert_int_equal(contrast_of_turns(longer, shorter, 6, 100, judge).verdict, VERDICT_UNDECIDED);
    assert_int_equal(contrast_of_turns(early, steady, 6, 100, judge).verdict, VERDICT_B);
}

/* a dies on turns 1 and 3; b on 2, and once not at all. a's 2 deaths stand against 1/2 + 1/3 + 1/2
 * expected, with variance 1/4 + 2/9 + 1/4. */
TEST(log_rank_matches_a_worked_example)
{
    Tally tallies[2] = {0};
    for (int turn = 1; turn <= 4; turn++) {
        Outcome outcome = lasting(turn, 3);
        tally_add_game(&tallies[turn % 2 == 0], &outcome);
    }
    double z = (2 - 4.0 / 3) / sqrt(13.0 / 18);
    assert_near(death_rates_log_rank(&tallies[0], &tallies[1], &(Judge){.tests = 1}),
                erfc(z / M_SQRT2), 1e-12);
    tally_free(&tallies[0]);
    tally_free(&tallies[1]);
}

static void assert_one_story(const Contrast *contrast)
{
    int side = (contrast->difference.low > 0) - (contrast->difference.high < 0);
    assert_int_equal(contrast->verdict, side == 0  ? VERDICT_UNDECIDED
                                        : side > 0 ? VERDICT_A
                                                   : VERDICT_B);
    assert_int_equal(contrast->p_value < 0.05, side != 0);
    if (!isnan(contrast->ratio.low))
        assert_int_equal((contrast->ratio.low > 1) - (contrast->ratio.high < 1), side);
}

TEST(intervals_cover_the_truth_and_agree_with_verdicts)
{
    enum { RUNS = 1000, GAMES = 200 };
    const double mean_a = 1300, mean_b = 1000;
    const uint32_t caps[] = {1000000, 3000, 500, 60};
    Rng rng = rng_stream(1, 0, 0);
    for (size_t i = 0; i < sizeof caps / sizeof *caps; i++) {
        int ratios = 0, differences = 0;
        for (int run = 0; run < RUNS; run++) {
            double a[GAMES], b[GAMES];
            for (int game = 0; game < GAMES; game++) {
                a[game] = ceil(log1p(-rng_unit(&rng)) / log1p(-1 / mean_a));
                b[game] = ceil(log1p(-rng_unit(&rng)) / log1p(-1 / mean_b));
            }
            Moments moments = moments_of(a, b, GAMES, caps[i]);
            Judge judge = {1, .past_cap = 1};
            Contrast found = contrast_of(&moments, &judge);
            assert_one_story(&found);
            /* With a constant risk of death, turns per death are the mean under any cap. */
            Estimate ratio = i == 0 ? found.ratio : death_rates_compare(&moments, &judge);
            ratios += ratio.low <= mean_a / mean_b && mean_a / mean_b <= ratio.high;
            differences +=
                found.difference.low <= mean_a - mean_b && mean_a - mean_b <= found.difference.high;
        }
        assert_in_range(ratios, 0.93 * RUNS, 0.985 * RUNS);
        if (i == 0)
            assert_in_range(differences, 0.93 * RUNS, 0.985 * RUNS);
    }
}

/* An estimate whose logarithm is off by a normal error of this spread. */
static Lifetime lifetime_near(double truth, double spread, LifetimeKind kind, Rng *rng)
{
    double error = sqrt(-2 * log1p(-rng_unit(rng))) * cos(2 * M_PI * rng_unit(rng));
    double value = truth * exp(spread * error), reach = exp(normal_critical(0.025) * spread);
    bool bound = kind == LIFETIME_BOUND;
    return (Lifetime){kind,
                      {bound ? NAN : value, value / reach, bound ? NAN : value * reach},
                      value,
                      .degrees = 1e9};
}

TEST(lifetimes_cover_their_ratio_and_agree_with_verdicts)
{
    enum { RUNS = 400 };
    const double spreads[][2] = {{0.02, 0.02}, {0.4, 0.4}, {0.02, 0.6}};
    Rng rng = rng_stream(5, 0, 0);
    for (size_t i = 0; i < 4; i++) {
        const double *spread = spreads[i % 3];
        double truth = exp(2 * spread[1]);
        int missed = 0, decided = 0;
        for (int run = 0; run < RUNS; run++) {
            Lifetime a = lifetime_near(1e9 * truth, spread[0],
                                       i == 3 ? LIFETIME_BOUND : LIFETIME_SPLITTING, &rng);
            Lifetime b = lifetime_near(1e9, spread[1], LIFETIME_SPLITTING, &rng);
            Contrast found = {0};
            contrast_lifetimes(&found, &a, &b, &(Judge){.tests = 1});
            assert_one_story(&found);
            missed += found.ratio.low > truth || found.ratio.high < truth;
            decided += found.verdict == VERDICT_A;
        }
        assert_in_range(missed, 0.01 * RUNS, 0.075 * RUNS);
        assert_in_range(decided, 0.2 * RUNS, 0.6 * RUNS);
    }
}

TEST(an_endless_game_outlasts_only_one_that_is_known_to_end)
{
    const Lifetime endless = {LIFETIME_PROOF, {INFINITY, INFINITY, INFINITY}, .centre = INFINITY};
    const Lifetime finite = {LIFETIME_SPLITTING, {1e9, 5e8, 2e9}, 1e9, .degrees = 15};
    const Lifetime bound = {LIFETIME_BOUND, {NAN, 50, NAN}, 100, .degrees = 15};
    const Lifetime *pairs[][2] = {
        {&finite, &endless}, {&endless, &bound}, {&endless, &endless}, {&finite, &bound}};
    for (size_t i = 0; i < 4; i++) {
        Contrast found = {0};
        contrast_lifetimes(&found, pairs[i][0], pairs[i][1], &(Judge){3, .margin = 1});
        assert_int_equal(found.verdict, i == 0 ? VERDICT_B : VERDICT_UNDECIDED);
        assert_one_story(&found);
    }
}

/* b plays a's very game but on one seed in 50, where it dies at once. A third of the samples have
 * no such seed, and must not take its loss of 2% for nothing. */
TEST(a_rare_difference_is_not_called_equivalent)
{
    enum { RUNS = 200, GAMES = 48 };
    const uint32_t caps[] = {1000000, 2000};
    Judge judge = {1, .past_cap = 1, .margin = 0.01, .relative = true};
    Rng rng = rng_stream(2, 0, 0);
    for (int run = 0; run < RUNS; run++) {
        double a[GAMES], b[GAMES];
        for (int game = 0; game < GAMES; game++) {
            a[game] = ceil(-1000 * log1p(-rng_unit(&rng)));
            b[game] = rng_below(&rng, 50) ? a[game] : 1;
        }
        Contrast found = contrast_of_turns(a, b, GAMES, caps[run % 2], judge);
        assert_one_story(&found);
        assert_false(found.ratio.high <= 1.02);
    }
}

typedef struct {
    int called_different; /* runs in which any pair was */
    int won_by_a, with_capped_games;
    double games, ratio; /* means over the runs, of the first pair */
} Findings;

static void add_run(Findings *findings, const Design *design, int runs)
{
    bool different = false;
    for (size_t group = 0; group < design->group_count; group++) {
        Comparison comparison;
        Error error;
        assert_true(comparison_play(&comparison, design, group, (GameLog){0}, &error));
        for (size_t i = 0; i < comparison.pair_count; i++) {
            assert_one_story(&comparison.pairs[i].contrast);
            different |= comparison.pairs[i].contrast.verdict != VERDICT_UNDECIDED;
        }
        if (group == 0) {
            findings->won_by_a += comparison.pairs->contrast.verdict == VERDICT_A;
            findings->with_capped_games += comparison.pairs->contrast.statistic != STATISTIC_MEAN;
            findings->games += (double)comparison.pairs->games / runs;
            findings->ratio += comparison.pairs->contrast.ratio.value / runs;
        }
        comparison_free(&comparison);
    }
    findings->called_different += different;
}

/* Plays `tilesim compare FLAGS` under the seeds 1 to `runs`. */
static Findings simulate(int runs, const char *flags)
{
    char line[256], *argv[32], *rest = line;
    int argc = 0;
    snprintf(line, sizeof line, "compare --threads 1 %s", flags);
    while ((argv[argc] = strsep(&rest, " ")))
        argc++;
    Args args;
    Plan plan;
    Design design;
    Error error;
    Findings findings = {0};
    assert_true(args_parse(&args, &compare_command, argc, argv, &error));
    assert_true(plan_from_flags(&plan, &args, (PlanDefaults){0}, &error));
    assert_true(design_from_flags(&design, &plan, &args, &error));
    for (plan.seed = 1; plan.seed <= (uint64_t)runs; plan.seed++)
        add_run(&findings, &design, runs);
    print_message("%s: different in %d of %d runs; ratio %.4f after %.0f games\n", flags,
                  findings.called_different, runs, findings.ratio, findings.games);
    design_free(&design);
    plan_free(&plan);
    args_free(&args);
    return findings;
}

/* At a true 5%, 400 runs give 20 false alarms, give or take 4.4; 200 give 10, give or take 3. */
#define COPIES "--strategy random,random:stream=1 --size 5 --symbols 5 "

TEST(copies_are_rarely_called_different)
{
    Findings findings = simulate(400, COPIES "--games 100");
    assert_in_range(findings.called_different, 10, 30);
    assert_int_equal(findings.with_capped_games, 0);
}

TEST(nor_when_games_are_capped)
{
    Findings half = simulate(100, COPIES "--games 100 --max-turns 38");
    assert_int_equal(half.called_different, 0);
    assert_int_equal(half.with_capped_games, 100);
    Findings rare = simulate(400, COPIES "--games 100 --max-turns 130");
    assert_in_range(rare.called_different, 0, 30);
    assert_in_range(rare.with_capped_games, 40, 200);
}

TEST(nor_under_repeated_looks)
{
    assert_in_range(simulate(200, COPIES "--games 364 --until-decided").called_different, 0, 14);
    Findings capped = simulate(200, COPIES "--games 364 --until-decided --max-turns 130");
    assert_in_range(capped.called_different, 0, 14);
    assert_in_range(capped.with_capped_games, 60, 200);
}

TEST(nor_among_many_pairs_and_rule_sets)
{
    Findings findings =
        simulate(200, "--strategy random:stream=0..3 --size 5 --symbols 5,6 --games 50");
    assert_in_range(findings.called_different, 0, 16);
}

/* One more symbol in the opening costs these games one turn of 53. */
#define GAP "--strategy random --size 7 --symbols 5 --spawn 1 --by opening --opening 1,2 "

TEST(a_gap_of_two_percent_is_found)
{
    Findings fixed = simulate(10, GAP "--games 4k");
    assert_near(fixed.ratio, 1.019, 0.003);
    assert_int_equal(fixed.won_by_a, 10);
    Findings early = simulate(10, GAP "--until-decided");
    assert_int_equal(early.won_by_a, 10);
    assert_true(early.games < 4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_follow_the_paired_t_test),
        cmocka_unit_test(two_games_prove_nothing),
        cmocka_unit_test(few_deaths_are_counted_exactly),
        cmocka_unit_test(capped_games_leave_only_the_end_that_holds),
        cmocka_unit_test(lifetimes_cover_their_ratio_and_agree_with_verdicts),
        cmocka_unit_test(an_endless_game_outlasts_only_one_that_is_known_to_end),
        cmocka_unit_test(log_rank_matches_a_worked_example),
        cmocka_unit_test(intervals_cover_the_truth_and_agree_with_verdicts),
        cmocka_unit_test(a_rare_difference_is_not_called_equivalent),
        cmocka_unit_test(copies_are_rarely_called_different),
        cmocka_unit_test(nor_when_games_are_capped),
        cmocka_unit_test(nor_under_repeated_looks),
        cmocka_unit_test(nor_among_many_pairs_and_rule_sets),
        cmocka_unit_test(a_gap_of_two_percent_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
