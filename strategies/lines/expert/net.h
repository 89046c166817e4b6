/* The expert's weights, and the network that values a position.
 *
 * The value is a risk: the logarithm of the discounted mean cost of the turns to come, where a
 * turn costs more the fuller the grid is, and 1 for ever once it is full. So 0 is death, and lower
 * is better.
 *
 * Each symbol sums the embedding rows that its windows and counts select. The sums are rectified
 * and pooled, so the symbols' order cannot matter. One hidden layer sees that pool, a pool of the
 * 3x3 blocks, and the global features. */
#pragma once

#include <string.h>

#include "strategies/lines/expert/layout.h"
#include "strategies/nn/simd.h"

enum { UNITS = 32, BLOCK_UNITS = 8, GLOBALS = 16, HIDDEN = UNITS };
enum { GLOBAL_CONSTANT, GLOBAL_EMPTY }; /* the first two; features.h has all */
enum { INPUTS = UNITS + BLOCK_UNITS + GLOBALS };

/* A table's index is a number in mixed radix, with one digit for each feature. These are the
 * radices, the most significant first. A count that is too large takes the highest digit. */
enum {
    /* A window's WindowStatus. */
    STATUS_MISSING = 5,
    STATUS_BLOCKERS = 3,
    STATUS_STUCK = 3,
    STATUS_POCKETED = 4,
    STATUS_UNSERVED = 3,
    STATUS_SUPPLY = 4,
    STATUS_ROWS = STATUS_MISSING * STATUS_BLOCKERS * STATUS_STUCK * STATUS_POCKETED *
                  STATUS_UNSERVED * STATUS_SUPPLY,

    /* Where a window lies, after Window.place. */
    PLACE_MISSING = 3,
    PLACE_BLOCKED = 2,
    PLACE_NARROW = 3,    /* its gaps outside Zones.open */
    PLACE_BY_POCKET = 2, /* whether it has a cell on a pocket's border */
    PLACE_ROWS = WINDOW_PLACES * PLACE_MISSING * PLACE_BLOCKED * PLACE_NARROW * PLACE_BY_POCKET,

    /* How easily a window's missing cells can be filled. */
    ACCESS_MISSING = 3,
    ACCESS_BLOCKED = 2,
    ACCESS_ENDS = 3,    /* its end cells that hold the owner */
    ACCESS_SPARES = 4,  /* the owner's other symbols in Zones.near_open */
    ACCESS_CRAMPED = 3, /* its missing cells outside that zone */
    ACCESS_DEEP = 3,    /* and in Zones.deep */
    ACCESS_ROWS = ACCESS_MISSING * ACCESS_BLOCKED * ACCESS_ENDS * ACCESS_SPARES * ACCESS_CRAMPED *
                  ACCESS_DEEP,

    /* How many of a symbol there are. A mobile one can move into the main region. */
    SYMBOL_COUNT_ALL = 16,
    SYMBOL_COUNT_MOBILE = 8,
    SYMBOL_COUNT_ROWS = SYMBOL_COUNT_ALL * SYMBOL_COUNT_MOBILE,

    /* How many of a symbol are in the way of lines or paths, or may soon be. */
    OBSTACLE_PENDING = 4,  /* previewed ones with no cell yet */
    OBSTACLE_BLOCKING = 3, /* mobile ones in Zones.in_way */
    OBSTACLE_DOORS = 3,    /* mobile ones on a pocket's border */
    OBSTACLE_WALLED = 3,   /* other ones there */
    OBSTACLE_ROWS = OBSTACLE_PENDING * OBSTACLE_BLOCKING * OBSTACLE_DOORS * OBSTACLE_WALLED,

    /* A symbol's part in nearly complete windows. An idle one is in none of its own. */
    NEAR_LINE_IDLE_MOBILE = 4,
    NEAR_LINE_IDLE_DEEP = 4,
    NEAR_LINE_CONTESTED = 3, /* cells that it wants in Zones.contested */
    NEAR_LINE_IN_WAY = 3,    /* ones that are not idle, in Zones.in_way */
    NEAR_LINE_ROWS =
        NEAR_LINE_IDLE_MOBILE * NEAR_LINE_IDLE_DEEP * NEAR_LINE_CONTESTED * NEAR_LINE_IN_WAY,
};

