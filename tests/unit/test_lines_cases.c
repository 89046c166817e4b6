/* The cases that clones of Lines get wrong, each on every kernel. */
#include <string.h>

#include "engine/lines/rules.h"
#include "strategies/player.h"
#include "tests/support/unit.h"

/* What must follow from a board and a move. */
typedef struct {
    const char *board; /* rows split by spaces; letters, and . for empty */
    Spot from, to;
    RuleValue rules[5]; /* over: line 3, spawn 1. Ends at the first {0} */
    char deals;         /* the symbol that every spawn must be, or 0 for any but Z */
    bool illegal;
    int cleared;       /* by the move */
    int spawn_cleared; /* by the spawns after it */
    int spawned;
    int64_t score;
    uint32_t turns;
    End end;
} Case;

typedef struct {
    Observer observer;
    int cleared[2], spawned;
} Watcher;

static void see(Observer *self, const Position *position, const Event *event)
{
    (void)position;
    Watcher *watcher = (Watcher *)(void *)self;
    watcher->spawned += event->kind == EVENT_SPAWN;
    if (event->kind == EVENT_CLEAR)
        watcher->cleared[event->by_spawn] += event->count;
}

static Rules rules_of(const Case *test, int8_t *cells)
{
    Rules rules = rules_from_preset(&lines_game, lines_game.presets);
    int count = 0, width = (int)strcspn(test->board, " ");
    for (const char *at = test->board; *at; at++)
        if (*at != ' ')
            cells[count++] = (int8_t)(*at == '.' ? EMPTY : *at - 'A');
    rules.value[RULE_WIDTH] = width;
    rules.value[RULE_HEIGHT] = count / width;
    rules.value[RULE_SYMBOLS] = MAX_SYMBOLS;
    rules.value[LINES_LINE] = 3;
    rules.value[LINES_SPAWN] = 1;
    for (const RuleValue *set = test->rules; set->rule; set++)
        rules.value[set->rule] = set->value;
    Error error;
    assert_true(rules_complete(&rules, &error));
    return rules;
}

/* A dealer whose next three spawns are what the case asks for. */
static Rng dealer_for(const Case *test)
{
    for (uint64_t index = 0;; index++) {
        Rng dealer = rng_stream(1, index, ROLE_DEALER), ahead = dealer;
        int fitting = 0;
        for (int i = 0; i < 3; i++) {
            int symbol = 'A' + rng_below(&ahead, MAX_SYMBOLS);
            fitting += test->deals ? symbol == test->deals : symbol != 'Z';
        }
        if (fitting == 3)
            return dealer;
    }
}

static void check(Case test)
{
    int8_t cells[MAX_CELLS];
    Rules rules = rules_of(&test, cells);
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
        const Engine *engine = kernel->engine;
        if (kernel->game != &lines_game || !registry_runs_here(kernel) || !engine->fits(&rules))
            continue;
        Error error;
        StrategySpec spec = strategy_spec_of(registry_find(kernel->strategies, "random"));
        Player *player = player_open(&(Combination){rules, kernel, &spec, 100}, 0, NULL, &error);
        Position *position = player->position;
        player_begin(player, 1, 0, cells, NULL);
        Move move = {engine->cell(position, test.from), engine->cell(position, test.to)};
        assert_int_equal(engine->refusal(position, move) != NULL, test.illegal);
        if (!test.illegal) {
            Watcher watcher = {{see}, {0}, 0};
            Rng dealer = dealer_for(&test);
            engine->play(position, move, &dealer, &watcher.observer);
            assert_int_equal(watcher.cleared[false], test.cleared);
            assert_int_equal(watcher.cleared[true], test.spawn_cleared);
            assert_int_equal(watcher.spawned, test.spawned);
            assert_int_equal(position_outcome(position)->score, test.score);
            assert_int_equal(position_outcome(position)->turns, test.turns);
            assert_int_equal(position_outcome(position)->end, test.end);
        }
        player_close(player);
    }
}

TEST(a_line_does_not_wrap_at_an_edge)
{
    check((Case){"..ZZ .... Z... ....", {2, 0}, {1, 0}, .spawned = 1, .turns = 2});
    check((Case){"..Z. ...Z .... .Z..", {3, 1}, {3, 0}, .spawned = 1, .turns = 2});
    check((Case){".Z.. Z... .... ...Z", {3, 3}, {1, 3}, .spawned = 1, .turns = 2});
}

TEST(a_path_does_not_wrap_at_an_edge)
{
    check((Case){".BZ .BB ...", {0, 2}, {1, 0}, .illegal = true});
}

