/* What moves did to the value when they were last tried among the same four columns. The positions
 * of a search share most of their columns, so it can skip many a bad move without making it. */
#pragma once

#include <math.h>

#include "strategies/klickety/solver/node.h"

enum {
    HINT_BITS = 14,
    HINT_LAYERS = 8, /* for which a hint lasts */
    HINT_SPAN = 3,   /* the most columns of a group that gets one */
    HINT_CELLS = 8,
};

typedef struct {
    uint32_t check : 24, cells : 8;
    float gain;
} Hint;

typedef struct {
    Hint table[1 << HINT_BITS];
} Hints;

/* The part of a key that all the node's moves share. */
ALWAYS_INLINE int hint_context(const Node *node)
{
    Leaders leaders = node->global.leaders;
    return ((node->global.left / HINT_LAYERS * 32 + leaders.first) * 32 + leaders.second) *
           MAX_SIDE;
}

ALWAYS_INLINE uint64_t hint_key(const Node *node, const Inference *inference, int context,
                                Cell head)
{
    unsigned col = (unsigned)head / SIDE, level = (unsigned)head % SIDE;
    return node->hashes[col + 3] - node->hashes[col - (col > 0)] +
           ((unsigned)context + level) * inference->places[col];
}

/* Its gain is INFINITY when nothing is known. */
ALWAYS_INLINE Hint hint_find(const Hints *hints, uint64_t key)
{
    static const Hint unknown = {.gain = INFINITY};
    const Hint *choices[2] = {&unknown, &hints->table[key >> (64 - HINT_BITS)]};
    return *choices[choices[1]->check == (key >> 24 & 0xffffff)];
}

ALWAYS_INLINE void hint_note(Hints *hints, uint64_t key, const Node *node, const Child *child,
                             float gain)
{
    int cells = node->global.left - child->global.left;
    if (child->span <= HINT_SPAN && cells <= HINT_CELLS)
        hints->table[key >> (64 - HINT_BITS)] = (Hint){key >> 24 & 0xffffff, (uint8_t)cells, gain};
}
