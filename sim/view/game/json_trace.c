/* A game's events as JSON, whose keys docs/viewing.md gives: a jsonl trace has an object a line.
 *
 * The page is sim/view/web/replay.html, with the game and the other files put in. The game is one
 * object: the `start` of a jsonl trace, with the events in a short form, since a long game has
 * millions. They are one string, in which each has its initial, its values as JSON and a semicolon,
 * and a cell is its place. Only the page is told of each turn, and of the bonus in a game without
 * stages. sim/view/web/replay-game.js reads them. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "engine/rule_formulas.h"
#include "sim/base/json.h"
#include "sim/base/number.h"
#include "sim/view/game/trace.h"
#include "strategies/asset.h"

#define PAGE "sim/view/web/replay.html"
#define GAME_SLOT "@game@"

typedef struct {
    Text *text;
    const GameView *view;
    const Position *position;
    bool for_page;
} Writer;

static void open_event(const Writer *out, const char *name)
{
    text_add(out->text, out->for_page ? "" : "{\"event\":\"");
    text_add_bytes(out->text, name, out->for_page ? 1 : strlen(name));
    text_add(out->text, out->for_page ? "" : "\"");
}

/* A rule's key is the name of its CSV column. */
static void add_key(const Writer *out, const char *key)
{
    if (out->for_page) {
        text_add(out->text, isalpha(out->text->bytes[out->text->size - 1]) ? "" : ",");
        return;
    }
    for (text_add(out->text, ",\""); *key; key++)
        text_add_bytes(out->text, *key == '-' ? "_" : key, 1);
    text_add(out->text, "\":");
}

static void add_number(const Writer *out, const char *key, int64_t number)
{
    add_key(out, key);
    text_add_integer(out->text, number);
}

static void add_string(const Writer *out, const char *key, const char *string)
{
    add_key(out, key);
    text_add_json(out->text, string);
}

static void add_spot(const Writer *out, Spot spot)
{
    if (out->for_page) {
        text_add_integer(out->text, spot.row * out->view->width + spot.col);
        return;
    }
    text_add(out->text, "[");
    text_add_integer(out->text, spot.row);
    text_add(out->text, ",");
    text_add_integer(out->text, spot.col);
    text_add(out->text, "]");
}

static void add_cell(const Writer *out, const char *key, Cell cell)
{
    add_key(out, key);
    add_spot(out, out->view->engine->spot(out->position, cell));
}

/* Takes spots or else cells. With none it adds nothing. */
static void add_list(const Writer *out, const char *key, const Spot *spots, const Cell *cells,
                     int count)
{
    if (count == 0)
        return;
    add_key(out, key);
    for (int i = 0; i < count; i++) {
        text_add(out->text, i ? "," : "[");
        add_spot(out, spots ? spots[i] : out->view->engine->spot(out->position, cells[i]));
    }
    text_add(out->text, "]");
}

static void add_board(const Writer *out)
{
    const GameView *view = out->view;
    int8_t board[MAX_CELLS];
    view->engine->board(out->position, board);
    add_key(out, "board");
    for (int at = 0; at < rules_cells(view->rules); at++) {
        text_add(out->text, at == 0 ? "[[" : at % view->width ? "," : "],[");
        text_add_integer(out->text, board[at]);
    }
    text_add(out->text, "]]");
    if (rules_have_stages(view->rules)) {
        add_number(out, "stage", position_outcome(out->position)->stages);
        add_number(out, "target", game_view_target(view, out->position));
    }
}

/* The `start` event, without its closing brace. */
static void add_start(const Writer *out, const char *player)
{
    const GameView *view = out->view;
    const Rules *rules = view->rules;
    const Param *params = rules->game->params;
    open_event(out, "start");
    add_string(out, "game", rules->game->name);
    for (int rule = 0; params[rule].name; rule++)
        if (params[rule].choices)
            add_string(out, params[rule].name, rules_word(rules, rule));
        else
            add_number(out, params[rule].name, rules->value[rule]);
    if (rules->formulas)
        add_string(out, "formulas", rules->formulas->text);
    add_string(out, "rules", rules->preset->name);
    add_string(out, "strategy", player);
    text_printf(out->text, ",\"seed\":%" PRIu64 ",\"index\":%" PRIu64, view->plan.seed,
                view->plan.index);
    add_number(out, "max_turns", view->plan.max_turns);
    add_number(out, "format_version", TRACE_VERSION);
    for (int symbol = 0; symbol < view->glyphs.count; symbol++) {
        text_add(out->text, symbol ? "," : ",\"glyphs\":[");
        text_add_json(out->text, view->glyphs.of[symbol].text);
    }
    text_add(out->text, "]");
    if (rules->game->starts_full || view->deal.board)
        add_board(out);
}

static void add_preview(const Writer *out)
{
    Spawn spawns[MAX_CELLS];
    Cell cells[MAX_CELLS];
    int count = out->view->engine->preview(out->position, spawns), placed = 0;
    add_key(out, "symbols");
    text_add(out->text, "[");
    for (int i = 0; i < count; i++) {
        text_add(out->text, i ? "," : "");
        text_add_integer(out->text, spawns[i].symbol);
        if (spawns[i].cell != NO_CELL)
            cells[placed++] = spawns[i].cell;
    }
    text_add(out->text, "]");
    add_list(out, "cells", NULL, cells, placed);
}

