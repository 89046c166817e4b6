#include "sim/view/game/play_session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/table.h"
#include "sim/external/boards/moves.h"
#include "sim/external/boards/text_file.h"
#include "sim/view/game/draw.h"
#include "sim/view/game/saved_game.h"

static const Outcome *outcome_of(const PlaySession *session)
{
    return position_outcome(session->player->position);
}

static bool moves_have_target(const PlaySession *session)
{
    return session->view->rules->game->moves_have_target;
}

/* `hinted` is a move to mark, or NO_MOVE. */
static void show(PlaySession *session, Move hinted)
{
    const Position *position = session->player->position;
    const Outcome *now = outcome_of(session);
    uint8_t marks[MAX_CELLS];
    memcpy(marks, session->trace.marks, sizeof marks);
    if (hinted.from != NO_CELL)
        draw_mark_move(session->view, position, hinted, marks);
    else if (session->selected != NO_CELL)
        marks[game_view_place(session->view, position, session->selected)] = MARK_CHOSEN;
    trace_end_line(&session->trace);
    Text *text = &session->trace.text;
    text_printf(text, "\nturns %" PRIu32 ", moves %" PRIu64 ", ", now->turns, now->moves);
    game_view_add_score(session->view, position, text);
    text_printf(text, ", left %d\n", now->left);
    draw_board(text, session->view, position, marks);
}

static void make_move(PlaySession *session, Move move)
{
    Player *player = session->player;
    session->moves = memory_grow(session->moves, &session->room, session->count + 1, sizeof move);
    session->moves[session->count++] = move;
    session->selected = NO_CELL;
    if (move.from != session->hinted.from || (move.to != session->hinted.to && move.to != NO_CELL))
        adviser_leave(session->adviser);
    session->hinted = NO_MOVE;
    player->engine->play(player->position, move, &player->dealer, &session->trace.observer);
    show(session, NO_MOVE);
}

static void click(PlaySession *session, Spot spot)
{
    const GameView *view = session->view;
    const Position *position = session->player->position;
    Text *text = &session->trace.text;
    Cell cell = view->engine->cell(position, spot);
    if (cell == NO_CELL) {
        text_printf(text, "%d %d is off the grid: rows are 0..%d, columns 0..%d.\n", spot.row,
                    spot.col, view->height - 1, view->width - 1);
        return;
    }
    int8_t board[MAX_CELLS];
    view->engine->board(position, board);
    bool two = moves_have_target(session);
    if (two && board[game_view_place(view, position, cell)] != EMPTY) {
        session->selected = cell;
        text_printf(text, "Selected %d %d. Click an empty cell to move it there.\n", spot.row,
                    spot.col);
        show(session, NO_MOVE);
        return;
    }
    Move move = two ? (Move){session->selected, cell} : (Move){cell, NO_CELL};
    const char *refusal = move.from == NO_CELL ? "the cell is empty, and no symbol is selected"
                                               : view->engine->refusal(position, move);
    if (refusal)
        text_printf(text, "Nothing happens at %d %d: %s.%s\n", spot.row, spot.col, refusal,
                    session->selected == NO_CELL ? "" : " The selection stays.");
    else
        make_move(session, move);
}

/* Adds a move as the clicks that make it. */
static void add_clicks(const PlaySession *session, Text *text, Move move, const char *within,
                       const char *between)
{
    for (int i = 0; i <= moves_have_target(session); i++) {
        Spot spot = session->view->engine->spot(session->player->position, i ? move.to : move.from);
        text_printf(text, "%s%d%s%d", i ? between : "", spot.row, within, spot.col);
    }
}

/* A failure changes nothing, and neither does the name of the adviser that there is. */
static bool choose_adviser(PlaySession *session, const char *strategy, Error *error)
{
    const GameView *view = session->view;
    Adviser *old = session->adviser;
    Adviser *named = adviser_new(strategy, &view->plan, &view->deal.combination, error);
    if (!named)
        return false;
    bool same = old && strcmp(old->combination.spec->label, named->combination.spec->label) == 0;
    adviser_close(same ? named : old);
    if (!same) {
        session->adviser = named;
        session->hinted = NO_MOVE;
    }
    return true;
}

