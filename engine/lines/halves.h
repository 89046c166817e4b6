/* A set of cells in one vector register, as two words that overlap: cells 0 to 63, and 48 to 111.
 * A whole row lies in both, so a flood shifts each word by itself, with no bits carried across. */
#pragma once

#include <string.h>

#include "engine/lines/grid.h"
#include "engine/lines/lanes.h"

#if defined(__AVX2__) && KERNEL_WIDTH == 2
#define HAS_HALVES 1

typedef uint64_t Halves __attribute__((vector_size(16)));

enum { SECOND_HALF = 48 };

static inline bool halves_fit(const Grid *grid)
{
    return grid->stride <= 64 - SECOND_HALF && grid->all.word[1] >> SECOND_HALF == 0;
}

/* The bytes of the two words in another order. */
#define HALVES_SHUFFLE(set, ...) \
    ((Halves)_mm_shuffle_epi8((__m128i)(set), _mm_setr_epi8(__VA_ARGS__)))
#define HALVES_EXCHANGE 0, 1, 2, 3, 4, 5, 8, 9, 6, 7, 10, 11, 12, 13, 14, 15
#define HALVES_OF_WORDS(words) \
    HALVES_SHUFFLE(words, 0, 1, 2, 3, 4, 5, 6, 7, 6, 7, 8, 9, 10, 11, 12, 13)

ALWAYS_INLINE Halves halves_from(Cells set)
{
    return (Halves){set.word[0], set.word[0] >> SECOND_HALF | set.word[1] << (64 - SECOND_HALF)};
}

/* The same in fewer steps, but it stalls if the set has only just been stored. */
ALWAYS_INLINE Halves halves_load(const Cells *set)
{
    return HALVES_OF_WORDS(_mm_loadu_si128((const void *)set));
}

/* The two words of sets_union, and the same again. */
ALWAYS_INLINE Words sets_union_twice(const DirectionSets *sets)
{
    __m256i low = (__m256i)sets->word[0][0], high = (__m256i)sets->word[1][0];
    __m256i pairs = _mm256_unpacklo_epi64(low, high) | _mm256_unpackhi_epi64(low, high);
    return (Words)(pairs | _mm256_permute2x128_si256(pairs, pairs, 1));
}

ALWAYS_INLINE Halves halves_union(const DirectionSets *sets)
{
    return HALVES_OF_WORDS(_mm256_castsi256_si128((__m256i)sets_union_twice(sets)));
}

#define HALVES_BIT(place) ((uint64_t)((unsigned)(place) < 64) << (unsigned)(place) % 64)
#define HALVES_1(cell)                                   \
    {                                                    \
        HALVES_BIT(cell), HALVES_BIT((cell)-SECOND_HALF) \
    }
#define HALVES_4(c) HALVES_1(c), HALVES_1((c) + 1), HALVES_1((c) + 2), HALVES_1((c) + 3)
#define HALVES_16(c) HALVES_4(c), HALVES_4((c) + 4), HALVES_4((c) + 8), HALVES_4((c) + 12)
#define HALVES_64(c) HALVES_16(c), HALVES_16((c) + 16), HALVES_16((c) + 32), HALVES_16((c) + 48)

ALWAYS_INLINE Halves halves_of(ptrdiff_t cell)
{
    static const Halves sets[] = {HALVES_64(0), HALVES_64(64)};
    return sets[cell];
}

ALWAYS_INLINE Cells halves_cells(Halves set)
{
    return (Cells){{set[0] | set[1] << SECOND_HALF, set[1] >> (64 - SECOND_HALF)}};
}

ALWAYS_INLINE void halves_store(Cells *cells, Halves set)
{
    Halves words = set >> (Halves){0, 64 - SECOND_HALF} | (Halves){set[1], 0} << SECOND_HALF;
    memcpy(cells, &words, sizeof words);
}

/* The lowest cell, though perhaps in just one of the words. */
ALWAYS_INLINE Halves halves_lowest(Halves set)
{
    return set & -set & (Halves)((Halves){0, set[0]} == 0);
}

ALWAYS_INLINE bool halves_any(Halves set)
{
    return !_mm_testz_si128((__m128i)set, (__m128i)set);
}

/* The cells above, below and to the left of those of the set. */
ALWAYS_INLINE Halves halves_beside(Halves set, Halves stride)
{
    return set >> 1 | (set << stride | set >> stride);
}

