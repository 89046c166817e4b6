/* Strips above a panel show the values that the rules have along its axis. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/view/chart/kinds.h"

/* A name has the same strip in every panel. */
void strips_add(Plot *plot, const char *name, const Factor *x, Text *values, StripStyle style)
{
    Chart *chart = plot->chart;
    size_t known = plot->strips.count, strip = index_add(&plot->strips, name, strlen(name));
    if (strip == known)
        chart_push_text(chart, "strip_name", name);
    size_t before = x->count;
    for (size_t level = 0; level < x->count; level++) {
        if (!values[level].size)
            continue;
        bool first = before == x->count;
        if (first || style == STRIP_CELLS ||
            strcmp(values[level].bytes, values[before].bytes) != 0) {
            chart_push(chart, "step_panel", (double)plot->panels);
            chart_push(chart, "step_strip", (double)strip + 1);
            chart_push_text(chart, "step_value", values[level].bytes);
            chart_push(chart, "step_marked", style == STRIP_MARKED_RUNS && !first);
            chart_push(chart, "step_first", first);
            chart_push(chart, "step_at",
                       first ? x->level->value
                             : (x->level[before].value + x->level[level].value) / 2);
        }
        before = level;
    }
    for (size_t level = 0; level < x->count; level++)
        text_free(&values[level]);
}

/* Whether the rule has one value at each level, and not the same at all of them. */
static bool has_steps(const FacetItem *first, const FacetItem *end, const Factor *x, int rule)
{
    const Rules **at = memory_new(x->count, sizeof(const Rules *));
    bool steps = false, single = true;
    for (const FacetItem *item = first; item < end; item++) {
        int value = item->row->key.rules.value[rule];
        single &= !at[item->x] || at[item->x]->value[rule] == value;
        steps |= value != first->row->key.rules.value[rule];
        at[item->x] = &item->row->key.rules;
    }
    free((void *)at);
    return steps && single;
}

void strips_add_derived(Plot *plot, const Factor *x, const FacetItem *first, const FacetItem *end)
{
    Text *values = memory_new(x->count, sizeof *values);
    for (int rule = MAX_RULES - 1; rule >= RULE_SYMBOLS; rule--) {
        if (!(first->row->derived >> rule & 1) ||
            !factors_is_telling(&first->row->key.rules, rule) || !has_steps(first, end, x, rule))
            continue;
        for (const FacetItem *item = first; item < end; item++)
            if (!values[item->x].size)
                text_add_integer(&values[item->x], item->row->key.rules.value[rule]);
        strips_add(plot, factors_rule_word(first->row->key.rules.game, rule), x, values,
                   rule >= RULE_OWN ? STRIP_MARKED_RUNS : STRIP_RUNS);
    }
    free(values);
}

void strips_add_note(Text *notes, const Plot *plot, const Game *game)
{
    const char *lead = "; upright lines mark each step of ";
    if (plot->strips.count == 0)
        return;
    text_add(notes, " The strips give the derived rules");
    for (const Param *param = game->params + RULE_OWN; param->name; param++)
        if (index_find(&plot->strips, param->name, strlen(param->name)) != INDEX_NONE) {
            text_printf(notes, "%s%s", lead, param->name);
            lead = " and ";
        }
    text_add(notes, ".");
}
