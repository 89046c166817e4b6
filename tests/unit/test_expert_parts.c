/* The expert's parts, compiled here as a kernel of two words. */
#define KERNEL_WIDTH 2
#undef __AVX2__ /* its vectors must be those of the code outside the kernels, whatever CFLAGS say \
                 */
#include "strategies/lines/expert/deck.h"
#include "strategies/lines/expert/futures.h"
#include "strategies/lines/expert/general.h"
#include "strategies/player.h"
#include "tests/support/unit.h"

typedef struct {
    ExpertModel model;
    Grid grid;
    Position position;
    Evaluator *evaluator;
    Rng rng;
    Choices choices;
    ScoreTerms terms[16];
} Bench;

static Bench *bench_open(const char *preset)
{
    Bench *bench = memory_new(1, sizeof *bench);
    Error error;
    uint64_t hash;
    Rules rules = rules_from_preset(&lines_game, game_preset(&lines_game, preset));
    assert_true(rules_complete(&rules, &error));
    assert_true(model_load(&bench->model, &rules, NULL, &hash, &error));
    assert_true(bench->model.heuristic_share == 0);
    rules.value[RULE_WIDTH] = rules.value[RULE_HEIGHT] = 9;
    grid_prepare(&bench->grid, &rules, 1000);
    bench->evaluator = evaluator_open(&bench->grid, &bench->model);
    position_reset(&bench->position, &bench->grid);
    position_next_turn(&bench->position, 30, &bench->rng, NULL);
    return bench;
}

static void bench_close(Bench *bench)
{
    evaluator_close(bench->evaluator);
    free(bench);
}

static Choice bench_rate(Bench *bench)
{
    return bench->choices.choice[evaluator_rate_moves(
        bench->evaluator, &bench->position, (Pruning){16, 5}, NULL, &bench->choices, bench->terms)];
}

/* Training moves the weights that the explanation names, so they must be the ones that rank. */
TEST(a_score_is_the_sum_of_its_terms)
{
    Bench *bench = bench_open("lines98");
    for (int step = 0; step < 300; step++) {
        Move move = bench_rate(bench).move;
        for (int i = 0; i < bench->choices.count; i++) {
            float sum = 0;
            for (int k = 0; k < bench->terms[i].count; k++)
                sum += bench->model.net.policy[bench->terms[i].index[k]];
            assert_float_equal(sum, bench->choices.choice[i].score, 1e-4);
        }
        position_play(&bench->position, move, &bench->rng, NULL);
    }
    bench_close(bench);
}

TEST(a_risk_depends_neither_on_earlier_positions_nor_on_the_symbols_names)
{
    Bench *bench = bench_open("standard");
    for (int step = 0; step < 60; step++) {
        Choice choice = bench_rate(bench);
        Position renamed;
        position_reset(&renamed, &bench->grid);
        for (Cell cell = 0; cell < BITS; cell++)
            if (position_symbol(&bench->position, cell) != EMPTY)
                position_put(&renamed, cell, 6 - position_symbol(&bench->position, cell));
        Evaluator *fresh = evaluator_open(&bench->grid, &bench->model);
        assert_float_equal(evaluator_risk(fresh, &renamed, choice.move), choice.risk, 1e-4);
        evaluator_close(fresh);
        position_play(&bench->position, choice.move, &bench->rng, NULL);
    }
    bench_close(bench);
}

/* Most moves are valued by what they change in the position that was ranked. */
TEST(a_move_has_the_same_risk_when_it_is_played_out)
{
    Bench *bench = bench_open("lines98");
    for (int step = 0; step < 200 && bench->position.outcome.end == END_NONE; step++) {
        bench->model.heuristic_share = (float)(step % 3) / 2;
        Move move = bench_rate(bench).move;
        for (int i = 0; i < bench->choices.count; i++) {
            Choice choice = bench->choices.choice[i];
            assert_true(evaluator_risk(bench->evaluator, &bench->position, choice.move) ==
                        choice.risk);
        }
        if (step % 5 == 0)
            move = position_random_move(&bench->position, &bench->rng);
        position_play(&bench->position, move, &bench->rng, NULL);
    }
    bench_close(bench);
}

