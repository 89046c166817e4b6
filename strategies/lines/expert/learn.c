#include "strategies/lines/expert/learn.h"

#include <stddef.h>

#include "engine/memory.h"

typedef uint32_t Sums __attribute__((vector_size(VECTOR_SIZE), may_alias));

static const float FIXED_ONE = 1 << 16;

#define SUMS_OF(gradient, table) ((Sums *)&(gradient)->of[offsetof(Net, table) / sizeof(float)])

static inline Sums fixed(Floats x)
{
    return (Sums) __builtin_convertvector(x, Ints);
}

static void scatter(float *weights, size_t count, float size, Rng *rng)
{
    for (size_t i = 0; i < count; i++)
        weights[i] = size * (float)(2 * rng_unit(rng) - 1);
}

void learn_seed(Net *net, Rng *rng)
{
    for (int i = 0; i < GAUGES; i++)
        scatter(net->context[i], UNITS, 0.1F, rng);
    for (int i = 0; i < INPUTS; i++)
        scatter(net->hidden[i], HIDDEN, 0.2F, rng);
    net->direct[UNITS + BLOCK_UNITS] = -2;        /* the constant gauge */
    net->direct[UNITS + BLOCK_UNITS + 1] = -0.5F; /* the gauge of room */
}

/* Back through the last two layers: from the slope at the risk to that at each pooled input. */
static void learn_top(Gradient *gradient, const Net *net, const Activity *activity, float slope,
                      float *at_input)
{
    Floats at_hidden[HIDDEN / FLOATS];
    EACH_VECTOR (v, HIDDEN) {
        Floats active = ((const Floats *)activity->hidden)[v];
        SUMS_OF(gradient, out)[v] += fixed(active * slope);
        at_hidden[v] = (Floats)((Ints)(((const Floats *)net->out)[v] * slope) & (active > 0));
    }
    EACH_VECTOR (v, INPUTS)
        SUMS_OF(gradient, direct)[v] += fixed(((const Floats *)activity->input)[v] * slope);
    for (int i = 0; i < INPUTS; i++) {
        Floats back = {0};
        EACH_VECTOR (v, HIDDEN) {
            SUMS_OF(gradient, hidden)
            [i * HIDDEN / FLOATS + v] += fixed(at_hidden[v] * activity->input[i]);
            back += at_hidden[v] * ((const Floats *)net->hidden[i])[v];
        }
        at_input[i] = net->direct[i] * slope + (back[0] + back[1]) + (back[2] + back[3]);
    }
}

static void learn_symbols(Gradient *gradient, const Features *features, const Activity *activity,
                          const Floats *at_pool)
{
    enum { PER_ROW = UNITS / FLOATS };
    Sums at_unit[MAX_SYMBOLS][PER_ROW];
    Floats at_start[PER_ROW] = {0};
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS) {
            Ints active = ((const Floats *)activity->unit[symbol])[v] > 0;
            Floats slope = (Floats)((Ints)at_pool[v] & active);
            at_unit[symbol][v] = fixed(slope);
            at_start[v] += slope;
        }
    for (int i = 0; i < GAUGES; i++)
        EACH_VECTOR (v, UNITS)
            SUMS_OF(gradient, context)[i * PER_ROW + v] += fixed(at_start[v] * features->gauge[i]);
    for (int i = 0; i < features->terms; i++) {
        Term term = features->term[i];
        for (size_t k = 0; k < COUNT_OF(term.row); k++)
            EACH_VECTOR (v, UNITS)
                SUMS_OF(gradient, row)[term.row[k] * PER_ROW + v] += at_unit[term.symbol][v];
    }
}

float learn_risk(Gradient *gradient, const Net *net, const Features *features, float cost)
{
    const float largest_ratio = 6;
    Activity activity;
    float surprise = steady_log(cost) - net_risk(net, features, &activity);
    float ratio = steady_exp(surprise);
    float slope = FIXED_ONE * (1 - (ratio < largest_ratio ? ratio : largest_ratio));
    VECTOR_ALIGNED float at_input[INPUTS];
    learn_top(gradient, net, &activity, slope, at_input);
    learn_symbols(gradient, features, &activity, (const Floats *)at_input);
    Sums at_block[BLOCK_UNITS / FLOATS];
    EACH_VECTOR (v, BLOCK_UNITS)
        at_block[v] = fixed(((const Floats *)&at_input[UNITS])[v] * net_block_scale(features));
    for (int i = 0; i < features->blocks; i++)
        EACH_VECTOR (v, BLOCK_UNITS)
            SUMS_OF(gradient, block)[features->block[i] * BLOCK_UNITS / FLOATS + v] += at_block[v];
    return surprise * surprise;
}

/* The cross-entropy between a softmax of the merits and one of the risks. */
void learn_merits(Gradient *gradient, const Net *net, const Choices *choices,
                  const Reasons *reasons, int best)
{
    const float sharpness = 60;
    float given[MOST_CHOICES], due[MOST_CHOICES], all_given = 0, all_due = 0;
    for (int i = 0; i < choices->count; i++) {
        float merit = -choices->choice[0].merit;
        for (int k = 0; k < reasons[i].count; k++)
            merit += net->merit[reasons[i].merit[k]];
        all_given += given[i] = steady_exp(merit);
        all_due += due[i] =
            steady_exp(sharpness * (choices->choice[best].risk - choices->choice[i].risk));
    }
    uint32_t *sums = &gradient->of[offsetof(Net, merit) / sizeof(float)];
    for (int i = 0; i < choices->count; i++) {
        int32_t slope = (int32_t)(FIXED_ONE * (given[i] / all_given - due[i] / all_due));
        for (int k = 0; k < reasons[i].count; k++)
            sums[reasons[i].merit[k]] += (uint32_t)slope;
    }
}

/* Weights that no position of the batch has used stay as they are, momentum and all. */
void learn_step(Net *net, Momentum *momentum, Gradient *gradients, int threads, float rate)
{
    float *weight = (float *)net;
#pragma omp parallel for num_threads(threads) schedule(static, 256)
    for (int v = 0; v < NET_FLOATS / FLOATS; v++) {
        Sums total = {0};
        for (int thread = 0; thread < threads; thread++) {
            total += ((Sums *)gradients[thread].of)[v];
            ((Sums *)gradients[thread].of)[v] = (Sums){0};
        }
        if (!(total[0] | total[1] | total[2] | total[3]))
            continue;
        bool is_merit = (size_t)v * sizeof(Floats) >= offsetof(Net, merit);
        float step = is_merit ? 6 * rate : rate;
        Floats slope = __builtin_convertvector((Ints)total, Floats) / FIXED_ONE;
        Floats *mean = &((Floats *)momentum->mean)[v], *square = &((Floats *)momentum->square)[v];
        *mean += (slope - *mean) * 0.1F;
        *square += (slope * slope - *square) * 0.005F;
        ((Floats *)weight)[v] -= step * *mean / (floats_root(*square) + 0.01F);
    }
}
