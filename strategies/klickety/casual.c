/* A model of a person, after the player models of Isaksen and others: it notices only a few groups,
 * and misjudges what each is worth. A beginner is drawn to large groups. With skill it looks at
 * more of them, avoids leaving single cells, and saves up a symbol where large groups pay. */
#include "engine/klickety/position.h"
#include "engine/memory.h"
#include "strategies/strategy.h"

enum { MOST_NOTICED = 32, WASTED_CELL_COST = 8 };

static const Param params[] = {
    {"skill", "from 0, about as good as greedy, to 1, at least as good as any baseline",
     .kind = PARAM_REAL, .min = 0, .max = 1, .initial = 0.5},
    {0},
};

typedef struct {
    Cell cell;
    double salience;
} NoticedGroup;

static void *open_casual(const Setup *setup, Error *error)
{
    (void)error;
    double *skill = memory_new(1, sizeof *skill);
    *skill = setup->settings->number[0];
    return skill;
}

/* Lists the most salient groups, and returns how many it noticed. */
static int notice(const Position *position, double skill, int saved, Rng *rng,
                  NoticedGroup *noticed)
{
    const Grid *grid = position->grid;
    int most = 3 + (int)((MOST_NOTICED - 3) * skill * skill), count = 0;
    Cells heads = links_heads(&position->links, grid->least), group;
    for (int size; (size = links_next_group(&position->links, grid->least, &heads, &group));) {
        NoticedGroup next = {cells_first(&group), rng_unit(rng) + (1 - skill) * size};
        if (tiles_symbol(&position->tiles, grid->planes, next.cell) == saved)
            next.salience -= skill * skill * size;
        int at = count < most ? count++ : most;
        for (; at > 0 && noticed[at - 1].salience < next.salience; at--)
            noticed[at] = noticed[at - 1];
        noticed[at] = next;
    }
    return count;
}

/* The cells that have no neighbour of their symbol. */
NEVER_INLINE Cells single_cells(const Links *links)
{
    Cells singles;
    EACH_PART (i)
        singles.part[i] =
            links->occupied.part[i] & ~(links->up.part[i] | links->up.part[i] << 1 |
                                        links->right.part[i] | cells_part_right(&links->right, i));
    return singles;
}

/* What removing the group on `cell` seems worth, in cells. */
static double apparent_value(const Position *position, Cell cell, double skill, int saved)
{
    const Grid *grid = position->grid;
    Tiles tiles = position->tiles;
    Links links;
    Cells group = grid_play(grid, &tiles, cell);
    tiles_link(&tiles, grid->planes, &links);
    int size = cells_count(&group);
    Cells singles = single_cells(&links);
    double foresight = -cells_count(&singles);
    /* Where a formula pays small groups best, a large one wastes cells. */
    if (grid->curve.linear)
        foresight -= WASTED_CELL_COST * (size - grid->points[size] / (double)grid->curve.scale);
    if (saved != EMPTY) {
        Cells own = tiles_of(&tiles, grid->planes, saved), strays = cells_and(singles, own);
        foresight -= cells_count(&strays);
        if (tiles_symbol(&position->tiles, grid->planes, cell) == saved && cells_any(&own))
            foresight -= 8 + 2 * size;
    }
    return (1 - skill * skill) * size + skill * skill * foresight;
}

static Move choose(const Position *position, StrategyContext *context)
{
    double skill = *(const double *)context->state, most = 0;
    int saved = position->grid->curve.linear ? EMPTY : position_commonest(position);
    NoticedGroup noticed[MOST_NOTICED + 1];
    Move best = NO_MOVE;
    for (int i = 0, count = notice(position, skill, saved, &context->rng, noticed); i < count;
         i++) {
        double error = (0.1 + 2 * (1 - skill) + 12 * skill * (1 - skill)) * rng_unit(&context->rng);
        double value = apparent_value(position, noticed[i].cell, skill, saved) + error;
        if (i == 0 || value > most) {
            most = value;
            best.from = noticed[i].cell;
        }
    }
    return best;
}

const Strategy IN_KERNEL(casual) = {
    .name = "casual",
    .about = "A model of a person: notices only some groups, and misjudges their worth.",
    .params = params,
    .proven = true,
    .open = open_casual,
    .choose = choose,
};