TEST(crossing_lines_clear_together_and_share_a_cell)
{
    const char *board = ".ZZB Z... Z... ...Z";
    RuleValue anywhere = {LINES_MOVEMENT, MOVEMENT_FREE};
    check((Case){board, {3, 3}, {0, 0}, {anywhere}, .cleared = 5, .score = 5, .turns = 1});
    check((Case){board,
                 {3, 3},
                 {0, 0},
                 {anywhere, {LINES_CROSSING, CROSSING_FIRST}},
                 .cleared = 3,
                 .score = 3,
                 .turns = 1});
    check((Case){board,
                 {3, 3},
                 {0, 0},
                 {anywhere, {LINES_SCORING, POINTS_LINES98}},
                 .cleared = 5,
                 .score = 15,
                 .turns = 1});
    check((Case){board,
                 {3, 3},
                 {0, 0},
                 {anywhere, {LINES_SCORING, POINTS_KLINES}},
                 .cleared = 5,
                 .score = 18,
                 .turns = 1});
    check((Case){board,
                 {3, 3},
                 {0, 0},
                 {anywhere, {LINES_SCORING, POINTS_GNOME}},
                 .cleared = 5,
                 .score = 41,
                 .turns = 1});
}

TEST(only_the_directions_in_play_clear)
{
    const char *board = "B.Z .Z. .Z.";
    check((Case){board, {2, 1}, {2, 0}, .cleared = 3, .score = 3, .turns = 1});
    check((Case){board, {2, 1}, {2, 0}, {{LINES_DIRECTIONS, 3}}, .spawned = 1, .turns = 2});
}

TEST(the_last_cell_completes_a_line_and_saves_the_game)
{
    const char *board = "ZZB CD. EFG";
    RuleValue two = {LINES_SPAWN, 2}, after = {LINES_SPAWN_CHECK, CHECK_AFTER};
    check((Case){board,
                 {0, 2},
                 {1, 2},
                 .deals = 'Z',
                 .spawn_cleared = 3,
                 .spawned = 1,
                 .score = 3,
                 .turns = 2});
    check((Case){board, {0, 2}, {1, 2}, .deals = 'Y', .spawned = 1, .turns = 1, .end = END_FULL});
    /* With `each` the round goes on in the cleared cells; with `after` it has stopped by then. */
    check((Case){board,
                 {0, 2},
                 {1, 2},
                 {two},
                 'Z',
                 .spawn_cleared = 3,
                 .spawned = 2,
                 .score = 3,
                 .turns = 2});
    check((Case){board,
                 {0, 2},
                 {1, 2},
                 {two, after},
                 'Z',
                 .spawn_cleared = 3,
                 .spawned = 1,
                 .score = 3,
                 .turns = 2});
}

TEST(a_round_stops_when_no_cell_is_free)
{
    check((Case){"ABC DE. FG.",
                 {0, 2},
                 {1, 2},
                 {{LINES_SPAWN, 5}},
                 'Z',
                 .spawned = 2,
                 .turns = 1,
                 .end = END_FULL});
}

TEST(a_move_that_empties_the_grid_ends_the_turn)
{
    check(
        (Case){"ZZ. ... ..Z", {2, 2}, {0, 2}, .cleared = 3, .spawned = 1, .score = 3, .turns = 2});
}

TEST(a_symbol_reaches_every_region_that_it_touches)
{
    const char *board = ".B.C. .Z.D. EFGH.";
    check((Case){board, {1, 1}, {0, 0}, .deals = 'Y', .spawned = 1, .turns = 2});
    check((Case){board, {1, 1}, {0, 2}, .deals = 'Y', .spawned = 1, .turns = 2});
    check((Case){board, {1, 1}, {0, 4}, .illegal = true});
    check((Case){board, {0, 0}, {1, 0}, .illegal = true});
    check((Case){board, {1, 1}, {0, 1}, .illegal = true});
}

TEST(rows_and_columns_keep_their_sides_on_an_oblong_grid)
{
    RuleValue five = {LINES_LINE, 5};
    check(
        (Case){"ZZZZ. B.... ....Z", {2, 4}, {0, 4}, {five}, .cleared = 5, .score = 5, .turns = 1});
    check((Case){"ZZZZ. B.... ....Z", {2, 4}, {4, 0}, {five}, .illegal = true});
    check((Case){
        "ZB. Z.. Z.. Z.. ..Z", {4, 2}, {4, 0}, {five}, .cleared = 5, .score = 5, .turns = 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_does_not_wrap_at_an_edge),
        cmocka_unit_test(a_path_does_not_wrap_at_an_edge),
        cmocka_unit_test(crossing_lines_clear_together_and_share_a_cell),
        cmocka_unit_test(only_the_directions_in_play_clear),
        cmocka_unit_test(the_last_cell_completes_a_line_and_saves_the_game),
        cmocka_unit_test(a_round_stops_when_no_cell_is_free),
        cmocka_unit_test(a_move_that_empties_the_grid_ends_the_turn),
        cmocka_unit_test(a_symbol_reaches_every_region_that_it_touches),
        cmocka_unit_test(rows_and_columns_keep_their_sides_on_an_oblong_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
