/* The CSV of --per-game: a row for each game. */
#pragma once

#include "sim/results/key.h"

void per_game_write_header(Text *text, const Plan *plan);

/* `key` is what key_write wrote for the game. `board` is NULL when the seed dealt it. */
typedef void PerGameWriter(Text *text, const Text *key, const Board *board, uint64_t index,
                           const Outcome *outcome);

/* The one whose rows go with that header. */
PerGameWriter *per_game_writer(const Plan *plan);

PerGameWriter per_game_write;
