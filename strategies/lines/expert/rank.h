/* Picks the few moves that are worth valuing, from the thousand or so that are legal. */
#pragma once

#include "strategies/lines/expert/best_moves.h"
#include "strategies/lines/expert/move_score.h"

/* Keeps the symbols that are noticed, and returns their number. */
static inline int rank_notice(Cell *cells, int count, const Perception *perception)
{
    Rng rng = *perception->rng;
    int certain = rng_below(&rng, count), kept = 0;
    uint64_t below = (uint64_t)(perception->attention * 0x1p53)
                     << 11; /* as rng_unit() < attention */
    for (int i = 0; i < count; i++) {
        cells[kept] = cells[i];
        kept += (rng_next(&rng) < below) | (i == certain);
    }
    *perception->rng = rng;
    return kept;
}

/* Fills in Ranking.arrive and Ranking.movers, and returns the number of those. */
NEVER_INLINE int rank_movers(Ranking *ranking, const WindowCounts *counts, const Position *position,
                             const float *policy, const Perception *perception)
{
    Cell cells[BITS];
    Cells movable = position_movable(position);
    int count = set_list(&movable, cells);
    if (perception && perception->attention < 1)
        count = rank_notice(cells, count, perception);
    uint32_t moving = 0;
    for (int i = 0; i < count; i++)
        moving |= 1U << counts->symbol[cells[i]];
    /* Whole groups of four vectors may run over the last cell, where nothing is empty. */
    size_t vectors = (size_t)(counts->layout.numbers + BYTES - 1) / BYTES * 4;
    Floats open[BITS / FLOATS];
    for (size_t at = 0; at < vectors; at += 4) {
        uint64_t empty = position->empty.word[at * FLOATS / 64] >> at * FLOATS % 64;
        UNROLLED (v, 4)
            (open + at)[v] = floats_pick(ints_of_bits(empty >> v * FLOATS),
                                         ((Floats *)ranking->base + at)[v], (Floats){0} - INFINITY);
    }
    float top[MAX_SYMBOLS];
    for (; moving; moving &= moving - 1) {
        int symbol = bits_first(moving);
        Floats *arrive = (Floats *)ranking->arrive[symbol], most = (Floats){0} - INFINITY;
        for (size_t at = 0; at < vectors; at += 4)
            UNROLLED (v, 4) {
                Floats sum = (open + at)[v] + ((Floats *)ranking->extra[symbol] + at)[v];
                most = floats_max(most, (arrive + at)[v] = sum);
            }
        top[symbol] = floats_largest(most);
    }
    for (int i = 0; i < count; i++) {
        int from = cells[i], symbol = counts->symbol[from];
        float leave =
            ranking->base[from] + ranking->extra[symbol][from] + policy[ranking->mover[symbol]];
        ranking->movers[i] = (Mover){from, leave, leave + top[symbol]};
    }
    return count;
}

/* The regions are those with the preview in place, which may part what is joined now. */
static inline Cells rank_reachable(const Ranking *ranking, const Position *position, Cell from)
{
    const Grid *grid = position->grid;
    if (grid->free_movement)
        return position->empty;
    Cells reached = cells_of(from);
    reached = cells_and(set_neighbours(grid, &reached), position->empty);
    for (int r = 0; r < ranking->regions.count; r++) {
        const EmptyRegion *region = &ranking->regions.region[r];
        reached = cells_or(reached, cells_if(cells_has(&region->border, from), region->cells));
    }
    bool previewed = ranking->with_preview.outcome.left != position->outcome.left;
    return previewed ? regions_flood(grid, position->empty, reached) : reached;
}

/* Finds the cells that a symbol can reach and whose score is above `least`. If there are any, it
 * sets Ranking.unearned and returns true. */
NEVER_INLINE bool rank_targets(Ranking *ranking, const WindowCounts *counts,
                               const Position *position, const float *policy, Cell from,
                               float least, Cells *targets)
{
    const float *arrive = ranking->arrive[counts->symbol[from]];
    Cells good = rank_reachable(ranking, position, from);
    UNROLL(2)
    for (int i = 0; i < WORDS; i++) {
        uint64_t above = 0;
        UNROLLED (v, 64 / FLOATS)
            above |= ints_mask(((const Floats *)&arrive[64 * i])[v] > least) << v * FLOATS;
        good.word[i] &= above;
    }
    if (!cells_any(good))
        return false;
    *targets = good;
    if (USUAL_LINE && counts->line == USUAL_LINE)
        ranking_find_unearned(ranking, counts, policy, from, USUAL_LINE);
    else
        ranking_find_unearned(ranking, counts, policy, from, counts->line);
    return true;
}

/* Adds a symbol's moves that beat the bar. */
ALWAYS_INLINE void rank_source(Ranking *ranking, const WindowCounts *counts,
                               const Position *position, const float *policy, Mover source,
                               BestMoves *best, bool in_vector)
{
    const float *arrive = ranking->arrive[counts->symbol[source.cell]];
    Cells good;
    if (!rank_targets(ranking, counts, position, policy, source.cell,
                      best_moves_bar(best, in_vector) - source.leave, &good))
        return;
    for (int i = 0; i < WORDS; i++)
        for (uint64_t rest = good.word[i]; rest; rest &= rest - 1) {
            size_t to = 64 * (size_t)i + (size_t)bits_first(rest);
            float gross = source.leave + arrive[to], score = gross - ranking->unearned[to];
            /* A learnt weight may be negative, and then both must beat the bar. */
            if (score <= gross || gross > best_moves_bar(best, in_vector))
                best_moves_add(best, in_vector, (Move){source.cell, (Cell)to}, score);
        }
}

/* The most promising symbols go first, so that the bound soon prunes the rest. */
ALWAYS_INLINE void rank_sources(Ranking *ranking, const WindowCounts *counts,
                                const Position *position, const float *policy, int count,
                                BestMoves best, bool in_vector)
{
    Mover *sources = ranking->movers;
    for (int i = 0; i < MOVERS_AT_ONCE; i++)
        sources[count + i].bound = -INFINITY;
    while (count > 0) {
        int next = 0;
        float bound = -INFINITY;
        for (int at = 0; at < count; at += MOVERS_AT_ONCE)
            UNROLLED (i, MOVERS_AT_ONCE) {
                float other = (sources + at)[i].bound;
                next = other > bound ? at + i : next;
                bound = other > bound ? other : bound;
            }
        if (bound <= best_moves_bar(&best, in_vector))
            break;
        Mover source = sources[next];
        sources[next] = sources[--count];
        sources[count].bound = -INFINITY;
        rank_source(ranking, counts, position, policy, source, &best, in_vector);
    }
    best_moves_close(&best, in_vector);
}

/* Lists at least one legal move, the best first. */
NEVER_INLINE void rank_moves(Ranking *ranking, WindowCounts *counts, const Position *position,
                             const ExpertModel *model, Pruning pruning,
                             const Perception *perception, Choices *choices)
{
    const float *policy = model->net.policy;
    ranking_prepare(ranking, counts, position, model, perception);
    int count = rank_movers(ranking, counts, position, policy, perception);
    if (pruning.most <= FLOATS)
        rank_sources(ranking, counts, position, policy, count, best_moves_open(choices, pruning),
                     true);
    else
        rank_sources(ranking, counts, position, policy, count, best_moves_open(choices, pruning),
                     false);
}
