/* Finds the few moves that gain most. In each region of empty cells it pairs each symbol's two
 * best sources with its two best destinations. */
#pragma once

#include "engine/lines/halves.h"
#include "strategies/lines/bfs/overlap.h"

enum {
    FINALISTS = 6,
    FINALIST_ROOM = 8, /* a whole number of vectors */
    TRIES = 3,         /* moves of each symbol in a region */
    MOST_REGIONS = 8,  /* or the cost would grow with the square of the cells */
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
    BestTwo best = {0};
    const Words(*lane_of)[GROUP_PARTS] = gains->lane_of[group];
    EACH_CELL (cell, sources) {
        const Words *lane = opaque(lane_of[(uint8_t)position->padded[MARGIN + cell]]);
        EACH_GROUP_PART (p)
            best_two_add(&best, p, lane[p] & gains->cell[cell][CHANGE]);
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
        Words is_first = (Words)(((best.first[p] ^ harmless) & (Rank)CELL_MASK << TO_SHIFT) == 0);
        best_two_add(&best, p, harmless & ~is_first);
        best.first[p] &= ARRIVING_BITS;
        best.second[p] &= ARRIVING_BITS;
    }
    return best;
}

/* The moves of a group's symbols in one region: the best source to the best destination, the second
 * source there, and the best source to the second destination. */
typedef struct {
    union {
        Words part[TRIES][GROUP_PARTS];
        Rank of[TRIES * GROUP];
    } rank, corrected; /* for overlap */
    unsigned hopeful;  /* a bit for each symbol whose best move beats the last finalist */
} GroupMoves;

ALWAYS_INLINE void finalists_find_overlaps(GroupMoves *moves, const Gains *gains,
                                           const Windows *windows, const Grid *grid)
{
    Overlap list[TRIES * GROUP + 1], *end = list;
    for (uint64_t rest = moves->hopeful; rest; rest &= rest - 1) {
        size_t symbol = (size_t)bits_first(rest);
        const Rank *rank = &moves->rank.of[symbol];
        uint64_t from = gains->cell[rank_move(rank[0]).from][WITHIN];
        uint64_t to = gains->cell[rank_move(rank[0]).to][WITHIN];
        uint64_t shared[TRIES] = {from & to, to & gains->cell[rank_move(rank[GROUP]).from][WITHIN],
                                  from & gains->cell[rank_move(rank[2 * GROUP]).to][WITHIN]};
        UNROLL(3)
        for (size_t i = 0; i < TRIES; i++) {
            *end = (Overlap){shared[i], rank[i * GROUP], &moves->corrected.of[i * GROUP + symbol]};
            end += shared[i] != 0;
        }
    }
    end->shared = 0;
    overlaps_correct(list, gains, windows, grid);
}

/* A move is corrected for overlap only if it would be a finalist without that, so the order in
 * which moves are considered is part of the strategy. */
ALWAYS_INLINE void finalists_consider(Finalists *finalists, const GroupMoves *moves)
{
    Words best[FINALISTS]; /* each in all the lanes of a vector, whose maximum takes no branch */
    UNROLL(6)
    for (int f = 0; f < FINALISTS; f++)
        best[f] = words_of(finalists->rank[f]);
    for (unsigned rest = moves->hopeful; rest; rest &= rest - 1) {
        size_t symbol = (size_t)bits_first(rest);
        UNROLL(3)
        for (size_t i = 0; i < TRIES; i++) {
            Words rank =
                words_of(moves->corrected.of[i * GROUP + symbol]) &
                words_above(words_of(moves->rank.of[i * GROUP + symbol]), best[FINALISTS - 1]);
            UNROLL(6)
            for (int f = FINALISTS - 1; f > 0; f--)
                best[f] = words_max(best[f], words_min(best[f - 1], rank));
            best[0] = words_max(best[0], rank);
        }
    }
    UNROLL(6)
    for (int f = 0; f < FINALISTS; f++)
        finalists->rank[f] = best[f][0];
}

/* Considers the moves of the symbols of a group, within one region. */
ALWAYS_INLINE void finalists_of_group(Finalists *finalists, Gains *gains, const Windows *windows,
                                      const Position *position, int group, const Cells *sources,
                                      const Cells *destinations)
{
    BestTwo leave = best_sources(gains, position, group, sources);
    BestTwo arrive = best_destinations(gains, group, destinations);
    GroupMoves moves;
    Words last = words_of(finalists->rank[FINALISTS - 1]);
    moves.hopeful = 0;
    EACH_GROUP_PART (p) {
        moves.rank.part[0][p] = leave.first[p] + arrive.first[p];
        moves.rank.part[1][p] = leave.second[p] + arrive.first[p];
        moves.rank.part[2][p] = leave.first[p] + arrive.second[p];
        moves.hopeful |= words_greater(moves.rank.part[0][p], last) << p * WORD_LANES;
    }
    if (!moves.hopeful)
        return;
    EACH_GROUP_PART (p) {
        UNROLL(3)
        for (int i = 0; i < TRIES; i++)
            moves.corrected.part[i][p] = moves.rank.part[i][p];
    }
    finalists_find_overlaps(&moves, gains, windows, position->grid);
    finalists_consider(finalists, &moves);
}

/* Sets the region of an empty cell, and returns the symbols that can move into it. */
ALWAYS_INLINE Cells finalists_region(const Position *position, Cell cell, Cells *region)
{
    const Grid *grid = position->grid;
#ifdef HAS_HALVES
    if (halves_fit(grid) && !grid->free_movement) {
        Halves stride = (Halves){0} + (uint64_t)grid->stride, empty = halves_load(&position->empty);
        Halves reached = halves_flood(halves_of(cell), empty, stride, 4);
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
    /* The middle cell is likely in a large region. After that one, covered cells come first.
     * Each region is flooded a turn early, so that the loops over the one before hide the wait. */
    Cells next,
        next_sources = finalists_region(position, cells_select(rest, cells_count(rest) / 2), &next);
    for (int i = 1, more = 1; more; i++) {
        Cells region = next, sources = next_sources;
        rest = cells_without(rest, region);
        more = i < MOST_REGIONS && cells_any(rest);
        if (more) {
            Cells pool = cells_prefer(cells_and(rest, covered), rest);
            next_sources =
                finalists_region(position, cells_select(pool, cells_count(pool) / 2), &next);
        }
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
