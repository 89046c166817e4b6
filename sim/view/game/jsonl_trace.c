/* The trace for programs: one JSON object a line, as docs/viewing.md gives it. */
#include <inttypes.h>

#include "sim/view/game/trace.h"

static void add_spot(Text *text, const char *before, Spot spot)
{
    text_add(text, before);
    text_add(text, "[");
    text_add_integer(text, spot.row);
    text_add(text, ",");
    text_add_integer(text, spot.col);
    text_add(text, "]");
}

static void add_cell(Trace *trace, const char *before, const Position *position, Cell cell)
{
    add_spot(&trace->text, before, trace->view->engine->spot(position, cell));
}

static void add_number(Text *text, const char *before, int64_t number)
{
    text_add(text, before);
    text_add_integer(text, number);
}

static void start(Trace *trace, const Position *position)
{
    trace_add_start(trace, position);
    text_add(&trace->text, "}\n");
}

static void add_preview(Trace *trace, const Position *position)
{
    Spawn spawns[MAX_CELLS];
    int count = trace->view->engine->preview(position, spawns);
    text_add(&trace->text, "{\"event\":\"preview\",\"symbols\":[");
    for (int i = 0; i < count; i++)
        add_number(&trace->text, i ? "," : "", spawns[i].symbol);
    for (int i = 0; i < count && spawns[i].cell != NO_CELL; i++)
        add_cell(trace, i ? "," : "],\"cells\":[", position, spawns[i].cell);
    text_add(&trace->text, "]");
}

static void add_move(Trace *trace, const Position *position, Move move)
{
    Spot path[MAX_CELLS];
    int length = game_view_path(trace->view, position, move, path);
    add_cell(trace, "{\"event\":\"move\",\"from\":", position, move.from);
    add_cell(trace, ",\"to\":", position, move.to);
    for (int i = 0; i < length; i++)
        add_spot(&trace->text, i ? "," : ",\"path\":[", path[i]);
    text_add(&trace->text, length ? "]" : "");
    add_number(&trace->text, ",\"turn\":", position_outcome(position)->turns);
}

static void add_cells(Trace *trace, const Position *position, const Event *event)
{
    for (int i = 0; i < event->count; i++)
        add_cell(trace, i ? "," : ",\"cells\":[", position, event->cells[i]);
    text_add(&trace->text, "]");
}

static void see(Trace *trace, const Position *position, const Event *event)
{
    Text *text = &trace->text;
    switch (event->kind) {
    case EVENT_TURN:
        return;
    case EVENT_BONUS:
        /* The closing points of a game's only board are told by its `end`. */
        if (!rules_have_stages(trace->view->rules))
            return;
        add_number(text, "{\"event\":\"bonus\",\"points\":", event->points);
        break;
    case EVENT_DEAL:
        add_number(text, "{\"event\":\"deal\",\"stage\":", position_outcome(position)->stages);
        trace_add_board(trace, position);
        break;
    case EVENT_SPAWN:
        add_cell(trace, "{\"event\":\"spawn\",\"cell\":", position, event->move.to);
        add_number(text, ",\"symbol\":", event->symbol);
        break;
    case EVENT_PREVIEW:
        add_preview(trace, position);
        break;
    case EVENT_MOVE:
        add_move(trace, position, event->move);
        break;
    case EVENT_CLEAR:
        text_add(text, "{\"event\":\"clear\"");
        add_cells(trace, position, event);
        add_number(text, ",\"points\":", event->points);
        text_add(text, event->by_spawn ? ",\"by\":\"spawn\"" : ",\"by\":\"move\"");
        break;
    case EVENT_REMOVE:
        add_cell(trace, "{\"event\":\"remove\",\"cell\":", position, event->move.from);
        add_number(text, ",\"count\":", event->count);
        add_number(text, ",\"points\":", event->points);
        add_number(text, ",\"symbol\":", event->symbol);
        add_cells(trace, position, event);
        break;
    }
    text_add(text, "}\n");
}

static void end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause)
{
    (void)position;
    text_printf(&trace->text,
                "{\"event\":\"end\",\"turns\":%" PRIu32 ",\"moves\":%" PRIu64 ",\"score\":%" PRId64
                ",\"left\":%d,\"end\":\"%s\"",
                outcome->turns, outcome->moves, outcome->score, outcome->left,
                trace_end_name(outcome->end));
    if (rules_have_stages(trace->view->rules))
        add_number(&trace->text, ",\"stages\":", outcome->stages);
    if (cause) {
        text_add(&trace->text, ",\"cause\":");
        text_add_json(&trace->text, cause);
    }
    text_add(&trace->text, "}\n");
}

const TraceFormat trace_jsonl = {start, see, end};
