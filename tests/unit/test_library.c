/* libtilesim's batches, against the players that `sweep` uses. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/api/libtilesim.h"
#include "sim/run/rule_list.h"
#include "sim/run/rule_text.h"
#include "strategies/tilesim.h" /* The two public headers go together. */
#include "tests/support/unit.h"

enum { GAMES = 5, CAP = 60 };

#define OPTIONS(...) ((const TilesimOption[]){__VA_ARGS__, {NULL, NULL}})

static TilesimBatch *open_batch(const char *rules, const char *threads)
{
    TilesimBatch *batch =
        tilesim_batch_open(OPTIONS({"rules", rules}, {"size", "8x7"}, {"max-turns", "60"},
                                   {"seed", "9"}, {"autoreset", "off"}, {"threads", threads}),
                           GAMES, NULL);
    assert_non_null(batch);
    return batch;
}

static Outcome swept(const char *rules, const char *strategy, uint64_t index)
{
    Error error;
    Plan plan = plan_new(NULL);
    plan.max_turns = CAP;
    assert_true(plan_set_game(&plan, NULL, rules, &error) &&
                plan_set_rule(&plan, "size", "8x7", &error) &&
                plan_parse_strategies(&plan, &plan.strategies, strategy, &error) &&
                plan_expand(&plan, &error));
    Player *player = player_open(plan.combinations, 0, NULL, &error);
    Outcome outcome = player_play_game(player, 9, index, NULL, NULL);
    player_close(player);
    plan_free(&plan);
    return outcome;
}

/* Returns whether any game runs on. */
static bool follow(TilesimBatch *batch, const char *strategy, TilesimStatus *status, double *sums)
{
    int64_t actions[GAMES];
    double rewards[GAMES];
    TilesimBuffers buffers = {.status = status, .rewards = rewards};
    assert_int_equal(tilesim_batch_advise(batch, strategy, actions, NULL), TILESIM_OK);
    assert_int_equal(tilesim_batch_step(batch, actions, &buffers, NULL), TILESIM_OK);
    bool running = false;
    for (int i = 0; i < GAMES; i++) {
        sums[i] += rewards[i];
        running |= !status[i].end;
    }
    return running;
}

static void assert_swept(const char *rules, const char *strategy, const TilesimStatus *status)
{
    Outcome outcome = swept(rules, strategy, status->index);
    assert_int_equal(status->turns, outcome.turns);
    assert_int_equal(status->moves, outcome.moves);
    assert_int_equal(status->score, outcome.score);
    assert_int_equal(status->left, outcome.left);
    assert_int_equal(status->end, outcome.end);
}

static const struct {
    const char *rules, *strategy;
} players[] = {
    {"lines98", "random"},  {"klines", "greedy:noise=0.3"}, {"freemove", "bfs:stream=2"},
    {"samegame", "random"}, {"samegame", "tabu"},           {"klickety", "beam:nodes=300"},
};

TEST(advice_gives_the_games_of_sweep_also_in_a_copy_made_on_the_way)
{
    for (size_t p = 0; p < COUNT_OF(players); p++) {
        const char *rules = players[p].rules, *strategy = players[p].strategy;
        TilesimBatch *batch = open_batch(rules, "2"), *other = open_batch(rules, "1");
        TilesimStatus status[GAMES];
        double sums[GAMES] = {0}, unused[GAMES] = {0};
        int64_t actions[GAMES];
        for (int move = 0; move < 3; move++) {
            tilesim_batch_advise(batch, strategy, actions, NULL);
            tilesim_batch_advise(batch, "random:stream=5", actions, NULL);
            follow(batch, strategy, status, sums);
        }
        assert_int_equal(tilesim_batch_copy(other, 0, batch, 3, NULL), TILESIM_OK);
        assert_int_equal(tilesim_batch_copy(other, 1, other, 0, NULL), TILESIM_OK);
        while (follow(batch, strategy, status, sums))
            continue;
        for (int i = 0; i < GAMES; i++) {
            assert_int_equal(status[i].index, i);
            assert_swept(rules, strategy, &status[i]);
            assert_int_equal((int64_t)sums[i], status[i].score);
        }
        tilesim_batch_close(batch);
        while (follow(other, strategy, status, unused))
            continue;
        for (int i = 0; i < 2; i++) {
            assert_int_equal(status[i].index, 3);
            assert_swept(rules, strategy, &status[i]);
        }
        tilesim_batch_close(other);
    }
}

