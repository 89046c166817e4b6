#include "strategies/klickety/solver/learner.h"

#include <math.h>
#include <string.h>

#include "engine/memory.h"

static void scatter(float *numbers, int count, float centre, float spread, Rng *rng)
{
    for (int i = 0; i < count; i++)
        numbers[i] = centre + spread * (float)(2 * rng_unit(rng) - 1);
}

static void randomise(Learner *learner, Rng *rng)
{
    Head *head = &learner->weights.head;
    /* Rows that no position has used stay zero, and so do no harm under other rules. */
    for (int kind = 0; kind < KINDS; kind++)
        for (int linked = 0; linked < 2; linked++) {
            float row[POOLED];
            scatter(row, POOLED, 0.02F, 0.15F, rng);
            for (int i = linked; i < 1024; i += 2)
                memcpy(learner->pattern[PATTERN_BELOW + kind * 1024 + i], row, sizeof row);
        }
    for (int input = 0; input < INPUTS; input++)
        scatter(head->mix[input], HIDDEN_UNITS, 0, 0.3F, rng);
    for (int row = CENSUS_WIDTH; row < CENSUS_ROWS; row++)
        scatter(head->census[row], HIDDEN_UNITS, 0.2F, 0, rng);
    for (int o = 0; o < OUTPUTS; o++)
        scatter(head->output[o], HIDDEN_UNITS, 0, 0.05F, rng);
    for (int input = 0; input < INPUTS; input++)
        head->mix[input][0] = input < POOLED ? 0 : 0.2F;
    head->output[0][0] = 1;
}

static void import(Learner *learner, const Network *network)
{
    Head *head = &learner->weights.head;
    for (int row = 0; row < PATTERNS; row++)
        for (int unit = 0; unit < COLUMN_UNITS; unit++)
            learner->pattern[row][unit] = (float)network->pattern[row][unit] / COLUMN_ONE;
    for (int h = 0; h < HIDDEN_UNITS; h++) {
        for (int row = 0; row < CENSUS_ROWS; row++)
            head->census[row][h] = (float)network->census[row][h] / HIDDEN_ONE;
        for (int unit = 0; unit < INPUTS; unit++)
            head->mix[unit][h] = (float)network->mix[unit >> 1][h][unit & 1] / MIX_ONE;
        for (int o = 0; o < OUTPUTS; o++)
            head->output[o][h] = (float)network->output[o][h] / OUTPUT_ONE;
    }
}

Learner *learner_new(const Network *start, int cells, Rng *rng)
{
    Learner *learner = memory_new(1, sizeof *learner);
    learner->cells = cells;
    learner->unbias = 1;
    if (start)
        import(learner, start);
    else
        randomise(learner, rng);
    return learner;
}

void learner_step(Learner *learner)
{
    const float momentum = 0.9F, memory = 0.998F, tiny = 1e-12F;
    learner->unbias = learner->unbias > tiny ? learner->unbias * memory : 0;
    float rate = learner->rate * sqrtf(1 - learner->unbias);
    for (int i = 0; i < HEAD_SIZE; i++) {
        /* The offset keeps unused weights from decaying into slow, denormal numbers. */
        float gradient = learner->gradient.all[i] + tiny;
        float *mean = &learner->mean.all[i], *square = &learner->square.all[i];
        *mean = momentum * *mean + (1 - momentum) * gradient;
        *square = memory * *square + (1 - memory) * gradient * gradient;
        learner->weights.all[i] -= rate * *mean / (sqrtf(*square) + 1e-3F);
        learner->gradient.all[i] = 0;
    }
}

/* `offset` is that of `size` floats in a Learner. */
static void average(Learner *const *learners, int count, size_t offset, size_t size)
{
    float *mean = (void *)((char *)learners[0] + offset);
    for (int other = 1; other < count; other++) {
        const float *numbers = (const void *)((const char *)learners[other] + offset);
        float share = 1 / (float)(other + 1);
#pragma omp simd
        for (size_t i = 0; i < size; i++)
            mean[i] += (numbers[i] - mean[i]) * share;
    }
    for (int other = 1; other < count; other++)
        memcpy((char *)learners[other] + offset, mean, size * sizeof *mean);
}

void learner_average(Learner *const *learners, int count)
{
    average(learners, count, offsetof(Learner, pattern), (size_t)PATTERNS * COLUMN_UNITS);
    average(learners, count, offsetof(Learner, weights), HEAD_SIZE);
}

static int quantise(float *weight, float one, float most)
{
    if (fabsf(*weight) > most / one)
        *weight = copysignf(most / one, *weight);
    return (int)(*weight * one + 16384.5F) - 16384;
}

void learner_export(Learner *learner, Network *network)
{
    Head *head = &learner->weights.head;
    for (int row = 0; row < PATTERNS; row++) {
        learner->seen[row] = learner->seen[row] * 0.8F + 1e-4F;
        for (int unit = 0; unit < COLUMN_UNITS; unit++)
            network->pattern[row][unit] =
                (int8_t)quantise(&learner->pattern[row][unit], COLUMN_ONE, INT8_MAX);
    }
    for (int h = 0; h < HIDDEN_UNITS; h++) {
        for (int row = 0; row < CENSUS_ROWS; row++)
            network->census[row][h] =
                (int16_t)quantise(&head->census[row][h], HIDDEN_ONE, CENSUS_MOST);
        for (int unit = 0; unit < INPUTS; unit++)
            network->mix[unit / 2][h][unit % 2] =
                (int16_t)quantise(&head->mix[unit][h], MIX_ONE, MIX_MOST);
        for (int o = 0; o < OUTPUTS; o++)
            network->output[o][h] = (int16_t)quantise(&head->output[o][h], OUTPUT_ONE, OUTPUT_MOST);
    }
    network->cells = learner->cells;
}
