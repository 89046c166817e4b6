/* All that one thread needs to play seeded games of one rule set with one strategy. */
#pragma once

#include "strategies/registry.h"

/* A strategy with its parameters, as one item of --strategy names it. */
typedef struct {
    const char *label;        /* such as greedy:noise=0.1 */
    const Strategy *strategy; /* any kernel's copy of a built-in one, or a plug-in or bot */
    Settings settings;
    double noise;    /* the share of moves that `random` makes in its place */
    int stream;      /* which private random stream it draws from */
    bool memoryless; /* the user vouches that a plug-in or bot moves by the position alone */
} StrategySpec;

/* The strategy with its default parameters. */
StrategySpec strategy_spec_of(const Strategy *strategy);

/* What is to be played, and by whom. */
typedef struct {
    Rules rules;
    const Kernel *kernel;
    const StrategySpec *spec;
    uint32_t max_turns;
} Combination;

/* Runs the strategy's check. *hash is 0, or that of the file that its play depends on. */
bool combination_check(const Combination *combination, uint64_t *hash, Error *error);

/* False only where all games from one given board are the same. */
bool combination_uses_chance(const Combination *combination);

typedef struct {
    Combination combination;
    Setup setup;
    const Engine *engine;
    const Strategy *strategy;
    Position *position;
    Rng dealer;
    StrategyContext context;
    uint64_t seed, index;    /* of the game that it last began */
    int64_t together_credit; /* games that player_play_together finished, less those it did not */
} Player;

/* The player that gave this Setup to Strategy.open. */
static inline const Player *player_of(const Setup *setup)
{
    return (const Player *)(const void *)((const char *)setup - offsetof(Player, setup));
}

/* `halt` may be NULL. Returns NULL when memory runs out or the strategy cannot open. */
Player *player_open(const Combination *combination, int worker, const atomic_int *halt,
                    Error *error);
void player_close(Player *player);

/* Plays game `index` of the seed. The end is END_NONE after a halt; after END_FORFEIT,
 * player->context.fault has the cause. `board` and `observer` are as for Engine.start. */
Outcome player_play_game(Player *player, uint64_t seed, uint64_t index, const int8_t *board,
                         Observer *observer);

/* Tries to play the games `first`, `first + step`... at once, GAMES_TOGETHER of them. Returns a bit
 * for each whose outcome it wrote, which is that of player_play_game with no board. It returns 0
 * where the strategy has no such way, or that has not been paying. */
unsigned player_play_together(Player *player, uint64_t seed, uint64_t first, uint64_t step,
                              Outcome *outcomes);

/* The steps of player_play_game, for those who make the moves themselves with Engine.play. */
void player_begin(Player *player, uint64_t seed, uint64_t index, const int8_t *board,
                  Observer *observer);
/* A legal move, or NO_MOVE with the cause in player->context.fault. */
Move player_choose(Player *player);
void player_finish(Player *player);
