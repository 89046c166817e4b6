#include "sim/study/lifetime/splitting.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/base/number.h"
#include "sim/run/opening.h"
#include "sim/stats/distribution.h"

enum {
    LEARNING_ROUNDS = 10, /* the last two only calibrate */
    ENOUGH_COPIES = 30,   /* to tell how rare a level is */
    TOO_STEEP = 300,      /* fewer than one copy in so many gets through a round with no clear */
    FAR_ROUNDS = 6,       /* from a full grid */
    WELL_SAMPLED = 20,    /* effective excursions; see effective_count */
};

static int threads_of(const Plan *plan)
{
    return plan->threads < REPLICATES ? plan->threads : REPLICATES;
}

Splitting *splitting_open(const Plan *plan, const Combination *combination, uint32_t run_in,
                          double *moves, Error *error)
{
    Splitting *splitting = memory_new(1, sizeof *splitting);
    splitting->moves = moves;
    Deal deal;
    splitting->binning = (Binning){plan,
                                   combination,
                                   run_in,
                                   opening_is_hard(plan, combination, &deal),
                                   opening_end(&combination->rules),
                                   .model = danger_start(&combination->rules)};
    Rng family = rng_stream(plan->seed, (uint64_t)combination->spec->stream, ROLE_LIFETIME);
    for (int i = 0; i < REPLICATES; i++) {
        splitting->replicates[i].dealer = (Rng){rng_mix(rng_next(&family))};
        splitting->replicates[i].private = (Rng){rng_mix(rng_next(&family))};
    }
    for (int i = 0; i < threads_of(plan); i++) {
        splitting->players[i] = player_open(combination, i, &plan->halts->worker[i].flag, error);
        if (!splitting->players[i]) {
            splitting_close(splitting);
            return NULL;
        }
    }
    return splitting;
}

void splitting_close(Splitting *splitting)
{
    for (int i = 0; i < REPLICATES; i++) {
        player_close(splitting->players[i]);
        replicate_free(&splitting->replicates[i]);
    }
    free(splitting);
}

/* In the replicates' order, so that no sum depends on the threads. */
static void pool_fluxes(Splitting *splitting)
{
    Flux *pooled = &splitting->pooled;
    *pooled = (Flux){0};
    for (int i = 0; i < REPLICATES; i++) {
        const Flux *flux = &splitting->replicates[i].flux;
        *splitting->moves += (double)splitting->replicates[i].moves;
        pooled->turns += flux->turns;
        pooled->occupied += flux->occupied;
        pooled->longest_excursion = fmax(pooled->longest_excursion, flux->longest_excursion);
        for (int axis = 0; axis < AXES; axis++)
            for (int level = 0; level <= LEVEL_END; level++) {
                pooled->at[axis][level].weight += flux->at[axis][level].weight;
                pooled->at[axis][level].copies += flux->at[axis][level].copies;
                pooled->at[axis][level].squares += flux->at[axis][level].squares;
            }
    }
}

typedef struct {
    Splitting *splitting;
    Replicate *replicate;
    uint64_t moves;
} ReplicateTask;

/* A failure's cause is in the replicate. */
static bool play_replicate(void *context, Error *error)
{
    (void)error;
    const ReplicateTask *task = context;
    return replicate_play(task->replicate, &task->splitting->binning,
                          task->splitting->players[omp_get_thread_num()], task->moves);
}

static bool play_round(Splitting *splitting, double moves, Error *error)
{
    const Binning *binning = &splitting->binning;
    const Plan *plan = binning->plan;
    bool played[REPLICATES];
    /* The runner leaves a worker's flag raised when it calls a block off. */
    for (int i = 0; i < threads_of(plan); i++)
        atomic_store(&plan->halts->worker[i].flag, 0);
    if (plan->halts->cause)
        return FAIL(error, "interrupted");
#pragma omp parallel for num_threads(threads_of(plan)) schedule(dynamic)
    for (int i = 0; i < REPLICATES; i++) {
        Replicate *replicate = &splitting->replicates[i];
        ReplicateTask task = {splitting, replicate, (uint64_t)(moves / REPLICATES)};
        played[i] = memory_guard(play_replicate, &task, &replicate->fault);
        double done = *splitting->moves + moves * i / REPLICATES;
        if (omp_get_thread_num() == 0 && monitor_due(plan->monitor))
            monitor_progress(plan->monitor, done / (double)plan->lifetime_budget,
                             "the lifetime of %s: %s moves", binning->combination->spec->label,
                             number_count(floor(done)).text);
    }
    pool_fluxes(splitting);
    for (int i = 0; i < REPLICATES; i++)
        if (!played[i])
            return FAIL(error, "%s",
                        plan->halts->cause ? "interrupted" : splitting->replicates[i].fault.text);
    return true;
}

