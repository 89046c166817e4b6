/* What every registered strategy of every game must do, whoever adds it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"
#include "strategies/player.h"
#include "tests/support/unit.h"

static void assert_same(Outcome a, Outcome b)
{
    assert_int_equal(a.turns, b.turns);
    assert_int_equal(a.moves, b.moves);
    assert_int_equal(a.score, b.score);
    assert_int_equal(a.left, b.left);
    assert_int_equal(a.end, b.end);
    assert_int_equal(a.stages, b.stages);
}

static void ignore(Observer *self, const Position *position, const Event *event)
{
    (void)self, (void)position, (void)event;
}

/* The place of a parameter in its table, or -1. */
static int param_index(const Param *params, const char *name)
{
    for (int i = 0; params && params[i].name; i++)
        if (strcmp(params[i].name, name) == 0)
            return i;
    return -1;
}

/* The strategy with little time to search, so that it can play many whole games. */
static StrategySpec quick_spec(const Strategy *strategy)
{
    static const struct {
        const char *name;
        double value;
    } budgets[] = {{"nodes", 300}, {"futures", 2}, {"width", 3}};
    StrategySpec spec = strategy_spec_of(strategy);
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        int index = param_index(strategy->params, budgets[i].name);
        if (index >= 0)
            spec.settings.number[index] = budgets[i].value;
    }
    return spec;
}

/* Plays one game on every kernel that fits, and returns how it ended. An observer makes the player
 * check each move, so an illegal one shows as a forfeit. */
static End conform(const Rules *rules, const StrategySpec *spec, uint32_t max_turns)
{
    Outcome first = {0};
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
        if (kernel->game != rules->game || !registry_runs_here(kernel) ||
            !kernel->engine->fits(rules))
            continue;
        Error error;
        uint64_t hash;
        Combination combination = {*rules, kernel, spec, max_turns};
        assert_true(combination_check(&combination, &hash, &error));
        Player *player = player_open(&combination, 0, NULL, &error);
        assert_non_null(player);
        if (first.end == END_NONE) {
            first = player_play_game(player, 5, 1, NULL, &(Observer){ignore});
            assert_true(first.end != END_NONE && first.end != END_FORFEIT);
            /* An earlier game must leave no trace. */
            player_play_game(player, 5, 2, NULL, NULL);
        }
        assert_same(player_play_game(player, 5, 1, NULL, NULL), first);
        player_close(player);
    }
    return first.end;
}

static void conform_to_the_end(Rules rules)
{
    Error error;
    assert_true(rules_complete(&rules, &error));
    for (const Strategy *const *strategy = registry_strategies(rules.game); *strategy; strategy++) {
        StrategySpec spec = quick_spec(*strategy);
        assert_int_not_equal(conform(&rules, &spec, 10000), END_CAP);
    }
}

static Rules rules_of_size(const Game *game, const Preset *preset, int width, int height)
{
    Rules rules = rules_from_preset(game, intern_built_in(game, preset));
    rules.value[RULE_WIDTH] = width;
    rules.value[RULE_HEIGHT] = height;
    return rules;
}

TEST(default_settings_play_every_preset_the_same_on_every_kernel)
{
    for (const Game *const *game = registry_games; *game; game++)
        for (const Preset *preset = (*game)->presets; preset->name; preset++) {
            Error error;
            Rules rules = rules_of_size(*game, preset, 6, preset->derive ? 6 : 5);
            assert_true(rules_complete(&rules, &error));
            for (const Strategy *const *strategy = registry_strategies(*game); *strategy;
                 strategy++) {
                StrategySpec spec = strategy_spec_of(*strategy);
                conform(&rules, &spec, 12);
            }
        }
}

/* With eight symbols and five spawns a turn, nobody lasts long on 7x7. */
TEST(whole_games_of_every_preset_are_the_same_on_every_kernel)
{
    for (const Game *const *game = registry_games; *game; game++)
        for (const Preset *preset = (*game)->presets; preset->name; preset++) {
            Rules rules = rules_of_size(*game, preset, 7, 7);
            if (!(*game)->starts_full) {
                rules.value[RULE_SYMBOLS] = 8;
                rules.value[param_index((*game)->params, "spawn")] = 5;
            }
            conform_to_the_end(rules);
        }
}

/* One for each rule that takes a formula of an argument. */
static const char *formula_of(const Param *param)
{
    static const char *const formulas[][2] = {
        {"symbols", "2+%s%%4"},   {"spawn", "5-%s%%8"},      {"scoring", "3*%s"},
        {"end-bonus", "40-7*%s"}, {"stage-target", "12*%s"},
    };
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        if (strcmp(formulas[i][0], param->name) == 0)
            return formulas[i][1];
    fail_msg("give this test a formula for --%s", param->name);
    return NULL;
}

