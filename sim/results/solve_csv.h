/* The CSV of `solve`: a row for each board. */
#pragma once

#include "sim/results/columns.h"
#include "sim/study/solve.h"

/* Adds the moves as row,column pairs. */
void solve_csv_add_moves(Text *text, const Solution *solution);

/* Of the solver's last board, which is that of game `index`. */
void solve_csv_write_row(Row *row, const Solver *solver, uint64_t index);
