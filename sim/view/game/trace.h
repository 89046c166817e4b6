/* A game's events, written as it is played, in one of several formats. Memory does not grow with
 * it. */
#pragma once

#include "sim/base/output.h"
#include "sim/view/game/game_view.h"

/* Of the jsonl trace. A change that is more than a new key or event needs a new number. */
enum { TRACE_VERSION = 1 };

typedef struct Trace Trace;

/* Any of these may be NULL. */
typedef struct {
    /* Before all else. A game that starts from a whole board stands at that board. */
    void (*start)(Trace *trace, const Position *position);
    void (*see)(Trace *trace, const Position *position, const Event *event);
    /* `cause` says why a game was forfeited, and is NULL for any other end. */
    void (*end)(Trace *trace, const Position *position, const Outcome *outcome, const char *cause);
} TraceFormat;

extern const TraceFormat trace_text, trace_jsonl, trace_html;
extern const TraceFormat trace_result; /* only the last line of trace_text */
extern const TraceFormat trace_events; /* only the lines between the boards of trace_text */

struct Trace {
    Observer observer;
    const TraceFormat *format;
    const GameView *view;
    const char *player; /* who makes the moves */
    Output *output;
    Text text; /* not yet written; free it */
    bool started;

    /* For the text formats. */
    bool line_open;
    uint8_t marks[MAX_CELLS];
};

/* Give &trace.observer to the engine. */
Trace trace_new(const TraceFormat *format, const GameView *view, const char *player,
                Output *output);

/* Writes the rest. The outcome's end is END_NONE when the moves ran out before the game did. */
void trace_end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause);

/* As end_name, but "unfinished" for END_NONE. */
const char *trace_end_name(End end);

/* Adds a sentence with every figure of the result. */
void trace_add_result(Text *text, const Rules *rules, const Outcome *outcome, const char *cause);

/* Ends the line of trace_text or trace_events that is under way. */
void trace_end_line(Trace *trace);
