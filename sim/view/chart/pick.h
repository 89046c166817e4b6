/* Which charts suit a run, and what the user asked for. */
#pragma once

#include "sim/view/chart/chart.h"

/* Fails if the options ask for what the run does not have. Gives them the run's own band unless
 * they have one, and a band that names no metric the run's main one. */
bool charts_settle(const Results *results, ChartOptions *options, Error *error);

/* Adds the charts that suit what was swept. */
void charts_pick(Charts *charts);
