/* libtilesim, for C99 and C++: batches of seeded games to step, the built-in strategies' advice,
 * and the statistics of `tilesim sweep` and `tilesim compare` for a policy of your own.
 *
 *     cc mine.c $(pkg-config --cflags --libs tilesim)
 *
 * A cell is the number row * width + column, counted from 0 at the top left. A Lines action is
 * from * cells + to, and a Klickety action is any cell of a group.
 *
 * A function that takes a TilesimError returns TILESIM_OK or the error's code, or else a pointer
 * that is NULL after an error. The error may be NULL. One thread at a time may use an object.
 * Plug-ins, which tilesim calls, have a header of their own: tilesim.h. */
#ifndef LIBTILESIM_H
#define LIBTILESIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum { TILESIM_OK, TILESIM_BAD_INPUT, TILESIM_NO_MEMORY, TILESIM_STOPPED };

typedef struct {
    int code;
    char message[1024];
} TilesimError;

/* A flag of the program without its dashes, and its value as it would be typed: {"size", "7"}.
 * A list of them ends with {NULL, NULL}. */
typedef struct {
    const char *name, *value;
} TilesimOption;

/* Such as "1.2.0". */
const char *tilesim_version(void);

/* Batches */

typedef struct TilesimBatch TilesimBatch;

enum { TILESIM_MAX_BATCH = 1 << 20 };

/* `count` games of one rule set, which start as games 0 to count - 1 of the seed. The options are
 * game, rules, any rule flag, board, empty, kde-game, seed, max-turns, kernel, threads (default 1),
 *   reward     points (default), or turns: 1 for each turn that is played to its end
 *   autoreset  on: the step after a game's end deals its next game; or off. By default it is on
 *              until the batch is used for search: by copy, reseed, set_position or rollout
 *   pad        a suite's name. Arrays and actions are then those of the smallest shape that holds
 *              all its tasks, with the grid at the top left and -2 in the cells around it
 *   stored-by  1.1, for options and histories that release 1.1 stored. It placed one symbol where
 *              a formula for spawn gave less */
TilesimBatch *tilesim_batch_open(const TilesimOption *options, int count, TilesimError *error);
void tilesim_batch_close(TilesimBatch *batch);

typedef struct {
    int count, width, height;
    int symbols;       /* cells hold -1 for empty, or a number below this */
    int actions;       /* every legal action is below this */
    int has_targets;   /* an action names two cells */
    int preview;       /* the most symbols that the preview can show; 0 without one */
    int preview_cells; /* it shows their cells too */
    const char *rules; /* a CSV header and one row, as the summary of `sweep` begins */
    const char *notes; /* what the program would have said on standard error, a line each */
    int has_stages;    /* a board that has ended may be followed by a new one */
} TilesimShape;

/* It lasts as long as the batch. */
const TilesimShape *tilesim_batch_shape(const TilesimBatch *batch);

/* Stands for the seed in the games of an evaluation, and in their copies. */
#define TILESIM_SEED_WITHHELD UINT64_MAX

/* A game so far, with the figures of --per-game. */
typedef struct {
    uint64_t seed, index;
    int64_t turns, moves, score;
    int32_t left;
    int32_t end; /* 0 while the game runs */
} TilesimStatus;

/* "" for 0, then "full", "cap", "stuck", "cleared", "forfeit". NULL for any other number. */
const char *tilesim_end_name(int end);

/* The caller's arrays, each with an entry for every game. Any may be NULL. */
typedef struct {
    int8_t *cells;          /* [count][height][width] */
    int8_t *preview;        /* [count][preview]: symbols, then -1 */
    int16_t *preview_cells; /* [count][preview]: their cells, or -1 */
    TilesimStatus *status;
    /* Only a step writes these. The cap truncates a game; every other end terminates it. */
    double *rewards;
    uint8_t *terminated, *truncated;
} TilesimBuffers;

/* Makes one action in every game. An illegal one, whatever its number, forfeits the game,
 * and is charged the penalty for what is left.
 * A game that is over ignores its action. If it was dealt with no move to make, the step reports
 * its end. If the end has been reported, autoreset deals its next game, with a reward of 0. */
int tilesim_batch_step(TilesimBatch *batch, const int64_t *actions, const TilesimBuffers *buffers,
                       TilesimError *error);

