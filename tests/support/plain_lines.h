/* Lines on a plain array, sharing no code with the kernels: what they are tested and timed
 * against. */
#pragma once

#include "engine/engine.h"
#include "engine/lines/rules.h"

enum { PLAIN_CELLS = LINES_MAX_SIDE * LINES_MAX_SIDE };

/* Here a Cell is row * width + column. */
typedef struct {
    const Rules *rules;
    const int *rule; /* their values */
    int width, height, cells;
    uint32_t max_turns;
    Outcome outcome;
    int8_t cell[PLAIN_CELLS];
    Spawn next[PLAIN_CELLS];
    int previewed;
} PlainLines;

/* The rules must outlive the game. */
void plain_lines_start(PlainLines *game, const Rules *rules, uint32_t max_turns, Rng *dealer);
void plain_lines_play(PlainLines *game, Move move, Rng *dealer);

/* The cells that the symbol on `from` can move to, in no order. Returns their number. */
int plain_lines_reach(const PlainLines *game, Cell from, Cell *cells);

Move plain_lines_random(PlainLines *game, Rng *rng);
/* The move of `greedy`, found by trying every one. */
Move plain_lines_greedy(PlainLines *game, Rng *rng);
