/* Runs the network. The positions of a search share most of their columns, so the vector of a
 * column between its neighbours is computed once and then remembered. */
#pragma once

#include "strategies/klickety/solver/global_features.h"
#include "strategies/nn/simd.h"

enum { POOL_PARTS = POOLED / SHORTS, CHAIN_PARTS = CHAINS / INTS, CACHE_BITS = 16 };

/* The units of one column. */
typedef struct {
    UShorts pooled[POOL_PARTS];
    int16_t fine[2 * CHAINS];  /* the masses, then the gates */
    _Alignas(32) uint64_t key; /* in the cache */
} Units;

/* The sums over the columns from one edge to some point. {0} has no column. */
typedef struct {
    UShorts pooled[POOL_PARTS];
    Floats chain[CHAIN_PARTS];
    Floats carried[CHAIN_PARTS]; /* the mass that reaches that point */
} ColumnSums;

typedef struct {
    const Network *network;
    const Grid *grid;
    uint64_t generation;   /* part of every key, so that a new one empties the cache */
    int cache_bits;        /* how much of the cache is in use */
    uint64_t places[SIDE]; /* an odd multiplier for the hash of each column */
    int thirds[SIDE];      /* where each column's third of the grid starts in a family word */
    Units *cache;
} Inference;

/* GCC copies a struct in halves of a register, and reading one whole straight after that stalls. */
ALWAYS_INLINE void pool_copy(ColumnSums *to, const ColumnSums *from)
{
    UNROLLED (i, POOL_PARTS)
        to->pooled[i] = from->pooled[i];
    UNROLLED (i, CHAIN_PARTS) {
        to->chain[i] = from->chain[i];
        to->carried[i] = from->carried[i];
    }
}

ALWAYS_INLINE void units_copy(Units *to, const Units *from)
{
    UNROLLED (i, POOL_PARTS)
        to->pooled[i] = from->pooled[i];
    memcpy(to->fine, from->fine, sizeof to->fine);
}

ALWAYS_INLINE void pool_add(ColumnSums *pool, const Units *units)
{
    UNROLLED (i, POOL_PARTS)
        pool->pooled[i] += units->pooled[i];
    UNROLLED (i, CHAIN_PARTS) {
        Floats mass = floats_of_shorts(&units->fine[i * INTS]) * (1.0F / FINE_ONE);
        Floats gate = floats_of_shorts(&units->fine[CHAINS + i * INTS]) * (1.0F / FINE_ONE);
        pool->chain[i] += mass * (pool->carried[i] + mass * 0.5F);
        pool->carried[i] = pool->carried[i] * gate + mass;
    }
}

/* Adds the pool that comes from the other edge. */
ALWAYS_INLINE void pool_join(ColumnSums *pool, const ColumnSums *other)
{
    UNROLLED (i, POOL_PARTS)
        pool->pooled[i] += other->pooled[i];
    UNROLLED (i, CHAIN_PARTS)
        pool->chain[i] += other->chain[i] + pool->carried[i] * other->carried[i];
}

/* Stands for what the column holds at the levels of the mask. It is 0 for an empty column, and
 * the same in every kernel. */
