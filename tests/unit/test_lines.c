/* Every Lines kernel against the plain array engine, over random rule sets. */
#include <math.h>
#include <string.h>

#include "engine/bits.h"
#include "engine/memory.h"
#include "strategies/player.h"
#include "tests/support/plain_lines.h"
#include "tests/support/unit.h"

static int between(Rng *rng, int low, int high)
{
    return low + rng_below(rng, high - low + 1);
}

/* Rounds of no symbols, and a score that tells spawns from moves. */
static const RuleFormulas *turn_formulas(void)
{
    static RuleFormulas formulas;
    static const char *const texts[MAX_RULES] = {[RULE_SYMBOLS] = "2+turn%3",
                                                 [LINES_SPAWN] = "4-turn%7",
                                                 [LINES_SCORING] = "m*m+100*spawned"};
    Error error;
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (texts[rule] && !formulas.of[rule])
            formulas.of[rule] = rule_formula_parse(&lines_game, rule, texts[rule], &error);
    return &formulas;
}

/* Mostly few symbols and short lines, so that much clears; now and then the extremes. */
static Rules random_rules(Rng *rng, const Engine *engine)
{
    for (;;) {
        Rules rules = rules_from_preset(&lines_game, lines_game.presets);
        int *value = rules.value;
        for (int rule = 0; lines_game.params[rule].name; rule++) {
            const Param *param = &lines_game.params[rule];
            do
                value[rule] = between(rng, 0, param->choices ? 3 : (int)param->max);
            while (!param_accepts(param, value[rule]));
        }
        for (int rule = RULE_SYMBOLS; rule <= LINES_OPENING; rule++)
            if (rng_below(rng, 6) > 0)
                value[rule] = (int)lines_game.params[rule].min + rng_below(rng, 5);
        /* Each of the rarer rules is off half the time, so that the fast path is played too. */
        bool usual = rng_below(rng, 4) == 0;
        value[LINES_MIN_EMPTY] = between(rng, 2, 6);
        for (int rule = LINES_SPAWN_EXTRA; lines_game.params[rule].name; rule++)
            if (usual || rng_below(rng, 2))
                value[rule] = (int)lines_game.params[rule].initial;
        if (rng_below(rng, 5) == 0)
            rules.formulas = turn_formulas();
        Error error;
        if (rules_complete(&rules, &error) && engine->fits(&rules))
            return rules;
    }
}

static Cell plain_cell(const Player *player, Cell cell)
{
    Spot spot = player->engine->spot(player->position, cell);
    return cell == NO_CELL ? NO_CELL
                           : spot.row * player->combination.rules.value[RULE_WIDTH] + spot.col;
}

static Cell kernel_cell(const Player *player, Cell cell)
{
    int width = player->combination.rules.value[RULE_WIDTH];
    return player->engine->cell(player->position, (Spot){cell / width, cell % width});
}

static void assert_same_position(const Player *player, const PlainLines *plain)
{
    int8_t cells[PLAIN_CELLS];
    player->engine->board(player->position, cells);
    assert_memory_equal(cells, plain->cell, (size_t)plain->cells);
    const Outcome *outcome = position_outcome(player->position);
    assert_int_equal(outcome->turns, plain->outcome.turns);
    assert_int_equal(outcome->moves, plain->outcome.moves);
    assert_int_equal(outcome->score, plain->outcome.score);
    assert_int_equal(outcome->left, plain->outcome.left);
    assert_int_equal(outcome->end, plain->outcome.end);
    Spawn spawns[PLAIN_CELLS];
    assert_int_equal(player->engine->preview(player->position, spawns), plain->previewed);
    for (int i = 0; i < plain->previewed; i++) {
        assert_int_equal(spawns[i].symbol, plain->next[i].symbol);
        assert_int_equal(plain_cell(player, spawns[i].cell), plain->next[i].cell);
    }
}

