/* Shortest paths on a plain board, for showing moves. No game depends on which one is chosen. */
#pragma once

#include "engine/engine.h"

/* A shortest walk from `from` to `to` by side-adjacent steps through EMPTY cells of `board` (row
 * by row from the top), with few bends. Writes it, ends included, to `path`, which has room for
 * the whole grid, and returns its length: 0 when there is none or an end is off the grid. */
int path_find(const int8_t *board, int width, int height, Spot from, Spot to, Spot *path);
