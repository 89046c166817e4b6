/* A caller's options, read by the code that reads the program's flags. */
#pragma once

#include "sim/api/libtilesim.h"
#include "sim/external/boards/plan_options.h"

/* `given` may be NULL. Use free. */
Option *options_copy(const TilesimOption *given);

/* Fills in a new plan with one rule set and no strategy. `own` lists the names, beside those of
 * rules and boards, that may be given; it ends with NULL. */
bool options_read(Plan *plan, const Option *options, const char *const *own, Error *error);

/* plan_expand, for a plan whose games all have the same rules. */
bool options_expand(Plan *plan, Error *error);