TEST(the_gradient_is_the_slope_of_the_risk)
{
    Bench *bench = bench_open("standard");
    Net *net = &bench->model.net;
    Features *features = &bench->evaluator->features;
    Activations *activations = &bench->evaluator->activations;
    assert_true(
        evaluator_features(bench->evaluator, &bench->position, bench_rate(bench).move, features));
    float risk = net_risk(net, features, activations);
    Gradient *gradient = memory_new(1, sizeof *gradient);
    gradient_add_risk(gradient, net, features,
                      portable_exp(risk) / 2); /* so the loss's slope is 1/2 */
    int used = 0, wrong = 0;
    for (int i = 0; i < NET_FLOATS; i += 7) {
        float *weight = (float *)net + i, held = *weight;
        *weight += 0.002F;
        float slope = (net_risk(net, features, activations) - risk) / 0.002F;
        *weight = held;
        used += fabsf(slope) > 0.01F;
        wrong += fabsf(slope - (float)(int32_t)gradient->of[i] / (1 << 15)) > 0.002F;
    }
    assert_true(used > 100);
    assert_true(wrong <= used / 50); /* a step may cross a rectifier's bend */
    free(gradient);
    bench_close(bench);
}

/* With any slope for each weight of the specialised Net, the general gradient must predict what
 * a small step of the general weights does to their weighted sum. */
TEST(the_general_gradient_follows_the_chain_rule)
{
    enum { GENERAL_FLOATS = sizeof(GeneralNet) / sizeof(float) };
    Rules rules = rules_from_preset(&lines_game, game_preset(&lines_game, "five-or-more-large"));
    Error error;
    assert_true(rules_complete(&rules, &error));
    GeneralNet *general = memory_new(3, sizeof *general), *sum = general + 1, *step = general + 2;
    RuleInputs *inputs = memory_new(1, sizeof *inputs);
    Gradient *gradient = memory_new(1, sizeof *gradient);
    Net *before = memory_new(2, sizeof *before), *after = before + 1;
    Rng rng = {1};
    fill_uniform((float *)general, GENERAL_FLOATS, 0, 0.3F, &rng);
    fill_uniform((float *)step, GENERAL_FLOATS, 0, 1e-3F, &rng);
    general_specialise(general, &rules, inputs, before);
    for (int i = 0; i < NET_FLOATS; i++)
        gradient->of[i] = (uint32_t)((i % 7 - 3) * (int)GRADIENT_ONE);
    general_add_gradient(sum, general, inputs, gradient, 1);
    double predicted = 0, actual = 0;
    for (int i = 0; i < GENERAL_FLOATS; i++) {
        predicted += ((float *)sum)[i] * ((float *)step)[i];
        ((float *)general)[i] += ((float *)step)[i];
    }
    general_specialise(general, &rules, inputs, after);
    for (int i = 0; i < NET_FLOATS; i++)
        actual += (float)(i % 7 - 3) * (((float *)after)[i] - ((float *)before)[i]);
    assert_true(fabs(actual) > 0.05);
    assert_true(fabs(predicted / actual - 1) < 0.02);
    free(general);
    free(inputs);
    free(gradient);
    free(before);
}

