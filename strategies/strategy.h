/* A strategy is one file, strategies/<game>/NAME.c, that defines `const Strategy IN_KERNEL(NAME)`.
 * The Makefile compiles it with every kernel of its game and registers it. */
#pragma once

#include "engine/engine.h"

enum { MAX_SETTINGS = 12 };

/* The values of a strategy's parameters, in the order of Strategy.params. */
typedef struct {
    double number[MAX_SETTINGS];
    const char *text[MAX_SETTINGS]; /* for PARAM_TEXT; NULL when not given */
} Settings;

typedef struct Strategy Strategy;

/* The games that a strategy is about to play. The pointers stay valid until Strategy.close. */
typedef struct {
    const Strategy *strategy;
    const Engine *engine;
    const Rules *rules;
    const Grid *grid;
    const Settings *settings;
    uint32_t max_turns;
    int worker; /* 0..MAX_WORKERS-1; no two threads use one number at a time */
} Setup;

enum { MAX_WORKERS = 1024 };

typedef struct Training Training;
typedef struct Solving Solving;

/* Only `name`, `about` and `choose` are required. A game's moves may depend on the rules, the
 * settings, its positions and context->rng, and never on the kernel or on earlier games. */
struct Strategy {
    const char *name, *about;
    const Param *params;
    /* The conformance test shows its moves to be legal, so sweeps need not check each one. */
    bool proven;
    /* It never draws from context->rng, so it plays a given game always in the same way. */
    bool deterministic;
    void *data; /* for strategies that are made at run time: plug-ins and bots */
    /* A table of this kernel's functions, for the strategy's code that is compiled only once. */
    const void *kernel_functions;

    /* Before any game: whether it can play these rules with these settings. Sets *hash when its
     * play depends on a file. setup->grid is NULL. */
    bool (*check)(const Setup *setup, uint64_t *hash, Error *error);
    /* One thread's memory for any number of games: context->state. NULL is a failure. */
    void *(*open)(const Setup *setup, Error *error);
    /* Without it, the state is passed to free. */
    void (*close)(void *state);

    /* At a game's first position, which may be its last. */
    void (*begin)(const Position *position, StrategyContext *context);
    /* NO_MOVE, with the cause in context->fault, forfeits the game, as an illegal move does. */
    Chooser *choose;
    /* After each game that began, however it ended. */
    void (*finish)(const Position *position, StrategyContext *context);

    /* A faster way to the same outcomes: plays GAMES_TOGETHER games from these random streams at
     * once. Returns a bit for each one that it finished; the others must be played singly. */
    unsigned (*play_together)(const Grid *grid, const Rng *dealers, const Rng *players,
                              Outcome *outcomes);

    /* For the `train` and `solve` commands, on the one strategy of a game that offers each. */
    bool (*train)(Training *training, Error *error);
    bool (*solve)(Solving *solving, Error *error);
};