static void assert_same_moves(const Player *player, const PlainLines *plain, Cell probed)
{
    size_t total = 0;
    for (Cell from = 0; from < plain->cells; from++) {
        Cell cells[PLAIN_CELLS], own = kernel_cell(player, from);
        int count = plain->cell[from] == EMPTY ? 0 : plain_lines_reach(plain, from, cells);
        total += (size_t)count;
        bool legal = false;
        for (int i = 0; i < count; i++)
            legal |= cells[i] == probed;
        Move move = {own, kernel_cell(player, probed)};
        assert_int_equal(player->engine->refusal(player->position, move) == NULL, legal);
        assert_int_equal(player->engine->reach(player->position, own, cells), count);
    }
    assert_int_equal(player->engine->moves(player->position, NULL, 0), total);
}

/* By `play`, by its halves, or after the position has been taken apart and loaded again. */
static void play_in_some_way(Player *player, Move move, int way)
{
    const Engine *engine = player->engine;
    if (way == 0) {
        int8_t cells[PLAIN_CELLS];
        Spawn spawns[PLAIN_CELLS];
        Outcome so_far = *position_outcome(player->position);
        engine->board(player->position, cells);
        int previewed = engine->preview(player->position, spawns);
        memset(player->position, 0x55, engine->position_size);
        engine->load(player->position, player->setup.grid, cells, &so_far, spawns, previewed, NULL);
    }
    if (way != 1)
        engine->play(player->position, move, &player->dealer, NULL);
    else if (!engine->move(player->position, move))
        engine->spawn(player->position, &player->dealer);
}

static void play_beside_plain(const Combination *combination, uint64_t index, Rng *rng)
{
    static PlainLines plain;
    Error error;
    Player *player = player_open(combination, 0, NULL, &error);
    Rng dealer = rng_stream(7, index, ROLE_DEALER);
    player_begin(player, 7, index, NULL, NULL);
    plain_lines_start(&plain, &combination->rules, combination->max_turns, &dealer);
    assert_same_position(player, &plain);
    while (plain.outcome.end == END_NONE) {
        Move move = player_choose(player);
        assert_int_not_equal(move.from, NO_CELL);
        Move same = {plain_cell(player, move.from), plain_cell(player, move.to)};
        /* Trying every move is slow on a large grid, so there it is done less often. */
        bool thorough = rng_below(rng, 1 + plain.cells * plain.cells / 4000) == 0;
        if (thorough)
            assert_same_moves(player, &plain, rng_below(rng, plain.cells));
        if (thorough && strcmp(player->strategy->name, "greedy") == 0) {
            Move expected = plain_lines_greedy(&plain, NULL);
            assert_int_equal(same.to, expected.to);
            assert_int_equal(same.from, expected.from);
        }
        play_in_some_way(player, move, rng_below(rng, 4));
        plain_lines_play(&plain, same, &dealer);
        assert_same_position(player, &plain);
    }
    if (plain.outcome.end == END_FULL)
        assert_true(plain.outcome.turns >= lines_game.turns_floor(&combination->rules));
    player_play_game(player, 7, index, NULL, NULL);
    assert_same_position(player, &plain);
    player_close(player);
}

TEST(every_kernel_plays_the_plain_game)
{
    static const char *const names[] = {"random", "greedy", "bfs"};
    Rng rng = rng_stream(1, 0, 0);
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++)
        for (uint64_t i = 0; kernel->game == &lines_game && registry_runs_here(kernel) && i < 150;
             i++) {
            StrategySpec spec = strategy_spec_of(registry_find(kernel->strategies, names[i % 3]));
            Combination combination = {random_rules(&rng, kernel->engine), kernel, &spec,
                                       (uint32_t)between(&rng, 1, 120)};
            bits_bmi2_is_slow = i % 2;
            play_beside_plain(&combination, i, &rng);
        }
}

