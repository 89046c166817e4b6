/* What every public function does around its work: errors, notes and the locale. */
#pragma once

#include "engine/memory.h"
#include "sim/api/libtilesim.h"
#include "sim/base/monitor.h"
#include "sim/base/text.h"

/* TILESIM_OK, or the code of `why`, whose message it copies if the caller wants it. */
int call_result(bool ok, const Error *why, TilesimError *error);

/* Returns TILESIM_STOPPED. */
int call_stopped(TilesimError *error);

/* Calls `work` under a memory guard, and in the C locale, since the caller's must not change how
 * numbers are read and written. */
bool call_guarded(bool (*work)(void *context, Error *why), void *context, Error *why);

/* A monitor that keeps the notes, a line each. Free the text. */
typedef struct {
    Monitor monitor;
    Text text;
} NoteKeeper;

NoteKeeper note_keeper_new(void);
