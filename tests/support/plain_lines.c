#include "tests/support/plain_lines.h"

#include <math.h>
#include <string.h>

static const Spot directions[] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
static const Spot sides[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

enum { OFF_GRID = -2 };

static Spot spot_of(const PlainLines *game, Cell cell)
{
    return (Spot){cell / game->width, cell % game->width};
}

static int symbol_at(const PlainLines *game, Spot spot, Spot step, int steps)
{
    int row = spot.row + steps * step.row, col = spot.col + steps * step.col;
    bool inside = row >= 0 && row < game->height && col >= 0 && col < game->width;
    return inside ? game->cell[row * game->width + col] : OFF_GRID;
}

/* The run through a cell that holds `symbol`: its length, and how much of it lies behind. */
static int run_through(const PlainLines *game, Spot spot, int symbol, Spot step, int *behind)
{
    int ahead = 0;
    while (symbol_at(game, spot, step, ahead + 1) == symbol)
        ahead++;
    for (*behind = 0; symbol_at(game, spot, step, -*behind - 1) == symbol;)
        ++*behind;
    return ahead + *behind + 1;
}

static int points_for(const PlainLines *game, int m, bool by_spawn)
{
    if (game->rule[LINES_SCORING] == POINTS_FORMULA)
        return rules_formula_points_with(game->rules, LINES_SCORING, m, by_spawn);
    int line = game->rule[LINES_LINE];
    const int points[] = {m, m * (m - line + 1), 2 * (m - line) * (m - line) + 10,
                          (int)floor(45 * log(m / (line - 1.0)))};
    return points[game->rule[LINES_SCORING]];
}

/* Clears every line through the cells from `first` to `last`, as one clear. */
static bool clear_lines(PlainLines *game, Cell first, Cell last, bool by_spawn)
{
    Cell doomed[4 * PLAIN_CELLS + 4 * LINES_MAX_SIDE];
    int marks = 0, count = 0, score_by = game->rule[LINES_SCORE_BY];
    for (Cell cell = first; cell <= last; cell++) {
        Spot spot = spot_of(game, cell);
        for (int d = 0; game->cell[cell] != EMPTY && d < game->rule[LINES_DIRECTIONS]; d++) {
            int behind, length = run_through(game, spot, game->cell[cell], directions[d], &behind);
            if (length < game->rule[LINES_LINE] || (first < last && behind > 0))
                continue;
            for (int i = -behind; i < length - behind; i++)
                doomed[marks++] = cell + i * (directions[d].row * game->width + directions[d].col);
            if (score_by == SCORE_BY_LINE)
                game->outcome.score += points_for(game, length, by_spawn);
            if (game->rule[LINES_CROSSING] == CROSSING_FIRST)
                break;
        }
    }
    for (int i = 0; i < marks; i++) {
        count += game->cell[doomed[i]] != EMPTY;
        game->cell[doomed[i]] = EMPTY;
    }
    game->outcome.left -= count;
    if (count > 0 && score_by != SCORE_BY_LINE)
        game->outcome.score += points_for(game, score_by == SCORE_BY_SUM ? marks : count, by_spawn);
    return count > 0;
}

static int rule_at(const PlainLines *game, int rule, uint32_t turn)
{
    return game->rules->formulas ? rules_value_at(game->rules, rule, turn) : game->rule[rule];
}

static int round_size(const PlainLines *game, uint32_t turn)
{
    int64_t percent = game->rule[LINES_SPAWN_EXTRA];
    int size = rule_at(game, LINES_SPAWN, turn);
    if (percent > 0)
        size += (int)(turn * percent / 100 - (turn - 1) * percent / 100);
    return size < game->cells ? size : game->cells;
}

static bool has_room_for_a_turn(const PlainLines *game)
{
    return game->cells - game->outcome.left >= game->rule[LINES_MIN_EMPTY];
}

static int list_empty(const PlainLines *game, Cell *cells)
{
    int count = 0;
    for (Cell cell = 0; cell < game->cells; cell++)
        if (game->cell[cell] == EMPTY)
            cells[count++] = cell;
    return count;
}

static void draw_preview(PlainLines *game, Rng *dealer)
{
    int kind = game->rule[LINES_PREVIEW];
    game->previewed = 0;
    if (kind == PREVIEW_NONE || !has_room_for_a_turn(game))
        return;
    Cell open[PLAIN_CELLS] = {0};
    int room = list_empty(game, open);
    int size = round_size(game, game->outcome.turns + 1);
    int symbols = rule_at(game, RULE_SYMBOLS, game->outcome.turns + 1);
    while (game->previewed < size && room > 0) {
        uint64_t word = rng_next(dealer);
        Spawn spawn = {NO_CELL, rng_take(&word, symbols)};
        if (kind == PREVIEW_CELLS) {
            int rank = rng_take(&word, room--);
            spawn.cell = open[rank];
            memmove(open + rank, open + rank + 1, (size_t)(room - rank) * sizeof *open);
        }
        game->next[game->previewed++] = spawn;
    }
}

/* Lifts the symbols of a round off the grid, and puts them back one by one. */
static void check_in_turn(PlainLines *game, const Spawn *placed, int count)
{
    for (int i = 0; i < count; i++)
        game->cell[placed[i].cell] = EMPTY;
    for (int i = 0; i < count; i++) {
        game->cell[placed[i].cell] = (int8_t)placed[i].symbol;
        clear_lines(game, placed[i].cell, placed[i].cell, true);
    }
}

static void spawn_round(PlainLines *game, int count, Rng *dealer)
{
    if (game->rule[LINES_SHORT_ROUND] == SHORT_ROUND_END &&
        game->cells - game->outcome.left < count) {
        game->outcome.end = END_FULL;
        game->previewed = 0;
        return;
    }
    if (game->previewed > 0)
        count = game->previewed;
    Spawn placed[PLAIN_CELLS];
    int check = game->rule[LINES_SPAWN_CHECK], placed_count = 0;
    for (int i = 0; i < count && game->outcome.left < game->cells; i++) {
        Spawn spawn = game->previewed ? game->next[i] : (Spawn){NO_CELL, EMPTY};
        bool taken = spawn.cell != NO_CELL && game->cell[spawn.cell] != EMPTY;
        if (taken && game->rule[LINES_PREVIEW_TAKEN] == TAKEN_SKIP)
            continue;
        if (spawn.cell == NO_CELL || taken) {
            uint64_t word = rng_next(dealer);
            if (spawn.symbol == EMPTY)
                spawn.symbol = rng_take(&word, rule_at(game, RULE_SYMBOLS, game->outcome.turns));
            Cell open[PLAIN_CELLS];
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the rank is in the list */
            spawn.cell = open[rng_take(&word, list_empty(game, open))];
        }
        game->cell[spawn.cell] = (int8_t)spawn.symbol;
        game->outcome.left++;
        placed[placed_count++] = spawn;
        if (check == CHECK_EACH)
            clear_lines(game, spawn.cell, spawn.cell, true);
    }
    if (check == CHECK_AFTER)
        clear_lines(game, 0, game->cells - 1, true);
    if (check == CHECK_DRAWN)
        check_in_turn(game, placed, placed_count);
    draw_preview(game, dealer);
}

static void begin_turn(PlainLines *game, Rng *dealer)
{
    while (game->outcome.end == END_NONE && has_room_for_a_turn(game)) {
        if (game->outcome.turns == game->max_turns) {
            game->outcome.end = END_CAP;
            return;
        }
        game->outcome.turns++;
        if (game->outcome.left > 0)
            return;
        spawn_round(game, round_size(game, game->outcome.turns), dealer);
    }
    game->outcome.end = END_FULL;
}

void plain_lines_start(PlainLines *game, const Rules *rules, uint32_t max_turns, Rng *dealer)
{
    game->rules = rules;
    game->rule = rules->value;
    game->width = rules->value[RULE_WIDTH];
    game->height = rules->value[RULE_HEIGHT];
    game->cells = game->width * game->height;
    game->max_turns = max_turns;
    game->outcome = (Outcome){0};
    game->previewed = 0;
    memset(game->cell, EMPTY, (size_t)game->cells);
    spawn_round(game, game->rule[LINES_OPENING], dealer);
    begin_turn(game, dealer);
}

void plain_lines_play(PlainLines *game, Move move, Rng *dealer)
{
    game->cell[move.to] = game->cell[move.from];
    game->cell[move.from] = EMPTY;
    game->outcome.moves++;
    for (int i = 0; game->rule[LINES_PREVIEW_TAKEN] == TAKEN_SOURCE && i < game->previewed; i++)
        if (game->next[i].cell == move.to)
            game->next[i].cell = move.from;
    bool cleared = game->rule[LINES_MOVE_CHECK] == MOVE_CHECK_GRID
                       ? clear_lines(game, 0, game->cells - 1, false)
                       : clear_lines(game, move.to, move.to, false);
    if (cleared && game->rule[LINES_EXTRA_MOVE] == EXTRA_MOVE_YES && game->outcome.left > 0)
        return;
    spawn_round(game, round_size(game, game->outcome.turns), dealer);
    begin_turn(game, dealer);
}

int plain_lines_reach(const PlainLines *game, Cell from, Cell *cells)
{
    if (game->rule[LINES_MOVEMENT] == MOVEMENT_FREE)
        return list_empty(game, cells);
    bool seen[PLAIN_CELLS];
    memset(seen, 0, (size_t)game->cells);
    int count = 0;
    for (int next = -1; next < count; next++) {
        Cell cell = next < 0 ? from : cells[next];
        Spot spot = spot_of(game, cell);
        for (int side = 0; side < 4; side++) {
            Cell beside = cell + sides[side].row * game->width + sides[side].col;
            if (symbol_at(game, spot, sides[side], 1) == EMPTY && !seen[beside]) {
                seen[beside] = true;
                cells[count++] = beside;
            }
        }
    }
    return count;
}

static bool can_move(const PlainLines *game, Spot spot)
{
    for (int side = 0; side < 4; side++)
        if (symbol_at(game, spot, sides[side], 1) == EMPTY)
            return true;
    return game->rule[LINES_MOVEMENT] == MOVEMENT_FREE;
}

Move plain_lines_random(PlainLines *game, Rng *rng)
{
    Cell cells[PLAIN_CELLS];
    int count = 0;
    for (int row = 0, cell = 0; row < game->height; row++)
        for (int col = 0; col < game->width; col++, cell++)
            if (game->cell[cell] != EMPTY && can_move(game, (Spot){row, col}))
                cells[count++] = cell;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): some symbol can always move */
    Cell from = cells[rng_below(rng, count)];
    return (Move){from, cells[rng_below(rng, plain_lines_reach(game, from, cells))]};
}

