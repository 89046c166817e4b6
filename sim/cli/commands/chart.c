/* tilesim chart: draws the charts that suit a run. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/memory.h"
#include "sim/base/checksum.h"
#include "sim/base/input.h"
#include "sim/base/output.h"
#include "sim/cli/chart_flags.h"
#include "sim/view/chart/gnuplot.h"

enum { SCRIPT_LIMIT_MB = 64 };

static const char *const formats[] = {"png", "svg", "pdf", NULL};

/* With its parents, as mkdir -p does. */
static bool make_folder(const char *path, Error *error)
{
    char *copy = memory_printf("%s/", path);
    int code = 0;
    for (char *slash = copy; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(copy, 0777) != 0 && !code)
            code = errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    struct stat status;
    bool made = *path && stat(copy, &status) == 0;
    free(copy);
    return made ||
           FAIL(error, "cannot make the folder %s: %s", path, strerror(code ? code : errno));
}

static char *path_of(const char *folder, const Chart *chart, const char *ending)
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return memory_printf("%s%s%s.%s", folder, slash, chart->name, ending);
}

static bool save(const char *folder, const Chart *chart, const char *ending, const Text *text,
                 Error *error)
{
    char *path = path_of(folder, chart, ending);
    bool saved = output_save(path, text->bytes, text->size, error);
    free(path);
    return saved;
}

/* In nanoseconds. */
static int64_t changed_at(const struct stat *status)
{
#ifdef __APPLE__
    struct timespec time = status->st_mtimespec;
#else
    struct timespec time = status->st_mtim;
#endif
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

#define SEAL "# tilesim replaces this file only while it has the checksum "

/* Adds the line that ends a script, from which a later run sees that it was not edited. */
static void add_seal(Text *script)
{
    Checksum sum = {0};
    checksum_add(&sum, text_string(script), script->size);
    text_printf(script, SEAL "%016" PRIx64 "\n", checksum_value(&sum));
}

/* A script of release 1.1 has no seal. It was written just before its data. */
static bool is_edited(const char *folder, const Chart *chart)
{
    char *path = path_of(folder, chart, "gp"), *data = path_of(folder, chart, "dat");
    struct stat own, of_data;
    Text found = {0}, sealed = {0};
    Error unused;
    bool edited = stat(path, &own) == 0;
    if (edited && S_ISREG(own.st_mode) && input_read_own(path, SCRIPT_LIMIT_MB, &found, &unused)) {
        const char *seal = strstr(text_string(&found), SEAL);
        text_add_bytes(&sealed, text_string(&found), seal ? (size_t)(seal - found.bytes) : 0);
        add_seal(&sealed);
        edited = seal ? strcmp(sealed.bytes, found.bytes) != 0
                      : stat(data, &of_data) != 0 || changed_at(&own) > changed_at(&of_data);
    }
    text_free(&found);
    text_free(&sealed);
    free(path);
    free(data);
    return edited;
}

/* An edited script keeps its data and its picture, and the new chart takes another name. */
static void spare_edits(Chart *chart, const char *folder)
{
    char *name = chart->name;
    for (int copy = 1; is_edited(folder, chart); copy++) {
        free(copy > 1 ? chart->name : NULL);
        chart->name = memory_printf(copy > 1 ? "%s.new%d" : "%s.new", name, copy);
    }
    if (chart->name == name)
        return;
    command_note("%s.gp was edited, so it stays with its data and picture; the new chart is %s",
                 name, chart->name);
    free(name);
}

static bool save_scripts(Charts *charts, const char *folder, const char *format, Error *error)
{
    bool ok = make_folder(folder, error);
    for (Chart *chart = charts->chart; ok && chart < charts->chart + charts->count; chart++) {
        Text script = {0};
        spare_edits(chart, folder);
        chart_script(chart, format, true, &script);
        add_seal(&script);
        ok = save(folder, chart, "gp", &script, error) &&
             save(folder, chart, "dat", &chart->data, error);
        text_free(&script);
    }
    return ok;
}

static bool save_pictures(Charts *charts, const char *folder, const char *format, Error *error)
{
    Drawn drawn = gnuplot_draw(charts, format, error);
    if (drawn == GNUPLOT_MISSING)
        return FAIL(error,
                    "gnuplot was not found, so %s has only the scripts and data; " GNUPLOT_ADVICE
                    ", then run this again",
                    folder);
    Text list = {0};
    bool ok = drawn == GNUPLOT_DONE;
    for (const Chart *chart = charts->chart; ok && chart < charts->chart + charts->count; chart++) {
        char *path = path_of(folder, chart, format);
        ok = output_save(path, chart->picture.bytes, chart->picture.size, error);
        text_printf(&list, "%s\n", path);
        free(path);
    }
    ok = ok && output_save(NULL, list.bytes, list.size, error);
    text_free(&list);
    return ok;
}

static int run(const Args *args, Error *error)
{
    int format = 0;
    const char *folder = args_value(args, "output") ? args_value(args, "output") : "charts";
    Results results = {0};
    Charts charts = {.results = &results};
    if (!args_choice(args, "format", formats, &format, error) ||
        !chart_flags_load(&results, &charts.options, args, error)) {
        results_free(&results);
        return STATUS_USAGE;
    }

    charts_pick(&charts);
    bool ok = save_scripts(&charts, folder, formats[format], error) &&
              save_pictures(&charts, folder, formats[format], error);
    charts_free(&charts);
    results_free(&results);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

static const Flag flags[] = {
    {"output", "DIR", "the folder for the charts, their scripts and data (default charts)", 'o'},
    {"format", "FORMAT", "png, svg or pdf (default png)", 0},
    {0},
};

const Command chart_command = {
    .name = "chart",
    .operands = "FILE.csv",
    .summary = "draw the charts that suit a run, with gnuplot",
    .about =
        "Draws the charts that suit the CSV of sweep, compare, tune, levels or suite, and prints\n"
        "their paths. It also uses the survival, explain and run files that lie beside FILE.csv.\n"
        "A script NAME.gp that you have edited stays as it is; its new chart is then NAME.new.",
    .examples = "tilesim chart sweep.csv -o charts\n"
                "tilesim chart sweep.csv -o figures --format pdf\n"
                "tilesim chart sweep.csv --band moves=135..165\n"
                "tilesim chart sweep.csv --metric score --only strategy=bfs --title 'My game'",
    FLAG_TABLES(flags, chart_flags),
    .run = run,
};
