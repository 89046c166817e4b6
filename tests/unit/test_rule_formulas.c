/* What the engine proves about rules that change with the turn, and about score formulas. */
#include <string.h>

#include "engine/klickety/rules.h"
#include "engine/lines/rules.h"
#include "engine/memory.h"
#include "sim/run/rule_text.h"
#include "tests/support/unit.h"

static Rules rules_with(const Game *game, const char *formulas)
{
    Error error;
    Rules rules = rules_from_preset(game, game->presets);
    if (!rules_read_formulas(&rules, formulas, &error) || !rules_complete(&rules, &error))
        fail_msg("%s", error.text);
    return rules;
}

TEST(the_steady_turn_and_the_most_symbols)
{
    static const struct {
        const char *formulas;
        bool changes;
        uint32_t steady;
        int most_symbols;
    } cases[] = {
        {"", false, 0, 7},
        {"symbols=n-1; scoring=m*m", false, 0, 8},
        {"symbols=7+0*turn", true, 0, 7},
        {"spawn=3+floor(turn/50)", true, 78 * 50, 7},
        {"symbols=5+floor(turn/50)", true, 21 * 50, 26},
        {"symbols=min(9,5+floor(turn/50)); spawn=turn<300?2:3", true, 300, 9},
        {"symbols=max(4,8-turn)", true, 4, 8},
        {"spawn=n===9&&turn>10?4:3", true, 11, 7},
        {"spawn=min(6,1+floor(log2(1+turn)))", true, 32, 7},
        {"spawn=min(5,round(pow(1.1,turn)))", true, 16, 7},
        {"symbols=5+turn%2", true, UINT32_MAX, 6},
        {"symbols=[5,8,6][min(2,floor(turn/50))]", true, 100, 8},
        {"symbols=[5,8,6][turn%3]", true, UINT32_MAX, 8},
        {"spawn=turn<1e12?3:4", true, UINT32_MAX, 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rules rules = rules_with(&lines_game, cases[i].formulas);
        assert_int_equal(rules_change_with_turn(&rules), cases[i].changes);
        assert_int_equal(rules_steady_turn(&rules), cases[i].steady);
        assert_int_equal(rules_most(&rules, RULE_SYMBOLS), cases[i].most_symbols);
    }
}

TEST(later_turns_are_rounded_down_and_clamped)
{
    Rules rules = rules_with(&lines_game, "spawn=turn<9?3+turn/2:turn==9?0/0:(11-turn)**-3*1e3");
    const int wanted[] = {3, 3, 4, 4, 5, 5, 6, 6, 7, 0, 81, 81, 0};
    for (uint32_t turn = 0; turn < COUNT_OF(wanted); turn++)
        assert_int_equal(rules_value_at(&rules, LINES_SPAWN, turn), wanted[turn]);
}

TEST(the_most_points_split_a_symbol_into_its_best_groups)
{
    int points[MAX_CELLS + 1], most[MAX_CELLS + 1];
    Rules rules = rules_with(&klickety_game, "scoring=m==3?10:m==7?21:1");
    klickety_tabulate_points(&rules, points, most);
    const int wanted[] = {0, 0, 1, 10, 10, 11, 20, 21, 21, 30, 31};
    assert_memory_equal(most, wanted, sizeof wanted);
    assert_true(klickety_points_curve(&rules).linear);
    rules = rules_with(&klickety_game, "scoring=5*(m-2)**2");
    assert_false(klickety_points_curve(&rules).linear);
    assert_float_equal(klickety_points_curve(&rules).scale, 5, 1e-6);
}

static void assert_refused(const Game *game, const char *formulas, int side, const char *saying)
{
    Error error;
    Rules rules = rules_from_preset(game, game->presets);
    rules.value[RULE_WIDTH] = rules.value[RULE_HEIGHT] = side;
    assert_false(rules_read_formulas(&rules, formulas, &error) && rules_complete(&rules, &error));
    if (!strstr(error.text, saying))
        fail_msg("%s: %s", formulas, error.text);
}

TEST(an_index_outside_its_array_is_refused_with_the_size)
{
    assert_int_equal(rules_with(&lines_game, "symbols=n<9?[1][n]:[4,6][n-8]").value[RULE_SYMBOLS],
                     6);
    assert_refused(&lines_game, "symbols=[6,7,6][n-5]", 8, "no item [3] on a 8x8 grid");
    assert_refused(&lines_game, "symbols=[6,7,6][n-5]||4", 4, "no item [-1] on a 4x4 grid");
    assert_refused(&lines_game, "symbols=[6,7][n>5]", 9, "no item [true]");
    assert_refused(&lines_game, "spawn=[2,3][floor(turn/9000)]", 9, "limit the index");
    assert_refused(&lines_game, "spawn=[2,3][turn==7000001?2:0]", 9, "for turn = 7000001 ");
    assert_refused(&lines_game, "spawn=[2,3][floor(turn%9998/4998.5)]", 9, "for turn = 9997 ");
    assert_int_equal(rules_with(&lines_game, "spawn=[2,3][turn&1]").value[LINES_SPAWN], 2);
    assert_refused(&lines_game, "scoring=[5,7,9][m-5]", 9, "for m = 8");
    assert_refused(&klickety_game, "stage-target=[10,30][stage-1]", 9, "for stage = 3");
    assert_refused(&klickety_game, "end-bonus=[9,5][left]", 9, "for left = 2");
}

TEST(points_are_checked_for_each_argument_whatever_passed_before)
{
    rules_with(&lines_game, "scoring=m-n+4");
    assert_refused(&lines_game, "scoring=m-n+4", 10, "gives -1");
    rules_with(&klickety_game, "end-bonus=left>160?0.5:-left");
    assert_refused(&klickety_game, "end-bonus=left>160?0.5:-left", 13, "for left = 161");
    assert_refused(&klickety_game, "end-bonus=-2e9", 5, "max(-1000000000, ...)");
    assert_refused(&klickety_game, "stage-target=0/0", 5, "gives no number");
    assert_refused(&klickety_game, "symbols=stage-1", 5, "for stage = 1");
    assert_refused(&lines_game, "scoring=spawned?-1:m", 9, "with spawned = 1");
    Rules rules = rules_with(&lines_game, "scoring=spawned?3*m:m");
    assert_float_equal(rules_most_points_per_cell(&rules), 3, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_steady_turn_and_the_most_symbols),
        cmocka_unit_test(later_turns_are_rounded_down_and_clamped),
        cmocka_unit_test(the_most_points_split_a_symbol_into_its_best_groups),
        cmocka_unit_test(an_index_outside_its_array_is_refused_with_the_size),
        cmocka_unit_test(points_are_checked_for_each_argument_whatever_passed_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
