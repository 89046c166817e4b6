/* For strategies that plan a whole board, and follow the plan while nobody else moves. A new plan
 * gets only what is left of the board's budget, or else noise would buy more search. */
#pragma once

#include "engine/klickety/position.h"
#include "engine/memory.h"
#include "strategies/klickety/move_sequence.h"

/* Put it first in the strategy's state. */
typedef struct {
    MoveSequence line;
    int next;
    Tiles expected;
    int left;       /* its cells */
    uint32_t stage; /* the board that the rest is about */
    bool planned;
    uint64_t nodes; /* spent on all of its plans */
} Script;

/* For Strategy.begin. */
static inline void script_forget(const Position *position, StrategyContext *context)
{
    Script *script = context->state;
    script->stage = position->outcome.stages;
    script->next = script->line.length = 0;
    script->planned = false;
    script->nodes = 0;
}

static inline Move script_next(Script *script, const Grid *grid)
{
    Cells group = grid_play(grid, &script->expected, script->line.cell[script->next++]);
    script->left -= cells_count(&group);
    return group_move(&group);
}

/* Whether the plan goes on from this position. Others may have made its next moves. */
static inline bool script_applies(const Position *position, StrategyContext *context)
{
    Script *script = context->state;
    if (script->stage != position->outcome.stages)
        script_forget(position, context);
    while (script->next < script->line.length && script->left > position->outcome.left)
        script_next(script, position->grid);
    Cells differs = NO_CELLS;
    for (int p = 0; p < position->grid->planes; p++)
        EACH_PART (i)
            differs.part[i] |= script->expected.plane[p].part[i] ^ position->tiles.plane[p].part[i];
    return script->next < script->line.length && !cells_any(&differs);
}

/* After script->line has been planned from this position. */
static inline void script_start(Script *script, const Position *position)
{
    script->next = 0;
    script->planned = true;
    memcpy(&script->expected, &position->tiles, (size_t)position->grid->planes * sizeof(Cells));
    script->left = position->outcome.left;
}
