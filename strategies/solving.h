/* What the `solve` command hands to a strategy's solve hook: one board, and a budget. */
#pragma once

#include "strategies/strategy.h"

typedef struct {
    Outcome outcome; /* after the last move */
    Spot moves[MAX_CELLS];
    bool proven; /* no game scores higher */
    uint64_t nodes;
} Solution;

/* With a budget in nodes, the solution depends on the position, the settings, the budget and the
 * memory, and not on the threads, kernel or processor. When the budget is spent or `halt` is set,
 * the hook returns the best whole game that it has found. */
struct Solving {
    Setup setup;
    const Position *start;
    uint64_t nodes; /* the budget in moves considered */
    double seconds; /* the budget, when `nodes` is 0 */
    size_t memory;
    int threads;
    const atomic_int *halt;
    /* NULL, or called now and then, by one thread at a time, with the share of the budget spent. */
    void (*progress)(Solving *self, double spent, int64_t best_score);

    Solution solution;

    /* What the hook keeps from board to board, NULL at first. After the last board, pass it to
     * `release`. The settings must not change meanwhile. */
    void *kept;
    void (*release)(void *kept);
};
