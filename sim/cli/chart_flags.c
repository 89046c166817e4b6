#include "sim/cli/chart_flags.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/flag_value.h"
#include "sim/results/filter.h"

enum { SMALLEST_SIDE = 200, LARGEST_SIDE = 10000, LONGEST_TITLE = 300 };

const Flag chart_flags[] = {
    {"metric", "LIST", "what to draw, such as score, median, moves, stages or lifetime", 0},
    {"x", "NAME", "the swept flag, or strategy parameter, for the horizontal axis", 0},
    {"only", "NAME=VALUES", "keep only such rows, as in size=7..9 or strategy=bfs; may be repeated",
     0},
    {"band", "LOW..HIGH",
     "shade this range; name its metric as in moves=135..165 or cleared=20%..40%", 0},
    {"title", "TEXT", "the heading", 0},
    {"size", "WxH", "of each chart in pixels, or its width alone", 0},
    {0},
};

static bool read_metric(const char *flag, const char *name, uint32_t *mask, Error *error)
{
    const char *names[METRICS + 1] = {0};
    for (Metric metric = 0; metric < METRICS; metric++)
        names[metric] = metrics[metric].name;
    int found = (int)metric_named(name);
    *mask |= UINT32_C(1) << found;
    return found < METRICS || flag_choice(flag, name, names, &found, error);
}

static bool read_band(const char *text, ChartOptions *options, Error *error)
{
    Band *band = &options->band;
    char *name = memory_printf("%.*s", (int)strcspn(text, "="), text);
    const char *range = strchr(text, '=') ? strchr(text, '=') + 1 : text;
    bool percent = strchr(range, '%') != NULL;
    bool ok = range == text || read_metric("band", name, &band->metrics, error);
    free(name);
    band->name = "band";
    if (!band->metrics)
        band->metrics = options->metrics ? options->metrics : percent ? 1U << METRIC_CLEARED : 0;
    if (ok && (!parse_range(range, percent ? parse_percent : parse_real, &band->low, &band->high) ||
               band->low >= band->high || band->low < -1e30 || band->high > 1e30))
        return FAIL(error,
                    "--band takes an upward range, such as 100..200, moves=135..165 or "
                    "cleared=20%%..40%%, not '%.80s'",
                    text);
    for (Metric metric = 0; ok && metric < METRICS; metric++)
        if (band->metrics >> metric & 1 &&
            (metrics[metric].share ? band->low < 0 || band->high > 1 : percent))
            return FAIL(error, "--band %.80s does not fit %s, which is %s", text,
                        metrics[metric].name,
                        metrics[metric].share ? "from 0% to 100%" : "no percentage");
    return ok;
}

static bool read_metrics(const Args *args, uint32_t *mask, Error *error)
{
    bool ok = true;
    for (const Argument *list = NULL; ok && (list = args_next(args, "metric", list));) {
        char *copy = memory_printf("%s", list->value);
        for (char *rest = copy; ok && rest;)
            ok = read_metric("metric", strsep(&rest, ","), mask, error);
        free(copy);
    }
    return ok;
}

static bool read_side(const char *text, int *side)
{
    uint64_t value;
    bool ok = parse_count(text, &value) && value >= SMALLEST_SIDE && value <= LARGEST_SIDE;
    *side = ok ? (int)value : 0;
    return ok;
}

static bool read_size(const char *text, ChartOptions *options, Error *error)
{
    char *copy = memory_printf("%s", text), *height = copy;
    bool ok = read_side(strsep(&height, "xX"), &options->width) &&
              (!height || read_side(height, &options->height));
    free(copy);
    return ok || FAIL(error,
                      "--size takes a picture's WxH or W in pixels, each %d..%d, not '%.80s'; "
                      "--only size=... chooses grid sizes",
                      SMALLEST_SIDE, LARGEST_SIDE, text);
}

bool chart_flags_load(Results *results, ChartOptions *options, const Args *args, Error *error)
{
    *options = (ChartOptions){.x = args_value(args, "x"), .title = args_value(args, "title")};
    if (args->operand_count != 1)
        return FAIL(error, "%s takes one FILE.csv, from sweep, compare, tune, levels or suite",
                    args->command->name);
    if (options->title && strlen(options->title) > LONGEST_TITLE)
        return FAIL(error, "--title is longer than the limit of %d bytes", LONGEST_TITLE);
    if (!read_metrics(args, &options->metrics, error) ||
        (args_value(args, "band") && !read_band(args_value(args, "band"), options, error)) ||
        (args_value(args, "size") && !read_size(args_value(args, "size"), options, error)) ||
        !results_load(results, args->operands[0], error))
        return false;
    for (const Argument *only = NULL; (only = args_next(args, "only", only));)
        if (!filter_apply(results, only->value, error))
            return FAIL(error, "--only %.100s: %s", only->value, error->text);
    if (!results_analyse(results, error))
        return false;
    for (const char *note = text_string(&results->notes); *note; note += strcspn(note, "\n") + 1)
        command_note("%.*s", (int)strcspn(note, "\n"), note);
    return charts_settle(results, options, error);
}