/* Tries the action on a copy of game 0. */
static bool is_legal(TilesimBatch *batch, int64_t action)
{
    const int32_t *history;
    size_t length = tilesim_batch_history(batch, 0, &history);
    int32_t tried[CAP] = {0};
    memcpy(tried, history, length * sizeof *history);
    tried[length] = (int32_t)action;
    return tilesim_batch_replay(batch, 1, 9, 0, tried, length + 1, NULL) == TILESIM_OK;
}

TEST(masks_hold_just_the_legal_actions)
{
    enum { CELLS = 56 };
    static uint8_t masks[GAMES * CELLS * CELLS], sources[GAMES * CELLS], targets[GAMES * CELLS];
    static const char *const presets[] = {"lines98", "freemove", "samegame"};
    for (size_t p = 0; p < COUNT_OF(presets); p++) {
        TilesimBatch *batch = open_batch(presets[p], "1");
        const TilesimShape *shape = tilesim_batch_shape(batch);
        TilesimStatus status[GAMES];
        double sums[GAMES] = {0};
        for (int move = 0; move < (shape->has_targets ? 12 : 3); move++)
            follow(batch, "random", status, sums);
        tilesim_batch_action_masks(batch, masks);
        tilesim_batch_source_masks(batch, sources);
        int legal = 0;
        for (int action = 0; action < shape->actions; action++) {
            assert_int_equal(masks[action], is_legal(batch, action));
            legal += masks[action];
        }
        assert_in_range(legal, 1, shape->actions - 1);
        for (int from = 0; shape->has_targets && from < CELLS; from++) {
            tilesim_batch_target_masks(batch, (int64_t[GAMES]){from, -1, CELLS}, targets);
            assert_memory_equal(targets, &masks[from * CELLS], CELLS);
            assert_int_equal(sources[from], memchr(targets, 1, CELLS) != NULL);
        }
        tilesim_batch_close(batch);
    }
}

TEST(any_illegal_number_forfeits)
{
    TilesimBatch *batch = open_batch("lines98", "1");
    TilesimStatus status[GAMES];
    uint8_t terminated[GAMES];
    int64_t actions[GAMES] = {-1, 0, 56 * 56, INT64_MAX, INT64_MIN};
    TilesimBuffers buffers = {.status = status, .terminated = terminated};
    assert_int_equal(tilesim_batch_step(batch, actions, &buffers, NULL), TILESIM_OK);
    for (int i = 0; i < GAMES; i++) {
        assert_true(terminated[i]);
        assert_string_equal(tilesim_end_name(status[i].end), "forfeit");
    }
    tilesim_batch_close(batch);
}

TEST(a_reseeded_copy_has_other_spawns_and_replays)
{
    TilesimBatch *batch = open_batch("standard", "1");
    TilesimStatus status[GAMES];
    double sums[GAMES] = {0};
    int8_t cells[GAMES][56];
    for (int i = 1; i < 3; i++) {
        tilesim_batch_copy(batch, i, batch, 0, NULL);
        assert_int_equal(tilesim_batch_reseed(batch, i, i, NULL), TILESIM_OK);
    }
    for (int move = 0; move < 4; move++)
        follow(batch, "greedy", status, sums);
    const int32_t *history;
    size_t length = tilesim_batch_history(batch, 2, &history);
    assert_int_equal(tilesim_batch_replay(batch, 3, 9, 0, history, length, NULL), TILESIM_OK);
    tilesim_batch_observe(batch, &(TilesimBuffers){.cells = cells[0]});
    assert_memory_not_equal(cells[0], cells[1], 56);
    assert_memory_not_equal(cells[1], cells[2], 56);
    assert_memory_equal(cells[2], cells[3], 56);
    tilesim_batch_close(batch);
}

TEST(errors_are_returned)
{
    TilesimError error;
    assert_null(tilesim_batch_open(OPTIONS({"line", "12"}), 1, &error));
    assert_int_equal(error.code, TILESIM_BAD_INPUT);
    assert_string_equal(error.message, "--line 12 does not fit a 9x9 grid (2..9)");
    assert_null(tilesim_batch_open(OPTIONS({"size", NULL}), 1, NULL));
    assert_null(tilesim_batch_open(OPTIONS({"size", "7,9"}), 1, NULL));
    assert_null(tilesim_batch_open(NULL, 0, NULL));

    TilesimBatch *batch = tilesim_batch_open(NULL, 1, NULL), *other = open_batch("lines98", "1");
    int64_t action;
    assert_int_equal(tilesim_batch_advise(batch, "gredy", &action, &error), TILESIM_BAD_INPUT);
    assert_non_null(strstr(error.message, "no strategy 'gredy'"));
    assert_int_equal(tilesim_batch_advise(batch, "random,bfs", &action, NULL), TILESIM_BAD_INPUT);
    assert_int_equal(tilesim_batch_copy(batch, 0, other, 0, NULL), TILESIM_BAD_INPUT);
    assert_int_equal(tilesim_batch_copy(batch, 1, batch, 0, NULL), TILESIM_BAD_INPUT);
    assert_int_equal(tilesim_batch_reseed(batch, 0, -1, NULL), TILESIM_BAD_INPUT);
    assert_int_equal(tilesim_batch_replay(batch, 0, 1, 0, (int32_t[]){INT32_MIN}, 1, NULL),
                     TILESIM_BAD_INPUT);
    tilesim_batch_close(batch);
    tilesim_batch_close(other);
}

