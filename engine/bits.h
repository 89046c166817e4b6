/* Operations on one 64-bit word, with the instructions that the kernel is compiled for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __BMI2__
#include <immintrin.h>
#endif

#define BITS_EACH_BYTE UINT64_C(0x0101010101010101)

/* Byte i of the result counts the bits in bytes 0..i. */
static inline uint64_t bits_running_counts(uint64_t word)
{
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    return ((word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * BITS_EACH_BYTE;
}

static inline int bits_count(uint64_t word)
{
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(word);
#else /* The builtin would be a library call. */
    return (int)(bits_running_counts(word) >> 56);
#endif
}

/* The place of the lowest set bit. There must be one. */
static inline int bits_first(uint64_t word)
{
    return __builtin_ctzll(word);
}

/* True on AMD's processors before Zen 3, and Hygon's, which take up to hundreds of cycles over PDEP
 * and PEXT. It picks between ways to the same result. It is set at start-up; tests try both values.
 */
extern bool bits_bmi2_is_slow __attribute__((visibility("hidden")));

/* The same for any x86 processor, from its CPUID vendor and the EAX of leaf 1. */
bool bits_bmi2_is_slow_on(const char *vendor, uint32_t signature);

/* For each byte, the places of its set bits, a byte each, the lowest first. */
extern const uint64_t bits_places[256] __attribute__((visibility("hidden")));

/* The place of set bit number `rank`, counted from 0. There must be one. */
static inline int bits_select(uint64_t word, int rank)
{
#ifdef __BMI2__
    if (__builtin_expect(!bits_bmi2_is_slow, 1))
        return bits_first(_pdep_u64(UINT64_C(1) << rank, word));
#endif
    uint64_t counts = bits_running_counts(word);
    int start =
        bits_first((counts + (uint64_t)(127 - rank) * BITS_EACH_BYTE) >> 7 & BITS_EACH_BYTE);
    rank -= (int)(counts << 8 >> start & 0xff);
    return start + (uint8_t)(bits_places[word >> start & 0xff] >> 8 * rank);
}

/* The bits of `word` that `mask` has, side by side from the lowest place on. */
static inline uint64_t bits_extract(uint64_t word, uint64_t mask)
{
#ifdef __BMI2__
    if (!bits_bmi2_is_slow)
        return _pext_u64(word, mask);
#endif
    uint64_t packed = 0;
    for (word &= mask; word; word &= word - 1)
        packed |= UINT64_C(1) << bits_count(mask & ((word & -word) - 1));
    return packed;
}
