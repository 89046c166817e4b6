/* column_without for several columns that lose the same levels, and many of them. Without PEXT
 * that takes a step for each bit of a level's number, in place of one for each level that goes. */
#pragma once

#include "strategies/klickety/solver/vectors.h"

enum { SQUEEZE_STEPS = SIDE == 16 ? 4 : SIDE == 32 ? 5 : 6 };

typedef struct {
    uint64_t kept;
    uint64_t falling[SQUEEZE_STEPS]; /* the cells that fall by 1, then by 2, then by 4... */
} Squeeze;

ALWAYS_INLINE bool squeeze_has_pext(void)
{
#ifdef __BMI2__
    return !bits_bmi2_is_slow;
#else
    return false;
#endif
}

/* A cell falls by the number of holes below it, so each step takes one bit of that number. */
ALWAYS_INLINE Squeeze squeeze_of(uint64_t kept)
{
    Squeeze squeeze = {.kept = kept};
    if (squeeze_has_pext())
        return squeeze;
    uint64_t above_holes = ~kept << 1;
    EACH_VECTOR (step, SQUEEZE_STEPS) {
        uint64_t odd = above_holes;
        EACH_VECTOR (doubling, SQUEEZE_STEPS)
            odd ^= odd << (1 << doubling);
        uint64_t falling = squeeze.falling[step] = kept & odd;
        kept = (kept ^ falling) | falling >> (1 << step);
        above_holes &= ~odd;
    }
    return squeeze;
}

ALWAYS_INLINE uint64_t squeeze_column(const Squeeze *squeeze, uint64_t column)
{
    if (squeeze_has_pext())
        return column_without((Column)column, (Column)~squeeze->kept);
    column &= squeeze->kept;
    EACH_VECTOR (step, SQUEEZE_STEPS) {
        uint64_t falling = column & squeeze->falling[step];
        column = (column ^ falling) | falling >> (1 << step);
    }
    return column;
}
