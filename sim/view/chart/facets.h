/* Chooses the rows that one chart shows, and sorts them into panels and series. */
#pragma once

#include "sim/view/chart/metric.h"

enum { MOST_PANELS = 12, MOST_SERIES = 16 };

/* Shades of one ramp are harder to tell apart than colours. */
static inline size_t facets_most_series(const Factor *series)
{
    return series->ordered ? MOST_SERIES / 2 : MOST_SERIES;
}

typedef struct {
    const Summary *row;
    size_t panel;
    size_t series, x; /* levels of their factors */
} FacetItem;

typedef struct {
    const Results *results;
    FacetItem *item;
    size_t count;
    size_t panels;
    uint32_t split; /* the factors that tell panels apart */
    Text omitted;   /* what had to be left out, in words */
} Facets;

/* Every combination that `wanted` accepts, or with NULL all of them, in one panel. Call
 * facets_free. */
Facets facets_start(const Results *results, bool (*wanted)(const Summary *, Metric), Metric metric);
void facets_free(Facets *facets);

/* For facets_start: it has a figure for the metric. */
bool facets_has_figure(const Summary *row, Metric metric);

/* Keeps `most` levels, evenly spread from the first to the last, and the rule's usual one among
 * them. */
void facets_thin(Facets *facets, const Factor *factor, size_t most);
void facets_only(Facets *facets, const Factor *factor, size_t level);

/* Drops the variants that swept other rules, but not this factor. */
void facets_along(Facets *facets, const Factor *factor);

/* Makes panels of the factors that are not in the mask `used`. Where that gives more than `most`,
 * it thins a factor, or holds it at one level. */
void facets_split(Facets *facets, uint32_t used, size_t most);

/* By panel, then series, then x. `x` may be NULL. */
void facets_sort(Facets *facets, const Factor *series, const Factor *x);

/* Where the panel, or the series within a panel, that holds item `at` ends. */
size_t facets_panel_end(const Facets *facets, size_t at);
size_t facets_series_end(const Facets *facets, size_t at);

/* Whether some series has two items. */
bool facets_has_line(const Facets *facets);

/* The name of the panel that holds item `at`. Use free. */
char *facets_title(const Facets *facets, size_t at);

/* Adds a sentence if anything was left out. */
void facets_add_omitted(Text *text, const Facets *facets);

/* What the lines of a chart stand for: the strategies, or if there is but one, a rule other than
 * `x`. Failing that, the variants, if the user made them; presets are left to the panels. */
const Factor *facets_series_factor(const Results *results, const Factor *x);
