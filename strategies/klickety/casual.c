/* A model of a person, after the player models of Isaksen and others: it notices only a few groups,
 * and misjudges what each is worth. A beginner is drawn to large groups. With skill it looks at
 * more of them, avoids leaving single cells, and saves up a symbol where large groups pay.
 * Where the end pays a bonus, it thinks the last few moves through. */
#include "engine/klickety/position.h"
#include "engine/memory.h"
#include "strategies/nn/simd.h"
#include "strategies/strategy.h"

enum {
    MOST_NOTICED = 32,
    RANKED_TOGETHER = 32,
    MOST_COUNTED = 4 * RANKED_TOGETHER,
    MOST_KEPT = 64,
    WASTED_CELL_COST = 8
};

static const Param params[] = {
    {"skill", "from 0, about as good as greedy, to 1, at least as good as any baseline",
     .kind = PARAM_REAL, .min = 0, .max = 1, .initial = 0.5},
    {0},
};

/* What a group's size adds to its salience and to its value. */
typedef struct {
    double salience, reluctance[2]; /* the second is for the symbol that is being saved up */
    double value, waste;
} SizeEffect;

typedef struct {
    double skill;
    int most_noticed;
    int ending; /* with so few groups it sees the end coming; 0 if that pays no bonus */
    SizeEffect by_size[BITS + 1];
    Grid uncapped;

    /* The groups of the position, in the order of their first cells. */
    int count;
    Cell first[BITS + LIST_SLACK];
    double salience[BITS];
    float rough[BITS];                   /* the salience, rounded */
    Cells flooded[MOST_KEPT + 2];        /* the first few groups that had to be flooded, from 1 */
    VECTOR_ALIGNED uint8_t number[BITS]; /* by first cell: the group's place there, or 0 */
    int16_t extra[BITS];                 /* by first cell: a flooded group's size less 2, or 0 */
} Casual;

static void *open_casual(const Setup *setup, Error *error)
{
    (void)error;
    const Grid *grid = setup->grid;
    Casual *casual = memory_new(1, sizeof *casual);
    double skill = casual->skill = setup->settings->number[0], scale = grid->curve.scale;
    casual->most_noticed = 3 + (int)((MOST_NOTICED - 3) * skill * skill);
    if (rules_formula(setup->rules, KLICKETY_END_BONUS))
        casual->ending = 2 + (int)(8 * skill);
    casual->uncapped = *grid;
    casual->uncapped.max_turns = UINT32_MAX;
    /* Where a formula pays small groups best, a large one wastes cells. */
    double waste_cost = WASTED_CELL_COST * (scale / fmax(scale, fabsf(grid->curve.cell_cost)));
    for (int size = 1; size <= grid->width * grid->height; size++)
        casual->by_size[size] = (SizeEffect){(1 - skill) * size,
                                             {0, skill * skill * size},
                                             (1 - skill * skill) * size,
                                             waste_cost * (size - grid->points[size] / scale)};
    return casual;
}

/* Lists the groups, each with its salience. Most are too small to need a flood. */
ALWAYS_INLINE void list_groups(Casual *restrict casual, const Position *position, int saved,
                               Rng *stream)
{
    const Grid *grid = position->grid;
    const Links *links = &position->links;
    SmallGroups small = links_small_groups(links);
    Cells heads = cells_without(links_heads(links, grid->least), small.cells), firsts, group;
    EACH_PART (i)
        firsts.part[i] = (grid->least <= 2 ? small.pairs.part[i] : (Part){0}) |
                         (grid->least <= 3 ? small.triples.part[i] : (Part){0});
    UNROLLED (v, BITS / VECTOR_SIZE)
        ((Shorts *)casual->number)[v] = (Shorts){0};
    UNROLLED (v, BITS / SHORTS)
        ((Shorts *)casual->extra)[v] = (Shorts){0};
    for (int size, number = 1; (size = links_next_group(links, grid->least, &heads, &group));) {
        Cell first = cells_first(&group);
        casual->extra[first] = (int16_t)(size - 2);
        casual->number[first] = (uint8_t)number;
        casual->flooded[number] = group;
        number += number <= MOST_KEPT;
        firsts = cells_or(firsts, cells_of(first));
    }
    Cells own = saved == EMPTY ? NO_CELLS : tiles_of(&position->tiles, grid->planes, saved);
    Rng rng = *stream;
    int count = casual->count = cells_list_fast(&firsts, casual->first);
    for (int i = 0; i < count; i++) {
        Cell first = casual->first[i];
        const SizeEffect *effect =
            &casual->by_size[2 + casual->extra[first] + cells_has(&small.triples, first)];
        casual->salience[i] = rng_unit(&rng) + effect->salience -
                              effect->reluctance[saved != EMPTY && cells_has(&own, first)];
        casual->rough[i] = (float)casual->salience[i];
    }
    *stream = rng;
}

/* The listed group with this first cell. Two steps reach all of a small one. */
ALWAYS_INLINE Cells listed_group(const Casual *casual, const Links *links, Cell first)
{
    if (RARELY(casual->number[first] > MOST_KEPT))
        return links_group(links, first);
    Cells group = cells_of(first);
    links_spread(links, &group);
    links_spread(links, &group);
    return cells_or(group, casual->flooded[casual->number[first]]);
}

/* These two write the numbers of the most salient groups, in order. This one has no branch to guess
 * wrong, but it takes quadratic time, and fails if rounding makes a tie. */
