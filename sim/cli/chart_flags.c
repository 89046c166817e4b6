#include "sim/cli/chart_flags.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/flag_value.h"
#include "sim/results/filter.h"

enum { SMALLEST_SIDE = 200, LARGEST_SIDE = 10000, LONGEST_TITLE = 300 };

const Flag chart_flags[] = {
    {"metric", "LIST", "what to draw, such as score, median, moves or lifetime", 0},
    {"x", "NAME", "the swept flag, or strategy parameter, for the horizontal axis", 0},
    {"only", "NAME=VALUES", "keep only such rows, as in size=7..9 or strategy=bfs; may be repeated",
     0},
    {"title", "TEXT", "the heading", 0},
    {"size", "WxH", "of each chart in pixels, or its width alone", 0},
    {0},
};

static bool read_metric(const char *name, uint32_t *mask, Error *error)
{
    const char *names[METRICS + 1] = {0};
    for (Metric metric = 0; metric < METRICS; metric++) {
        names[metric] = metrics[metric].name;
        if (csv_same_name(name, names[metric]) || csv_same_name(name, metrics[metric].column)) {
            *mask |= UINT32_C(1) << metric;
            return true;
        }
    }
    int none;
    return flag_choice("metric", name, names, &none, error); /* which fails, and lists them */
}

static bool read_metrics(const Args *args, uint32_t *mask, Error *error)
{
    bool ok = true;
    for (const Argument *list = NULL; ok && (list = args_next(args, "metric", list));) {
        char *copy = memory_printf("%s", list->value);
        for (char *rest = copy; ok && rest;)
            ok = read_metric(strsep(&rest, ","), mask, error);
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
        return FAIL(error, "%s takes one FILE.csv, from sweep, compare, tune or suite",
                    args->command->name);
    if (options->title && strlen(options->title) > LONGEST_TITLE)
        return FAIL(error, "--title is longer than the limit of %d bytes", LONGEST_TITLE);
    if (!read_metrics(args, &options->metrics, error) ||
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
    return charts_check(results, options, error);
}
