/* Every Klickety kernel against the plain array game, and the rules' corners by name. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/bits.h"
#include "engine/klickety/rules.h"
#include "engine/memory.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"
#include "strategies/player.h"
#include "tests/support/plain_klickety.h"
#include "tests/support/unit.h"

static Rules preset(const char *name)
{
    return rules_from_preset(&klickety_game,
                             intern_built_in(&klickety_game, game_preset(&klickety_game, name)));
}

static Rules with_formulas(Rules rules, const char *formulas)
{
    Error error;
    if (!rules_read_formulas(&rules, formulas, &error))
        fail_msg("%s", error.text);
    return rules;
}

static Player *seat_at(const Kernel *kernel, Rules rules, const char *strategy, uint32_t max_turns)
{
    static StrategySpec spec;
    Error error;
    assert_true(rules_complete(&rules, &error));
    kernel = kernel ? kernel : registry_kernel(&rules, NULL, &error);
    spec = strategy_spec_of(registry_find(kernel->strategies, strategy));
    return player_open(&(Combination){rules, kernel, &spec, max_turns}, 0, NULL, &error);
}

static bool can_play(const Kernel *kernel, const Rules *rules)
{
    return kernel->game == rules->game && registry_runs_here(kernel) && kernel->engine->fits(rules);
}

static Rules any_rules(Rng *rng, int longest)
{
    Rules rules = preset("klickety");
    rules.value[RULE_WIDTH] = rng_below(rng, 3) ? 1 + rng_below(rng, longest) : longest;
    rules.value[RULE_HEIGHT] = rng_below(rng, 3) ? 1 + rng_below(rng, longest) : longest;
    rules.value[RULE_SYMBOLS] = 1 + rng_below(rng, rng_below(rng, 3) ? 5 : MAX_SYMBOLS);
    if (rng_below(rng, 2) && rules_cells(&rules) >= 5)
        rules.value[KLICKETY_MIN_GROUP] = 1 + rng_below(rng, 5);
    rules.value[KLICKETY_SCORING] = rng_below(rng, 3);
    rules.value[KLICKETY_CLEAR_BONUS] = rng_below(rng, 2) * 1000000000;
    rules.value[KLICKETY_PENALTY] = rng_below(rng, 2);
    rules.value[KLICKETY_COLUMNS] = rng_below(rng, 2);
    static const char *const formulas[] = {"",
                                           "",
                                           "scoring=m*(m-1); end-bonus=max(0,200-20*left)",
                                           "end-bonus=left%3?7*left:-1e9",
                                           "stage-target=stage*cells/2",
                                           "stage-target=stage<9?-1e18:1e18; symbols=9-stage",
                                           "stage-target=-1/0; symbols=3*stage; end-bonus=-left",
                                           "stage-target=40*stage; end-bonus=30"};
    return with_formulas(rules, formulas[rng_below(rng, COUNT_OF(formulas))]);
}

static void assert_same_outcome(const Outcome *a, const Outcome *b)
{
    assert_int_equal(a->moves, b->moves);
    assert_int_equal(a->turns, b->turns);
    assert_int_equal(a->score, b->score);
    assert_int_equal(a->left, b->left);
    assert_int_equal(a->end, b->end);
    assert_int_equal(a->stages, b->stages);
}

static void assert_same_position(const Player *player, const PlainKlickety *plain, Rng *rng)
{
    static int8_t board[MAX_CELLS];
    static Move moves[MAX_CELLS];
    static PlainGroup groups[MAX_CELLS];
    static Cell cells[MAX_CELLS];
    const Engine *engine = player->engine;
    assert_same_outcome(position_outcome(player->position), &plain->outcome);
    engine->board(player->position, board);
    for (int row = 0; row < plain->height; row++)
        assert_false(memcmp(&board[row * plain->width], plain->cell[row], (size_t)plain->width));
    int count = plain->outcome.end == END_NONE ? plain_klickety_groups(plain, groups) : 0;
    assert_int_equal(engine->moves(player->position, moves, MAX_CELLS), count);
    for (int i = 0; i < count; i++)
        assert_int_equal(moves[i].from, engine->cell(player->position, groups[i].first));
    Spot spot = {rng_below(rng, plain->height), rng_below(rng, plain->width)};
    Move move = {engine->cell(player->position, spot), NO_CELL};
    int size = plain_klickety_group_size(plain, spot);
    assert_int_equal(engine->reach(player->position, move.from, cells), size);
    assert_int_equal(!engine->refusal(player->position, move),
                     size >= plain->rules.value[KLICKETY_MIN_GROUP]);
}

static void reload(Player *player)
{
    static int8_t board[MAX_CELLS];
    Outcome so_far = *position_outcome(player->position);
    player->engine->board(player->position, board);
    memset(player->position, 0, player->engine->position_size);
    player->engine->load(player->position, player->setup.grid, board, &so_far, NULL, 0,
                         &player->dealer);
}

static Outcome play_beside_plain(Player *player, uint64_t index)
{
    static PlainKlickety plain;
    Rng dealer = rng_stream(1, index, ROLE_DEALER), probe = rng_stream(2, index, 0);
    plain_klickety_start(&plain, &player->combination.rules, player->combination.max_turns, NULL,
                         &dealer);
    player_begin(player, 1, index, NULL, NULL);
    assert_same_position(player, &plain, &probe);
    while (plain.outcome.end == END_NONE) {
        Move move = player_choose(player);
        assert_int_not_equal(move.from, NO_CELL);
        plain_klickety_play(&plain, player->engine->spot(player->position, move.from));
        player->engine->play(player->position, move, &player->dealer, NULL);
        if (plain.outcome.end == END_NONE && plain.outcome.moves % 7 == 3)
            reload(player);
        assert_same_position(player, &plain, &probe);
    }
    assert_true(plain.outcome.end != END_CAP || plain.outcome.turns == plain.max_turns);
    return plain.outcome;
}

TEST(every_kernel_plays_the_plain_game_and_the_same_moves)
{
    static const char *const strategies[] = {"random", "greedy", "tabu", "casual"};
    Rng rng = rng_stream(3, 0, 0);
    for (uint64_t index = 0; index < 240; index++) {
        bits_bmi2_is_slow = rng_mix(index) % 2;
        Rules rules = any_rules(&rng, index < 9 ? 64 : index < 30 ? 32 : index < 150 ? 16 : 5);
        uint32_t cap =
            rng_below(&rng, 5) ? (index % 4 == 3 ? 100 : 300) : (uint32_t)(1 + rng_below(&rng, 30));
        Outcome first = {0};
        for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
            if (!can_play(kernel, &rules))
                continue;
            Player *player = seat_at(kernel, rules, strategies[index % 4], cap);
            Outcome slow = play_beside_plain(player, index);
            Outcome fast = player_play_game(player, 1, index, NULL, NULL);
            first = first.end == END_NONE ? slow : first;
            assert_same_outcome(&slow, &fast);
            assert_same_outcome(&slow, &first);
            player_close(player);
        }
        assert_int_not_equal(first.end, END_NONE);
    }
}

/* Begins a game on rows of letters and dots, parted by slashes. */
static Player *begin_on(Rules rules, const char *rows, const char *strategy, uint32_t max_turns)
{
    int8_t board[MAX_CELLS];
    int cells = 0;
    for (const char *c = rows; *c; c++)
        if (*c != '/')
            board[cells++] = (int8_t)(*c == '.' ? EMPTY : *c - 'a');
    rules.value[RULE_WIDTH] = (int)strcspn(rows, "/");
    rules.value[RULE_HEIGHT] = cells / rules.value[RULE_WIDTH];
    Player *player = seat_at(NULL, rules, strategy, max_turns);
    player_begin(player, 1, 0, board, NULL);
    return player;
}

