/* A parameter of a game or a strategy, declared once. Parsing, sweeps, errors, help and CSV
 * columns all read this row. Tables of them end with a row that has no name. */
#pragma once

#include <stdbool.h>

typedef enum { PARAM_INTEGER, PARAM_CHOICE, PARAM_REAL, PARAM_TEXT } ParamKind;

/* What the formula of a rule with choices gives, and for which arguments. */
typedef enum {
    USE_CLEAR_POINTS, /* the points for a clear of so many cells */
    USE_END_POINTS,   /* the points, which may be negative, for ending with so many cells left */
    USE_TARGET,       /* the score that passes a stage: any number */
} FormulaUse;

typedef struct {
    const char *name; /* as in the flag; the CSV column has `_` for `-` */
    const char *help;
    ParamKind kind;
    double min, max;
    const char *const *choices; /* ends with NULL; the value is an index */
    double initial;
    const char *formula; /* in place of `initial`: how the default follows from the others */
    bool prominent;      /* tables for people show it even where it is not swept */

    /* The name of what a user's formula for this rule may vary with. A numeric rule varies with the
     * game's clock, `turn` or `stage`. A rule with choices takes a formula only if it has an
     * argument, and its last choice then stands for the formula. */
    const char *argument;
    const char *second_argument; /* another name, whose value is 0 or 1 */
    int first_argument;          /* the argument's value when a game starts */
    FormulaUse use;              /* of a rule with choices */
    bool may_give_none; /* a formula of the clock that gives less than 1 counts as 0, not `min` */

    /* What a search over rules may assume in order to steer. */
    int harder;             /* 1: a greater value makes a game harder; -1: easier; 0: not known */
    int tune_min, tune_max; /* the range to try when none is given; 0, 0 leaves the rule alone */
    bool rises_with_size;   /* designers expect it never to fall as the grid grows */
    bool scores_only;       /* it changes the points, never which moves are legal or what they do */
    const char *hundredths_of; /* it adds hundredths to the rule of this name */
} Param;

#define CHOICES(...) .kind = PARAM_CHOICE, .choices = ((const char *const[]){__VA_ARGS__, NULL})

static inline bool param_accepts(const Param *param, double value)
{
    if (!param->choices)
        return value >= param->min && value <= param->max;
    for (int i = 0; param->choices[i]; i++)
        if (value == i)
            return true;
    return false;
}
