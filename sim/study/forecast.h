/* How long a run will take, from a short sample of its games. */
#pragma once

#include "sim/run/runner.h"

typedef struct {
    double games, seconds; /* on one thread */
    double moves;          /* with `at_most`, only those that games are known to reach */
    bool at_most;          /* no game ended, so the time is that of games that reach the cap */
} Forecast;

/* About how long the whole sample takes, in microseconds. */
enum { FORECAST_GLANCE = 200000, FORECAST_USUAL = 3000000 };

/* One for each job. It uses the process's interval timers, so the plan's halts must be those of
 * sim/base/signals.h. */
bool forecast_jobs(const Run *run, long duration, Forecast *forecasts, Error *error);