static void click(Player *player, int row, int col, Observer *observer)
{
    Move move = {player->engine->cell(player->position, (Spot){row, col}), NO_CELL};
    assert_null(player->engine->refusal(player->position, move));
    player->engine->play(player->position, move, &player->dealer, observer);
}

static void expect(const Player *player, const char *rows, int64_t score, End end)
{
    int8_t board[MAX_CELLS];
    player->engine->board(player->position, board);
    for (int i = 0; *rows; rows++)
        if (*rows != '/')
            assert_int_equal(board[i++], *rows == '.' ? EMPTY : *rows - 'a');
    assert_int_equal(position_outcome(player->position)->score, score);
    assert_int_equal(position_outcome(player->position)->end, end);
}

TEST(cells_fall_then_columns_close_and_the_last_move_earns_the_bonus)
{
    Player *player = begin_on(preset("samegame"), "caab/baac/baaa", "random", 100);
    click(player, 0, 1, NULL);
    expect(player, "c.../bb../bc..", 25, END_NONE);
    click(player, 1, 1, NULL);
    expect(player, "..../..../cc..", 26, END_NONE);
    click(player, 2, 0, NULL);
    expect(player, "..../..../....", 1026, END_CLEARED);
    player_close(player);
}

TEST(a_board_with_no_group_is_over_at_once_and_pays_for_each_symbol)
{
    Player *player = begin_on(preset("samegame"), "abab/baba/cdca", "random", 100);
    expect(player, "abab/baba/cdca", 0, END_NONE);
    player_close(player);
    player = begin_on(preset("samegame"), "abab/baba/acdc", "random", 100);
    expect(player, "abab/baba/acdc", -9 - 4, END_STUCK);
    player_close(player);
}

