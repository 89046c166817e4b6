/* The rules of Lines, written once over sets of cells.
 *
 * A function that takes `general` leaves out, when that is a constant false, the steps that only
 * the rules of Grid.general need. */
#pragma once

#include <string.h>

#include "engine/lines/draw.h"
#include "engine/lines/grid.h"

/* Room for two steps in any direction from any cell. */
enum { MARGIN = 2 * (LINES_MAX_SIDE + 2) };

struct Position {
    Outcome outcome;
    const Grid *grid;
    Cells empty;
    Cells of[MAX_SYMBOLS];            /* where each symbol stands */
    int8_t padded[BITS + 2 * MARGIN]; /* read it with position_symbol */
    int symbols, spawn;               /* the rules of the next round */
    int previewed;                    /* how many symbols of the next round are shown */
    uint32_t unchecked; /* under Grid.move_clears_grid, the symbols that may have a line */
    int8_t next_symbol[BITS];
    int16_t next_cell[BITS]; /* NO_CELL unless the preview shows cells */
};

/* The `random` baseline. */
Move IN_KERNEL(choose_at_random)(const Position *position, StrategyContext *context);

/* EMPTY for an empty cell, and for one up to two steps off the grid. */
static inline int position_symbol(const Position *position, Cell cell)
{
    return (position->padded + MARGIN)[cell];
}

static inline Cells position_occupied(const Position *position)
{
    return cells_without(position->grid->all, position->empty);
}

/* The symbols that have a move. */
static inline Cells position_movable(const Position *position)
{
    return grid_touching(position->grid, position_occupied(position), position->empty);
}

ALWAYS_INLINE void position_put(Position *position, Cell cell, int symbol)
{
    cells_flip_stored(&position->empty, cell);
    cells_flip_stored(&position->of[symbol], cell);
    (position->padded + MARGIN)[cell] = (int8_t)symbol;
    position->outcome.left++;
}

/* Empties an occupied cell, and returns the symbol that stood there. */
ALWAYS_INLINE int position_take(Position *position, Cell cell)
{
    int symbol = position_symbol(position, cell);
    cells_flip_stored(&position->empty, cell);
    cells_flip_stored(&position->of[symbol], cell);
    (position->padded + MARGIN)[cell] = EMPTY;
    position->outcome.left--;
    return symbol;
}

/* False when the symbol just put on `cell` is surely in no line. */
ALWAYS_INLINE bool position_may_clear(const Position *position, Cell cell, int symbol)
{
    const Grid *grid = position->grid;
    if (WORDS <= 3 || grid->line < 3)
        return sets_any(grid_line_starts(grid, &position->of[symbol]));
    /* On a wide grid it is cheaper to look for three in a row around the cell. */
    int three = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int step = grid->offset[direction];
        int before = position_symbol(position, cell - step) == symbol;
        int after = position_symbol(position, cell + step) == symbol;
        three |= before & (after | (position_symbol(position, cell - 2 * step) == symbol));
        three |= after & (position_symbol(position, cell + 2 * step) == symbol);
    }
    return three;
}

ALWAYS_INLINE void position_tell(const Position *position, Observer *observer, Event event)
{
    if (observer)
        observer->see(observer, position, &event);
}

/* The cells of some lines, and what --score-by needs to know of them. */
typedef struct {
    Cells cells;
    int lengths;    /* added up */
    int64_t points; /* of each line by itself, added up; only under --score-by line */
} Lines;

/* Adds the lines through a cell, or only those that start there. */
NEVER_INLINE void position_add_lines(const Position *position, Cell cell, bool only_starting,
                                     bool by_spawn, Lines *lines)
{
    const Grid *grid = position->grid;
    int symbol = position_symbol(position, cell);
    for (int direction = 0; direction < grid->directions; direction++) {
        int step = grid->offset[direction], length = 1;
        Cell first = cell;
        for (; position_symbol(position, first - step) == symbol; first -= step)
            length++;
        for (Cell at = cell + step; position_symbol(position, at) == symbol; at += step)
            length++;
        if (length < grid->line || (only_starting && first != cell))
            continue;
        lines->cells = cells_or(lines->cells, cells_run(first, step, length));
        lines->lengths += length;
        if (grid->score_by == SCORE_BY_LINE)
            lines->points += lines_points(&grid->rules, length, by_spawn);
        if (grid->first_crossing)
            return;
    }
}

/* Clears the lines through the cell `through`, or with NO_CELL all lines, as one clear. Only the
 * symbols in the mask can have any. Returns whether there were any. */
