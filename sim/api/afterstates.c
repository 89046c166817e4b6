/* The positions that each legal action leaves, before chance acts. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/api/batch.h"

static size_t list_moves(const TilesimBatch *batch, int game, Move *moves, size_t room)
{
    const BatchGame *own = &batch->games[game];
    return batch_is_over(own) ? 0 : batch->encoding->engine->moves(own->position, moves, room);
}

void tilesim_batch_count_afterstates(const TilesimBatch *batch, int64_t *starts)
{
    starts[0] = 0;
    for (int i = 0; i < batch->shape.count; i++)
        starts[i + 1] = starts[i] + (int64_t)list_moves(batch, i, NULL, 0);
}

static void write_game(const TilesimBatch *batch, int game, const TilesimAfterstates *out,
                       Move *moves, Position *after)
{
    const Encoding *encoding = batch->encoding;
    const Position *before = batch->games[game].position;
    bool every_move_is_a_turn = batch->family->combination.rules.game->starts_full;
    size_t row = (size_t)out->starts[game], room = (size_t)out->starts[game + 1] - row;
    size_t count = list_moves(batch, game, moves, room);
    for (const Move *move = moves; move < moves + (count < room ? count : room); move++, row++) {
        memcpy(after, before, encoding->engine->position_size);
        bool again = encoding->engine->move(after, *move);
        int64_t points = position_outcome(after)->score - position_outcome(before)->score;
        out->games[row] = game;
        out->actions[row] = encoding_action(encoding, *move);
        out->rewards[row] =
            (double)(batch->family->rewards_turns ? every_move_is_a_turn || !again : points);
        if (out->cells)
            encoding_board(encoding, after, out->cells + row * (size_t)encoding->extent.cells);
    }
}

static bool write_games(const TilesimBatch *batch, int first, int end, const void *context,
                        Error *error)
{
    const TilesimAfterstates *out = context;
    int64_t most = 0;
    for (int i = first; i < end; i++)
        if (out->starts[i + 1] - out->starts[i] > most)
            most = out->starts[i + 1] - out->starts[i];
    Move *moves = memory_try((size_t)most, sizeof *moves, error);
    Position *after = memory_try(1, batch->encoding->engine->position_size, error);
    bool ok = moves && after;
    for (int i = first; ok && i < end; i++)
        write_game(batch, i, out, moves, after);
    free(moves);
    free(after);
    return ok;
}

int tilesim_batch_afterstates(const TilesimBatch *batch, const TilesimAfterstates *afterstates,
                              TilesimError *error)
{
    Error why;
    return call_result(batch_each(batch, write_games, afterstates, &why), &why, error);
}
