/* The file of --per-move: a NumPy .npy array with a record for each move. docs/python.md lists
 * the fields. */
#pragma once

#include "sim/run/encoding.h"
#include "sim/run/runner.h"

/* A game's records wait in memory until its outcome is known. */
enum { PER_MOVE_MOST_TURNS = 1000000 };

typedef struct {
    MoveLog log;
    Extent extent; /* the largest of the plan, to which every record is padded */
} PerMove;

/* As output_claim. Rewind the output, and call per_move_start if that leaves it empty. */
bool per_move_claim(PerMove *file, const Plan *plan, const char *path, const char *own_resume,
                    Error *error);
void per_move_start(PerMove *file);

/* Writes the number of records into the header, and gives the file its name. */
bool per_move_finish(PerMove *file, Error *error);

/* The bytes that each move takes. */
size_t per_move_record_size(const PerMove *file);
