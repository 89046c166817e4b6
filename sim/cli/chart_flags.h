/* What `chart` and `report` share: their operand, and the flags that steer the charts. */
#pragma once

#include "sim/cli/args.h"
#include "sim/view/chart/pick.h"

extern const Flag chart_flags[];

/* Reads the flags and the run, and prints the notes on what was left out. Call results_free either
 * way. */
bool chart_flags_load(Results *results, ChartOptions *options, const Args *args, Error *error);