/* The deck also holds cells that are occupied here, as it does when root moves differ. */
TEST(imagined_spawns_are_uniform)
{
    enum { ROUNDS = 30000 };
    Bench *bench = bench_open("standard");
    bench->grid.symbols = MAX_SYMBOLS; /* so that no line clears */
    Position *position = &bench->position;
    position_reset(position, &bench->grid);
    position_next_turn(position, 41, &bench->rng, NULL);
    Deck deck = {0};
    for (Cell cell = 0; cell < BITS; cell++)
        if (cells_has(&bench->grid.all, cell))
            deck_add(&deck, cell, MAX_SYMBOLS, &bench->rng);
    int on_cell[BITS] = {0}, of_symbol[MAX_SYMBOLS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Position future = *position;
        Spawn cards[3];
        for (int i = 0; i < 3; i++)
            cards[i] = deck_draw(&deck, MAX_SYMBOLS, &bench->rng);
        futures_sample_round(bench->evaluator, &future, cards, &bench->rng);
        Cell cells[BITS];
        assert_int_equal(cells_list(cells_without(position->empty, future.empty), cells), 3);
        for (int i = 0; i < 3; i++)
            on_cell[cells[i]]++, of_symbol[position_symbol(&future, cells[i])]++;
    }
    for (Cell cell = 0; cell < BITS; cell++)
        if (cells_has(&position->empty, cell))
            assert_in_range(on_cell[cell], 3 * ROUNDS / 40 - 150, 3 * ROUNDS / 40 + 150);
    for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++)
        assert_in_range(of_symbol[symbol], 3 * ROUNDS / 26 - 100, 3 * ROUNDS / 26 + 100);
    bench_close(bench);
}

static void ignore(Observer *self, const Position *position, const Event *event)
{
    (void)self, (void)position, (void)event;
}

static Rules any_rules(Rng *rng)
{
    Rules rules;
    Error error;
    do {
        rules = rules_from_preset(&lines_game, lines_game.presets);
        int side = rng_below(rng, 12) ? 7 : 30;
        for (int rule = 0; lines_game.params[rule].name; rule++) {
            const Param *param = &lines_game.params[rule];
            int choices = 0, span = rule == RULE_SYMBOLS || !rng_below(rng, 8) ? 26 : side;
            while (param->choices && param->choices[choices])
                choices++;
            int value = (int)param->min + rng_below(rng, choices ? choices : span);
            rules.value[rule] = choices ? value : at_most(value, (int)param->max);
        }
    } while (!rules_complete(&rules, &error));
    return rules;
}

/* An observer makes the player check each move. */
TEST(it_plays_any_rules_legally_and_alike_on_every_kernel)
{
    Rng rng = {8};
    StrategySpec spec = strategy_spec_of(registry_find(registry_strategies(&lines_game), "expert"));
    spec.settings.number[0] = 3;
    spec.settings.number[1] = 2;
    spec.settings.number[2] = 12;
    for (int trial = 0; trial < 60; trial++) {
        Combination combination = {any_rules(&rng), NULL, &spec, 15};
        Outcome first = {0};
        for (combination.kernel = registry_kernels; combination.kernel->game;
             combination.kernel++) {
            if (combination.kernel->game != &lines_game ||
                !registry_runs_here(combination.kernel) ||
                !combination.kernel->engine->fits(&combination.rules) ||
                (first.end && rng_below(&rng, 3)))
                continue;
            Error error;
            Player *player = player_open(&combination, 0, NULL, &error);
            Outcome outcome = player_play_game(player, 1, 0, NULL, &(Observer){ignore});
            player_close(player);
            assert_true(outcome.end == END_FULL || outcome.end == END_CAP);
            first = first.end ? first : outcome;
            assert_true(outcome.moves == first.moves && outcome.score == first.score &&
                        outcome.left == first.left);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_score_is_the_sum_of_its_terms),
        cmocka_unit_test(a_risk_depends_neither_on_earlier_positions_nor_on_the_symbols_names),
        cmocka_unit_test(a_move_has_the_same_risk_when_it_is_played_out),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_risk),
        cmocka_unit_test(the_general_gradient_follows_the_chain_rule),
        cmocka_unit_test(imagined_spawns_are_uniform),
        cmocka_unit_test(it_plays_any_rules_legally_and_alike_on_every_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
