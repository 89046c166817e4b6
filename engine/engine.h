/* A game's rules compiled for one width and instruction set, behind one table of functions.
 * Every kernel of a game plays the same game from the same random stream. */
#pragma once

#include <stdatomic.h>

#include "engine/game.h"
#include "engine/rng.h"

/* The Makefile compiles a kernel's sources with KERNEL (such as lines_avx2_2), KERNEL_NAME
 * ("avx2-2") and KERNEL_WIDTH (2). IN_KERNEL gives its exported tables their own names. */
#define KERNEL_JOIN(kernel, name) kernel##_##name
#define KERNEL_EXPAND(kernel, name) KERNEL_JOIN(kernel, name)
#define IN_KERNEL(name) KERNEL_EXPAND(KERNEL, name)

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline, unused))
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Hides from the compiler where a variable's value came from. In a hot loop gcc would otherwise
 * spend instructions on working out addresses again, or ahead of time. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))

/* The same pointer, made OPAQUE. */
ALWAYS_INLINE void *opaque(const void *pointer)
{
    OPAQUE(pointer);
    return (void *)pointer;
}

/* Each kernel defines these. A Grid holds the tables for one rule set and never changes. A
 * Position starts with an Outcome, points to its Grid, holds no random state, and may be copied
 * byte for byte. Allocate both with memory_new. */
typedef struct Grid Grid;
typedef struct Position Position;

/* A kernel's own number for a cell. Engine.cell and Engine.spot translate. */
typedef int Cell;

/* Counted from 0 at the top left. */
typedef struct {
    int row, col;
} Spot;

/* In a game whose moves name one cell, that is `from`, and `to` is ignored. */
typedef struct {
    Cell from, to;
} Move;

enum { NO_CELL = -1 };
#define NO_MOVE ((Move){NO_CELL, NO_CELL})

typedef enum { END_NONE, END_FULL, END_CAP, END_STUCK, END_CLEARED, END_FORFEIT } End;

/* The game so far, or its result once `end` is set. */
typedef struct {
    uint64_t moves;
    int64_t score;
    uint32_t turns;
    int left; /* occupied cells */
    End end;
    uint32_t stages; /* the boards dealt so far; 0 in a game that is not dealt board by board */
} Outcome;

static inline const Outcome *position_outcome(const Position *position)
{
    return (const Outcome *)(const void *)position;
}

/* The word for it in CSV and traces. */
static inline const char *end_name(End end)
{
    static const char *const names[] = {"", "full", "cap", "stuck", "cleared", "forfeit"};
    return names[end];
}

/* A symbol of the next round. `cell` is NO_CELL when only the symbol is shown. */
typedef struct {
    Cell cell;
    int symbol;
} Spawn;

/* Joined empty cells and the symbols that touch them: each source can move to each target. In
 * the list of cells that goes with it, its sources come first, then its targets. */
typedef struct {
    int sources, targets;
} Region;

typedef enum {
    EVENT_TURN,    /* outcome.turns has just grown, and the turn's first move is not yet made */
    EVENT_SPAWN,   /* `symbol` has appeared on move.to */
    EVENT_PREVIEW, /* Engine.preview has a new answer */
    EVENT_MOVE,    /* `move` is about to be made */
    EVENT_CLEAR,   /* `cells` are about to clear for `points`; `by_spawn` says who did it */
    EVENT_REMOVE,  /* the group `cells` of move.from is about to be removed for `points` */
    EVENT_BONUS,   /* a board has ended, and `points` (maybe 0 or less) are about to be added */
    EVENT_DEAL,    /* a new board has replaced the one that ended, and outcome.stages has grown */
} EventKind;

typedef struct {
    EventKind kind;
    Move move;
    int symbol;
    const Cell *cells;
    int count;
    int64_t points;
    bool by_spawn;
} Event;

/* Put one first in a struct of your own. Functions that take an observer accept NULL. */
typedef struct Observer Observer;
struct Observer {
    void (*see)(Observer *self, const Position *position, const Event *event);
};

/* What a strategy has beside the position. */
typedef struct {
    Rng rng;                /* private, and new for each game */
    void *state;            /* what Strategy.open made */
    const atomic_int *halt; /* set: the game is being abandoned, so return anything soon */
    Error fault;            /* why NO_MOVE was returned */
} StrategyContext;

static inline bool strategy_halted(const StrategyContext *context)
{
    return atomic_load_explicit(context->halt, memory_order_relaxed) != 0;
}

/* How many games Strategy.play_together plays. */
enum { GAMES_TOGETHER = 4 };

/* How many numbers Engine.features writes. */
enum { FEATURES = 28 };

/* A grid just before a round of spawns, as plain data. */
typedef struct {
    const int8_t *board;
    const Spawn *preview;
    int previewed;
    bool opening; /* the game's first round, with `board` as for Engine.start */
} RoundStart;

