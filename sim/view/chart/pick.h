/* Which charts suit a run, and what the user asked for. */
#pragma once

#include "sim/view/chart/chart.h"

/* Fails if the options ask for what the run does not have. */
bool charts_check(const Results *results, const ChartOptions *options, Error *error);

/* Adds the charts that suit what was swept. */
void charts_pick(Charts *charts);
