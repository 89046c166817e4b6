/* The parameters of Lines. */
#pragma once

#include "engine/rule_formulas.h"

enum {
    LINES_LINE = RULE_OWN,
    LINES_SPAWN,
    LINES_OPENING,
    LINES_MOVEMENT,
    LINES_DIRECTIONS,
    LINES_CROSSING,
    LINES_PREVIEW,
    LINES_SPAWN_CHECK,
    LINES_SCORING,
    LINES_SPAWN_EXTRA,
    LINES_SCORE_BY,
    LINES_EXTRA_MOVE,
    LINES_MOVE_CHECK,
    LINES_SHORT_ROUND,
    LINES_MIN_EMPTY,
    LINES_PREVIEW_TAKEN,
};

enum { LINES_MAX_SIDE = 32 };
enum { MOVEMENT_PATH, MOVEMENT_FREE };
enum { CROSSING_ALL, CROSSING_FIRST };
enum { PREVIEW_NONE, PREVIEW_SYMBOLS, PREVIEW_CELLS };
enum { CHECK_EACH, CHECK_AFTER, CHECK_NEVER, CHECK_DRAWN };
enum { POINTS_CELLS, POINTS_LINES98, POINTS_KLINES, POINTS_GNOME, POINTS_FORMULA };
enum { SCORE_BY_CLEAR, SCORE_BY_LINE, SCORE_BY_SUM };
enum { EXTRA_MOVE_YES, EXTRA_MOVE_NO };
enum { MOVE_CHECK_DESTINATION, MOVE_CHECK_GRID };
enum { SHORT_ROUND_PLACE, SHORT_ROUND_END };
enum { TAKEN_RANDOM, TAKEN_SKIP, TAKEN_SOURCE };

extern const Game lines_game;

/* Game.accept_board. */
bool lines_accept_board(Rules *rules, const int8_t *cells, Error *error);

/* Game.endless. */
const char *lines_endless(const Rules *rules);

/* The points for m cells, at least a line's worth, which spawns or a move have cleared. */
int lines_points(const Rules *rules, int m, bool by_spawn);

/* What --spawn-extra adds to the round that ends a turn, from turn 1 on: 0 or 1. This is
 * floor(turn * percent / 100) - floor((turn - 1) * percent / 100). */
static inline int lines_extra_spawn(int percent, uint32_t turn)
{
    return turn % 100 * (uint32_t)percent % 100 < (uint32_t)percent;
}

/* The symbols of the round that ends a turn, from turn 1 on, and the most of any such round. */
int lines_round_size(const Rules *rules, uint32_t turn);
int lines_largest_round(const Rules *rules);

/* A turn from which every round is provably empty, or UINT32_MAX. */
uint32_t lines_rounds_stop(const Rules *rules);

/* Release 1.1.0 placed one symbol where a formula for --spawn gave less. For complete rules that it
 * stored, returns the formula that plays the same game, or NULL if their own does. Use free. */
char *lines_upgrade_spawn(const Rules *rules);
