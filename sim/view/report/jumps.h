/* The largest jumps between two rows: from the worst strategy to the best, where skill pays, and
 * from one swept value to the next, where there is a cliff. */
#pragma once

#include "sim/results/load.h"
#include "sim/view/report/html.h"

/* Each adds a sentence that sums them up, and a line for each jump. */
void jumps_of_skill(const Results *results, Text *summary, HtmlList *lines);
void jumps_of_rules(const Results *results, Text *summary, HtmlList *lines);
