/* Vectors for the networks of every game. No result depends on how many lanes a register has,
 * as long as callers add floats in an order of their own. */
#pragma once

#include <math.h>
#include <string.h>

#include "engine/bits.h"
#include "engine/engine.h"

/* Outside the kernels a vector is always 16 bytes, whatever the compiler's flags. */
#if defined(__AVX2__) && defined(KERNEL)
#include <immintrin.h>
#define VECTOR_AVX2
#define VECTOR_SIZE 32
#define VECTOR_X86(operation) _mm256_##operation
typedef __m256i X86Vector;
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VECTOR_SIZE 16
#define VECTOR_X86(operation) _mm_##operation
typedef __m128i X86Vector;
#else
#define VECTOR_SIZE 16
#endif

typedef int16_t Shorts __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint16_t UShorts __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint32_t UInts __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias, aligned(4)));

enum { SHORTS = VECTOR_SIZE / 2, INTS = VECTOR_SIZE / 4, FLOATS = VECTOR_SIZE / 4 };

/* For arrays that are read as vectors: the same layout in every kernel. */
#define VECTOR_ALIGNED _Alignas(64)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define UNROLLED(i, count) _Pragma("GCC unroll 16") for (int i = 0; (i) < (count); (i)++)

/* Runs over the vectors that hold n floats. */
#define EACH_VECTOR(v, n) UNROLLED (v, (n) / FLOATS)

/* `yes` where the comparison is true, else `no`. */
static inline Floats floats_pick(Ints truth, Floats yes, Floats no)
{
#ifdef VECTOR_AVX2
    return _mm256_blendv_ps(no, yes, (Floats)truth);
#else
    return (Floats)(((Ints)yes & truth) | ((Ints)no & ~truth));
#endif
}

/* The value in every lane. */
static inline Floats floats_of(float value)
{
    return value - (Floats){0};
}

static inline float floats_lane(Floats x, int lane)
{
#ifdef VECTOR_AVX2
    return _mm256_permutevar8x32_ps(x, _mm256_set1_epi32(lane))[0];
#else
    return x[lane];
#endif
}

/* Each lane moved to the next, and the last of `before` in the first. */
static inline Floats floats_shift_up(Floats x, Floats before)
{
#ifdef VECTOR_AVX2
    __m256i below = _mm256_permute2x128_si256((__m256i)x, (__m256i)before, 3);
    return (Floats)_mm256_alignr_epi8((__m256i)x, below, 12);
#else
    return (Floats){before[3], x[0], x[1], x[2]};
#endif
}

static inline Floats floats_min(Floats a, Floats b)
{
#ifdef VECTOR_X86
    return VECTOR_X86(min_ps)(a, b);
#else
    return floats_pick(a < b, a, b);
#endif
}

/* Lane i is -1 if bit i is set, else 0. */
static inline Ints ints_of_bits(uint64_t bits)
{
    static const int32_t powers[] = {1, 2, 4, 8, 16, 32, 64, 128};
    Ints lanes;
    memcpy(&lanes, powers, sizeof lanes);
    return (lanes & (int32_t)(bits & 255)) == lanes;
}

static inline Floats floats_max(Floats a, Floats b)
{
#ifdef VECTOR_X86
    return VECTOR_X86(max_ps)(a, b);
#else
    return floats_pick(a > b, a, b);
#endif
}

static inline Floats floats_positive(Floats x)
{
    return floats_max(x, (Floats){0});
}

static inline float floats_largest(Floats x)
{
#ifdef VECTOR_AVX2
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
#else
    float largest = x[0];
    UNROLLED (i, FLOATS - 1)
        largest = largest > x[i + 1] ? largest : x[i + 1];
    return largest;
#endif
}

static inline Floats floats_root(Floats x)
{
#ifdef VECTOR_X86
    return VECTOR_X86(sqrt_ps)(x);
#else
    for (int i = 0; i < FLOATS; i++)
        x[i] = sqrtf(x[i]);
    return x;
#endif
}

/* Bit i is set when lane i of a comparison is true. */
static inline uint64_t ints_mask(Ints truth)
{
#ifdef VECTOR_X86
    return (uint32_t)VECTOR_X86(movemask_ps)((Floats)truth);
#else
    return (uint64_t)((truth[0] & 1) | (truth[1] & 2) | (truth[2] & 4) | (truth[3] & 8));
#endif
}

