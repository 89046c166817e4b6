/* FILE.resume: how far the run that writes FILE has come. It holds the size and checksum of each
 * unfinished output, and the state of the study. It is replaced whole each time. */
#pragma once

#include "sim/results/sink.h"
#include "sim/run/record.h"

enum { RESUME_FILES = 16 };

typedef struct {
    const char *identity, *command;
    double seconds; /* of work that it holds */
    size_t file_count;
    uint64_t size[RESUME_FILES], checksum[RESUME_FILES];
    Text state; /* numbers and strings as in record.h, which only the command understands */
} Checkpoint;

bool resume_save(const char *path, const Checkpoint *checkpoint, Error *error);

/* The strings point into `bytes`. Free the state either way. */
bool resume_parse(const Text *bytes, const char *name, Checkpoint *checkpoint, Error *error);
