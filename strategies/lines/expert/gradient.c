#include "strategies/lines/expert/gradient.h"

#include "engine/memory.h"

#define SUMS_OF(gradient, table) ((UInts *)&(gradient)->of[offsetof(Net, table) / sizeof(float)])

static inline UInts fixed(Floats x)
{
    return (UInts) __builtin_convertvector(x, Ints);
}

void gradient_init_net(Net *net, Rng *rng)
{
    for (int i = 0; i < GLOBALS; i++)
        fill_uniform(net->context[i], UNITS, 0, 0.1F, rng);
    for (int i = 0; i < INPUTS; i++)
        fill_uniform(net->hidden[i], HIDDEN, 0, 0.2F, rng);
    net->direct[UNITS + BLOCK_UNITS + GLOBAL_CONSTANT] = -2;
    net->direct[UNITS + BLOCK_UNITS + GLOBAL_EMPTY] = -0.5F;
}

/* Back through the last two layers: from the slope at the risk to that at each pooled input. */
static void backward_dense(Gradient *gradient, const Net *net, const Activations *activations,
                           float slope, float *at_input)
{
    Floats at_hidden[HIDDEN / FLOATS];
    EACH_VECTOR (v, HIDDEN) {
        Floats active = ((const Floats *)activations->hidden)[v];
        SUMS_OF(gradient, out)[v] += fixed(active * slope);
        at_hidden[v] = (Floats)((Ints)(((const Floats *)net->out)[v] * slope) & (active > 0));
    }
    EACH_VECTOR (v, INPUTS)
        SUMS_OF(gradient, direct)[v] += fixed(((const Floats *)activations->input)[v] * slope);
    for (int i = 0; i < INPUTS; i++) {
        Floats back = {0};
        EACH_VECTOR (v, HIDDEN) {
            SUMS_OF(gradient, hidden)
            [i * HIDDEN / FLOATS + v] += fixed(at_hidden[v] * activations->input[i]);
            back += at_hidden[v] * ((const Floats *)net->hidden[i])[v];
        }
        at_input[i] = net->direct[i] * slope + (back[0] + back[1]) + (back[2] + back[3]);
    }
}

static void backward_symbols(Gradient *gradient, const Features *features,
                             const Activations *activations, const Floats *at_pool)
{
    enum { PER_ROW = UNITS / FLOATS };
    UInts at_unit[MAX_SYMBOLS][PER_ROW];
    Floats at_start[PER_ROW] = {0};
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS) {
            Ints active = ((const Floats *)activations->unit[symbol])[v] > 0;
            Floats slope = (Floats)((Ints)at_pool[v] & active);
            at_unit[symbol][v] = fixed(slope);
            at_start[v] += slope;
        }
    for (int i = 0; i < GLOBALS; i++)
        EACH_VECTOR (v, UNITS)
            SUMS_OF(gradient, context)[i * PER_ROW + v] += fixed(at_start[v] * features->global[i]);
    for (int i = 0; i < features->terms; i++) {
        for (int k = 0; k < TERM_ROWS; k++)
            EACH_VECTOR (v, UNITS)
                SUMS_OF(gradient, row)
        [features->term_row[k][i] * PER_ROW + v] += at_unit[features->term_symbol[i]][v];
    }
}

float gradient_add_risk(Gradient *gradient, const Net *net, const Features *features, float cost)
{
    const float largest_ratio = 6;
    Activations activations;
    float td_error = portable_log(cost) - net_risk(net, features, &activations);
    float ratio = portable_exp(td_error);
    float slope = GRADIENT_ONE * (1 - (ratio < largest_ratio ? ratio : largest_ratio));
    VECTOR_ALIGNED float at_input[INPUTS];
    backward_dense(gradient, net, &activations, slope, at_input);
    backward_symbols(gradient, features, &activations, (const Floats *)at_input);
    UInts at_block[BLOCK_UNITS / FLOATS];
    EACH_VECTOR (v, BLOCK_UNITS)
        at_block[v] = fixed(((const Floats *)&at_input[UNITS])[v] * net_block_scale(features));
    for (int i = 0; i < features->blocks; i++)
        EACH_VECTOR (v, BLOCK_UNITS)
            SUMS_OF(gradient, block)[features->block[i] * BLOCK_UNITS / FLOATS + v] += at_block[v];
    return td_error * td_error;
}

/* The cross-entropy between a softmax of the scores and one of the risks. */
void gradient_add_policy(Gradient *gradient, const Net *net, const Choices *choices,
                         const ScoreTerms *terms, int best, float sharpness)
{
    float given[MOST_CHOICES], due[MOST_CHOICES], all_given = 0, all_due = 0;
    for (int i = 0; i < choices->count; i++) {
        float score = -choices->choice[0].score;
        for (int k = 0; k < terms[i].count; k++)
            score += net->policy[terms[i].index[k]];
        all_given += given[i] = portable_exp(score);
        all_due += due[i] =
            portable_exp(sharpness * (choices->choice[best].risk - choices->choice[i].risk));
    }
    uint32_t *sums = &gradient->of[offsetof(Net, policy) / sizeof(float)];
    for (int i = 0; i < choices->count; i++) {
        int32_t slope = (int32_t)(GRADIENT_ONE * (given[i] / all_given - due[i] / all_due));
        for (int k = 0; k < terms[i].count; k++)
            sums[terms[i].index[k]] += (uint32_t)slope;
    }
}