ALWAYS_INLINE uint64_t column_hash(const Tiles *tiles, int planes, int col, uint64_t levels)
{
    static const uint64_t odd[MAX_PLANES] = {0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f,
                                             0xd6e8feb86659fd93, 0xa0761d6478bd642f,
                                             0x8ebc6af09c88c6e3};
    uint64_t sum = 0;
    EACH_PLANE (p, planes) {
        uint64_t bits = cells_column(&tiles->plane[p], col) & levels;
        sum += (bits ^ bits >> 32) * odd[p];
    }
    Uint128 product = (Uint128)sum * UINT64_C(0xe7037ed1a0b428db);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

NEVER_INLINE void inference_compute_column(const Inference *inference, const Tiles *tiles, int col,
                                           Leaders leaders, Units *units)
{
    Patterns patterns;
    IN_KERNEL(patterns_of_column)(&patterns, inference->grid, tiles, col, leaders);
    const uint16_t *rows = patterns.rows;
    UShorts sum[COLUMN_UNITS / SHORTS] = {{0}};
    for (int r = 0; r < patterns.count; r++)
        UNROLLED (i, COLUMN_UNITS / SHORTS)
            sum[i] += (UShorts)shorts_of_bytes(&inference->network->pattern[rows[r]][i * SHORTS]);
    UNROLLED (i, POOL_PARTS)
        units->pooled[i] = (UShorts)shorts_clip((Shorts)sum[i], (int16_t)patterns.most);
    UNROLLED (i, 2 * CHAINS / SHORTS) {
        Shorts fine, is_mass = shorts_counting() + (int16_t)(i * SHORTS) < CHAINS;
        memcpy(&fine, &patterns.guess[i * SHORTS], sizeof fine);
        fine = shorts_clip(fine + (Shorts)sum[POOL_PARTS + i],
                           (int16_t)(patterns.most * (FINE_ONE / COLUMN_ONE)));
        fine = shorts_min(fine, (is_mass & INT16_MAX) | FINE_ONE);
        memcpy(&units->fine[i * SHORTS], &fine, sizeof fine);
    }
}

/* `hashes` points at a column's column_hash, between those of its neighbours. */
ALWAYS_INLINE uint64_t inference_key(const Inference *inference, const uint64_t *hashes,
                                     Leaders leaders)
{
    return hashes[0] + (hashes[-1] << 21 | hashes[-1] >> 43) + (hashes[1] << 42 | hashes[1] >> 22) +
           (inference->generation * 1024 + (uint64_t)(leaders.first * 32 + leaders.second)) *
               0x9e3779b97f4a7c15;
}

ALWAYS_INLINE void inference_prefetch(const Inference *inference, uint64_t key)
{
    const Units *units = &inference->cache[key >> (64 - inference->cache_bits)];
    __builtin_prefetch(units);
    __builtin_prefetch(&units->key);
}

ALWAYS_INLINE const Units *inference_column(Inference *inference, uint64_t key, const Tiles *tiles,
                                            int col, Leaders leaders)
{
    Units *units = &inference->cache[key >> (64 - inference->cache_bits)];
    if (RARELY(units->key != key)) {
        units->key = key;
        inference_compute_column(inference, tiles, col, leaders, units);
    }
    return units;
}

ALWAYS_INLINE void pool_shrink(ColumnSums *pool, int oversize)
{
    uint16_t sums[POOLED];
    memcpy(sums, pool->pooled, sizeof sums);
    for (int i = 0; i < POOLED; i++)
        sums[i] = (uint16_t)((float)sums[i] * (256.0F / (float)oversize));
    memcpy(pool->pooled, sums, sizeof sums);
    UNROLLED (i, CHAIN_PARTS)
        pool->chain[i] *= 65536.0F / ((float)oversize * (float)oversize);
}

/* The points that a position is still worth, from the sum of its columns' vectors. */
ALWAYS_INLINE float evaluate_position(const Inference *inference, ColumnSums pool,
                                      const GlobalFeatures *global)
{
    const Network *network = inference->network;
    int oversize = global_oversize(global, network->cells), rows[GLOBAL_TABLES];
    global_rows(global, oversize, rows);
    if (RARELY(oversize > 256))
        pool_shrink(&pool, oversize);
    Shorts inputs[POOL_PARTS + 1];
    UNROLLED (i, POOL_PARTS)
        inputs[i] = ((Shorts)pool.pooled[i] | (Shorts)pool.pooled[i] >> 15) & INT16_MAX;
    inputs[POOL_PARTS] = shorts_of_ints(
        __builtin_convertvector(pool.chain[0] * (float)CHAIN_ONE, Ints),
        __builtin_convertvector(pool.chain[CHAIN_PARTS - 1] * (float)CHAIN_ONE, Ints));
    typedef int32_t InputPair __attribute__((may_alias));
    const InputPair *pairs = (const InputPair *)inputs;
    Ints mixed[HIDDEN_UNITS / INTS] = {{0}}, output[OUTPUTS] = {{0}};
    UNROLL(4)
    for (int pair = 0; pair < INPUTS / 2; pair++)
        UNROLLED (i, HIDDEN_UNITS / INTS)
            mixed[i] += shorts_multiply((Shorts)((Ints){0} + pairs[pair]),
                                        ((const Shorts *)network->mix[pair])[i]);
    _Static_assert(POOL_ONE * MIX_ONE == HIDDEN_ONE << 10, "the shift below");
    UNROLLED (i, HIDDEN_UNITS / SHORTS) {
        Shorts hidden = shorts_of_ints(mixed[2 * i] >> 8, mixed[2 * i + 1] >> 8) >> 2;
        UNROLLED (family, GLOBAL_TABLES)
            hidden += ((const Shorts *)network->global[rows[family]])[i];
        hidden = shorts_clip(hidden, HIDDEN_MOST);
        UNROLLED (o, OUTPUTS)
            output[o] += shorts_multiply(hidden, ((const Shorts *)network->output[o])[i]);
    }
    OutputScale points = global_output_scale(global, oversize, inference->grid);
    float sum = points.scale[0] * (float)ints_total(output[0]) +
                points.scale[1] * (float)ints_total(output[1]) +
                points.scale[2] * (float)ints_total(output[2]);
    return points.base + sum * (1.0F / (HIDDEN_ONE * OUTPUT_ONE));
}
