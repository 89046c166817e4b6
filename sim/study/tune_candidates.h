/* The rule sets among which `tune` searches, and what each one's result says about the others.
 *
 * Those that differ only in rules with a known direction (Param.harder) form a group. Within it,
 * one that is surely too hard settles all harder ones, and one that is surely too easy all easier
 * ones. Between neighbouring whole numbers there may be a fraction: see Levers.fine. */
#pragma once

#include "sim/study/trial.h"
#include "sim/study/tune_levers.h"
#include "sim/study/tune_target.h"

typedef struct Candidate Candidate;
struct Candidate {
    size_t number, group;    /* its combination's place in the plan, and its group's */
    int hardness[MAX_RULES]; /* lever_amount times Param.harder */
    Trial player, stronger;
    Trial ceiling; /* the stronger strategy's race against the ceiling */
    TargetFit fit, under_ceiling;
    bool implied;    /* another rule set misses on the same side, and is no further off */
    bool outlived;   /* it has missed the ceiling; a fraction perhaps at another amount */
    double value;    /* the player's figure so far, or a lower bound of it; NaN with no games */
    uint64_t enough; /* the games after which that figure decides */
    double skill;    /* the stronger strategy's result over the player's, or NaN */
    double distance; /* from the target, when the nearest are sought */
    double luck;     /* the player's standard deviation over its mean; NaN if a game was capped */

    /* Only in a fraction, and the easier first: the whole numbers on either side of it, and the
     * hardnesses, with their figures, between which the target is left to lie. */
    const Candidate *whole[2];
    int end[2];
    double end_value[2];
};

static inline const Rules *candidate_rules(const Candidate *candidate)
{
    return &candidate->player.combination.rules;
}

static inline bool candidate_is_fraction(const Candidate *candidate)
{
    return candidate->whole[0] != NULL;
}

/* Pointers to some of them. Start with {0}; free `item`. */
typedef struct {
    Candidate **item;
    size_t count, room;
} Shortlist;

void shortlist_add(Shortlist *list, Candidate *candidate);

typedef struct {
    Candidate *item; /* by group, the hardest first; then the fractions */
    size_t count;
    size_t *group_start, group_count; /* with one more start, for the end of the last */
} Candidates;

/* One for each combination of the plan, but for those that play the same games as an earlier one.
 * A group has one value of the rules in `each`; without `ordered`, it has one candidate. */
void candidates_make(Candidates *all, const Plan *plan, uint32_t each, bool ordered);
void candidates_free(Candidates *all);

/* The group's next one to try, or NULL when each has been tried or is settled. */
Candidate *candidates_next(const Candidates *all, size_t group);

/* Passes on to its group that this one surely misses the target, or the ceiling. */
void candidates_settle(const Candidates *all, const Candidate *missed);
void candidates_settle_ceiling(const Candidates *all, const Candidate *missed);

/* Adds a fraction to each gap that may hold the target. It moves the candidates in memory. */
void candidates_add_fractions(Candidates *all, const Plan *plan, const Levers *levers,
                              const Target *target);

/* Whether, as far as is known, the middle of the target lies between its whole numbers. */
bool fraction_is_needed(const Candidate *fraction, const Target *target);

/* Whether another amount is left for it, should this one miss. */
bool fraction_has_room(const Candidate *fraction);

/* Takes note that its amount is too easy or too hard, and opens it afresh at a better one. */
void fraction_move(Candidate *fraction, bool too_easy, const Plan *plan, const Levers *levers,
                   const Target *target);
