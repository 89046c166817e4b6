/* The per-game files of shards, which `merge` joins row by row. Each is open only while its buffer
 * is filled, so that any number of them can be read in turn. */
#pragma once

#include <sys/types.h>

#include "sim/base/output.h"
#include "sim/study/compare.h"

/* Fill in the fields above the first blank line. */
typedef struct {
    char *shard; /* the name of the shard's own file; it is freed with the rest */
    char *path;  /* from game_file_find; likewise */
    uint64_t checksum;

    off_t offset; /* of what follows the buffer */
    char *buffer;
    size_t at, size, room;
    int *columns; /* NULL if they are today's; else where it has each of those, or -1 */
} GameFile;

/* Fill in the fields above the first blank line. */
typedef struct {
    GameFile *file; /* by the shard's index */
    uint64_t count;

    Output *output;
    Text row, usual; /* `usual` is a row of today's, for the columns that a file lacks */
} GameFiles;

/* Where the file is that a shard wrote as `path`: beside the shard, where a copy from a cluster
 * puts it, or else under that name. Use free. */
char *game_file_find(const char *shard, const char *path);

/* Fails unless the file has the checksum. */
bool game_file_check(GameFile file, Error *error);

bool game_files_open(GameFiles *files, const Plan *plan, Output *output, Error *error);

/* Each copies the rows of its games to the output, in the order of a whole run. `files` may be
 * NULL. */
bool game_files_copy_result(GameFiles *files, const Result *result, Error *error);
bool game_files_copy_group(GameFiles *files, const Comparison *comparison, size_t group,
                           Error *error);

void game_files_free(GameFiles *files);
