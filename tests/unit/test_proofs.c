/* What a proof of an endless game rests on: the list of a round's outcomes, and full grids. */
#include <stdlib.h>
#include <string.h>

#include "engine/lines/rules.h"
#include "engine/memory.h"
#include "sim/base/index.h"
#include "sim/run/rule_text.h"
#include "sim/study/lifetime/proof.h"
#include "tests/support/unit.h"

/* `rules` is names and values in turn, then NULL. */
static Plan plan_of(const char *const *rules)
{
    Error error;
    Plan plan = plan_new(registry_game("lines"));
    for (; *rules; rules += 2)
        assert_true(plan_set_rule(&plan, rules[0], rules[1], &error));
    assert_true(plan_parse_strategies(&plan, &plan.strategies, "random", &error));
    assert_true(plan_expand(&plan, &error));
    return plan;
}

#define PLAN(...) plan_of((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    Visitor visitor;
    const Engine *engine;
    Index listed;
} Outcomes;

/* A 3x3 grid with two spawns a round. */
typedef struct {
    int8_t board[12];
    Spawn preview[2];
} Picture;

static Picture picture_of(const Engine *engine, const Position *position, int *previewed)
{
    Picture picture = {.board = {0}};
    engine->board(position, picture.board);
    *previewed = engine->preview(position, picture.preview);
    return picture;
}

static bool list(Visitor *self, const Position *position)
{
    Outcomes *outcomes = (Outcomes *)(void *)self;
    int previewed;
    Picture picture = picture_of(outcomes->engine, position, &previewed);
    index_add(&outcomes->listed, &picture, sizeof picture);
    return true;
}

/* Deals the round many times over. Returns the share of the listed outcomes that came. */
static double check_round(const Player *player, const Position *before, Rng *dealer)
{
    const Engine *engine = player->engine;
    Outcomes outcomes = {{list}, engine, {.count = 0}};
    Index dealt = {.count = 0};
    int previewed;
    Picture start = picture_of(engine, before, &previewed);
    assert_true(engine->each_round(player->setup.grid,
                                   &(RoundStart){start.board, start.preview, previewed, false},
                                   &outcomes.visitor));
    Position *after = memory_new(1, engine->position_size);
    for (size_t i = 0; i < 20 * outcomes.listed.count; i++) {
        engine->spawn(memcpy(after, before, engine->position_size), dealer);
        /* A round that empties the grid is followed by another. */
        if (position_outcome(after)->turns > position_outcome(before)->turns + 1)
            continue;
        Picture picture = picture_of(engine, after, &previewed);
        assert_true(index_find(&outcomes.listed, &picture, sizeof picture) != INDEX_NONE);
        index_add(&dealt, &picture, sizeof picture);
    }
    double share = (double)dealt.count / (double)outcomes.listed.count;
    free(after);
    index_free(&outcomes.listed);
    index_free(&dealt);
    return share;
}

/* Frees the plan. */
static void check_rounds(Plan plan, uint64_t games, double least_share)
{
    for (size_t i = 0; i < plan.count; i++) {
        Error error;
        Player *player = player_open(&plan.combinations[i], 0, NULL, &error);
        double shares = 0, rounds = 0;
        for (uint64_t game = 0; game < games; game++) {
            player_begin(player, 1, game, NULL, NULL);
            while (position_outcome(player->position)->end == END_NONE) {
                if (player->engine->move(player->position, player_choose(player)))
                    continue;
                shares += check_round(player, player->position, &player->dealer);
                rounds++;
                player->engine->spawn(player->position, &player->dealer);
            }
        }
        assert_true(shares / rounds > least_share);
        player_close(player);
    }
    plan_free(&plan);
}

#define SMALL_PLAN(...) \
    PLAN("size", "3", "symbols", "3", "line", "3", "preview", "none,symbols,cells", __VA_ARGS__)

