/* Making a batch, and what the library's other files do to its games. */
#include "sim/api/batch.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "engine/rule_formulas.h"
#include "sim/api/options.h"
#include "sim/base/flag_value.h"
#include "sim/results/key.h"

enum { POSITION_ALIGNMENT = 128, IDLE_ADVISERS = 64 };

static BatchFamily *new_family(void)
{
    BatchFamily *family = memory_new(1, sizeof *family);
    family->notes = note_keeper_new();
    family->threads = 1;
    pthread_mutex_init(&family->lock, NULL);
    return family;
}

static void close_family(BatchFamily *family)
{
    thread_pool_close(family->pool);
    adviser_close(family->idle);
    pthread_mutex_destroy(&family->lock);
    free(family->grid);
    text_free(&family->rules);
    text_free(&family->notes.text);
    plan_free(&family->plan);
    free(family);
}

static size_t aligned(size_t bytes)
{
    return (bytes + POSITION_ALIGNMENT - 1) / POSITION_ALIGNMENT * POSITION_ALIGNMENT;
}

/* The positions are not zeroed, which would double the cost of a fork. */
TilesimBatch *batch_new(BatchFamily *family, int64_t count, Error *error)
{
    if (count < 1 || count > TILESIM_MAX_BATCH) {
        error_format(error, "a batch has from 1 to %d games", TILESIM_MAX_BATCH);
        return NULL;
    }
    size_t size = family->combination.kernel->engine->position_size;
    size_t head = sizeof(TilesimBatch) + (size_t)count * sizeof(BatchGame);
    TilesimBatch *batch = memory_try_grow(
        NULL, &(size_t){0}, head + POSITION_ALIGNMENT + (size_t)count * size, 1, error);
    if (!batch)
        return NULL;
    *batch = (TilesimBatch){
        family,     &family->encoding,      &family->plan,           (void *)(batch + 1),
        (int)count, .shape = family->shape, .halt = &batch->own_halt};
    batch->shape.count = (int)count;
    char *positions = (char *)batch + (aligned((uintptr_t)batch + head) - (uintptr_t)batch);
    for (int i = 0; i < count; i++)
        batch->games[i] = (BatchGame){(void *)(positions + (size_t)i * size), .number = i};
    family->users++;
    return batch;
}

static uint32_t rules_period(const Rules *rules)
{
    uint32_t period = 1;
    for (int rule = 0; rules->game->params[rule].name; rule++)
        while (rules->game->params[rule].hundredths_of && (int)period * rules->value[rule] % 100)
            period++;
    return rules_change_with_turn(rules) ? UINT32_MAX : period;
}

/* A family's first batch, with its first game dealt. */
static TilesimBatch *first_batch(BatchFamily *family, const Plan *plan,
                                 const Combination *combination, int count, Extent extent,
                                 Error *error)
{
    const Engine *engine = family->encoding.engine = combination->kernel->engine;
    const Rules *rules = &family->combination.rules;
    family->combination = *combination;
    family->period = rules_period(rules);
    family->grid = memory_new(1, engine->grid_size);
    engine->prepare(family->grid, rules, combination->max_turns);
    for (int header = 1; header >= 0; header--) {
        Row row = {&family->rules, .header = header};
        key_write_rules(&row, rules, 0);
        row_count(&row, "max_turns", combination->max_turns);
        text_add(&family->rules, "\n");
    }
    family->shape = (TilesimShape){
        .width = extent.width,
        .height = extent.height,
        .symbols = extent.symbols,
        .actions = extent.actions,
        .has_targets = extent.has_targets,
        .preview = extent.preview,
        .preview_cells = extent.preview_cells,
        .rules = family->rules.bytes,
        .notes = text_string(&family->notes.text),
        .has_stages = rules_have_stages(rules),
    };
    TilesimBatch *batch = batch_new(family, count, error);
    if (!batch)
        return NULL;
    batch->plan = plan;
    batch_deal(batch, batch->games, plan->seed, 0);
    encoding_prepare(&family->encoding, engine, rules, batch->games->position, extent);
    return batch;
}

