/* Levers: the rules that `tune` may change, as against those whose every value must do. */
#pragma once

#include "sim/run/plan.h"

/* The masks have a bit for each rule. That of RULE_WIDTH stands for the size. */
typedef struct {
    uint32_t each;     /* the rules that --each names */
    uint32_t searched; /* the others that have several values */
    /* A rule that adds hundredths to a searched one and is the search's to set, and that one; or
     * both 0. */
    int fine, coarse;
} Levers;

static inline bool lever_in(uint32_t mask, int rule)
{
    return mask >> rule & 1;
}

/* Adds the rules of one --each to levers->each. */
bool levers_parse_each(Levers *levers, const char *text, Error *error);

/* Expands the plan, and sets the rest of `levers`. Under --each, a plan with no lever first gets
 * the usual ranges, with a note. */
bool levers_expand(Levers *levers, Plan *plan, Error *error);

/* The user's own rules at this value of --each: those of --rules, and the first value of each flag
 * that is no lever. If they cannot exist there, it fails and leaves the values that it could work
 * out. */
bool levers_own_rules(const Levers *levers, const Plan *plan, double size, double symbols,
                      Rules *own, Error *error);

/* A numeric rule in hundredths, with those that another rule adds to it; 0 for that other rule. */
int lever_amount(const Rules *rules, int rule);

/* Whether a row of the answer shows the rule as one that the search has set. */
static inline bool lever_is_shown(const Levers *levers, int rule)
{
    return lever_in(levers->searched, rule) || (levers->fine && rule == levers->fine);
}

/* Adds a rule's value at this size: a number, unless its formula varies in the course of a game. */
void lever_add_value(Text *text, const Rules *rules, int rule);
