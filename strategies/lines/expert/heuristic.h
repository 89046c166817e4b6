/* The heuristic: a risk that needs no training. It counts the occupied cells, less the lines
 * that are likely to clear, plus the cells that are cut off. Its numbers come from trials. */
#pragma once

#include "strategies/lines/expert/layout.h"

/* Effort is counted in quarters of a move. No cell of a window takes more than four moves. */
enum { MOVE_EFFORT = 4, MOST_EFFORT = 4 * MOVE_EFFORT * LINES_MAX_SIDE, NO_WINDOW };

typedef struct {
    /* That a window clears, by the effort that it needs. It never rises, and is 0 at NO_WINDOW. */
    float chance[NO_WINDOW + 1];
    int16_t blocker, stuck, unserved, lacking; /* the effort that each adds */
    float every_window;                        /* its weight, beside each symbol's best one */
    float free_move;                           /* in lines */
    float path_weight;                         /* for paths */
} Heuristic;

/* On a `narrow` grid a few symbols wall off the rest, so paths count however many spawn. */
void heuristic_prepare(Heuristic *heuristic, const Rules *rules, bool narrow);
