/* The trace for programs: one JSON object a line, as docs/viewing.md gives it. */
#include <inttypes.h>

#include "sim/base/json.h"
#include "sim/view/game/json_events.h"

static void start(Trace *trace, const Position *position)
{
    json_add_start(trace, position);
    text_add(&trace->text, "}\n");
}

static void see(Trace *trace, const Position *position, const Event *event)
{
    json_add_event(trace, position, event, false);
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
        text_printf(&trace->text, ",\"stages\":%" PRIu32, outcome->stages);
    if (cause) {
        text_add(&trace->text, ",\"cause\":");
        text_add_json(&trace->text, cause);
    }
    text_add(&trace->text, "}\n");
}

const TraceFormat trace_jsonl = {start, see, end};
