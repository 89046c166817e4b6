/* What training needs of the expert, which is compiled once per kernel. */
#pragma once

#include "strategies/lines/expert/net.h"
#include "strategies/training.h"

enum { MOST_CHOICES = 256 };

typedef struct {
    Move move;
    float merit, risk;
} Choice;

typedef struct {
    int count;
    Choice choice[MOST_CHOICES];
} Choices;

/* Which moves are valued: the `most` best by merit, but none more than `margin` behind. */
typedef struct {
    int most;
    float margin;
} Breadth;

/* Places in Net.merit. A cell lies in at most 4 * 16 windows. */
typedef struct {
    int count;
    int merit[5 + 2 * 2 * 4 * (LINES_MAX_SIDE / 2)];
} Reasons;

/* One thread's memory for thinking. */
typedef struct Mind Mind;

typedef struct {
    /* The brain may change between calls. */
    Mind *(*open)(const Grid *grid, const Brain *brain);
    void (*close)(Mind *mind);
    /* Ranks and values moves, and returns the place of the safest. With `reasons`, which has
     * room for breadth.most, it explains each merit. */
    int (*weigh)(Mind *mind, const Position *position, Breadth breadth, Rng *noise,
                 Choices *choices, Reasons *reasons);
    /* The features of what a move leaves. False when it is surely fatal. */
    bool (*survey)(Mind *mind, const Position *position, Move move, Features *features);
} MindKernel;

bool expert_train(Training *training, const MindKernel *kernel, Error *error);
