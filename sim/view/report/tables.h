/* The report's sections that hold a table: of a comparison's pairs, of the combinations, and of a
 * suite's scores on all tasks and on each. */
#pragma once

#include "sim/view/chart/metric.h"

void tables_add_pairs(Text *html, const Results *results);
void tables_add_rows(Text *html, const Results *results, const Band *band);
void tables_add_scores(Text *html, const Results *results);
void tables_add_tasks(Text *html, const Results *results);