/* Asking twice gives the same move, and following every one gives the strategy's own game. */
static bool ask_adviser(PlaySession *session, const char *strategy, Error *error)
{
    const GameView *view = session->view;
    if (!*strategy && !session->adviser)
        strategy = view->deal.combination.spec->label;
    if (*strategy && !choose_adviser(session, strategy, error))
        return false;
    if (session->hinted.from == NO_CELL)
        session->hinted = game_view_ask(view, session->adviser, session->player->position, error);
    return session->hinted.from != NO_CELL;
}

static void hint(PlaySession *session, const char *strategy)
{
    Text *text = &session->trace.text;
    Error error;
    if (!ask_adviser(session, strategy, &error)) {
        text_printf(text, "No hint: %s\n", error.text);
        return;
    }
    show(session, session->hinted);
    text_printf(text, "hint from %s: ", session->adviser->combination.spec->label);
    add_clicks(session, text, session->hinted, " ", ", then ");
    text_add(text, "\n");
}

/* Plays the game again without its last move, which takes the dealer back too. */
static void undo(PlaySession *session)
{
    Player *player = session->player;
    if (session->count == 0) {
        text_add(&session->trace.text, "There is no move to undo.\n");
        return;
    }
    session->count--;
    session->selected = NO_CELL;
    session->hinted = NO_MOVE;
    adviser_leave(session->adviser);
    game_view_begin(session->view, player, NULL);
    for (size_t i = 0; i < session->count; i++)
        player->engine->play(player->position, session->moves[i], &player->dealer, NULL);
    memset(session->trace.marks, MARK_NONE, sizeof session->trace.marks);
    text_printf(&session->trace.text, "Took back move %zu.\n", session->count + 1);
    show(session, NO_MOVE);
}

static void help(PlaySession *session)
{
    text_printf(&session->trace.text,
                "Click a cell by typing its row and column, such as 2 0: %s.\n"
                "Also: hint [STRATEGY], undo, board, help, quit.\n",
                moves_have_target(session) ? "first a symbol, then where it goes"
                                           : "its group is removed");
}

static void take_words(PlaySession *session, char *line)
{
    enum { HINT, UNDO, BOARD, HELP, ASK, QUIT, EXIT, Q };
    static const char *const words[] = {"hint", "undo", "board", "help", "?",
                                        "quit", "exit", "q",     NULL};
    char *rest = line + strcspn(line, " \t");
    if (*rest)
        *rest++ = '\0';
    rest += strspn(rest, " \t");
    int word = 0;
    while (words[word] && strcasecmp(words[word], line) != 0)
        word++;
    const char *nearest = parse_nearest(line, words);
    if (!words[word])
        text_printf(&session->trace.text, "'%.40s' is not a cell or a command; %s %s%s\n", line,
                    nearest ? "did you mean" : "type ROW COL, hint, undo, help or",
                    nearest ? nearest : "quit", nearest ? "?" : ".");
    else if (word == HINT)
        hint(session, rest);
    else if (*rest)
        text_printf(&session->trace.text, "Type %s alone on its line.\n", words[word]);
    else if (word == UNDO)
        undo(session);
    else if (word == BOARD)
        show(session, NO_MOVE);
    else if (word == HELP || word == ASK)
        help(session);
    else
        session->quit = true;
}

static void take_line(PlaySession *session, char *line)
{
    line[strcspn(line, "#")] = '\0';
    line = parse_trim_end(line + strspn(line, " \t"), " \t");
    if (!*line)
        return;
    if (!strchr("0123456789+-([", *line)) {
        take_words(session, line);
        return;
    }
    MoveList list = {0};
    Error error;
    if (moves_parse_line(&list, line, &error) &&
        (list.count == 1 || FAIL(&error, "a line takes one cell")))
        click(session, moves_spot(list.pair[0], COORDS_ROW_COL, session->view->height));
    else
        text_printf(&session->trace.text,
                    "'%.40s' is not a click: %s. Type ROW COL, such as 2 0.\n", line, error.text);
    moves_free(&list);
}

