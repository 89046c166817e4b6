/* The values of --game and --rules: a game, and a list of presets and rule files. */
#pragma once

#include "sim/run/plan.h"

/* Sets the game and the presets. `game` is a name and `presets` a list of names and rule
 * files; either may be NULL, and with neither the plan keeps the game that it has. Call it before
 * plan_set_rule. */
bool plan_set_game(Plan *plan, const char *game, const char *presets, Error *error);
