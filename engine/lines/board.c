/* Opening positions that users bring. */
#include "engine/lines/rules.h"

/* How many cells hold the symbol of (row, col), from there on in one direction. */
static int run_length(const Rules *rules, const int8_t *cells, int row, int col, int direction)
{
    static const int down[] = {0, 1, 1, 1}, right[] = {1, 0, 1, -1};
    int width = rules->value[RULE_WIDTH], height = rules->value[RULE_HEIGHT], length = 0;
    int8_t symbol = cells[row * width + col];
    while (row < height && col >= 0 && col < width && cells[row * width + col] == symbol)
        row += down[direction], col += right[direction], length++;
    return length;
}

/* The kernels look for a line only where a symbol has just arrived, so none may stand already
 * unless the rules let spawns leave one. */
bool lines_accept_board(Rules *rules, const int8_t *cells, Error *error)
{
    int width = rules->value[RULE_WIDTH], line = rules->value[LINES_LINE], occupied = 0;
    for (int at = 0; at < rules_cells(rules); at++)
        occupied += cells[at] != EMPTY;
    if (occupied == 0)
        return FAIL(error, "the board holds no symbol; --size alone starts on an empty grid");
    if (occupied == rules_cells(rules))
        return FAIL(error, "the board is full, so the game is over; if a mark such as 0 stands for "
                           "an empty cell, name it with --empty, and in place of a blank write .");
    if (rules_cells(rules) - occupied < rules->value[LINES_MIN_EMPTY])
        return FAIL(error,
                    "the board has fewer empty cells than --min-empty %d, so the game is over",
                    rules->value[LINES_MIN_EMPTY]);
    bool lines_stand = rules->value[LINES_SPAWN_CHECK] == CHECK_NEVER;
    for (int at = 0; !lines_stand && at < rules_cells(rules); at++)
        for (int way = 0; cells[at] != EMPTY && way < rules->value[LINES_DIRECTIONS]; way++) {
            int length = run_length(rules, cells, at / width, at % width, way);
            if (length >= line)
                return FAIL(error,
                            "the board already holds a line of %d, from row %d, column %d, which "
                            "would have cleared under --line %d",
                            length, at / width, at % width, line);
        }
    rules->value[LINES_OPENING] = occupied;
    return true;
}