/* Where each table starts in Net.row. */
enum {
    ROWS_STATUS = 0,
    ROWS_PLACE = ROWS_STATUS + STATUS_ROWS,
    ROWS_SYMBOL_COUNT = ROWS_PLACE + PLACE_ROWS,
    ROWS_OBSTACLE = ROWS_SYMBOL_COUNT + SYMBOL_COUNT_ROWS,
    ROWS_ACCESS = ROWS_OBSTACLE + OBSTACLE_ROWS,
    ROWS_NEAR_LINE = ROWS_ACCESS + ACCESS_ROWS,
    ROWS = ROWS_NEAR_LINE + NEAR_LINE_ROWS,
};

/* What stands on a cell of a window, or is previewed to appear there. */
enum { HOLDS_NOTHING, HOLDS_OWN, HOLDS_OTHER, HOLDS_OWN_PREVIEW, HOLDS_OTHER_PREVIEW, HOLDINGS };

/* The radices of the tables in Net.policy. */
enum {
    /* A window's type. Each has two weights per holding: for any symbol, and more for the owner. */
    TYPE_MISSING = 18,
    TYPE_BLOCKERS = 3,
    TYPE_TROUBLES = 3, /* stuck blockers and unserved gaps */
    TYPE_AWAITS = 2,   /* whether the preview puts the owner in it */
    TYPE_SUPPLY = 3,
    TYPE_BEHIND = 3, /* moves more than the owner's nearest window needs */
    TYPES_PER_MISSING = TYPE_BLOCKERS * TYPE_TROUBLES * TYPE_AWAITS * TYPE_SUPPLY * TYPE_BEHIND,
    WINDOW_TYPES = TYPE_MISSING * TYPES_PER_MISSING,
    TYPE_WEIGHTS = HOLDINGS * 2,

    /* A cell's relation to pockets. */
    POCKET_SIDE = 3, /* inside one, on its border, or on the main region's border too */
    POCKET_SIZE = 8, /* 0 for no pocket */
    POCKET_PREVIEWED = 2,

    /* The symbol that moves, after SYMBOL_COUNT_ALL. */
    MOVER_NEAREST = 4, /* moves that its nearest window needs */
};

/* Where each table starts in Net.policy. */
enum {
    POLICY_WINDOW = 0,
    POLICY_BLOCK = POLICY_WINDOW + WINDOW_TYPES * TYPE_WEIGHTS,
    POLICY_POCKET = POLICY_BLOCK + BLOCKS,
    POLICY_MOVER = POLICY_POCKET + POCKET_SIDE * POCKET_SIZE * POCKET_PREVIEWED,
    POLICY_WEIGHTS = (POLICY_MOVER + SYMBOL_COUNT_ALL * MOVER_NEAREST + 63) / 64 * 64,
};

/* The index with one more digit. `count` is not negative. */
static inline int add_digit(int index, int radix, int count)
{
    return index * radix + at_most(count, radix - 1);
}

/* Floats only, so that training and the file can treat it as one array. */
typedef struct {
    VECTOR_ALIGNED float row[ROWS][UNITS];
    float block[BLOCKS][BLOCK_UNITS];
    float context[GLOBALS][UNITS]; /* what every symbol's sum starts from */
    float hidden[INPUTS][HIDDEN];
    float out[HIDDEN];
    float direct[(INPUTS + 63) / 64 * 64];
    float policy[POLICY_WEIGHTS]; /* scores the moves before any is valued */
} Net;

enum { NET_FLOATS = sizeof(Net) / sizeof(float) };

enum { TERM_ROWS = 3, MOST_TERMS = MOST_WINDOWS + 64 };

/* A position as the network sees it. */
typedef struct {
    int symbols, terms, blocks;
    float global[GLOBALS];
    uint16_t block[MOST_CELLS + 16];
    /* Each term is a few rows that one symbol adds to its sum. */
    uint8_t term_symbol[MOST_TERMS];
    uint16_t term_row[TERM_ROWS][MOST_TERMS];
} Features;

