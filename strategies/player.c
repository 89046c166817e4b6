#include "strategies/player.h"

#include <stdlib.h>

#include "engine/memory.h"

Contender contender_of(const Strategy *strategy)
{
    Contender contender = {.label = strategy->name, .strategy = strategy};
    for (int i = 0; strategy->params && strategy->params[i].name; i++)
        contender.settings.number[i] = strategy->params[i].initial;
    return contender;
}

static Setup setup_of(const Match *match)
{
    const Strategy *named = match->contender->strategy;
    return (Setup){
        .strategy = named->data ? named : registry_find(match->kernel->strategies, named->name),
        .engine = match->kernel->engine,
        .rules = &match->rules,
        .settings = &match->contender->settings,
        .max_turns = match->max_turns,
    };
}

bool match_check(const Match *match, uint64_t *hash, Error *error)
{
    Setup setup = setup_of(match);
    *hash = 0;
    return !setup.strategy->check || setup.strategy->check(&setup, hash, error);
}

Player *player_open(const Match *match, int worker, const atomic_int *halt, Error *error)
{
    static const atomic_int never;
    Player *player = memory_new(1, sizeof *player);
    player->match = *match;
    player->setup = setup_of(&player->match);
    player->setup.worker = worker;
    player->engine = player->setup.engine;
    player->strategy = player->setup.strategy;
    player->seat.halt = halt ? halt : &never;
    player->position = memory_new(1, player->engine->position_size);
    Grid *grid = memory_new(1, player->engine->grid_size);
    player->engine->prepare(grid, &match->rules, match->max_turns);
    player->setup.grid = grid;
    if (player->strategy->open) {
        player->seat.state = player->strategy->open(&player->setup, error);
        if (!player->seat.state) {
            player_close(player);
            return NULL;
        }
    }
    return player;
}

void player_close(Player *player)
{
    if (!player)
        return;
    if (player->seat.state)
        (player->strategy->close ? player->strategy->close : free)(player->seat.state);
    free((void *)player->setup.grid);
    free(player->position);
    free(player);
}

void player_begin(Player *player, uint64_t seed, uint64_t index, const int8_t *board,
                  Observer *observer)
{
    uint64_t role = ROLE_PLAYER + (uint64_t)player->match.contender->stream;
    player->dealer = rng_stream(seed, index, ROLE_DEALER);
    player->seat.rng = rng_stream(seed, index, role);
    player->seat.fault.text[0] = '\0';
    player->engine->start(player->position, player->setup.grid, board, &player->dealer, observer);
    if (player->strategy->begin)
        player->strategy->begin(player->position, &player->seat);
}

Move player_choose(Player *player)
{
    Seat *seat = &player->seat;
    double noise = player->match.contender->noise;
    if (noise > 0 && rng_unit(&seat->rng) < noise)
        return player->engine->random_move(player->position, &seat->rng);
    Move move = player->strategy->choose(player->position, seat);
    if (move.from == NO_CELL && seat->fault.text[0])
        return NO_MOVE;
    const char *refusal = player->engine->refusal(player->position, move);
    if (!refusal)
        return move;
    error_format(&seat->fault, "illegal move: %s", refusal);
    return NO_MOVE;
}

void player_finish(Player *player)
{
    if (player->strategy->finish)
        player->strategy->finish(player->position, &player->seat);
}

/* Returns false on a forfeit. */
static bool play_checked(Player *player, Observer *observer)
{
    while (position_outcome(player->position)->end == END_NONE && !seat_halted(&player->seat)) {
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
    if (player->strategy->proven && !observer && player->match.contender->noise == 0)
        player->engine->play_out(player->position, &player->dealer, player->strategy->choose,
                                 &player->seat);
    else
        fair = play_checked(player, observer);
    player_finish(player);
    Outcome outcome = *position_outcome(player->position);
    /* A halt may have cut a search short, so that even a finished game is not the seed's. */
    if (seat_halted(&player->seat))
        outcome.end = END_NONE;
    else if (!fair)
        outcome.end = END_FORFEIT;
    return outcome;
}