TEST(a_gap_in_a_given_board_parts_groups_until_the_first_move)
{
    Player *player = begin_on(preset("klickety"), ".a..abb", "random", 100);
    assert_int_equal(player->engine->moves(player->position, NULL, 0), 1);
    click(player, 0, 5, NULL);
    expect(player, "aa.....", 2, END_NONE);
    player_close(player);
}

TEST(the_cap_ends_only_a_game_that_could_go_on)
{
    const char *boards[] = {"aabb", "aabc", "aa.."}, *after[] = {"bb..", "bc..", "...."};
    End ends[] = {END_CAP, END_STUCK, END_CLEARED};
    for (int i = 0; i < 3; i++) {
        Player *player = begin_on(preset("klickety"), boards[i], "random", 1);
        click(player, 0, 0, NULL);
        expect(player, after[i], 2, ends[i]);
        player_close(player);
    }
}

TEST(a_capped_game_gets_neither_penalty_nor_bonus)
{
    Player *player =
        begin_on(with_formulas(preset("samegame"), "end-bonus=50"), "aaabbbb", "random", 1);
    click(player, 0, 0, NULL);
    expect(player, "bbbb...", 1, END_CAP);
    player_close(player);
}

TEST(a_forfeit_pays_the_penalty_and_the_worst_bonus_still_to_be_had)
{
    static const struct {
        const char *formulas;
        int score;
    } cases[] = {{"", 1 - 4},
                 {"end-bonus=100-left", 1 - 4},
                 {"end-bonus=-10*left", 1 - 4 - 50},
                 {"end-bonus=left==1?-70:left==6?-99:9", 1 - 4 - 70}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Player *player =
            begin_on(with_formulas(preset("samegame"), cases[i].formulas), "aaabbbbc", "random", 9);
        click(player, 0, 0, NULL);
        Outcome outcome = player->engine->forfeit(player->position);
        assert_int_equal(outcome.end, END_FORFEIT);
        assert_int_equal(outcome.score, cases[i].score);
        assert_int_equal(outcome.left, 5);
        player_close(player);
    }
}

TEST(a_column_that_stays_parts_its_neighbours)
{
    Rules rules = preset("klickety");
    rules.value[KLICKETY_COLUMNS] = COLUMNS_STAY;
    Player *player = begin_on(rules, "cbd/aba", "random", 100);
    click(player, 0, 1, NULL);
    expect(player, "c.d/a.a", 2, END_STUCK);
    player_close(player);
}

TEST(a_stage_is_passed_with_exactly_its_target_and_the_bonus_counts)
{
    for (uint32_t passed = 0; passed <= 1; passed++) {
        const char *formulas =
            passed ? "end-bonus=10-left; stage-target=11*stage; symbols=stage==1?2:1"
                   : "end-bonus=10-left; stage-target=11.5";
        Player *player = begin_on(with_formulas(preset("klickety"), formulas), "aab", "random", 9);
        click(player, 0, 0, NULL);
        expect(player, passed ? "aaa" : "b..", 11, passed ? END_NONE : END_STUCK);
        assert_int_equal(position_outcome(player->position)->stages, 1 + passed);
        player_close(player);
    }
}

TEST(boards_with_no_move_do_not_escape_the_cap)
{
    Player *player =
        begin_on(with_formulas(preset("klickety"), "stage-target=0"), "a", "random", 50);
    const Outcome *outcome = position_outcome(player->position);
    assert_same_outcome(outcome, &(Outcome){.turns = 50, .left = 1, .end = END_CAP, .stages = 51});
    player_close(player);
}

TEST(groups_do_not_join_across_the_edges_of_a_full_kernel)
{
    Player *player = begin_on(preset("klickety"), "abcbcbcbcbcbcbca", "random", 100);
    expect(player, "a", 0, END_STUCK);
    player_close(player);
    player = begin_on(preset("klickety"), "ad/bc/cb/bc/cb/bc/cb/bc/cb/bc/cb/bc/cb/bc/cb/da",
                      "random", 100);
    expect(player, "ad", 0, END_STUCK);
    player_close(player);
}

TEST(a_refusal_names_its_cause)
{
    Rules rules = preset("klickety");
    rules.value[KLICKETY_MIN_GROUP] = 3;
    Player *player = begin_on(rules, "abbccc.", "random", 100);
    const char *causes[] = {"no neighbour", "too small", [6] = "empty", "off the grid"};
    for (int col = 0; col < 8; col++) {
        Move move = {player->engine->cell(player->position, (Spot){0, col}), NO_CELL};
        if (causes[col])
            assert_non_null(strstr(player->engine->refusal(player->position, move), causes[col]));
    }
    assert_non_null(player->engine->refusal(player->position, (Move){INT32_MAX, 0}));
    player_close(player);
}

typedef struct {
    Observer observer;
    Event events[2];
    Outcome outcomes[2];
    int count;
} Log;

