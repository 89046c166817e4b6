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

/* Rows in which the rule is derived always stay. */
static void keep_levels(Facets *facets, const Factor *factor, const bool *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < facets->count; i++)
        if (kept[level_at(facets, factor, i)] || level_at(facets, factor, i) == factor->count)
            facets->item[count++] = facets->item[i];
    facets->count = count;
}

void facets_only(Facets *facets, const Factor *factor, size_t level)
{
    bool *kept = memory_new(factor->count + 1, sizeof *kept);
    kept[level] = true;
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

/* Lists the levels that some item has. Returns the place there of the rule's usual value, or else
 * of the middle one. */
static size_t list_levels(const Facets *facets, const Factor *factor, size_t *levels, size_t *count)
{
    Error unused;
    const Rules *first = &facets->item->row->key.rules;
    Rules usual = rules_from_preset(first->game, first->preset);
    rules_complete(&usual, &unused);
    const Rules **sample = memory_new(factor->count + 1, sizeof(const Rules *));
    for (size_t i = 0; i < facets->count; i++)
        sample[level_at(facets, factor, i)] = &facets->item[i].row->key.rules;
    size_t place = SIZE_MAX;
    for (size_t level = 0; level < factor->count; level++) {
        if (sample[level] && factor->rule >= 0 &&
            sample[level]->value[factor->rule] == usual.value[factor->rule])
            place = *count;
        if (sample[level])
            levels[(*count)++] = level;
    }
    free((void *)sample);
    return place != SIZE_MAX ? place : factor->ordered ? *count / 2 : 0;
}

/* Keeps `most` levels, evenly spread from the first to the last, and the rule's usual one among
 * them. */
static void thin(Facets *facets, const Factor *factor, size_t most)
{
    size_t *levels = memory_new(factor->count + 1, sizeof *levels), count = 0;
    size_t usual = facets->count ? list_levels(facets, factor, levels, &count) : 0;
    if (count > most) {
        bool *kept = memory_new(factor->count + 1, sizeof *kept);
        double step = (double)(count - 1) / fmax(1, (double)most - 1);
        /* The usual level takes the place of the nearest. */
        size_t nearest = most == 1           ? 0
                         : factor->rule >= 0 ? (size_t)lround((double)usual / step)
                                             : most;
        for (size_t i = 0; i < most; i++)
            kept[levels[i == nearest ? usual : (size_t)lround((double)i * step)]] = true;
        keep_levels(facets, factor, kept);
        text_add(&facets->omitted, facets->omitted.size ? ", " : " Shown for ");
        if (most == 1)
            text_add(&facets->omitted, factor->level[levels[usual]].phrase);
        else
            text_printf(&facets->omitted, "%zu of the %zu values of %s", most, count,
                        factor->label);
        free(kept);
    }
    free(levels);
}

/* Shades of one ramp are harder to tell apart than colours. */
void facets_thin(Facets *facets, const Factor *series)
{
    thin(facets, series, series->ordered ? MOST_SERIES / 2 : MOST_SERIES);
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

void facets_arrange(Facets *facets, const Factor *series, const Factor *x, uint32_t used,
                    size_t most)
{
    for (size_t i = 0; i < facets->results->factor_count && facets->count > 0; i++) {
        const Factor *factor = &facets->results->factor[i];
        if (used >> i & 1 || factor->count == 1)
            continue;
        bool fits = divide(facets, factor, false) <= most,
             held = !fits && most / facets->panels < 3;
        if (!fits)
            thin(facets, factor, held ? 1 : most / facets->panels / 3 * 3);
        facets->split |= (uint32_t)!held << i;
        facets->panels = divide(facets, factor, true);
    }
    text_add(&facets->omitted, facets->omitted.size ? "." : "");
    for (size_t i = 0; i < facets->count; i++) {
        facets->item[i].series = level_at(facets, series, i);
        facets->item[i].x = x ? level_at(facets, x, i) : 0;
    }
    qsort(facets->item, facets->count, sizeof *facets->item, compare_items);
    for (FacetItem *item = facets->item; item < facets->item + facets->count; item++) {
        item->starts_panel = item == facets->item || item->panel != item[-1].panel;
        item->starts_series = item->starts_panel || item->series != item[-1].series;
    }
}

const FacetItem *facets_panel_end(const Facets *facets, const FacetItem *first)
{
    const FacetItem *end = first + 1;
    while (end < facets->item + facets->count && !end->starts_panel)
        end++;
    return end;
}

char *facets_title(const Facets *facets, const FacetItem *item)
{
    Text title = {0};
    factors_add_levels(&title, facets->results, item->row, ~facets->split);
    return title.bytes;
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
