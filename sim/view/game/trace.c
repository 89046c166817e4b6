#include "sim/view/game/trace.h"

#include <inttypes.h>

enum { HELD_BYTES = 1 << 15 };

static void start(Trace *trace, const Position *position)
{
    if (!trace->started && trace->format->start)
        trace->format->start(trace, position);
    trace->started = true;
}

static void see(Observer *observer, const Position *position, const Event *event)
{
    Trace *trace = (Trace *)observer;
    if (trace->output->failure)
        return;
    start(trace, position);
    if (trace->format->see)
        trace->format->see(trace, position, event);
    if (trace->text.size >= HELD_BYTES)
        output_take(trace->output, &trace->text);
}

Trace trace_new(const TraceFormat *format, const GameView *view, const char *player, Output *output)
{
    return (Trace){{see}, format, view, player, .output = output};
}

void trace_end(Trace *trace, const Position *position, const Outcome *outcome, const char *cause)
{
    start(trace, position);
    if (trace->format->end)
        trace->format->end(trace, position, outcome, cause);
    output_take(trace->output, &trace->text);
}

const char *trace_end_name(End end)
{
    return end == END_NONE ? "unfinished" : end_name(end);
}

void trace_add_result(Text *text, const Rules *rules, const Outcome *outcome, const char *cause)
{
    static const char *const meanings[] = {
        [END_NONE] = "a legal move remains",  [END_FULL] = "no cell is empty",
        [END_CAP] = "stopped by --max-turns", [END_STUCK] = "no legal move remains",
        [END_CLEARED] = "the grid is empty",  [END_FORFEIT] = "no legal move was made",
    };
    bool staged = rules_have_stages(rules);
    if (outcome->end == END_FULL && outcome->left < rules_cells(rules))
        cause = "too few cells are empty";
    text_printf(text, "score %" PRId64 ", left %d, turns %" PRIu32 ", moves %" PRIu64,
                outcome->score, outcome->left, outcome->turns, outcome->moves);
    if (staged)
        text_printf(text, ", stages %" PRIu32, outcome->stages);
    text_printf(text, ", end %s (%s", trace_end_name(outcome->end),
                cause ? cause : meanings[outcome->end]);
    if (staged && (outcome->end == END_STUCK || outcome->end == END_CLEARED))
        text_add(text, ", and the score is below the target");
    text_add(text, ")");
}
