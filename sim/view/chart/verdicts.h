/* A comparison's pairs in words, for its charts and its report. */
#pragma once

#include "sim/results/load.h"

/* A mask of what tells the pairs apart, beside their two sides. */
uint32_t verdicts_varying(const Results *results);

/* Adds "9×9, symbols 7: greedy vs bfs". */
void verdicts_add_pair(Text *text, const Results *results, const PairRow *pair, uint32_t varying);

/* Adds sentences on what the cap did to the verdicts, and on a metric that is not the game's aim.
 */
void verdicts_add_notes(Text *text, const Results *results);
