/* The interface for tilesim plug-ins, for C99 and C++. Nothing has to be linked:
 *
 *     cc -O2 -shared -fPIC mine.c -o mine.so && tilesim compare --plugin mine.so
 *
 * A cell is the number row * width + column, counted from 0 at the top left.
 *
 * Many threads call a plug-in at once, each with a game and a state of its own. Its results can be
 * played again as long as it draws only from tilesim_random and carries nothing from one game
 * into the next.
 *
 * A built plug-in keeps working: a later version of this header only adds to the ends of
 * TilesimGame, TilesimCalls and TilesimStrategy, and tilesim loads every version up to its own. */
#ifndef TILESIM_H
#define TILESIM_H

#include <stddef.h>
#include <stdint.h>

#define TILESIM_PLUGIN_VERSION 2

enum { TILESIM_EMPTY = -1, TILESIM_NO_CELL = -1, TILESIM_MAX_CELLS = 4096 };

/* In Klickety a move names any cell of a group as `from`, and `to` is ignored. */
typedef struct {
    int from, to;
} TilesimMove;

/* A symbol of the next round. `cell` is TILESIM_NO_CELL when only the symbol is shown. */
typedef struct {
    int cell, symbol;
} TilesimSpawn;

typedef struct TilesimCalls TilesimCalls;

/* A position. Only tilesim makes and changes one: use tilesim_copy, never `=`. */
typedef struct {
    const TilesimCalls *calls;
    const char *name; /* "lines" or "klickety" */
    void *state;      /* what this thread's TilesimStrategy.open returned */
    int width, height, symbols;
    int left; /* occupied cells */
    int over; /* nonzero once the game has ended or reached the cap */
    int64_t turns, moves, score;
} TilesimGame;

enum { TILESIM_REAL, TILESIM_INTEGER, TILESIM_TEXT };

/* A parameter for `--strategy NAME:key=value`. */
typedef struct {
    const char *name, *help;
    int kind;
    double initial, min, max;
} TilesimParam;

/* Only `name` and `choose` are required. */
typedef struct {
    const char *name, *about;
    const char *game;           /* "lines" or "klickety"; NULL when it plays both */
    const TilesimParam *params; /* up to 12, then a row that has no name */
    /* An illegal move forfeits the game. */
    TilesimMove (*choose)(const TilesimGame *game);

    /* `check` and `open` get a sample game, to read its rules and the parameters from. */
    /* Before any game: why it cannot play these, or NULL when it can. */
    const char *(*check)(const TilesimGame *game);
    /* One thread's memory for any number of games of these rules. NULL ends the run. */
    void *(*open)(const TilesimGame *game);
    /* Without it, the state is passed to free. */
    void (*close)(void *state);
    /* At each game's first position. */
    void (*begin)(const TilesimGame *game);
} TilesimStrategy;

#ifdef __cplusplus
#define TILESIM_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define TILESIM_EXPORT __attribute__((visibility("default")))
#endif

/* Once in each plug-in: TILESIM_STRATEGY(.name = "mine", .choose = choose); */
#define TILESIM_STRATEGY(...)                                                 \
    TILESIM_EXPORT const int tilesim_plugin_version = TILESIM_PLUGIN_VERSION; \
    TILESIM_EXPORT const TilesimStrategy tilesim_strategy = {__VA_ARGS__}

/* Call these through the functions below. */
struct TilesimCalls {
    int (*rule)(const TilesimGame *game, const char *name);
    const char *(*rule_word)(const TilesimGame *game, const char *name);
    double (*param)(const TilesimGame *game, const char *name);
    const char *(*param_text)(const TilesimGame *game, const char *name);
    const int8_t *(*cells)(const TilesimGame *game);
    int (*preview)(const TilesimGame *game, const TilesimSpawn **spawns);
    int (*moves)(const TilesimGame *game, const TilesimMove **moves);
    int (*legal)(const TilesimGame *game, TilesimMove move);
    int (*reach)(const TilesimGame *game, int from, int *cells);
    int (*path)(const TilesimGame *game, TilesimMove move, int *cells);
    TilesimGame *(*copy)(const TilesimGame *game);
    void (*discard)(TilesimGame *copy);
    int (*play)(TilesimGame *copy, TilesimMove move);
    uint64_t (*random_bits)(const TilesimGame *game);
    int (*random)(const TilesimGame *game, int bound);
    TilesimMove (*random_move)(const TilesimGame *game);
    int (*halted)(const TilesimGame *game);
    /* Since version 2. */
    void (*reseed)(TilesimGame *copy, uint64_t seed);
    int (*move)(TilesimGame *copy, TilesimMove move);
    int (*spawn)(TilesimGame *copy);
    int (*place)(TilesimGame *copy, int cell, int symbol);
    TilesimMove (*advise)(const TilesimGame *game, const char *strategy);
};

/* The value of a rule flag such as "line", or of "max-turns". -1 when there is no such number.
 * Where rules change with the turn, "symbols" is the most of any turn and "spawn" that of turn 0;
 * "round-symbols" and "round-spawn" are always those of this position's coming round, before
 * "spawn-extra". "stage" is the number of Klickety's board, from 1. */
static inline int tilesim_rule(const TilesimGame *game, const char *name)
{
    return game->calls->rule(game, name);
}

/* The value of a rule flag that takes a word, such as "free" for "movement", or the text of a
 * rule that was given as a formula. Else "". */
