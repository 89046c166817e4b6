/* Figures that a formula remembers, so that a sweep checks it once and not for each rule set. */
#include <math.h>
#include <string.h>

#include "engine/formula/tree.h"
#include "engine/rng.h"

static uint64_t key_of(const Formula *formula, const int *constants, uint64_t topic)
{
    uint64_t key = rng_mix(topic + RNG_STEP);
    for (uint64_t rest = formula->constants; rest; rest >>= 1, constants++)
        if (rest & 1)
            key = rng_mix(key + (uint64_t)*constants + RNG_STEP);
    return key;
}

double formula_recall(const Formula *formula, const int *constants, uint64_t topic)
{
    uint64_t key = key_of(formula, constants, topic);
    const MemoSlot *slot = &formula->memo[key % MEMO_SLOTS];
    uint64_t bits = slot->figure;
    double figure;
    memcpy(&figure, &bits, sizeof figure);
    return (slot->check ^ bits) == key ? figure : NAN;
}

void formula_remember(const Formula *formula, const int *constants, uint64_t topic, double figure)
{
    uint64_t key = key_of(formula, constants, topic), bits;
    memcpy(&bits, &figure, sizeof bits);
    formula->memo[key % MEMO_SLOTS].figure = bits;
    formula->memo[key % MEMO_SLOTS].check = key ^ bits;
}