NEVER_INLINE bool position_clear(Position *position, uint32_t symbols, Cell through, bool by_spawn,
                                 Observer *observer)
{
    const Grid *grid = position->grid;
    Lines each = {0};
    Cells lines = NO_CELLS;
    if (through != NO_CELL && (grid->lines_stand || grid->score_by != SCORE_BY_CLEAR)) {
        position_add_lines(position, through, false, by_spawn, &each);
        lines = each.cells;
    } else {
        for (uint32_t rest = symbols; rest; rest &= rest - 1)
            lines = cells_or(lines, grid_lines(grid, &position->of[bits_first(rest)]));
    }
    Cell cells[BITS];
    int count = cells_list(lines, cells);
    if (count == 0)
        return false;
    for (int i = 0; through == NO_CELL && grid->score_by != SCORE_BY_CLEAR && i < count; i++)
        position_add_lines(position, cells[i], true, by_spawn, &each);
    int m = grid->score_by == SCORE_BY_SUM ? each.lengths : count;
    int64_t points =
        grid->score_by == SCORE_BY_LINE ? each.points : lines_points(&grid->rules, m, by_spawn);
    position_tell(position, observer,
                  (Event){EVENT_CLEAR, .cells = cells, .count = count, .points = points,
                          .by_spawn = by_spawn});
    for (int i = 0; i < count; i++)
        position->padded[MARGIN + cells[i]] = EMPTY;
    for (uint32_t rest = symbols; rest; rest &= rest - 1)
        position->of[bits_first(rest)] = cells_without(position->of[bits_first(rest)], lines);
    position->empty = cells_or(position->empty, lines);
    position->outcome.left -= count;
    position->outcome.score += points;
    return true;
}

/* Each previewed symbol takes one random word: the symbol, then its cell if that is shown. */
NEVER_INLINE void position_draw_symbols(Position *restrict position, Rng *restrict dealer)
{
    for (int i = 0; i < position->previewed; i++) {
        position->next_symbol[i] = (int8_t)rng_below(dealer, position->symbols);
        position->next_cell[i] = NO_CELL;
    }
}

NEVER_INLINE void position_draw_with_cells(Position *restrict position, Rng *restrict dealer,
                                           int room)
{
    int count = position->previewed;
    if (count == USUAL_DRAWS) {
        int ranks[USUAL_DRAWS];
        UNROLL(3)
        for (int i = 0; i < USUAL_DRAWS; i++) {
            uint64_t word = rng_next(dealer);
            position->next_symbol[i] = (int8_t)rng_take(&word, position->symbols);
            ranks[i] = rng_take(&word, room - i);
        }
        cells_draw_three(&position->empty, ranks, position->next_cell);
        return;
    }
    Cells free = position->empty;
    for (int i = 0; i < count; i++) {
        uint64_t word = rng_next(dealer);
        position->next_symbol[i] = (int8_t)rng_take(&word, position->symbols);
        Cell cell = cells_select(free, rng_take(&word, room - i));
        cells_flip(&free, cell);
        position->next_cell[i] = (int16_t)cell;
    }
}

ALWAYS_INLINE void position_draw_preview(Position *position, Rng *dealer, Observer *observer)
{
    const Grid *grid = position->grid;
    int room = grid->cells - position->outcome.left;
    if (grid->preview == PREVIEW_NONE || position->outcome.left > grid->most_occupied) {
        position->previewed = 0;
        return;
    }
    if (grid->preview == PREVIEW_CELLS) {
        position->previewed = room < position->spawn ? room : position->spawn;
        position_draw_with_cells(position, dealer, room);
    } else {
        position->previewed = position->spawn;
        position_draw_symbols(position, dealer);
    }
    position_tell(position, observer, (Event){.kind = EVENT_PREVIEW});
}

/* For --spawn-check drawn: makes the round into a preview whose cells are empty and differ, with
 * the draws that position_place_round would make if nothing cleared. Returns its size. */
NEVER_INLINE int position_draw_round(Position *restrict position, int count, Rng *restrict dealer)
{
    const Grid *grid = position->grid;
    int previewed = position->previewed, room = grid->cells - position->outcome.left, drawn = 0;
    Cells open = position->empty;
    for (int i = 0; i < (previewed ? previewed : count) && drawn < room; i++) {
        int symbol = previewed ? position->next_symbol[i] : EMPTY;
        Cell cell = previewed ? position->next_cell[i] : NO_CELL;
        if (cell == NO_CELL || !cells_has(&open, cell)) {
            if (cell != NO_CELL && grid->preview_taken == TAKEN_SKIP)
                continue;
            uint64_t word = rng_next(dealer);
            if (!previewed)
                symbol = rng_take(&word, position->symbols);
            cell = cells_select(open, rng_take(&word, room - drawn));
        }
        cells_flip(&open, cell);
        position->next_symbol[drawn] = (int8_t)symbol;
        position->next_cell[drawn++] = (int16_t)cell;
    }
    return position->previewed = drawn;
}

