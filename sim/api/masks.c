/* The legal moves of a batch's games, as arrays of 0 and 1, or as bits. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/api/batch.h"

/* Each marks a zeroed mask for a game that is not over. */
typedef void Marker(const Encoding *encoding, const Position *position, uint8_t *mask);

static void mark(const Encoding *encoding, const Cell *cells, int count, uint8_t *mask)
{
    for (int i = 0; i < count; i++)
        mask[encoding->number_of[cells[i]]] = 1;
}

static void mark_reach(const Encoding *encoding, const Position *position, int64_t source,
                       uint8_t *mask)
{
    Cell cells[MAX_CELLS];
    int count = encoding->engine->reach(position, encoding_cell(encoding, source), cells);
    mark(encoding, cells, count, mask);
}

static void mark_groups(const Encoding *encoding, const Position *position, uint8_t *mask)
{
    Move moves[MAX_CELLS];
    size_t count = encoding->engine->moves(position, moves, MAX_CELLS);
    for (size_t i = 0; i < count; i++)
        mask[encoding->number_of[moves[i].from]] = 1;
}

static bool is_padded(const Encoding *encoding)
{
    return encoding->grid_width * encoding->grid_height != encoding->extent.cells;
}

static void mark_sources(const Encoding *encoding, const Position *position, uint8_t *mask)
{
    uint8_t grid[MAX_CELLS];
    encoding->engine->sources(position, is_padded(encoding) ? grid : mask);
    for (int row = 0; is_padded(encoding) && row < encoding->grid_height; row++)
        memcpy(&mask[row * encoding->extent.width], &grid[row * encoding->grid_width],
               (size_t)encoding->grid_width);
}

static void mark_pairs(const Encoding *encoding, const Position *position, uint8_t *mask)
{
    Region regions[MAX_CELLS];
    Cell cells[MAX_CELLS], *at = cells;
    size_t width = (size_t)encoding->extent.cells;
    uint8_t marked[MAX_CELLS], row[MAX_CELLS];
    memset(marked, 0, width);
    int count = encoding->engine->regions(position, regions, cells);
    for (const Region *region = regions; region < regions + count; region++) {
        const Cell *targets = at + region->sources;
        memset(row, 0, width);
        mark(encoding, targets, region->targets, row);
        for (int i = 0; i < region->sources; i++) {
            size_t from = (size_t)encoding->number_of[at[i]];
            if (marked[from])
                mark(encoding, targets, region->targets, mask + from * width);
            else
                memcpy(mask + from * width, row, width);
            marked[from] = 1;
        }
        at += region->sources + region->targets;
    }
}

typedef struct {
    Marker *marker;
    int size;               /* of one game's mask, unpacked */
    const int64_t *sources; /* in place of a marker, for mark_reach */
    uint8_t *masks;
} MaskRequest;

static bool mask_games(const TilesimBatch *batch, int first, int end, const void *context,
                       Error *error)
{
    (void)error;
    const MaskRequest *request = context;
    for (int i = first; i < end; i++) {
        uint8_t *mask = request->masks + (size_t)i * (size_t)request->size;
        memset(mask, 0, (size_t)request->size);
        if (batch_is_over(&batch->games[i]))
            continue;
        if (request->marker)
            request->marker(batch->encoding, batch->games[i].position, mask);
        else
            mark_reach(batch->encoding, batch->games[i].position, request->sources[i], mask);
    }
    return true;
}

static bool pack_games(const TilesimBatch *batch, int first, int end, const void *context,
                       Error *error)
{
    const MaskRequest *request = context;
    const Encoding *encoding = batch->encoding;
    bool as_bits = encoding->engine->move_bits && !is_padded(encoding);
    size_t bytes = ((size_t)request->size + 7) / 8, used = as_bits ? bytes : 8 * bytes;
    uint64_t *scratch = memory_try(1, used + MAX_CELLS / 8, error);
    if (!scratch)
        return false;
    for (int i = first; i < end; i++) {
        const Position *position = batch->games[i].position;
        uint8_t *mask = request->masks + (size_t)i * bytes;
        if (batch_is_over(&batch->games[i])) {
            memset(mask, 0, bytes);
        } else if (as_bits) {
            encoding->engine->move_bits(position, scratch, mask);
        } else {
            memset(scratch, 0, used);
            request->marker(encoding, position, (uint8_t *)scratch);
            /* The product gathers the lowest bits of eight bytes in its top byte. */
            for (size_t j = 0; j < bytes; j++)
                mask[j] = (uint8_t)(scratch[j] * UINT64_C(0x8040201008040201) >> 56);
        }
    }
    free(scratch);
    return true;
}

static void write_masks(const TilesimBatch *batch, MaskRequest request)
{
    Error never;
    batch_each(batch, mask_games, &request, &never);
}

static MaskRequest actions_request(const TilesimBatch *batch, bool by_group, uint8_t *masks)
{
    Marker *marker = batch->shape.has_targets ? mark_pairs : by_group ? mark_groups : mark_sources;
    return (MaskRequest){marker, batch->shape.actions, NULL, masks};
}

void tilesim_batch_action_masks(const TilesimBatch *batch, uint8_t *masks)
{
    write_masks(batch, actions_request(batch, false, masks));
}

void tilesim_batch_group_masks(const TilesimBatch *batch, uint8_t *masks)
{
    write_masks(batch, actions_request(batch, true, masks));
}

int tilesim_batch_packed_masks(const TilesimBatch *batch, int by_group, uint8_t *masks,
                               TilesimError *error)
{
    MaskRequest request = actions_request(batch, by_group, masks);
    Error why;
    return call_result(batch_each(batch, pack_games, &request, &why), &why, error);
}

void tilesim_batch_source_masks(const TilesimBatch *batch, uint8_t *masks)
{
    write_masks(batch, (MaskRequest){mark_sources, batch->encoding->extent.cells, NULL, masks});
}

void tilesim_batch_target_masks(const TilesimBatch *batch, const int64_t *sources, uint8_t *masks)
{
    write_masks(batch, (MaskRequest){NULL, batch->encoding->extent.cells, sources, masks});
}
