/* Proof that a board can be cleared: the moves that do it, as `solve` writes them. */
#pragma once

#include "sim/run/journal.h"

/* Plays the job's games again until one clears its board, and sets *solution, for free, if one
 * does. A bot or plug-in might not play the same games twice, so it is not asked. */
bool solution_from_games(const Plan *plan, const Job *job, char **solution, Error *error);

/* The same from a short search by the game's solver, which may miss a solution of a large board. */
bool solution_from_solver(const Plan *plan, Journal *journal, const Job *job, char **solution,
                          Error *error);
