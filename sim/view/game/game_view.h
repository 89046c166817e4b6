/* The one game that a command shows: its plan, its deal and how its symbols look. */
#pragma once

#include "sim/run/adviser.h"
#include "sim/view/game/glyphs.h"

typedef struct {
    Plan plan;
    Deal deal;
    const Rules *rules;
    const Engine *engine;
    int width, height;
    StrategySpec manual; /* stands in for whoever makes the moves by hand */
    Glyphs glyphs;
    bool own_glyphs; /* the user named them */
    bool colour;     /* text may have a terminal's colours */
} GameView;

/* Set `plan`, expanded for one rule set, and `colour` first. `subset` names the
 * glyphs, or is NULL. Free the plan either way. */
bool game_view_open(GameView *view, const char *subset, Error *error);

/* Numbers the symbols of an opening position, with `count` more that are written in the same way,
 * as plan_fit_symbols does. One that gets another number is still drawn as its own letter. */
bool game_view_fit_symbols(GameView *view, int8_t *more, size_t count, Error *error);

/* A player of this game, whom a caught signal halts. NULL when the strategy cannot open. */
Player *game_view_open_player(const GameView *view, const StrategySpec *spec, int worker,
                              Error *error);

/* A player whose moves the caller makes, for a person or a move list.  */
Player *game_view_open_manual(const GameView *view);

void game_view_begin(const GameView *view, Player *player, Observer *observer);

/* The adviser's move in a position of this game, or NO_MOVE and an error. */
Move game_view_ask(const GameView *view, Adviser *adviser, const Position *position, Error *error);

/* The cell's place in a board, row by row from the top. */
int game_view_place(const GameView *view, const Position *position, Cell cell);

/* Writes the path of a move that is about to be made. Returns 0 when moves have none. */
int game_view_path(const GameView *view, const Position *position, Move move, Spot *path);

/* Under rules with stages, the least score that passes the position's stage. */
int64_t game_view_target(const GameView *view, const Position *position);

/* Such as "score 120", or with stages "score 120, stage 2, target 3000". */
void game_view_add_score(const GameView *view, const Position *position, Text *text);

/* Such as "lines (standard), 9x9, symbols 7, line 5, ...". */
void game_view_add_rules(const GameView *view, Text *text);

/* Such as "seed 1, game 4711", with the board's name where there is one. */
void game_view_add_game(const GameView *view, Text *text);

/* Both of those, on two lines. The second is left open. */
void game_view_add_heading(const GameView *view, Text *text);