static void add_move(const Writer *out, Move move)
{
    Spot path[MAX_CELLS];
    add_cell(out, "from", move.from);
    add_cell(out, "to", move.to);
    add_list(out, "path", path, NULL, game_view_path(out->view, out->position, move, path));
    if (!out->for_page)
        add_number(out, "turn", position_outcome(out->position)->turns);
}

static void see(Trace *trace, const Position *position, const Event *event)
{
    static const char *const names[] = {
        [EVENT_TURN] = "turn",   [EVENT_SPAWN] = "spawn", [EVENT_PREVIEW] = "preview",
        [EVENT_MOVE] = "move",   [EVENT_CLEAR] = "clear", [EVENT_REMOVE] = "remove",
        [EVENT_BONUS] = "bonus", [EVENT_DEAL] = "deal"};
    const Rules *rules = trace->view->rules;
    bool for_page = trace->format == &trace_html;
    const Writer *out = &(Writer){&trace->text, trace->view, position, for_page};
    bool last_bonus = event->kind == EVENT_BONUS && !rules_have_stages(rules);
    if (!for_page && (event->kind == EVENT_TURN || last_bonus))
        return;
    open_event(out, names[event->kind]);
    switch (event->kind) {
    case EVENT_TURN:
        break;
    case EVENT_SPAWN:
        add_cell(out, "cell", event->move.to);
        add_number(out, "symbol", event->symbol);
        break;
    case EVENT_PREVIEW:
        add_preview(out);
        break;
    case EVENT_MOVE:
        add_move(out, event->move);
        break;
    case EVENT_CLEAR:
        add_list(out, "cells", NULL, event->cells, event->count);
        add_number(out, "points", event->points);
        if (for_page)
            add_number(out, "by", event->by_spawn);
        else
            add_string(out, "by", event->by_spawn ? "spawn" : "move");
        break;
    case EVENT_REMOVE:
        add_cell(out, "cell", event->move.from);
        add_number(out, "count", event->count);
        add_number(out, "points", event->points);
        add_number(out, "symbol", event->symbol);
        add_list(out, "cells", NULL, event->cells, event->count);
        break;
    case EVENT_BONUS:
        add_number(out, "points", event->points);
        add_number(out, "penalty",
                   rules->game->end_bonus(rules, position_outcome(position)->left) - event->points);
        break;
    case EVENT_DEAL:
        add_board(out);
        break;
    }
    text_add(out->text, for_page ? ";" : "}\n");
}

static void start_lines(Trace *trace, const Position *position)
{
    add_start(&(Writer){&trace->text, trace->view, position, false}, trace->player);
    text_add(&trace->text, "}\n");
}

static void end_lines(Trace *trace, const Position *position, const Outcome *outcome,
                      const char *cause)
{
    const Writer *out = &(Writer){&trace->text, trace->view, position, false};
    open_event(out, "end");
    add_number(out, "turns", outcome->turns);
    add_number(out, "moves", (int64_t)outcome->moves);
    add_number(out, "score", outcome->score);
    add_number(out, "left", outcome->left);
    add_string(out, "end", trace_end_name(outcome->end));
    if (rules_have_stages(trace->view->rules))
        add_number(out, "stages", outcome->stages);
    if (cause)
        add_string(out, "cause", cause);
    text_add(out->text, "}\n");
}

/* Copies a part of the template, with each @sim/view/web/NAME@ replaced by that file. */
static void add_template(Text *text, const char *at, const char *end)
{
    for (const char *slot; (slot = strstr(at, "@sim/view/web/")) && slot < end;) {
        text_add_bytes(text, at, (size_t)(slot - at));
        at = strchr(slot + 1, '@') + 1;
        text_add(text,
                 asset_find(brief_printf("%.*s", (int)(at - slot - 2), slot + 1).text)->bytes);
    }
    text_add_bytes(text, at, (size_t)(end - at));
}

static void start_page(Trace *trace, const Position *position)
{
    const GameView *view = trace->view;
    const Writer *out = &(Writer){&trace->text, view, position, false};
    const char *page = asset_find(PAGE)->bytes;
    Text value = {0};
    add_template(out->text, page, strstr(page, GAME_SLOT));
    add_start(out, trace->player);
    game_view_add_rules(view, &value);
    add_string(out, "about", value.bytes);
    text_clear(&value);
    game_view_add_game(view, &value);
    add_string(out, "deal", value.bytes);
    text_free(&value);
    for (const Glyph *glyph = view->glyphs.of; glyph < view->glyphs.of + view->glyphs.count;
         glyph++)
        text_printf(out->text, "%s[\"#%06x\",\"%s\",%d]",
                    glyph > view->glyphs.of ? "," : ",\"looks\":[", (unsigned)glyph_rgb(glyph),
                    glyph_is_dark(glyph) ? "#fff" : "#000", glyph->columns);
    text_printf(out->text, "],\"startsFull\":%d,\"events\":\"", view->rules->game->starts_full);
}

static void end_page(Trace *trace, const Position *position, const Outcome *outcome,
                     const char *cause)
{
    const Writer *out = &(Writer){&trace->text, trace->view, position, false};
    const Asset *page = asset_find(PAGE);
    Text result = {0};
    trace_add_result(&result, trace->view->rules, outcome, cause);
    text_add(out->text, "e\"");
    add_number(out, "score", outcome->score);
    add_string(out, "result", result.bytes);
    text_free(&result);
    text_add(out->text, "}");
    add_template(out->text, strstr(page->bytes, GAME_SLOT) + strlen(GAME_SLOT), page->end);
}

const TraceFormat trace_jsonl = {start_lines, see, end_lines};
const TraceFormat trace_html = {start_page, see, end_page};
