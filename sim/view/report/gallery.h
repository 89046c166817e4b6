/* The sections of a report on `levels`: a picture of each board, and a table of them. */
#pragma once

#include "sim/results/load.h"

void gallery_add_pictures(Text *html, const Results *results);
void gallery_add_table(Text *html, const Results *results);
