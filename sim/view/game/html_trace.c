/* The trace as one HTML page: sim/view/web/replay.html, with the game and the other files put in.
 *
 * The game is one JSON object: the `start` of a jsonl trace, with the events in their short form,
 * since a long game has millions. sim/view/web/replay-game.js reads them. */
#include <inttypes.h>

#include "sim/base/json.h"
#include "sim/view/game/json_events.h"
#include "strategies/asset.h"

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
    json_add_start(trace, position);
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
}

static void see(Trace *trace, const Position *position, const Event *event)
{
    json_add_event(trace, position, event, true);
}

static void end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause)
{
    (void)position;
    const Asset *page = asset_find("sim/view/web/replay.html");
    Text result = {0};
    trace_add_result(&result, trace->view->rules, outcome, cause);
    text_printf(&trace->text, "[\"e\"]],\"score\":%" PRId64, outcome->score);
    add_string(&trace->text, "result", &result);
    text_add(&trace->text, "}");
    add_template(&trace->text, strstr(page->bytes, GAME_SLOT) + strlen(GAME_SLOT), page->end);
}

const TraceFormat trace_html = {start, see, end};
