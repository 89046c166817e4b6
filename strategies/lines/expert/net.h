/* The expert's weights, and the network that values a position.
 *
 * The value is a risk: the logarithm of the discounted mean cost of the turns to come, where a
 * turn costs more the fuller the grid is, and 1 for ever once it is full. So 0 is death, and lower
 * is better.
 *
 * Each symbol sums the rows that its windows and counts select. The sums are rectified and pooled,
 * so the symbols' order cannot matter. One more layer sees the pool, the blocks and the gauges. */
#pragma once

#include "strategies/lines/expert/layout.h"
#include "strategies/weights.h"

enum { UNITS = 32, BLOCK_UNITS = 8, GAUGES = 16, HIDDEN = UNITS };
enum { INPUTS = UNITS + BLOCK_UNITS + GAUGES };

/* Where each table starts in Net.row. survey.h has the meaning of the factors. */
enum {
    ROWS_PROSPECT = 0,
    ROWS_PLACE = ROWS_PROSPECT + 5 * 3 * 3 * 4 * 3 * 4,
    ROWS_STOCK = ROWS_PLACE + WINDOW_PLACES * 3 * 2 * 3 * 2,
    ROWS_ERRAND = ROWS_STOCK + 16 * 8,
    ROWS_ACCESS = ROWS_ERRAND + 4 * 3 * 3 * 3,
    ROWS_WISH = ROWS_ACCESS + 3 * 2 * 3 * 4 * 3 * 3,
    ROWS = ROWS_WISH + 4 * 4 * 3 * 3,
};

/* What stands on a cell of a window. A ghost is a spawn that the preview shows. */
enum { HOLDS_NOTHING, HOLDS_OWN, HOLDS_OTHER, HOLDS_OWN_GHOST, HOLDS_OTHER_GHOST, HOLDINGS };

/* Where each table starts in Net.merit. merit.h has the meaning of the factors. */
enum {
    MERIT_MISSING = 18,
    MERIT_CLASSES = MERIT_MISSING * 3 * 3 * 2 * 3 * 3,
    MERITS_WINDOW = 0,
    MERITS_BLOCK = MERITS_WINDOW + MERIT_CLASSES * HOLDINGS * 2,
    MERITS_ROOM = MERITS_BLOCK + BLOCKS,
    MERITS_STOCK = MERITS_ROOM + 3 * 8 * 2,
    MERITS = (MERITS_STOCK + 16 * 4 + 63) / 64 * 64,
};

/* Floats only, so that training and the file can treat it as one array. */
typedef struct {
    VECTOR_ALIGNED float row[ROWS][UNITS];
    float block[BLOCKS][BLOCK_UNITS];
    float context[GAUGES][UNITS]; /* what every symbol's sum starts from */
    float hidden[INPUTS][HIDDEN];
    float out[HIDDEN];
    float direct[(INPUTS + 63) / 64 * 64];
    float merit[MERITS]; /* ranks the moves before any is valued */
} Net;

enum { NET_FLOATS = sizeof(Net) / sizeof(float) };

typedef struct {
    Net net;
    bool trained; /* if not, only the merits are set, and a rule of thumb gives the risk */
} Brain;

typedef struct {
    uint16_t symbol, row[3];
} Term;

/* A position as the network sees it. */
typedef struct {
    int symbols, terms, blocks;
    float gauge[GAUGES];
    uint16_t block[MOST_CELLS];
    Term term[MOST_WINDOWS + MAX_SYMBOLS];
} Features;

typedef struct {
    VECTOR_ALIGNED float unit[MAX_SYMBOLS][UNITS]; /* before they are rectified */
    float hidden[HIDDEN];                          /* after */
    float input[INPUTS];
} Activity;

#define UNTRAINED "untrained"

/* `name` is a file, UNTRAINED, or NULL for the best that the program has for the rules. */
bool brain_load(Brain *brain, const Rules *rules, const char *name, uint64_t *hash, Error *error);
/* A whole weights file. Use free. */
uint8_t *brain_pack(const Brain *brain, const Rules *rules, size_t *size);

