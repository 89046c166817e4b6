/* Self-play. Many games advance side by side, one move each per batch, and each move teaches the
 * network the risk of the position that the move before it left. */
#include <omp.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/learn.h"

enum {
    GAMES = 256,
    HONEST_EVERY = 4, /* the other games make blunders, to meet crowded grids more often */
    LONGEST_GAME = 100000,
    WARM_BATCHES = 200, /* in which the steps grow to their full size */
    POINTS = 50,
    WIDE_EVERY = 24, /* one move in so many values many choices, and teaches the merits */
    WIDE = 32,
};

/* Integers, so that their sum does not depend on its order. */
typedef struct {
    uint64_t lessons, loss, deaths;
    uint64_t honest_moves, honest_deaths, honest_left;
} Counts;

static const float COUNTS_ONE = 1 << 20, RATE = 0.001F;

typedef struct {
    Position *position;
    Rng rng;
    bool honest;
    /* What the last move left, unless the game is new. */
    bool has_lesson;
    uint32_t turn;
    Features features;
    Counts counts;
} Table;

typedef struct {
    Brain brain;
    Momentum momentum;
    Training *training;
    const Engine *engine;
    const MindKernel *kernel;
    Grid *grid;
    int threads, cells;
    Mind *minds[GAMES];
    Gradient *gradients;
    Table tables[GAMES];
    uint64_t batches, deaths;
} School;

static void learn_from(School *school, Table *table, Gradient *gradient, float cost)
{
    if (!table->has_lesson)
        return;
    float loss = learn_risk(gradient, &school->brain.net, &table->features, cost);
    table->counts.lessons++;
    table->counts.loss += (uint64_t)(COUNTS_ONE * (loss < 100 ? loss : 100));
    table->has_lesson = false;
}

/* Blunders grow likelier as a game goes on, but stop once the grid is crowded. */
static Move move_to_make(const School *school, Table *table, const Choices *choices, int best)
{
    const Outcome *outcome = position_outcome(table->position);
    if (table->honest)
        return choices->choice[best].move;
    bool crowded = 100 * outcome->left > 55 * school->cells;
    if (!crowded && rng_below(&table->rng, 2000) < at_most((int)outcome->turns, 600))
        return school->engine->random_move(table->position, &table->rng);
    if (rng_below(&table->rng, 10) == 0)
        best = rng_below(&table->rng, choices->count);
    return choices->choice[best].move;
}

static void play_one_move(School *school, Table *table, int thread)
{
    Mind *mind = school->minds[thread];
    Gradient *gradient = &school->gradients[thread];
    const Outcome *outcome = position_outcome(table->position);
    if (outcome->end != END_NONE || outcome->turns == 0)
        school->engine->start(table->position, school->grid, NULL, &table->rng, NULL);
    if (outcome->end != END_NONE)
        return;

    Choices choices;
    Reasons reasons[WIDE];
    bool wide = rng_below(&table->rng, WIDE_EVERY) == 0;
    Breadth breadth = wide ? (Breadth){WIDE, 10} : (Breadth){5, 4};
    int best = school->kernel->weigh(mind, table->position, breadth, wide ? &table->rng : NULL,
                                     &choices, wide ? reasons : NULL);
    if (wide && school->batches > WARM_BATCHES)
        learn_merits(gradient, &school->brain.net, &choices, reasons, best);
    float risk = choices.choice[best].risk < 0 ? choices.choice[best].risk : 0;
    float cost = steady_exp(risk);
    learn_from(school, table, gradient,
               outcome->turns == table->turn ? cost
                                             : net_turn_cost(outcome->left, school->cells, cost));

    Move move = move_to_make(school, table, &choices, best);
    table->has_lesson = school->kernel->survey(mind, table->position, move, &table->features);
    table->turn = outcome->turns;
    school->engine->play(table->position, move, &table->rng, NULL);
    bool died = outcome->end == END_FULL;
    if (died)
        learn_from(school, table, gradient, 1);
    table->has_lesson &= outcome->end == END_NONE;
    table->counts.deaths += died;
    if (table->honest) {
        table->counts.honest_moves++;
        table->counts.honest_deaths += died;
        table->counts.honest_left += (uint64_t)outcome->left;
    }
}

