/* The figures of a summary's row that can be drawn, and the words for them. */
#pragma once

#include "sim/base/number.h"
#include "sim/results/load.h"

/* In the order of their charts. */
typedef enum {
    METRIC_LIFETIME,
    METRIC_STAGES,
    METRIC_TURNS,
    METRIC_MEDIAN,
    METRIC_P10,
    METRIC_P90,
    METRIC_PER_DEATH,
    METRIC_MOVES,
    METRIC_LEFT,
    METRIC_CLEARED,
    METRIC_SCORE,
    METRIC_FULLNESS, /* this and the rest come from --explain */
    METRIC_LEGAL_MOVES,
    METRIC_SPAWN_CLEARS,
    METRICS,
} Metric;

typedef struct {
    const char *name;   /* for --metric, and how the names of its charts start */
    const char *column; /* which --metric takes too */
    const char *title, *axis;
    const char *unit; /* follows a figure: " turns" */
    size_t offset;    /* in Summary */
    bool has_interval, share;
    bool grows;    /* a longer game gives more, so the cap makes it a lower bound */
    bool of_turns; /* it is a length of game, which the floor and the cap bound */
} MetricInfo;

extern const MetricInfo metrics[METRICS];

/* How a figure is known. The gnuplot scripts use these numbers. */
typedef enum {
    KIND_PLAYED,    /* from games that all ended */
    KIND_AT_LEAST,  /* the value is a lower bound */
    KIND_SPLITTING, /* a rare-event estimate */
    KIND_NEVER,     /* the game is proved endless, and the value is infinite */
    KINDS,
} FigureKind;

/* A range of figures that charts shade. */
typedef struct {
    const char *name; /* "band" or "target"; NULL for none */
    uint32_t metrics; /* a bit for each Metric that it is about */
    double low, high;
} Band;

/* The mean of the measure. */
Metric metric_of(Measure measure);

/* The metric of this name or column, or METRICS. */
Metric metric_named(const char *name);

/* What `tune` aimed at, or METRICS. */
Metric metric_of_target(const Results *results);

/* The mean, but the lifetime in place of the turns where the run has lifetimes. */
Metric metric_best_of(const Results *results, Measure measure);

/* What says most about the run: what a band is about, or what was compared, or the game's. */
Metric metric_leading(const Results *results, const Band *band);

const char *metric_title(const Game *game, Metric metric);

/* Its value is NaN where the row has no such figure. */
Estimate metric_figure(const Summary *row, Metric metric);
FigureKind metric_kind(const Summary *row, Metric metric);
/* A lower bound is never in it. */
bool metric_in_band(const Summary *row, Metric metric, const Band *band);
bool metric_is_known(const Results *results, Metric metric);

/* "26.2", "12.5%" or "∞", after "at least" or "about" where that is due; or after ≥ and ≈. */
Brief metric_words(const Summary *row, Metric metric, bool signs);

/* The same for any value of the metric. */
Brief metric_value(Metric metric, double value, FigureKind kind, bool signs);

/* "135 to 165 moves". */
Brief metric_range(Metric metric, double low, double high);
