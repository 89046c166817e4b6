#include "sim/results/game_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/signals.h"
#include "sim/results/key.h"
#include "sim/results/per_game.h"

enum { ALL_BUFFERS = 128 << 20, LARGEST_BUFFER = 64 << 10, MOST_FIELDS = 2 * MAX_RULES };

/* At the end of the file it leaves the buffer empty. */
static bool refill(GameFile *file, Error *error)
{
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? -1 : pread(descriptor, file->buffer, file->room, file->offset);
    int code = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (got < 0)
        return FAIL(error, "cannot read %s, the per-game file of %s: %s", file->path, file->shard,
                    strerror(code));
    file->at = 0;
    file->size = (size_t)got;
    file->offset += got;
    return true;
}

static bool is_damaged(const GameFile *file, Error *error)
{
    return FAIL(error, "%s, the per-game file of %s, is damaged or from another run", file->path,
                file->shard);
}

/* A row runs on while a quote is open. */
static bool read_row(GameFile *file, Text *row, Error *error)
{
    text_clear(row);
    for (bool quoted = false, ended = false; !ended;) {
        if (file->at == file->size && !refill(file, error))
            return false;
        if (file->size == 0)
            return is_damaged(file, error);
        const char *start = file->buffer + file->at;
        const char *newline = memchr(start, '\n', file->size - file->at);
        const char *end = newline ? newline + 1 : file->buffer + file->size;
        for (const char *at = start; (at = memchr(at, '"', (size_t)(end - at))); at++)
            quoted = !quoted;
        text_add_bytes(row, start, (size_t)(end - start));
        file->at += (size_t)(end - start);
        ended = newline && !quoted;
    }
    return true;
}

/* The fields of a row as they are written, each with the comma or line end after it. */
typedef struct {
    const char *start[MOST_FIELDS + 1];
    int count;
} Fields;

static Fields split(const Text *row)
{
    Fields fields = {{row->bytes}, 0};
    bool quoted = false;
    for (const char *at = row->bytes; *at && fields.count < MOST_FIELDS; at++)
        if (!(quoted ^= *at == '"') && (*at == ',' || *at == '\n'))
            fields.start[++fields.count] = at + 1;
    return fields;
}

static size_t field_size(const Fields *fields, int number)
{
    return (size_t)(fields->start[number + 1] - fields->start[number]);
}

static int *match_columns(const Text *header, const Text *today)
{
    Fields own = split(header), wanted = split(today);
    int *columns = memory_new(MOST_FIELDS, sizeof *columns);
    for (int i = 0; i < wanted.count; i++) {
        columns[i] = own.count - 1;
        while (columns[i] >= 0 &&
               strncmp(own.start[columns[i]], wanted.start[i], field_size(&wanted, i)) != 0)
            columns[i]--;
    }
    return columns;
}

static bool copy_row(GameFiles *files, uint64_t shard, Error *error)
{
    GameFile *file = &files->file[shard];
    if (signals_caught())
        return FAIL(error, "interrupted");
    if (!read_row(file, &files->row, error))
        return false;
    if (!file->columns) {
        output_write(files->output, files->row.bytes, files->row.size);
        return true;
    }
    Fields own = split(&files->row), usual = split(&files->usual);
    for (int i = 0; i < usual.count; i++) {
        int column = file->columns[i];
        if (column >= own.count)
            return is_damaged(file, error);
        const Fields *source = column < 0 ? &usual : &own;
        column = column < 0 ? i : column;
        output_write(files->output, source->start[column], field_size(source, column));
    }
    return true;
}

bool game_files_copy_result(GameFiles *files, const Result *result, Error *error)
{
    size_t number = (size_t)(result->combination - result->plan->combinations);
    for (uint64_t game = 0; files && game < result->tally->sum[SUM_GAMES]; game++)
        if (!copy_row(files, shard_owner(result->plan, files->count, number, game), error))
            return false;
    return true;
}

/* The games stand round by round, and in each round side by side. */
bool game_files_copy_group(GameFiles *files, const Comparison *comparison, size_t group,
                           Error *error)
{
    const Design *design = comparison->design;
    for (uint64_t first = 0, end = 0, copied = 1; files && copied > 0; first = end) {
        end = compare_round_end(design, comparison->side_count, first);
        copied = 0;
        for (size_t side = 0; side < comparison->side_count; side++)
            for (uint64_t game = first;
                 game < end && game < comparison->sides[side].tally.sum[SUM_GAMES];
                 game++, copied++)
                if (!copy_row(files, compare_owner(design, files->count, group, game), error))
                    return false;
    }
    return true;
}

char *game_file_find(const char *shard, const char *path)
{
    const char *slash = strrchr(shard, '/'), *base = strrchr(path, '/');
    char *beside = memory_printf("%.*s%s", slash ? (int)(slash + 1 - shard) : 0, shard,
                                 base ? base + 1 : path);
    if (*path && access(beside, R_OK) == 0)
        return beside;
    free(beside);
    return memory_printf("%s", path);
}

bool game_file_check(GameFile file, Error *error)
{
    char buffer[LARGEST_BUFFER];
    Checksum sum = {0};
    file.buffer = buffer, file.room = sizeof buffer;
    for (; refill(&file, error); checksum_add(&sum, buffer, file.size))
        if (file.size == 0)
            return checksum_value(&sum) == file.checksum || is_damaged(&file, error);
    return false;
}

/* A column that a file lacks is of a later release, and has its default in all of the plan. */
bool game_files_open(GameFiles *files, const Plan *plan, Output *output, Error *error)
{
    Text header = {0}, key = {0};
    per_game_write_header(&header, plan);
    key_write(&(Row){.text = &key}, plan->combinations, 0, 0);
    per_game_writer(plan)(&files->usual, &key, plan->board_count ? &(Board){.name = ""} : NULL, 0,
                          &(Outcome){0});
    files->output = output;
    size_t room = ALL_BUFFERS / files->count;
    bool ok = true;
    for (GameFile *file = files->file; ok && file < files->file + files->count; file++) {
        file->room = room < LARGEST_BUFFER ? room : LARGEST_BUFFER;
        ok = (*file->path ||
              FAIL(error, "--per-game: %s was played without --per-game", file->shard)) &&
             game_file_check(*file, error) && (file->buffer = memory_try(file->room, 1, error)) &&
             read_row(file, &files->row, error);
        if (ok && strcmp(files->row.bytes, header.bytes) != 0)
            file->columns = match_columns(&files->row, &header);
    }
    text_free(&header);
    text_free(&key);
    return ok;
}

void game_files_free(GameFiles *files)
{
    for (uint64_t i = 0; i < files->count; i++) {
        free(files->file[i].shard);
        free(files->file[i].path);
        free(files->file[i].buffer);
        free(files->file[i].columns);
    }
    free(files->file);
    text_free(&files->row);
    text_free(&files->usual);
}