typedef struct {
    VECTOR_ALIGNED float unit[MAX_SYMBOLS][UNITS]; /* before they are rectified */
    float hidden[HIDDEN];                          /* after */
    float input[INPUTS];
} Activations;

/* Adds the rows of a matrix to `sum`, each times its input. */
ALWAYS_INLINE void net_mix(Floats *sum, const float (*matrix)[UNITS], const float *input, int rows)
{
    UNROLL(8)
    for (int i = 0; i < rows; i++)
        EACH_VECTOR (v, UNITS)
            sum[v] += ((const Floats *)matrix[i])[v] * input[i];
}

static inline void net_pool_symbols(const Net *net, const Features *features,
                                    Activations *activations)
{
    Floats start[UNITS / FLOATS] = {0}, pool[UNITS / FLOATS] = {0};
    net_mix(start, net->context, features->global, GLOBALS);
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS)
            ((Floats *)activations->unit[symbol])[v] = start[v];
    for (int i = 0, terms = features->terms; i < terms; i++) {
        Floats *sum = (Floats *)activations->unit[features->term_symbol[i]];
        const Floats *first = (const Floats *)net->row[features->term_row[0][i]];
        const Floats *second = (const Floats *)net->row[features->term_row[1][i]];
        const Floats *third = (const Floats *)net->row[features->term_row[2][i]];
        EACH_VECTOR (v, UNITS)
            sum[v] += first[v] + second[v] + third[v];
    }
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS)
            pool[v] += floats_positive(((Floats *)activations->unit[symbol])[v]);
    EACH_VECTOR (v, UNITS)
        ((Floats *)activations->input)[v] = pool[v];
}

/* Keeps the sum of many blocks about as large as the other inputs. */
static inline float net_block_scale(const Features *features)
{
    return 16 / (float)features->blocks;
}

static inline void net_pool_blocks(const Net *net, const Features *features,
                                   Activations *activations)
{
    Floats even[BLOCK_UNITS / FLOATS] = {0}, odd[BLOCK_UNITS / FLOATS] = {0};
    int i = 0;
    UNROLL(4)
    for (; i + 1 < features->blocks; i += 2)
        EACH_VECTOR (v, BLOCK_UNITS) {
            even[v] += ((const Floats *)net->block[features->block[i]])[v];
            odd[v] += ((const Floats *)net->block[features->block[i + 1]])[v];
        }
    EACH_VECTOR (v, BLOCK_UNITS) {
        if (i < features->blocks)
            even[v] += ((const Floats *)net->block[features->block[i]])[v];
        ((Floats *)&activations->input[UNITS])[v] = (even[v] + odd[v]) * net_block_scale(features);
    }
}

static inline float net_risk(const Net *net, const Features *features, Activations *activations)
{
    net_pool_symbols(net, features, activations);
    net_pool_blocks(net, features, activations);
    memcpy(&activations->input[UNITS + BLOCK_UNITS], features->global, sizeof features->global);
    Floats hidden[HIDDEN / FLOATS] = {0};
    net_mix(hidden, net->hidden, activations->input, INPUTS);
    /* Eight partial sums, whatever the vectors' size. */
    union {
        Floats vector[8 / FLOATS];
        float lane[8];
    } sum = {0};
    EACH_VECTOR (v, HIDDEN) {
        ((Floats *)activations->hidden)[v] = hidden[v] = floats_positive(hidden[v]);
        sum.vector[v % (8 / FLOATS)] += hidden[v] * ((const Floats *)net->out)[v];
    }
    EACH_VECTOR (v, INPUTS)
        sum.vector[v % (8 / FLOATS)] +=
            ((Floats *)activations->input)[v] * ((const Floats *)net->direct)[v];
    const float *lane = sum.lane;
    return ((lane[0] + lane[4]) + (lane[2] + lane[6])) +
           ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

/* The cost of a turn that starts with `left` of `cells` occupied, and of all that follow it. */
static inline float net_turn_cost(int left, int cells, float later_cost)
{
    const float discount = 0.95F, steepness = 7;
    float now = portable_exp(steepness * ((float)left / (float)cells - 1));
    return (1 - discount) * now + discount * later_cost;
}
