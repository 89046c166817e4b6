/* The CSV of `tune`: a summary row for each rule set of the answer, then its rank and skill. */
#pragma once

#include "sim/study/tune.h"
#include "sim/study/tune_each.h"

void ranking_write(Text *text, const Search *search, const Ranking *ranking);

/* Under --each: a row for each value, with the figures of the user's own rules too. */
void ranking_write_each(Text *text, const Search *search, const Progression *game);
