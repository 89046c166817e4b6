/* The report as one HTML page that needs no other file. */
#pragma once

#include "sim/view/chart/chart.h"

/* The same charts at two widths, as SVG. */
typedef struct {
    const Charts *charts; /* NULL when there is no gnuplot */
    const Text *wide, *narrow;
} Pictures;

/* `source` is the name of the CSV file. */
void page_write(Text *html, const Results *results, const char *source, const ChartOptions *options,
                Pictures pictures);
