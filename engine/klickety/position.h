/* The rules of Klickety, written once over sets of cells. */
#pragma once

#include "engine/klickety/rules.h"
#include "engine/klickety/tiles.h"

struct Grid {
    int width, height;
    int symbols; /* the most of any stage */
    int planes;
    int least; /* the smallest group that can be removed */
    bool columns_stay, has_stages;
    uint32_t max_turns;
    const atomic_int *halt; /* see Engine.watch; may be NULL */
    Rules rules;
    PointsCurve curve;
    int points[BITS + 1], most_points[BITS + 1]; /* see klickety_tabulate_points */
    /* By cells left: klickety_end_bonus, and the most that it gives for 1 to so many cells. */
    int end_bonus[BITS + 1], best_stuck_bonus[BITS + 1];
};

struct Position {
    Outcome outcome;
    const Grid *grid;
    Links links;
    Tiles tiles;
};

/* The `random` baseline. Engine.play_out knows it, and then finds each group only once. */
Move IN_KERNEL(choose_at_random)(const Position *position, StrategyContext *context);

/* A group's move names its first cell: the lowest of its leftmost column. */
ALWAYS_INLINE Move group_move(const Cells *group)
{
    return (Move){cells_first(group), NO_CELL};
}

static inline Spot grid_spot(const Grid *grid, Cell cell)
{
    return (Spot){grid->height - 1 - cell % SIDE, cell / SIDE};
}

static inline int grid_count(const Grid *grid, const Tiles *tiles, int symbol)
{
    Cells cells = tiles_of(tiles, grid->planes, symbol);
    return cells_count(&cells);
}

/* Removes the group of an occupied cell, and returns it. */
static inline Cells grid_play(const Grid *grid, Tiles *tiles, Cell cell)
{
    Links links;
    tiles_link(tiles, grid->planes, &links);
    Cells group = links_group(&links, cell);
    tiles_remove(tiles, grid->planes, grid->columns_stay, &group);
    return group;
}

/* The bonuses and the penalty of a board that ends with these `left` tiles. */
static inline int64_t grid_closing_points(const Grid *grid, const Tiles *tiles, int left)
{
    int64_t points = grid->end_bonus[left];
    if (grid->rules.value[KLICKETY_PENALTY] != PENALTY_NONE)
        for (int symbol = 0; symbol < grid->symbols; symbol++)
            points -= klickety_penalty(&grid->rules, grid_count(grid, tiles, symbol));
    return points;
}

/* The symbol with the most cells; of several, the lowest. */
static inline int position_commonest(const Position *position)
{
    int commonest = 0, most = 0;
    for (int symbol = 0; symbol < position->grid->symbols; symbol++) {
        int count = grid_count(position->grid, &position->tiles, symbol);
        if (count > most) {
            most = count;
            commonest = symbol;
        }
    }
    return commonest;
}

/* After the tiles have changed: links them, and ends the game if the board is over. Only the
 * Engine goes on from there to another stage, so a search sees one board. */
ALWAYS_INLINE void position_settle(Position *position)
{
    const Grid *grid = position->grid;
    Outcome *outcome = &position->outcome;
    tiles_link(&position->tiles, grid->planes, &position->links);
    bool open = links_have_group(&position->links, grid->least);
    if (RARELY(!open || outcome->turns >= grid->max_turns)) {
        outcome->end = open ? END_CAP : outcome->left ? END_STUCK : END_CLEARED;
        if (!open)
            outcome->score += grid_closing_points(grid, &position->tiles, outcome->left);
    }
}

/* Plays a group of `count` cells. */
ALWAYS_INLINE void position_remove(Position *position, const Cells *group, int count)
{
    Outcome *outcome = &position->outcome;
    outcome->turns++;
    outcome->moves++;
    outcome->score += position->grid->points[count];
    outcome->left -= count;
    tiles_remove(&position->tiles, position->grid->planes, position->grid->columns_stay, group);
    position_settle(position);
}

/* A uniform group, and its size. The game must not be over. */
ALWAYS_INLINE int position_random_group(const Position *position, Rng *rng, Cells *group)
{
    int least = position->grid->least;
    *group = NO_CELLS;
    return links_random_group(&position->links, least, links_heads(&position->links, least), rng,
                              group);
}

/* The same, but a group of the `tabu` symbol only when there is no other. */
ALWAYS_INLINE int position_tabu_group(const Position *position, int tabu, Rng *rng, Cells *group)
{
    const Grid *grid = position->grid;
    Cells heads = links_heads(&position->links, grid->least);
    Cells allowed = cells_without(heads, tiles_of(&position->tiles, grid->planes, tabu));
    *group = NO_CELLS;
    int count = links_random_group(&position->links, grid->least, allowed, rng, group);
    return count ? count : position_random_group(position, rng, group);
}
