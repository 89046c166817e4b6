/* The vectors of the expert's network. Every operation works lane by lane, so
 * results do not depend on how many lanes a register has. */
#pragma once

#include <math.h>
#include <string.h>

#include "engine/engine.h"

/* Outside the kernels a vector is always four floats, whatever the compiler's flags. */
#if defined(__AVX2__) && defined(KERNEL)
#include <immintrin.h>
#define VECTOR_SIZE 32
#define VECTOR_X86(operation) _mm256_##operation
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VECTOR_SIZE 16
#define VECTOR_X86(operation) _mm_##operation
#else
#define VECTOR_SIZE 16
#endif

typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));

enum { FLOATS = VECTOR_SIZE / sizeof(float) };

/* For arrays that are read as vectors: the same layout in every kernel. */
#define VECTOR_ALIGNED _Alignas(64)

/* Runs over the vectors that hold n floats. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_VECTOR(v, n) _Pragma("GCC unroll 16") for (int v = 0; (v) < (n) / FLOATS; (v)++)

static inline Floats floats_max(Floats a, Floats b)
{
#ifdef VECTOR_X86
    return VECTOR_X86(max_ps)(a, b);
#else
    return (Floats)(((Ints)a & (a > b)) | ((Ints)b & ~(a > b)));
#endif
}

static inline Floats floats_positive(Floats x)
{
    return floats_max(x, (Floats){0});
}

static inline float floats_largest(Floats x)
{
    float largest = x[0];
    _Pragma("GCC unroll 8") for (int i = 1; i < FLOATS; i++) largest =
        largest > x[i] ? largest : x[i];
    return largest;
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

static inline int at_most(int value, int most)
{
    return value < most ? value : most;
}

static inline int within(int value, int least, int most)
{
    return value < least ? least : at_most(value, most);
}

/* The C library's exp and log round differently from one system to the next; these do not. */
static inline float steady_exp(float x)
{
    float twos = (x < -60 ? -60 : x > 60 ? 60 : x) * 1.44269504F;
    int whole = (int)(twos + 128.5F) - 128;
    float r = (twos - (float)whole) * 0.69314718F;
    return ldexpf(1 + r * (1 + r * (0.5F + r * (1 / 6.0F + r * (1 / 24.0F + r / 120)))), whole);
}

static inline float steady_log(float x)
{
    int twos;
    float fraction = frexpf(x, &twos) * 1.41421356F;
    float r = (fraction - 1) / (fraction + 1), square = r * r;
    return 2 * r * (1 + square * (1 / 3.0F + square / 5)) + ((float)twos - 0.5F) * 0.69314718F;
}