TilesimBatch *batch_open_judged(const Plan *plan, const Combination *combination, int count,
                                Extent extent, bool rewards_turns, Error *error)
{
    BatchFamily *family = new_family();
    family->rewards_turns = rewards_turns;
    TilesimBatch *batch = first_batch(family, plan, combination, count, extent, error);
    if (batch)
        batch->judged = true;
    else
        close_family(family);
    return batch;
}

typedef struct {
    const Option *options;
    int count;
    BatchFamily *family;
    TilesimBatch *batch;
} BatchRequest;

static bool open_batch(void *context, Error *error)
{
    static const char *const own[] = {"autoreset", "stored-by", NULL};
    static const char *const switches[] = {"off", "on", NULL};
    BatchRequest *request = context;
    const Option *options = request->options;
    BatchFamily *family = request->family = new_family();
    Plan *plan = &family->plan;
    *plan = plan_new(registry_games[0]);
    plan->monitor = &family->notes.monitor;
    plan->threads = 1;
    int autoreset = AUTORESET_UNTIL_SEARCH;
    Extent extent = {0};
    if (!options_read(plan, options, own, error) ||
        !options_read_reward(options, &family->rewards_turns, error) ||
        !flag_choice("autoreset", option_value(options, "autoreset"), switches, &autoreset,
                     error) ||
        !plan_parse_strategies(plan, &plan->strategies, "random", error) ||
        !options_expand(plan, options, error) || !options_read_pad(options, plan, &extent, error))
        return false;
    family->threads = plan->threads;
    extent = extent.cells ? extent : extent_of(&plan->combinations->rules);
    request->batch = first_batch(family, plan, plan->combinations, request->count, extent, error);
    for (int i = 0; request->batch && i < request->count; i++)
        batch_deal(request->batch, &request->batch->games[i], plan->seed, (uint64_t)i);
    if (request->batch)
        request->batch->autoreset = (Autoreset)autoreset;
    return request->batch != NULL;
}

TilesimBatch *tilesim_batch_open(const TilesimOption *options, int count, TilesimError *error)
{
    BatchRequest request = {options_of(options), .count = count};
    Error why;
    call_result(call_guarded(open_batch, &request, &why), &why, error);
    if (!request.batch && request.family)
        close_family(request.family);
    return request.batch;
}

void tilesim_batch_close(TilesimBatch *batch)
{
    if (!batch)
        return;
    for (AdviceTable *table; (table = batch->advice);) {
        batch->advice = table->next;
        for (int i = 0; i < batch->capacity; i++)
            batch_return_adviser(batch, table->advice[i].adviser);
        free(table->strategy);
        free(table);
    }
    for (int i = 0; i < batch->capacity; i++)
        if (batch->games[i].history)
            free(batch->games[i].history);
    if (--batch->family->users == 0)
        close_family(batch->family);
    free(batch);
}

const TilesimShape *tilesim_batch_shape(const TilesimBatch *batch)
{
    return &batch->shape;
}

bool batch_each(const TilesimBatch *batch, BatchWork *work, const void *context, Error *error)
{
    BatchFamily *family = batch->family;
    if (family->threads == 1 || batch->shape.count == 1 ||
        atomic_exchange(&family->pool_is_busy, true))
        return work(batch, 0, batch->shape.count, context, error);
    ThreadTask task = {work, batch, batch->shape.count, context, error};
    bool ok = thread_pool_run(&family->pool, family->threads, task);
    family->pool_is_busy = false;
    return ok;
}

bool batch_check_game(const TilesimBatch *batch, int game, Error *error)
{
    return (game >= 0 && game < batch->shape.count) ||
           FAIL(error, "there is no game %d in a batch of %d", game, batch->shape.count);
}

bool batch_check_future(int future, Error *error)
{
    return (future >= 0 && future <= MAX_FUTURE) ||
           FAIL(error, "a future is a number from 0 to %d", MAX_FUTURE);
}

bool batch_may_change(const TilesimBatch *batch, Error *error)
{
    return !batch->judged || FAIL(error, "a policy may not change its games; it may fork them");
}

