/* Reads the files of one run back, for `chart` and `report`. */
#pragma once

#include "sim/results/explain_csv.h"
#include "sim/results/factors.h"
#include "sim/results/pairs.h"
#include "sim/results/suite_csv.h"
#include "sim/results/survival.h"

/* Reads a command's CSV file, and the files beside it. Call results_free either way. */
bool results_load(Results *results, const char *path, Error *error);

/* After results_load and any filter: drops repeated rows, and finds what was swept. */
bool results_analyse(Results *results, Error *error);
void results_free(Results *results);
