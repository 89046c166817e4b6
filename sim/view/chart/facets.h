/* Chooses the rows that one chart shows, and sorts them into panels and series. */
#pragma once

#include "sim/view/chart/metric.h"

enum { MOST_PANELS = 12, MOST_SERIES = 16 };

typedef struct {
    const Summary *row;
    size_t panel;
    size_t series, x; /* levels of their factors */
    bool starts_panel, starts_series;
} FacetItem;

typedef struct {
    const Results *results;
    FacetItem *item;
    size_t count;
    size_t panels;
    uint32_t split; /* the factors that tell panels apart */
    Text omitted;   /* a sentence on what had to be left out, if anything was */
} Facets;

/* Every combination that `wanted` accepts, or with NULL all of them, in one panel. Call
 * facets_free. */
Facets facets_start(const Results *results, bool (*wanted)(const Summary *, Metric), Metric metric);
void facets_free(Facets *facets);

/* For facets_start: it has a figure for the metric. */
bool facets_has_figure(const Summary *row, Metric metric);

/* Keeps as many of the factor's levels as a panel can have series; or only one level. */
void facets_thin(Facets *facets, const Factor *series);
void facets_only(Facets *facets, const Factor *factor, size_t level);

/* Drops the variants that swept other rules, but not this factor. */
void facets_along(Facets *facets, const Factor *factor);

/* Makes panels of the factors that are not in the mask `used`. Where that gives more than `most`,
 * it thins a factor, or holds it at one level. Sorts by panel, series and `x`, which may be NULL.
 */
void facets_arrange(Facets *facets, const Factor *series, const Factor *x, uint32_t used,
                    size_t most);

/* Where the panel that starts with this item ends. */
const FacetItem *facets_panel_end(const Facets *facets, const FacetItem *first);

/* The name of the panel that holds the item. Use free. */
char *facets_title(const Facets *facets, const FacetItem *item);

/* What the lines of a chart stand for: the strategies, or if there is but one, a rule other than
 * `x`. Failing that, the variants, if the user made them; presets are left to the panels. */
const Factor *facets_series_factor(const Results *results, const Factor *x);
