#include "sim/run/explain.h"

uint32_t explain_span_length(uint32_t span)
{
    return span < 512 ? 1 : UINT32_C(1) << (23 - __builtin_clz(span));
}

uint32_t explain_span(uint32_t turn)
{
    return turn & ~(explain_span_length(turn) - 1);
}

static void see(Observer *self, const Position *position, const Event *event)
{
    Explainer *explainer = (Explainer *)(void *)self;
    Tally *tally = explainer->tally;
    const Outcome *outcome = position_outcome(position);
    uint32_t span = explain_span(outcome->turns);
    if (event->kind == EVENT_TURN) {
        tally_add(tally, BY_SPAN_TURNS, span, 1);
        tally_add(tally, BY_SPAN_OCCUPIED, span, outcome->left);
        tally_add(tally, BY_SPAN_CELLS, span, explainer->cells);
        tally_add(tally, BY_SPAN_LEGAL_MOVES, span, explainer->engine->moves(position, NULL, 0));
    } else if (event->kind == EVENT_CLEAR && outcome->turns > 0) {
        tally_add(tally, BY_SPAN_CLEARS, span, 1);
        tally_add(tally, BY_SPAN_SPAWN_CLEARS, span, event->by_spawn);
    }
}

Explainer explain_start(const Combination *combination, Tally *tally)
{
    return (Explainer){{see}, combination->kernel->engine, rules_cells(&combination->rules), tally};
}
