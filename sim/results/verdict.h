/* A pair's verdict in words, for terminals, charts and reports alike. */
#pragma once

#include "sim/results/pairs.h"

/* Adds the name of side a or b: "bfs", or "preview cells" where rules are compared. */
void verdict_add_side(Text *text, const PairRow *pair, bool first);

bool verdict_has_winner(const PairRow *pair);

/* Adds "bfs lasts longer", "equivalent within 2%" or "undecided: capped games". */
void verdict_add(Text *text, const Game *game, Measure metric, const PairRow *pair);
