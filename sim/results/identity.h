/* All that decides a sweep's results, as lines of "name=value". A resumed run, and the shards of
 * one sweep, must agree in it. Threads, kernels and the spelling of flags are no part of it. */
#pragma once

#include "sim/run/plan.h"

void identity_write(Text *text, const Plan *plan, bool explain);

/* Gives the plan the seed, games, cap, precision, metric and budget of an identity, if it can. */
bool identity_read_amounts(const char *identity, Plan *plan);

/* Fails with the first difference, such as "--seed is 2, not 1". */
bool identity_check(const char *found, const char *wanted, Error *error);