/* The context counts the calls down to a request to stop. */
static int follow_greedy(void *context, TilesimBatch *games, int64_t *actions)
{
    return --*(int *)context == 0 || tilesim_batch_advise(games, "greedy", actions, NULL);
}

TEST(a_policy_that_follows_a_strategy_ties_with_it_and_can_stop)
{
    TilesimError error;
    TilesimEvaluation *evaluation = tilesim_evaluation_open(
        OPTIONS({"against", "greedy"}, {"games", "20"}, {"batch", "7"}, {"threads", "2"}), &error);
    assert_int_equal(tilesim_evaluation_run(evaluation, follow_greedy, &(int){3}, &error),
                     TILESIM_STOPPED);
    assert_int_equal(tilesim_evaluation_run(evaluation, follow_greedy, &(int){0}, &error),
                     TILESIM_OK);
    const char *summary = tilesim_evaluation_summary(evaluation);
    const char *own = strstr(summary, ",policy,") + 8, *other = strstr(summary, ",greedy,") + 8;
    assert_memory_equal(own, other, strlen(other));
    assert_non_null(strstr(tilesim_evaluation_pairs(evaluation), "policy,greedy"));
    tilesim_evaluation_stop(evaluation);
    assert_int_equal(tilesim_evaluation_run(evaluation, follow_greedy, &(int){0}, NULL),
                     TILESIM_STOPPED);
    tilesim_evaluation_close(evaluation);
    assert_null(tilesim_evaluation_open(OPTIONS({"against", "policy"}), &error));
}

static bool allocate_too_much(void *context, Error *error)
{
    (void)context;
    (void)error;
    free(memory_new(SIZE_MAX, 2));
    return true;
}

TEST(a_guard_turns_a_lack_of_memory_into_an_error)
{
    Error error;
    assert_false(memory_guard(allocate_too_much, NULL, &error));
    assert_true(error.out_of_memory);
}

