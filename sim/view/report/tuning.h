/* The sections of a report on `tune --each`: whether it hit the target, and with which rules. */
#pragma once

#include "sim/results/load.h"

void tuning_add_verdict(Text *html, const Results *results);
void tuning_add_table(Text *html, const Results *results);
