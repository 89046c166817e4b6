/* The search for the best play of a plan's boards. */
#pragma once

#include "sim/run/journal.h"

/* Start with {0}, give `solving` its budget, memory and progress, and call solver_open. */
typedef struct {
    Solving solving; /* first, for its `progress`; it holds the last board's solution */
    const Plan *plan;
    StrategySpec spec;
    uint64_t weights_hash;
    Deal deal;      /* of the last board */
    bool cut_short; /* a halt ended its search, so the journal does not have it */
} Solver;

bool solver_serves(const Game *game);

/* `weights` may be NULL. */
bool solver_open(Solver *solver, const Plan *plan, const char *weights, Error *error);
void solver_close(Solver *solver);

/* Solves the board of game `index`, unless the journal has its solution. */
bool solver_solve(Solver *solver, Journal *journal, uint64_t index, Error *error);