/* Adds the rows of a matrix to `sum`, each times its input. */
ALWAYS_INLINE void net_mix(Floats *sum, const float (*matrix)[UNITS], const float *input, int rows)
{
    for (int i = 0; i < rows; i++)
        EACH_VECTOR (v, UNITS)
            sum[v] += ((const Floats *)matrix[i])[v] * input[i];
}

static inline void net_pool_symbols(const Net *net, const Features *features, Activity *activity)
{
    Floats start[UNITS / FLOATS] = {0}, pool[UNITS / FLOATS] = {0};
    net_mix(start, net->context, features->gauge, GAUGES);
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS)
            ((Floats *)activity->unit[symbol])[v] = start[v];
    for (int i = 0, terms = features->terms; i < terms; i++) {
        Term term = features->term[i];
        Floats *sum = (Floats *)activity->unit[term.symbol];
        const Floats *first = (const Floats *)net->row[term.row[0]];
        const Floats *second = (const Floats *)net->row[term.row[1]];
        const Floats *third = (const Floats *)net->row[term.row[2]];
        EACH_VECTOR (v, UNITS)
            sum[v] += first[v] + second[v] + third[v];
    }
    for (int symbol = 0; symbol < features->symbols; symbol++)
        EACH_VECTOR (v, UNITS)
            pool[v] += floats_positive(((Floats *)activity->unit[symbol])[v]);
    EACH_VECTOR (v, UNITS)
        ((Floats *)activity->input)[v] = pool[v];
}

/* Keeps the sum of many blocks about as large as the other inputs. */
static inline float net_block_scale(const Features *features)
{
    return 16 / (float)features->blocks;
}

static inline void net_pool_blocks(const Net *net, const Features *features, Activity *activity)
{
    Floats even[BLOCK_UNITS / FLOATS] = {0}, odd[BLOCK_UNITS / FLOATS] = {0};
    int i = 0;
    for (; i + 1 < features->blocks; i += 2)
        EACH_VECTOR (v, BLOCK_UNITS) {
            even[v] += ((const Floats *)net->block[features->block[i]])[v];
            odd[v] += ((const Floats *)net->block[features->block[i + 1]])[v];
        }
    EACH_VECTOR (v, BLOCK_UNITS) {
        if (i < features->blocks)
            even[v] += ((const Floats *)net->block[features->block[i]])[v];
        ((Floats *)&activity->input[UNITS])[v] = (even[v] + odd[v]) * net_block_scale(features);
    }
}

static inline float net_risk(const Net *net, const Features *features, Activity *activity)
{
    net_pool_symbols(net, features, activity);
    net_pool_blocks(net, features, activity);
    memcpy(&activity->input[UNITS + BLOCK_UNITS], features->gauge, sizeof features->gauge);
    Floats hidden[HIDDEN / FLOATS] = {0};
    net_mix(hidden, net->hidden, activity->input, INPUTS);
    /* Eight partial sums, whatever the vectors' size. */
    union {
        Floats vector[8 / FLOATS];
        float lane[8];
    } sum = {0};
    EACH_VECTOR (v, HIDDEN) {
        ((Floats *)activity->hidden)[v] = hidden[v] = floats_positive(hidden[v]);
        sum.vector[v % (8 / FLOATS)] += hidden[v] * ((const Floats *)net->out)[v];
    }
    EACH_VECTOR (v, INPUTS)
        sum.vector[v % (8 / FLOATS)] +=
            ((Floats *)activity->input)[v] * ((const Floats *)net->direct)[v];
    const float *lane = sum.lane;
    return ((lane[0] + lane[4]) + (lane[2] + lane[6])) +
           ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

/* The cost of a turn that starts with `left` of `cells` occupied, and of all that follow it. */
static inline float net_turn_cost(int left, int cells, float later_cost)
{
    const float discount = 0.95F, steepness = 7;
    float now = steady_exp(steepness * ((float)left / (float)cells - 1));
    return (1 - discount) * now + discount * later_cost;
}
