/* An output that is whole or absent. A regular file is written as PATH.partial, locked against
 * other runs, and takes its name only in output_commit. Anything else is written directly. */
#pragma once

#include <stdio.h>

#include "engine/error.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

/* {0} is a closed output, which every function below accepts and ignores. */
typedef struct {
    FILE *file;
    char *path;
    char *partial;    /* NULL for standard output, a pipe or a device */
    Checksum written; /* of all that it holds */
    int failure;      /* errno of the first write that failed */
} Output;

/* The program's standard output, and whether that is a terminal. Use these in place of `stdout`
 * and descriptor 1, which a plug-in shares. */
FILE *output_standard(void);
bool output_is_terminal(void);

/* Gives standard output a new descriptor, so that whatever is written to descriptor 1 from now on
 * goes to standard error. Only a program should call it. */
bool output_reserve_standard(Error *error);

/* Opens it empty. NULL and "-" mean standard output. */
bool output_open(Output *output, const char *path, Error *error);

/* Opens and locks it, but leaves an earlier run's PATH.partial as it is, until output_rewind.
 * It refuses an input of this command. It refuses too while PATH.resume shows that an unfinished
 * run needs that file, unless this is the caller's own resume file, `own`, which may be NULL. */
bool output_claim(Output *output, const char *path, const char *own, Error *error);

/* Goes on after the first `size` bytes, which must have this checksum. With 0, starts afresh. */
bool output_rewind(Output *output, uint64_t size, uint64_t checksum, Error *error);

/* A failure is kept for output_check, output_sync and output_commit to report. */
void output_write(Output *output, const void *bytes, size_t size);

/* Writes the text, and frees it. */
void output_take(Output *output, Text *text);

/* Hands what is written to the system. */
bool output_check(Output *output, Error *error);

/* Waits until it is on the disk. */
bool output_sync(Output *output, Error *error);

/* Syncs, gives the file its name, and closes. After a failure it is still open. */
bool output_commit(Output *output, Error *error);

/* Closes it and removes PATH.partial. Harmless after output_commit. */
void output_discard(Output *output);

/* For an output that there is nothing to write to: discards it, and renames an earlier run's PATH
 * to PATH.old, so that no later command reads that. */
bool output_retire(Output *output, Error *error);

/* Renames what an earlier run left in PATH.partial to PATH.partial.old, and claims it anew. */
bool output_set_aside(Output *output, const char *own, Error *error);

/* The bytes that it may grow to on its disk, or infinity if that is not known. */
double output_room(const Output *output);

/* Closes it and keeps PATH.partial. */
void output_leave(Output *output);

/* Leaves it if `keep` and this run or an earlier one has written to it; else discards it. */
void output_close(Output *output, bool keep);

/* Open, write and commit in one step. */
bool output_save(const char *path, const void *bytes, size_t size, Error *error);

/* The same for a resume file, whose name no other output may have. */
bool output_save_resume(const char *path, const Text *bytes, Error *error);

/* The same for standard output. Frees the text. */
bool output_print(Text *text, Error *error);

/* NAME.csv, or NAME, with ".survival.csv" gives NAME.survival.csv. Use free. */
char *output_sibling(const char *path, const char *suffix);