static void note(Observer *self, const Position *position, const Event *event)
{
    Log *log = (Log *)self;
    assert_in_range(log->count, 0, 1);
    log->outcomes[log->count] = *position_outcome(position);
    log->events[log->count++] = *event;
}

TEST(an_observer_sees_the_turn_then_the_group_before_it_goes)
{
    Log log = {.observer = {note}};
    Player *player = begin_on(preset("samegame"), "abbbba", "random", 100);
    click(player, 0, 2, &log.observer);
    assert_int_equal(log.events[0].kind, EVENT_TURN);
    assert_int_equal(log.outcomes[0].turns, 1);
    assert_int_equal(log.events[1].kind, EVENT_REMOVE);
    assert_int_equal(log.events[1].count, 4);
    assert_int_equal(log.events[1].points, 4);
    assert_int_equal(log.outcomes[1].left, 6);
    assert_int_equal(position_outcome(player->position)->turns, 1);
    player_close(player);
}

/* How often in 6,000 tries the strategy names a cell of each column. */
static void count_choices(const char *rows, const char *strategy, int *by_column)
{
    Player *player = begin_on(preset("klickety"), rows, strategy, 100);
    for (int i = 0; i < 6000; i++)
        by_column[player->engine->spot(player->position, player_choose(player).from).col]++;
    player_close(player);
}

TEST(random_is_uniform_over_groups_whatever_their_shape)
{
    int chosen[5] = {0};
    count_choices("aabcd/cabcb/aadbc/baddd/aacbc", "random", chosen);
    assert_in_range(chosen[0], 1380, 1620);
    assert_in_range(chosen[2], 2860, 3140);
    assert_in_range(chosen[3], 1380, 1620);
}

TEST(greedy_takes_the_first_of_the_largest)
{
    int chosen[8] = {0};
    count_choices("aabbbccc", "greedy", chosen);
    assert_int_equal(chosen[2], 6000);
}

TEST(tabu_saves_the_lowest_of_the_commonest_symbols_while_it_can)
{
    int chosen[8] = {0}, forced[8] = {0};
    count_choices("bbbaaacc", "tabu", chosen);
    assert_int_equal(chosen[3], 0);
    assert_in_range(chosen[0], 2860, 3140);
    count_choices("baaacb", "tabu", forced);
    assert_int_equal(forced[1], 6000);
}

TEST(random_samegame_has_schadds_length_and_branching)
{
    enum { GAMES = 5000 };
    Player *player = seat_at(NULL, preset("samegame"), "random", 10000);
    double moves = 0, legal = 0, plain_moves = 0;
    for (uint64_t index = 0; index < GAMES; index++) {
        player_begin(player, 1, index, NULL, NULL);
        for (size_t count; (count = player->engine->moves(player->position, NULL, 0)); moves++) {
            legal += (double)count;
            player->engine->play(player->position, player_choose(player), NULL, NULL);
        }
        if (index < GAMES / 5)
            plain_moves +=
                (double)plain_klickety_random_game(&player->combination.rules, 1, index).moves;
    }
    assert_true(fabs(moves / GAMES - 64.4) < 0.35);
    assert_true(fabs(legal / moves - 20.7) < 0.2);
    assert_true(fabs(5 * plain_moves / GAMES - 64.4) < 0.8);
    player_close(player);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_plays_the_plain_game_and_the_same_moves),
        cmocka_unit_test(cells_fall_then_columns_close_and_the_last_move_earns_the_bonus),
        cmocka_unit_test(a_board_with_no_group_is_over_at_once_and_pays_for_each_symbol),
        cmocka_unit_test(a_gap_in_a_given_board_parts_groups_until_the_first_move),
        cmocka_unit_test(the_cap_ends_only_a_game_that_could_go_on),
        cmocka_unit_test(a_capped_game_gets_neither_penalty_nor_bonus),
        cmocka_unit_test(a_forfeit_pays_the_penalty_and_the_worst_bonus_still_to_be_had),
        cmocka_unit_test(a_column_that_stays_parts_its_neighbours),
        cmocka_unit_test(a_stage_is_passed_with_exactly_its_target_and_the_bonus_counts),
        cmocka_unit_test(boards_with_no_move_do_not_escape_the_cap),
        cmocka_unit_test(groups_do_not_join_across_the_edges_of_a_full_kernel),
        cmocka_unit_test(a_refusal_names_its_cause),
        cmocka_unit_test(an_observer_sees_the_turn_then_the_group_before_it_goes),
        cmocka_unit_test(random_is_uniform_over_groups_whatever_their_shape),
        cmocka_unit_test(greedy_takes_the_first_of_the_largest),
        cmocka_unit_test(tabu_saves_the_lowest_of_the_commonest_symbols_while_it_can),
        cmocka_unit_test(random_samegame_has_schadds_length_and_branching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