/* Each rule of the game's table has its default, a small value or a formula. */
static Rules any_rules(const Game *game, Rng *rng)
{
    for (;;) {
        int longest = rng_below(rng, 8) ? 6 : 16, used = 0;
        Rules rules = rules_of_size(game, game->presets, 3 + rng_below(rng, longest),
                                    3 + rng_below(rng, longest));
        char formulas[200] = "";
        for (int rule = RULE_SYMBOLS; game->params[rule].name; rule++) {
            const Param *param = &game->params[rule];
            int choices = 0, span = param->hundredths_of ? 100 : 6;
            while (param->choices && param->choices[choices + (param->argument != NULL)])
                choices++;
            if (param->argument && rng_below(rng, 4) == 0) {
                used += sprintf(formulas + used, "%s%s=", used ? "; " : "", param->name);
                used += sprintf(formulas + used, formula_of(param), param->argument);
            } else if (rng_below(rng, 3)) {
                int value = (int)param->min + rng_below(rng, choices ? choices : span);
                rules.value[rule] = param_accepts(param, value) ? value : (int)param->max;
            }
        }
        Error error;
        assert_true(rules_read_formulas(&rules, formulas, &error));
        if (rules_complete(&rules, &error))
            return rules;
    }
}

TEST(any_rules_are_played_legally_and_the_same_on_every_kernel)
{
    Rng rng = {25};
    for (const Game *const *game = registry_games; *game; game++)
        for (int trial = 0; trial < 50; trial++) {
            Rules rules = any_rules(*game, &rng);
            for (const Strategy *const *strategy = registry_strategies(*game); *strategy;
                 strategy++) {
                StrategySpec spec = quick_spec(*strategy);
                conform(&rules, &spec, 20);
            }
        }
}

static int longest_side(const Kernel *kernel)
{
    int side = (int)kernel->game->params[RULE_WIDTH].max;
    for (;; side--) {
        Rules rules = rules_of_size(kernel->game, kernel->game->presets, side, side);
        if (kernel->engine->fits(&rules))
            return side;
    }
}

/* A game with spawns opens on the kernel's largest square, three quarters full and so in many
 * regions. One without starts full, and plays the longest row and the longest column. */
TEST(crowded_grids_that_fill_each_kernel_are_played_to_the_end)
{
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
        const Game *game = kernel->game;
        if (strcmp(kernel->isa, registry_kernels->isa) != 0)
            continue;
        int side = longest_side(kernel);
        if (!game->starts_full) {
            Rules rules = rules_of_size(game, game->presets, side, side);
            rules.value[RULE_SYMBOLS] = 9;
            rules.value[param_index(game->params, "line")] = 5;
            rules.value[param_index(game->params, "spawn")] = 1 + side * side / 32;
            rules.value[param_index(game->params, "opening")] = 3 * side * side / 4;
            conform_to_the_end(rules);
        } else {
            conform_to_the_end(rules_of_size(game, game->presets, side, 4));
            conform_to_the_end(rules_of_size(game, game->presets, 4, side));
        }
    }
}

static Move stand_still(const Position *position, StrategyContext *context)
{
    (void)position, (void)context;
    return (Move){100000, -7};
}

TEST(an_illegal_move_forfeits_with_its_cause)
{
    Strategy cheat = {.name = "cheat", .data = &cheat, .choose = stand_still};
    StrategySpec spec = strategy_spec_of(&cheat);
    for (const Game *const *game = registry_games; *game; game++) {
        Error error;
        Combination combination = {rules_from_preset(*game, (*game)->presets), NULL, &spec, 100};
        assert_true(rules_complete(&combination.rules, &error));
        combination.kernel = registry_kernel(&combination.rules, NULL, &error);
        Player *player = player_open(&combination, 0, NULL, &error);
        assert_int_equal(player_play_game(player, 1, 0, NULL, NULL).end, END_FORFEIT);
        assert_memory_equal(player->context.fault.text, "illegal move: ", 14);
        player_close(player);
    }
}

TEST(a_width_that_was_left_out_still_names_a_kernel)
{
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
        Error error;
        int side = longest_side(kernel);
        Rules rules = rules_of_size(kernel->game, kernel->game->presets, side, side);
        char *name = memory_printf("baseline-%d", kernel->width);
        const Kernel *found = registry_kernel(&rules, name, &error);
        free(name);
        if (registry_kernel(&rules, "baseline", &error))
            assert_true(found && found->width >= kernel->width && !strcmp(found->isa, "baseline"));
        assert_null(registry_kernel(&rules, "baseline-4", &error));
    }
}

TEST(too_large_a_request_for_memory_is_an_error)
{
    Error error;
    assert_null(memory_try(SIZE_MAX / 2, 4, &error));
    assert_non_null(strstr(error.text, "out of memory"));
    assert_null(memory_try_table(SIZE_MAX - 1, &error));
    size_t room = 0;
    int *items = memory_try_grow(NULL, &room, 20, sizeof *items, &error);
    assert_null(memory_try_grow(items, &room, SIZE_MAX / 8, sizeof *items, &error));
    assert_int_equal(room, 20);
    free(items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_settings_play_every_preset_the_same_on_every_kernel),
        cmocka_unit_test(whole_games_of_every_preset_are_the_same_on_every_kernel),
        cmocka_unit_test(any_rules_are_played_legally_and_the_same_on_every_kernel),
        cmocka_unit_test(crowded_grids_that_fill_each_kernel_are_played_to_the_end),
        cmocka_unit_test(a_width_that_was_left_out_still_names_a_kernel),
        cmocka_unit_test(too_large_a_request_for_memory_is_an_error),
        cmocka_unit_test(an_illegal_move_forfeits_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