ALWAYS_INLINE Shorts shorts_of_bytes(const int8_t *bytes)
{
#if defined(VECTOR_AVX2)
    return (Shorts)_mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)bytes));
#elif defined(__SSE2__)
    __m128i narrow = _mm_loadl_epi64((const void *)bytes);
    return (Shorts)_mm_unpacklo_epi8(narrow, narrow) >> 8;
#else
    int8_t narrow __attribute__((vector_size(SHORTS)));
    memcpy(&narrow, bytes, SHORTS);
    return __builtin_convertvector(narrow, Shorts);
#endif
}

ALWAYS_INLINE Shorts shorts_min(Shorts a, Shorts b)
{
#ifdef VECTOR_X86
    return (Shorts)VECTOR_X86(min_epi16)((X86Vector)a, (X86Vector)b);
#else
    Shorts less = a < b;
    return (a & less) | (b & ~less);
#endif
}

/* Each lane brought down to `most`. */
ALWAYS_INLINE Shorts shorts_cap(Shorts value, int16_t most)
{
    return shorts_min(value, (Shorts){0} + most);
}

/* Each lane brought into 0..most. */
ALWAYS_INLINE Shorts shorts_clip(Shorts value, int16_t most)
{
    return shorts_cap(value & ~(value >> 15), most);
}

/* Lane i holds i. */
ALWAYS_INLINE Shorts shorts_counting(void)
{
    static const int16_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Shorts lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

/* Lane i holds 2^i. */
ALWAYS_INLINE UShorts ushorts_doubling(void)
{
    static const uint16_t powers[] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    UShorts lanes;
    memcpy(&lanes, powers, sizeof lanes);
    return lanes;
}

/* Lane i is -1 if bit i is set, else 0. */
ALWAYS_INLINE Shorts shorts_of_bits(uint64_t bits)
{
    return (ushorts_doubling() & (uint16_t)bits) == ushorts_doubling();
}

/* Lane i counts the bits below bit base + i. */
ALWAYS_INLINE Shorts shorts_below(uint64_t bits, int base)
{
    UShorts count = (ushorts_doubling() - 1) & (uint16_t)(bits >> base);
    count -= count >> 1 & 0x5555;
    count = (count & 0x3333) + (count >> 2 & 0x3333);
    count = ((count + (count >> 4)) & 0x0f0f) * 0x0101 >> 8;
    return (Shorts)count + (int16_t)bits_count(bits & ((UINT64_C(1) << base) - 1));
}

/* The products, added in neighbouring pairs. */
ALWAYS_INLINE Ints shorts_multiply(Shorts a, Shorts b)
{
#ifdef VECTOR_X86
    return (Ints)VECTOR_X86(madd_epi16)((X86Vector)a, (X86Vector)b);
#else
    Ints sums;
    for (int i = 0; i < INTS; i++)
        sums[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return sums;
#endif
}

/* The lanes of both, in order, each brought into the range of a short. */
ALWAYS_INLINE Shorts shorts_of_ints(Ints low, Ints high)
{
#if defined(VECTOR_AVX2)
    return (Shorts)_mm256_permute4x64_epi64(_mm256_packs_epi32((__m256i)low, (__m256i)high), 0xd8);
#elif defined(__SSE2__)
    return (Shorts)_mm_packs_epi32((__m128i)low, (__m128i)high);
#else
    Shorts both;
    for (int i = 0; i < SHORTS; i++) {
        int value = i < INTS ? low[i] : high[i - INTS];
        both[i] = (int16_t)(value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : value);
    }
    return both;
#endif
}

/* The numbers must not be negative. */
ALWAYS_INLINE Floats floats_of_shorts(const int16_t *shorts)
{
#if defined(VECTOR_AVX2)
    Ints ints = (Ints)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)shorts));
#elif defined(__SSE2__)
    Ints ints = (Ints)_mm_unpacklo_epi16(_mm_loadl_epi64((const void *)shorts), (__m128i){0});
#else
    Ints ints = {shorts[0], shorts[1], shorts[2], shorts[3]};
#endif
    return __builtin_convertvector(ints, Floats);
}

ALWAYS_INLINE int ints_total(Ints ints)
{
#ifdef VECTOR_AVX2
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128((__m256i)ints),
                                _mm256_extracti128_si256((__m256i)ints, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
#else
    return ints[0] + ints[1] + ints[2] + ints[3];
#endif
}
