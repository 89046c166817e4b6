/* A suite's points, on made-up games whose truth is known. */
#include <math.h>

#include "sim/run/rule_text.h"
#include "sim/study/suite.h"
#include "sim/study/sweep.h"
#include "tests/support/unit.h"

enum { CAP = 10000, GAMES = 200 };

static Plan plan_of(const char *name)
{
    Error error;
    const Suite *suite = suite_find(name, &error);
    Plan plan = plan_new(suite_game(suite));
    assert_true(plan_parse_strategies(&plan, &plan.strategies, "random", &error));
    assert_true(suite_expand((SuiteGames){.suite = suite}, &plan, &error));
    return plan;
}

static SuiteScore score_of(const Plan *plan, size_t task, const Outcome *games, size_t count,
                           const Lifetime *lifetime)
{
    const Suite *suite = suites[plan->game != suite_game(suites[0])];
    Tally tally = {0};
    for (size_t i = 0; i < count; i++)
        tally_add_game(&tally, &games[i]);
    Result result = {plan, &plan->combinations[task], .tally = &tally, .lifetime = lifetime};
    SuiteScore score = points_of_task(suite, &suite->tasks[task], &result);
    tally_free(&tally);
    return score;
}

/* The floor, and then a constant risk: the most skewed that lifetimes get. */
static void draw_games(Outcome *games, const Plan *plan, size_t task, double mean, Rng *rng)
{
    double floor = plan_turns_floor(plan, &plan->combinations[task].rules);
    for (size_t i = 0; i < GAMES; i++) {
        double turns = round(floor - (mean - floor) * log(1 - rng_unit(rng)));
        games[i] =
            (Outcome){.turns = (uint32_t)fmin(turns, CAP), .end = turns > CAP ? END_CAP : END_FULL};
    }
}

static Lifetime lifetime_of(LifetimeKind kind, double value, double low, double high)
{
    return (Lifetime){.kind = kind, .turns = {value, low, high}};
}

TEST(each_factor_of_the_baselines_ratio_is_worth_100_points)
{
    Plan plan = plan_of("lines-v1");
    const SuiteTask *task = suites[0]->tasks;
    Outcome games[GAMES];
    draw_games(games, &plan, 0, 1e12, &(Rng){1});
    double turns = task->at_0 * pow(task->at_100 / task->at_0, 9);
    Lifetime lifetime = lifetime_of(LIFETIME_SPLITTING, turns, turns / 2, turns * 2);
    SuiteScore score = score_of(&plan, 0, games, GAMES, &lifetime);
    assert_int_equal(score.kind, LIFETIME_SPLITTING);
    assert_float_equal(score.points.value, 900, 1e-3);
    assert_true(fabs(score.points.high + score.points.low - 1800) < 1e-3);
    plan_free(&plan);
}

TEST(a_bound_or_a_proof_gives_finite_points_and_an_open_interval)
{
    Plan plan = plan_of("lines-v1");
    Outcome games[GAMES];
    draw_games(games, &plan, 0, 1e12, &(Rng){1});
    Lifetime bound = lifetime_of(LIFETIME_BOUND, NAN, 1e6, NAN);
    Lifetime proof = lifetime_of(LIFETIME_PROOF, INFINITY, INFINITY, INFINITY);
    SuiteScore scores[3] = {score_of(&plan, 0, games, GAMES, &bound),
                            score_of(&plan, 0, games, GAMES, &proof)};
    assert_float_equal(scores[0].value.value, 1e6, 0.1);
    assert_float_equal(scores[1].value.value, CAP, 0.1);
    assert_true(scores[1].value.low < CAP);
    draw_games(games, &plan, 0, 100, &(Rng){1});
    scores[2] = score_of(&plan, 0, games, GAMES, NULL);
    SuiteScore all = points_of_all(scores, 3);
    assert_int_equal(all.kind, LIFETIME_BOUND);
    assert_true(isfinite(all.points.value) && all.points.low < all.points.value);
    assert_true(isnan(all.points.high));
    plan_free(&plan);
}

