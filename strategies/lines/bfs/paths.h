/* What each finalist does to paths: the cells that it leaves walled off from the main region, the
 * symbols stranded outside it, and the goals out of reach. Each finalist has a vector lane. */
#pragma once

#include "engine/lines/lanes.h"
#include "strategies/lines/bfs/finalists.h"

enum {
    WALLED_CELL_COST = LINE_WORTH / 100,
    STRANDED_SYMBOL_COST = LINE_WORTH / 500,
    FINALIST_PARTS = (FINALISTS + WORD_LANES - 1) / WORD_LANES,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare the names */
#if KERNEL_WIDTH <= 3
#define EACH_FINALIST(f) _Pragma("GCC unroll 6") for (unsigned f = 0; (f) < FINALISTS; (f)++)
#else
#define EACH_FINALIST(f) for (unsigned f = 0; (f) < FINALISTS; (f)++)
#endif
#define EACH_FINALIST_PART(p) _Pragma("GCC unroll 3") for (int p = 0; (p) < FINALIST_PARTS; (p)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The grid after each finalist's move. */
typedef struct {
    CellLanes empty[FINALIST_PARTS], main[FINALIST_PARTS];
    int size[FINALISTS]; /* of the main region */
} PathsAfter;

ALWAYS_INLINE Cells paths_get(const CellLanes *sets, unsigned finalist)
{
    return lanes_get(&sets[finalist / WORD_LANES], (int)(finalist % WORD_LANES));
}

ALWAYS_INLINE void paths_flood(const Grid *grid, const CellLanes *open, CellLanes *restrict reached)
{
    Words stride = words_of((uint64_t)grid->stride), grown;
#ifdef HAS_HALVES
    _Static_assert(FINALISTS == 6, "halves_flood_six");
    if (halves_fit(grid)) {
        halves_flood_six(stride, open, reached);
        return;
    }
#endif
    do {
        grown = (Words){0};
        EACH_FINALIST_PART (p)
            grown |= lanes_spread(stride, &open[p], &reached[p]);
    } while (words_any(grown));
}

/* Where the main region holds under half of the `room`, floods from the middle cell of the rest
 * too, and keeps the larger. */
NEVER_INLINE void paths_try_other_region(PathsAfter *after, const Grid *grid, int room)
{
    CellLanes other[FINALIST_PARTS] = {0};
    for (unsigned f = 0; f < FINALISTS; f++) {
        if (2 * after->size[f] >= room)
            continue;
        Cells rest = cells_without(paths_get(after->empty, f), paths_get(after->main, f));
        Cell cell = cells_select(rest, (room - after->size[f]) / 2);
        other[f / WORD_LANES].word[cell >> 6][f % WORD_LANES] = UINT64_C(1) << (cell & 63);
    }
    paths_flood(grid, after->empty, other);
    for (unsigned f = 0; f < FINALISTS; f++) {
        int size = cells_count(paths_get(other, f));
        if (size <= after->size[f])
            continue;
        after->size[f] = size;
        EACH_LANE_WORD (i)
            after->main[f / WORD_LANES].word[i][f % WORD_LANES] =
                other[f / WORD_LANES].word[i][f % WORD_LANES];
    }
}

/* Makes the moves, and seeds each new main region with the middle cell of what is left of the old
 * one: one of two cells, by where the symbol arrives. If nothing is left, it is the source. */
ALWAYS_INLINE void paths_make_moves(PathsAfter *after, const Position *position,
                                    const Finalists *finalists)
{
    int size = finalists->main_size;
    Words lower = words_of((uint64_t)cells_select(finalists->main, (size - 1) / 2));
    Words upper = words_of((uint64_t)cells_select(finalists->main, size > 1 ? (size + 1) / 2 : 0));
    EACH_FINALIST_PART (p) {
        Words ranks = ((const Words *)finalists->rank)[p], inside = {0};
        ranks = words_pick((Words)(ranks == NO_RANK), words_of(finalists->rank[0]), ranks);
        Words from = RANK_CELL(ranks, FROM_SHIFT), to = RANK_CELL(ranks, TO_SHIFT);
        EACH_LANE_WORD (i) {
            after->empty[p].word[i] =
                position->empty.word[i] ^ lanes_bit(from, i) ^ lanes_bit(to, i);
            inside |= finalists->main.word[i] & lanes_bit(to, i);
        }
        Words untouched = (Words)(inside == 0);
        Words seed = words_pick((Words)((SignedWords)to > (SignedWords)lower), lower, upper);
        if (size == 1)
            seed = words_pick(untouched, seed, from);
        EACH_LANE_WORD (i)
            after->main[p].word[i] = lanes_bit(seed, i) | (finalists->main.word[i] & untouched);
    }
}

ALWAYS_INLINE void paths_find(PathsAfter *after, const Position *position,
                              const Finalists *finalists)
{
    const Grid *grid = position->grid;
    paths_make_moves(after, position, finalists);
    paths_flood(grid, after->empty, after->main);
    int room = grid->cells - position->outcome.left, least = room;
    EACH_FINALIST (f) {
        after->size[f] = cells_count(paths_get(after->main, f));
        least = after->size[f] < least ? after->size[f] : least;
    }
    if (2 * least < room)
        paths_try_other_region(after, grid, room);
}

/* Adds to `cost` where a gap of the goal is walled off, or no spare leader can move. */
ALWAYS_INLINE void paths_charge_goal(Words *cost, const PathsAfter *after, const CellLanes *movers,
                                     const Position *position, const Gains *gains,
                                     const LiveWindow *goal)
{
    Cells cells =
        WORDS <= 2 ? gains->cells_of[goal->number] : windows_cells(position->grid, goal->number);
    Cells spare = cells_without(position->of[goal->leader], cells);
    EACH_FINALIST_PART (p) {
        Words able = {0}, walled = {0};
        EACH_LANE_WORD (i) {
            able |= spare.word[i] & movers[p].word[i];
            walled |= cells.word[i] & after->empty[p].word[i] & ~after->main[p].word[i];
        }
        cost[p] += (uint64_t)(goal->value->worth * 3 / 2) & (Words)((able == 0) | (walled != 0));
    }
}

/* The finalist that keeps the most of its gain; of several, the first. */
NEVER_INLINE Move paths_best(const Position *position, const Finalists *finalists,
                             const Gains *gains)
{
    const Grid *grid = position->grid;
    PathsAfter after;
    paths_find(&after, position, finalists);
    CellLanes movers[FINALIST_PARTS]; /* the symbols that can move into the main region */
    EACH_FINALIST_PART (p)
        EACH_LANE_WORD (i)
            movers[p].word[i] =
                grid->all.word[i] & ~after.empty[p].word[i] &
                lanes_neighbours(&after.main[p], i, words_of((uint64_t)grid->stride));
    Words cost[FINALIST_PARTS] = {0};
    for (int i = 0; i < gains->goals; i++)
        paths_charge_goal(cost, &after, movers, position, gains, gains->goal[i]);
    /* All have as many empty cells and symbols, so those in reach are counted, not the rest. */
    uint64_t most = 0;
    EACH_FINALIST (f) {
        int in_reach = WALLED_CELL_COST * after.size[f] +
                       STRANDED_SYMBOL_COST * cells_count(paths_get(movers, f));
        uint64_t value = (finalists->rank[f] >> GAIN_SHIFT) + (uint64_t)in_reach -
                         cost[f / WORD_LANES][f % WORD_LANES];
        value = value * FINALIST_ROOM + (FINALIST_ROOM - 1 - f);
        most = value > most ? value : most;
    }
    return rank_move(finalists->rank[~most % FINALIST_ROOM]);
}
