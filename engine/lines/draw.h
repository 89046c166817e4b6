/* Draws cells from a set without replacement. */
#pragma once

#include <string.h>

#include "engine/lines/cells.h"

enum { DRAWS_AT_ONCE = 4 };

#ifdef __AVX2__
typedef int64_t Quad __attribute__((vector_size(32)));
typedef int16_t QuadShorts __attribute__((vector_size(8)));
typedef int8_t QuadBytes __attribute__((vector_size(32)));

/* In each lane, its lowest byte eight times. */
ALWAYS_INLINE QuadBytes quad_spread(Quad quad)
{
    const Quad lowest = {0, 8 * BITS_EACH_BYTE, 0, 8 * BITS_EACH_BYTE};
    return (QuadBytes)_mm256_shuffle_epi8((__m256i)quad, (__m256i)lowest);
}

ALWAYS_INLINE Quad quad_sum(QuadBytes bytes)
{
    return (Quad)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}

/* The set bits of each byte. */
ALWAYS_INLINE QuadBytes quad_counts(QuadBytes bytes)
{
    const __m256i of_nibble = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1,
                                               1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    QuadBytes high = (QuadBytes)_mm256_srli_epi16((__m256i)bytes, 4);
    return (QuadBytes)_mm256_shuffle_epi8(of_nibble, (__m256i)(bytes & 15)) +
           (QuadBytes)_mm256_shuffle_epi8(of_nibble, (__m256i)(high & 15));
}

/* cells_select for four ranks: it finds each one's word, then its byte, then its bit. */
ALWAYS_INLINE Quad cells_select_four(const Cells *set, Quad rank)
{
    Quad word = (Quad){0} + (int64_t)set->word[0], start = {0}, rest = rank;
    for (int i = 1; i < WORDS; i++) {
        rank -= bits_count(set->word[i - 1]);
        Quad further = rank > -1;
        word ^= (word ^ (int64_t)set->word[i]) & further;
        rest ^= (rest ^ rank) & further;
        start += 64 & further;
    }
    QuadBytes counts = quad_counts((QuadBytes)word);
    __m256i running = (__m256i)counts;
    running = _mm256_add_epi8(running, _mm256_slli_epi64(running, 8));
    running = _mm256_add_epi8(running, _mm256_slli_epi64(running, 16));
    running = _mm256_add_epi8(running, _mm256_slli_epi64(running, 32));
    QuadBytes passed = ~((QuadBytes)running > quad_spread(rest));
    Quad skipped = quad_sum(passed & 8);
    rest -= quad_sum(passed & counts);
    QuadBytes byte = quad_spread((Quad)_mm256_srlv_epi64((__m256i)word, (__m256i)skipped));
    running = (__m256i)quad_counts(byte & (QuadBytes)((Quad){0} + (int64_t)0xff7f3f1f0f070301));
    return start + skipped + quad_sum(~((QuadBytes)running > quad_spread(rest)) & 1);
}
#endif

/* Cell number ranks[0] of the set, then number ranks[1] of what is left, and so on. Both arrays
 * have room for DRAWS_AT_ONCE, and all of those ranks are set. */
ALWAYS_INLINE void cells_draw(Cells set, const int *ranks, int count, int16_t *cells)
{
#ifdef __AVX2__
    if (bits_bmi2_is_slow && count <= DRAWS_AT_ONCE) {
        /* Each becomes a rank in the whole set. */
        int a = ranks[0], b = ranks[1], c = ranks[2], d = ranks[3];
        d += d >= c;
        d += d >= b, c += c >= b;
        d += d >= a, c += c >= a, b += b >= a;
        QuadShorts found =
            __builtin_convertvector(cells_select_four(&set, (Quad){a, b, c, d}), QuadShorts);
        memcpy(cells, &found, sizeof found);
        return;
    }
#endif
    for (int i = 0; i < count; i++) {
        Cell cell = cells_select(set, ranks[i]);
        cells_flip(&set, cell);
        cells[i] = (int16_t)cell;
    }
}
