/* Picks the few moves that are worth valuing, from the thousand or so that are legal. */
#pragma once

#include "strategies/lines/expert/best_moves.h"
#include "strategies/lines/expert/targets.h"

/* Lists the symbols that are noticed, and returns their number. One is drawn for certain. Then each
 * in turn takes a random number, and is noticed if rng_unit would be below the attention. */
static inline int rank_notice(const Cells *movable, Cell *cells, const Perception *perception)
{
    Rng *rng = perception->rng;
    int count = set_count(movable), certain = rng_below(rng, count), kept = 0;
    Words below = words_of((uint64_t)(int64_t)(perception->attention * 0x1p53)), states;
    for (int lane = 0; lane < WORD_LANES; lane++)
        states[lane] = rng->state + (uint64_t)lane * RNG_STEP;
    for (int start = 0; start < count; start += 64) {
        int size = at_most(count - start, 64);
        uint64_t noticed = (uint64_t)(certain / 64 == start / 64) << certain % 64;
        for (int at = 0; at < size; at += WORD_LANES, states += WORD_LANES * RNG_STEP)
            noticed |= (uint64_t)words_greater(below, words_next(states) >> 11) << at;
        for (noticed &= ~UINT64_C(0) >> (64 - size); noticed; noticed &= noticed - 1)
            cells[kept++] = cells_select_stored(movable, start + bits_first(noticed));
    }
    rng->state += (uint64_t)count * RNG_STEP;
    return kept;
}

/* A number that orders as the score does. */
static inline uint32_t rank_order(float score)
{
    uint32_t bits;
    score += 0; /* which makes -0 equal to 0 */
    memcpy(&bits, &score, sizeof bits);
    return bits ^ (-(bits >> 31) | UINT32_C(1) << 31);
}

/* About the most that a mover can score, and its place in the list: the first of equals is
 * greatest. */
static inline uint64_t rank_bound(uint32_t order, int place)
{
    return (uint64_t)order << 32 | ~(uint32_t)place;
}

/* Fills in Ranking.movers and Ranking.bounds, and returns their number. */
NEVER_INLINE int rank_movers(Ranking *ranking, const WindowCounts *counts, const Position *position,
                             const float *policy, const Perception *perception)
{
    Cell cells[BITS];
    Cells movable = position_movable(position);
    int count = perception && perception->attention < 1 ? rank_notice(&movable, cells, perception)
                                                        : set_list(&movable, cells);
    uint32_t moving = 0;
    for (int i = 0; i < count; i++) {
        int from = cells[i], symbol = counts->symbol[from];
        float leave = ranking->base[from] + ranking->extra[symbol][from];
        ranking->movers[i] = (Mover){from, leave + policy[ranking->mover[symbol]]};
        moving |= 1U << symbol;
    }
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
        Floats *arrive = (Floats *)ranking->extra[symbol], most = (Floats){0} - INFINITY;
        for (size_t at = 0; at < vectors; at += 4)
            UNROLLED (v, 4) {
                Floats sum = (open + at)[v] + (arrive + at)[v];
                most = floats_max(most, (arrive + at)[v] = sum);
            }
        top[symbol] = floats_largest(most);
    }
    for (int i = 0; i < count; i++) {
        Mover mover = ranking->movers[i];
        ranking->bounds[i] =
            rank_bound(rank_order(mover.leave + top[counts->symbol[mover.cell]]), i);
    }
    return count;
}

/* Adds a symbol's moves that beat the bar. */
ALWAYS_INLINE void rank_source(Ranking *ranking, const WindowCounts *counts,
                               const Position *position, const float *policy, Mover source,
                               BestMoves *best, int vectors)
{
    const float *arrive = ranking->extra[counts->symbol[source.cell]];
    Cells good;
    if (!rank_targets(ranking, counts, position, policy, source.cell,
                      best_moves_bar(best, vectors) - source.leave, &good))
        return;
    if (vectors == 1 && best->top[0] == -INFINITY)
        rank_drop_outdone(ranking, arrive, source.leave, best->pruning.most, &good,
                          counts->layout.numbers);
    for (int i = 0; i < WORDS; i++) {
        uint64_t rest = good.word[i];
        if (WORDS > 2 && i > 0 && rest) /* The bar has risen. */
            rest &= rank_above_in_word(arrive, i, counts->layout.numbers, source.leave,
                                       best_moves_bar(best, vectors));
        for (; rest; rest &= rest - 1) {
            size_t to = 64 * (size_t)i + (size_t)bits_first(rest);
            float gross = source.leave + arrive[to], score = gross - ranking->unearned[to];
            /* A learnt weight may be negative, and then both must beat the bar. */
            if (score <= gross || gross > best_moves_bar(best, vectors))
                best_moves_add(best, vectors, (Move){source.cell, (Cell)to}, score);
        }
    }
}

/* The most promising symbols go first, so that the bound soon prunes the rest. */
ALWAYS_INLINE void rank_sources(Ranking *ranking, const WindowCounts *counts,
                                const Position *position, const float *policy, int count,
                                BestMoves best, int vectors)
{
    Mover *sources = ranking->movers;
    uint64_t *bounds = ranking->bounds;
    UNROLLED (i, MOVERS_AT_ONCE)
        bounds[count + i] = 0;
    for (size_t listed = (size_t)count; count > 0;) {
        uint64_t most[2] = {0, 0};
        for (size_t at = 0; at < listed; at += MOVERS_AT_ONCE)
            UNROLLED (i, MOVERS_AT_ONCE)
                most[i % 2] = (bounds + at)[i] > most[i % 2] ? (bounds + at)[i] : most[i % 2];
        uint64_t bound = most[0] > most[1] ? most[0] : most[1];
        if (bound >> 32 <= rank_order(best_moves_bar(&best, vectors)))
            break;
        int next = (int)~(uint32_t)bound;
        Mover source = sources[next];
        sources[next] = sources[--count];
        bounds[next] = rank_bound((uint32_t)(bounds[count] >> 32), next);
        bounds[count] = 0;
        rank_source(ranking, counts, position, policy, source, &best, vectors);
    }
    best_moves_close(&best, vectors);
}

/* Lists at least one legal move, the best first. */
NEVER_INLINE void rank_moves(Ranking *ranking, WindowCounts *counts, const Position *position,
                             const ExpertModel *model, Pruning pruning,
                             const Perception *perception, Choices *choices)
{
    const float *policy = model->net.policy;
    ranking_prepare(ranking, counts, position, model, perception);
    rank_find_main(ranking, position);
    int count = rank_movers(ranking, counts, position, policy, perception);
    BestMoves best = best_moves_open(choices, pruning);
    if (pruning.most <= FLOATS)
        rank_sources(ranking, counts, position, policy, count, best, 1);
    else if (pruning.most <= 2 * FLOATS)
        rank_sources(ranking, counts, position, policy, count, best, 2);
    else
        rank_sources(ranking, counts, position, policy, count, best, 0);
}
