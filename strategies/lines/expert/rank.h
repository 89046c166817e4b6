/* Picks the few moves that are worth valuing, from the thousand or so that are legal. */
#pragma once

#include "strategies/lines/expert/merit.h"

/* Adds a choice to a list that is sorted by merit. Returns the merit that the next must beat. */
static inline float rank_insert(Choices *choices, Choice choice, Breadth breadth)
{
    Choice *list = choices->choice;
    int at = at_most(choices->count, breadth.most - 1);
    choices->count = at + 1;
    for (; at > 0 && list[at - 1].merit < choice.merit; at--)
        list[at] = list[at - 1];
    list[at] = choice;
    float bar = list[0].merit - breadth.margin, last = list[choices->count - 1].merit;
    return choices->count == breadth.most && last > bar ? last : bar;
}

typedef struct {
    Cell cell;
    float leave; /* its part of a move's merit */
    float bound; /* about the most that a move from it can have */
} Source;

/* Fills in Ranking.arrive, and lists the symbols that can move. */
static inline int rank_sources(Ranking *ranking, const Census *census, const Position *position,
                               const float *merit, Source *sources)
{
    VECTOR_ALIGNED float open[BITS];
    float top[MAX_SYMBOLS];
    int vectors = census->layout.numbers / FLOATS;
    for (int cell = 0; cell < BITS; cell++)
        open[cell] = -INFINITY;
    EACH_WORD (i)
        for (uint64_t word = position->empty.word[i]; word; word &= word - 1)
            open[64 * i + bits_first(word)] = ranking->base[64 * i + bits_first(word)];
    for (int symbol = 0; symbol < census->symbols; symbol++) {
        Floats *arrive = (Floats *)ranking->arrive[symbol], most = (Floats){0} - INFINITY;
        for (int v = 0; v < vectors; v++) {
            arrive[v] = ((Floats *)open)[v] + ((Floats *)ranking->extra[symbol])[v];
            most = floats_max(most, arrive[v]);
        }
        top[symbol] = floats_largest(most);
    }
    Cell cells[BITS];
    int count = cells_list(position_movable(position), cells);
    for (int i = 0; i < count; i++) {
        int from = cells[i], symbol = census->symbol[from];
        float leave =
            ranking->base[from] + ranking->extra[symbol][from] + merit[ranking->stock[symbol]];
        sources[i] = (Source){from, leave, leave + top[symbol]};
    }
    return count;
}

/* The cells that a symbol can reach, and whose merit is above `least`. */
static inline Cells rank_targets(const Ranking *ranking, const Census *census, Cell from,
                                 float least)
{
    Cells reached = NO_CELLS, good = NO_CELLS;
    for (int r = 0; r < ranking->regions.count; r++) {
        const Lake *region = &ranking->regions.region[r];
        uint64_t enters = -(uint64_t)cells_has(&region->shore, from);
        EACH_WORD (i)
            reached.word[i] |= region->cells.word[i] & enters;
    }
    const float *arrive = ranking->arrive[census->symbol[from]];
    for (int at = 0; at < census->layout.numbers; at += 64) {
        uint64_t word = 0;
        for (int i = 0; i < at_most(64, census->layout.numbers - at); i += FLOATS)
            word |= ints_mask(*(const Floats *)&arrive[at + i] > least) << i;
        good.word[at / 64] = word;
    }
    return cells_and(reached, good);
}

/* Lists at least one legal move, the best first. The most promising symbols go first, so that the
 * bar soon spares the rest. */
static void rank_moves(Ranking *ranking, Census *census, const Position *position,
                       const float *merit, Breadth breadth, Rng *noise, Choices *choices)
{
    merit_prepare(ranking, census, position, merit, noise);
    Source sources[BITS];
    float bar = -INFINITY;
    choices->count = 0;
    for (int count = rank_sources(ranking, census, position, merit, sources); count > 0;) {
        int next = 0;
        float bound = -INFINITY;
        for (int i = 0; i < count; i++) {
            next = sources[i].bound > bound ? i : next;
            bound = sources[i].bound > bound ? sources[i].bound : bound;
        }
        if (bound <= bar)
            break;
        Source source = sources[next];
        sources[next] = sources[--count];
        const float *arrive = ranking->arrive[census->symbol[source.cell]];
        Cell targets[BITS];
        int target_count =
            cells_list(rank_targets(ranking, census, source.cell, bar - source.leave), targets);
        for (int t = 0; t < target_count; t++) {
            Choice choice = {{source.cell, targets[t]}, .merit = source.leave + arrive[targets[t]]};
            if (choice.merit > bar)
                choice.merit -= merit_unearned(ranking, census, merit, choice.move);
            if (choice.merit > bar)
                bar = rank_insert(choices, choice, breadth);
        }
    }
    while (choices->choice[choices->count - 1].merit < choices->choice[0].merit - breadth.margin)
        choices->count--;
}