static void play_batch(School *school, double spent)
{
#pragma omp parallel for num_threads(school->threads) schedule(dynamic, 2)
    for (int i = 0; i < GAMES; i++)
        play_one_move(school, &school->tables[i], omp_get_thread_num());
    school->batches++;
    float warmth = school->batches < WARM_BATCHES ? (float)school->batches / WARM_BATCHES : 1;
    float rest = (float)(1 - spent);
    learn_step(&school->brain.net, &school->momentum, school->gradients, school->threads,
               RATE * warmth * (0.01F + rest));
}

static double ratio_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

/* Adds a point to the curve, and saves. */
static bool report(School *school, Error *error)
{
    Counts sum = {0};
    for (int i = 0; i < GAMES; i++) {
        Counts *counts = &school->tables[i].counts;
        sum.lessons += counts->lessons;
        sum.loss += counts->loss;
        sum.deaths += counts->deaths;
        sum.honest_moves += counts->honest_moves;
        sum.honest_deaths += counts->honest_deaths;
        sum.honest_left += counts->honest_left;
        *counts = (Counts){0};
    }
    school->deaths += sum.deaths;
    TrainingPoint point = {
        .moves = school->batches * GAMES,
        .games = school->deaths,
        .strength = ratio_of(sum.honest_moves, sum.honest_deaths),
        .left = ratio_of(sum.honest_left, sum.honest_moves),
        .loss = ratio_of(sum.loss, sum.lessons) / COUNTS_ONE,
    };
    Training *training = school->training;
    size_t size;
    uint8_t *file = brain_pack(&school->brain, &training->rules, &size);
    bool written =
        training->save(training, file, size, error) && training->point(training, &point, error);
    free(file);
    return written;
}

static bool run(School *school, Error *error)
{
    Training *training = school->training;
    double spent = 0;
    for (int points = 0;;) {
        play_batch(school, spent);
        spent = training->spent(training, school->batches * GAMES);
        if (spent >= 1 || training_halted(training))
            return report(school, error);
        if ((int)(spent * POINTS) > points) {
            points = (int)(spent * POINTS);
            if (!report(school, error))
                return false;
        }
    }
}

static School *school_open(Training *training, const MindKernel *kernel)
{
    School *school = memory_new(1, sizeof *school);
    const Engine *engine = training->kernel->engine;
    school->training = training;
    school->engine = engine;
    school->kernel = kernel;
    school->threads = at_most(training->threads, GAMES / 4);
    school->cells = rules_cells(&training->rules);
    school->grid = memory_new(1, engine->grid_size);
    engine->prepare(school->grid, &training->rules, LONGEST_GAME);
    school->gradients = memory_new((size_t)school->threads, sizeof(Gradient));
    for (int i = 0; i < school->threads; i++)
        school->minds[i] = kernel->open(school->grid, &school->brain);
    for (int i = 0; i < GAMES; i++) {
        Table *table = &school->tables[i];
        table->position = memory_new(1, engine->position_size);
        table->rng = rng_stream(training->seed, (uint64_t)i, ROLE_TRAINING);
        table->honest = i % HONEST_EVERY == 0;
    }
    return school;
}

static void school_close(School *school)
{
    for (int i = 0; i < GAMES; i++)
        free(school->tables[i].position);
    for (int i = 0; i < school->threads; i++)
        school->kernel->close(school->minds[i]);
    free(school->gradients);
    free(school->grid);
    free(school);
}

/* Whether some game comes to a move: in some rule sets the spawns clear or fill every grid. */
static bool has_moves(School *school, Error *error)
{
    Position *position = memory_new(1, school->engine->position_size);
    Rng rng = rng_stream(school->training->seed, GAMES, ROLE_TRAINING);
    bool found = false;
    for (int i = 0; i < 16 && !found; i++) {
        school->engine->start(position, school->grid, NULL, &rng, NULL);
        found = position_outcome(position)->end == END_NONE;
    }
    free(position);
    return found || FAIL(error, "under these rules games end without a move: nothing to learn");
}

bool expert_train(Training *training, const MindKernel *kernel, Error *error)
{
    School *school = school_open(training, kernel);
    Brain *brain = &school->brain;
    uint64_t hash;
    training->measure = "moves_per_death";
    bool done = brain_load(brain, &training->rules, training->start ? training->start : UNTRAINED,
                           &hash, error) &&
                has_moves(school, error);
    if (done && !brain->trained) {
        Rng rng = rng_stream(training->seed, GAMES + 1, ROLE_TRAINING);
        learn_seed(&brain->net, &rng);
        brain->trained = true;
    }
    done = done && run(school, error);
    school_close(school);
    return done;
}
