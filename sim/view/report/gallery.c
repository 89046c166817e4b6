#include <math.h>

#include "sim/view/game/glyphs.h"
#include "sim/view/report/html.h"
#include "sim/view/report/sections.h"
#include "sim/view/report/sortable.h"

/* Each cell is an element, and browsers grow slow beyond so many. */
enum { MOST_CELLS_SHOWN = 250000 };

static void add_name(Text *text, const LevelRow *row)
{
    if (isnan(row->level))
        text_printf(text, "Board %s", row->name);
    else
        text_printf(text, "Level %.0f", row->level);
}

static void add_picture(Text *html, const Results *results, const LevelRow *row,
                        const Glyphs *glyphs)
{
    Metric metric = metric_named(results->levels.figure);
    bool outside = csv_same_name(row->in_band, "no");
    Text words = {0};
    add_name(&words, row);
    text_printf(html, "<figure%s>\n<figcaption>", outside ? " class=\"outside\"" : "");
    html_take_element(html, "b", &words);
    text_printf(html,
                "%s%s<br>%.0f×%.0f, %.0f %s%s</figcaption>\n"
                "<div class=\"board\" style=\"--columns: %.0f; --side: %.0f\">",
                metric_value(metric, row->figure.value, KIND_PLAYED, false).text,
                metrics[metric].unit, row->width, row->height, row->symbols,
                factors_rule_word(results->game, RULE_SYMBOLS), outside ? "; not in the band" : "",
                row->width, fmax(row->width, row->height));
    for (size_t i = 0; i < (size_t)(row->width * row->height); i++)
        if (row->cells[i] == EMPTY)
            text_add(html, "<i></i>");
        else
            text_printf(html, "<i class=\"s%d\">%s</i>", row->cells[i],
                        glyphs->of[row->cells[i]].text);
    text_add(html, "</div>\n");
    if (*row->solution) {
        text_add(html, "<details><summary>A solution</summary>");
        html_add_element(html, "code", row->solution);
        text_add(html, "</details>\n");
    }
    text_add(html, "</figure>\n");
}

void gallery_add_pictures(Text *html, const Results *results)
{
    const LevelRows *levels = &results->levels;
    Glyphs glyphs = glyphs_first(MAX_SYMBOLS);
    text_add(html, "<section id=\"boards\">\n<h2>The boards</h2>\n<style>\n");
    for (int i = 0; i < MAX_SYMBOLS; i++)
        text_printf(html, ".s%d { background: #%06x; color: %s; }\n", i,
                    (unsigned)glyph_rgb(&glyphs.of[i]),
                    glyph_is_dark(&glyphs.of[i]) ? "#fff" : "#000");
    text_add(html, "</style>\n<div class=\"boards\">\n");
    size_t shown = 0, stored = 0;
    double cells = 0;
    /* Those in the band come first. */
    for (int outside = 0; outside < 2; outside++)
        for (const LevelRow *row = levels->row; row < levels->row + levels->count; row++) {
            if (!row->cells || (isnan(row->level) && csv_same_name(row->in_band, "no")) != outside)
                continue;
            stored++;
            cells += row->width * row->height;
            if (cells <= MOST_CELLS_SHOWN) {
                add_picture(html, results, row, &glyphs);
                shown++;
            }
        }
    text_add(html, "</div>\n");
    if (stored == 0)
        text_add(html, "<p>This file does not hold the boards: it has no column board_id.</p>\n");
    else if (shown < levels->count)
        text_printf(html, "<p>These are %zu of the %zu boards.</p>\n", shown, levels->count);
    text_add(html, "</section>\n");
}

static void add_row(Sortable *table, const Results *results, size_t number, uint32_t unused)
{
    (void)unused;
    const LevelRow *row = &results->levels.row[number];
    Metric metric = metric_named(results->levels.figure);
    add_name(&table->words, row);
    sortable_add_words(table, "board", "");
    sortable_add_figure(table, metrics[metric].name,
                        metric_value(metric, row->figure.value, KIND_PLAYED, true).text,
                        row->figure.value);
    sortable_add_interval(table, row->figure.low, row->figure.high, metrics[metric].share);
    if (!isnan(results->levels.row->goal))
        sortable_add_figure(table, "even slope",
                            metric_value(metric, row->goal, KIND_PLAYED, true).text, row->goal);
    else if (*results->levels.row->in_band)
        sortable_add_words(table, "in band", row->in_band);
    text_printf(&table->words, "%.0f×%.0f", row->width, row->height);
    sortable_add_figure(table, "size", "", row->width * row->height);
    sortable_add_number(table, factors_rule_word(results->game, RULE_SYMBOLS), row->symbols);
    sortable_add_number(table, "games", row->games);
}

void gallery_add_table(Text *html, const Results *results)
{
    text_add(html, "<section id=\"table\">\n<h2>Every board</h2>\n");
    sortable_add(html, results, results->levels.count, add_row, 0);
}
