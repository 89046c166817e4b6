/* Finds the few moves that gain most. In each region of empty cells it pairs each symbol's two
 * best sources with its two best destinations. */
#pragma once

#include "engine/lines/halves.h"
#include "strategies/lines/bfs/gains.h"

enum {
    FINALISTS = 6,
    FINALIST_ROOM = 8, /* a whole number of vectors */
    MOST_REGIONS = 8,  /* or the cost would grow with the square of the cells */
    GROUP_PARTS = GROUP / WORD_LANES,
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_GROUP_PART(p) _Pragma("GCC unroll 4") for (int p = 0; (p) < GROUP_PARTS; (p)++)

typedef struct {
    _Alignas(64) Rank rank[FINALIST_ROOM]; /* the best first; NO_RANK where there are too few */
    Cells main;                            /* the largest region that was looked at */
    int main_size;
} Finalists;

/* The two greatest ranks so far, for each symbol of a group. */
typedef struct {
    Words first[GROUP_PARTS], second[GROUP_PARTS];
} BestTwo;

ALWAYS_INLINE void best_two_add(BestTwo *best, int part, Words ranks)
{
    best->second[part] = words_max(best->second[part], words_min(best->first[part], ranks));
    best->first[part] = words_max(best->first[part], ranks);
}

ALWAYS_INLINE BestTwo best_sources(const Gains *gains, const Position *position, int group,
                                   const Cells *sources)
{
    /* One word in the middle is set, so that a vector read from it picks one lane. */
    static const uint64_t pick[2 * GROUPS * GROUP] = {[GROUPS * GROUP] = LEAVING_BITS};
    BestTwo best = {0};
    EACH_CELL (cell, sources) {
        const uint64_t *own = &pick[(GROUPS + group) * GROUP] - position->padded[MARGIN + cell];
        EACH_GROUP_PART (p) {
            Words lane;
            memcpy(&lane, own + p * WORD_LANES, sizeof lane);
            best_two_add(&best, p, lane & gains->cell[cell][CHANGE]);
        }
    }
    return best;
}

/* A symbol may go to the cells of windows that it leads, and to the one where it blocks least.
 * This uses up the cells' bonuses. */
ALWAYS_INLINE BestTwo best_destinations(Gains *gains, int group, const Cells *destinations)
{
    BestTwo best = {0};
    Words harmless = {0};
    EACH_CELL (cell, destinations) {
        Words change = words_of(gains->cell[cell][CHANGE]);
        Words *bonus = (Words *)gains->bonus[group][cell];
        harmless = words_max(harmless, change);
        EACH_GROUP_PART (p) {
            best_two_add(&best, p, (change + bonus[p]) & ~(Words)(bonus[p] == 0));
            bonus[p] = (Words){0};
        }
    }
    EACH_GROUP_PART (p) {
        /* If the symbol has a bonus there, the cell is first already, or this changes nothing. */
        Words is_first = (Words)(((best.first[p] ^ harmless) & (Rank)LAST_CELL << TO_SHIFT) == 0);
        best_two_add(&best, p, harmless & ~is_first);
        best.first[p] &= ARRIVING_BITS;
        best.second[p] &= ARRIVING_BITS;
    }
    return best;
}

/* The finalists so far, each in all the lanes of a vector, whose maximum takes no branch. */
typedef struct {
    Words rank[FINALISTS];
} FinalistLanes;

/* A move is corrected for overlap only if it would be a finalist without that, so the order in
 * which moves are considered is part of the strategy. */
ALWAYS_INLINE void finalists_consider(FinalistLanes *best, const Gains *gains,
                                      const Windows *windows, const Grid *grid, const Rank *rank,
                                      Rank bar)
{
    Words ranks = words_of(*rank);
    /* A move that lacks a half names cells beyond the grid. */
    Move move = rank_move(*rank);
    uint64_t shared = gains->cell[(unsigned)move.from % BITS][WITHIN] &
                      gains->cell[(unsigned)move.to % BITS][WITHIN];
    if (shared && *rank > bar) {
        Words counts = (Words)((SignedWords)ranks > (SignedWords)best->rank[FINALISTS - 1]);
        ranks -= counts & gains_overlap(gains, windows, grid, move, shared);
    }
    UNROLL(6)
    for (int f = FINALISTS - 1; f > 0; f--)
        best->rank[f] = words_max(best->rank[f], words_min(best->rank[f - 1], ranks));
    best->rank[0] = words_max(best->rank[0], ranks);
}

/* Considers three moves of each symbol in the group, within one region. */
ALWAYS_INLINE void finalists_of_group(Finalists *finalists, Gains *gains, const Windows *windows,
                                      const Position *position, int group, const Cells *sources,
                                      const Cells *destinations)
{
    BestTwo leave = best_sources(gains, position, group, sources);
    BestTwo arrive = best_destinations(gains, group, destinations);
    union {
        Words part[GROUP_PARTS];
        Rank of[GROUP];
    } moves[3];
    Words last = words_of(finalists->rank[FINALISTS - 1]);
    unsigned hopeful = 0;
    EACH_GROUP_PART (p) {
        moves[0].part[p] = leave.first[p] + arrive.first[p];
        moves[1].part[p] = leave.second[p] + arrive.first[p];
        moves[2].part[p] = leave.first[p] + arrive.second[p];
        hopeful |= words_greater(moves[0].part[p], last) << p * WORD_LANES;
    }
    if (!hopeful)
        return;
    FinalistLanes best;
    UNROLL(6)
    for (int f = 0; f < FINALISTS; f++)
        best.rank[f] = words_of(finalists->rank[f]);
    for (; hopeful; hopeful &= hopeful - 1) {
        UNROLL(3)
        for (int i = 0; i < 3; i++)
            finalists_consider(&best, gains, windows, position->grid,
                               &moves[i].of[bits_first(hopeful)], last[0]);
    }
    UNROLL(6)
    for (int f = 0; f < FINALISTS; f++)
        finalists->rank[f] = best.rank[f][0];
}

/* Sets the region of an empty cell, and returns the symbols that can move into it. */
ALWAYS_INLINE Cells finalists_region(const Position *position, Cell cell, Cells *region)
{
    const Grid *grid = position->grid;
#ifdef HAS_HALVES
    if (halves_fit(grid) && !grid->free_movement) {
        Halves stride = (Halves){0} + (uint64_t)grid->stride, empty = halves_from(position->empty);
        Halves reached = halves_of(cell), before;
        do {
            UNROLL(4)
            for (int i = 0; i < 4; i++)
                reached = halves_spread(before = reached, empty, stride);
        } while (halves_any(before ^ reached));
        *region = halves_cells(reached);
        return cells_and(halves_cells(halves_beside(reached, stride) | reached << 1),
                         position_occupied(position));
    }
#endif
    *region = cells_of(cell);
    return grid_complete_region(grid, position->empty, region);
}

NEVER_INLINE void finalists_find(Finalists *restrict finalists, Gains *restrict gains,
                                 const Windows *windows, const Position *position)
{
    const Grid *grid = position->grid;
    for (int i = 0; i < FINALIST_ROOM; i++)
        finalists->rank[i] = NO_RANK;
    Cells rest = position->empty;
    Cells covered = windows_covered(windows, grid);
    /* Wide grids have several groups, and each need only look at its own symbols. */
    Cells of_group[GROUPS];
    for (int symbol = 0; WORDS > 3 && symbol < grid->symbols; symbol++)
        of_group[symbol / GROUP] = symbol % GROUP
                                       ? cells_or(of_group[symbol / GROUP], position->of[symbol])
                                       : position->of[symbol];
    finalists->main_size = 0;
    for (int i = 0; i < MOST_REGIONS && cells_any(rest); i++) {
        /* The middle cell is likely in a large region. After that one, covered cells come first. */
        Cells pool = i == 0 ? rest : cells_prefer(cells_and(rest, covered), rest);
        Cells region;
        Cells sources =
            finalists_region(position, cells_select(pool, cells_count(pool) / 2), &region);
        rest = cells_without(rest, region);
        int size = cells_count(region);
        if (size > finalists->main_size)
            finalists->main = region, finalists->main_size = size;
        /* Of the cells in no live window, only the first can be chosen. */
        Cells destinations =
            cells_or(cells_and(region, covered), cells_lowest(cells_without(region, covered)));
        for (int group = 0; group * GROUP < grid->symbols; group++) {
            Cells own = WORDS > 3 ? cells_and(sources, of_group[group]) : sources;
            finalists_of_group(finalists, gains, windows, position, group, &own, &destinations);
        }
    }
    /* Regions that were not looked at still have their bonuses. */
    rest = cells_and(rest, covered);
    for (int group = 0; cells_any(rest) && group * GROUP < grid->symbols; group++)
        EACH_CELL (cell, &rest)
            memset(gains->bonus[group][cell], 0, sizeof gains->bonus[group][cell]);
}
