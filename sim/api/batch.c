/* Making a batch, and sharing its games among threads. */
#include "sim/api/batch.h"

#include <omp.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "engine/rule_formulas.h"
#include "sim/api/options.h"
#include "sim/base/flag_value.h"
#include "sim/results/key.h"

static void describe(TilesimBatch *batch, int count)
{
    const Rules *rules = &batch->combination.rules;
    for (int header = 1; header >= 0; header--) {
        Row row = {&batch->rules, .header = header};
        key_write_rules(&row, rules, 0);
        row_count(&row, "max_turns", batch->combination.max_turns);
        text_add(&batch->rules, "\n");
    }
    Extent extent = extent_of(rules);
    batch->shape = (TilesimShape){
        .count = count,
        .width = extent.width,
        .height = extent.height,
        .symbols = rules_most(rules, RULE_SYMBOLS),
        .actions = extent.actions,
        .has_targets = extent.has_targets,
        .preview = extent.preview,
        .preview_cells = extent.preview_cells,
        .rules = batch->rules.bytes,
        .notes = text_string(&batch->notes.text),
    };
}

bool batch_prepare(TilesimBatch *batch, const Plan *plan, const Combination *combination, int count,
                   Error *error)
{
    const Engine *engine = batch->encoding.engine = combination->kernel->engine;
    batch->plan = plan;
    batch->combination = *combination;
    batch->threads = 1;
    batch->halt = &batch->own_halt;
    batch->grid = memory_try(1, engine->grid_size, error);
    batch->games = memory_try((size_t)count, sizeof *batch->games, error);
    batch->positions = memory_try((size_t)count, engine->position_size, error);
    if (!batch->grid || !batch->games || !batch->positions)
        return false;
    batch->capacity = count;
    for (int i = 0; i < count; i++)
        batch->games[i] = (BatchGame){
            (void *)(batch->positions + (size_t)i * engine->position_size), .number = i};
    engine->prepare(batch->grid, &batch->combination.rules, combination->max_turns);
    describe(batch, count);
    tilesim_batch_reset(batch, plan->seed, 0);
    encoding_prepare(&batch->encoding, combination, batch->games[0].position,
                     extent_of(&combination->rules));
    return true;
}

typedef struct {
    TilesimBatch *batch;
    const TilesimOption *given;
    Option *options;
    int count;
} BatchRequest;

static bool open_batch(void *context, Error *error)
{
    static const char *const own[] = {"reward", "autoreset", NULL};
    static const char *const rewards[] = {"points", "turns", NULL};
    static const char *const switches[] = {"off", "on", NULL};
    BatchRequest *request = context;
    const Option *options = request->options = options_copy(request->given);
    if (request->count < 1 || request->count > TILESIM_MAX_BATCH)
        return FAIL(error, "a batch has from 1 to %d games", TILESIM_MAX_BATCH);
    TilesimBatch *batch = request->batch = memory_new(1, sizeof *batch);
    Plan *plan = &batch->own_plan;
    batch->notes = note_keeper_new();
    *plan = plan_new(registry_games[0]);
    plan->monitor = &batch->notes.monitor;
    plan->threads = 1;
    int reward = 0, autoreset = 1;
    if (!options_read(plan, options, own, error) ||
        !flag_choice("reward", option_value(options, "reward"), rewards, &reward, error) ||
        !flag_choice("autoreset", option_value(options, "autoreset"), switches, &autoreset,
                     error) ||
        !plan_parse_strategies(plan, &plan->strategies, "random", error) ||
        !options_expand(plan, error) ||
        !batch_prepare(batch, plan, plan->combinations, request->count, error))
        return false;
    batch->threads = plan->threads < request->count ? plan->threads : request->count;
    batch->rewards_turns = reward;
    batch->autoreset = autoreset;
    return true;
}

TilesimBatch *tilesim_batch_open(const TilesimOption *options, int count, TilesimError *error)
{
    BatchRequest request = {NULL, options, NULL, count};
    int code = call_in_c_locale(open_batch, &request, error);
    free(request.options);
    if (code == TILESIM_OK)
        return request.batch;
    tilesim_batch_close(request.batch);
    return NULL;
}

void tilesim_batch_close(TilesimBatch *batch)
{
    if (!batch)
        return;
    batch_free_advisers(batch);
    for (int i = 0; i < batch->capacity; i++)
        free(batch->games[i].history);
    free(batch->games);
    free(batch->positions);
    free(batch->grid);
    text_free(&batch->rules);
    text_free(&batch->notes.text);
    plan_free(&batch->own_plan);
    free(batch);
}

const TilesimShape *tilesim_batch_shape(const TilesimBatch *batch)
{
    return &batch->shape;
}

bool batch_each(const TilesimBatch *batch, BatchWork *work, void *context, Error *error)
{
    int64_t count = batch->shape.count;
    if (batch->threads == 1)
        return work(batch, 0, (int)count, 0, context, error);
    bool ok = true;
    call_expect_threads();
    /* Each thread keeps the same games from call to call, and so finds them in its cache. */
#pragma omp parallel num_threads(batch->threads)
    {
        int worker = omp_get_thread_num(), threads = omp_get_num_threads();
        Error own;
        if (!work(batch, (int)(count * worker / threads), (int)(count * (worker + 1) / threads),
                  worker, context, &own) &&
            __atomic_exchange_n(&ok, false, __ATOMIC_RELAXED))
            *error = own;
    }
    return ok;
}
