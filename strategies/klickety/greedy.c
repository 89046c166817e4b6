#include "engine/klickety/position.h"
#include "strategies/strategy.h"

static Move choose(const Position *position, StrategyContext *context)
{
    (void)context;
    const Links *links = &position->links;
    int least = position->grid->least;
    Cells heads = links_heads(links, least), group;
    Move best = NO_MOVE;
    /* A later group must be larger, so a tie goes to the first. */
    for (int count; (count = links_next_group(links, least, &heads, &group)); least = count + 1)
        best = group_move(&group);
    return best;
}

const Strategy IN_KERNEL(greedy) = {
    .name = "greedy",
    .about = "Removes the largest group; of several, the leftmost, then the lowest.",
    .proven = true,
    .deterministic = true,
    .choose = choose,
};
