/* `tune --each`: one game that hits the target at every size, or with every number of symbols. */
#pragma once

#include "sim/study/tune_search.h"

/* One size, one number of symbols, or one pair of them. */
typedef struct {
    Rules own; /* the user's own rules here; only in part unless `own_exists` */
    bool own_exists;
    Shortlist options;
    int unconfirmed; /* options that won their race, and missed on the fresh seed */

    Candidate *choice; /* the nearest rules, unless `on_target` */
    bool on_target;
    Trial before, stronger_before; /* under the user's own rules */
} EachValue;

/* Start with {0}. */
typedef struct {
    EachValue *value; /* by the cells of the grid, and then by symbols */
    size_t count;
    size_t per_size; /* how many values each size has */
    size_t hits;
} Progression;

/* Lists the values. Fails if there is one at which none of the plan's rule sets can exist. */
bool progression_prepare(Progression *game, const Search *search, Error *error);

/* Among the rules that hit the target it prefers, in this order: that those which should rise with
 * the size never fall; the fewest steps from the user's own; and the most skill. It uses fractions
 * only if whole numbers give no such progression. */
bool progression_find(Progression *game, Search *search, Error *error);
void progression_free(Progression *game);

/* Adds the flags that name the value, such as "--size 7 --symbols 4". */
void each_value_add_name(Text *text, const Search *search, const EachValue *value);

/* Adds why the value is off target, naming the levers that ran out. */
void each_value_add_limit(Text *text, const Search *search, const EachValue *value);

/* The stronger strategy's games under the chosen rules: the more of its two trials. */
static inline const Trial *each_value_stronger(const EachValue *value)
{
    const Candidate *one = value->choice;
    return one->under_ceiling == FIT_IN && trial_games(&one->ceiling) > trial_games(&one->stronger)
               ? &one->ceiling
               : &one->stronger;
}
