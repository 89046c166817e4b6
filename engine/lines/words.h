/* As many 64-bit words as one vector register holds. A comparison gives -1 or 0 in each lane. */
#pragma once

#include "engine/engine.h"
#include "engine/lines/bytes.h"

enum { WORD_LANES = BYTES / 8 };

typedef uint64_t Words __attribute__((vector_size(BYTES), may_alias));
typedef int64_t SignedWords __attribute__((vector_size(BYTES)));

static inline Words words_of(uint64_t word)
{
    return (Words){0} + word;
}

static inline bool words_any(Words words)
{
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)words, (__m256i)words);
#else
    return (words[0] | words[1]) != 0;
#endif
}

/* `yes` where the comparison is true, else `no`. */
static inline Words words_pick(Words truth, Words yes, Words no)
{
    return (Words)bytes_pick((Bytes)truth, (Bytes)yes, (Bytes)no);
}

/* The next four take numbers below 2^62. Those compare as the doubles with the same bits do, and
 * x86 has these instructions for doubles only. */

static inline Words words_max(Words a, Words b)
{
#if defined(__AVX2__)
    return (Words)_mm256_max_pd((__m256d)a, (__m256d)b);
#elif defined(__SSE2__)
    return (Words)_mm_max_pd((__m128d)a, (__m128d)b);
#else
    return b ^ ((a ^ b) & (Words)(a > b));
#endif
}

static inline Words words_min(Words a, Words b)
{
#if defined(__AVX2__)
    return (Words)_mm256_min_pd((__m256d)a, (__m256d)b);
#elif defined(__SSE2__)
    return (Words)_mm_min_pd((__m128d)a, (__m128d)b);
#else
    return a ^ ((a ^ b) & (Words)(a > b));
#endif
}

static inline Words words_above(Words a, Words b)
{
#if defined(__AVX2__)
    return (Words)_mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_GT_OQ);
#elif defined(__SSE2__)
    return (Words)_mm_cmpgt_pd((__m128d)a, (__m128d)b);
#else
    return (Words)(a > b);
#endif
}

/* Bit i of the result: a is greater in lane i. */
static inline unsigned words_greater(Words a, Words b)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_pd((__m256d)(b - a));
#else
    return (unsigned)(a[0] > b[0]) | (unsigned)(a[1] > b[1]) << 1;
#endif
}

#ifdef __AVX2__
/* Bit i of the result: lane i is not 0. */
ALWAYS_INLINE unsigned words_filled(Words words)
{
    return 15 ^ (unsigned)_mm256_movemask_pd((__m256d)(words == 0));
}

/* In each lane, its lowest byte eight times. */
ALWAYS_INLINE Bytes words_spread_byte(Words words)
{
    const Words lowest = {0, 8 * BITS_EACH_BYTE, 0, 8 * BITS_EACH_BYTE};
    return (Bytes)_mm256_shuffle_epi8((__m256i)words, (__m256i)lowest);
}

ALWAYS_INLINE Words words_sum_bytes(Bytes bytes)
{
    return (Words)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}

/* The set bits of each byte. */
ALWAYS_INLINE Bytes words_count_bytes(Words words)
{
    const __m256i of_nibble = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1,
                                               1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    return (Bytes)_mm256_shuffle_epi8(of_nibble, (__m256i)((Bytes)words & 15)) +
           (Bytes)_mm256_shuffle_epi8(of_nibble, (__m256i)((Bytes)(words >> 4) & 15));
}

ALWAYS_INLINE Words words_count(Words words)
{
    return words_sum_bytes(words_count_bytes(words));
}

/* bits_select in each lane: it finds the byte, then the bit. */
ALWAYS_INLINE Words words_select(Words words, Words rank)
{
    Bytes counts = words_count_bytes(words);
    Words running = (Words)counts;
    running += running << 8;
    running += running << 16;
    running += running << 32;
    Bytes passed = ~((Bytes)running > words_spread_byte(rank));
    Words skipped = words_sum_bytes(passed & 8);
    rank -= words_sum_bytes(passed & counts);
    Words byte =
        (Words)words_spread_byte((Words)_mm256_srlv_epi64((__m256i)words, (__m256i)skipped));
    Bytes within = words_count_bytes(byte & UINT64_C(0xff7f3f1f0f070301));
    return skipped + words_sum_bytes(~(within > words_spread_byte(rank)) & 1);
}

/* The products of the low halves. */
ALWAYS_INLINE Words words_multiply_low(Words a, Words b)
{
    return (Words)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

/* rng_next in each lane, given the state that it has just advanced to. */
ALWAYS_INLINE Words words_random(Words state)
{
    Words other = state ^ RNG_MASK;
    Words low = words_multiply_low(state, other);
    Words middle = words_multiply_low(state >> 32, other) + (low >> 32);
    Words upper = words_multiply_low(state, other >> 32) + (middle & UINT32_MAX);
    Words high = words_multiply_low(state >> 32, other >> 32) + (middle >> 32) + (upper >> 32);
    return high ^ upper << 32 ^ (low & UINT32_MAX);
}

/* rng_take in each lane. */
ALWAYS_INLINE Words words_take(Words *random, Words bound)
{
    Words low = words_multiply_low(*random, bound), high = words_multiply_low(*random >> 32, bound);
    *random = low + (high << 32);
    return (high + (low >> 32)) >> 32;
}
#endif
