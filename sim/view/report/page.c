#include "sim/view/report/page.h"

#include <string.h>

#include "sim/view/chart/caption.h"
#include "sim/view/chart/gnuplot.h"
#include "sim/view/report/html.h"
#include "sim/view/report/sections.h"
#include "sim/view/report/svg.h"
#include "strategies/asset.h"

static void add_charts(Text *html, const Results *results, const Charts *wide, const Charts *narrow)
{
    text_add(html, "<section id=\"charts\">\n<h2>Charts</h2>\n");
    if (!wide)
        html_add_element(
            html, "p",
            "There are no charts, because gnuplot was not found. To get them, " GNUPLOT_ADVICE
            ", and make the report again.");
    for (size_t i = 0; wide && i < wide->count; i++) {
        const Chart *chart = &wide->chart[i];
        bool heat = strcmp(chart->script, "heat") == 0;
        text_printf(html,
                    "<picture id=\"%s\" class=\"%s\" style=\"max-width: %dpx\">\n"
                    "<source media=\"screen and (max-width: 520px)\" srcset=\"",
                    chart->name, chart->script,
                    chart->options->width ? chart->options->width : 800);
        svg_add_address(html, narrow->chart[i].picture.bytes, heat);
        text_add(html, "\">\n<img alt=\"");
        html_add_text(html, chart->title.bytes);
        text_add(html, "\" src=\"");
        svg_add_address(html, chart->picture.bytes, heat);
        text_add(html, "\">\n</picture>\n");
    }
    if (wide && results->count)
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
                    results->suite          ? "Benchmark"
                    : results->pair_count   ? "Comparison"
                    : results->levels.count ? "Levels"
                                            : "Balance report",
                    source);
    text_add(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta name=\"generator\" content=\"tilesim " TILESIM_VERSION "\">\n");
    html_add_element(html, "title", words.bytes);
    text_printf(html, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                asset_find("sim/view/web/report.css")->bytes);
    html_take_element(html, "h1", &words);
    caption_add(&words, results);
    html_take_element(html, "p", &words);
}

/* Adds a link to each section of the body. */
static void add_links(Text *html, const char *body)
{
    static const char start[] = "<section id=\"";
    text_add(html, "<nav>");
    for (const char *at = body; (at = strstr(at, start));) {
        at += strlen(start);
        int size = (int)strcspn(at, "\"");
        const char *heading = strstr(at, "<h2>") + strlen("<h2>");
        text_printf(html, "<a href=\"#%.*s\">%.*s</a> ", size, at, (int)strcspn(heading, "<"),
                    heading);
    }
    text_add(html, "</nav>\n");
}

static void add_body(Text *html, const Results *results, const Band *band, const Charts *wide,
                     const Charts *narrow)
{
    bool tuned = results->each && metric_of_target(results) < METRICS;
    if (results->pair_count)
        tables_add_pairs(html, results);
    if (results->suite)
        tables_add_scores(html, results);
    if (tuned)
        tuning_add_verdict(html, results);
    add_charts(html, results, wide, narrow);
    if (results->suite) {
        tables_add_tasks(html, results);
    } else if (results->levels.count) {
        gallery_add_pictures(html, results);
        gallery_add_table(html, results);
    } else if (tuned) {
        tuning_add_table(html, results);
    } else if (results->count) {
        findings_add(html, results, band);
        tables_add_rows(html, results, band);
    }
    /* `tune` and `levels` leave no run file. */
    if (results->command || results->notes.size || !(results->ranked || results->levels.count))
        add_origin(html, results);
}

void page_write(Text *html, const Results *results, const char *source, const ChartOptions *options,
                const Charts *wide, const Charts *narrow)
{
    Text body = {0};
    add_body(&body, results, &options->band, wide, narrow);
    add_head(html, results, source, options->title);
    add_links(html, body.bytes);
    text_printf(html, "</header>\n<main>\n%s</main>\n<script>\n%s</script>\n</body>\n</html>\n",
                body.bytes, asset_find("sim/view/web/report.js")->bytes);
    text_free(&body);
}
