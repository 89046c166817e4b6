/* The built-in strategies in the games of a batch: their advice, and rollouts.
 *
 * A strategy's move depends on its random stream and on what it has seen of the game. While a game
 * has taken all its advice, the strategy is kept just where `sweep` would have it, if need be by
 * playing the history again. Once the game has left that line, the stream is a hash of the game
 * and its number of moves, and a strategy whose advice was not taken begins anew, with a whole
 * budget. */
#include <string.h>

#include "engine/memory.h"
#include "sim/api/batch.h"

typedef struct StrategyRequest StrategyRequest;
struct StrategyRequest {
    bool (*serve)(const StrategyRequest *request, int game, Adviser *adviser, Error *error);
    TilesimBatch *batch;
    const char *strategy;
    AdviceTable *table;
    int64_t *actions;
    int64_t moves; /* of a rollout */
    double *rewards;
    int first, end; /* one thread's part */
};

static bool serve_part(void *context, Error *error)
{
    const StrategyRequest *request = context;
    Adviser *adviser = batch_borrow_adviser(request->batch, request->strategy, error);
    bool ok = adviser != NULL;
    for (int i = request->first; ok && i < request->end; i++)
        ok = request->serve(request, i, adviser, error);
    batch_return_adviser(request->batch, adviser);
    return ok;
}

static bool serve_games(const TilesimBatch *batch, int first, int end, const void *context,
                        Error *error)
{
    (void)batch;
    StrategyRequest part = *(const StrategyRequest *)context;
    part.first = first;
    part.end = end;
    return call_guarded(serve_part, &part, error);
}

static int serve_all(const StrategyRequest *request, TilesimError *error)
{
    Error why;
    atomic_store(&request->batch->own_halt, 0);
    bool ok = batch_each(request->batch, serve_games, request, &why);
    return !ok && atomic_load(request->batch->halt) ? call_stopped(error)
                                                    : call_result(ok, &why, error);
}

static bool check_move(const Player *player, Move move, Error *error)
{
    if (strategy_halted(&player->context))
        return FAIL(error, "stopped");
    return move.from != NO_CELL ||
           FAIL(error, "%s: %s", player->combination.spec->label, player->context.fault.text);
}

/* Before the first move it is the stream of `sweep`. */
static Rng stream_of(const BatchGame *game, const Player *player)
{
    uint64_t role = ROLE_PLAYER + (uint64_t)player->combination.spec->stream;
    uint64_t moves = position_outcome(game->position)->moves;
    Rng first = rng_stream(game->stream, game->index, role);
    return moves ? rng_stream(first.state, moves, role) : first;
}

/* Plays the game from its deal for as long as its history is the strategy's own choice. Returns
 * whether that is all of it. */
static bool catch_up(const TilesimBatch *batch, const BatchGame *game, Adviser *adviser)
{
    if (game->placed || game->stream != game->seed)
        return false;
    Player *player = adviser->player;
    Deal deal;
    plan_deal(batch->plan, &batch->family->combination, game->index, &deal);
    adviser_deal(adviser, game->seed, game->index, deal.cells);
    for (size_t i = 0; i < game->length; i++) {
        Move move = strategy_halted(&player->context) ? NO_MOVE : player_choose(player);
        if (move.from == NO_CELL || encoding_action(batch->encoding, move) != game->history[i])
            return false;
        player->engine->play(player->position, move, &player->dealer, NULL);
    }
    return true;
}

static bool advise(const TilesimBatch *batch, const BatchGame *game, Adviser *adviser,
                   BatchAdvice *advice, Error *error)
{
    Player *player = adviser->player;
    uint64_t moves = position_outcome(game->position)->moves;
    bool known = advice->changes == game->changes;
    bool one_move_on = known && advice->moves + 1 == moves;
    bool just_taken = one_move_on && game->last_action == advice->action;
    if (just_taken)
        player->context.rng = advice->rng;
    else
        advice->left_line =
            one_move_on || (known && advice->left_line) || !catch_up(batch, game, adviser);
    if (advice->left_line)
        player->context.rng = stream_of(game, player);
    if (advice->left_line && !just_taken)
        adviser_leave(adviser);
    Move move = strategy_halted(&player->context) ? NO_MOVE : adviser_ask(adviser, game->position);
    advice->changes = 0;
    if (!check_move(player, move, error))
        return false;
    *advice = (BatchAdvice){game->changes,
                            moves,
                            encoding_action(batch->encoding, move),
                            advice->left_line,
                            player->context.rng,
                            advice->adviser};
    return true;
}