/* The logarithm of how much rarer each level is than the first. Past those that `enough` copies
 * have come to it goes on rising for a while, so that the next round gets further. */
static void find_rarity(const Arrivals *at, double enough, double *rarity)
{
    enum { BEYOND = 5 };
    int top = 0;
    rarity[0] = 0;
    for (; top + 1 < LEVELS && at[top + 1].copies >= enough; top++)
        rarity[top + 1] = log(at[0].weight / at[top + 1].weight);
    int from = top * 2 / 3;
    double slope = top ? (rarity[top] - rarity[from]) / (top - from) : 0;
    /* The next step is at least so rare that hardly any of the copies made it. */
    double step = log(fmax(1, at[top].copies / enough));
    for (int level = top + 1; level < LEVELS; level++)
        rarity[level] = rarity[top] + step + fmin(slope * (level - top), BEYOND);
}

/* The levels of occupancy that a round of spawns climbs. */
static int round_levels(const Binning *binning)
{
    const Rules *rules = &binning->combination->rules;
    double spawns = rules_cells(rules) / (1 + opening_later_floor(rules));
    return (int)fmax(1, round(spawns * binning->axis[AXIS_OCCUPIED].levels_per_unit));
}

/* Aims to bring as many copies to each level as start an excursion. On the axis of occupancy a
 * level gets half the rarity of a round's step too, so that most tries go where few succeed. The
 * fine levels of danger are smoothed. */
static void calibrate(Splitting *splitting)
{
    int step = round_levels(&splitting->binning);
    const int window[AXES][2] = {[AXIS_OCCUPIED] = {0, step}, [AXIS_DANGER] = {-2, 2}};
    static const double enough[AXES] = {[AXIS_OCCUPIED] = 5, [AXIS_DANGER] = ENOUGH_COPIES};
    for (int axis = 0; axis < AXES; axis++) {
        double rarity[LEVELS];
        find_rarity(splitting->pooled.at[axis], enough[axis], rarity);
        for (int level = 0; level < LEVELS; level++) {
            double sum = 0;
            for (int i = level + window[axis][0]; i <= level + window[axis][1]; i++)
                sum += rarity[i < 0 ? 0 : i < LEVELS ? i : LEVELS - 1];
            splitting->binning.axis[axis].importance[level] =
                exp(sum / (window[axis][1] - window[axis][0] + 1));
        }
    }
}

static void clear_fluxes(Splitting *splitting)
{
    for (int i = 0; i < REPLICATES; i++)
        splitting->replicates[i].flux = (Flux){0};
}

/* Plain games alone show the usual occupancy, which becomes the threshold. */
static bool find_thresholds(Splitting *splitting, double moves, Error *error)
{
    Binning *binning = &splitting->binning;
    for (int axis = 0; axis < AXES; axis++)
        binning->axis[axis] = (LevelAxis){.threshold = INFINITY, .levels_per_unit = 1};
    if (!play_round(splitting, moves + 2.0 * REPLICATES * binning->run_in, error))
        return false;
    double usual = splitting->pooled.occupied / fmax(1, splitting->pooled.turns);
    double room = fmax(1, binning->model.cells - usual);
    binning->axis[AXIS_OCCUPIED] =
        (LevelAxis){ceil(usual), .levels_per_unit = fmin(1, LEVELS / room)};
    binning->axis[AXIS_DANGER] = (LevelAxis){usual, .levels_per_unit = LEVELS / room};
    calibrate(splitting);
    return true;
}

