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

/* Such as "1.1.0". */
const char *tilesim_version(void);

/* Batches */

typedef struct TilesimBatch TilesimBatch;

enum { TILESIM_MAX_BATCH = 1 << 20 };

/* `count` games of one rule set, which start as games 0 to count - 1 of the seed. The options are
 * game, rules, any rule flag, board, empty, kde-game, seed, max-turns, kernel, threads (default 1),
 *   reward     points (default), or turns: 1 for each turn that is played to its end
 *   autoreset  on (default): the step after a game's end deals its next game; or off */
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
} TilesimShape;

/* It lasts as long as the batch. */
const TilesimShape *tilesim_batch_shape(const TilesimBatch *batch);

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

/* Makes one action in every game. An illegal one, whatever its number, forfeits the game.
 * A game that is over ignores its action. If it was dealt with no move to make, the step reports
 * its end. If the end has been reported, autoreset deals its next game, with a reward of 0. */
int tilesim_batch_step(TilesimBatch *batch, const int64_t *actions, const TilesimBuffers *buffers,
                       TilesimError *error);

/* Writes the games as they stand. */
void tilesim_batch_observe(const TilesimBatch *batch, const TilesimBuffers *buffers);

/* Game i becomes that of `--seed seed --index first + i`. */
void tilesim_batch_reset(TilesimBatch *batch, uint64_t seed, uint64_t first);

/* Deals the next game wherever which[i] is not 0: the same seed, and the index plus `count`. */
void tilesim_batch_next(TilesimBatch *batch, const uint8_t *which);

/* Legal moves. Each writes 1 or 0, and all 0 for a game that is over. */

/* [count][actions]: whether the action is legal. */
void tilesim_batch_action_masks(const TilesimBatch *batch, uint8_t *masks);
/* [count][cells]: whether some legal action starts from the cell. */
void tilesim_batch_source_masks(const TilesimBatch *batch, uint8_t *masks);
/* [count][cells]: where the symbol on sources[i] can go; in Klickety, that cell's group. */
void tilesim_batch_target_masks(const TilesimBatch *batch, const int64_t *sources, uint8_t *masks);

/* Each game's action by a built-in strategy, spelled as for --strategy; 0 where it is over.
 * A game that has always taken this advice is the game that `sweep` plays with the strategy.
 * Asking changes no game, and asking again gives the same answer. */
int tilesim_batch_advise(TilesimBatch *batch, const char *strategy, int64_t *actions,
                         TilesimError *error);

/* From another thread or a signal handler: ends the tilesim_batch_advise that is under way, which
 * returns TILESIM_STOPPED. */
void tilesim_batch_stop(TilesimBatch *batch);

/* Copies and histories. `game` is a number below the batch's count. */

/* Makes a game the same as another, with the spawns to come. The batches need the same rules, cap
 * and boards. Within one batch it copies memory; between two it plays the history again. */
int tilesim_batch_copy(TilesimBatch *batch, int game, const TilesimBatch *from, int from_game,
                       TilesimError *error);

/* Replaces the spawns that the preview does not show by others, so that a search in a copy cannot
 * see the real ones. Each `future`, from 0 to 2^30, gives its own. */
int tilesim_batch_reseed(TilesimBatch *batch, int game, int future, TilesimError *error);

/* Lends the game's history until the game changes, and returns its length. It holds the actions,
 * with numbers below 0 for a forfeit or a reseed. It is the same on every machine. */
size_t tilesim_batch_history(const TilesimBatch *batch, int game, const int32_t **history);

/* Deals the game of this seed and index, and plays a history, which may be empty, in it. */
int tilesim_batch_replay(TilesimBatch *batch, int game, uint64_t seed, uint64_t index,
                         const int32_t *history, size_t length, TilesimError *error);

/* Evaluation */

typedef struct TilesimEvaluation TilesimEvaluation;

/* Writes an action for each of the games, and returns 0; anything else stops the evaluation.
 * It may look at the games and ask for advice, but not change them. None of them is over. Their
 * count and their order change from call to call, and `status` tells which is which. */
typedef int TilesimPolicy(void *context, TilesimBatch *games, int64_t *actions);

/* The options are those of a batch's rules; seed, games, max-turns, precision, metric, margin,
 * lifetime-budget, kernel and threads, as `compare` has them; until-decided and lifetimes, with
 * any value; and
 *   against  the strategies to compare with, as for --strategy; without it there is no verdict
 *   name     what the results call the policy (default "policy")
 *   batch    the most games that the policy gets at once (default 1024)
 *   suite    a benchmark's name. It fixes all but the last three, seed and threads, and the shape
 *            of the policy's games changes from task to task. */
TilesimEvaluation *tilesim_evaluation_open(const TilesimOption *options, TilesimError *error);
void tilesim_evaluation_close(TilesimEvaluation *evaluation);

/* Plays the games. The policy gets one call at a time, from any of the threads, and the same
 * calls on any number of them. */
int tilesim_evaluation_run(TilesimEvaluation *evaluation, TilesimPolicy *policy, void *context,
                           TilesimError *error);

/* From another thread or a signal handler: this and every later run return TILESIM_STOPPED. */
void tilesim_evaluation_stop(TilesimEvaluation *evaluation);

/* Lent until the next run: the last summary CSV, in which the policy comes first; the last CSV of
 * `compare`, or ""; and all that the program would have said on standard error so far. */
const char *tilesim_evaluation_summary(const TilesimEvaluation *evaluation);
const char *tilesim_evaluation_pairs(const TilesimEvaluation *evaluation);
const char *tilesim_evaluation_notes(const TilesimEvaluation *evaluation);

/* The CSV of `suite`, or "", and the seconds for a move in each of its rows, counted from 0. */
const char *tilesim_evaluation_points(const TilesimEvaluation *evaluation);
double tilesim_evaluation_cost(const TilesimEvaluation *evaluation, size_t row);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
