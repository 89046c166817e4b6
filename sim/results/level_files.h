/* What `levels` writes: a CSV with a row for each board, and a file of boards. */
#pragma once

#include "sim/results/columns.h"
#include "sim/study/levels.h"

void level_files_write_row(Row *row, const Levels *levels, size_t board);

/* The board as --board reads it, with its rules, below a comment with its name and difficulty. */
void level_files_write_board(Text *text, const Levels *levels, size_t board);
