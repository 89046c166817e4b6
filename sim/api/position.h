/* Positions that come from a caller's arrays or from a history, and forks of positions. */
#pragma once

#include "sim/api/batch.h"

/* One game's part of the arrays of TilesimBuffers, and its figures. */
typedef struct {
    const int8_t *cells, *preview;
    const int16_t *preview_cells;
    Outcome so_far; /* with an `end`, the position need not be one that can be played on */
} PlainPosition;

/* Checks it, and loads it into `position`. Without a preview, one is drawn from the dealer. */
bool position_load(const TilesimBatch *batch, const PlainPosition *plain, Position *position,
                   Rng *dealer, Error *error);

/* Makes `game` a copy of one of a batch of the same family, with streams of its own. */
void position_fork(BatchGame *game, const TilesimBatch *from, const BatchGame *source, int future);