/* The forfeits pick the worst games, and the lifetime that comes with them flatters. */
TEST(no_forfeit_raises_a_lifetime)
{
    Plan plan = plan_of("lines-v1");
    Rng rng = {2};
    for (int trial = 0; trial < 600; trial++) {
        Outcome games[GAMES];
        double mean = 20 * pow(10, 5 * rng_unit(&rng)), guess = mean * (0.5 + rng_unit(&rng));
        draw_games(games, &plan, 0, mean, &rng);
        Lifetime fair = trial % 2 ? lifetime_of(LIFETIME_BOUND, NAN, guess / 2, NAN)
                                  : lifetime_of(LIFETIME_SPLITTING, guess, guess / 2, guess * 2);
        Lifetime flattering = lifetime_of(LIFETIME_SPLITTING, 1e12, 1e11, 1e13);
        double before = score_of(&plan, 0, games, GAMES, &fair).points.value;
        double below = mean * rng_unit(&rng) * rng_unit(&rng);
        for (size_t i = 0; i < GAMES; i++)
            games[i].end = i == 0 || games[i].turns < below ? END_FORFEIT : games[i].end;
        assert_true(score_of(&plan, 0, games, GAMES, &flattering).points.value <= before);
    }
    plan_free(&plan);
}

TEST(a_forfeit_scores_nothing_and_no_game_can_score_less)
{
    Plan plan = plan_of("klickety-v1");
    Outcome games[] = {{.score = 900, .end = END_STUCK}, {.score = 500, .end = END_FORFEIT}};
    assert_float_equal(score_of(&plan, 0, games, 2, NULL).value.value, 450, 1e-6);
    for (size_t task = 0; task < plan.count; task++)
        assert_int_equal(plan.combinations[task].rules.value[rule_named(plan.game, "penalty")], 0);
    plan_free(&plan);
}

/* How often, of TRIALS, the interval of all tasks holds the truth. */
enum { TRIALS = 400 };

static int covered(const Plan *plan, double least, double most)
{
    const Suite *suite = suites[0];
    Rng rng = {3};
    int hits = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        SuiteScore scores[MAX_TASKS];
        double truth = 0, count = (double)suite->count;
        for (size_t i = 0; i < suite->count; i++) {
            Outcome games[GAMES];
            const SuiteTask *task = &suite->tasks[i];
            double mean = least * pow(most / least, (double)i / (count - 1));
            draw_games(games, plan, i, mean, &rng);
            scores[i] = score_of(plan, i, games, GAMES, NULL);
            truth += 100 * log(mean / task->at_0) / log(task->at_100 / task->at_0) / count;
        }
        Estimate all = points_of_all(scores, suite->count).points;
        hits += all.low <= truth && !(all.high < truth);
    }
    return hits;
}

TEST(the_interval_covers_the_truth)
{
    Plan plan = plan_of("lines-v1");
    assert_in_range(covered(&plan, 60, 600), TRIALS * 92 / 100, TRIALS * 98 / 100);
    assert_in_range(covered(&plan, 60, 2500), TRIALS * 95 / 100, TRIALS);
    plan_free(&plan);
}

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    (void)error;
    suite_add(sweep->context, result);
    return true;
}

/* The first task's 100 points are its exact lifetime, from the whole Markov chain. The second never
 * ends. */
TEST(a_run_scores_lifetimes_far_past_the_cap)
{
    static const SuiteTask tasks[] = {{"long", {"3", "5", "2", "1"}, 1, 10, 1589.68},
                                      {"endless", {"3", "3", "2", "1"}, 2, 10, 100}};
    const Suite suite = {"test", "lines", "random", MEASURE_TURNS,
                         20,     100,     300000,   {"size", "symbols", "line", "spawn"},
                         tasks,  2};
    Error error;
    SuiteRun run;
    Plan plan = plan_new(suite_game(&suite));
    assert_true(plan_parse_strategies(&plan, &plan.strategies, "random", &error));
    assert_true(suite_expand((SuiteGames){.suite = &suite}, &plan, &error));
    suite_start(&run, (SuiteGames){.suite = &suite}, &plan);
    Sweep sweep = {&plan, {0, 1}, .on_result = on_result, .context = &run, .seeds = run.seeds};
    sweep_prepare(&sweep);
    assert_true(sweep_play(&sweep, &error));
    suite_conclude(&run);
    const SuiteScore *score = run.entries->task;
    assert_int_equal(score[0].kind, LIFETIME_SPLITTING);
    assert_true(fabs(score[0].points.value - 100) < 5);
    assert_true(fabs(score[1].points.value - 100) < 1e-9);
    assert_int_equal(score[2].kind, LIFETIME_BOUND);
    sweep_free(&sweep);
    suite_free(&run);
    plan_free(&plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_factor_of_the_baselines_ratio_is_worth_100_points),
        cmocka_unit_test(a_bound_or_a_proof_gives_finite_points_and_an_open_interval),
        cmocka_unit_test(no_forfeit_raises_a_lifetime),
        cmocka_unit_test(a_forfeit_scores_nothing_and_no_game_can_score_less),
        cmocka_unit_test(the_interval_covers_the_truth),
        cmocka_unit_test(a_run_scores_lifetimes_far_past_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
