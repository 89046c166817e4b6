/* The files that the commands of --bot name. */
#pragma once

#include "sim/cli/args.h"

/* No output may replace any of them. */
void bot_files_protect(const Args *args);

/* The hash of those that are programs or scripts, or 0 if there are none. A script is a file that
 * can be executed, has the ending of a language, or is the first that follows an interpreter. Any
 * other may be a log that the bot writes. */
uint64_t bot_files_hash(const Args *args);