static bool advise_game(const StrategyRequest *request, int number, Adviser *adviser, Error *error)
{
    const TilesimBatch *batch = request->batch;
    const BatchGame *game = &batch->games[number];
    BatchAdvice *advice = &request->table->advice[game->number];
    request->actions[number] = 0;
    if (batch_is_over(game))
        return true;
    if (adviser->player->strategy->begin) { /* it remembers its game, so each needs its own */
        if (!advice->adviser)
            advice->adviser = batch_borrow_adviser(batch, request->strategy, error);
        adviser = advice->adviser;
    }
    bool given = advice->changes == game->changes &&
                 advice->moves == position_outcome(game->position)->moves;
    if (!adviser || (!given && !advise(batch, game, adviser, advice, error)))
        return false;
    request->actions[number] = advice->action;
    return true;
}

static bool add_table(void *context, Error *error)
{
    StrategyRequest *request = context;
    TilesimBatch *batch = request->batch;
    Adviser *adviser = batch_borrow_adviser(batch, request->strategy, error);
    size_t size = sizeof(AdviceTable) + (size_t)batch->capacity * sizeof(BatchAdvice);
    AdviceTable *table = adviser ? memory_try(1, size, error) : NULL;
    batch_return_adviser(batch, adviser);
    if (!table)
        return false;
    table->strategy = memory_printf("%s", request->strategy);
    table->next = batch->advice;
    request->table = batch->advice = table;
    return true;
}

int tilesim_batch_advise(TilesimBatch *batch, const char *strategy, int64_t *actions,
                         TilesimError *error)
{
    StrategyRequest request = {advise_game, batch, strategy ? strategy : "", batch->advice,
                               .actions = actions};
    while (request.table && strcmp(request.table->strategy, request.strategy) != 0)
        request.table = request.table->next;
    Error why;
    if (!request.table && !call_guarded(add_table, &request, &why))
        return call_result(false, &why, error);
    return serve_all(&request, error);
}

/* With `moves` below 0, to the end. */
static bool play_on(Player *player, Rng *dealer, int64_t moves, Error *error)
{
    const Strategy *strategy = player->strategy;
    Position *position = player->position;
    bool unchecked = strategy->proven && player->combination.spec->noise == 0;
    if (unchecked && moves < 0)
        player->engine->play_out(position, dealer, strategy->choose, &player->context);
    for (; moves != 0 && position_outcome(position)->end == END_NONE; moves--) {
        if (strategy_halted(&player->context))
            return FAIL(error, "stopped");
        Move move =
            unchecked ? strategy->choose(position, &player->context) : player_choose(player);
        if (!check_move(player, move, error))
            return false;
        player->engine->play(position, move, dealer, NULL);
    }
    return true;
}

static bool roll_out(const StrategyRequest *request, int number, Adviser *adviser, Error *error)
{
    BatchGame *game = &request->batch->games[number];
    Player *player = adviser->player;
    int64_t before = game->rewarded;
    if (!game->reported && request->moves != 0) {
        Rng dealer = game->dealer;
        adviser_leave(adviser);
        player->context.rng = stream_of(game, player);
        adviser_join(adviser, game->position);
        if (!play_on(player, &dealer, request->moves, error))
            return false;
        memcpy(game->position, player->position, player->engine->position_size);
        game->dealer = dealer;
        game->placed = true;
        game->length = 0;
        game->changes++;
        game->reported = position_outcome(game->position)->end;
        game->rewarded = batch_earned(request->batch, position_outcome(game->position));
    }
    if (request->rewards)
        request->rewards[number] = (double)(game->rewarded - before);
    return true;
}

int tilesim_batch_rollout(TilesimBatch *batch, const char *strategy, int64_t moves, double *rewards,
                          TilesimError *error)
{
    StrategyRequest request = {roll_out, batch, strategy ? strategy : "", .moves = moves,
                               .rewards = rewards};
    Error why;
    return batch_begin_search(batch, &why) ? serve_all(&request, error)
                                           : call_result(false, &why, error);
}

void tilesim_batch_stop(TilesimBatch *batch)
{
    atomic_store(batch->halt, 1);
}