/* Places the previewed symbols, or else `count` new ones. A spawn that leaves anything to chance
 * takes one random word: its symbol if that is open, then the rank of its empty cell. */
ALWAYS_INLINE void position_place_round(Position *position, int count, bool general, Rng *dealer,
                                        Observer *observer)
{
    const Grid *grid = position->grid;
    if (general && RARELY(grid->spawn_check == CHECK_DRAWN))
        count = position_draw_round(position, count, dealer);
    int previewed = position->previewed;
    uint32_t suspects = 0;
    if (previewed)
        count = previewed;
    for (int i = 0; i < count && position->outcome.left < grid->cells; i++) {
        int symbol = previewed ? position->next_symbol[i] : EMPTY;
        Cell cell = previewed ? position->next_cell[i] : NO_CELL;
        if (cell == NO_CELL || position_symbol(position, cell) != EMPTY) {
            if (general && cell != NO_CELL && grid->preview_taken == TAKEN_SKIP)
                continue;
            uint64_t word = rng_next(dealer);
            if (!previewed)
                symbol = rng_take(&word, position->symbols);
            int rank = rng_take(&word, grid->cells - position->outcome.left);
            cell = cells_select(position->empty, rank);
        }
        position_put(position, cell, symbol);
        position_tell(position, observer,
                      (Event){EVENT_SPAWN, .move = {NO_CELL, cell}, .symbol = symbol});
        if (RARELY(position_may_clear(position, cell, symbol))) {
            if (grid->lines_stand)
                position->unchecked |= 1U << symbol;
            else if (grid->spawn_check == CHECK_AFTER)
                suspects |= 1U << symbol;
            else
                position_clear(position, 1U << symbol, cell, true, observer);
        }
    }
    if (RARELY(suspects))
        position_clear(position, suspects, NO_CELL, true, observer);
}

/* The placing of a round alone, under any rules. */
ALWAYS_INLINE void position_spawn_round(Position *position, int count, Rng *dealer,
                                        Observer *observer)
{
    position_place_round(position, count, true, dealer, observer);
}

/* Whether a round of `count` symbols ends the game in place of being played. */
static inline bool position_round_is_fatal(const Position *position, int count)
{
    const Grid *grid = position->grid;
    return grid->short_round_ends && position->outcome.left + count > grid->cells;
}

/* Takes up the rules of the round that ends the turn. */
ALWAYS_INLINE void position_follow_turn(Position *position, uint32_t turn)
{
    const Grid *grid = position->grid;
    if (RARELY(grid->changes_with_turn)) {
        position->symbols = rules_value_at(&grid->rules, RULE_SYMBOLS, turn);
        position->spawn = lines_round_size(&grid->rules, turn);
    } else if (grid->spawn_extra) {
        bool extra = lines_extra_spawn(grid->spawn_extra, turn);
        position->spawn = extra ? grid->spawn : grid->rules.value[LINES_SPAWN];
    }
}

/* Ends a game that is being abandoned, and returns whether it did. */
NEVER_INLINE bool position_halt(Position *position)
{
    const atomic_int *halt = position->grid->halt;
    if (!halt || !atomic_load(halt))
        return false;
    position->outcome.end = END_CAP;
    return true;
}

/* Plays a round of `count` spawns, and further turns while they leave nothing to move. */
ALWAYS_INLINE void position_play_rounds(Position *position, int count, bool general, Rng *dealer,
                                        Observer *observer)
{
    const Grid *grid = position->grid;
    Outcome *outcome = &position->outcome;
    do {
        if (general && RARELY(position_round_is_fatal(position, count))) {
            position->previewed = 0;
            outcome->end = END_FULL;
            return;
        }
        position_place_round(position, count, general, dealer, observer);
        /* Nothing more can happen, and the cap may be billions of turns away. */
        if (general && RARELY(outcome->left == 0) && outcome->turns >= grid->rounds_stop &&
            !observer)
            outcome->turns = grid->max_turns;
        if (general)
            position_follow_turn(position, outcome->turns + 1);
        position_draw_preview(position, dealer, observer);
        if (outcome->left > grid->most_occupied || outcome->turns == grid->max_turns) {
            outcome->end = outcome->left > grid->most_occupied ? END_FULL : END_CAP;
            return;
        }
        outcome->turns++;
        position_tell(position, observer, (Event){.kind = EVENT_TURN});
        count = position->spawn;
    } while (RARELY(outcome->left == 0) && !position_halt(position));
}