static int longest_run(const PlainLines *game, Spot spot, int symbol)
{
    int longest = 0, behind;
    for (int d = 0; d < game->rule[LINES_DIRECTIONS]; d++) {
        int length = run_through(game, spot, symbol, directions[d], &behind);
        longest = length > longest ? length : longest;
    }
    return longest;
}

Move plain_lines_greedy(PlainLines *game, Rng *rng)
{
    (void)rng;
    Move best = NO_MOVE;
    int most = 0;
    for (Cell from = 0; from < game->cells; from++) {
        int8_t symbol = game->cell[from];
        if (symbol == EMPTY)
            continue;
        Cell cells[PLAIN_CELLS];
        int count = plain_lines_reach(game, from, cells);
        int lone = longest_run(game, spot_of(game, from), symbol) == 1;
        game->cell[from] = EMPTY;
        for (int i = 0; i < count; i++) {
            Spot to = spot_of(game, cells[i]);
            int inner =
                to.row > 0 && to.col > 0 && to.row < game->height - 1 && to.col < game->width - 1;
            int merit =
                (4 * longest_run(game, to, symbol) + 2 * lone + inner) * PLAIN_CELLS - cells[i];
            if (merit > most)
                most = merit, best = (Move){from, cells[i]};
        }
        game->cell[from] = symbol;
    }
    return best;
}
