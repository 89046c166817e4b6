/* Where the expert's weights come from. The payload of its file is the Net, as little-endian
 * IEEE floats. */
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/net.h"

enum { PAYLOAD_SIZE = 4 * NET_FLOATS };

/* Points change no move. */
static const WeightsKind kind = {"expert", 1, 1U << LINES_SCORING};

/* With no file named, shipped weights also serve rules that differ in these fine points. */
static const WeightsKind near_kind = {"expert", 1,
                                      1U << LINES_SCORING | 1U << LINES_OPENING |
                                          1U << LINES_SPAWN_CHECK | 1U << LINES_CROSSING};

static float worth(int missing, int obstacles, int line)
{
    float decay = 0.8F * steady_exp(-0.5F * steady_log((float)line / 5));
    return 12 * steady_exp(-decay * ((float)missing + 0.8F * (float)obstacles));
}

/* A move's merit in a window is the change in the window's worth. */
static void guess_window_merits(float *merit, int type, int line)
{
    int behind = type % 3, haunted = type / 9 % 2, troubles = type / 18 % 3;
    int blockers = type / 54 % 3, missing = type / 162, obstacles = blockers + troubles;
    float now = worth(missing, obstacles, line), share = behind ? 0.5F : 1;
    float blocked = worth(missing, obstacles + 1, line) - now;
    float bonus = missing == 1 && !haunted ? 6 : 0;
    float change[HOLDINGS][2] = {
        [HOLDS_NOTHING] = {blocked, worth(missing - 1, obstacles, line) - now - blocked + bonus},
        [HOLDS_OWN] = {0, worth(missing + 1, obstacles, line) - now},
        [HOLDS_OTHER] = {worth(missing, obstacles - 1, line) - now, 0},
        [HOLDS_OWN_GHOST] = {worth(missing + 1, obstacles + 1, line) - now, 0},
        [HOLDS_OTHER_GHOST] = {0, worth(missing - 1, obstacles - 1, line) - now + bonus},
    };
    for (int i = 0; i < HOLDINGS * 2; i++)
        merit[i] = share * change[i / 2][i % 2];
}

static void guess(Brain *brain, const Rules *rules)
{
    memset(brain, 0, sizeof *brain);
    float *merit = brain->net.merit;
    for (int type = 0; type < MERIT_CLASSES; type++)
        guess_window_merits(&merit[MERITS_WINDOW + type * HOLDINGS * 2], type,
                            rules->value[LINES_LINE]);
    if (rules->value[LINES_MOVEMENT] == MOVEMENT_FREE)
        return;
    /* A long line's first steps are worth little, and must not be drowned. */
    int longer = rules->value[LINES_LINE] - 5;
    float care = longer > 0 ? steady_exp(-0.5F * (float)longer) : 1;
    const int centre = 1 << 4;
    for (int block = 0; block < BLOCKS; block++)
        merit[MERITS_BLOCK + block] =
            (block & centre ? 0.3F : -0.3F) * care * (float)block_walls(block | centre);
    for (int size = 1; size < 8; size++)
        merit[MERITS_ROOM + (2 * 8 + size) * 2] = 0.15F * care * (float)size;
}

static float float_at(const uint8_t *payload, size_t index)
{
    uint32_t bits = (uint32_t)weights_get(payload + 4 * index, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool unpack(Brain *brain, const Weights *weights, const char *name, Error *error)
{
    const float largest = 1000; /* so that no sum can overflow */
    if (weights->size != PAYLOAD_SIZE)
        return FAIL(error, "%s: the file is damaged: it holds %zu bytes of weights, not %d", name,
                    weights->size, PAYLOAD_SIZE);
    for (size_t i = 0; i < PAYLOAD_SIZE / 4; i++)
        if (!(fabsf(float_at(weights->payload, i)) <= largest))
            return FAIL(error, "%s: the file is damaged: weight %zu is out of range", name, i);
    brain->trained = true;
    for (size_t i = 0; i < NET_FLOATS; i++)
        ((float *)&brain->net)[i] = float_at(weights->payload, i);
    return true;
}

bool brain_load(Brain *brain, const Rules *rules, const char *name, uint64_t *hash, Error *error)
{
    Weights weights;
    *hash = 0;
    if (name ? strcmp(name, UNTRAINED) == 0 : !weights_shipped(&weights, &near_kind, rules)) {
        guess(brain, rules);
        return true;
    }
    if (name && !weights_load(&weights, &kind, rules, name, error))
        return false;
    *hash = weights.hash;
    return unpack(brain, &weights, name ? name : "the shipped weights", error);
}

static uint8_t *put_float(uint8_t *at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return weights_put(at, 4, bits);
}

uint8_t *brain_pack(const Brain *brain, const Rules *rules, size_t *size)
{
    uint8_t *payload = memory_new(PAYLOAD_SIZE, 1);
    uint8_t *at = payload;
    for (size_t i = 0; i < NET_FLOATS; i++)
        at = put_float(at, ((const float *)&brain->net)[i]);
    uint8_t *file = weights_pack(&kind, rules, payload, PAYLOAD_SIZE, size);
    free(payload);
    return file;
}
