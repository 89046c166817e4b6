/* The flags that commands share, and how they become a plan. */
#pragma once

#include "sim/cli/args.h"
#include "sim/run/plan.h"

/* A command lists the tables that it takes, beside `.rule_flags = true`. */
extern const Flag plan_seed_flags[];     /* --seed, --max-turns, --kernel */
extern const Flag plan_strategy_flags[]; /* --strategy, and the ways to add one */
extern const Flag plan_board_flags[];    /* boards that users bring */
extern const Flag plan_games_flags[];    /* --games, --precision, --metric */
extern const Flag plan_lifetime_flags[]; /* --lifetimes, --lifetime-budget */
extern const Flag plan_thread_flags[];   /* --threads */

/* Where a command differs from `sweep`. {0} is `sweep`. */
typedef struct {
    const char *game;     /* when no flag implies one */
    const char *strategy; /* in place of the game's baselines */
    enum { BASELINES_ALL, BASELINES_STRONGEST } baselines;
    bool one_rule_set; /* refuse lists and ranges of rules */
    bool one_game;     /* read --index, and keep only that game's board */
    bool unexpanded;   /* the caller calls plan_expand */
} PlanDefaults;

/* Checks all input, and expands the plan. Call plan_free either way. */
bool plan_from_flags(Plan *plan, const Args *args, PlanDefaults defaults, Error *error);

/* Only --plugin and --bot. */
bool plan_read_players(Plan *plan, const Args *args, Error *error);
