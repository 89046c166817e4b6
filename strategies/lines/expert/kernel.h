/* The part of the expert that is compiled once per kernel, as the rest of it sees that. */
#pragma once

#include "strategies/lines/expert/choices.h"
#include "strategies/lines/expert/model.h"

/* Which moves are valued: the `most` best by score, but none more than `margin` behind. */
typedef struct {
    int most;
    float margin;
} Pruning;

/* Faults in how moves are ranked: for exploration in training, and for `casual`. */
typedef struct {
    Rng *rng;
    float attention;        /* the chance that a symbol is considered; one always is */
    float score_error;      /* each cell's score is raised by a uniform amount up to this */
    bool takes_only_choice; /* without valuing it */
} Perception;

/* A position's next spawn round. */
typedef struct {
    int spawns, symbols;
} SpawnRound;

/* One thread's memory for valuing the moves of one rule set. */
typedef struct Evaluator Evaluator;

typedef struct {
    /* The model may change between calls. */
    Evaluator *(*open)(const Grid *grid, const ExpertModel *model);
    void (*close)(Evaluator *evaluator);
    /* Ranks and values moves, and returns the place of the safest. `perception` and `terms` may be
     * NULL; `terms` has room for pruning.most. */
    int (*rate_moves)(Evaluator *evaluator, const Position *position, Pruning pruning,
                      const Perception *perception, Choices *choices, ScoreTerms *terms);
    /* The features of what a move leaves. False when it is surely fatal. */
    bool (*features)(Evaluator *evaluator, const Position *position, Move move, Features *features);
    /* Makes a move, with no spawns. Returns whether the player moves again. */
    bool (*move)(Position *position, Move move);
    SpawnRound (*next_round)(const Position *position);
    /* Plays a sampled spawn round, and draws the preview after it. `suggested`, unless NULL,
     * proposes each spawn. False when the round ends the game. */
    bool (*sample_round)(Evaluator *evaluator, Position *position, const Spawn *suggested,
                         Rng *rng);
} ExpertKernel;
