/* The cells to which one symbol may move, less those that its scores rule out. */
#pragma once

#include "strategies/lines/expert/move_score.h"

/* The regions are those with the preview in place, which may part what is joined now. So this
 * grows the main one into Ranking.main. */
static inline void rank_find_main(Ranking *ranking, const Position *position)
{
    const Grid *grid = position->grid;
    ranking->main = ranking->regions.region[0]->cells;
    if (!grid->free_movement && ranking->with_preview.outcome.left != position->outcome.left)
        ranking->main = regions_flood(grid, position->empty, ranking->main);
}

static inline Cells rank_reachable(const Ranking *ranking, const Position *position, Cell from)
{
    const Grid *grid = position->grid;
    if (grid->free_movement)
        return position->empty;
    Cells beside = cells_of(from);
    beside = cells_and(set_neighbours(grid, &beside), position->empty);
    Cells main = cells_if(cells_meet(beside, ranking->main), ranking->main);
    return regions_flood(grid, position->empty, cells_or(beside, main));
}

/* A bit for each of BYTES scores that is above `least` once `added` is added. */
ALWAYS_INLINE uint64_t rank_above(const float *scores, float added, float least)
{
    Ints above[4];
    UNROLLED (v, 4)
        above[v] = added + ((const Floats *)scores)[v] > least;
    return ints_mask_of_four(above);
}

/* The same for the cells of word i, as far as Layout.numbers. */
ALWAYS_INLINE uint64_t rank_above_in_word(const float *scores, int i, int numbers, float added,
                                          float least)
{
    uint64_t above = 0;
    UNROLLED (v, 64 / BYTES)
        if (i < WORDS - 1 || 64 * i + v * BYTES < numbers)
            above |= rank_above(&scores[64 * i + v * BYTES], added, least) << v * BYTES;
    return above;
}

/* Finds the cells that a symbol can reach and whose score is above `least`. If there are any, it
 * sets Ranking.unearned and returns true. */
NEVER_INLINE bool rank_targets(Ranking *ranking, const WindowCounts *counts,
                               const Position *position, const float *policy, Cell from,
                               float least, Cells *targets)
{
    const float *arrive = ranking->extra[counts->symbol[from]];
    Cells good = rank_reachable(ranking, position, from);
    UNROLL(2)
    for (int i = 0; i < WORDS; i++)
        good.word[i] &= rank_above_in_word(arrive, i, counts->layout.numbers, -0.0F, least);
    if (!cells_any(good))
        return false;
    *targets = good;
    if (is_usual_line(counts->line))
        ranking_find_unearned(ranking, counts, policy, from, USUAL_LINE);
    else
        ranking_find_unearned(ranking, counts, policy, from, counts->line);
    return true;
}

/* The first symbol has no bar to beat. This drops those of its targets that `most` others outdo, as
 * far as the best scores of the lanes show. `most` is at most FLOATS. */
NEVER_INLINE void rank_drop_outdone(const Ranking *ranking, const float *arrive, float leave,
                                    int most, Cells *targets, int numbers)
{
    VECTOR_ALIGNED float scores[BITS];
    Floats best = floats_of(-INFINITY), least = {0};
    for (size_t at = 0; at < (size_t)numbers; at += 4 * FLOATS) {
        uint64_t wanted = targets->word[at / 64] >> at % 64;
        UNROLLED (v, 4) {
            Floats unearned = ((const Floats *)&ranking->unearned[at])[v];
            Floats score = leave + ((const Floats *)&arrive[at])[v] - unearned;
            Ints target = ints_of_bits(wanted >> v * FLOATS);
            ((Floats *)&scores[at])[v] = score;
            best = floats_max(best, floats_pick(target, score, best));
            least = floats_min(least, (Floats)((Ints)unearned & target));
        }
    }
    if (ints_mask(least < 0)) /* Then the order of the moves matters: see rank_source. */
        return;
    Ints as_good = {0};
    UNROLLED (lane, FLOATS)
        as_good -= floats_lane(best, lane) >= best;
    float bar = floats_largest(floats_pick(as_good >= most, best, floats_of(-INFINITY)));
    for (size_t at = 0; at < (size_t)numbers; at += BYTES) {
        Ints below[4];
        UNROLLED (v, 4)
            below[v] = ((const Floats *)&scores[at])[v] < bar;
        targets->word[at / 64] &= ~(ints_mask_of_four(below) << at % 64);
    }
}
