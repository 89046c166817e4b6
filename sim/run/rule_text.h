/* A plan's rules from text, and back. Names and values are spelled as in the flags. */
#pragma once

#include "engine/rule_formulas.h"
#include "sim/run/plan.h"

bool plan_name_game(Plan *plan, const char *name, Error *error);

/* NULL if no game has a built-in preset of that name. */
const Game *game_with_preset(const char *name);

/* Adds a preset of the plan's game, unless the plan has it. */
void plan_use_preset(Plan *plan, const Preset *preset);

/* Adds a built-in preset, and sets the game to its own, which must be `game` if that is given. */
bool plan_add_preset(Plan *plan, const char *name, const Game *game, Error *error);

/* The rule's place in Plan.given, or -1. Width and height go by the name "size". */
int rule_named(const Game *game, const char *name);

/* Whether plan_set_rule takes this name for some game. */
bool plan_knows_rule(const char *name);

/* Replaces the values to try of one rule with a value, a formula, a list or a range. The name
 * "formulas" takes the text of that CSV column, and sets each rule in it. */
bool plan_set_rule(Plan *plan, const char *name, const char *text, Error *error);

/* Sets one rule to one of the values of Plan.given, which may stand for a size or a formula. */
void rules_set(Rules *rules, int rule, double value);

/* Gives the rules the formulas of that CSV column, and leaves their values alone. */
bool rules_read_formulas(Rules *rules, const char *text, Error *error);

/* Adds one rule as its flag takes it: a number, a name, a size or its formula. */
void rules_add_value(Text *text, const Rules *rules, int rule);

/* Adds a space, the rule's flag and that value, for a shell. */
void rules_add_flag(Text *text, const Rules *rules, int rule);

/* Adds the flags that play these rules, such as "--rules standard --size 7 --line 4". */
void plan_add_rule_flags(const Plan *plan, const Rules *rules, Text *text);
