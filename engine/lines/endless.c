/* Rules under which no game can end. Where lines clear as they form, a full grid has none; and
 * where only a full grid ends the game, it is enough that every way to fill it holds a line. */
#include "engine/lines/rules.h"

/* If a corner of this side cannot be filled without a line, nor can the grid. */
enum { CORNER = 7, MOST_TRIES = 200000 };

typedef struct {
    const int *value;
    int symbols, width, height, tries;
    int8_t cell[CORNER][CORNER];
} Filling;

static bool ends_line(const Filling *filling, int row, int col)
{
    static const int up[] = {0, 1, 1, 1}, left[] = {1, 0, 1, -1};
    for (int way = 0; way < filling->value[LINES_DIRECTIONS]; way++) {
        int length = 0;
        for (int r = row, c = col; r >= 0 && c >= 0 && c < filling->width &&
                                   filling->cell[r][c] == filling->cell[row][col];
             r -= up[way], c -= left[way])
            length++;
        if (length >= filling->value[LINES_LINE])
            return true;
    }
    return false;
}

/* Whether the cells from `at` on can be filled, or the search gave up. Symbols are alike, so only
 * one that is still unused is tried. */
static bool may_fill(Filling *filling, int at, int used)
{
    if (at == filling->width * filling->height || ++filling->tries > MOST_TRIES)
        return true;
    int row = at / filling->width, col = at % filling->width;
    for (int symbol = 0; symbol <= used && symbol < filling->symbols; symbol++) {
        filling->cell[row][col] = (int8_t)symbol;
        if (!ends_line(filling, row, col) && may_fill(filling, at + 1, used + (symbol == used)))
            return true;
    }
    return false;
}

const char *lines_endless(const Rules *rules)
{
    const int *value = rules->value;
    if (lines_game.turns_floor(rules) == UINT32_MAX)
        return "the spawns stop before they can fill the grid";
    bool ends_before_full =
        value[LINES_MIN_EMPTY] > 1 ||
        (value[LINES_SHORT_ROUND] == SHORT_ROUND_END && lines_largest_round(rules) > 1);
    if (value[LINES_SPAWN_CHECK] == CHECK_NEVER || ends_before_full)
        return NULL;
    Filling filling = {value, rules_most(rules, RULE_SYMBOLS),
                       value[RULE_WIDTH] < CORNER ? value[RULE_WIDTH] : CORNER,
                       .height = value[RULE_HEIGHT] < CORNER ? value[RULE_HEIGHT] : CORNER};
    if (filling.symbols > 1 && may_fill(&filling, 0, 0))
        return NULL;
    return "every way to fill the grid holds a line, so a full grid cannot exist";
}
