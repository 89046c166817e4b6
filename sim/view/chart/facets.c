#include "sim/view/chart/facets.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"

Facets facets_start(const Results *results, bool (*wanted)(const Summary *, Metric), Metric metric)
{
    Facets facets = {results, memory_new(results->count, sizeof *facets.item), .panels = 1};
    for (size_t i = 0; i < results->count; i++)
        if (!wanted || wanted(&results->row[i], metric))
            facets.item[facets.count++].row = &results->row[i];
    return facets;
}

void facets_free(Facets *facets)
{
    free(facets->item);
    text_free(&facets->omitted);
}

bool facets_has_figure(const Summary *row, Metric metric)
{
    return !isnan(metric_figure(row, metric).value);
}

static size_t level_at(const Facets *facets, const Factor *factor, size_t at)
{
    return factor_level(factor, facets->results, facets->item[at].row);
}

/* The items at each level. Use free. */
static size_t *count_levels(const Facets *facets, const Factor *factor, size_t *present)
{
    size_t *items = memory_new(factor->count + 1, sizeof *items);
    *present = 0;
    for (size_t i = 0; i < facets->count; i++)
        *present += items[level_at(facets, factor, i)]++ == 0;
    *present -= items[factor->count] > 0;
    return items;
}

/* Rows in which the rule is derived always stay. */
static void keep_levels(Facets *facets, const Factor *factor, const size_t *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < facets->count; i++)
        if (kept[level_at(facets, factor, i)] || level_at(facets, factor, i) == factor->count)
            facets->item[count++] = facets->item[i];
    facets->count = count;
}

void facets_only(Facets *facets, const Factor *factor, size_t level)
{
    size_t *kept = memory_new(factor->count + 1, sizeof *kept);
    kept[level] = 1;
    keep_levels(facets, factor, kept);
    free(kept);
}

void facets_along(Facets *facets, const Factor *factor)
{
    size_t count = 0;
    for (size_t i = 0; i < facets->count; i++) {
        const Summary *row = facets->item[i].row;
        if (factor->rule < 0 || row->swept >> factor->rule & 1 ||
            (!row->swept && level_at(facets, factor, i) < factor->count))
            facets->item[count++] = facets->item[i];
    }
    facets->count = count;
}

/* The level of the rule's usual value, or else the middle one. */
static size_t usual_level(const Facets *facets, const Factor *factor)
{
    Error unused;
    const Rules *first = &facets->item->row->key.rules;
    Rules usual = rules_from_preset(first->game, first->preset);
    rules_complete(&usual, &unused);
    for (size_t i = 0; factor->rule >= 0 && i < facets->count; i++)
        if (facets->item[i].row->key.rules.value[factor->rule] == usual.value[factor->rule] &&
            level_at(facets, factor, i) < factor->count)
            return level_at(facets, factor, i);
    return factor->ordered ? factor->count / 2 : 0;
}

/* The usual level takes the place of the nearest that was kept. */
static void keep_usual(const Facets *facets, const Factor *factor, size_t *kept)
{
    size_t usual = usual_level(facets, factor), present,
           *items = count_levels(facets, factor, &present);
    for (size_t away = 0; factor->rule >= 0 && items[usual] && !kept[usual]; away++) {
        size_t near = away <= usual && kept[usual - away] ? usual - away : usual + away;
        if (near < factor->count && kept[near])
            kept[near] = 0, kept[usual] = 1;
    }
    free(items);
}

void facets_thin(Facets *facets, const Factor *factor, size_t most)
{
    size_t present, *kept = count_levels(facets, factor, &present);
    if (present > most) {
        size_t seen = 0, shown = 0;
        for (size_t level = 0; level < factor->count; level++) {
            kept[level] =
                kept[level] && seen++ == (shown * (present - 1) + most / 2 - 1) / (most - 1);
            shown += kept[level];
        }
        keep_usual(facets, factor, kept);
        keep_levels(facets, factor, kept);
        text_printf(&facets->omitted, "%s%zu of the %zu values of %s",
                    facets->omitted.size ? ", " : "", shown, present, factor->label);
    }
    free(kept);
}

