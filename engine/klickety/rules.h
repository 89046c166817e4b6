/* The parameters of Klickety. */
#pragma once

#include "engine/rule_formulas.h"

enum {
    KLICKETY_MIN_GROUP = RULE_OWN,
    KLICKETY_SCORING,
    KLICKETY_CLEAR_BONUS,
    KLICKETY_PENALTY,
    KLICKETY_END_BONUS,
    KLICKETY_COLUMNS,
    KLICKETY_STAGE_TARGET,
};

enum { SCORING_CELLS, SCORING_SQUARES, SCORING_SQUARES1, SCORING_FORMULA };
enum { PENALTY_NONE, PENALTY_PER_SYMBOL };
enum { COLUMNS_CLOSE, COLUMNS_STAY };

extern const Game klickety_game;

/* The points for removing a group of `count` cells. Per move, use Grid.points. */
static inline int klickety_points(const Rules *rules, int count)
{
    int scoring = rules->value[KLICKETY_SCORING];
    int counted = count - (scoring == SCORING_SQUARES ? 2 : 1);
    if (scoring == SCORING_CELLS)
        return count;
    if (scoring == SCORING_FORMULA)
        return rules_formula_points(rules, KLICKETY_SCORING, count);
    return counted > 0 ? counted * counted : 0;
}

/* For each count up to the grid's cells, the points of a group of that size, and the most that so
 * many cells of one symbol can score in any groups (at most INT_MAX). */
void klickety_tabulate_points(const Rules *rules, int *points, int *most_points);

/* The clear bonus and the end bonus of a board that ends with so many cells. */
int64_t klickety_end_bonus(const Rules *rules, int left);

/* What an empty grid gains over one cell left, or 0. */
int klickety_clear_prize(const Rules *rules);

/* The named scoring that the rules' own resembles, for strategies that are tuned to those. */
typedef struct {
    bool linear;     /* like `cells`; if not, like `squares` */
    float scale;     /* about so many times its points */
    float cell_cost; /* if linear, what each cell left at the end costs; negative if it pays */
} PointsCurve;

/* An end bonus that outweighs the points of large groups makes it linear. */
PointsCurve klickety_points_curve(const Rules *rules);

/* What `count` cells of one symbol cost when they are left at the end. */
static inline int klickety_penalty(const Rules *rules, int count)
{
    bool due = rules->value[KLICKETY_PENALTY] == PENALTY_PER_SYMBOL && count > 2;
    return due ? (count - 2) * (count - 2) : 0;
}
