/* The file that holds any strategy's learnt weights. Numbers are little-endian.
 *
 *   16 bytes  "tilesim weights\n"
 *   u32       the version of this layout: 2
 *   u32       the version of the payload, which is the strategy's own affair
 *   16 bytes  the strategy's name, padded with NUL
 *   16 bytes  the game's name, likewise
 *   u32       the number of rules stored; the game's later rules have their defaults
 *   u32 each  the rules, in the order of the game's parameters
 *   u64       the size of the payload
 *   payload
 *   u64       FNV-1a of all that comes before
 *
 * Layout 1 has no number of rules, and 16 slots of which Lines uses 12 and Klickety 7. It is
 * written wherever it can hold the rules, so that a training run always gives the same bytes. */
#pragma once

#include "engine/game.h"

/* What a strategy writes and reads. */
typedef struct {
    const char *strategy;
    uint32_t version;       /* of the payload that it writes; it reads 1..version */
    uint32_t ignored_rules; /* bit i: weights serve whatever the value of rule i */
} WeightsKind;

_Static_assert(MAX_RULES <= 32, "ignored_rules has a bit for each rule");

typedef struct {
    const uint8_t *payload;
    size_t size;
    uint32_t version; /* of the payload */
    uint64_t hash;    /* the checksum, for Strategy.check */
    Rules rules;      /* what they were trained for; it has no preset */
} Weights;

/* A whole file. Use free. */
uint8_t *weights_pack(const WeightsKind *kind, const Rules *rules, const void *payload,
                      size_t payload_size, size_t *file_size);

/* Each of these fails, with `name` in the message, unless the bytes are whole and of this kind
 * and for these rules. */

/* The result points into `bytes`. */
bool weights_parse(Weights *weights, const WeightsKind *kind, const Rules *rules, const char *name,
                   const void *bytes, size_t size, Error *error);
/* From a file, as it was when this process first asked for it. */
bool weights_load(Weights *weights, const WeightsKind *kind, const Rules *rules, const char *name,
                  Error *error);

/* From a file inside the program, named by its path in the source tree. */
bool weights_embedded(Weights *weights, const WeightsKind *kind, const Rules *rules,
                      const char *path, Error *error);

/* The embedded weights of this kind for these rules. False when none are shipped. */
bool weights_shipped(Weights *weights, const WeightsKind *kind, const Rules *rules);

/* Little-endian numbers of 1..8 bytes, for payloads too. */
static inline uint64_t weights_get(const uint8_t *bytes, int size)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

/* Returns the place after the number. */
static inline uint8_t *weights_put(uint8_t *bytes, int size, uint64_t value)
{
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    return bytes + size;
}
