/* Four sets of cells side by side, one for each direction that a line can take, so that one
 * vector instruction looks along all four. */
#pragma once

#include "engine/lines/cells.h"

enum { DIRECTIONS = 4 };

#ifdef __AVX2__
typedef uint64_t Lanes __attribute__((vector_size(8 * DIRECTIONS)));
enum { LANES = DIRECTIONS };
#define LANE(lanes, i) ((lanes)[i])
#else /* SSE2 cannot shift each lane by its own amount. */
typedef uint64_t Lanes;
enum { LANES = 1 };
#define LANE(lanes, i) ((&(lanes))[i])
#endif

enum { PARTS = DIRECTIONS / LANES };

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_PART(p) _Pragma("GCC unroll 4") for (int p = 0; (p) < PARTS; (p)++)

typedef struct {
    Lanes word[WORDS][PARTS];
} DirectionSets;

/* A distance along each direction, in bits (1..63), and 64 less that. */
typedef struct {
    Lanes bits[PARTS], rest[PARTS];
} Shift;

static inline void shift_set(Shift *shift, int direction, int bits)
{
    LANE(shift->bits[direction / LANES], direction % LANES) = (uint64_t)bits;
    LANE(shift->rest[direction / LANES], direction % LANES) = (uint64_t)(64 - bits);
}

/* The same set in every direction. */
static inline DirectionSets sets_of(const Cells *set)
{
    DirectionSets sets;
    EACH_WORD (i)
        EACH_PART (p)
            sets.word[i][p] = (Lanes){0} + set->word[i];
    return sets;
}

/* Each cell moved to a higher one. */
static inline DirectionSets sets_forward(DirectionSets sets, const Shift *shift)
{
    DirectionSets moved;
    EACH_WORD (i)
        EACH_PART (p) {
            moved.word[i][p] = sets.word[i][p] << shift->bits[p];
            if (i > 0)
                moved.word[i][p] |= sets.word[i - 1][p] >> shift->rest[p];
        }
    return moved;
}

static inline DirectionSets sets_back(DirectionSets sets, const Shift *shift)
{
    DirectionSets moved;
    EACH_WORD (i)
        EACH_PART (p) {
            moved.word[i][p] = sets.word[i][p] >> shift->bits[p];
            if (i < WORDS - 1)
                moved.word[i][p] |= sets.word[i + 1][p] << shift->rest[p];
        }
    return moved;
}

static inline DirectionSets sets_and(DirectionSets a, DirectionSets b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] &= b.word[i][p];
    return a;
}

static inline DirectionSets sets_or(DirectionSets a, DirectionSets b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] |= b.word[i][p];
    return a;
}

static inline DirectionSets sets_xor(DirectionSets a, DirectionSets b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] ^= b.word[i][p];
    return a;
}

static inline DirectionSets sets_without(DirectionSets a, DirectionSets b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] &= ~b.word[i][p];
    return a;
}

ALWAYS_INLINE bool sets_any(DirectionSets sets)
{
    Lanes any = {0};
    EACH_WORD (i)
        EACH_PART (p)
            any |= sets.word[i][p];
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)any, (__m256i)any);
#else
    return any != 0;
#endif
}

/* Word i of one direction's set. */
static inline uint64_t *sets_word(DirectionSets *sets, size_t direction, size_t i)
{
    return (uint64_t *)sets->word[i] + direction;
}

static inline Cells sets_along(const DirectionSets *sets, int direction)
{
    Cells set;
    EACH_WORD (i)
        set.word[i] = LANE(sets->word[i][direction / LANES], direction % LANES);
    return set;
}

/* The cells that are in it for any direction. */
static inline Cells sets_union(DirectionSets sets)
{
    return cells_or(cells_or(sets_along(&sets, 0), sets_along(&sets, 1)),
                    cells_or(sets_along(&sets, 2), sets_along(&sets, 3)));
}

/* Bit d of the result: direction d's set has that bit of word i. */
static inline uint64_t sets_directions_in(const DirectionSets *sets, size_t i, unsigned bit)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_pd((__m256d)(sets->word[i][0] << (63 ^ bit)));
#else
    uint64_t directions = 0;
    EACH_PART (p)
        directions |= (sets->word[i][p] >> bit & 1) << p;
    return directions;
#endif
}
