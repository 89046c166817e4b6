/* The states of `tune` and `levels` in a resume file. */
#pragma once

#include "sim/run/record.h"
#include "sim/study/levels.h"
#include "sim/study/tune_trials.h"

void study_record_put_trials(Text *bytes, const TrialLog *log);
void study_record_get_trials(RecordReader *reader, TrialLog *log);

/* The second is for a study that levels_prepare has set up. */
void study_record_put_levels(Text *bytes, const Levels *levels);
void study_record_get_levels(RecordReader *reader, Levels *levels);
