#include "strategies/klickety/solver/layer.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "strategies/nn/simd.h"

/* Up to FEW numbers are ranked by comparing all pairs, which has no branch to guess wrong. */
enum { RANKED_TOGETHER = 16, FEW = 10 * RANKED_TOGETHER };

void trim_buffers_free(TrimBuffers *buffers)
{
    free(buffers->spare);
    free(buffers->table);
    free(buffers->crowd);
    free(buffers->order);
    *buffers = (TrimBuffers){0};
}

static bool trim_buffers_fit(TrimBuffers *buffers, size_t count, Error *error)
{
    if (count <= buffers->room)
        return true;
    trim_buffers_free(buffers);
    buffers->spare = memory_try(count, sizeof(BeamEntry), error);
    buffers->table = memory_try(4 * count, sizeof(uint32_t), error);
    buffers->crowd = memory_try(4 * count, FAMILIES * sizeof(uint32_t), error);
    buffers->order = memory_try(count, sizeof(float), error);
    if (!buffers->spare || !buffers->table || !buffers->crowd || !buffers->order)
        return false;
    buffers->room = count;
    return true;
}

/* Smaller for a higher value. */
static uint32_t sort_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

/* For each number, how many are greater. Both arrays have room for FEW. */
static void count_greater(float *numbers, int count, int *greater)
{
    for (int i = count; i % RANKED_TOGETHER; i++)
        numbers[i] = 0;
    for (int base = 0; base < count; base += RANKED_TOGETHER) {
        const Floats *own = (const Floats *)&numbers[base];
        Ints above[RANKED_TOGETHER / FLOATS] = {{0}};
        for (int other = 0; other < count; other++)
            EACH_VECTOR (v, RANKED_TOGETHER)
                above[v] -= numbers[other] > own[v];
        memcpy(&greater[base], above, sizeof above);
    }
}

static void sort_few(const BeamEntry *items, BeamEntry *sorted, int count)
{
    float values[FEW];
    int greater[FEW];
    uint8_t equals[FEW] = {0};
    for (int i = 0; i < count; i++)
        values[i] = items[i].value;
    count_greater(values, count, greater);
    for (int i = 0; i < count; i++)
        sorted[greater[i] + equals[greater[i]]++] = items[i];
}

/* Stable, the highest value first. Returns whichever of the two arrays holds the result. */
static BeamEntry *sort(BeamEntry *items, BeamEntry *spare, int count)
{
    if (count <= FEW) {
        sort_few(items, spare, count);
        return spare;
    }
    int start[4][256] = {{0}};
    for (int i = 0; i < count; i++)
        for (uint32_t key = sort_key(items[i].value), byte = 0; byte < 4; byte++, key >>= 8)
            start[byte][key & 255]++;
    for (int byte = 0; byte < 4; byte++) {
        if (start[byte][sort_key(items[0].value) >> 8 * byte & 255] == count)
            continue;
        for (int digit = 0, total = 0; digit < 256; digit++) {
            total += start[byte][digit];
            start[byte][digit] = total - start[byte][digit];
        }
        for (int i = 0; i < count; i++)
            spare[start[byte][sort_key(items[i].value) >> 8 * byte & 255]++] = items[i];
        BeamEntry *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

/* Exact at powers of two, and straight between them: the same on every processor. */
static float rough_log2(uint32_t number)
{
    float real = (float)number;
    int32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (float)(bits - (127 << 23)) * 0x1p-23F;
}

static float priority(const BeamEntry *candidate)
{
    return candidate->value - candidate->penalty;
}

/* Copies the best of each position into the layer, and notes its priority. */
static void merge(Layer *layer, const BeamEntry *sorted, TrimBuffers *buffers, float crowding)
{
    size_t size = 2;
    while (size < 2 * (size_t)layer->count)
        size *= 2;
    memset(buffers->table, 0, size * sizeof *buffers->table);
    size_t kinds = size < 65536 ? size : 65536;
    memset(buffers->crowd, 0, FAMILIES * kinds * sizeof *buffers->crowd);
    uint32_t kept = 0;
    for (int i = 0; i < layer->count; i++) {
        BeamEntry item = sorted[i];
        size_t slot = item.hash >> 32 & (size - 1);
        while (buffers->table[slot] && layer->items[buffers->table[slot] - 1].hash != item.hash)
            slot = (slot + 1) & (size - 1);
        float crowd = 0;
        if (buffers->table[slot]) {
            BeamEntry *twin = &layer->items[buffers->table[slot] - 1];
            if (item.score > twin->score) { /* rounding hid that its value is higher */
                twin->score = item.score;
                twin->parent = item.parent;
                twin->cell = item.cell;
            }
            continue;
        }
        for (size_t f = 0; f < FAMILIES; f++)
            crowd += rough_log2(++buffers->crowd[f * kinds + (item.family[f] & (kinds - 1))]);
        float penalty = crowding * crowd * (1.0F / FAMILIES);
        layer->items[kept] = item;
        layer->items[kept].penalty = penalty;
        buffers->order[kept] = item.value - penalty;
        buffers->table[slot] = ++kept;
    }
    layer->count = (int)kept;
}

/* The number that would stand at `place` if they were sorted, the highest first. */
static float select_place(float *numbers, int count, int place)
{
    if (count <= FEW / 2) {
        float copy[FEW], least = INFINITY;
        int greater[FEW];
        count_greater(memcpy(copy, numbers, (size_t)count * sizeof *copy), count, greater);
        for (int i = 0; i < count; i++) {
            float candidates[] = {INFINITY, copy[i]}, number = candidates[greater[i] <= place];
            least = number < least ? number : least;
        }
        return least;
    }
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = numbers[place];
        int i = low, j = high;
        while (i <= j) {
            while (numbers[i] > pivot)
                i++;
            while (numbers[j] < pivot)
                j--;
            if (i <= j) {
                float swapped = numbers[i];
                numbers[i++] = numbers[j];
                numbers[j--] = swapped;
            }
        }
        low = j < place ? i : low;
        high = place < i ? j : high;
    }
    return numbers[place];
}

bool layer_trim(Layer *layer, TrimBuffers *buffers, int width, float crowding, Error *error)
{
    if (layer->count == 0)
        return true;
    if (!trim_buffers_fit(buffers, (size_t)layer->room, error))
        return false;
    merge(layer, sort(layer->items, buffers->spare, layer->count), buffers, crowding);
    if (layer->count <= width)
        return true;
    layer->bar = select_place(buffers->order, layer->count, width - 1);
    int kept = 0, ties = width;
    for (int i = 0; i < layer->count; i++)
        ties -= priority(&layer->items[i]) > layer->bar;
    for (int i = 0; i < layer->count; i++) {
        layer->items[kept] = layer->items[i];
        kept += priority(&layer->items[i]) > layer->bar ||
                (priority(&layer->items[i]) == layer->bar && ties-- > 0);
    }
    layer->count = kept;
    return true;
}

bool layer_make_room(Layer *layer, TrimBuffers *buffers, int width, float crowding, Error *error)
{
    int most = LAYER_SLACK * width + 2;
    if (layer->room >= most)
        return layer_trim(layer, buffers, width, crowding, error);
    int room = 4 * layer->room + 256 < most ? 4 * layer->room + 256 : most;
    BeamEntry *items = memory_try((size_t)room, sizeof *items, error);
    if (!items)
        return false;
    layer->room = room;
    if (layer->count > 0)
        memcpy(items, layer->items, (size_t)layer->count * sizeof *items);
    free(layer->items);
    layer->items = items;
    return true;
}
