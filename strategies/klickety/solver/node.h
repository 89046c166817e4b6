/* A position of a search and the moves from it. What the network needs is kept by column, so that
 * a move costs only the columns that it touches. */
#pragma once

#include "strategies/klickety/solver/evaluate.h"
#include "strategies/klickety/solver/layer.h"

enum { FAMILY_ROWS = 3, FAMILY_BITS = 21 };

typedef struct {
    Tiles tiles;
    int32_t score; /* since the root */
    const uint8_t *favour;

    /* The rest is node_prepare's. */
    Links links;
    ColumnSums before[SIDE + 1], after[SIDE + 1];  /* the columns left of each, and from each on */
    uint64_t hashes[SIDE + 3], families[SIDE + 1]; /* sums over the columns left of each */
    uint64_t columns[SIDE + 2];                    /* the column_hash of each, from column -1 */
    int counts[MAX_SYMBOLS + 1];
    GlobalFeatures global;
    uint64_t floor;
    int64_t ceiling; /* the score if each symbol went in its best groups */
    int unclearable; /* symbols with too few cells ever to go */
} Node;

/* A move from a node. */
typedef struct {
    Tiles tiles;
    uint64_t columns[SIDE + 2];
    uint64_t keys[SIDE]; /* into the column cache */
    int from, to;        /* the columns that differ from the node's */
    int stale, fresh;    /* those from `stale` up to `fresh` look different to the network */
    GlobalFeatures global;
    int32_t score;
    Cell cell;
    int span; /* the columns of its group */
    bool over;
} Child;

ALWAYS_INLINE int floor_width(uint64_t floor)
{
    return 64 - __builtin_clzll(floor | 1);
}

/* What a symbol with so many cells can add to the score at most. */
ALWAYS_INLINE int best_case(const Grid *grid, int count)
{
    return grid->most_points[count];
}

ALWAYS_INLINE bool is_unclearable(const Grid *grid, int count)
{
    return count > 0 && count < grid->least;
}

/* A column's part in the family word, which has a hash of the bottom rows of each third. */
ALWAYS_INLINE uint64_t column_families(const Tiles *tiles, const Inference *inference, int col)
{
    uint64_t hash = column_hash(tiles, inference->grid->planes, col, (1 << FAMILY_ROWS) - 1);
    return hash * inference->places[col] >> 48 << inference->thirds[col];
}

static inline void node_pool(Node *node, Inference *inference)
{
    int width = node->global.width;
    Units units[SIDE];
    ColumnSums sum = {0};
    pool_copy(&node->before[0], &sum);
    pool_copy(&node->after[width], &sum);
    for (int col = 0; col < width; col++) {
        uint64_t key = inference_key(inference, &node->columns[col + 1], node->global.leaders);
        const Units *own =
            inference_column(inference, key, &node->tiles, col, node->global.leaders);
        pool_add(&sum, own);
        units_copy(&units[col], own);
        pool_copy(&node->before[col + 1], &sum);
    }
    pool_copy(&sum, &node->before[0]);
    for (int col = width - 1; col > 0; col--) {
        pool_add(&sum, &units[col]);
        pool_copy(&node->after[col], &sum);
    }
}

static inline void node_find_families(Node *node, const Inference *inference)
{
    for (int col = 0; col < node->global.width; col++)
        node->families[col + 1] =
            node->families[col] + column_families(&node->tiles, inference, col);
}

/* All but the pools and the families, which not every node needs. */
static inline void node_prepare(Node *node, const Inference *inference, int left)
{
    const Grid *grid = inference->grid;
    tiles_link(&node->tiles, grid->planes, &node->links);
    node->floor = cells_floor(&node->links.occupied);
    node->ceiling = node->score;
    node->unclearable = 0;
    for (int symbol = 0; symbol < grid->symbols; symbol++) {
        int count = node->counts[symbol] = grid_count(grid, &node->tiles, symbol);
        node->ceiling += best_case(grid, count);
        node->unclearable += is_unclearable(grid, count);
    }
    node->counts[grid->symbols] = 0;
    int width = floor_width(node->floor);
    node->global = global_from_counts(grid, node->counts, node->favour, left, width);
    for (int col = 0; col < width; col++) {
        uint64_t hash = column_hash(&node->tiles, grid->planes, col, UINT64_MAX);
        node->columns[col + 1] = hash;
        node->hashes[col + 1] = node->hashes[col] + hash * inference->places[col];
    }
    node->columns[width + 1] = 0;
    node->hashes[width + 1] = node->hashes[width + 2] = node->hashes[width];
    for (int col = 0; col < width; col++)
        inference_prefetch(inference,
                           inference_key(inference, &node->columns[col + 1], node->global.leaders));
}

