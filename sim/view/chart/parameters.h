/* The parameters in strategies' labels, such as the noise of greedy:noise=0.1, as axes. */
#pragma once

#include "sim/results/load.h"

/* Adds the names of those that have two values somewhere. */
void parameters_list(const Results *results, Index *keys);

/* Splits the strategies into the parameter's value, `x`, and the rest of the label, `players`. A
 * player that never sets the parameter has the level x->count. Call factor_free on both. */
void parameters_split(const Results *results, const char *key, Factor *x, Factor *players);
