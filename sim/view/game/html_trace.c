/* The trace as one HTML page: sim/view/web/replay.html, with the game and the other files put in.
 *
 * The game is one JSON object: the `start` of a jsonl trace, with more members. Its "events" are a
 * flat list of numbers, since a long game has millions: each event is its code, how many numbers
 * follow, and those. A place counts row by row from the top left. sim/view/web/replay-game.js reads
 * them. */
#include <inttypes.h>

#include "sim/view/game/trace.h"
#include "strategies/asset.h"

enum {
    CODE_TURN,    /* nothing */
    CODE_SPAWN,   /* place, symbol */
    CODE_PREVIEW, /* for each: place or -1, symbol */
    CODE_MOVE,    /* the places of the path, or only its two ends */
    CODE_CLEAR,   /* points, places */
    CODE_SPAWN_CLEAR,
    CODE_REMOVE, /* points, the place named, places */
    CODE_BONUS,  /* the closing points of a board, and how many of them are not the penalty */
    CODE_DEAL,   /* the stage's target, the symbols of the board */
};

#define GAME_SLOT "@game@"

/* Copies a part of the template, with each @sim/view/web/NAME@ replaced by that file. */
static void add_template(Text *text, const char *at, const char *end)
{
    for (const char *slot; (slot = strstr(at, "@sim/view/web/")) && slot < end;) {
        text_add_bytes(text, at, (size_t)(slot - at));
        at = strchr(slot + 1, '@') + 1;
        Text path = {0};
        text_add_bytes(&path, slot + 1, (size_t)(at - slot - 2));
        text_add(text, asset_find(path.bytes)->bytes);
        text_free(&path);
    }
    text_add_bytes(text, at, (size_t)(end - at));
}

static void add(Trace *trace, int64_t number)
{
    text_add(&trace->text, trace->line_open ? "," : "");
    text_add_integer(&trace->text, number);
    trace->line_open = true;
}

static void add_head(Trace *trace, int code, int count)
{
    add(trace, code);
    add(trace, count);
}

static void add_deal(Trace *trace, const Position *position)
{
    const GameView *view = trace->view;
    int8_t board[MAX_CELLS];
    view->engine->board(position, board);
    add_head(trace, CODE_DEAL, 1 + rules_cells(view->rules));
    add(trace, game_view_target(view, position));
    for (int at = 0; at < rules_cells(view->rules); at++)
        add(trace, board[at]);
}

/* Adds a key with the text as its value, and frees the text. */
static void add_string(Text *text, const char *key, Text *value)
{
    text_printf(text, ",\"%s\":", key);
    text_add_json(text, value->bytes);
    text_free(value);
}

static void start(Trace *trace, const Position *position)
{
    const GameView *view = trace->view;
    const char *page = asset_find("sim/view/web/replay.html")->bytes;
    Text *text = &trace->text, value = {0};
    add_template(text, page, strstr(page, GAME_SLOT));
    trace_add_start(trace, position);
    game_view_add_rules(view, &value);
    add_string(text, "about", &value);
    game_view_add_game(view, &value);
    add_string(text, "deal", &value);
    for (int i = 0; i < view->glyphs.count; i++)
        text_printf(text, "%s[\"#%06x\",\"%s\",%d]", i ? "," : ",\"looks\":[",
                    (unsigned)glyph_rgb(&view->glyphs.of[i]),
                    glyph_is_dark(&view->glyphs.of[i]) ? "#fff" : "#000",
                    view->glyphs.of[i].columns);
    text_printf(text, "],\"startsFull\":%d,\"events\":[", view->rules->game->starts_full);
    if (rules_have_stages(view->rules))
        add_deal(trace, position);
}

static void add_place(Trace *trace, const Position *position, Cell cell)
{
    add(trace, cell == NO_CELL ? -1 : game_view_place(trace->view, position, cell));
}

static void add_preview(Trace *trace, const Position *position)
{
    Spawn spawns[MAX_CELLS];
    int count = trace->view->engine->preview(position, spawns);
    add_head(trace, CODE_PREVIEW, 2 * count);
    for (int i = 0; i < count; i++) {
        add_place(trace, position, spawns[i].cell);
        add(trace, spawns[i].symbol);
    }
}

static void add_move(Trace *trace, const Position *position, Move move)
{
    Spot path[MAX_CELLS];
    int length = game_view_path(trace->view, position, move, path);
    add_head(trace, CODE_MOVE, length ? length : 2);
    add_place(trace, position, move.from);
    for (int i = 1; i + 1 < length; i++)
        add(trace, path[i].row * trace->view->width + path[i].col);
    add_place(trace, position, move.to);
}

static void add_scored(Trace *trace, const Position *position, const Event *event)
{
    bool named = event->kind == EVENT_REMOVE;
    add_head(trace,
             named             ? CODE_REMOVE
             : event->by_spawn ? CODE_SPAWN_CLEAR
                               : CODE_CLEAR,
             1 + named + event->count);
    add(trace, event->points);
    if (named)
        add_place(trace, position, event->move.from);
    for (int i = 0; i < event->count; i++)
        add_place(trace, position, event->cells[i]);
}

static void see(Trace *trace, const Position *position, const Event *event)
{
    const Rules *rules = trace->view->rules;
    switch (event->kind) {
    case EVENT_TURN:
        add_head(trace, CODE_TURN, 0);
        break;
    case EVENT_SPAWN:
        add_head(trace, CODE_SPAWN, 2);
        add_place(trace, position, event->move.to);
        add(trace, event->symbol);
        break;
    case EVENT_PREVIEW:
        add_preview(trace, position);
        break;
    case EVENT_MOVE:
        add_move(trace, position, event->move);
        break;
    case EVENT_CLEAR:
    case EVENT_REMOVE:
        add_scored(trace, position, event);
        break;
    case EVENT_BONUS:
        add_head(trace, CODE_BONUS, 2);
        add(trace, event->points);
        add(trace, rules->game->end_bonus(rules, position_outcome(position)->left));
        break;
    case EVENT_DEAL:
        add_deal(trace, position);
        break;
    }
}

static void end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause)
{
    (void)position;
    const Asset *page = asset_find("sim/view/web/replay.html");
    Text result = {0};
    trace_add_result(&result, trace->view->rules, outcome, cause);
    text_printf(&trace->text, "],\"score\":%" PRId64, outcome->score);
    add_string(&trace->text, "result", &result);
    text_add(&trace->text, "}");
    add_template(&trace->text, strstr(page->bytes, GAME_SLOT) + strlen(GAME_SLOT), page->end);
}

const TraceFormat trace_html = {start, see, end};
