#include "sim/view/game/advice.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/view/game/draw.h"

/* A preview as the user wrote it. A spot's row is -1 where only the symbol is given. */
typedef struct {
    int count;
    int8_t symbol[MAX_CELLS];
    Spot spot[MAX_CELLS];
} WrittenPreview;

/* A number of one or two digits, or -1. */
static int take_number(const char **at)
{
    size_t digits = strspn(*at, "0123456789");
    int number = digits == 1 || digits == 2 ? (int)strtol(*at, NULL, 10) : -1;
    *at += digits;
    return number;
}

static int take_coordinate(const char **at)
{
    return **at == ':' ? (++*at, take_number(at)) : -1;
}

static bool parse_preview(WrittenPreview *preview, const char *text, bool from_one, Error *error)
{
    for (const char *at = text; *(at += strspn(at, ", ")); preview->count++) {
        int symbol = isalpha((unsigned char)*at) ? toupper((unsigned char)*at++) - 'A'
                                                 : take_number(&at) - from_one;
        bool placed = *at == ':';
        Spot spot = {.row = take_coordinate(&at)};
        spot.col = take_coordinate(&at);
        if (symbol < 0 || (placed && (spot.row < 0 || spot.col < 0)) || !strchr(", ", *at) ||
            preview->count == MAX_CELLS)
            return FAIL(error,
                        "--next takes symbols as the board writes them, such as A,C,C, or with "
                        "their rows and columns, such as A:0:4,C:2:2,C:7:1; not '%.80s'",
                        text);
        preview->symbol[preview->count] = (int8_t)symbol;
        preview->spot[preview->count] = spot;
    }
    return true;
}

/* The given preview must have the shape of the one that was dealt. */
static bool set_preview(const Question *question, const WrittenPreview *given, Error *error)
{
    const GameView *view = question->view;
    Position *position = question->player->position;
    Spawn spawns[MAX_CELLS];
    int8_t board[MAX_CELLS];
    int count = view->engine->preview(position, spawns);
    if (count == 0)
        return FAIL(error, "these rules show no preview, so they take no --next");
    if (given->count != count)
        return FAIL(error, "--next has %d symbol%s, and these rules show %d", given->count,
                    given->count == 1 ? "" : "s", count);
    view->engine->board(position, board);
    for (int i = 0; i < count; i++) {
        Spot spot = given->spot[i];
        bool placed = spawns[i].cell != NO_CELL;
        if (placed != (spot.row >= 0))
            return FAIL(error, "these rules show %s, so --next takes %s",
                        placed ? "where the symbols will land" : "no cells",
                        placed ? "SYMBOL:ROW:COLUMN for each" : "the symbols alone");
        spawns[i] = (Spawn){view->engine->cell(position, spot), given->symbol[i]};
        if (!placed)
            continue;
        if (spawns[i].cell == NO_CELL)
            return FAIL(error, "--next: row %d, column %d is off the grid", spot.row, spot.col);
        int8_t *held = &board[spot.row * view->width + spot.col];
        if (*held != EMPTY)
            return FAIL(error, "--next: row %d, column %d is taken", spot.row, spot.col);
        *held = given->symbol[i];
    }
    view->engine->set_preview(position, spawns);
    return true;
}

bool question_open(Question *question, GameView *view, const char *preview, Error *error)
{
    WrittenPreview given = {0};
    *question = (Question){.view = view};
    if (preview && !view->engine->set_preview)
        return FAIL(error, "%s has no preview, so it takes no --next", view->rules->game->name);
    if (preview && (!parse_preview(&given, preview, view->deal.board->from_one, error) ||
                    !game_view_fit_symbols(view, given.symbol, (size_t)given.count, error)))
        return false;
    question->player = game_view_open_manual(view);
    game_view_begin(view, question->player, NULL);
    return !preview || set_preview(question, &given, error);
}

static void see_points(Observer *observer, const Position *position, const Event *event)
{
    (void)position;
    Advice *advice = (Advice *)observer;
    if (event->kind == EVENT_REMOVE || (event->kind == EVENT_CLEAR && !event->by_spawn)) {
        advice->cells = event->count;
        advice->points = event->points;
    }
}

bool question_ask(const Question *question, const StrategySpec *spec, Advice *advice)
{
    const Player *player = question->player;
    *advice = (Advice){{see_points}, spec->label, .move = NO_MOVE};
    if (position_outcome(player->position)->end != END_NONE) {
        error_format(&advice->cause, "no legal move remains");
        return true;
    }
    const GameView *view = question->view;
    Adviser *adviser =
        adviser_new(spec->label, &view->plan, &view->deal.combination, &advice->cause);
    if (adviser)
        advice->move = game_view_ask(view, adviser, player->position, &advice->cause);
    adviser_close(adviser);
    if (advice->move.from == NO_CELL)
        return false;
    size_t size = player->engine->position_size;
    Position *after = memcpy(memory_new(1, size), player->position, size);
    Rng dealer = player->dealer;
    player->engine->play(after, advice->move, &dealer, &advice->observer);
    free(after);
    return true;
}

void advice_add_text(Text *text, const Question *question, const Advice *advice)
{
    const GameView *view = question->view;
    const Position *position = question->player->position;
    bool two_cells = view->rules->game->moves_have_target;
    uint8_t marks[MAX_CELLS] = {0};
    if (advice->move.from != NO_CELL)
        draw_mark_move(view, position, advice->move, marks);
    draw_board(text, view, position, marks);
    if (advice->move.from == NO_CELL) {
        text_printf(text, "%s: no move: %s\n", advice->strategy, advice->cause.text);
        return;
    }
    text_printf(text, "%s: %s", advice->strategy,
                draw_cell(view, position, advice->move.from).text);
    if (two_cells)
        text_printf(text, " to %s", draw_cell(view, position, advice->move.to).text);
    if (advice->cells > 0)
        text_printf(text, ", which %s %s", two_cells ? "clears" : "removes",
                    draw_points(advice->cells, advice->points).text);
    text_add(text, "\n");
}

static void write_cell(Row *row, const Question *question, Cell cell, const char *row_name,
                       const char *column_name)
{
    const Player *player = question->player;
    Spot spot = cell == NO_CELL ? (Spot){0, 0} : player->engine->spot(player->position, cell);
    row_real(row, row_name, cell == NO_CELL ? NAN : (double)spot.row);
    row_real(row, column_name, cell == NO_CELL ? NAN : (double)spot.col);
}

void advice_write(Row *row, const Question *question, const Advice *advice)
{
    const GameView *view = question->view;
    bool moved = advice->move.from != NO_CELL;
    row_text(row, "board", view->deal.board->name);
    row_count(row, "index", view->plan.index);
    row_text(row, "strategy", advice->strategy);
    write_cell(row, question, advice->move.from, "row", "col");
    if (view->rules->game->moves_have_target)
        write_cell(row, question, advice->move.to, "to_row", "to_col");
    row_real(row, "cells", moved ? (double)advice->cells : NAN);
    row_real(row, "points", moved ? (double)advice->points : NAN);
    row_text(row, "cause", moved ? "" : advice->cause.text);
    row_end(row);
}