void play_session_answer(PlaySession *session, const char *line, size_t size)
{
    TextFile source = {.name = ""};
    Error unused;
    if (size > PLAY_LINE_LIMIT)
        text_printf(&session->trace.text, "That line is past the limit of %d bytes.\n",
                    PLAY_LINE_LIMIT);
    else if (memchr(line, 0, size) || !text_file_open(&source, line, size, &unused))
        text_add(&session->trace.text,
                 "That line has control characters. Type ROW COL, or help.\n");
    else
        for (char *part; !play_session_is_over(session) && (part = text_file_next(&source));)
            take_line(session, part);
    text_file_close(&source);
}

bool play_session_is_over(const PlaySession *session)
{
    return session->quit || outcome_of(session)->end != END_NONE;
}

void play_session_open(PlaySession *session, const GameView *view, Output *output)
{
    *session = (PlaySession){view, trace_new(&trace_events, view, "you", output),
                             .selected = NO_CELL, .hinted = NO_MOVE};
    Text *text = &session->trace.text;
    game_view_add_heading(view, text);
    text_add(text, "\n");
    help(session);
    session->player = game_view_open_manual(view);
    game_view_begin(view, session->player, &session->trace.observer);
    show(session, NO_MOVE);
}

void play_session_close(PlaySession *session)
{
    adviser_close(session->adviser);
    player_close(session->player);
    text_free(&session->trace.text);
    free(session->moves);
}

static void add_row(Text *table, const GameView *view, const char *player, const Outcome *outcome)
{
    text_printf(table, "%s\t%" PRIu32 "\t%" PRIu64 "\t%" PRId64 "\t%d\t", player, outcome->turns,
                outcome->moves, outcome->score, outcome->left);
    if (rules_have_stages(view->rules))
        text_printf(table, "%" PRIu32 "\t", outcome->stages);
    text_printf(table, "%s\n", trace_end_name(outcome->end));
}

bool play_session_add_results(PlaySession *session, Error *error)
{
    const Plan *plan = &session->view->plan;
    Text *text = &session->trace.text, table = {0};
    StrategyList baselines = {0};
    text_add(text, "\n");
    trace_add_result(text, session->view->rules, outcome_of(session), NULL);
    text_add(text, "\n\nFrom the same seed:\n");
    output_take(session->trace.output, text);
    text_printf(&table, "player\tturns\tmoves\tscore\tleft\t%send\n",
                rules_have_stages(session->view->rules) ? "stages\t" : "");
    add_row(&table, session->view, "you", outcome_of(session));
    bool ok = output_check(session->trace.output, error) &&
              plan_parse_strategies(plan, &baselines, plan->game->baselines, error);
    for (size_t i = 0; ok && i < baselines.count; i++) {
        Player *player = game_view_open_player(session->view, &baselines.item[i], 0, error);
        Outcome outcome = player ? player_play_game(player, plan->seed, plan->index,
                                                    session->view->deal.cells, NULL)
                                 : (Outcome){0};
        add_row(&table, session->view, baselines.item[i].label, &outcome);
        ok = player && (outcome.end != END_NONE || FAIL(error, "interrupted"));
        player_close(player);
    }
    if (ok)
        table_align(text, &table);
    strategy_list_free(&baselines);
    text_free(&table);
    return ok;
}

void play_session_add_moves(const PlaySession *session, Text *text)
{
    saved_header_write(text, session->view);
    for (size_t i = 0; i < session->count; i++) {
        add_clicks(session, text, session->moves[i], ",", " ");
        text_add(text, "\n");
    }
}
