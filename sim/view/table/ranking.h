/* The answer of `tune`, as a table for people. */
#pragma once

#include "sim/study/tune.h"
#include "sim/study/tune_each.h"

void ranking_table_write(Text *text, const Search *search, const Ranking *ranking);
void ranking_table_write_each(Text *text, const Search *search, const Progression *game);