/* Writes the games as they stand. */
void tilesim_batch_observe(const TilesimBatch *batch, const TilesimBuffers *buffers);

/* [count]: the boards dealt so far, the present one included; 0 in Lines. */
void tilesim_batch_stages(const TilesimBatch *batch, int64_t *stages);

/* Game i becomes that of `--seed seed --index first + i`. */
void tilesim_batch_reset(TilesimBatch *batch, uint64_t seed, uint64_t first);

/* Deals the next game wherever which[i] is not 0: the same seed, and the index plus `count`. */
void tilesim_batch_next(TilesimBatch *batch, const uint8_t *which);

/* Legal moves. Each writes 1 or 0, and all 0 for a game that is over. */

/* [count][actions]: whether the action is legal. */
void tilesim_batch_action_masks(const TilesimBatch *batch, uint8_t *masks);
/* The same with one action for each Klickety group: the lowest cell of its leftmost column. */
void tilesim_batch_group_masks(const TilesimBatch *batch, uint8_t *masks);
/* [count][(actions + 7) / 8]: either of those two, with action a in bit 7 - a % 8 of byte a / 8. */
int tilesim_batch_packed_masks(const TilesimBatch *batch, int by_group, uint8_t *masks,
                               TilesimError *error);
/* [count][cells]: whether some legal action starts from the cell. */
void tilesim_batch_source_masks(const TilesimBatch *batch, uint8_t *masks);
/* [count][cells]: where the symbol on sources[i] can go; in Klickety, that cell's group. */
void tilesim_batch_target_masks(const TilesimBatch *batch, const int64_t *sources, uint8_t *masks);

/* Each game's action by a built-in strategy, spelled as for --strategy; 0 where it is over.
 * A game that has always taken this advice is the game that `sweep` plays with the strategy.
 * Asking changes no game, and asking again gives the same answer. */
int tilesim_batch_advise(TilesimBatch *batch, const char *strategy, int64_t *actions,
                         TilesimError *error);

/* From another thread or a signal handler: ends the advise or rollout that is under way, which
 * returns TILESIM_STOPPED. */
void tilesim_batch_stop(TilesimBatch *batch);

/* Search. A `future` is a number from 0 to 2^30: equal ones give equal spawns, and none gives the
 * real ones. */

/* A new batch with `copies` of each of the `count` games listed, game by game; of every game if
 * `games` is NULL. Each copy has its own unseen spawns, and its own random streams for strategies.
 * The batch has no autoreset, may outlive the first, and is closed like any other. */
TilesimBatch *tilesim_batch_fork(const TilesimBatch *batch, const int32_t *games, int count,
                                 int copies, int future, TilesimError *error);

/* Lets a built-in strategy play every game on for so many moves or, if that is below 0, to its end.
 * `rewards`, which may be NULL, gets the sum of each game's rewards for those moves. */
int tilesim_batch_rollout(TilesimBatch *batch, const char *strategy, int64_t moves, double *rewards,
                          TilesimError *error);

/* The caller's arrays, with a row for each action of tilesim_batch_group_masks, game by game. */
typedef struct {
    const int64_t *starts; /* from tilesim_batch_count_afterstates */
    int64_t *games, *actions;
    double *rewards; /* of the move and its clear */
    int8_t *cells;   /* [rows][height][width] after those, before any spawn or new board; or NULL */
} TilesimAfterstates;

/* [count + 1]: each game's first row, and then the number of rows. */
void tilesim_batch_count_afterstates(const TilesimBatch *batch, int64_t *starts);
int tilesim_batch_afterstates(const TilesimBatch *batch, const TilesimAfterstates *afterstates,
                              TilesimError *error);

/* Positions, laid out as in TilesimBuffers and counted as in TilesimStatus. All but the cells may
 * be NULL: the preview is then drawn, and the figures are those of a game's start. */
typedef struct {
    const int8_t *cells, *preview;
    const int16_t *preview_cells;
    const int64_t *turns, *scores, *stages;
} TilesimPositions;

/* Starts every game from a position. If one of them cannot occur in play, nothing changes. */
int tilesim_batch_set_position(TilesimBatch *batch, const TilesimPositions *positions, int future,
                               TilesimError *error);

