/* Names as charts and reports show them. */
#pragma once

#include "sim/base/text.h"

void words_add_capital(Text *text, const char *word);

/* In columns: a Chinese character takes two. */
size_t words_length(const char *text);

/* One line of at most `most` columns; a longer text loses its middle. */
void words_add_clipped(Text *text, const char *string, size_t most);