/* At the level that keeps the most items; among those, the nearest to the usual one. */
static void hold(Facets *facets, const Factor *factor)
{
    size_t present, *items = count_levels(facets, factor, &present);
    size_t usual = usual_level(facets, factor), best = usual;
    for (size_t level = 0; level < factor->count; level++)
        if (items[level] > items[best] ||
            (items[level] == items[best] &&
             labs((long)(level - usual)) < labs((long)(best - usual))))
            best = level;
    free(items);
    facets_only(facets, factor, best);
    text_printf(&facets->omitted, "%s%s", facets->omitted.size ? ", " : "",
                factor->level[best].phrase);
}

/* How many panels there would be if the factor split them too; with `apply`, it does. */
static size_t divide(Facets *facets, const Factor *factor, bool apply)
{
    size_t levels = factor->count + 1, cells = facets->panels * levels, panels = 0;
    size_t *number = memory_new(cells, sizeof *number);
    for (size_t i = 0; i < facets->count; i++)
        number[facets->item[i].panel * levels + level_at(facets, factor, i)] = 1;
    for (size_t i = 0; i < cells; i++)
        number[i] = number[i] ? panels++ : 0;
    for (size_t i = 0; apply && i < facets->count; i++)
        facets->item[i].panel =
            number[facets->item[i].panel * levels + level_at(facets, factor, i)];
    free(number);
    return panels;
}

void facets_split(Facets *facets, uint32_t used, size_t most)
{
    for (size_t i = 0; i < facets->results->factor_count && facets->count > 0; i++) {
        const Factor *factor = &facets->results->factor[i];
        if (used >> i & 1 || factor->count == 1)
            continue;
        bool fits = divide(facets, factor, false) <= most,
             held = !fits && most / facets->panels < 3;
        if (held)
            hold(facets, factor);
        else if (!fits)
            facets_thin(facets, factor, most / facets->panels / 3 * 3);
        facets->split |= (uint32_t)!held << i;
        facets->panels = divide(facets, factor, true);
    }
}

static int compare_items(const void *left, const void *right)
{
    const FacetItem *a = left, *b = right;
    if (a->panel != b->panel)
        return a->panel < b->panel ? -1 : 1;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

void facets_sort(Facets *facets, const Factor *series, const Factor *x)
{
    for (size_t i = 0; i < facets->count; i++) {
        facets->item[i].series = level_at(facets, series, i);
        facets->item[i].x = x ? level_at(facets, x, i) : 0;
    }
    qsort(facets->item, facets->count, sizeof *facets->item, compare_items);
}

size_t facets_panel_end(const Facets *facets, size_t at)
{
    size_t end = at;
    while (end < facets->count && facets->item[end].panel == facets->item[at].panel)
        end++;
    return end;
}

size_t facets_series_end(const Facets *facets, size_t at)
{
    size_t end = at;
    while (end < facets->count && facets->item[end].panel == facets->item[at].panel &&
           facets->item[end].series == facets->item[at].series)
        end++;
    return end;
}

bool facets_has_line(const Facets *facets)
{
    for (size_t at = 0; at < facets->count; at++)
        if (facets_series_end(facets, at) > at + 1)
            return true;
    return false;
}

char *facets_title(const Facets *facets, size_t at)
{
    Text title = {0};
    factors_add_levels(&title, facets->results, facets->item[at].row, ~facets->split);
    return title.bytes;
}

void facets_add_omitted(Text *text, const Facets *facets)
{
    if (facets->omitted.size)
        text_printf(text, " Shown for %s.", facets->omitted.bytes);
}

/* Whether some variant is more than a preset. */
static bool has_own_variants(const Results *results)
{
    const Factor *variants = results->factor;
    for (size_t i = 0; variants->rule == FACTOR_VARIANT && i < variants->count; i++)
        if (!game_preset(results->game, variants->level[i].tick))
            return true;
    return false;
}

const Factor *facets_series_factor(const Results *results, const Factor *x)
{
    const Factor *strategy = factors_strategy(results);
    if (strategy->count > 1 && x != strategy)
        return strategy;
    for (size_t i = results->factor_count; i-- > 0;)
        if (&results->factor[i] != x && results->factor[i].rule >= 0)
            return &results->factor[i];
    return x != results->factor && (x == strategy || has_own_variants(results)) ? results->factor
                                                                                : strategy;
}
