/* Operations on one 64-bit word, with the instructions that the kernel is compiled for. */
#pragma once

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

/* How many bytes of `counts` are at most `limit`. All must be below 128. */
static inline int bits_bytes_up_to(uint64_t counts, int limit)
{
    uint64_t within = (((uint64_t)limit | 0x80) * BITS_EACH_BYTE - counts) >> 7 & BITS_EACH_BYTE;
    return (int)(within * BITS_EACH_BYTE >> 56);
}

/* The place of set bit number `rank`, counted from 0. There must be one. */
static inline int bits_select(uint64_t word, int rank)
{
#ifdef __BMI2__
    return bits_first(_pdep_u64(UINT64_C(1) << rank, word));
#else
    uint64_t counts = bits_running_counts(word);
    int start = 8 * bits_bytes_up_to(counts, rank) & 63;
    rank -= (int)(counts << 8 >> start & 0xff);
    uint64_t spread = (word >> start & 0xff) * BITS_EACH_BYTE & UINT64_C(0x8040201008040201);
    uint64_t one_per_byte = (spread + 0x7f * BITS_EACH_BYTE) >> 7 & BITS_EACH_BYTE;
    return start + bits_bytes_up_to(one_per_byte * BITS_EACH_BYTE, rank);
#endif
}
