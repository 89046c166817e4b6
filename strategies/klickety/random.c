#include "engine/klickety/position.h"
#include "strategies/strategy.h"

const Strategy IN_KERNEL(random) = {
    .name = "random",
    .about = "Removes any group, a small one as likely as a large one.",
    .proven = true,
    .choose = IN_KERNEL(choose_at_random),
};
