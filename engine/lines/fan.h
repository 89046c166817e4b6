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
} Fan;

/* A distance along each direction, in bits (1..63), and 64 less that. */
typedef struct {
    Lanes bits[PARTS], rest[PARTS];
} Stride;

static inline void stride_set(Stride *stride, int direction, int bits)
{
    LANE(stride->bits[direction / LANES], direction % LANES) = (uint64_t)bits;
    LANE(stride->rest[direction / LANES], direction % LANES) = (uint64_t)(64 - bits);
}

/* The same set in every direction. */
static inline Fan fan_of(const Cells *set)
{
    Fan fan;
    EACH_WORD (i)
        EACH_PART (p)
            fan.word[i][p] = (Lanes){0} + set->word[i];
    return fan;
}

/* Each cell moved to a higher one. */
static inline Fan fan_forward(Fan fan, const Stride *stride)
{
    Fan moved;
    EACH_WORD (i)
        EACH_PART (p) {
            moved.word[i][p] = fan.word[i][p] << stride->bits[p];
            if (i > 0)
                moved.word[i][p] |= fan.word[i - 1][p] >> stride->rest[p];
        }
    return moved;
}

static inline Fan fan_back(Fan fan, const Stride *stride)
{
    Fan moved;
    EACH_WORD (i)
        EACH_PART (p) {
            moved.word[i][p] = fan.word[i][p] >> stride->bits[p];
            if (i < WORDS - 1)
                moved.word[i][p] |= fan.word[i + 1][p] << stride->rest[p];
        }
    return moved;
}

static inline Fan fan_and(Fan a, Fan b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] &= b.word[i][p];
    return a;
}

static inline Fan fan_or(Fan a, Fan b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] |= b.word[i][p];
    return a;
}

static inline Fan fan_xor(Fan a, Fan b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] ^= b.word[i][p];
    return a;
}

static inline Fan fan_without(Fan a, Fan b)
{
    EACH_WORD (i)
        EACH_PART (p)
            a.word[i][p] &= ~b.word[i][p];
    return a;
}

ALWAYS_INLINE bool fan_any(Fan fan)
{
    Lanes any = {0};
    EACH_WORD (i)
        EACH_PART (p)
            any |= fan.word[i][p];
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)any, (__m256i)any);
#else
    return any != 0;
#endif
}

static inline Cells fan_direction(const Fan *fan, int direction)
{
    Cells set;
    EACH_WORD (i)
        set.word[i] = LANE(fan->word[i][direction / LANES], direction % LANES);
    return set;
}

/* The cells that are in it for any direction. */
static inline Cells fan_union(Fan fan)
{
    return cells_or(cells_or(fan_direction(&fan, 0), fan_direction(&fan, 1)),
                    cells_or(fan_direction(&fan, 2), fan_direction(&fan, 3)));
}

/* Bit d of the result: the cell is in it for direction d. */
static inline unsigned fan_directions(const Fan *fan, Cell cell)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_pd((__m256d)(fan->word[cell >> 6][0] << (~cell & 63)));
#else
    unsigned directions = 0;
    EACH_PART (p)
        directions |= (unsigned)(fan->word[cell >> 6][p] >> (cell & 63) & 1) << p;
    return directions;
#endif
}