/* The same, under any rules. */
ALWAYS_INLINE void position_next_turn(Position *position, int count, Rng *dealer,
                                      Observer *observer)
{
    position_play_rounds(position, count, true, dealer, observer);
}

/* An empty grid, before the opening round. */
static inline void position_reset(Position *position, const Grid *grid)
{
    position->outcome = (Outcome){0};
    position->grid = grid;
    position->empty = grid->all;
    position->symbols = grid->rules.value[RULE_SYMBOLS];
    position->spawn = grid->rules.value[LINES_SPAWN];
    position->previewed = 0;
    position->unchecked = 0;
    memset(position->of, 0, sizeof position->of);
    memset(position->padded, EMPTY, sizeof position->padded);
}

/* Puts the symbols of a board, row by row from the top, on an empty grid. Nothing clears. */
static inline void position_put_board(Position *position, const int8_t *board)
{
    const Grid *grid = position->grid;
    for (int i = 0; i < grid->cells; i++)
        if (board[i] != EMPTY) {
            position_put(position, i + i / (grid->stride - 1), board[i]);
            position->unchecked |= 1U << board[i];
        }
}

/* For --preview-taken source. */
static inline void position_displace_preview(Position *position, Move move, Observer *observer)
{
    for (int i = 0; i < position->previewed; i++)
        if (position->next_cell[i] == move.to) {
            position->next_cell[i] = (int16_t)move.from;
            position_tell(position, observer, (Event){.kind = EVENT_PREVIEW});
        }
}

/* Makes a legal move, with no spawns. Returns whether the player moves again. */
ALWAYS_INLINE bool position_make_move(Position *position, Move move, bool general,
                                      Observer *observer)
{
    const Grid *grid = position->grid;
    position_tell(position, observer, (Event){EVENT_MOVE, .move = move});
    int symbol = position_take(position, move.from);
    position_put(position, move.to, symbol);
    position->outcome.moves++;
    if (general && RARELY(grid->preview_taken == TAKEN_SOURCE))
        position_displace_preview(position, move, observer);
    uint32_t suspects = position_may_clear(position, move.to, symbol) ? 1U << symbol : 0;
    Cell through = move.to;
    if (general && RARELY(grid->move_clears_grid)) {
        suspects |= position->unchecked;
        position->unchecked = 0;
        through = NO_CELL;
    }
    return suspects && position_clear(position, suspects, through, false, observer) &&
           grid->extra_move && position->outcome.left > 0;
}

/* The same, under any rules. */
ALWAYS_INLINE bool position_move(Position *position, Move move, Observer *observer)
{
    return position_make_move(position, move, true, observer);
}

/* Only for rules that are not Grid.general. */
ALWAYS_INLINE void position_play(Position *position, Move move, Rng *dealer, Observer *observer)
{
    if (!position_make_move(position, move, false, observer))
        position_play_rounds(position, position->spawn, false, dealer, observer);
}

/* A uniform symbol among those that can move, to a uniform cell that it can reach.
 *
 * It draws any empty cell and floods only until that is reached. If the flood ends short of it,
 * it draws again among the r cells reached, so each has the chance 1/e + (1 - r/e)/r = 1/r. */
ALWAYS_INLINE Move position_random_move(const Position *position, Rng *rng)
{
    const Grid *grid = position->grid;
    uint64_t word = rng_next(rng);
    Cells movable = position_movable(position), empty = position->empty;
    Cell to = cells_select(empty, rng_take(&word, grid->cells - position->outcome.left));
    Cell from = cells_select(movable, rng_take(&word, cells_count(movable)));
    if (grid->free_movement)
        return (Move){from, to};
    Cells wanted = cells_of(to);
    Cells reached = cells_and(grid_neighbours(grid, cells_of(from)), empty);
    bool grew, arrived;
    do {
        grid_spread(grid, &empty, &reached);
        grid_spread(grid, &empty, &reached);
        grew = grid_spread(grid, &empty, &reached);
        arrived = cells_meet(reached, wanted);
    } while (grew & !arrived);
    /* Where a select is cheap, it costs less than this branch. */
    if (bits_bmi2_is_slow && arrived)
        return (Move){from, to};
    Cell other = cells_select(reached, rng_take(&word, cells_count(reached)));
    return (Move){from, arrived ? to : other};
}
