/* The files that the commands of --bot name. */
#pragma once

#include "sim/cli/args.h"

/* Keeps outputs from replacing any of them, and returns the hash of the programs and scripts, or 0
 * if there are none. A script is a file that can be executed, has the ending of a language, or is
 * the first that follows an interpreter. Any other may be a log that the bot writes. */
uint64_t bot_files_read(const Args *args);
