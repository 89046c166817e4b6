#include "sim/view/report/page.h"

#include "sim/view/chart/caption.h"
#include "sim/view/chart/gnuplot.h"
#include "sim/view/report/findings.h"
#include "sim/view/report/html.h"
#include "sim/view/report/svg.h"
#include "sim/view/report/tables.h"
#include "strategies/asset.h"

static void add_charts(Text *html, const Results *results, Pictures pictures)
{
    text_add(html, "<section id=\"charts\">\n<h2>Charts</h2>\n");
    if (!pictures.charts)
        html_add_element(
            html, "p",
            "There are no charts, because gnuplot was not found. To get them, " GNUPLOT_ADVICE
            ", and make the report again.");
    for (size_t i = 0; pictures.charts && i < pictures.charts->count; i++) {
        const Chart *chart = &pictures.charts->chart[i];
        text_printf(html,
                    "<picture id=\"%s\" style=\"max-width: %dpx\">\n"
                    "<source media=\"screen and (max-width: 520px)\" srcset=\"",
                    chart->name, chart->options->width ? chart->options->width : 800);
        svg_add_address(html, pictures.narrow[i].bytes);
        text_add(html, "\">\n<img alt=\"");
        html_add_text(html, chart->title.bytes);
        text_add(html, "\" src=\"");
        svg_add_address(html, pictures.wide[i].bytes);
        text_add(html, "\">\n</picture>\n");
    }
    if (pictures.charts && !results->suite)
        text_add(html,
                 "<p class=\"hint\">For other charts, give <code>--metric</code>, <code>--x</code> "
                 "or <code>--only</code>; <code>tilesim chart</code> draws them all.</p>\n");
    text_add(html, "</section>\n");
}

static void add_origin(Text *html, const Results *results)
{
    text_add(html, "<section id=\"command\">\n<h2>The command</h2>\n");
    if (results->command && *results->command) {
        html_add_element(html, "pre", results->command);
        text_add(html, "<p>Played by tilesim ");
        html_add_text(html, results->version);
        text_add(html, ".</p>\n");
    } else {
        html_add_element(html, "p",
                         "It is not known: the run file (NAME.run.json) of these results "
                         "does not lie beside them.");
    }
    if (results->notes.size)
        html_add_element(html, "pre", results->notes.bytes);
    text_add(html, "</section>\n");
}

static void add_head(Text *html, const Results *results, const char *source, const char *title)
{
    Text words = {0};
    if (title)
        text_add(&words, title);
    else
        text_printf(&words, "%s: %s",
                    results->suite        ? "Benchmark"
                    : results->pair_count ? "Comparison"
                                          : "Balance report",
                    source);
    text_add(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta name=\"generator\" content=\"tilesim " TILESIM_VERSION "\">\n");
    html_add_element(html, "title", words.bytes);
    text_printf(html, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                asset_find("sim/view/web/report.css")->bytes);
    html_add_element(html, "h1", words.bytes);
    text_clear(&words);
    caption_add(&words, results);
    html_add_element(html, "p", words.bytes);
    text_printf(html,
                "<nav>%s<a href=\"#charts\">Charts</a> %s%s<a href=\"#command\">Command</a></nav>\n"
                "</header>\n",
                results->suite        ? "<a href=\"#scores\">Scores</a> "
                : results->pair_count ? "<a href=\"#pairs\">Verdicts</a> "
                                      : "",
                results->count ? "<a href=\"#findings\">Findings</a> " : "",
                results->count || results->suite ? "<a href=\"#table\">Table</a> " : "");
    text_free(&words);
}

void page_write(Text *html, const Results *results, const char *source, const char *title,
                Pictures pictures)
{
    add_head(html, results, source, title);
    text_add(html, "<main>\n");
    if (results->pair_count)
        tables_add_pairs(html, results);
    if (results->suite)
        tables_add_scores(html, results);
    add_charts(html, results, pictures);
    if (results->suite)
        tables_add_tasks(html, results);
    if (results->count) {
        findings_add(html, results);
        tables_add_rows(html, results);
    }
    add_origin(html, results);
    text_printf(html, "</main>\n<script>\n%s</script>\n</body>\n</html>\n",
                asset_find("sim/view/web/report.js")->bytes);
}
