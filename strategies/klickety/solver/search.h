/* One beam search, and one step of learning: what the solver needs from a kernel. */
#pragma once

#include "engine/engine.h"
#include "strategies/klickety/move_sequence.h"
#include "strategies/klickety/solver/network.h"

/* The two symbols that the network expects to be saved up for one large group each. */
typedef struct {
    int first, second;
} Leaders;

/* A move of a game that always takes the move that the network values most. */
typedef struct {
    float points;
    float estimate; /* of the position after it; after the last, what the ending is worth */
} Transition;

enum { ENDINGS = 64 };

/* Such a game, for training. The arrays have room for a move per cell. */
typedef struct {
    const float *endings; /* added to the closing points, by cells left, up to ENDINGS - 1 */
    Transition *transitions;
    char *tiles; /* before each move: Searcher.tiles_size bytes each */
    int count;
} Trajectory;

enum {
    USUAL_FAVOUR = 16,
    RECENT_LAYERS = 8,  /* whose tiles are kept; an older position is played again from the root */
    STEP_BYTES = 8,     /* what is kept of every position expanded */
    PRUNING_WIDTH = 16, /* a narrower search with no guide cannot afford forward pruning */
};

/* A game from the root that a search stays close to, column by column: see track.h. */
typedef struct {
    const int16_t *moves;
    int length;
    uint64_t window;  /* the columns in which the search is free */
    int most_astray;  /* how many others may differ from the guide's */
    float penalty;    /* in points, for each that does */
    int forbid_below; /* with fewer cells left, the guide's own positions are forbidden */
    int until;        /* with so few cells left, the guide has no more say */
    int final_width;  /* from there on */
} Guide;

/* For Search.to_beat: less than any score, with room to subtract one. */
#define ANY_SCORE (INT64_MIN / 2)

typedef struct Search Search;
struct Search {
    const Position *root; /* not over, and with no cap on turns */
    const Network *network;
    int width;                   /* positions kept for each number of cells left */
    uint8_t favour[MAX_SYMBOLS]; /* what a symbol's count is multiplied by to choose Leaders */
    float crowding; /* the penalty, in points, for sharing bottom rows: see layer_trim */
    /* The network knows what its own play makes of a position, and a wide search can hope for more.
     * This is the weight, beside the estimate, of the score if each leader went as one group. */
    float optimism;
    /* A search skips moves whose hints show that they would be dropped. Forward pruning also skips
     * those that would only just be kept, and so the search may end with no game. */
    bool prunes_forward;
    bool keeps_hints;   /* of the Beam's last search, which was of this board */
    const Guide *guide; /* or NULL */
    int leftover_cost;  /* see search_objective */
    int64_t to_beat;    /* it seeks only games with a higher objective */
    /* It stops early after so many nodes, at this time of search_clock, or on a halt. */
    uint64_t most_nodes;
    double deadline;
    const atomic_int *halt;
    void (*tick)(Search *self); /* NULL, or called after each layer */

    MoveSequence best; /* its length is 0 when nothing beat `to_beat` */
    uint64_t nodes;    /* moves considered */
    bool complete;     /* no position was dropped, so no game has a higher objective */
    bool stopped;      /* early, by one of the limits */
    bool failed;       /* it ran out of memory, as `error` says */
    Error error;
};

/* What a search maximises: a game's score, less a cost for each cell left. */
static inline int64_t search_objective(const Search *search, int64_t score, int left)
{
    return score - (int64_t)search->leftover_cost * left;
}

/* One thread's memory for searching. */
typedef struct Beam Beam;
typedef struct Learner Learner;

/* A position, and what the network should have said of it. */
typedef struct {
    const void *tiles;
    const uint8_t *favour;
    float target;
} Example;

typedef struct {
    size_t tiles_size;
    Beam *(*open)(Error *error); /* NULL for lack of memory */
    void (*close)(Beam *beam);
    /* Copies a position onto a grid of the same rules. */
    void (*move_to)(Position *copy, const Position *position, const Grid *grid);
    void (*search)(Beam *beam, Search *search);
    /* Uses only the root, network and favour of the search. */
    void (*follow)(Beam *beam, Search *search, Trajectory *trajectory);
    /* Takes one step of gradient descent, and returns the sum of the squared errors. */
    double (*learn)(Learner *learner, const Grid *grid, const Example *examples, int count);
} Searcher;

/* Seconds since some fixed time. */
double search_clock(void);

#ifdef KERNEL
extern const Searcher IN_KERNEL(searcher);
double IN_KERNEL(learn)(Learner *learner, const Grid *grid, const Example *examples, int count);
#endif
