/* The trace for programs: one JSON object a line, as docs/replay.md gives it. */
#include <inttypes.h>

#include "engine/rule_formulas.h"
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

/* Under the names of their CSV columns. */
static void add_rules(Text *text, const Rules *rules)
{
    const Param *params = rules->game->params;
    for (int rule = 0; params[rule].name; rule++) {
        text_add(text, ",\"");
        for (const char *at = params[rule].name; *at; at++)
            text_add_bytes(text, *at == '-' ? "_" : at, 1);
        text_add(text, "\":");
        if (params[rule].kind == PARAM_CHOICE)
            text_add_json(text, rules_word(rules, rule));
        else
            text_add_integer(text, rules->value[rule]);
    }
    if (rules->formulas) {
        text_add(text, ",\"formulas\":");
        text_add_json(text, rules->formulas->text);
    }
}

static void start(Trace *trace, const Position *position)
{
    const GameView *view = trace->view;
    Text *text = &trace->text;
    text_printf(text, "{\"event\":\"start\",\"game\":\"%s\"", view->rules->game->name);
    add_rules(text, view->rules);
    text_add(text, ",\"rules\":");
    text_add_json(text, view->rules->preset->name);
    text_add(text, ",\"strategy\":");
    text_add_json(text, trace->player);
    text_printf(text, ",\"seed\":%" PRIu64 ",\"index\":%" PRIu64 ",\"max_turns\":%" PRIu32,
                view->plan.seed, view->plan.index, view->plan.max_turns);
    text_printf(text, ",\"format_version\":%d,\"glyphs\":", TRACE_VERSION);
    trace_add_glyphs(text, view);
    if (!view->rules->game->spawns || view->deal.board) {
        int8_t board[MAX_CELLS];
        view->engine->board(position, board);
        for (int at = 0; at < rules_cells(view->rules); at++)
            add_number(text, at == 0 ? ",\"board\":[[" : at % view->width ? "," : "],[", board[at]);
        text_add(text, "]]");
    }
    text_add(text, "}\n");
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
    case EVENT_BONUS:
    case EVENT_DEAL:
        return;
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
    if (cause) {
        text_add(&trace->text, ",\"cause\":");
        text_add_json(&trace->text, cause);
    }
    text_add(&trace->text, "}\n");
}

const TraceFormat trace_jsonl = {start, see, end};
