/* A caller's options, read by the code that reads the program's flags. */
#pragma once

#include "sim/api/libtilesim.h"
#include "sim/external/boards/plan_options.h"
#include "sim/run/encoding.h"

/* `given` may be NULL. */
static inline const Option *options_of(const TilesimOption *given)
{
    static const Option none;
    _Static_assert(sizeof *given == sizeof none, "both are a name and a value");
    return given ? (const void *)given : &none;
}

/* Fills in a new plan with one rule set and no strategy. `own` lists the names, beside those of
 * rules, boards and arrays, that may be given; it ends with NULL. */
bool options_read(Plan *plan, const Option *options, const char *const *own, Error *error);

/* plan_expand, for a plan whose games all have the same rules. */
bool options_expand(Plan *plan, const Option *options, Error *error);

bool options_read_reward(const Option *options, bool *rewards_turns, Error *error);

/* Sets the extent that the expanded plan's arrays are padded to, if the options ask for that. */
bool options_read_pad(const Option *options, const Plan *plan, Extent *extent, Error *error);
