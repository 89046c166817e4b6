/* Matches the rows of the files beside a summary to the summary's own, by their keys. */
#pragma once

#include "sim/results/summary.h"

/* The row that has this key, or NULL. Of several, it is the one with the most games. */
Summary *match_find(Results *results, const Key *key);

/* Moves the file to its next row that the summary has too, and returns the summary's; or NULL. */
Summary *match_next(Results *results, Csv *csv);
