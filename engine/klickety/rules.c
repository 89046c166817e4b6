#include "engine/klickety/rules.h"

#include <limits.h>
#include <math.h>

static const Param params[] = {
    [RULE_WIDTH] = {"width", "columns", .min = 1, .max = MAX_SIDE, .initial = 10},
    [RULE_HEIGHT] = {"height", "rows", .min = 1, .max = MAX_SIDE, .initial = 16},
    [RULE_SYMBOLS] = {"symbols", "colours", .min = 1, .max = MAX_SYMBOLS, .initial = 4,
                      .prominent = true, .argument = "stage", .first_argument = 1, .harder = 1,
                      .tune_min = 2, .tune_max = 8},
    [KLICKETY_MIN_GROUP] = {"min-group", "smallest group that can be removed", .min = 1,
                            .max = MAX_CELLS, .initial = 2, .harder = 1, .tune_min = 2,
                            .tune_max = 3, .rises_with_size = true},
    [KLICKETY_SCORING] = {"scoring", "points for m cells: m, (m-2)**2 or (m-1)**2", .argument = "m",
                          CHOICES("cells", "squares", "squares1", "formula"), .scores_only = true},
    [KLICKETY_CLEAR_BONUS] = {"clear-bonus", "points for an empty grid", .min = 0, .max = 1e9,
                              .scores_only = true},
    [KLICKETY_PENALTY] = {"penalty", "at the end, (k-2)^2 off for each symbol with k > 2 cells",
                          CHOICES("none", "per-symbol"), .scores_only = true},
    [KLICKETY_END_BONUS] = {"end-bonus", "points when a board ends with `left` cells",
                            CHOICES("0", "formula"), .argument = "left", .use = USE_END_POINTS,
                            .scores_only = true},
    [KLICKETY_COLUMNS] = {"columns", "an empty column closes up, or stays",
                          CHOICES("close", "stay")},
    [KLICKETY_STAGE_TARGET] = {"stage-target",
                               "the total score that earns a new board after board `stage`",
                               CHOICES("none", "formula"), .argument = "stage", .first_argument = 1,
                               .use = USE_TARGET},
    {0},
};

static const Preset presets[] = {
    {"klickety", "KDE Klickety: leave as few cells as possible", .values = NULL},
    {"ksame", "KSame",
     PRESET_VALUES({RULE_WIDTH, 15}, {RULE_HEIGHT, 10}, {RULE_SYMBOLS, 3},
                   {KLICKETY_SCORING, SCORING_SQUARES}, {KLICKETY_CLEAR_BONUS, 1000})},
    {"samegame", "SameGame, the benchmark of the research papers",
     PRESET_VALUES({RULE_WIDTH, 15}, {RULE_HEIGHT, 15}, {RULE_SYMBOLS, 5},
                   {KLICKETY_SCORING, SCORING_SQUARES}, {KLICKETY_CLEAR_BONUS, 1000},
                   {KLICKETY_PENALTY, PENALTY_PER_SYMBOL})},
    {"codingame", "CodinGame's SameGame, which has no penalty",
     PRESET_VALUES({RULE_WIDTH, 15}, {RULE_HEIGHT, 15}, {RULE_SYMBOLS, 5},
                   {KLICKETY_SCORING, SCORING_SQUARES}, {KLICKETY_CLEAR_BONUS, 1000})},
    /* Versions of PopStar differ in their targets. These are from src/Util.ts of
     * github.com/hongjie104/Star_Egret. */
    {"popstar", "PopStar: board after board, while the score keeps up with a rising target",
     PRESET_VALUES({RULE_WIDTH, 10}, {RULE_HEIGHT, 10}, {RULE_SYMBOLS, 5}),
     .formula_texts =
         (const char *const[MAX_RULES]){[KLICKETY_SCORING] = "5*m*m",
                                        [KLICKETY_END_BONUS] = "max(0,2000-20*left*left)",
                                        [KLICKETY_STAGE_TARGET] = "500*stage*(stage+1)"}},
    {0},
};

/* The default smallest group stands on a grid of one cell too, where it leaves no move. */
static bool complete(int *value, Error *error)
{
    int cells = value[RULE_WIDTH] * value[RULE_HEIGHT], least = value[KLICKETY_MIN_GROUP];
    if (least <= cells || least == (int)params[KLICKETY_MIN_GROUP].initial)
        return true;
    return FAIL(error, "--min-group %d does not fit a %dx%d grid (1..%d)", least, value[RULE_WIDTH],
                value[RULE_HEIGHT], cells);
}

static int largest(const int *value, int rule)
{
    return rule == KLICKETY_MIN_GROUP ? value[RULE_WIDTH] * value[RULE_HEIGHT] : INT_MAX;
}

static IntRange clear_sizes(const Rules *rules)
{
    return (IntRange){rules->value[KLICKETY_MIN_GROUP], rules_cells(rules)};
}

/* Under the named scorings one large group is always best. A formula may favour small ones. */
void klickety_tabulate_points(const Rules *rules, int *points, int *most_points)
{
    int least = rules->value[KLICKETY_MIN_GROUP], cells = rules_cells(rules);
    bool formula = rules->value[KLICKETY_SCORING] == SCORING_FORMULA;
    for (int count = 0; count <= cells; count++) {
        points[count] = formula && count < least ? 0 : klickety_points(rules, count);
        int64_t most = count < least ? 0 : points[count];
        for (int part = 1; formula && part <= count / 2; part++) {
            int64_t split = (int64_t)most_points[part] + most_points[count - part];
            most = split > most ? split : most;
        }
        most_points[count] = most < INT_MAX ? (int)most : INT_MAX;
    }
}