/* The same into a new batch of `count` games, which is otherwise as a fork of `like`. */
TilesimBatch *tilesim_batch_from_positions(const TilesimBatch *like,
                                           const TilesimPositions *positions, int count, int future,
                                           TilesimError *error);

/* [count]: a hash of the cells and the preview; of the turn, if the rules change with it; and of
 * the stage and the score, if there are stages. A game that has ended for want of room differs from
 * one that goes on. It is the same on every kernel. */
void tilesim_batch_hashes(const TilesimBatch *batch, uint64_t *hashes);

/* Copies and histories. `game` is a number below the batch's count. */

/* Makes a game the same as another, with the spawns to come. The batches need the same rules, cap
 * and boards. Among a batch and its forks it copies memory; otherwise it plays the history again.
 * A copy of an evaluation's game gets other spawns, as a fork does. */
int tilesim_batch_copy(TilesimBatch *batch, int game, const TilesimBatch *from, int from_game,
                       TilesimError *error);

/* Replaces the spawns that the preview does not show, and the strategies' random streams. */
int tilesim_batch_reseed(TilesimBatch *batch, int game, int future, TilesimError *error);

/* Lends the game's history until the game changes, and returns its length. It holds the actions,
 * with numbers below 0 for a forfeit or a reseed. A game that was forked, set up or rolled out has
 * a description of its position instead. It is the same on every machine. The games of an
 * evaluation have none. */
size_t tilesim_batch_history(const TilesimBatch *batch, int game, const int32_t **history);

/* Deals the game of this seed and index, and plays a history, which may be empty, in it. */
int tilesim_batch_replay(TilesimBatch *batch, int game, uint64_t seed, uint64_t index,
                         const int32_t *history, size_t length, TilesimError *error);

/* Evaluation */

typedef struct TilesimEvaluation TilesimEvaluation;

/* Writes an action for each of the games, and returns 0; anything else stops the evaluation.
 * It may look at the games, ask for advice and fork them, but not change them. None is over. Their
 * count and their order change from call to call, and `status` tells which is which. */
typedef int TilesimPolicy(void *context, TilesimBatch *games, int64_t *actions);

/* The options are a batch's rules, reward (for forks) and pad; seed, games, max-turns, precision,
 * metric, margin, lifetime-budget, kernel and threads, as `compare` has them; until-decided,
 * lifetimes and per-game, which keeps a row for each game, with any value; and
 *   against  the strategies to compare with, as for --strategy; without it there is no verdict
 *   name     what the results call the policy (default "policy")
 *   batch    the most games that the policy gets at once (default 1024)
 *   suite    a benchmark's name. It goes only with the last three, seed, threads, reward and pad,
 *            and with task and check, as `suite` has them. Without pad, the shape of the policy's
 *            games changes from task to task. */
TilesimEvaluation *tilesim_evaluation_open(const TilesimOption *options, TilesimError *error);
void tilesim_evaluation_close(TilesimEvaluation *evaluation);

/* Plays the games. The policy gets one call at a time, from any of the library's threads, and the
 * same calls on any number of them. */
int tilesim_evaluation_run(TilesimEvaluation *evaluation, TilesimPolicy *policy, void *context,
                           TilesimError *error);

/* From another thread or a signal handler: this and every later run return TILESIM_STOPPED. */
void tilesim_evaluation_stop(TilesimEvaluation *evaluation);

/* Lent until the next run: the last summary CSV, in which the policy comes first; the last CSV of
 * `compare`, or ""; and all that the program would have said on standard error so far. */
const char *tilesim_evaluation_summary(const TilesimEvaluation *evaluation);
const char *tilesim_evaluation_pairs(const TilesimEvaluation *evaluation);
const char *tilesim_evaluation_notes(const TilesimEvaluation *evaluation);

/* The CSV of --per-game, or "". */
const char *tilesim_evaluation_games(const TilesimEvaluation *evaluation);

/* The CSV of `suite`, or "", and the seconds for a move in each of its rows, counted from 0. */
const char *tilesim_evaluation_points(const TilesimEvaluation *evaluation);
double tilesim_evaluation_cost(const TilesimEvaluation *evaluation, size_t row);

/* After a suite with `check`: whether fresh games bear out every published score. */
int tilesim_evaluation_agrees(const TilesimEvaluation *evaluation);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
