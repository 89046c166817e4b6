/* Aligned columns, for people. */
#pragma once

#include <stdbool.h>

#include "sim/base/text.h"

/* Adds `cells` (lines of fields split by tabs, the header first) with the columns lined up: to
 * the right where every field below the header is a figure, else to the left. Frees `cells`. */
void table_align(Text *text, Text *cells);
