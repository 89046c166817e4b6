#include "engine/klickety/position.h"
#include "engine/memory.h"
#include "strategies/strategy.h"

typedef struct {
    int symbol;
    uint32_t stage; /* for which it was chosen */
} Tabu;

static void *open_tabu(const Setup *setup, Error *error)
{
    (void)setup;
    (void)error;
    return memory_new(1, sizeof(Tabu));
}

static void begin(const Position *position, StrategyContext *context)
{
    *(Tabu *)context->state = (Tabu){position_commonest(position), position->outcome.stages};
}

static Move choose(const Position *position, StrategyContext *context)
{
    const Tabu *tabu = context->state;
    if (RARELY(tabu->stage != position->outcome.stages))
        begin(position, context);
    Cells group;
    position_tabu_group(position, tabu->symbol, &context->rng, &group);
    return group_move(&group);
}

const Strategy IN_KERNEL(tabu) = {
    .name = "tabu",
    .about = "As random, but saves the commonest symbol until nothing else is legal.",
    .proven = true,
    .open = open_tabu,
    .begin = begin,
    .choose = choose,
};