bool batch_begin_search(TilesimBatch *batch, Error *error)
{
    if (batch->autoreset == AUTORESET_UNTIL_SEARCH)
        batch->autoreset = AUTORESET_OFF;
    return batch_may_change(batch, error);
}

void batch_deal(const TilesimBatch *batch, BatchGame *game, uint64_t seed, uint64_t index)
{
    const BatchFamily *family = batch->family;
    Deal deal;
    plan_deal(batch->plan, &family->combination, index, &deal);
    game->seed = game->stream = seed;
    game->index = index;
    game->dealer = rng_stream(seed, index, ROLE_DEALER);
    game->length = 0;
    game->rewarded = 0;
    game->reported = END_NONE;
    game->placed = false;
    game->changes++;
    family->encoding.engine->start(game->position, family->grid, deal.cells, &game->dealer, NULL);
}

void batch_set_streams(BatchGame *game, uint64_t key, int future, int copy)
{
    game->stream = rng_mix(rng_mix(key + RNG_STEP) + ((uint64_t)future << 32 | (uint32_t)copy));
    game->dealer = (Rng){rng_mix(game->stream ^ RNG_MASK)};
    game->length = 0;
    game->placed = true;
    game->changes++;
}

bool batch_reserve(BatchGame *game, size_t length, Error *error)
{
    int32_t *wider = memory_try_grow(game->history, &game->room, length, sizeof *wider, error);
    game->history = wider ? wider : game->history;
    return wider != NULL;
}

int64_t batch_earned(const TilesimBatch *batch, const Outcome *outcome)
{
    if (!batch->family->rewards_turns)
        return outcome->score;
    /* Where symbols arrive in rounds, Outcome.turns counts a turn before it is played. */
    bool unfinished = outcome->end == END_NONE || outcome->end == END_FORFEIT;
    return (int64_t)outcome->turns -
           (unfinished && !batch->family->combination.rules.game->starts_full);
}

bool batch_act(const TilesimBatch *batch, BatchGame *game, int64_t action, Error *error)
{
    const Encoding *encoding = batch->encoding;
    const Outcome *outcome = position_outcome(game->position);
    if (RARELY(game->length == game->room) && !game->placed &&
        !batch_reserve(game, game->length + 1, error))
        return false;
    bool legal = outcome->end == END_NONE && action >= 0 && action < encoding->extent.actions;
    Move move = legal ? encoding_move(encoding, (int32_t)action) : NO_MOVE;
    legal = legal && !encoding->engine->refusal(game->position, move);
    if (legal) {
        encoding->engine->play(game->position, move, &game->dealer, NULL);
        game->last_action = (int32_t)action;
    }
    if (!game->placed)
        game->history[game->length++] = legal ? (int32_t)action : HISTORY_END;
    game->reported = legal || outcome->end ? outcome->end : END_FORFEIT;
    Outcome forfeited;
    if (RARELY(game->reported == END_FORFEIT)) {
        forfeited = batch_outcome(batch, game);
        outcome = &forfeited;
    }
    game->rewarded = batch_earned(batch, outcome);
    return true;
}

Adviser *batch_borrow_adviser(const TilesimBatch *batch, const char *strategy, Error *error)
{
    BatchFamily *family = batch->family;
    pthread_mutex_lock(&family->lock);
    Adviser *adviser = adviser_take(&family->idle, strategy);
    pthread_mutex_unlock(&family->lock);
    adviser = adviser ? adviser : adviser_new(strategy, NULL, &family->combination, error);
    if (adviser && adviser_open(adviser, 0, batch->halt, error))
        return adviser;
    adviser_close(adviser);
    return NULL;
}

void batch_return_adviser(const TilesimBatch *batch, Adviser *adviser)
{
    BatchFamily *family = batch->family;
    if (!adviser)
        return;
    adviser_leave(adviser);
    pthread_mutex_lock(&family->lock);
    adviser_put(&family->idle, adviser, IDLE_ADVISERS + family->threads);
    pthread_mutex_unlock(&family->lock);
}
