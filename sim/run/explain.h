/* What --explain watches in each game: how full the grid is, the legal moves, and who clears. */
#pragma once

#include "sim/stats/tally.h"
#include "strategies/player.h"

typedef struct {
    Observer observer;
    const Engine *engine;
    int cells;
    Tally *tally; /* gets the BY_SPAN series */
} Explainer;

/* For one game. */
Explainer explain_start(const Combination *combination, Tally *tally);

/* Turns are pooled in spans, each named by its first turn: one turn long up to 511, and from
 * there on under half a percent of their start. */
uint32_t explain_span(uint32_t turn);
uint32_t explain_span_length(uint32_t span);
