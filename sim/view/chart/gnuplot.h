/* Runs gnuplot, with no shell in between. */
#pragma once

#include "sim/view/chart/chart.h"

#define GNUPLOT_ADVICE                                                          \
    "install gnuplot (Debian and Ubuntu: apt install gnuplot-nox; Fedora: dnf " \
    "install gnuplot)"

typedef enum { GNUPLOT_DONE, GNUPLOT_MISSING, GNUPLOT_FAILED } Drawn;

/* Draws each chart into its `picture`, several at a time. */
Drawn gnuplot_draw(Charts *charts, const char *format, Error *error);
