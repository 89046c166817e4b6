#include "sim/api/policy.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/api/batch.h"
#include "sim/external/players/players.h"
#include "sim/run/opening.h"
#include "sim/run/runner.h"

static const char *fault_of(const TilesimBatch *batch, const BatchGame *game, int64_t action)
{
    if (action < 0 || action >= batch->shape.actions)
        return "the action is outside the action space";
    return batch->encoding->engine->refusal(game->position,
                                            encoding_move(batch->encoding, (int32_t)action));
}

static void deal(const TilesimBatch *batch, BatchGame *game, const SideBySide *games,
                 uint64_t number)
{
    const Job *job = &games->job;
    batch_deal(batch, game, job->seed, job->first + number * job->step);
    if (!games->opening_end)
        return;
    opening_skip(job->combination, batch->family->grid, game->position, games->opening_end,
                 &game->dealer);
    game->placed = true;
    game->rewarded = batch_earned(batch, position_outcome(game->position));
}

/* Stores the outcome of each game that is over. The job's next game takes its place or, when all
 * are dealt, the batch's last. */
static void replace_ended(TilesimBatch *batch, const SideBySide *games, const int64_t *actions,
                          uint64_t *dealt)
{
    const Job *job = &games->job;
    for (int i = batch->shape.count - 1; i >= 0; i--) {
        BatchGame *game = &batch->games[i];
        while (i < batch->shape.count && batch_is_over(game)) {
            uint64_t number = (game->index - job->first) / job->step;
            games->outcomes[number] = batch_outcome(batch, game);
            if (game->reported == END_FORFEIT)
                games->faults[number] = fault_of(batch, game, actions[i]);
            if (*dealt < job->count) {
                deal(batch, game, games, (*dealt)++);
            } else {
                BatchGame ended = *game;
                *game = batch->games[--batch->shape.count];
                batch->games[batch->shape.count] = ended;
            }
        }
    }
}

static bool play_batch(BatchPolicy *policy, TilesimBatch *batch, const SideBySide *games,
                       int64_t *actions, Error *error)
{
    uint64_t dealt = 0;
    batch->halt = games->halt;
    for (; dealt < (uint64_t)batch->shape.count; dealt++)
        deal(batch, &batch->games[dealt], games, dealt);
    for (;;) {
        replace_ended(batch, games, actions, &dealt);
        if (batch->shape.count == 0)
            return true;
        policy->stopped =
            atomic_load(games->halt) || policy->choose(policy->context, batch, actions);
        if (policy->stopped)
            return FAIL(error, "interrupted");
        for (int i = 0; i < batch->shape.count; i++)
            if (!batch_act(batch, &batch->games[i], actions[i], error))
                return false;
    }
}

static bool play_games(const Strategy *strategy, const SideBySide *games, Error *error)
{
    BatchPolicy *policy = strategy->data;
    int count = games->job.count < (uint64_t)policy->batch ? (int)games->job.count : policy->batch;
    const Combination *combination = games->job.combination;
    Extent extent = policy->padded.cells ? policy->padded : extent_of(&combination->rules);
    TilesimBatch *batch =
        batch_open_judged(games->plan, combination, count, extent, policy->rewards_turns, error);
    int64_t *actions = memory_try((size_t)count, sizeof *actions, error);
    bool ok = batch && actions && play_batch(policy, batch, games, actions, error);
    tilesim_batch_close(batch);
    free(actions);
    return ok;
}

static void release(Strategy *strategy)
{
    free((void *)strategy->name);
    free(strategy);
}

bool policy_add(Plan *plan, BatchPolicy *policy, const char *name, Error *error)
{
    Strategy *strategy = memory_new(1, sizeof *strategy);
    *strategy = (Strategy){memory_printf("%s", name), "A batched policy.", .data = policy};
    return players_add(plan, (ExternalStrategy){strategy, release, play_games}, "name", name,
                       error);
}
