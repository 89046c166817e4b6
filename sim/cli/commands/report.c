/* tilesim report: findings, charts and tables on one page. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/output.h"
#include "sim/cli/chart_flags.h"
#include "sim/view/chart/gnuplot.h"
#include "sim/view/report/page.h"

/* Without gnuplot the page is still worth having; a gnuplot that fails is an error. */
static bool write_page(Text *html, const Results *results, ChartOptions options, const char *path,
                       Error *error)
{
    Charts wide = {results, .options = options};
    wide.options.title = NULL;
    wide.options.brief = true;
    Charts narrow = wide;
    narrow.options.phone = true;
    narrow.options.width = narrow.options.height = 0;
    charts_pick(&wide);
    charts_pick(&narrow);
    Drawn drawn = gnuplot_draw(&wide, "svg", error);
    if (drawn == GNUPLOT_DONE)
        drawn = gnuplot_draw(&narrow, "svg", error);
    if (drawn == GNUPLOT_MISSING)
        command_note("gnuplot was not found, so the report has no charts; " GNUPLOT_ADVICE);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    page_write(html, results, strcmp(path, "-") == 0 ? "standard input" : name, &options,
               drawn == GNUPLOT_DONE ? &wide : NULL, &narrow);
    charts_free(&wide);
    charts_free(&narrow);
    return drawn != GNUPLOT_FAILED;
}

static int report(Results *results, const Args *args, Error *error)
{
    ChartOptions options;
    if (!chart_flags_load(results, &options, args, error))
        return STATUS_USAGE;
    const char *source = args->operands[0], *target = args_value(args, "output");
    char *beside = target || strcmp(source, "-") == 0 ? NULL : output_sibling(source, ".html");
    Output output;
    Text html = {0};
    int status = STATUS_USAGE;
    if (output_open(&output, beside ? beside : target, error)) {
        bool ok = write_page(&html, results, options, source, error);
        if (ok)
            output_take(&output, &html);
        status = ok && output_commit(&output, error) ? STATUS_DONE : STATUS_FAILED;
    }
    if (status == STATUS_DONE && beside)
        command_note("wrote %s", beside);
    output_discard(&output);
    text_free(&html);
    free(beside);
    return status;
}

static int run(const Args *args, Error *error)
{
    Results results = {0};
    int status = report(&results, args, error);
    results_free(&results);
    return status;
}

static const Flag flags[] = {
    {"output", "FILE", "the page (default NAME.html, beside NAME.csv)", 'o'},
    {0},
};

const Command report_command = {
    .name = "report",
    .operands = "FILE.csv",
    .summary = "put findings, charts and a sortable table on one HTML page",
    .about =
        "Makes one self-contained page from the CSV of sweep, compare, tune, levels or suite: the\n"
        "few charts that answer the run, and a sortable table. Of a sweep it says which games "
        "never\n"
        "end, which are hopeless, where skill pays and where one step is a cliff. Of tune --each "
        "it\n"
        "shows each size's rules, before and after; of levels, each board.",
    .examples = "tilesim report sweep.csv -o sweep.html\n"
                "tilesim report sweep.csv --band moves=135..165",
    FLAG_TABLES(flags, chart_flags),
    .run = run,
};
