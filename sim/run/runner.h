/* Plays jobs on all threads, and hands the results over in order.
 *
 * Jobs are cut into blocks of games. How large a block is depends on timing, but tallies are
 * exact, blocks arrive in order and --precision looks only at fixed prefixes, so no result does. */
#pragma once

#include "sim/run/job.h"

/* How far a job has come. Files store these numbers. */
typedef enum { JOB_UNDER_WAY, JOB_ALL_PLAYED, JOB_PRECISE } JobState;

/* Fails when a callback does, a strategy cannot open, or the plan's halts are raised. */
bool runner_run(Run *run, Error *error);

/* Whether the games that it has end the job under way, and why. */
JobState runner_job_state(const Run *run);

/* Calls on_job, and moves to the next job. */
bool runner_end_job(Run *run, bool precise, Error *error);

/* How many of the plan's threads can work at the same time on this machine. */
int runner_cores(const Plan *plan);
