/* The sections of a report, apart from its charts. */
#pragma once

#include "sim/view/chart/metric.h"

/* What a designer should know about a sweep, computed from its figures. */
void findings_add(Text *html, const Results *results, const Band *band);

/* Tables: of a comparison's pairs, of the combinations, and of a suite's scores on all tasks and on
 * each. */
void tables_add_pairs(Text *html, const Results *results);
void tables_add_rows(Text *html, const Results *results, const Band *band);
void tables_add_scores(Text *html, const Results *results);
void tables_add_tasks(Text *html, const Results *results);

/* Of `levels`: a picture of each board, and a table of them. */
void gallery_add_pictures(Text *html, const Results *results);
void gallery_add_table(Text *html, const Results *results);

/* Of `tune --each`: whether it hit the target, and with which rules. */
void tuning_add_verdict(Text *html, const Results *results);
void tuning_add_table(Text *html, const Results *results);
