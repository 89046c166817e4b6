#include "engine/lines/rules.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "engine/memory.h"

enum { MOST_CELLS = LINES_MAX_SIDE * LINES_MAX_SIDE };

static const Param params[] = {
    [RULE_WIDTH] = {"width", "columns", .min = 3, .max = LINES_MAX_SIDE, .initial = 9},
    [RULE_HEIGHT] = {"height", "rows", .min = 3, .max = LINES_MAX_SIDE, .initial = 9},
    [RULE_SYMBOLS] = {"symbols", "size of the symbol subset in play", .min = 1, .max = MAX_SYMBOLS,
                      .formula = "round(2*n/3)+1", .argument = "turn", .prominent = true,
                      .harder = 1, .tune_min = 3, .tune_max = 12},
    [LINES_LINE] = {"line", "shortest line that clears", .min = 2, .max = LINES_MAX_SIDE,
                    .formula = "ceil(n/2)", .prominent = true, .harder = 1, .tune_min = 3,
                    .tune_max = 6, .rises_with_size = true},
    [LINES_SPAWN] = {"spawn", "symbols per spawn round", .min = 1, .max = MOST_CELLS,
                     .formula = "floor(n/3)", .argument = "turn", .may_give_none = true,
                     .prominent = true, .harder = 1, .tune_min = 1, .tune_max = 8,
                     .rises_with_size = true},
    [LINES_OPENING] = {"opening", "symbols in the first round", .min = 1, .max = MOST_CELLS,
                       .formula = "spawn"},
    [LINES_MOVEMENT] = {"movement", "through empty cells, or to any empty cell",
                        CHOICES("path", "free")},
    [LINES_DIRECTIONS] = {"directions", "the first so many of row, column and the two diagonals",
                          .min = 2, .max = 4, .initial = 4, .harder = -1},
    [LINES_CROSSING] = {"crossing", "which of several lines through one cell clear",
                        CHOICES("all", "first")},
    [LINES_PREVIEW] = {"preview", "what the player sees of the next round",
                       CHOICES("none", "symbols", "cells")},
    [LINES_SPAWN_CHECK] = {"spawn-check",
                           "when the lines of spawns clear: after each, after the round, never, or "
                           "after each once all their cells are drawn",
                           CHOICES("each", "after", "never", "drawn")},
    [LINES_SCORING] = {"scoring", "points for a clear of m cells", .argument = "m",
                       .second_argument = "spawned", .scores_only = true,
                       CHOICES("cells", "lines98", "klines", "gnome", "formula")},
    [LINES_SPAWN_EXTRA] = {"spawn-extra", "percent of the rounds that place one more symbol",
                           .max = 99, .harder = 1, .hundredths_of = "spawn"},
    [LINES_SCORE_BY] = {"score-by",
                        "m is the cells of a clear, the length of each line, or the lengths' sum",
                        .scores_only = true, CHOICES("clear", "line", "sum")},
    [LINES_EXTRA_MOVE] = {"extra-move", "whether a move that clears a line earns another",
                          CHOICES("yes", "no")},
    [LINES_MOVE_CHECK] = {"move-check", "a move clears the lines that it lands in, or every line",
                          CHOICES("destination", "grid")},
    [LINES_SHORT_ROUND] = {"short-round",
                           "a round with too few empty cells places what fits, or ends the game",
                           CHOICES("place", "end")},
    [LINES_MIN_EMPTY] = {"min-empty", "empty cells that a turn needs in order to begin", .min = 1,
                         .max = MOST_CELLS, .initial = 1, .harder = 1},
    [LINES_PREVIEW_TAKEN] = {"preview-taken",
                             "where a previewed symbol goes if its cell is taken: to a random "
                             "cell, nowhere, or to the cell that the mover left",
                             CHOICES("random", "skip", "source")},
    {0},
};

static void set_if_unset(int *value, int formula)
{
    if (*value == RULE_UNSET)
        *value = formula;
}

/* `tune` found these; docs/balance.md says what they achieve. */
static bool derive_balanced(int *value, Error *error)
{
    enum { SMALLEST = 5, LARGEST = 16 };
    static const struct {
        int symbols, line, spawn;
    } by_size[LARGEST - SMALLEST + 1] = {
        {11, 3, 1}, {10, 4, 1}, {10, 5, 1}, {9, 5, 2}, {7, 5, 3}, {9, 5, 3},
        {6, 5, 4},  {7, 5, 4},  {6, 5, 5},  {5, 5, 6}, {4, 5, 8}, {6, 5, 6},
    };
    int size = value[RULE_WIDTH];
    if (size != value[RULE_HEIGHT] || size < SMALLEST || size > LARGEST)
        return FAIL(error, "--rules balanced is for square grids of --size %d..%d, not %dx%d",
                    SMALLEST, LARGEST, size, value[RULE_HEIGHT]);
    set_if_unset(&value[RULE_SYMBOLS], by_size[size - SMALLEST].symbols);
    set_if_unset(&value[LINES_LINE], by_size[size - SMALLEST].line);
    set_if_unset(&value[LINES_SPAWN], by_size[size - SMALLEST].spawn);
    return true;
}

