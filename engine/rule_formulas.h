/* Rules that a user gave as formulas: of the size, and of the arguments that their Param names. */
#pragma once

#include "engine/formula.h"
#include "engine/game.h"

/* It must outlive every Rules that points to it. Rules are equal only if they point to the same
 * one, which sim/run/interned.h sees to. */
struct RuleFormulas {
    const char *text; /* all of them, as in "line=min(5,n); spawn=3+floor(turn/50)" */
    const Formula *of[MAX_RULES];
};

/* The most that a score formula may give for one clear, or give or take at the end. */
enum { MAX_POINTS = 1000000000 };

/* Reads a formula for one of the game's rules after the size. Beside n, w, h and cells it may use
 * the rule's arguments and the numeric rules before it; a rule with choices may use all numeric
 * rules. NULL on an error. Use free. */
Formula *rule_formula_parse(const Game *game, int rule, const char *text, Error *error);

/* NULL unless the rule was given as a formula. */
static inline const Formula *rules_formula(const Rules *rules, int rule)
{
    return rules->formulas ? rules->formulas->of[rule] : NULL;
}

/* What the formula of a rule gives, unchecked. */
double rules_formula_value(const Rules *rules, int rule, double argument);

/* Bounds on that, for any reading of the clock. */
Bounds rules_formula_bounds(const Rules *rules, int rule);

/* For a rule with choices: the name of its value, or the text of its formula. */
const char *rules_word(const Rules *rules, int rule);

/* The steps of rules_complete before and after Game.complete. The first gives each rule with a
 * formula its value at the start, and the second checks the points of every clear and every end. */
bool rules_evaluate(Rules *rules, Error *error);
bool rules_check_points(const Rules *rules, Error *error);

/* The rest take complete rules. */

/* Whether a numeric rule follows the game's clock. In these four, a game of stages has the stage in
 * place of the turn. */
bool rules_change_with_turn(const Rules *rules);

/* The value of a numeric rule in the round that ends a turn: rounded down, and within its range. */
int rules_value_at(const Rules *rules, int rule, uint32_t turn);

/* The same for a game that has made so many turns on so many boards, by whichever is its clock. */
static inline int rules_value_in(const Rules *rules, int rule, uint32_t turns, uint32_t stages)
{
    return rules_value_at(rules, rule, rules->game->has_stages ? stages : turns);
}

/* No turn gives the rule a greater value. */
int rules_most(const Rules *rules, int rule);

/* A turn from which the rules provably change no more: 0 for rules that never do, and UINT32_MAX
 * if none was found. */
uint32_t rules_steady_turn(const Rules *rules);

/* What the formula of the scoring rule gives for `count` cells, within 0..MAX_POINTS. */
int rules_formula_points(const Rules *rules, int rule, int count);
/* The same with a value for Param.second_argument, which is otherwise 0. */
int rules_formula_points_with(const Rules *rules, int rule, int count, bool second);

/* The most that a score formula gives for each cell of a clear, or 0 where there is none. */
double rules_most_points_per_cell(const Rules *rules);

/* The most that a formula gives or takes at the end of a board, or 0 where there is none. */
double rules_most_end_points(const Rules *rules);

/* Whether the formula of the rule uses either of its arguments. */
bool rules_formula_varies(const Rules *rules, int rule);