static inline const char *tilesim_rule_word(const TilesimGame *game, const char *name)
{
    return game->calls->rule_word(game, name);
}

/* The value of one of the plug-in's parameters. NaN when it declares none of that name. */
static inline double tilesim_param(const TilesimGame *game, const char *name)
{
    return game->calls->param(game, name);
}

/* The value of a TILESIM_TEXT parameter, or NULL when it was not given. */
static inline const char *tilesim_param_text(const TilesimGame *game, const char *name)
{
    return game->calls->param_text(game, name);
}

/* The next three lend an array, which stays valid until that game is played on or discarded. */

/* For each cell, TILESIM_EMPTY or a symbol from 0 to symbols - 1. */
static inline const int8_t *tilesim_cells(const TilesimGame *game)
{
    return game->calls->cells(game);
}

/* What the rules show of the next round. Returns the number of symbols. */
static inline int tilesim_preview(const TilesimGame *game, const TilesimSpawn **spawns)
{
    return game->calls->preview(game, spawns);
}

/* Every legal move; in Klickety, one for each group. Returns their number, 0 when it is over. */
static inline int tilesim_moves(const TilesimGame *game, const TilesimMove **moves)
{
    return game->calls->moves(game, moves);
}

static inline int tilesim_legal(const TilesimGame *game, TilesimMove move)
{
    return game->calls->legal(game, move);
}

/* The next two write up to width * height cells, and return how many. */

/* Lines: the cells that the symbol on `from` can move to. Klickety: its group. */
static inline int tilesim_reach(const TilesimGame *game, int from, int *cells)
{
    return game->calls->reach(game, from, cells);
}

/* A shortest walk through empty cells, both ends included. 0 when there is none. */
static inline int tilesim_path(const TilesimGame *game, TilesimMove move, int *cells)
{
    return game->calls->path(game, move, cells);
}

/* A game to look ahead in. It lasts until tilesim_discard, or until your function returns to
 * tilesim. Discarding a copy lets the next one reuse its memory. */
static inline TilesimGame *tilesim_copy(const TilesimGame *game)
{
    return game->calls->copy(game);
}

static inline void tilesim_discard(TilesimGame *copy)
{
    copy->calls->discard(copy);
}

/* Makes a move in a copy and plays up to its next decision. Returns 0, and changes nothing, when
 * the move is illegal. What the preview does not show is drawn from your own random stream, so a
 * copy has a possible future, not the real one. */
static inline int tilesim_play(TilesimGame *copy, TilesimMove move)
{
    return copy->calls->play(copy, move);
}

/* Gives the copy a dealer of its own, in place of your random stream. Equal copies with the same
 * seed and moves meet the same spawns. A copy of it takes over the dealer's state. */
static inline void tilesim_reseed(TilesimGame *copy, uint64_t seed)
{
    copy->calls->reseed(copy, seed);
}

enum { TILESIM_ILLEGAL, TILESIM_SPAWNS_DUE, TILESIM_NO_SPAWNS };

/* The first half of tilesim_play: the move, and the lines that it clears. Says whether the rules
 * would now spawn: not after a clear that earns an extra move, nor in Klickety, where it deals no
 * next stage. You may leave the spawns out and go on. */
static inline int tilesim_move(TilesimGame *copy, TilesimMove move)
{
    return copy->calls->move(copy, move);
}

/* The second half: a round of spawns, and the start of the next turn. Returns 0, and changes
 * nothing, when the game is over or has no spawns. */
static inline int tilesim_spawn(TilesimGame *copy)
{
    return copy->calls->spawn(copy);
}

/* Puts a symbol on an empty cell as a spawn would: its lines clear and score at once, unless
 * "spawn-check" is "never", and fewer than "min-empty" empty cells end the game. TILESIM_EMPTY
 * takes a symbol away. The turn and the preview stay as they are. Returns 0, and changes nothing,
 * when that cannot be done, and always in Klickety. */
static inline int tilesim_place(TilesimGame *copy, int cell, int symbol)
{
    return copy->calls->place(copy, cell, symbol);
}

/* The move of a built-in strategy, such as "bfs" or "beam:nodes=1k", which draws from your random
 * stream. Always following it in the real game plays that strategy's games; in a copy it starts
 * afresh at each call. `from` is TILESIM_NO_CELL when there is no move. A wrong name forfeits the
 * game, or, if you ask in `check`, is refused before any. Use at most 32 different names. */
static inline TilesimMove tilesim_advise(const TilesimGame *game, const char *strategy)
{
    return game->calls->advise(game, strategy);
}

/* The next three draw from the strategy's private stream, which each game seeds anew. */

static inline uint64_t tilesim_random_bits(const TilesimGame *game)
{
    return game->calls->random_bits(game);
}

/* Uniform from 0 to bound - 1. */
static inline int tilesim_random(const TilesimGame *game, int bound)
{
    return game->calls->random(game, bound);
}

/* The move of the `random` baseline: the quick way to play a copy out. */
static inline TilesimMove tilesim_random_move(const TilesimGame *game)
{
    return game->calls->random_move(game);
}

/* Nonzero when the game is being abandoned, after Ctrl-C for one. A long search should ask now and
 * then, and return any move. */
static inline int tilesim_halted(const TilesimGame *game)
{
    return game->calls->halted(game);
}

#endif
