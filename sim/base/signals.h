/* Ctrl-C and its kin ask a run to stop; the run then saves what it has and exits 128 + signal. */
#pragma once

#include "sim/base/halts.h"

/* Those that a caught signal raises. */
extern Halts signals_halts;

/* Catches SIGINT, SIGTERM and SIGHUP. A closed pipe becomes a write error. */
void signals_catch(void);

/* Acts as if the signal had been caught. */
void signals_note(int number);

/* The first signal caught, or 0. */
int signals_caught(void);

/* A worker's StrategyContext.halt. A signal sets every one of them. */
atomic_int *signals_halt(int worker);