/* The grids on both sides of each limit in halves_fit. */
TEST(greedy_plays_the_plain_game_in_a_register_and_out_of_one)
{
    static const int sizes[][2] = {{10, 10}, {11, 10}, {15, 7}, {16, 6}, {19, 5}, {3, 28}, {3, 29}};
    Rng rng = rng_stream(3, 0, 0);
    for (uint64_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        Error error;
        Rules rules = rules_from_preset(&lines_game, game_preset(&lines_game, "lines98"));
        rules.value[RULE_WIDTH] = sizes[i / 4][0];
        rules.value[RULE_HEIGHT] = sizes[i / 4][1];
        assert_true(rules_complete(&rules, &error));
        const Kernel *kernel = registry_kernel(&rules, NULL, &error);
        StrategySpec spec = strategy_spec_of(registry_find(kernel->strategies, "greedy"));
        play_beside_plain(&(Combination){rules, kernel, &spec, 100}, i, &rng);
    }
}

/* Returns how many of the games were finished together. Those left must be those with a line. */
static int compare_together_with_single(const Combination *combination, uint64_t first)
{
    Error error;
    Outcome together[GAMES_TOGETHER];
    Player *player = player_open(combination, 0, NULL, &error);
    unsigned finished = player_play_together(player, 7, first, 3, together);
    const int *value = combination->rules.value;
    bool lines_score = value[LINES_SPAWN_CHECK] != CHECK_NEVER;
    for (uint64_t i = 0; i < GAMES_TOGETHER; i++) {
        Outcome single = player_play_game(player, 7, first + 3 * i, NULL, NULL);
        if (lines_score && value[LINES_PREVIEW_TAKEN] != TAKEN_SKIP)
            assert_int_equal(finished >> i & 1, single.score == 0);
        if (!(finished >> i & 1))
            continue;
        assert_int_equal(single.score, 0);
        if (single.end == END_FULL)
            assert_int_equal(single.turns, lines_game.turns_floor(&combination->rules));
        assert_int_equal(together[i].turns, single.turns);
        assert_int_equal(together[i].moves, single.moves);
        assert_int_equal(together[i].score, 0);
        assert_int_equal(together[i].left, single.left);
        assert_int_equal(together[i].end, single.end);
    }
    player_close(player);
    return bits_count(finished);
}

/* Whether a game makes a line hangs on every draw, so a lane that strayed would soon be wrong. */
TEST(games_played_together_end_as_they_do_singly)
{
    enum { TRIALS = 300 };
    Rng rng = rng_stream(2, 0, 0);
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++) {
        const Strategy *random = registry_find(kernel->strategies, "random");
        if (!random->play_together || !registry_runs_here(kernel))
            continue;
        StrategySpec spec = strategy_spec_of(random);
        int finished = 0;
        for (uint64_t i = 0; i < TRIALS; i++) {
            Combination combination = {random_rules(&rng, kernel->engine), kernel, &spec,
                                       (uint32_t)between(&rng, 1, 60)};
            int *value = combination.rules.value;
            combination.rules.formulas = NULL;
            value[LINES_SPAWN] = between(&rng, 1, 9);
            value[RULE_SYMBOLS] += value[RULE_SYMBOLS] < 10 ? 4 : 0;
            value[LINES_SCORING] = POINTS_CELLS;
            spec.stream = (int)(i % 2);
            finished += compare_together_with_single(&combination, i);
        }
        assert_in_range(finished, TRIALS * GAMES_TOGETHER / 5, TRIALS * GAMES_TOGETHER * 4 / 5);
    }
}

TEST(pdep_is_slow_before_zen_3_and_on_hygon)
{
    assert_true(bits_bmi2_is_slow_on("AuthenticAMD", 0x00660f01));  /* Excavator */
    assert_true(bits_bmi2_is_slow_on("AuthenticAMD", 0x00830f10));  /* Zen 2 */
    assert_true(bits_bmi2_is_slow_on("HygonGenuine", 0x00900f01));  /* Dhyana */
    assert_false(bits_bmi2_is_slow_on("AuthenticAMD", 0x00a10f11)); /* Zen 4 */
    assert_false(bits_bmi2_is_slow_on("GenuineIntel", 0x000806f8));
}

