/* Dealing, stepping and observing the games of a batch. */
#include "sim/api/batch.h"

static void deal_next(const TilesimBatch *batch, BatchGame *game)
{
    batch_deal(batch, game, game->seed, game->index + (uint64_t)batch->shape.count);
}

void tilesim_batch_reset(TilesimBatch *batch, uint64_t seed, uint64_t first)
{
    for (int i = 0; !batch->judged && i < batch->shape.count; i++)
        batch_deal(batch, &batch->games[i], seed, first + (uint64_t)i);
}

void tilesim_batch_next(TilesimBatch *batch, const uint8_t *which)
{
    for (int i = 0; !batch->judged && i < batch->shape.count; i++)
        if (which[i])
            deal_next(batch, &batch->games[i]);
}

static void observe(const TilesimBatch *batch, size_t i, const TilesimBuffers *buffers)
{
    const Encoding *encoding = batch->encoding;
    const BatchGame *game = &batch->games[i];
    size_t preview = (size_t)encoding->extent.preview;
    if (buffers->cells)
        encoding_board(encoding, game->position,
                       buffers->cells + i * (size_t)encoding->extent.cells);
    if (preview && (buffers->preview || buffers->preview_cells))
        encoding_preview(encoding, game->position,
                         buffers->preview ? buffers->preview + i * preview : NULL,
                         buffers->preview_cells ? buffers->preview_cells + i * preview : NULL);
    if (buffers->status) {
        Outcome outcome = batch_outcome(batch, game);
        buffers->status[i] =
            (TilesimStatus){batch_shown_seed(batch, game), game->index,   outcome.turns,
                            (int64_t)outcome.moves,        outcome.score, outcome.left,
                            (int32_t)outcome.end};
    }
}

void tilesim_batch_observe(const TilesimBatch *batch, const TilesimBuffers *buffers)
{
    for (int i = 0; i < batch->shape.count; i++)
        observe(batch, (size_t)i, buffers);
}

void tilesim_batch_stages(const TilesimBatch *batch, int64_t *stages)
{
    for (int i = 0; i < batch->shape.count; i++)
        stages[i] = position_outcome(batch->games[i].position)->stages;
}

typedef struct {
    const int64_t *actions;
    TilesimBuffers buffers;
} StepRequest;

static bool step_games(const TilesimBatch *batch, int first, int end, const void *context,
                       Error *error)
{
    const StepRequest request = *(const StepRequest *)context;
    const TilesimBuffers *buffers = &request.buffers;
    for (int i = first; i < end; i++) {
        BatchGame *game = &batch->games[i];
        int64_t reward = 0;
        if (!game->reported) {
            int64_t before = game->rewarded;
            if (!batch_act(batch, game, request.actions[i], error))
                return false;
            reward = game->rewarded - before;
        } else if (batch->autoreset != AUTORESET_OFF) {
            deal_next(batch, game);
        }
        if (buffers->rewards)
            buffers->rewards[i] = (double)reward;
        if (buffers->terminated)
            buffers->terminated[i] = game->reported != END_NONE && game->reported != END_CAP;
        if (buffers->truncated)
            buffers->truncated[i] = game->reported == END_CAP;
        observe(batch, (size_t)i, buffers);
    }
    return true;
}

int tilesim_batch_step(TilesimBatch *batch, const int64_t *actions, const TilesimBuffers *buffers,
                       TilesimError *error)
{
    StepRequest request = {actions, buffers ? *buffers : (TilesimBuffers){0}};
    Error why;
    return call_result(batch_may_change(batch, &why) &&
                           batch_each(batch, step_games, &request, &why),
                       &why, error);
}
