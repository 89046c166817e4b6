/* Operations on vectors that only the expert needs. */
#pragma once

#include "engine/lines/words.h"
#include "strategies/nn/simd.h"

/* Each lane's entry in a table of `size` bytes, a multiple of 8 up to 256. */
ALWAYS_INLINE Bytes bytes_look_up(const void *table, int size, Bytes index)
{
    Bytes found = {0};
#ifdef __AVX2__
    typedef uint8_t Unsigned __attribute__((vector_size(BYTES)));
    /* A shuffle gives 0 where the top bit is set. So a lane gathers from the rows of 16 up to its
     * own, and each row is given as its difference from the one before. */
    __m256i before = {0};
    UNROLLED (part, (size + 15) / 16) {
        const __m128i *entries = (const __m128i *)table + part;
        __m256i row = _mm256_broadcastsi128_si256(size - 16 * part < 16 ? _mm_loadl_epi64(entries)
                                                                        : _mm_loadu_si128(entries));
        Bytes within = (Bytes)((Unsigned)index - (uint8_t)(16 * part));
        if (size > 128)
            within = (within & 15) | ((Unsigned)index < (uint8_t)(16 * part));
        found ^= (Bytes)_mm256_shuffle_epi8(row ^ before, (__m256i)within);
        before = row;
    }
#else
    (void)size;
    for (int i = 0; i < BYTES; i++)
        found[i] = ((const int8_t *)table)[(uint8_t)index[i]];
#endif
    return found;
}

/* For each of several vectors, stores the lanes whose bits are in the mask side by side, in rows
 * that are `apart` bytes apart. Each row must have room for a whole vector. */
ALWAYS_INLINE void bytes_compress(int8_t *to, int apart, const Bytes *from, int vectors,
                                  uint64_t mask)
{
#ifdef __AVX2__
    const uint32_t bits = (uint32_t)mask;
    const int64_t upper = 8 * BITS_EACH_BYTE;
    __m256i order =
        _mm256_set_epi64x((int64_t)bits_places[bits >> 24], (int64_t)bits_places[bits >> 16 & 255],
                          (int64_t)bits_places[bits >> 8 & 255], (int64_t)bits_places[bits & 255]);
    order |= _mm256_set_epi64x(upper, 0, upper, 0);
    UNROLLED (i, vectors) {
        __m256i kept = _mm256_shuffle_epi8((__m256i)from[i], order);
        __m128i low = _mm256_castsi256_si128(kept), high = _mm256_extracti128_si256(kept, 1);
        int8_t *row = to + i * apart;
        _mm_storel_epi64((void *)row, low);
        _mm_storeh_pi((void *)(row + (uint32_t)bits_count(bits & 0xff)), (__m128)low);
        _mm_storel_epi64((void *)(row + (uint32_t)bits_count(bits & 0xffff)), high);
        _mm_storeh_pi((void *)(row + (uint32_t)bits_count(bits & 0xffffff)), (__m128)high);
    }
#else
    for (; mask; mask &= mask - 1, to++)
        UNROLLED (i, vectors)
            to[i * apart] = from[i][bits_first(mask)];
#endif
}

/* Lane i is -1 if bit i is set, else 0. */
ALWAYS_INLINE Bytes bytes_of_bits(uint64_t bits)
{
    typedef uint64_t Eights __attribute__((vector_size(BYTES)));
    const Bytes powers = (Bytes)((Eights){0} + UINT64_C(0x8040201008040201));
#ifdef __AVX2__
    const Eights spread = {0, BITS_EACH_BYTE, 2 * BITS_EACH_BYTE, 3 * BITS_EACH_BYTE};
    Bytes copies = (Bytes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), (__m256i)spread);
#else
    Bytes copies =
        (Bytes)(Eights){(bits & 255) * BITS_EACH_BYTE, (bits >> 8 & 255) * BITS_EACH_BYTE};
#endif
    return (copies & powers) == powers;
}

/* The first half of the lanes, or the second, widened. */
ALWAYS_INLINE Shorts shorts_of_half(Bytes bytes, int half)
{
#ifdef __AVX2__
    return (Shorts)_mm256_cvtepi8_epi16(half ? _mm256_extracti128_si256((__m256i)bytes, 1)
                                             : _mm256_castsi256_si128((__m256i)bytes));
#else
    return shorts_of_bytes((const int8_t *)&bytes + half * SHORTS);
#endif
}

/* ints_mask of four comparisons, side by side. */
ALWAYS_INLINE uint64_t ints_mask_of_four(const Ints *truths)
{
#ifdef __AVX2__
    const __m256i *v = (const __m256i *)truths;
    __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(v[0], v[1]), _mm256_packs_epi32(v[2], v[3]));
    return bytes_mask(
        (Bytes)_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    uint64_t mask = 0;
    UNROLLED (v, 4)
        mask |= ints_mask(truths[v]) << v * FLOATS;
    return mask;
#endif
}

/* Half of each lane, rounded down. None may be negative. */
ALWAYS_INLINE Bytes bytes_half(Bytes bytes)
{
    return (Bytes)((UShorts)bytes >> 1) & 127;
}

ALWAYS_INLINE UShorts ushorts_min(UShorts a, UShorts b)
{
#ifdef __AVX2__
    return (UShorts)_mm256_min_epu16((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (UShorts)(a < b));
#endif
}

/* The least lane. They count as unsigned. */
ALWAYS_INLINE int ushorts_least(UShorts lanes)
{
#ifdef __AVX2__
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128((__m256i)lanes),
                                 _mm256_extracti128_si256((__m256i)lanes, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
#else
    int least = lanes[0];
    UNROLLED (i, SHORTS)
        least = least < lanes[i] ? least : lanes[i];
    return least;
#endif
}

/* rng_next from each lane's state. */
ALWAYS_INLINE Words words_next(Words states)
{
#ifdef __AVX2__
    return words_random(states + RNG_STEP);
#else
    return (Words){rng_next(&(Rng){states[0]}), rng_next(&(Rng){states[1]})};
#endif
}

ALWAYS_INLINE Words words_count_bits(Words words)
{
#ifdef __AVX2__
    return words_count(words);
#else
    return (Words){(uint64_t)bits_count(words[0]), (uint64_t)bits_count(words[1])};
#endif
}

ALWAYS_INLINE Bytes bytes_max(Bytes a, Bytes b)
{
#ifdef __AVX2__
    return (Bytes)_mm256_max_epi8((__m256i)a, (__m256i)b);
#else
    return bytes_pick(a > b, a, b);
#endif
}

/* `flags`, each 0 or 1, in the lanes where `any` is not 0. */
ALWAYS_INLINE Bytes bytes_if(Bytes any, Bytes flags)
{
#ifdef __AVX2__
    return (Bytes)_mm256_min_epu8((__m256i)any, (__m256i)flags);
#else
    return flags & (any != 0);
#endif
}

ALWAYS_INLINE Bytes bytes_min(Bytes a, Bytes b)
{
#ifdef __AVX2__
    return (Bytes)_mm256_min_epi8((__m256i)a, (__m256i)b);
#else
    return bytes_pick(a < b, a, b);
#endif
}
