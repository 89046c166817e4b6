/* Trains the expert for one rule set. Many games advance side by side, one move each per batch. */
#include <omp.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/hooks.h"
#include "strategies/lines/expert/self_play.h"
#include "strategies/nn/loop.h"

enum { GAMES = 256 };

typedef struct {
    ExpertModel model; /* self-play uses the network alone */
    float start_share; /* the heuristic's, in the weights that it started from */
    Net mean, square;  /* Adam's */
    const Training *training;
    Grid *grid;
    int thread_count;
    SelfPlayThread *threads;
    Gradient *gradients; /* one per thread */
    SelfPlayGame games[GAMES];
    uint64_t batches, deaths;
} ExpertTrainer;

/* Moves the weights against the sum of the gradients, and empties them. Weights that no position
 * of the batch has used stay as they are, and so do their moving averages. */
static void apply_gradients(ExpertTrainer *trainer, float rate)
{
    Floats *weight = (Floats *)&trainer->model.net;
    Floats *mean = (Floats *)&trainer->mean, *square = (Floats *)&trainer->square;
#pragma omp parallel for num_threads(trainer->thread_count) schedule(static, 256)
    for (int v = 0; v < NET_FLOATS / FLOATS; v++) {
        Floats gradient;
        if (gradient_take(trainer->gradients, trainer->thread_count, v, &gradient))
            weight[v] -=
                adam_step(EXPERT_ADAM, &mean[v], &square[v], gradient, gradient_rate_at(v, rate));
    }
}

static uint64_t step(void *learner, double spent)
{
    ExpertTrainer *trainer = learner;
    for (int i = 0; i < trainer->thread_count; i++)
        trainer->threads[i].learns_policy = trainer->batches > WARM_UP_BATCHES;
#pragma omp parallel for num_threads(trainer->thread_count) schedule(dynamic, 2)
    for (int i = 0; i < GAMES; i++)
        self_play_move(&trainer->threads[omp_get_thread_num()], &trainer->games[i]);
    trainer->batches++;
    apply_gradients(trainer, gradient_rate(trainer->batches, spent));
    return trainer->batches * GAMES;
}

static TrainingPoint point(void *learner)
{
    ExpertTrainer *trainer = learner;
    SelfPlayCounts sum = {0};
    for (int i = 0; i < GAMES; i++)
        self_play_collect(&sum, &trainer->games[i]);
    TrainingPoint point = self_play_point(&sum);
    point.moves = trainer->batches * GAMES;
    point.games = trainer->deaths += sum.deaths;
    return point;
}

/* The heuristic's share fades as the network learns these rules. */
static uint8_t *pack(void *learner, size_t *size)
{
    const float halved_after = 3e6F; /* moves */
    ExpertTrainer *trainer = learner;
    float moves = (float)(trainer->batches * GAMES);
    trainer->model.heuristic_share = trainer->start_share * halved_after / (halved_after + moves);
    uint8_t *file = model_pack(&trainer->model, &trainer->training->rules, size);
    trainer->model.heuristic_share = 0;
    return file;
}

static ExpertTrainer *trainer_open(const Training *training)
{
    ExpertTrainer *trainer = memory_new(1, sizeof *trainer);
    const Engine *engine = training->kernel->engine;
    trainer->training = training;
    trainer->thread_count = at_most(training->threads, GAMES / 4);
    trainer->grid = memory_new(1, engine->grid_size);
    engine->prepare(trainer->grid, &training->rules, SELF_PLAY_MAX_TURNS);
    trainer->gradients = memory_new((size_t)trainer->thread_count, sizeof(Gradient));
    trainer->threads = memory_new((size_t)trainer->thread_count, sizeof(SelfPlayThread));
    for (int i = 0; i < trainer->thread_count; i++) {
        SelfPlayThread *thread = &trainer->threads[i];
        self_play_open(thread, training->kernel, trainer->grid, &training->rules, &trainer->model);
        thread->gradient = &trainer->gradients[i];
    }
    for (int i = 0; i < GAMES; i++)
        self_play_begin(&trainer->games[i], engine, training->seed, (uint64_t)i);
    return trainer;
}

static void trainer_close(ExpertTrainer *trainer)
{
    for (int i = 0; i < GAMES; i++)
        free(trainer->games[i].position);
    for (int i = 0; i < trainer->thread_count; i++)
        self_play_close(&trainer->threads[i]);
    free(trainer->threads);
    free(trainer->gradients);
    free(trainer->grid);
    free(trainer);
}

/* Whether some game comes to a move: in some rule sets the spawns clear or fill every grid. */
static bool has_moves(const ExpertTrainer *trainer, Error *error)
{
    const Engine *engine = trainer->training->kernel->engine;
    Position *position = memory_new(1, engine->position_size);
    Rng rng = rng_stream(trainer->training->seed, GAMES, ROLE_TRAINING);
    bool found = false;
    for (int i = 0; i < 16 && !found; i++) {
        engine->start(position, trainer->grid, NULL, &rng, NULL);
        found = position_outcome(position)->end == END_NONE;
    }
    free(position);
    return found || FAIL(error, "under these rules games end without a move: nothing to learn");
}

bool expert_train(Training *training, Error *error)
{
    static const LearnerHooks hooks = {step, point, pack};
    training->measure = "moves_per_death";
    if (training->general)
        return expert_train_general(training, error);
    ExpertTrainer *trainer = trainer_open(training);
    ExpertModel *model = &trainer->model;
    uint64_t hash;
    bool done = model_load(model, &training->rules, training->start ? training->start : GENERAL,
                           &hash, error) &&
                has_moves(trainer, error);
    model->ignores_surroundings = false;
    if (done && model->heuristic_share == 1) {
        Rng rng = rng_stream(training->seed, GAMES + 1, ROLE_TRAINING);
        gradient_init_net(&model->net, &rng);
    } else {
        trainer->start_share = model->heuristic_share;
    }
    model->heuristic_share = 0;
    done = done && training_loop(training, &hooks, trainer, error);
    trainer_close(trainer);
    return done;
}
