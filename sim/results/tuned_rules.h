/* The rule files that `tune` saves. */
#pragma once

#include "sim/study/tune_each.h"

/* One rule set. */
void tuned_rules_write(Text *text, const Search *search, const Candidate *winner);

/* One game for all the values of --each, in lines that are JavaScript too. Fails if a rule's values
 * are too many for a formula. */
bool tuned_rules_write_each(Text *text, const Search *search, const Progression *game,
                            Error *error);