/* As grid_spread. Each word also takes what the other has of their overlap. */
ALWAYS_INLINE Halves halves_spread(Halves reached, Halves open, Halves stride)
{
    Halves shared = HALVES_SHUFFLE(reached, HALVES_EXCHANGE);
    return ((shared | reached | (open ^ (open + reached))) | halves_beside(reached, stride)) & open;
}

/* As grid_flood, for seeds that are all open. It looks for the end after every `steps` spreads. */
ALWAYS_INLINE Halves halves_flood(Halves reached, Halves open, Halves stride, int steps)
{
    Halves before = reached;
    do {
        UNROLL(4)
        for (int i = 0; i < steps; i++)
            reached = halves_spread(before = reached, open, stride);
    } while (halves_any(before ^ reached));
    return reached;
}

/* The cells from which a symbol can move to `cell`, though perhaps in just one of the words. It may
 * hold cells off the grid. `large`, empty at first, keeps the last region that was slow to fill. */
ALWAYS_INLINE Halves halves_movers(const Grid *grid, Halves empty, ptrdiff_t cell, Halves *large)
{
    Halves stride = (Halves){0} + (uint64_t)grid->stride, seed = halves_of(cell), before;
    Halves known = (Halves)((*large & seed) != 0);
    Halves reached = seed | (*large & (known | (Halves){known[1], known[0]}));
    UNROLL(3)
    for (int i = 0; i < 3; i++)
        reached = halves_spread(before = reached, empty, stride);
    while (halves_any(before ^ reached)) {
        UNROLL(4)
        for (int i = 0; i < 4; i++)
            reached = halves_spread(before = reached, empty, stride);
        *large = reached;
    }
    return (halves_beside(before, stride) | before << 1) & ~empty;
}

/* halves_spread for two sets, one in each half of a wider vector. */
ALWAYS_INLINE Words halves_spread_two(Words reached, Words open, Words stride)
{
    __m128i order = _mm_setr_epi8(HALVES_EXCHANGE);
    Words shared = (Words)_mm256_shuffle_epi8((__m256i)reached, _mm256_set_m128i(order, order));
    Words beside = reached >> 1 | (reached << stride | reached >> stride);
    return ((shared | reached | (open ^ (open + reached))) | beside) & open;
}

/* The first six lanes of two CellLanes, two to a vector. */
ALWAYS_INLINE void halves_of_six(const CellLanes *sets, Words *twos)
{
    __m256i low[2], high[2];
    UNROLL(2)
    for (int i = 0; i < 2; i++) {
        low[i] = (__m256i)sets[i].word[0];
        high[i] = (__m256i)(sets[i].word[0] >> SECOND_HALF | sets[i].word[1] << (64 - SECOND_HALF));
    }
    twos[0] = (Words)_mm256_unpacklo_epi64(low[0], high[0]);
    twos[1] = (Words)_mm256_unpackhi_epi64(low[0], high[0]);
    twos[2] =
        (Words)_mm256_permute4x64_epi64(_mm256_permute2x128_si256(low[1], high[1], 0x20), 0xd8);
}

/* Floods the first six lanes of two CellLanes in three vectors, where they take four as they are.
 * The last two lanes then repeat the two before. */
ALWAYS_INLINE void halves_flood_six(Words stride, const CellLanes *open, CellLanes *reached)
{
    Words ways[3], twos[3], grown;
    halves_of_six(open, ways);
    halves_of_six(reached, twos);
    do {
        grown = (Words){0};
        UNROLL(3)
        for (int i = 0; i < 3; i++) {
            Words before = halves_spread_two(twos[i], ways[i], stride);
            before = halves_spread_two(before, ways[i], stride);
            twos[i] = halves_spread_two(before, ways[i], stride);
            grown |= twos[i] ^ before;
        }
    } while (words_any(grown));
    __m256i even = (__m256i)twos[0], odd = (__m256i)twos[1], last = (__m256i)twos[2];
    reached[0].word[0] = (Words)_mm256_unpacklo_epi64(even, odd);
    reached[0].word[1] = (Words)_mm256_unpackhi_epi64(even, odd) >> (64 - SECOND_HALF);
    reached[1].word[0] = (Words)_mm256_permute4x64_epi64(last, 0x88);
    reached[1].word[1] = (Words)_mm256_permute4x64_epi64(last, 0xdd) >> (64 - SECOND_HALF);
}
#endif
