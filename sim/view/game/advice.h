/* What a strategy would play in the first position of a game, as text or as a CSV row. */
#pragma once

#include "sim/results/columns.h"
#include "sim/view/game/game_view.h"

/* Start with {0}. */
typedef struct {
    const GameView *view;
    Player *player; /* holds the position */
} Question;

typedef struct {
    Observer observer; /* of the move, from which it learns the cells and points */
    const char *strategy;
    Move move;      /* NO_MOVE when there is none */
    int cells;      /* that the move itself clears or removes */
    int64_t points; /* for those */
    Error cause;    /* why there is no move */
} Advice;

/* Sets up the view's position. `preview` is NULL for the one that the seed deals, or is as --next
 * takes it: A,B,C or A:0:4,B:2:2,C:7:1. Close the player either way. */
bool question_open(Question *question, GameView *view, const char *preview, Error *error);

/* False when the strategy failed to answer, and true for a game that is already over. */
bool question_ask(const Question *question, const StrategySpec *spec, Advice *advice);

/* The board with the move drawn on it, and a line that names the move. */
void advice_add_text(Text *text, const Question *question, const Advice *advice);

void advice_write(Row *row, const Question *question, const Advice *advice);