TEST(a_round_lists_what_the_dealer_deals)
{
    check_rounds(
        SMALL_PLAN("spawn", "2", "spawn-check", "each,after,never,drawn", "crossing", "all,first"),
        4, 0.97);
    check_rounds(SMALL_PLAN("spawn", "2", "spawn-check", "each,drawn", "min-empty", "2",
                            "preview-taken", "skip,source"),
                 4, 0.97);
    check_rounds(SMALL_PLAN("spawn", "2", "opening", "4", "short-round", "end", "extra-move", "no"),
                 4, 0.97);
    /* The list holds rounds of both sizes, of which a turn deals one. */
    check_rounds(SMALL_PLAN("spawn", "1", "spawn-extra", "50", "short-round", "place,end"), 4, 0.1);
}

static bool is_proven(Plan plan)
{
    Error error;
    plan.combinations->max_turns = UINT32_MAX;
    Player *player = player_open(plan.combinations, 0, NULL, &error);
    bool listed = proof_search(&plan, player, 1e15).proven;
    bool argued = plan.game->endless(&plan.combinations->rules) != NULL;
    assert_true(listed || !argued);
    player_close(player);
    plan_free(&plan);
    return listed;
}

#define ONE_SYMBOL(...) PLAN("size", "3", "symbols", "1", "line", "3", __VA_ARGS__)

/* One symbol can take six cells of 3x3 with no line, and no more. */
TEST(no_proof_is_given_where_a_game_can_end_before_the_grid_is_full)
{
    assert_true(is_proven(ONE_SYMBOL("spawn", "2")));
    assert_false(is_proven(ONE_SYMBOL("spawn", "2", "spawn-check", "never")));
    assert_true(is_proven(ONE_SYMBOL("spawn", "2", "min-empty", "3")));
    assert_false(is_proven(ONE_SYMBOL("spawn", "2", "min-empty", "4")));
    assert_true(is_proven(ONE_SYMBOL("spawn", "2", "short-round", "end")));
    /* Only a round of one symbol is sure to fit a grid that is not full. */
    Plan plan = ONE_SYMBOL("spawn", "1,5", "spawn-extra", "0,1", "short-round", "end");
    for (size_t i = 0; i < plan.count; i++) {
        const Rules *rules = &plan.combinations[i].rules;
        assert_int_equal(plan.game->endless(rules) != NULL, lines_largest_round(rules) == 1);
    }
    plan_free(&plan);
}

TEST(spawns_that_stop_end_no_game_unless_they_fill_the_grid_first)
{
    Plan plan = PLAN("spawn", "turn<26?3:0,turn<27?3:0");
    const Rules *too_few = &plan.combinations[0].rules, *enough = &plan.combinations[1].rules;
    assert_non_null(plan.game->endless(too_few));
    assert_int_equal(plan.game->turns_floor(too_few), UINT32_MAX);
    assert_null(plan.game->endless(enough));
    assert_int_equal(plan.game->turns_floor(enough), 26);
    assert_int_equal(plan.game->safe_from(enough), 27);
    plan_free(&plan);
}

/* With lines of two, a full grid is a colouring of a graph, which takes as many symbols as there
 * are directions. */
TEST(a_grid_cannot_fill_with_too_few_symbols)
{
    Plan plan = PLAN("size", "3,4x3,9,32", "symbols", "1..5", "line", "2", "directions", "2..4");
    for (size_t i = 0; i < plan.count; i++) {
        const Rules *rules = &plan.combinations[i].rules;
        assert_int_equal(rules->game->endless(rules) != NULL,
                         rules->value[RULE_SYMBOLS] < rules->value[LINES_DIRECTIONS]);
    }
    plan_free(&plan);
}

TEST(tic_tac_toe_can_be_drawn)
{
    Plan plan = PLAN("size", "3", "symbols", "1,2", "line", "3");
    assert_non_null(plan.game->endless(&plan.combinations[0].rules));
    assert_null(plan.game->endless(&plan.combinations[1].rules));
    plan_free(&plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_lists_what_the_dealer_deals),
        cmocka_unit_test(no_proof_is_given_where_a_game_can_end_before_the_grid_is_full),
        cmocka_unit_test(spawns_that_stop_end_no_game_unless_they_fill_the_grid_first),
        cmocka_unit_test(a_grid_cannot_fill_with_too_few_symbols),
        cmocka_unit_test(tic_tac_toe_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