/* Put one first in a struct of your own. Returning false ends the visits. */
typedef struct Visitor Visitor;
struct Visitor {
    bool (*visit)(Visitor *self, const Position *position);
};

typedef Move Chooser(const Position *position, StrategyContext *context);

typedef struct {
    const char *name;
    size_t grid_size, position_size;
    bool (*fits)(const Rules *rules);
    void (*prepare)(Grid *grid, const Rules *rules, uint32_t max_turns);
    /* Turns with no move may follow each other up to the cap. Once `halt` is set, such a run ends
     * at once with END_CAP, and the caller must drop that game. */
    void (*watch)(Grid *grid, const atomic_int *halt);

    /* Plays up to the first decision, or the end. `board` (row by row from the top, EMPTY or a
     * symbol) replaces the first deal, and may be NULL. It must be one that a game could reach. */
    void (*start)(Position *position, const Grid *grid, const int8_t *board, Rng *dealer,
                  Observer *observer);
    /* Sets up a position in which the player is to move; nothing clears and no round is played.
     * `so_far` gives the turns, moves, score and stages; `left` and `end` follow from the board,
     * the rules and the cap. With `previewed` below 0 the preview is drawn from `dealer`. Loaded
     * with its own board, outcome and preview, a position plays on exactly as it would have. */
    void (*load)(Position *position, const Grid *grid, const int8_t *board, const Outcome *so_far,
                 const Spawn *preview, int previewed, Rng *dealer);
    /* Makes a legal move and plays up to the next decision, or the end. */
    void (*play)(Position *position, Move move, Rng *dealer, Observer *observer);
    /* The fast path: `play` with unchecked moves, until the end or a halt. */
    void (*play_out)(Position *position, Rng *dealer, Chooser *choose, StrategyContext *context);
    /* The result, with END_FORFEIT, of giving up here. That gains nothing: the game pays its end
     * penalty and gets no positive bonus, and a grid that would have filled counts as full. */
    Outcome (*forfeit)(const Position *position);

    /* The halves of `play`: `move` says whether the player moves again, and if not, `spawn` must
     * follow. In a game without spawns, `spawn` and the three after it are NULL. */
    bool (*move)(Position *position, Move move);
    void (*spawn)(Position *position, Rng *dealer);
    /* Puts a symbol on an empty cell as a spawn does: its lines clear at once, unless those of
     * spawns never do, and a grid too full for a turn ends the game. EMPTY takes the symbol off an
     * occupied cell. */
    void (*place)(Position *position, Cell cell, int symbol);
    /* Describes a position that awaits its spawns, for a model of how near it is to the end. */
    void (*features)(const Position *position, float *features);
    /* Visits every position that the round can leave, with every preview; some more than once.
     * One with no symbol awaits another round. For rules with no formula of the turn; where rounds
     * differ in size, each may have either. Returns false if it stopped early, or cannot list them.
     */
    bool (*each_round)(const Grid *grid, const RoundStart *start, Visitor *visitor);

    /* Why the move is illegal, or NULL. Takes any numbers. */
    const char *(*refusal)(const Position *position, Move move);
    /* Stores up to `room` legal moves, in the game's order, and returns how many there are. */
    size_t (*moves)(const Position *position, Move *moves, size_t room);
    /* The same moves by empty region, in the order of the regions' first cells. Returns the number
     * of regions. Both arrays have room for MAX_CELLS. NULL in a game whose moves name one cell. */
    int (*regions)(const Position *position, Region *regions, Cell *cells);
    /* For a game that is not over. Writes width * height values, row by row from the top: 1 where a
     * legal move starts, else 0. */
    void (*sources)(const Position *position, uint8_t *mask);
    /* With cells numbered so, writes a bit for each from * cells + to, starting at the highest of
     * the first byte: 1 for a legal move. `scratch` has room for MAX_CELLS more bits than that, and
     * is zero before and after. NULL where `regions` is. */
    void (*move_bits)(const Position *position, uint64_t *scratch, uint8_t *bytes);
    /* The move of the `random` baseline. */
    Move (*random_move)(const Position *position, Rng *rng);
    /* The cells that a move from `from` concerns: where it can go, or its group. Returns their
     * number, which is 0 for an empty cell. `cells` has room for the whole grid. */
    int (*reach)(const Position *position, Cell from, Cell *cells);

    /* Writes width * height values, row by row from the top: EMPTY or a symbol. */
    void (*board)(const Position *position, int8_t *cells);
    /* Writes what the player may see of the next round, one entry per cell at most. */
    int (*preview)(const Position *position, Spawn *spawns);
    /* Replaces the preview by another with as many entries, whose cells, if it shows any, are
     * empty and differ. NULL in a game that has none. */
    void (*set_preview)(Position *position, const Spawn *spawns);
    /* NO_CELL for a spot off the grid. */
    Cell (*cell)(const Position *position, Spot spot);
    Spot (*spot)(const Position *position, Cell cell);
} Engine;
