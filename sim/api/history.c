/* Copying, reseeding and replaying a game of a batch. A game is its seed, its index and its
 * history, so storing one needs nothing of a kernel's own layout. */
#include <string.h>

#include "sim/api/position.h"

/* The history of a game that keeps none: HISTORY_POSITION, these figures in two entries each (the
 * low half first), the cells, the preview's symbols, and its cells. Pickles hold it. */
enum { TURNS, MOVES, SCORE, STAGES, END, REPORTED, REWARDED, DEALER, STREAM, FIGURES };
enum { ARRAYS_START = 1 + 2 * FIGURES };

static size_t position_length(const TilesimBatch *batch)
{
    return ARRAYS_START + (size_t)batch->encoding->extent.cells + 2 * (size_t)batch->shape.preview;
}

static void write_position(const TilesimBatch *batch, const BatchGame *game, int32_t *entries)
{
    const Outcome *now = position_outcome(game->position);
    const uint64_t figures[FIGURES] = {
        now->turns,  now->moves,     (uint64_t)now->score,     now->stages,
        now->end,    game->reported, (uint64_t)game->rewarded, game->dealer.state,
        game->stream};
    int8_t cells[MAX_CELLS], symbols[MAX_CELLS];
    int16_t places[MAX_CELLS];
    encoding_board(batch->encoding, game->position, cells);
    encoding_preview(batch->encoding, game->position, symbols, places);
    *entries++ = HISTORY_POSITION;
    for (int i = 0; i < 2 * FIGURES; i++)
        *entries++ = (int32_t)(uint32_t)(figures[i / 2] >> i % 2 * 32);
    for (int i = 0; i < batch->encoding->extent.cells; i++)
        *entries++ = cells[i];
    for (int i = 0; i < batch->shape.preview; i++) {
        entries[i] = symbols[i];
        entries[batch->shape.preview + i] = places[i];
    }
}

static bool read_position(const TilesimBatch *batch, BatchGame *game, const int32_t *entries,
                          size_t length, Error *error)
{
    uint64_t figures[FIGURES] = {0};
    for (int i = 0; length == position_length(batch) && i < 2 * FIGURES; i++)
        figures[i / 2] |= (uint64_t)(uint32_t)entries[1 + i] << i % 2 * 32;
    if (length != position_length(batch) || figures[END] >= END_FORFEIT ||
        figures[REPORTED] > END_FORFEIT || figures[TURNS] > batch->family->combination.max_turns)
        return FAIL(error, "the history holds no position of these rules");
    int8_t cells[MAX_CELLS], symbols[MAX_CELLS];
    int16_t places[MAX_CELLS];
    entries += ARRAYS_START;
    for (int i = 0; i < batch->encoding->extent.cells; i++)
        cells[i] = (int8_t)*entries++;
    for (int i = 0; i < batch->shape.preview; i++) {
        symbols[i] = (int8_t)entries[i];
        places[i] = (int16_t)entries[batch->shape.preview + i];
    }
    PlainPosition plain = {cells,
                           symbols,
                           places,
                           {figures[MOVES], (int64_t)figures[SCORE], (uint32_t)figures[TURNS],
                            .end = (End)figures[END], .stages = (uint32_t)figures[STAGES]}};
    /* Loading a board that is over ends it a second time, bonus and all. At the cap, no other board
     * can follow from that. */
    Outcome stored = plain.so_far, *outcome = (Outcome *)(void *)game->position;
    if (stored.end != END_NONE)
        plain.so_far.turns = batch->family->combination.max_turns;
    game->placed = true;
    if (!position_load(batch, &plain, game->position, &game->dealer, error))
        return false;
    stored.left = outcome->left;
    if (stored.end != END_NONE)
        *outcome = stored;
    game->reported = (End)figures[REPORTED];
    game->rewarded = (int64_t)figures[REWARDED];
    game->dealer.state = figures[DEALER];
    game->stream = figures[STREAM];
    return true;
}

/* For a game that keeps no history, it writes the position into the history's place. */
static size_t lend_history(const TilesimBatch *batch, BatchGame *game, Error *error)
{
    if (!game->placed)
        return game->length;
    if (!batch_reserve(game, position_length(batch), error))
        return 0;
    write_position(batch, game, game->history);
    return position_length(batch);
}

static bool reseed(BatchGame *game, int future, Error *error)
{
    if (!batch_check_future(future, error) || !batch_reserve(game, game->length + 1, error))
        return false;
    if (!game->placed)
        game->history[game->length++] = HISTORY_RESEED - future;
    game->dealer = rng_stream(game->dealer.state, (uint64_t)future, ROLE_DEALER);
    game->stream = rng_stream(game->stream, (uint64_t)future, ROLE_PLAYER).state;
    game->changes++;
    return true;
}

