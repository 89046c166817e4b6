/* The report as one HTML page that needs no other file. */
#pragma once

#include "sim/view/chart/chart.h"

/* `source` is the name of the CSV file. `wide` and `narrow` are the same charts at two widths,
 * drawn as SVG; the first is NULL when there is no gnuplot. */
void page_write(Text *html, const Results *results, const char *source, const ChartOptions *options,
                const Charts *wide, const Charts *narrow);