ALWAYS_INLINE bool rank_by_counting(Casual *casual, int *noticed)
{
    int count = casual->count, total = 0, ranks[MOST_COUNTED];
    for (int base = 0; base < count; base += RANKED_TOGETHER) {
        const Floats *own = (const Floats *)&casual->rough[base];
        Ints above[RANKED_TOGETHER / FLOATS] = {{0}};
        for (int other = 0; other < count; other++)
            EACH_VECTOR (v, RANKED_TOGETHER)
                above[v] -= casual->rough[other] > own[v];
        memcpy(&ranks[base], above, sizeof above);
    }
    for (int group = 0; group < count; group++) {
        noticed[ranks[group]] = group;
        total += ranks[group];
    }
    return total == count * (count - 1) / 2;
}

NEVER_INLINE void rank_by_insertion(const Casual *casual, int *noticed)
{
    for (int group = 0; group < casual->count; group++) {
        int at = group < casual->most_noticed ? group : casual->most_noticed;
        for (; at > 0 && casual->salience[noticed[at - 1]] < casual->salience[group]; at--)
            noticed[at] = noticed[at - 1];
        noticed[at] = group;
    }
}

/* The cells that have no neighbour of their symbol. */
NARROW_INLINE Cells single_cells(const Links *links)
{
    Cells singles;
    EACH_PART (i)
        singles.part[i] =
            links->occupied.part[i] & ~(links->up.part[i] | links->up.part[i] << 1 |
                                        links->right.part[i] | cells_part_right(&links->right, i));
    return singles;
}

/* What removing the group on `cell` seems worth, in cells. */
ALWAYS_INLINE double apparent_value(const Casual *casual, const Position *position, int planes,
                                    Cell cell, int saved)
{
    const Grid *grid = position->grid;
    Cells group = listed_group(casual, &position->links, cell);
    Tiles tiles;
    EACH_PLANE (p, planes)
        tiles.plane[p] = position->tiles.plane[p];
    tiles_remove(&tiles, planes, grid->columns_stay, &group);
    Links links;
    tiles_link(&tiles, planes, &links);
    int size = cells_count(&group);
    Cells singles = single_cells(&links);
    double foresight = -cells_count(&singles);
    if (saved == EMPTY) {
        foresight =
            (grid->curve.cell_cost < 0 ? -foresight : foresight) - casual->by_size[size].waste;
    } else {
        Cells own = tiles_of(&tiles, planes, saved), strays = cells_and(singles, own);
        bool is_saved = tiles_symbol(&position->tiles, planes, cell) == saved;
        bool has_cells = cells_any(&own), spends = is_saved & has_cells;
        foresight -= cells_count(&strays) + spends * (8 + 2 * size);
    }
    return casual->by_size[size].value + casual->skill * casual->skill * foresight;
}

/* The best final score of a few random ways to go on after that move. */
NEVER_INLINE double imagined_score(const Casual *casual, const Position *position, Cell cell,
                                   Rng *rng)
{
    int64_t best = INT64_MIN;
    for (int tries = 1 + (int)(4 * casual->skill); tries > 0; tries--) {
        Position imagined = *position;
        imagined.grid = &casual->uncapped;
        Cells group = links_group(&imagined.links, cell);
        position_remove(&imagined, &group, cells_count(&group));
        while (imagined.outcome.end == END_NONE) {
            int size = position_random_group(&imagined, rng, &group);
            position_remove(&imagined, &group, size);
        }
        best = imagined.outcome.score > best ? imagined.outcome.score : best;
    }
    return (double)best;
}

ALWAYS_INLINE Move choose_saving(const Position *position, int planes, int saved,
                                 StrategyContext *context)
{
    Casual *casual = context->state;
    int noticed[MOST_COUNTED] = {0};
    list_groups(casual, position, saved, &context->rng);
    if (casual->count > MOST_COUNTED || !rank_by_counting(casual, noticed))
        rank_by_insertion(casual, noticed);
    double skill = casual->skill, values[MOST_NOTICED], most = -INFINITY;
    double doubt = 0.1 + 2 * (1 - skill) + 12 * skill * (1 - skill);
    int count = casual->count < casual->most_noticed ? casual->count : casual->most_noticed;
    for (int i = 0; i < count; i++) {
        Cell cell = casual->first[noticed[i]];
        double value = doubt * rng_unit(&context->rng);
        if (RARELY(casual->count <= casual->ending))
            value += imagined_score(casual, position, cell, &context->rng);
        else
            value += apparent_value(casual, position, planes, cell, saved);
        values[i] = value;
        most = value > most ? value : most;
    }
    uint64_t best = 0;
    for (int i = 0; i < count; i++)
        best |= (uint64_t)(values[i] >= most) << i;
    return (Move){casual->first[noticed[bits_first(best)]], NO_CELL};
}

/* The usual cases get copies of their own. */
static Move choose(const Position *position, StrategyContext *context)
{
    const Grid *grid = position->grid;
    if (SIDE == 16 && grid->planes == FEW_PLANES && grid->curve.linear)
        return choose_saving(position, FEW_PLANES, EMPTY, context);
    int saved = grid->curve.linear ? EMPTY : position_commonest(position);
    if (SIDE == 16 && grid->planes == FEW_PLANES)
        return choose_saving(position, FEW_PLANES, saved, context);
    return choose_saving(position, grid->planes, saved, context);
}

const Strategy IN_KERNEL(casual) = {
    .name = "casual",
    .about = "A model of a person: notices only some groups, and misjudges their worth.",
    .params = params,
    .proven = true,
    .open = open_casual,
    .choose = choose,
};