static Player *random_player(StrategySpec *spec, const char *preset)
{
    Error error;
    *spec = strategy_spec_of(registry_find(registry_strategies(&lines_game), "random"));
    Combination combination = {rules_from_preset(&lines_game, game_preset(&lines_game, preset)),
                               NULL, spec, 99};
    assert_true(rules_complete(&combination.rules, &error));
    combination.kernel = registry_kernel(&combination.rules, NULL, &error);
    return player_open(&combination, 0, NULL, &error);
}

/* Pearson's statistic lies within five standard deviations of its mean, on either side. */
static void assert_fits(const int *seen, const double *expected, int kinds)
{
    double statistic = 0, degrees = -1;
    for (int i = 0; i < kinds; i++) {
        if (expected[i] == 0) {
            assert_int_equal(seen[i], 0);
            continue;
        }
        statistic += pow(seen[i] - expected[i], 2) / expected[i];
        degrees++;
    }
    assert_true(degrees > 50 && fabs(statistic - degrees) < 5 * sqrt(2 * degrees));
}

TEST(spawns_are_uniform_over_cells_and_symbols)
{
    enum { GAMES = 60000, KINDS = 81 * 7 };
    int placed[KINDS] = {0}, previewed[KINDS] = {0};
    double expected[KINDS];
    StrategySpec spec;
    Player *player = random_player(&spec, "lines98");
    for (uint64_t index = 0; index < GAMES; index++) {
        int8_t cells[81];
        Spawn spawns[81];
        player_begin(player, 3, index, NULL, NULL);
        player->engine->board(player->position, cells);
        for (int cell = 0; cell < 81; cell++)
            if (cells[cell] != EMPTY)
                placed[cell * 7 + cells[cell]]++;
        for (int i = player->engine->preview(player->position, spawns); i-- > 0;)
            previewed[plain_cell(player, spawns[i].cell) * 7 + spawns[i].symbol]++;
    }
    for (int i = 0; i < KINDS; i++)
        expected[i] = 3.0 * GAMES / KINDS;
    assert_fits(placed, expected, KINDS);
    assert_fits(previewed, expected, KINDS);
    player_close(player);
}

TEST(random_is_uniform_over_symbols_then_destinations)
{
    enum { DRAWS = 200000, KINDS = 81 * 81 };
    static int seen[KINDS];
    static double expected[KINDS];
    StrategySpec spec;
    Player *player = random_player(&spec, "standard");
    const Engine *engine = player->engine;
    /* Half full: many regions, and symbols that cannot move. */
    player_begin(player, 3, 0, NULL, NULL);
    while (position_outcome(player->position)->left < 48)
        engine->play(player->position, player_choose(player), &player->dealer, NULL);
    Cell cells[81];
    int movers = 0;
    for (Cell from = 0; from < 81; from++)
        movers += engine->reach(player->position, kernel_cell(player, from), cells) > 0;
    for (Cell from = 0; from < 81; from++) {
        int count = engine->reach(player->position, kernel_cell(player, from), cells);
        for (int i = 0; i < count; i++)
            expected[from * 81 + plain_cell(player, cells[i])] = (double)DRAWS / movers / count;
    }
    for (int i = 0; i < DRAWS; i++) {
        Move move = engine->random_move(player->position, &player->context.rng);
        seen[plain_cell(player, move.from) * 81 + plain_cell(player, move.to)]++;
    }
    assert_fits(seen, expected, KINDS);
    player_close(player);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_plays_the_plain_game),
        cmocka_unit_test(greedy_plays_the_plain_game_in_a_register_and_out_of_one),
        cmocka_unit_test(games_played_together_end_as_they_do_singly),
        cmocka_unit_test(pdep_is_slow_before_zen_3_and_on_hygon),
        cmocka_unit_test(spawns_are_uniform_over_cells_and_symbols),
        cmocka_unit_test(random_is_uniform_over_symbols_then_destinations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
