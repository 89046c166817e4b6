/* Arithmetic formulas, such as `min(5, ceil(n/2))`. They mean what they mean in JavaScript, and
 * give the same bits on every processor. docs/rules.md has the language. */
#pragma once

#include <stdint.h>

#include "engine/error.h"

/* The limits of a formula: its characters, and its brackets inside each other. */
enum { FORMULA_MAX_LENGTH = 1000, FORMULA_MAX_NESTING = 32 };

/* A name stands for constants[index], which is below 64, or with this index for the formula's one
 * argument. */
enum { FORMULA_ARGUMENT = -1 };

typedef struct {
    const char *name;
    int index;
} FormulaName;

typedef struct Formula Formula;

/* `names` ends with a row that has no name. Returns NULL, with the cause, for text that is no
 * formula. Use free. */
Formula *formula_parse(const char *text, const FormulaName *names, Error *error);

/* As it was typed, with each run of white space as one space and none at the ends. */
const char *formula_text(const Formula *formula);

bool formula_uses_argument(const Formula *formula);
bool formula_uses(const Formula *formula, int constant);
bool formula_has_array(const Formula *formula);

/* True and false give 1 and 0. An index that its array lacks gives NaN. */
double formula_value(const Formula *formula, const int *constants, double argument);

typedef struct {
    double index;
    bool boolean; /* the index is true or false, which JavaScript does not take for a number */
    int length;   /* of the array */
} FormulaMiss;

/* Whether JavaScript, in working out the value, would look up an index that an array lacks. */
bool formula_misses(const Formula *formula, const int *constants, double argument,
                    FormulaMiss *miss);

/* The numbers from `low` to `high`. Both are NaN when nothing is known. */
typedef struct {
    double low, high;
} Bounds;

/* Bounds that hold for every whole argument within the given ones. They need not be tight. */
Bounds formula_bounds(const Formula *formula, const int *constants, Bounds argument);

/* A formula keeps a few hundred figures that were slow to work out from it. Each is filed under the
 * caller's `topic` and the values of the constants that the formula uses. Any thread may call
 * these. formula_recall gives NaN for a figure that it does not have. */
double formula_recall(const Formula *formula, const int *constants, uint64_t topic);
void formula_remember(const Formula *formula, const int *constants, uint64_t topic, double figure);
