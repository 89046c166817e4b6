/* Strips above a panel show the values that the formulas give along its axis. */
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/chart/kinds.h"

enum { UNSEEN = -2 };

/* The rule's value at each level; false if it has two at one level, or one at all of them. */
static bool find_values(const View *view, const Factor *x, size_t from, size_t to, int rule,
                        int *value)
{
    bool steps = false;
    for (size_t level = 0; level < x->count; level++)
        value[level] = UNSEEN;
    for (const Item *item = view->item + from; item < view->item + to; item++) {
        int own = item->combo->key.rules.value[rule];
        if (value[item->x] != UNSEEN && value[item->x] != own)
            return false;
        value[item->x] = own;
        steps |= own != view->item[from].combo->key.rules.value[rule];
    }
    return steps;
}

static void add_strip(Plot *plot, const Game *game, const Factor *x, int rule, int strip,
                      const int *value)
{
    Chart *chart = plot->chart;
    size_t before = x->count;
    for (size_t level = 0; level < x->count; level++) {
        if (value[level] == UNSEEN)
            continue;
        bool first = before == x->count;
        if (first || value[level] != value[before]) {
            chart_push(chart, "step_panel", (double)plot->panels);
            chart_push(chart, "step_strip", strip);
            chart_push(chart, "step_value", value[level]);
            chart_push(chart, "step_marked", rule >= RULE_OWN && !first);
            plot->stepping |= (uint32_t)(rule >= RULE_OWN) << rule;
            chart_push_text(chart, "step_name", first ? factors_rule_word(game, rule) : "");
            chart_push(chart, "step_at",
                       first ? x->level->value
                             : (x->level[before].value + x->level[level].value) / 2);
        }
        before = level;
    }
}

void steps_add(Plot *plot, const View *view, const Factor *x, size_t from, size_t to)
{
    const Game *game = view->results->game;
    int *value = memory_new(x->count, sizeof *value), strips = 0;
    for (int rule = MAX_RULES - 1; rule >= RULE_SYMBOLS; rule--)
        if (view->results->derived >> rule & 1 && factors_has_formula(game, rule) &&
            find_values(view, x, from, to, rule, value))
            add_strip(plot, game, x, rule, ++strips, value);
    plot->strips = strips > plot->strips ? strips : plot->strips;
    free(value);
}

void steps_add_note(Text *notes, const Plot *plot, const Game *game)
{
    const char *lead = "; upright lines mark each step of ";
    if (plot->strips == 0)
        return;
    text_add(notes, " The strips give the derived rules");
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plot->stepping >> rule & 1) {
            text_printf(notes, "%s%s", lead, factors_rule_word(game, rule));
            lead = " and ";
        }
    text_add(notes, ".");
}
