/* Splits a command as a POSIX shell does, and expands nothing. */
#pragma once

#include <stdbool.h>

#include "sim/base/text.h"

/* Moves *command past its next word, which replaces `word` without its quotes. Each of ; & | < >
 * and the brackets is a word of its own. False at the end. */
bool shell_next_word(const char **command, Text *word);
