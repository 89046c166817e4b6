/* Reads the shards and resume files of releases 1.0 and 1.1 into a journal. Nothing writes them.
 *
 * Their shards hold exact tallies. Their resume files hold only the work that was under way, since
 * finished results were kept as rounded text; those are played again, which gives the same games.
 */
#pragma once

#include "sim/results/journal_file.h"
#include "sim/study/compare_design.h"

/* As journal_file_parse, for a file of any release. */
bool migration_parse(JournalFile *file, const Text *bytes, const char *name, Error *error);

/* Once a resume file is known to be of this plan: turns its `old_state` into records. `design` is
 * NULL unless it is of a comparison, and `csv` is the run's -o. */
void migration_resume(JournalFile *file, const Plan *plan, const Design *design, const char *csv);

/* Those releases placed one symbol where a formula for --spawn gave less. Makes the plan's rules do
 * the same, and returns whether that changed any. */
bool migration_keep_one_spawn(Plan *plan);
