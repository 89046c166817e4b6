/* A plug-in runs inside tilesim's process. This keeps its printing out of the results, and names it
 * and its game when it crashes, calls exit, or is still busy two seconds after a signal to stop. */
#pragma once

#include "sim/cli/args.h"
#include "sim/run/plan.h"

/* Call it before a plug-in is loaded. The plan and the flags must outlive every plug-in. */
bool plugin_guard_start(const Plan *plan, const Args *args, const Flag *board_flags, Error *error);

/* After this, `exit` is the program's own. */
void plugin_guard_stop(void);
