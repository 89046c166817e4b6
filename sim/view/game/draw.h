/* Boards as labelled text. */
#pragma once

#include "sim/base/number.h"
#include "sim/view/game/game_view.h"

/* How a cell stands out. */
typedef enum {
    MARK_NONE,
    MARK_NEW,    /* (A) */
    MARK_CHOSEN, /* [A], or [*] when it is empty */
    MARK_PATH,   /*  *  */
} Mark;

/* "A" in its colour, "2,7" for a row and a column, and "5 cells for 10 points". */
Brief draw_symbol(const GameView *view, int symbol);
Brief draw_cell(const GameView *view, const Position *position, Cell cell);
Brief draw_points(int cells, int64_t points);

/* Marks what a legal move concerns: its cells, its path, or its group. `marks` has a Mark for
 * each place of the board. */
void draw_mark_move(const GameView *view, const Position *position, Move move, uint8_t *marks);

/* The board, then a line for the preview if there is one. */
void draw_board(Text *text, const GameView *view, const Position *position, const uint8_t *marks);
