#include "strategies/player.h"

#include <stdlib.h>

#include "engine/bits.h"
#include "engine/memory.h"

StrategySpec strategy_spec_of(const Strategy *strategy)
{
    StrategySpec spec = {.label = strategy->name, .strategy = strategy};
    for (int i = 0; strategy->params && strategy->params[i].name; i++)
        spec.settings.number[i] = strategy->params[i].initial;
    return spec;
}

static Setup setup_of(const Combination *combination)
{
    const Strategy *named = combination->spec->strategy;
    return (Setup){
        .strategy =
            named->data ? named : registry_find(combination->kernel->strategies, named->name),
        .engine = combination->kernel->engine,
        .rules = &combination->rules,
        .settings = &combination->spec->settings,
        .max_turns = combination->max_turns,
    };
}

bool combination_check(const Combination *combination, uint64_t *hash, Error *error)
{
    Setup setup = setup_of(combination);
    *hash = 0;
    return !setup.strategy->check || setup.strategy->check(&setup, hash, error);
}

bool combination_uses_chance(const Combination *combination)
{
    const StrategySpec *spec = combination->spec;
    return rules_have_chance(&combination->rules) || spec->noise > 0 ||
           !spec->strategy->deterministic;
}

static bool allocate(Player *player, Error *error)
{
    const Engine *engine = player->engine;
    Grid *grid = memory_try(1, engine->grid_size, error);
    player->setup.grid = grid;
    player->position = memory_try(1, engine->position_size, error);
    if (!grid || !player->position)
        return false;
    engine->prepare(grid, &player->combination.rules, player->combination.max_turns);
    engine->watch(grid, player->context.halt);
    if (!player->strategy->open)
        return true;
    player->context.state = player->strategy->open(&player->setup, error);
    return player->context.state != NULL;
}

Player *player_open(const Combination *combination, int worker, const atomic_int *halt,
                    Error *error)
{
    static const atomic_int never;
    Player *player = memory_try(1, sizeof *player, error);
    if (!player)
        return NULL;
    player->combination = *combination;
    player->setup = setup_of(&player->combination);
    player->setup.worker = worker;
    player->engine = player->setup.engine;
    player->strategy = player->setup.strategy;
    player->context.halt = halt ? halt : &never;
    if (allocate(player, error))
        return player;
    player_close(player);
    return NULL;
}

void player_close(Player *player)
{
    if (!player)
        return;
    if (player->context.state)
        (player->strategy->close ? player->strategy->close : free)(player->context.state);
    free((void *)player->setup.grid);
    free(player->position);
    free(player);
}

static Rng own_stream(const Player *player, uint64_t seed, uint64_t index)
{
    return rng_stream(seed, index, ROLE_PLAYER + (uint64_t)player->combination.spec->stream);
}

void player_begin(Player *player, uint64_t seed, uint64_t index, const int8_t *board,
                  Observer *observer)
{
    player->seed = seed;
    player->index = index;
    player->dealer = rng_stream(seed, index, ROLE_DEALER);
    player->context.rng = own_stream(player, seed, index);
    player->context.fault.text[0] = '\0';
    player->engine->start(player->position, player->setup.grid, board, &player->dealer, observer);
    if (player->strategy->begin)
        player->strategy->begin(player->position, &player->context);
}

Move player_choose(Player *player)
{
    StrategyContext *context = &player->context;
    double noise = player->combination.spec->noise;
    if (noise > 0 && rng_unit(&context->rng) < noise)
        return player->engine->random_move(player->position, &context->rng);
    Move move = player->strategy->choose(player->position, context);
    if (move.from == NO_CELL && context->fault.text[0])
        return NO_MOVE;
    const char *refusal = player->engine->refusal(player->position, move);
    if (!refusal)
        return move;
    error_format(&context->fault, "illegal move: %s", refusal);
    return NO_MOVE;
}

void player_finish(Player *player)
{
    if (player->strategy->finish)
        player->strategy->finish(player->position, &player->context);
}

/* Returns false on a forfeit. */
static bool play_checked(Player *player, Observer *observer)
{
    while (position_outcome(player->position)->end == END_NONE &&
           !strategy_halted(&player->context)) {
        Move move = player_choose(player);
        if (move.from == NO_CELL)
            return false;
        player->engine->play(player->position, move, &player->dealer, observer);
    }
    return true;
}

Outcome player_play_game(Player *player, uint64_t seed, uint64_t index, const int8_t *board,
                         Observer *observer)
{
    bool fair = true;
    player_begin(player, seed, index, board, observer);
    if (player->strategy->proven && !observer && player->combination.spec->noise == 0)
        player->engine->play_out(player->position, &player->dealer, player->strategy->choose,
                                 &player->context);
    else
        fair = play_checked(player, observer);
    player_finish(player);
    Outcome outcome = *position_outcome(player->position);
    /* A halt may have cut a search short, so that even a finished game is not the seed's. */
    if (strategy_halted(&player->context))
        outcome.end = END_NONE;
    else if (!fair)
        outcome = player->engine->forfeit(player->position);
    return outcome;
}

unsigned player_play_together(Player *player, uint64_t seed, uint64_t first, uint64_t step,
                              Outcome *outcomes)
{
    enum { PATIENCE = 32 };
    if (!player->strategy->play_together || player->combination.spec->noise > 0 ||
        player->together_credit < -PATIENCE || strategy_halted(&player->context))
        return 0;
    Rng dealers[GAMES_TOGETHER], players[GAMES_TOGETHER];
    for (uint64_t i = 0; i < GAMES_TOGETHER; i++) {
        dealers[i] = rng_stream(seed, first + i * step, ROLE_DEALER);
        players[i] = own_stream(player, seed, first + i * step);
    }
    unsigned finished =
        player->strategy->play_together(player->setup.grid, dealers, players, outcomes);
    player->together_credit += 2 * bits_count(finished) - GAMES_TOGETHER;
    return finished;
}
