/* The line under the title of a chart or a report. */
#pragma once

#include "sim/results/load.h"

/* Adds a sentence or two on what all the rows share: the rules that were held, and the games. */
void caption_add(Text *text, const Results *results);

/* Adds the strategy of a suite's entry, and its seed where the file has several. */
void caption_add_entry(Text *text, const Results *results, const SuiteEntry *entry);