static void assert_same_positions(const TilesimBatch *one, const TilesimBatch *other)
{
    uint64_t hashes[2][GAMES];
    tilesim_batch_hashes(one, hashes[0]);
    tilesim_batch_hashes(other, hashes[1]);
    assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

static void forks_outlive_their_batch_and_can_be_stored_and_set_up(void **state)
{
    (void)state;
    for (int game = 0; game < 2; game++) {
        const char *rules = game ? "samegame" : "lines98";
        TilesimBatch *root = open_batch(rules, "2"), *twin = open_batch(rules, "1");
        TilesimBatch *fork = tilesim_batch_fork(root, (const int32_t[]){3}, 1, GAMES, 7, NULL);
        tilesim_batch_close(root);
        assert_int_equal(tilesim_batch_rollout(fork, game ? "beam:nodes=99" : "bfs", 2, NULL, NULL),
                         TILESIM_OK);
        int8_t cells[GAMES * 56], preview[GAMES * 3];
        int16_t places[GAMES * 3];
        tilesim_batch_observe(
            fork, &(TilesimBuffers){.cells = cells, .preview = preview, .preview_cells = places});
        TilesimPositions given = {.cells = cells, .preview = preview, .preview_cells = places};
        assert_int_equal(tilesim_batch_set_position(twin, &given, 0, NULL), TILESIM_OK);
        assert_same_positions(fork, twin);

        double rewards[2][GAMES];
        for (int i = 0; i < GAMES; i++)
            assert_int_equal(tilesim_batch_copy(twin, i, fork, i, NULL), TILESIM_OK);
        assert_int_equal(tilesim_batch_rollout(fork, "random", -1, rewards[0], NULL), TILESIM_OK);
        assert_int_equal(tilesim_batch_rollout(twin, "random", -1, rewards[1], NULL), TILESIM_OK);
        assert_memory_equal(rewards[0], rewards[1], sizeof rewards[0]);
        assert_same_positions(fork, twin);
        tilesim_batch_close(fork);
        tilesim_batch_close(twin);
    }
}

static void afterstates_are_the_actions_of_the_packed_masks(void **state)
{
    (void)state;
    for (int game = 0; game < 2; game++) {
        TilesimBatch *batch = open_batch(game ? "samegame" : "lines98", "2");
        assert_int_equal(tilesim_batch_rollout(batch, "random", 6, NULL, NULL), TILESIM_OK);
        size_t bytes = ((size_t)tilesim_batch_shape(batch)->actions + 7) / 8;
        int64_t starts[GAMES + 1];
        tilesim_batch_count_afterstates(batch, starts);
        size_t rows = (size_t)starts[GAMES];
        TilesimAfterstates after = {starts, memory_new(rows, 8), memory_new(rows, 8),
                                    memory_new(rows, 8), memory_new(rows, 56)};
        uint8_t *masks = memory_new(GAMES, bytes), *wanted = memory_new(GAMES, bytes);
        assert_int_equal(tilesim_batch_afterstates(batch, &after, NULL), TILESIM_OK);
        assert_int_equal(tilesim_batch_packed_masks(batch, 1, masks, NULL), TILESIM_OK);
        for (size_t row = 0; row < rows; row++)
            wanted[(size_t)after.games[row] * bytes + (size_t)after.actions[row] / 8] |=
                (uint8_t)(128 >> after.actions[row] % 8);
        assert_true(rows > GAMES);
        assert_memory_equal(masks, wanted, GAMES * bytes);
        void *arrays[] = {after.games, after.actions, after.rewards, after.cells, masks, wanted};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            free(arrays[i]);
        tilesim_batch_close(batch);
    }
}

/* Keeps a fork, and stops the evaluation if the games show their seed or let themselves be changed.
 */
static int prying(void *context, TilesimBatch *games, int64_t *actions)
{
    TilesimBatch **kept = (TilesimBatch **)context;
    TilesimStatus status;
    tilesim_batch_observe(games, &(TilesimBuffers){.status = &status});
    if (!*kept)
        *kept = tilesim_batch_fork(games, NULL, 0, 1, 0, NULL);
    return status.seed != TILESIM_SEED_WITHHELD ||
           tilesim_batch_history(games, 0, &(const int32_t *){NULL}) ||
           tilesim_batch_advise(games, "random", actions, NULL) ||
           tilesim_batch_step(games, actions, NULL, NULL) != TILESIM_BAD_INPUT ||
           tilesim_batch_rollout(games, "random", 1, NULL, NULL) != TILESIM_BAD_INPUT;
}

static void a_policy_may_only_fork_its_games(void **state)
{
    (void)state;
    TilesimBatch *kept = NULL;
    TilesimEvaluation *evaluation = tilesim_evaluation_open(
        OPTIONS({"games", "1"}, {"seed", "77"}, {"per-game", ""}, {"pad", "lines-v1"}), NULL);
    assert_int_equal(tilesim_evaluation_run(evaluation, prying, (void *)&kept, NULL), TILESIM_OK);
    assert_non_null(strstr(tilesim_evaluation_games(evaluation), ",policy,77,"));
    tilesim_evaluation_close(evaluation);
    TilesimStatus status;
    assert_int_equal(tilesim_batch_rollout(kept, "greedy", -1, NULL, NULL), TILESIM_OK);
    tilesim_batch_observe(kept, &(TilesimBuffers){.status = &status});
    assert_string_equal(tilesim_end_name(status.end), "full");
    tilesim_batch_close(kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_gives_the_games_of_sweep_also_in_a_copy_made_on_the_way),
        cmocka_unit_test(masks_hold_just_the_legal_actions),
        cmocka_unit_test(any_illegal_number_forfeits),
        cmocka_unit_test(a_reseeded_copy_has_other_spawns_and_replays),
        cmocka_unit_test(forks_outlive_their_batch_and_can_be_stored_and_set_up),
        cmocka_unit_test(afterstates_are_the_actions_of_the_packed_masks),
        cmocka_unit_test(a_policy_may_only_fork_its_games),
        cmocka_unit_test(errors_are_returned),
        cmocka_unit_test(a_policy_that_follows_a_strategy_ties_with_it_and_can_stop),
        cmocka_unit_test(a_guard_turns_a_lack_of_memory_into_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
