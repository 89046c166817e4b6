/* Finds the legal move that makes the longest run through its destination, counted after the
 * symbol has left its cell.
 *
 * Ties fall in this order: a symbol with no equal one next to it in any direction of play; a
 * destination off the edge; the first destination, row by row; the first symbol, row by row. */
#pragma once

#include "engine/lines/position.h"

/* NO_MOVE when no move makes a run of `least`. */
Move IN_KERNEL(runs_longest)(const Position *position, int least);
