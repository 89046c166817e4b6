/* One game of the expert's self-play. Each move adds to the gradient, by TD(0), for the risk of
 * the position that the move before it left. */
#pragma once

#include "strategies/lines/expert/gradient.h"
#include "strategies/lines/expert/kernel.h"
#include "strategies/training.h"

/* Integers, so that their sum does not depend on its order. */
typedef struct {
    uint64_t examples, loss, deaths;
    uint64_t on_policy_moves, on_policy_deaths, on_policy_left;
} SelfPlayCounts;

typedef struct {
    Position *position;
    Rng rng;
    bool on_policy; /* else it makes random moves too, to meet crowded grids more often */
    /* What the last move left, unless the game is new. */
    bool has_features;
    uint32_t turn;
    Features features;
    SelfPlayCounts counts;
} SelfPlayGame;

/* What one thread plays and learns with. */
typedef struct {
    const Engine *engine;
    const ExpertKernel *kernel;
    const Grid *grid;
    int cells;
    const Net *net;
    Evaluator *evaluator;
    Gradient *gradient;
    bool learns_policy;
    float sharpness;      /* for gradient_add_policy */
    ScoreTerms terms[32]; /* for each move that is valued when the policy learns */
} SelfPlayThread;

enum { SELF_PLAY_MAX_TURNS = 100000 };

/* Sets all but the gradient and `learns_policy`. */
void self_play_open(SelfPlayThread *thread, const Kernel *kernel, const Grid *grid,
                    const Rules *rules, const ExpertModel *model);
void self_play_close(SelfPlayThread *thread);

/* Game `number` of a training run, before its first move. Free its position. */
void self_play_begin(SelfPlayGame *game, const Engine *engine, uint64_t seed, uint64_t number);

/* Makes one move, after starting a new game if need be. */
void self_play_move(SelfPlayThread *thread, SelfPlayGame *game);

/* Moves the game's counts into the sum. */
void self_play_collect(SelfPlayCounts *sum, SelfPlayGame *game);

/* The point of the learning curve for these counts, without its moves and games. */
TrainingPoint self_play_point(const SelfPlayCounts *sum);
