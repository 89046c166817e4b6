/* A plan filled in by a C caller, with no command line. */
#include "sim/run/rule_text.h"
#include "sim/study/sweep.h"
#include "tests/support/unit.h"

typedef struct {
    Monitor monitor;
    int notes, results;
    Int128 turns[4];
} Seen;

static void note(Monitor *self, const char *line)
{
    (void)line;
    ((Seen *)(void *)self)->notes++;
}

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    (void)error;
    Seen *seen = sweep->context;
    seen->turns[seen->results++] = result->tally->sum[SUM_OF + MEASURE_TURNS];
    return true;
}

static Int128 turns_played_alone(const Combination *combination, uint64_t seed, uint64_t games)
{
    Error error;
    Int128 turns = 0;
    Player *player = player_open(combination, 0, NULL, &error);
    for (uint64_t index = 0; index < games; index++)
        turns += player_play_game(player, seed, index, NULL, NULL).turns;
    player_close(player);
    return turns;
}

TEST(a_sweep_runs_from_plain_data)
{
    Error error;
    Seen seen = {.monitor = {.note = note}};
    Plan plan = plan_new(registry_game("lines"));
    plan.games = 20;
    plan.seed = 5;
    plan.monitor = &seen.monitor;
    for (int side = 5; side <= 11; side += 3)
        values_add(&plan.given[RULE_WIDTH], size_value(side, side));
    assert_true(plan_set_rule(&plan, "line", "6", &error));
    assert_true(plan_parse_strategies(&plan, &plan.strategies, "random,greedy", &error));
    assert_true(plan_expand(&plan, &error));
    assert_int_equal(seen.notes, 1); /* a line of 6 does not fit 5x5 */

    Sweep sweep = {&plan, {0, 1}, .on_result = on_result, .context = &seen};
    sweep_prepare(&sweep);
    assert_true(sweep_play(&sweep, &error));
    assert_int_equal(seen.results, 4);
    for (int i = 0; i < 4; i++)
        assert_true(seen.turns[i] == turns_played_alone(&plan.combinations[i], 5, 20));
    sweep_free(&sweep);
    plan_free(&plan);
}

TEST(raised_halts_stop_only_their_own_run)
{
    static Halts own;
    Error error;
    for (int raised = 1; raised >= 0; raised--) {
        Seen seen = {.results = 0};
        Plan plan = plan_new(registry_game("klickety"));
        plan.games = 10;
        plan.halts = raised ? &own : plan.halts;
        halts_raise(&own, 1);
        assert_true(plan_parse_strategies(&plan, &plan.strategies, "random", &error));
        assert_true(plan_expand(&plan, &error));
        Sweep sweep = {&plan, {0, 1}, .on_result = on_result, .context = &seen};
        sweep_prepare(&sweep);
        assert_int_equal(sweep_play(&sweep, &error), !raised);
        assert_int_equal(seen.results, !raised);
        sweep_free(&sweep);
        plan_free(&plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_runs_from_plain_data),
        cmocka_unit_test(raised_halts_stop_only_their_own_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
