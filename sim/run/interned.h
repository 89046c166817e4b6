/* Formulas, sets of them, and the presets of rule files. Each distinct one is made once and lasts
 * as long as the process, so Rules that point to them can be copied and compared as plain data.
 * Any thread may call these. */
#pragma once

#include "engine/rule_formulas.h"

/* Parses a formula for a rule, and gives it a code: a negative number, which no rule's value is. */
bool intern_formula(const Game *game, int rule, const char *text, int *code, Error *error);
const Formula *interned_formula(int code);

/* The set of these formulas, by rule. With none it is the empty set, whose text is "". */
const RuleFormulas *intern_formulas(const Game *game, const Formula *const *of);

/* A copy of the preset, its name and values too. */
const Preset *intern_preset(const Preset *preset);

/* One of the game's own presets, ready for rules_from_preset: with its formulas parsed. */
const Preset *intern_built_in(const Game *game, const Preset *preset);
