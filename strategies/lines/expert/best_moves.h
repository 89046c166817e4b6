/* The best moves so far, by score. A move enters if it beats the bar: the last score of a full
 * list, and the first less the margin. Of equal moves the earlier stays ahead. */
#pragma once

#include "strategies/lines/expert/kernel.h"

/* A list that fits one vector takes a move with no branch to mispredict. A longer one is kept in
 * `choices` all along. */
typedef struct {
    Choices *choices;
    Pruning pruning;
    float bar;     /* of a long list */
    Floats scores; /* -INFINITY where there is no move yet */
    Ints moves;
    Floats top; /* the first score, in every lane */
} BestMoves;

ALWAYS_INLINE BestMoves best_moves_open(Choices *choices, Pruning pruning)
{
    choices->count = 0;
    Floats none = (Floats){0} - INFINITY;
    return (BestMoves){choices, pruning, -INFINITY, .scores = none, .top = none};
}

ALWAYS_INLINE float best_moves_bar(const BestMoves *best, bool in_vector)
{
    if (!in_vector)
        return best->bar;
    float bar = best->top[0] - best->pruning.margin;
    float last = floats_lane(best->scores, best->pruning.most - 1);
    return last > bar ? last : bar;
}

ALWAYS_INLINE void best_moves_add(BestMoves *best, bool in_vector, Move move, float score)
{
    if (in_vector) {
        Floats new = floats_of(score), ahead = floats_shift_up(best->scores, INFINITY);
        Ints enters = (new > best->top - best->pruning.margin) & (new > best->scores);
        Floats moves = (Floats)best->moves,
               this_move = (Floats)((Ints){0} + (move.from << 16 | move.to));
        best->moves = (Ints)floats_pick(
            enters, floats_pick(new > ahead, floats_shift_up(moves, 0), this_move), moves);
        best->scores = floats_pick(enters, floats_min(ahead, new), best->scores);
        best->top = floats_max(best->top, new);
    } else if (score > best->bar) {
        Choice *list = best->choices->choice;
        int at = at_most(best->choices->count, best->pruning.most - 1), count = at + 1;
        for (; at > 0 && list[at - 1].score < score; at--)
            list[at] = list[at - 1];
        list[at] = (Choice){move, .score = score};
        best->choices->count = count;
        float bar = list[0].score - best->pruning.margin, last = list[count - 1].score;
        best->bar = count == best->pruning.most && last > bar ? last : bar;
    }
}

/* Leaves the moves that are within the margin in `choices`. There must be one. */
ALWAYS_INLINE void best_moves_close(BestMoves *best, bool in_vector)
{
    Choices *choices = best->choices;
    Choice *list = choices->choice;
    if (in_vector) {
        UNROLLED (i, FLOATS)
            list[i] =
                (Choice){{best->moves[i] >> 16, best->moves[i] & 0xffff}, .score = best->scores[i]};
        int close = bits_count(ints_mask(best->scores >= best->top - best->pruning.margin));
        choices->count = at_most(close, best->pruning.most);
        return;
    }
    while (list[choices->count - 1].score < list[0].score - best->pruning.margin)
        choices->count--;
}
