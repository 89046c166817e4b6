/* The text formats of sim/view/game/trace.h. */
#include <inttypes.h>
#include <string.h>

#include "sim/view/game/draw.h"
#include "sim/view/game/trace.h"

void trace_end_line(Trace *trace)
{
    text_add(&trace->text, trace->line_open ? "\n" : "");
    trace->line_open = false;
}

static void add_move(Trace *trace, const Position *position, Move move)
{
    const GameView *view = trace->view;
    Text *text = &trace->text;
    int8_t board[MAX_CELLS];
    Spot path[MAX_CELLS];
    view->engine->board(position, board);
    text_printf(text, "move: %s from %s to %s",
                draw_symbol(view, board[game_view_place(view, position, move.from)]).text,
                draw_cell(view, position, move.from).text, draw_cell(view, position, move.to).text);
    int steps = game_view_path(view, position, move, path) - 1;
    if (steps > 0)
        text_printf(text, " in %d step%s", steps, steps == 1 ? "" : "s");
    text_add(text, "\n");
}

static bool is_move(const Event *event)
{
    return event->kind == EVENT_MOVE || event->kind == EVENT_REMOVE;
}

static void see_event(Trace *trace, const Position *position, const Event *event)
{
    const GameView *view = trace->view;
    Text *text = &trace->text;
    if (event->kind != EVENT_SPAWN)
        trace_end_line(trace);
    if (is_move(event))
        memset(trace->marks, MARK_NONE, (size_t)rules_cells(view->rules));
    if (event->kind == EVENT_SPAWN) {
        text_printf(text, "%s%s %s",
                    trace->line_open ? "  " : "new: ", draw_symbol(view, event->symbol).text,
                    draw_cell(view, position, event->move.to).text);
        trace->marks[game_view_place(view, position, event->move.to)] = MARK_NEW;
        trace->line_open = true;
    } else if (event->kind == EVENT_MOVE) {
        add_move(trace, position, event->move);
    } else if (event->kind == EVENT_CLEAR) {
        text_printf(text, "clear%s: %s, at", event->by_spawn ? " by a spawn" : "",
                    draw_points(event->count, event->points).text);
        for (int i = 0; i < event->count; i++)
            text_printf(text, " %s", draw_cell(view, position, event->cells[i]).text);
        text_add(text, "\n");
    } else if (event->kind == EVENT_REMOVE) {
        text_printf(text, "remove: %s, the group of %s at %s\n",
                    draw_points(event->count, event->points).text,
                    draw_symbol(view, event->symbol).text,
                    draw_cell(view, position, event->move.from).text);
    } else if (event->kind == EVENT_BONUS) {
        text_printf(text, "the board ends with %d left: %+" PRId64 " to the score\n",
                    position_outcome(position)->left, event->points);
    } else if (event->kind == EVENT_DEAL) {
        text_printf(text, "the target is reached: stage %" PRIu32 " is dealt\n",
                    position_outcome(position)->stages);
    }
}

static void start(Trace *trace, const Position *position)
{
    (void)position;
    game_view_add_heading(trace->view, &trace->text);
    text_printf(&trace->text, ", played by %s\n[ ] the move%s\n", trace->player,
                trace->view->rules->game->starts_full ? "" : "   * its path   ( ) new   + coming");
}

/* Each board stands just before a move, and shows it. */
static void see(Trace *trace, const Position *position, const Event *event)
{
    if (is_move(event)) {
        const Outcome *now = position_outcome(position);
        trace_end_line(trace);
        text_printf(&trace->text, "\nTurn %" PRIu32 ", move %" PRIu64 ", ", now->turns,
                    now->moves + 1);
        game_view_add_score(trace->view, position, &trace->text);
        text_add(&trace->text, "\n");
        draw_mark_move(trace->view, position, event->move, trace->marks);
        draw_board(&trace->text, trace->view, position, trace->marks);
    }
    see_event(trace, position, event);
}

static void end_result(Trace *trace, const Position *position, const Outcome *outcome,
                       const char *cause)
{
    (void)position;
    trace_add_result(&trace->text, trace->view->rules, outcome, cause);
    text_add(&trace->text, "\n");
}

static void end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause)
{
    trace_end_line(trace);
    text_add(&trace->text, "\nAt the end\n");
    draw_board(&trace->text, trace->view, position, trace->marks);
    end_result(trace, position, outcome, cause);
}

const TraceFormat trace_text = {start, see, end};
const TraceFormat trace_result = {.end = end_result};
const TraceFormat trace_events = {.see = see_event};