static bool replay(const TilesimBatch *batch, BatchGame *game, uint64_t seed, uint64_t index,
                   const int32_t *history, size_t length, Error *error)
{
    batch_deal(batch, game, seed, index);
    if (length && history[0] == HISTORY_POSITION)
        return read_position(batch, game, history, length, error);
    for (size_t i = 0; i < length; i++) {
        int32_t entry = history[i];
        if (entry <= HISTORY_RESEED ? !reseed(game, HISTORY_RESEED - entry, error)
                                    : !game->reported && !batch_act(batch, game, entry, error))
            return false;
        if (game->length != i + 1 || game->history[i] != entry)
            return FAIL(error, "entry %zu of the history, %d, is no legal action in this game", i,
                        entry);
    }
    return true;
}

static bool same_boards(const TilesimBatch *a, const TilesimBatch *b, uint64_t index)
{
    Deal one, other;
    plan_deal(a->plan, &a->family->combination, index, &one);
    plan_deal(b->plan, &b->family->combination, index, &other);
    size_t size = (size_t)rules_cells(&one.combination.rules);
    return !one.cells == !other.cells && (!one.cells || !memcmp(one.cells, other.cells, size));
}

/* A position points to its family's grid, so it gets to another family by its history. */
static bool copy_abroad(const TilesimBatch *batch, BatchGame *game, const TilesimBatch *from,
                        BatchGame *source, Error *error)
{
    const Combination *own = &batch->family->combination, *other = &from->family->combination;
    if (!rules_equal(&own->rules, &other->rules) || own->max_turns != other->max_turns ||
        batch->shape.width != from->shape.width ||
        position_length(batch) != position_length(from) ||
        (!source->placed && !same_boards(batch, from, source->index)))
        return FAIL(error,
                    "a game can be copied only to a batch of the same rules, cap and boards");
    size_t length = lend_history(from, source, error);
    return (length || !source->placed) &&
           replay(batch, game, source->seed, source->index, source->history, length, error);
}

static bool copy(const TilesimBatch *batch, BatchGame *game, const TilesimBatch *from,
                 BatchGame *source, Error *error)
{
    if (from->judged) {
        TilesimBatch *fork = batch_new(from->family, 1, error);
        if (fork) {
            fork->games->number = game->number;
            position_fork(fork->games, from, source, 0);
        }
        bool ok = fork && copy_abroad(batch, game, fork, fork->games, error);
        tilesim_batch_close(fork);
        return ok;
    }
    if (from->family != batch->family)
        return copy_abroad(batch, game, from, source, error);
    if (game == source)
        return true;
    if (source->length && !batch_reserve(game, source->length, error))
        return false;
    BatchGame own = *game;
    *game = *source;
    game->position = memcpy(own.position, source->position, batch->encoding->engine->position_size);
    game->history = own.history;
    game->room = own.room;
    game->number = own.number;
    game->changes = own.changes + 1;
    if (source->length)
        memcpy(game->history, source->history, source->length * sizeof *game->history);
    return true;
}

int tilesim_batch_copy(TilesimBatch *batch, int game, const TilesimBatch *from, int from_game,
                       TilesimError *error)
{
    Error why;
    return call_result(batch_check_game(batch, game, &why) &&
                           batch_check_game(from, from_game, &why) &&
                           batch_begin_search(batch, &why) &&
                           copy(batch, &batch->games[game], from, &from->games[from_game], &why),
                       &why, error);
}

int tilesim_batch_set_position(TilesimBatch *batch, const TilesimPositions *positions, int future,
                               TilesimError *error)
{
    TilesimError own;
    error = error ? error : &own;
    TilesimBatch *given =
        tilesim_batch_from_positions(batch, positions, batch->shape.count, future, error);
    int code = given ? TILESIM_OK : error->code;
    for (int i = 0; given && code == TILESIM_OK && i < batch->shape.count; i++)
        code = tilesim_batch_copy(batch, i, given, i, error);
    tilesim_batch_close(given);
    return code;
}

int tilesim_batch_reseed(TilesimBatch *batch, int game, int future, TilesimError *error)
{
    Error why;
    return call_result(batch_check_game(batch, game, &why) && batch_begin_search(batch, &why) &&
                           reseed(&batch->games[game], future, &why),
                       &why, error);
}

size_t tilesim_batch_history(const TilesimBatch *batch, int game, const int32_t **history)
{
    Error why;
    bool open = !batch->judged && batch_check_game(batch, game, &why);
    size_t length = open ? lend_history(batch, &batch->games[game], &why) : 0;
    *history = length ? batch->games[game].history : NULL;
    return length;
}

int tilesim_batch_replay(TilesimBatch *batch, int game, uint64_t seed, uint64_t index,
                         const int32_t *history, size_t length, TilesimError *error)
{
    Error why;
    return call_result(batch_check_game(batch, game, &why) && batch_may_change(batch, &why) &&
                           replay(batch, &batch->games[game], seed, index, history, length, &why),
                       &why, error);
}
