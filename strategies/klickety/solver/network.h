/* The network that estimates what a Klickety position is still worth.
 *
 * Each column, with its two neighbours, switches on some rows of `pattern` (patterns.h). Their sum,
 * clipped, gives the column's units. The POOLED ones simply add up over the columns. The others are
 * a mass and a gate for each of the CHAINS: a chain sums, over all pairs of columns, their masses
 * times the gates between them, which is the form of the expected square of a group's size. Both
 * pass with a few rows of `global` through one hidden layer to the outputs (global_features.h). */
#pragma once

#include <math.h>

#include "engine/klickety/rules.h"

enum { POOLED = 32, CHAINS = 8, HIDDEN_UNITS = 32, OUTPUTS = 3 };
enum { MASSES = POOLED, GATES = MASSES + CHAINS, COLUMN_UNITS = GATES + CHAINS };
enum { INPUTS = POOLED + CHAINS };

/* A cell is of the leading symbol, of the second, or of another. */
enum { KIND_LEADING, KIND_SECOND, KIND_OTHER, KINDS };

/* Where each family of rows starts. */
enum {
    PATTERN_NEAR = 0,
    PATTERN_SIDE = PATTERN_NEAR + KINDS * 1024,
    PATTERN_BELOW = PATTERN_SIDE + KINDS * 2048,
    PATTERN_FALLEN = PATTERN_BELOW + KINDS * 1024,
    PATTERN_AROUND = PATTERN_FALLEN + KINDS * 3072,
    PATTERN_HEIGHTS = PATTERN_AROUND + KINDS * 1024,
    PATTERN_BRIDGE = PATTERN_HEIGHTS + 17 * 17,
    PATTERN_RUNS = PATTERN_BRIDGE + 2 * 256,
    PATTERNS = PATTERN_RUNS + 2 * 512,
};

enum {
    GLOBAL_LEFT = 0,
    GLOBAL_LEADING = GLOBAL_LEFT + 128,
    GLOBAL_SECOND = GLOBAL_LEADING + 64,
    GLOBAL_RAREST = GLOBAL_SECOND + 48,
    GLOBAL_STRAYS = GLOBAL_RAREST + 6 * 8,
    GLOBAL_WIDTH = GLOBAL_STRAYS + 32,
    GLOBAL_ROWS = GLOBAL_WIDTH + 16,
    GLOBAL_TABLES = 6,
};

/* What 1.0 is in each kind of number, and limits that keep every sum within its type. */
enum {
    COLUMN_ONE = 256,
    COLUMN_MOST = 1023,
    FINE_ONE = 4 * COLUMN_ONE, /* of a mass or a gate */
    POOL_ONE = 8 * COLUMN_ONE,
    CHAIN_ONE = POOL_ONE / 32,
    MIX_ONE = 512,
    MIX_MOST = 1600,
    HIDDEN_ONE = 1024,
    HIDDEN_MOST = 8191,
    GLOBAL_MOST = 4000,
    OUTPUT_ONE = 4096,
    OUTPUT_MOST = 8191,
};

typedef struct {
    _Alignas(64) int8_t pattern[PATTERNS][COLUMN_UNITS];
    _Alignas(64) int16_t global[GLOBAL_ROWS][HIDDEN_UNITS];
    int16_t mix[INPUTS / 2][HIDDEN_UNITS][2]; /* inputs in pairs */
    int16_t output[OUTPUTS][HIDDEN_UNITS];
    int cells; /* of the grid that it learnt on; it sees fuller positions scaled down to that */
} Network;

/* The points that 1.0 of the first output stands for. */
static inline float network_unit(PointsCurve curve)
{
    return curve.linear ? 10.0F * fabsf(curve.cell_cost) : 1000.0F * curve.scale;
}

/* A search keeps a board's points in 32 bits. */
static inline bool network_fits_scoring(const Rules *rules, Error *error)
{
    double most = rules_most_points_per_cell(rules) * rules_cells(rules);
    return most <= MAX_POINTS ||
           FAIL(error, "beam counts up to 1e9 points a game, and this --scoring might give %.2g",
                most);
}

/* `name` is a file, "klickety" or "samegame" for shipped weights, or NULL for those of the two that
 * suit the scoring. Sets *hash to their checksum. Use free. */
Network *network_load(const Rules *rules, const char *name, uint64_t *hash, Error *error);

/* A whole weights file. Use free. */
uint8_t *network_pack(const Network *network, const Rules *rules, size_t *size);