int64_t klickety_end_bonus(const Rules *rules, int left)
{
    int64_t bonus = left == 0 ? rules->value[KLICKETY_CLEAR_BONUS] : 0;
    if (rules_formula(rules, KLICKETY_END_BONUS))
        bonus += (int64_t)rules_formula_value(rules, KLICKETY_END_BONUS, left);
    return bonus;
}

int klickety_clear_prize(const Rules *rules)
{
    int64_t prize = klickety_end_bonus(rules, 0) - klickety_end_bonus(rules, 1);
    return prize < 0 ? 0 : prize > MAX_POINTS ? MAX_POINTS : (int)prize;
}

/* A formula counts as linear unless a large group pays much more per cell than any small one. */
static PointsCurve scoring_curve(const Rules *rules)
{
    int scoring = rules->value[KLICKETY_SCORING], least = rules->value[KLICKETY_MIN_GROUP];
    if (scoring != SCORING_FORMULA)
        return (PointsCurve){scoring == SCORING_CELLS, .scale = 1};
    int large = (int)fmin(rules_cells(rules), fmax(48, 4 * least));
    double best = 0, best_of_small = 0;
    for (int count = least; count <= large; count++) {
        best = fmax(best, (double)klickety_points(rules, count) / count);
        if (count == least || count <= large / 4)
            best_of_small = best;
    }
    if (best <= 1.5 * best_of_small || large <= 2)
        return (PointsCurve){true, .scale = best > 0 ? (float)best : 1};
    return (PointsCurve){false, .scale = (float)(best * large / ((large - 2) * (large - 2)))};
}

/* What the end bonus loses for each cell left, on average over the ends that play usually has. */
static double end_bonus_slope(const Rules *rules)
{
    if (!rules_formula(rules, KLICKETY_END_BONUS))
        return 0;
    int many = (rules_cells(rules) + 3) / 4;
    return (rules_formula_value(rules, KLICKETY_END_BONUS, 0) -
            rules_formula_value(rules, KLICKETY_END_BONUS, many)) /
           many;
}

PointsCurve klickety_points_curve(const Rules *rules)
{
    PointsCurve curve = scoring_curve(rules);
    double slope = end_bonus_slope(rules);
    /* The points per cell of a group that holds a whole symbol. Saving up for one leaves few cells
     * anyway, so a bonus for that must be much larger to change the best way to play. */
    double saving = (double)curve.scale * rules_cells(rules) / rules->value[RULE_SYMBOLS];
    if (slope > 8 * saving || -slope > saving)
        curve.linear = true;
    double cost = curve.scale + slope;
    curve.cell_cost = cost != 0 ? (float)cost : curve.scale;
    return curve;
}

static bool accept_board(Rules *rules, const int8_t *cells, Error *error)
{
    int width = rules->value[RULE_WIDTH], bottom = rules_cells(rules) - width;
    for (int at = 0; at < bottom; at++)
        if (cells[at] != EMPTY && cells[at + width] == EMPTY)
            return FAIL(error, "the cell at row %d, column %d floats over a hole", at / width,
                        at % width);
    for (int col = 1; col < width && rules->value[KLICKETY_COLUMNS] == COLUMNS_CLOSE; col++)
        if (cells[bottom + col] != EMPTY && cells[bottom + col - 1] == EMPTY)
            return FAIL(error,
                        "column %d is empty and column %d is not; columns close up leftward, "
                        "unless --columns stay",
                        col - 1, col);
    return true;
}

static bool has_stages(const Rules *rules)
{
    return rules_formula(rules, KLICKETY_STAGE_TARGET) != NULL;
}

static double stage_target(const Rules *rules, uint32_t stage)
{
    return rules_formula_value(rules, KLICKETY_STAGE_TARGET, stage);
}

/* Two symbols can be dealt as a chessboard, and any number of them as one group. */
static uint32_t turns_floor(const Rules *rules)
{
    int least = rules->value[KLICKETY_MIN_GROUP];
    return least == 1 || (rules->value[RULE_SYMBOLS] == 1 && least <= rules_cells(rules));
}

const Game klickety_game = {
    .name = "klickety",
    .about = "Remove groups of one colour, and clear the grid.",
    .params = params,
    .presets = presets,
    .baselines = "random,greedy,tabu",
    .ladder = "random,greedy,tabu,nmcs,beam",
    .measure = {[MEASURE_TURNS] = {.title = "Game length"},
                [MEASURE_SCORE] = {.title = "Score", .better = 1, .may_be_negative = true},
                [MEASURE_LEFT] = {.title = "Cells left", .better = -1},
                [MEASURE_MOVES] = {.title = "Moves"},
                [MEASURE_STAGES] = {.title = "Stages", .better = 1}},
    .skill = MEASURE_SCORE,
    .difficulty = MEASURE_LEFT,
    .win = "cleared",
    .starts_full = true,
    .has_stages = has_stages,
    .stage_target = stage_target,
    .end_bonus = klickety_end_bonus,
    .complete = complete,
    .largest = largest,
    .clear_sizes = clear_sizes,
    .accept_board = accept_board,
    .turns_floor = turns_floor,
};
