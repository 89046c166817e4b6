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

typedef bool CallWork(void *context, Error *why);

/* Calls `work` under a memory guard, and in the C locale, since the caller's must not change how
 * numbers are read and written. */
bool call_guarded(CallWork *work, void *context, Error *why);

/* The same on a new thread, on which it may use OpenMP. */
bool call_on_new_thread(CallWork *work, void *context, Error *why);

/* A monitor that keeps the notes, a line each. Free the text. */
typedef struct {
    Monitor monitor;
    Text text;
} NoteKeeper;

NoteKeeper note_keeper_new(void);
