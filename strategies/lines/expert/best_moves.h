/* The best moves so far, by score. A move enters if it beats the bar: the last score of a full
 * list, and the first less the margin. Of equal moves the earlier stays ahead. */
#pragma once

#include "strategies/lines/expert/kernel.h"

enum { MOST_VECTORS = 2 };

/* A list that fits a few vectors takes a move with no branch to mispredict. A longer one is kept in
 * `choices` all along. Each function takes the number of vectors, which is then 0. */
typedef struct {
    Choices *choices;
    Pruning pruning;
    float bar;                   /* of a long list */
    Floats scores[MOST_VECTORS]; /* -INFINITY where there is no move yet */
    Floats moves[MOST_VECTORS];  /* the bits of two cells */
    Floats top;                  /* the first score, in every lane */
} BestMoves;

ALWAYS_INLINE BestMoves best_moves_open(Choices *choices, Pruning pruning)
{
    choices->count = 0;
    Floats none = floats_of(-INFINITY);
    return (BestMoves){choices, pruning, -INFINITY, .scores = {none, none}, .top = none};
}

ALWAYS_INLINE float best_moves_bar(const BestMoves *best, int vectors)
{
    if (!vectors)
        return best->bar;
    float bar = best->top[0] - best->pruning.margin;
    float last = floats_lane(best->scores[vectors - 1], (best->pruning.most - 1) % FLOATS);
    return last > bar ? last : bar;
}

static inline void best_moves_insert(BestMoves *best, Move move, float score)
{
    Choice *list = best->choices->choice;
    int at = at_most(best->choices->count, best->pruning.most - 1), count = at + 1;
    for (; at > 0 && list[at - 1].score < score; at--)
        list[at] = list[at - 1];
    list[at] = (Choice){move, .score = score};
    best->choices->count = count;
    float bar = list[0].score - best->pruning.margin, last = list[count - 1].score;
    best->bar = count == best->pruning.most && last > bar ? last : bar;
}

ALWAYS_INLINE void best_moves_add(BestMoves *best, int vectors, Move move, float score)
{
    if (!vectors && score > best->bar)
        best_moves_insert(best, move, score);
    Floats added = floats_of(score), cells = (Floats)((Ints){0} + (move.from << 16 | move.to));
    Ints close = added > best->top - best->pruning.margin;
    UNROLLED (i, vectors) {
        int v = vectors - 1 - i;
        Floats scores = best->scores[v], moves = best->moves[v];
        Floats ahead = floats_shift_up(scores, v ? best->scores[0] : floats_of(INFINITY));
        Floats moves_ahead = floats_shift_up(moves, best->moves[0]);
        Ints changes = close & (added > scores);
        best->moves[v] =
            floats_pick(changes, floats_pick(added > ahead, moves_ahead, cells), moves);
        best->scores[v] = floats_pick(changes, floats_min(ahead, added), scores);
    }
    best->top = floats_max(best->top, added);
}

/* Leaves the moves that are within the margin in `choices`. There must be one. */
ALWAYS_INLINE void best_moves_close(BestMoves *best, int vectors)
{
    Choices *choices = best->choices;
    Choice *list = choices->choice;
    int close = 0;
    UNROLLED (v, vectors) {
        Ints moves = (Ints)best->moves[v];
        Floats scores = best->scores[v];
        close += bits_count(ints_mask(scores >= best->top - best->pruning.margin));
        UNROLLED (i, FLOATS)
            list[v * FLOATS + i] =
                (Choice){{moves[i] >> 16, moves[i] & 0xffff}, .score = scores[i]};
    }
    if (vectors)
        choices->count = at_most(close, best->pruning.most);
    while (!vectors && list[choices->count - 1].score < list[0].score - best->pruning.margin)
        choices->count--;
}
