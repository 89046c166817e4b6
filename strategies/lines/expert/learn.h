/* Gradients of the expert's weights, and the steps that follow them. */
#pragma once

#include "strategies/lines/expert/mind.h"

/* One thread's sum, laid out as a Net. It is in fixed point, so that the total does not depend on
 * which thread added what. */
typedef struct {
    VECTOR_ALIGNED uint32_t of[NET_FLOATS];
} Gradient;

/* Adam's running means. */
typedef struct {
    float mean[NET_FLOATS], square[NET_FLOATS];
} Momentum;

/* Gives the network's layers the random start that they need to learn. It knows only that room is
 * good. */
void learn_seed(Net *net, Rng *rng);

/* Pulls the risk of a position towards the logarithm of the mean of the costs that follow it.
 * Returns the loss. */
float learn_risk(Gradient *gradient, const Net *net, const Features *features, float cost);

/* Pulls the merits of valued moves towards the order of their risks. */
void learn_merits(Gradient *gradient, const Net *net, const Choices *choices,
                  const Reasons *reasons, int best);

/* Moves the weights against the sum of the gradients, and empties them. */
void learn_step(Net *net, Momentum *momentum, Gradient *gradients, int threads, float rate);
