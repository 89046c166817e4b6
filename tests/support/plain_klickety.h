/* Klickety on a plain array, sharing no code with the kernels: what they are tested and timed
 * against. */
#pragma once

#include "engine/engine.h"

typedef struct {
    Rules rules;
    int width, height;
    uint32_t max_turns;
    Rng *dealer; /* of the later stages */
    Outcome outcome;
    int8_t cell[MAX_SIDE][MAX_SIDE]; /* [row][column], row 0 at the top */
} PlainKlickety;

typedef struct {
    Spot first; /* the lowest cell of its leftmost column */
    int count;
} PlainGroup;

/* `board` is as for Engine.start. */
void plain_klickety_start(PlainKlickety *game, const Rules *rules, uint32_t max_turns,
                          const int8_t *board, Rng *dealer);

/* The groups that can be removed, column by column from the bottom. Returns their number. */
int plain_klickety_groups(const PlainKlickety *game, PlainGroup *groups);

/* The size of the group that has this cell, or 0 if it is empty. */
int plain_klickety_group_size(const PlainKlickety *game, Spot spot);

/* Makes a legal move. */
void plain_klickety_play(PlainKlickety *game, Spot spot);

/* Deals game `index` of the seed, and removes uniformly chosen groups to its end. */
Outcome plain_klickety_random_game(const Rules *rules, uint64_t seed, uint64_t index);
