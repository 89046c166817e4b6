/* The fixed numbers of games after which a comparison may stop. They depend on no result and on
 * no thread, so the sequential test can share its 5% out among them in advance. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t first, last;
    uint64_t part;  /* each look comes 1/part later than the one before */
    uint64_t whole; /* every look but the last is a multiple of this */
} Looks;

/* Half as many games again each time. Closer looks would widen the intervals by about as much as
 * they save. */
static inline Looks looks_until_decided(uint64_t most)
{
    return (Looks){32, most, 2, 1};
}

/* The first look after so many games, which are 0 or a look. */
static inline uint64_t looks_next(const Looks *looks, uint64_t games)
{
    uint64_t look = games ? games + games / looks->part : looks->first;
    look = (look + looks->whole - 1) / looks->whole * looks->whole;
    return look < looks->last ? look : looks->last;
}

static inline int looks_count(const Looks *looks)
{
    int count = 0;
    for (uint64_t games = 0; games < looks->last; games = looks_next(looks, games))
        count++;
    return count;
}
