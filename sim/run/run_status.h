/* What a run tells its plan's monitor while it plays. */
#pragma once

#include "sim/run/job.h"

/* Starts the clock of the progress bar, unless an earlier call has. */
void run_status_start(Run *run);

/* `turns` are those of the game that the run is waiting for, or 0. */
void run_status_show(const Run *run, uint32_t turns);

/* Before the block joins the run's tally: says why its games were forfeited. */
void run_status_note_forfeits(const Run *run, const Block *block);
