/* The lifetime of one combination, however long its games are. docs/methods.md has the method. */
#pragma once

#include "sim/run/plan.h"
#include "sim/stats/lifetime.h"

/* `tally` holds the combination's games. If any was capped, or a rare one may far outlast them,
 * this plays about plan->lifetime_budget moves more, on all of the plan's threads: do not call it
 * from a parallel region. The result depends on neither threads nor kernel. Fails when halted, or
 * when the strategy cannot open. */
bool lifetime_estimate(const Plan *plan, const Combination *combination, const Tally *tally,
                       Lifetime *lifetime, Error *error);
