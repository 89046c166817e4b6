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

static void add_spawn(Trace *trace, const Position *position, const Event *event)
{
    text_add(&trace->text, trace->line_open ? "  " : "new: ");
    draw_symbol(&trace->text, trace->view, event->symbol);
    text_add(&trace->text, " ");
    draw_cell(&trace->text, trace->view, position, event->move.to);
    trace->marks[game_view_place(trace->view, position, event->move.to)] = MARK_NEW;
    trace->line_open = true;
}

static void add_move(Trace *trace, const Position *position, Move move)
{
    const GameView *view = trace->view;
    Text *text = &trace->text;
    int8_t board[MAX_CELLS];
    Spot path[MAX_CELLS];
    view->engine->board(position, board);
    text_add(text, "move: ");
    draw_symbol(text, view, board[game_view_place(view, position, move.from)]);
    text_add(text, " from ");
    draw_cell(text, view, position, move.from);
    text_add(text, " to ");
    draw_cell(text, view, position, move.to);
    int steps = game_view_path(view, position, move, path) - 1;
    if (steps > 0)
        text_printf(text, " in %d step%s", steps, steps == 1 ? "" : "s");
    text_add(text, "\n");
}

static void add_clear(Trace *trace, const Position *position, const Event *event)
{
    text_add(&trace->text, event->by_spawn ? "clear by a spawn: " : "clear: ");
    draw_points(&trace->text, event->count, event->points);
    for (int i = 0; i < event->count; i++) {
        text_add(&trace->text, i ? " " : ", at ");
        draw_cell(&trace->text, trace->view, position, event->cells[i]);
    }
    text_add(&trace->text, "\n");
}

static void add_remove(Trace *trace, const Position *position, const Event *event)
{
    text_add(&trace->text, "remove: ");
    draw_points(&trace->text, event->count, event->points);
    text_add(&trace->text, ", the group of ");
    draw_symbol(&trace->text, trace->view, event->symbol);
    text_add(&trace->text, " at ");
    draw_cell(&trace->text, trace->view, position, event->move.from);
    text_add(&trace->text, "\n");
}

static bool is_move(const Event *event)
{
    return event->kind == EVENT_MOVE || event->kind == EVENT_REMOVE;
}

static void see_event(Trace *trace, const Position *position, const Event *event)
{
    if (event->kind != EVENT_SPAWN)
        trace_end_line(trace);
    if (is_move(event))
        memset(trace->marks, MARK_NONE, (size_t)rules_cells(trace->view->rules));
    if (event->kind == EVENT_SPAWN)
        add_spawn(trace, position, event);
    else if (event->kind == EVENT_MOVE)
        add_move(trace, position, event->move);
    else if (event->kind == EVENT_CLEAR)
        add_clear(trace, position, event);
    else if (event->kind == EVENT_REMOVE)
        add_remove(trace, position, event);
    else if (event->kind == EVENT_BONUS)
        text_printf(&trace->text, "the board ends with %d left: %+" PRId64 " to the score\n",
                    position_outcome(position)->left, event->points);
    else if (event->kind == EVENT_DEAL)
        text_printf(&trace->text, "the target is reached: stage %" PRIu32 " is dealt\n",
                    position_outcome(position)->stages);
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
