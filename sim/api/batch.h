/* A batch of games of one rule set, as the files of the library share it. */
#pragma once

#include "sim/api/call.h"
#include "sim/api/threads.h"
#include "sim/run/adviser.h"
#include "sim/run/encoding.h"

/* A history lists actions, and these marks. Reseeding to future number f is HISTORY_RESEED - f.
 * One that starts with HISTORY_POSITION describes a position instead. */
enum { HISTORY_END = -1, HISTORY_RESEED = -2, HISTORY_POSITION = INT32_MIN, MAX_FUTURE = 1 << 30 };

typedef struct {
    Position *position;
    Rng dealer;
    uint64_t seed, index;
    uint64_t stream;  /* stands for the seed in the random streams of strategies */
    int32_t *history; /* all that has happened since the deal */
    size_t length, room;
    int64_t rewarded;    /* the sum of its rewards */
    uint64_t changes;    /* grows with every change that is not one action */
    int number;          /* its place in tables of advice, which stays when games change places */
    int32_t last_action; /* the last that was legal */
    End reported;        /* END_NONE until a step has told of its end */
    bool placed;         /* it was forked or set up, and keeps no history */
} BatchGame;

/* What a batch and its forks have in common. The last to be closed frees it. */
typedef struct {
    atomic_int users;
    Plan plan; /* gives the boards; it is empty if the games are an evaluation's */
    Combination combination;
    Grid *grid;
    TilesimShape shape; /* but for the count */
    Text rules;
    NoteKeeper notes;
    int threads;
    ThreadPool *pool;
    atomic_bool pool_is_busy;
    bool rewards_turns;
    uint32_t period;      /* the rules are the same again after so many turns */
    pthread_mutex_t lock; /* of `idle` */
    Adviser *idle;        /* a cache of those that no batch is using */
    Encoding encoding;
} BatchFamily;

/* The last advice of one strategy for one game. */
typedef struct {
    uint64_t changes, moves; /* the game's when it was given; 0 changes for none */
    int32_t action;
    bool left_line; /* the game is not the one that `sweep` plays with the strategy */
    Rng rng;
    Adviser *adviser; /* of a strategy that remembers its game */
} BatchAdvice;

typedef struct AdviceTable AdviceTable;
struct AdviceTable {
    AdviceTable *next;
    char *strategy;
    BatchAdvice advice[]; /* by BatchGame.number */
};

typedef enum { AUTORESET_OFF, AUTORESET_ON, AUTORESET_UNTIL_SEARCH } Autoreset;

struct TilesimBatch {
    BatchFamily *family;
    const Encoding *encoding; /* the family's */
    const Plan *plan;         /* the family's, or the evaluation's */
    BatchGame *games;         /* shape.count of them are in use; their positions follow them */
    int capacity;
    Autoreset autoreset;
    bool judged; /* an evaluation is playing these games, so their seed and spawns are secret */
    TilesimShape shape;
    AdviceTable *advice; /* a list */
    atomic_int *halt, own_halt;
};

/* A batch for an evaluation to deal its games into. The plan must outlive it, but not its forks. */
TilesimBatch *batch_open_judged(const Plan *plan, const Combination *combination, int count,
                                Extent extent, bool rewards_turns, Error *error);

/* Another of the family, with no autoreset. Its positions are not yet set. */
TilesimBatch *batch_new(BatchFamily *family, int64_t count, Error *error);

/* Splits the games among the family's threads, unless another of its batches is using them. */
bool batch_each(const TilesimBatch *batch, BatchWork *work, const void *context, Error *error);

bool batch_check_game(const TilesimBatch *batch, int game, Error *error);
bool batch_check_future(int future, Error *error);

/* Fails for an evaluation's games. */
bool batch_may_change(const TilesimBatch *batch, Error *error);

/* The same, before a change that only a search makes; it ends the default autoreset. */
bool batch_begin_search(TilesimBatch *batch, Error *error);

void batch_deal(const TilesimBatch *batch, BatchGame *game, uint64_t seed, uint64_t index);

/* Gives the game the spawns and the strategies' streams that follow from the key, and from neither
 * its seed nor its dealer, and drops its history. */
void batch_set_streams(BatchGame *game, uint64_t key, int future, int copy);

/* Makes the action, or ends the game, which must not have been reported. It fails, and changes
 * nothing, only when memory runs out. */
bool batch_act(const TilesimBatch *batch, BatchGame *game, int64_t action, Error *error);

/* With END_FORFEIT after an illegal action. */
static inline Outcome batch_outcome(const TilesimBatch *batch, const BatchGame *game)
{
    return game->reported == END_FORFEIT ? batch->encoding->engine->forfeit(game->position)
                                         : *position_outcome(game->position);
}

/* The seed that a caller may know. */
static inline uint64_t batch_shown_seed(const TilesimBatch *batch, const BatchGame *game)
{
    return batch->judged ? TILESIM_SEED_WITHHELD : game->seed;
}

static inline bool batch_is_over(const BatchGame *game)
{
    return game->reported != END_NONE || position_outcome(game->position)->end != END_NONE;
}

/* The sum of the rewards of a game that has come so far. */
int64_t batch_earned(const TilesimBatch *batch, const Outcome *outcome);

/* Makes room for a history of this length. */
bool batch_reserve(BatchGame *game, size_t length, Error *error);

/* An open adviser, which the family may have had already, and its return. The first needs a guard.
 */
Adviser *batch_borrow_adviser(const TilesimBatch *batch, const char *strategy, Error *error);
void batch_return_adviser(const TilesimBatch *batch, Adviser *adviser);
