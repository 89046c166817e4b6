/* Reads values back from the texts of a row, such as a strategy's label, greedy:noise=0.1. */
#pragma once

#include "engine/game.h"
#include "sim/base/text.h"

/* The number in the ":KEY=VALUE" at `at`, or NaN. Sets the length of KEY. */
double labels_number_at(const char *at, size_t *key_size);

/* Sets `rest` to the label without the parameter, and returns its value or NaN. */
double labels_take_out(const char *label, const char *key, Text *rest);

/* The parameter's value or else its default; NaN where neither is known. */
double labels_value(const Game *game, const char *label, const char *key);

/* In a list such as "size,symbols" or "line=4 spawn=2": what follows the name and its =, or NULL.
 */
const char *labels_find(const char *list, const char *name);
