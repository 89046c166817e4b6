/* Gradients of the expert's weights, and the settings of the optimiser that follows them. */
#pragma once

#include <stddef.h>

#include "strategies/lines/expert/choices.h"
#include "strategies/nn/adam.h"

/* One thread's sum, laid out as a Net. It is in fixed point, so that the total does not depend on
 * which thread added what. */
typedef struct {
    VECTOR_ALIGNED uint32_t of[NET_FLOATS];
} Gradient;

#define GRADIENT_ONE 65536.0F
#define EXPERT_ADAM ((Adam){0.1F, 0.005F, 0.01F, .incremental = true})

/* Gives the network's layers the random start that they need to learn, and a first estimate: the
 * more empty cells, the lower the risk. */
void gradient_init_net(Net *net, Rng *rng);

/* Pulls the risk of a position towards the logarithm of the mean of the costs that follow it.
 * Returns the loss. */
float gradient_add_risk(Gradient *gradient, const Net *net, const Features *features, float cost);

/* Pulls the scores of valued moves towards the order of their risks: towards a softmax of the
 * risks times -sharpness. */
void gradient_add_policy(Gradient *gradient, const Net *net, const Choices *choices,
                         const ScoreTerms *terms, int best, float sharpness);

/* Takes vector `v` out of `count` gradients, and sums it. False when that is zero. */
static inline bool gradient_take(Gradient *gradients, int count, int v, Floats *sum)
{
    UInts total = {0};
    for (int i = 0; i < count; i++) {
        total += ((UInts *)gradients[i].of)[v];
        ((UInts *)gradients[i].of)[v] = (UInts){0};
    }
    *sum = __builtin_convertvector((Ints)total, Floats) / GRADIENT_ONE;
    return ints_mask(total != 0) != 0;
}

enum { WARM_UP_BATCHES = 200 };

/* The learning rate: it rises during the warm-up, and falls as the budget is spent. */
static inline float gradient_rate(uint64_t batches, double spent)
{
    float warm = batches < WARM_UP_BATCHES ? (float)batches / WARM_UP_BATCHES : 1;
    return 0.001F * warm * (0.01F + (float)(1 - spent));
}

/* The same for vector `v` of a Net: the policy learns faster. */
static inline float gradient_rate_at(int v, float rate)
{
    return (size_t)v * sizeof(Floats) >= offsetof(Net, policy) ? 6 * rate : rate;
}
