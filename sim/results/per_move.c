#include "sim/results/per_move.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, HEADER_BYTES = 640 };

/* What a record starts with, as FIELD(C type, name, NumPy's kind). The arrays follow. */
#define FIELDS(FIELD)                   \
    FIELD(uint8_t, format_version, 'u') \
    FIELD(int32_t, combination, 'i')    \
    FIELD(int64_t, index, 'i')          \
    FIELD(int16_t, width, 'i')          \
    FIELD(int16_t, height, 'i')         \
    FIELD(int32_t, turn, 'i')           \
    FIELD(int32_t, move, 'i')           \
    FIELD(int32_t, action, 'i')         \
    FIELD(int64_t, reward, 'i')         \
    FIELD(int32_t, turns, 'i')          \
    FIELD(int32_t, moves, 'i')          \
    FIELD(int64_t, score, 'i')          \
    FIELD(int16_t, left, 'i')           \
    FIELD(EndWord, end, 'S')

typedef char EndWord[8];

#define DECLARE(type, name, kind) type name;
typedef struct __attribute__((packed, may_alias)) {
    FIELDS(DECLARE)
} MoveRecord;

static size_t record_size(const Extent *extent)
{
    return sizeof(MoveRecord) + (size_t)extent->cells +
           (size_t)extent->preview * (1 + extent->preview_cells * sizeof(int16_t));
}

/* Version 1.0 of the .npy format: a Python literal, padded so that its length never changes. */
static void add_header(Text *text, const Extent *extent, uint64_t records)
{
    char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
    unsigned char start[] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (HEADER_BYTES - 10) & 255, (HEADER_BYTES - 10) >> 8};
    text_add_bytes(text, start, sizeof start);
    text_add(text, "{'descr': [");
#define DESCRIBE(type, name, kind) \
    text_printf(text, "('" #name "', '%c%c%zu'), ", order, kind, sizeof(type));
    FIELDS(DESCRIBE)
    text_printf(text, "('cells', 'i1', (%d, %d))", extent->height, extent->width);
    if (extent->preview)
        text_printf(text, ", ('preview', 'i1', (%d,))", extent->preview);
    if (extent->preview_cells)
        text_printf(text, ", ('preview_cells', '%ci2', (%d,))", order, extent->preview);
    text_printf(text, "], 'fortran_order': False, 'shape': (%" PRIu64 ",)}", records);
    text_printf(text, "%*s\n", HEADER_BYTES - 1 - (int)text->size, "");
}

typedef struct {
    Observer observer, *other;
    const Extent *extent;
    const Setup *setup;
    Text *records;
    Encoding encoding, padded; /* cells are numbered on the game's own grid */
} MoveRecorder;

static void add_position(const MoveRecorder *recorder, const Position *position)
{
    const Extent *padded = recorder->extent;
    int8_t grid[MAX_CELLS], symbols[MAX_CELLS];
    int16_t places[MAX_CELLS];
    size_t size = (size_t)padded->cells, preview = (size_t)padded->preview;
    encoding_board(&recorder->padded, position, grid);
    memset(symbols, -1, preview);
    memset(places, -1, preview * sizeof *places);
    encoding_preview(&recorder->encoding, position, symbols, places);
    text_add_bytes(recorder->records, grid, size);
    text_add_bytes(recorder->records, symbols, preview);
    text_add_bytes(recorder->records, places, padded->preview_cells * preview * sizeof *places);
}

/* Until the game is over, a record's `score` is that before its move. */
static void see(Observer *self, const Position *position, const Event *event)
{
    MoveRecorder *recorder = (MoveRecorder *)(void *)self;
    const Outcome *outcome = position_outcome(position);
    if (recorder->other)
        recorder->other->see(recorder->other, position, event);
    if (event->kind != EVENT_MOVE && event->kind != EVENT_REMOVE)
        return;
    if (outcome->moves == 0) {
        const Engine *engine = recorder->setup->engine;
        const Rules *rules = recorder->setup->rules;
        encoding_prepare(&recorder->encoding, engine, rules, position, extent_of(rules));
        encoding_prepare(&recorder->padded, engine, rules, position, *recorder->extent);
    }
    MoveRecord record = {FORMAT_VERSION,
                         .width = (int16_t)recorder->encoding.extent.width,
                         .height = (int16_t)recorder->encoding.extent.height,
                         .turn = (int32_t)outcome->turns,
                         .move = (int32_t)outcome->moves,
                         .action = encoding_action(&recorder->encoding, event->move),
                         .score = outcome->moves ? outcome->score : 0};
    text_add_bytes(recorder->records, &record, sizeof record);
    add_position(recorder, position);
}

static Outcome play(const MoveLog *log, Block *block, Player *player, uint64_t seed, uint64_t index,
                    const int8_t *board, Observer *observer)
{
    const Extent *extent = &((const PerMove *)(const void *)log)->extent;
    MoveRecorder recorder = {{see}, observer, extent, &player->setup, .records = &block->moves};
    size_t start = block->moves.size, size = record_size(extent);
    Outcome outcome = player_play_game(player, seed, index, board, &recorder.observer);
    int64_t score_after = outcome.score;
    for (size_t end = block->moves.size; end > start; end -= size) {
        MoveRecord *record = (MoveRecord *)(block->moves.bytes + end - size);
        record->combination = (int32_t)block->job;
        record->index = (int64_t)index;
        record->reward = score_after - record->score;
        score_after = record->score;
        record->turns = (int32_t)outcome.turns;
        record->moves = (int32_t)outcome.moves;
        record->score = outcome.score;
        record->left = (int16_t)outcome.left;
        memcpy(record->end, end_name(outcome.end), strlen(end_name(outcome.end)));
    }
    return outcome;
}

bool per_move_claim(PerMove *file, const Plan *plan, const char *path, const char *own_resume,
                    Error *error)
{
    *file = (PerMove){.log.play = play, .extent = extent_of_plan(plan)};
    if (plan->max_turns > PER_MOVE_MOST_TURNS)
        return FAIL(error, "--per-move takes --max-turns up to %d", PER_MOVE_MOST_TURNS);
    return output_claim(&file->log.output, path, own_resume, error) &&
           (file->log.output.partial ||
            FAIL(error, "--per-move needs a regular file, whose header it completes at the end"));
}

size_t per_move_record_size(const PerMove *file)
{
    return record_size(&file->extent);
}

void per_move_start(PerMove *file)
{
    Text header = {0};
    add_header(&header, &file->extent, 0);
    output_take(&file->log.output, &header);
}

bool per_move_finish(PerMove *file, Error *error)
{
    Output *output = &file->log.output;
    if (!output_check(output, error))
        return false;
    Text header = {0};
    add_header(&header, &file->extent,
               (output->written.size - HEADER_BYTES) / record_size(&file->extent));
    if (pwrite(fileno(output->file), header.bytes, HEADER_BYTES, 0) != HEADER_BYTES)
        output->failure = errno;
    text_free(&header);
    return output_commit(output, error);
}