bool splitting_learn(Splitting *splitting, double moves, Error *error)
{
    Binning *binning = &splitting->binning;
    double end = *splitting->moves + 2 * moves;
    if (!binning->blunders_from && !find_thresholds(splitting, moves / 50, error))
        return false;
    for (int round = 0; round < LEARNING_ROUNDS && *splitting->moves < end; round++) {
        if (round < LEARNING_ROUNDS - 1)
            clear_fluxes(splitting);
        binning->learning = round < LEARNING_ROUNDS - 2;
        if (!splitting_measure(splitting, moves / LEARNING_ROUNDS, error))
            return false;
        for (int i = 0; i < REPLICATES; i++)
            danger_merge(&splitting->samples, &splitting->replicates[i].samples);
        danger_fit(&binning->model, &splitting->samples);
    }
    clear_fluxes(splitting);
    return true;
}

bool splitting_add_blunders(Splitting *splitting)
{
    Binning *binning = &splitting->binning;
    const LevelAxis *axis = &binning->axis[AXIS_OCCUPIED];
    const Arrivals *at = splitting->pooled.at[AXIS_OCCUPIED];
    int step = round_levels(binning), level = 0;
    while (level + step < LEVELS && at[level + step].weight * TOO_STEEP > at[level].weight)
        level++;
    double occupied = axis->threshold + level / axis->levels_per_unit;
    double to_go = (binning->model.cells - occupied) * axis->levels_per_unit / step;
    bool climbs_on = level + 3 * step < LEVELS && at[level + 3 * step].copies > 0;
    if (climbs_on || at[level].copies < TOO_STEEP || to_go < FAR_ROUNDS)
        return false;
    binning->blunders_from = (int)occupied + 1;
    return true;
}

bool splitting_measure(Splitting *splitting, double moves, Error *error)
{
    if (!play_round(splitting, moves, error))
        return false;
    calibrate(splitting);
    return true;
}

bool splitting_is_settled(const Splitting *splitting)
{
    const Flux *pooled = &splitting->pooled;
    return pooled->turns > 0 && pooled->longest_excursion <= pooled->turns / REPLICATES / 2;
}

/* How many equal excursions would be as even as those that brought this weight. It is 1 when a
 * single one brought nearly all, however many copies came. */
static double effective_count(const Arrivals *at)
{
    return at->weight > 0 ? at->weight * at->weight / at->squares : 0;
}

/* Weights are skewed: a run that has missed the rare heavy excursions has a low rate and looks sure
 * of it. So the interval is wider than Student's, above all upward, the fewer excursions count. */
static Estimate rate_at(const Splitting *splitting, int level)
{
    const Arrivals *at = &splitting->pooled.at[AXIS_OCCUPIED][level];
    double rate = at->weight / splitting->pooled.turns, squares = 0;
    for (int i = 0; i < REPLICATES; i++) {
        const Flux *own = &splitting->replicates[i].flux;
        squares += pow(own->at[AXIS_OCCUPIED][level].weight - rate * own->turns, 2);
    }
    double unevenness = 1 / sqrt(effective_count(at));
    double error = fmax(unevenness, sqrt(squares * REPLICATES / (REPLICATES - 1)) / at->weight);
    double half = student_critical(0.025, REPLICATES - 1) * error;
    return (Estimate){rate, rate * exp(-half), rate * exp(half * (1 + 3 * unevenness))};
}

Estimate splitting_rate(const Splitting *splitting)
{
    const Arrivals *at = splitting->pooled.at[AXIS_OCCUPIED];
    if (effective_count(&at[LEVEL_END]) >= WELL_SAMPLED) {
        Estimate rate = rate_at(splitting, LEVEL_END);
        rate.low = splitting->binning.blunders_from ? NAN : rate.low;
        return rate;
    }
    int sure = -1;
    while (effective_count(&at[sure + 1]) >= WELL_SAMPLED)
        sure++;
    if (sure < 0)
        return (Estimate){NAN, NAN, NAN};
    int furthest = sure;
    while (furthest < LEVEL_END && at[furthest + 1].copies >= ENOUGH_COPIES)
        furthest++;
    /* No game ends without coming to every level. Of the powers of ten that lie past the last sure
     * one, where estimates can be tens of times too low, only half are believed. */
    double beyond = sqrt(at[furthest].weight / at[sure].weight);
    Estimate rate = rate_at(splitting, sure);
    return (Estimate){rate.value * beyond, NAN, 2 * rate.high * beyond};
}