/* No game scores more than this after `count` cells of the symbol go. */
ALWAYS_INLINE int64_t node_ceiling(const Node *node, const Grid *grid, int symbol, int count)
{
    int had = node->counts[symbol];
    bool unclearable = node->unclearable || is_unclearable(grid, had - count);
    int bonus = at_least(grid->best_stuck_bonus[node->global.left - count],
                         unclearable ? INT32_MIN : grid->end_bonus[0]);
    return node->ceiling + grid->points[count] + best_case(grid, had - count) -
           best_case(grid, had) + bonus;
}

ALWAYS_INLINE void child_play(Child *restrict child, const Node *node, const Grid *grid,
                              const Cells *group, Cell head)
{
    child->cell = head;
    EACH_PLANE (p, grid->planes)
        child->tiles.plane[p] = node->tiles.plane[p];
    tiles_remove(&child->tiles, grid->planes, grid->columns_stay, group);
}

/* Fills in the rest, and starts to fetch what child_estimate will need. */
ALWAYS_INLINE void child_prepare(Child *restrict child, Node *node, const Inference *inference,
                                 const Cells *group, int symbol, int count)
{
    const Grid *grid = inference->grid;
    child->score = node->score + grid->points[count];
    Links links;
    tiles_link(&child->tiles, grid->planes, &links);
    child->over = !links_have_group(&links, grid->least);

    uint64_t touched = cells_columns(group), floor = cells_floor(&links.occupied);
    child->span = bits_count(touched);
    child->from = bits_first(touched | ~node->floor);
    child->to = floor == node->floor ? floor_width(touched) : node->global.width;
    memcpy(child->columns, node->columns, sizeof child->columns);
    for (int col = child->from; col < child->to; col++)
        child->columns[col + 1] = column_hash(&child->tiles, grid->planes, col, UINT64_MAX);

    node->counts[symbol] -= count;
    GlobalFeatures global = global_from_counts(grid, node->counts, node->favour,
                                               node->global.left - count, floor_width(floor));
    child->global = global;
    node->counts[symbol] += count;
    Leaders leaders = global.leaders;
    bool same = (leaders.first == node->global.leaders.first) &
                (leaders.second == node->global.leaders.second);
    child->stale = same ? at_least(child->from - 1, 0) : 0;
    child->fresh = same ? at_most(child->to + 1, node->global.width) : node->global.width;
    for (int col = child->stale; col < child->fresh; col++) {
        child->keys[col] = inference_key(inference, &child->columns[col + 1], leaders);
        inference_prefetch(inference, child->keys[col]);
    }
    global_count_central(&child->global, grid, &child->tiles, &links);
}

/* The points still to come, in a game that is not over. */
ALWAYS_INLINE float child_estimate(const Child *child, const Node *node, Inference *inference)
{
    ColumnSums pool;
    pool_copy(&pool, &node->before[child->stale]);
    for (int col = child->stale, end = at_most(child->fresh, child->global.width); col < end; col++)
        pool_add(&pool, inference_column(inference, child->keys[col], &child->tiles, col,
                                         child->global.leaders));
    pool_join(&pool, &node->after[child->fresh]);
    return evaluate_position(inference, pool, &child->global);
}

ALWAYS_INLINE uint64_t child_hash(const Child *child, const Node *node, const Inference *inference)
{
    uint64_t hash =
        node->hashes[node->global.width] - node->hashes[child->to] + node->hashes[child->from];
    for (int col = child->from; col < child->to; col++)
        hash += child->columns[col + 1] * inference->places[col];
    return hash;
}

/* The node must have its families. */
ALWAYS_INLINE void child_families(const Child *child, const Node *node, const Inference *inference,
                                  uint16_t *families)
{
    uint64_t word = node->families[node->global.width] - node->families[child->to] +
                    node->families[child->from];
    for (int col = child->from; col < child->to; col++)
        word += column_families(&child->tiles, inference, col);
    UNROLLED (i, FAMILIES)
        families[i] = (uint16_t)(word >> i * FAMILY_BITS);
}