static const Preset presets[] = {
    {"standard", "the variable-size game, with paths", .values = NULL},
    {"freemove", "the variable-size game with no path-finding and one diagonal",
     PRESET_VALUES({LINES_MOVEMENT, MOVEMENT_FREE}, {LINES_DIRECTIONS, 3},
                   {LINES_CROSSING, CROSSING_FIRST})},
    {"balanced", "sizes 5 to 16, each about as hard for bfs as the classic 9x9",
     .derive = derive_balanced},
    {"lines98", "Lines 98",
     PRESET_VALUES({RULE_SYMBOLS, 7}, {LINES_LINE, 5}, {LINES_SPAWN, 3},
                   {LINES_PREVIEW, PREVIEW_CELLS}, {LINES_SPAWN_CHECK, CHECK_AFTER},
                   {LINES_SCORING, POINTS_LINES98})},
    {"klines", "KDE Kolor Lines, without its pass",
     PRESET_VALUES({RULE_SYMBOLS, 7}, {LINES_LINE, 5}, {LINES_SPAWN, 3},
                   {LINES_PREVIEW, PREVIEW_SYMBOLS}, {LINES_SPAWN_CHECK, CHECK_AFTER},
                   {LINES_SCORING, POINTS_KLINES})},
    {"five-or-more", "GNOME Five or More",
     PRESET_VALUES({RULE_SYMBOLS, 7}, {LINES_LINE, 5}, {LINES_SPAWN, 3},
                   {LINES_PREVIEW, PREVIEW_SYMBOLS}, {LINES_SCORING, POINTS_GNOME})},
    {"five-or-more-small", "its small board",
     PRESET_VALUES({RULE_WIDTH, 7}, {RULE_HEIGHT, 7}, {RULE_SYMBOLS, 5}, {LINES_LINE, 5},
                   {LINES_SPAWN, 3}, {LINES_PREVIEW, PREVIEW_SYMBOLS},
                   {LINES_SCORING, POINTS_GNOME})},
    {"five-or-more-large", "its large board",
     PRESET_VALUES({RULE_WIDTH, 20}, {RULE_HEIGHT, 15}, {RULE_SYMBOLS, 7}, {LINES_LINE, 5},
                   {LINES_SPAWN, 7}, {LINES_PREVIEW, PREVIEW_SYMBOLS},
                   {LINES_SCORING, POINTS_GNOME})},
    {0},
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int largest(const int *value, int rule)
{
    int width = value[RULE_WIDTH], height = value[RULE_HEIGHT];
    if (rule == LINES_LINE)
        return larger(width, height);
    bool counts_cells = rule == LINES_SPAWN || rule == LINES_OPENING || rule == LINES_MIN_EMPTY;
    return counts_cells ? width * height : MOST_CELLS;
}

static bool check_fits(const int *value, int rule, Error *error)
{
    int most = largest(value, rule);
    if (value[rule] <= most)
        return true;
    return FAIL(error, "--%s %d does not fit a %dx%d grid (%d..%d)", params[rule].name, value[rule],
                value[RULE_WIDTH], value[RULE_HEIGHT], (int)params[rule].min, most);
}

static bool complete(int *value, Error *error)
{
    int shorter = smaller(value[RULE_WIDTH], value[RULE_HEIGHT]);
    set_if_unset(&value[RULE_SYMBOLS], (2 * shorter + 1) / 3 + 1);
    set_if_unset(&value[LINES_LINE], (shorter + 1) / 2);
    set_if_unset(&value[LINES_SPAWN], shorter / 3);
    set_if_unset(&value[LINES_OPENING], value[LINES_SPAWN]);
    if (value[LINES_OPENING] == 0)
        return FAIL(error, "--spawn gives no symbol at turn 0, so say with --opening how many the "
                           "game starts with");
    const char *at_once = value[LINES_SPAWN_CHECK] == CHECK_AFTER      ? "--spawn-check after"
                          : value[LINES_MOVE_CHECK] == MOVE_CHECK_GRID ? "--move-check grid"
                                                                       : NULL;
    if (at_once && value[LINES_CROSSING] == CROSSING_FIRST)
        return FAIL(error, "%s clears every line at once, so it cannot go with --crossing first",
                    at_once);
    if (value[LINES_PREVIEW_TAKEN] == TAKEN_SKIP && value[LINES_MIN_EMPTY] < 2)
        return FAIL(error, "under --preview-taken skip the grid cannot fill, so it needs "
                           "--min-empty of 2 or more");
    return check_fits(value, LINES_LINE, error) && check_fits(value, LINES_SPAWN, error) &&
           check_fits(value, LINES_OPENING, error) && check_fits(value, LINES_MIN_EMPTY, error);
}

int lines_round_size(const Rules *rules, uint32_t turn)
{
    int extra = lines_extra_spawn(rules->value[LINES_SPAWN_EXTRA], turn);
    return smaller(rules_value_at(rules, LINES_SPAWN, turn) + extra, rules_cells(rules));
}

int lines_largest_round(const Rules *rules)
{
    int extra = rules->value[LINES_SPAWN_EXTRA] > 0;
    return smaller(rules_most(rules, LINES_SPAWN) + extra, rules_cells(rules));
}

uint32_t lines_rounds_stop(const Rules *rules)
{
    uint32_t steady = rules_steady_turn(rules);
    bool stop = !rules->value[LINES_SPAWN_EXTRA] && rules_value_at(rules, LINES_SPAWN, steady) == 0;
    return stop ? steady : UINT32_MAX;
}

char *lines_upgrade_spawn(const Rules *rules)
{
    const Formula *formula = rules_formula(rules, LINES_SPAWN);
    if (!formula || !formula_uses_argument(formula))
        return NULL;
    double least = rules_formula_bounds(rules, LINES_SPAWN).low;
    if (least >= 1)
        return NULL;
    size_t size = strlen(formula_text(formula)) + sizeof "max(1, ()||0)";
    char *text = memory_new(size, 1);
    /* Without bounds the formula may give NaN, which max would pass on. */
    snprintf(text, size, isnan(least) ? "max(1, (%s)||0)" : "max(1, %s)", formula_text(formula));
    return text;
}

/* A short round ends the game in the turn in which placing it would have filled the grid. */
static uint32_t turns_floor(const Rules *rules)
{
    /* Where nearly every round is empty, counting stops here. No game is shorter than that. */
    enum { MOST_COUNTED = 1000000 };
    uint32_t turns = 0, stop = lines_rounds_stop(rules);
    int room = rules_cells(rules) - rules->value[LINES_OPENING];
    while (room >= rules->value[LINES_MIN_EMPTY] && turns < MOST_COUNTED) {
        if (turns >= stop)
            return UINT32_MAX;
        room -= lines_round_size(rules, ++turns);
    }
    return turns;
}

/* The values of m. Unless spawns leave their lines standing, none stands before a placement, so a
 * run through the new symbol has at most line - 1 cells on either side of it. A clear of the whole
 * grid takes the lines of several placements. */
static IntRange clear_sizes(const Rules *rules)
{
    const int *value = rules->value;
    bool lines_stand = value[LINES_SPAWN_CHECK] == CHECK_NEVER;
    int line = value[LINES_LINE], side = largest(value, LINES_LINE), cells = rules_cells(rules);
    int run = lines_stand ? side : smaller(2 * line - 1, side);
    int lines = value[LINES_CROSSING] == CROSSING_FIRST ? 1 : value[LINES_DIRECTIONS];
    int placements = lines_stand && value[LINES_MOVE_CHECK] == MOVE_CHECK_GRID ? cells : 1;
    if (value[LINES_SPAWN_CHECK] == CHECK_AFTER)
        placements = larger(lines_largest_round(rules), value[LINES_OPENING]);
    switch (value[LINES_SCORE_BY]) {
    case SCORE_BY_LINE:
        return (IntRange){line, smaller(placements * run, side)};
    case SCORE_BY_SUM:
        return (IntRange){line, lines * smaller(placements * run, cells)};
    default:
        return (IntRange){line, smaller(placements * (1 + lines * (run - 1)), cells)};
    }
}

int lines_points(const Rules *rules, int m, bool by_spawn)
{
    int line = rules->value[LINES_LINE], extra = m - line;
    switch (rules->value[LINES_SCORING]) {
    case POINTS_LINES98:
        return m * (extra + 1);
    case POINTS_KLINES:
        return 2 * extra * extra + 10;
    case POINTS_GNOME:
        return (int)(45 * log((double)m / (line - 1)));
    case POINTS_FORMULA:
        return rules_formula_points_with(rules, LINES_SCORING, m, by_spawn);
    default:
        return m;
    }
}

static int preview_size(const Rules *rules, bool *shows_cells)
{
    *shows_cells = rules->value[LINES_PREVIEW] == PREVIEW_CELLS;
    return rules->value[LINES_PREVIEW] == PREVIEW_NONE ? 0 : lines_largest_round(rules);
}

static bool moves_walk(const Rules *rules)
{
    return rules->value[LINES_MOVEMENT] != MOVEMENT_FREE;
}

const Game lines_game = {
    .name = "lines",
    .about = "Move a symbol, clear a line, survive the spawns.",
    .params = params,
    .presets = presets,
    .baselines = "random,greedy,bfs",
    .ladder = "random,greedy,bfs,expert",
    .measure = {[MEASURE_TURNS] = {.title = "Survival", .better = 1, .lifetime = true},
                [MEASURE_SCORE] = {.title = "Score", .better = 1},
                [MEASURE_LEFT] = {.title = "Cells left"},
                [MEASURE_MOVES] = {.title = "Moves", .lifetime = true}},
    .skill = MEASURE_TURNS,
    .difficulty = MEASURE_TURNS,
    .opening_rule = LINES_OPENING,
    .moves_have_target = true,
    .moves_walk = moves_walk,
    .complete = complete,
    .largest = largest,
    .preview_size = preview_size,
    .clear_sizes = clear_sizes,
    .accept_board = lines_accept_board,
    .endless = lines_endless,
    .safe_from = lines_rounds_stop,
    .turns_floor = turns_floor,
};
