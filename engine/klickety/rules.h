/* The parameters of Klickety. */
#pragma once

#include "engine/game.h"

enum { KLICKETY_MIN_GROUP = RULE_OWN, KLICKETY_SCORING, KLICKETY_CLEAR_BONUS, KLICKETY_PENALTY };

enum { SCORING_CELLS, SCORING_SQUARES, SCORING_SQUARES1 };
enum { PENALTY_NONE, PENALTY_PER_SYMBOL };

extern const Game klickety_game;

/* The points for removing a group of `count` cells. */
static inline int klickety_points(const Rules *rules, int count)
{
    int scoring = rules->value[KLICKETY_SCORING];
    int counted = count - (scoring == SCORING_SQUARES ? 2 : 1);
    if (scoring == SCORING_CELLS)
        return count;
    return counted > 0 ? counted * counted : 0;
}

/* What `count` cells of one symbol cost when they are left at the end. */
static inline int klickety_penalty(const Rules *rules, int count)
{
    bool due = rules->value[KLICKETY_PENALTY] == PENALTY_PER_SYMBOL && count > 2;
    return due ? (count - 2) * (count - 2) : 0;
}
