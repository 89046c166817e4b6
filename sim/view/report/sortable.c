#include "sim/view/report/sortable.h"

#include <math.h>

#include "sim/base/number.h"
#include "sim/view/report/html.h"

/* Browsers grow slow beyond this. */
enum { MOST_ROWS = 5000 };

/* On a narrow screen the first cell shows the row's whole name, and the other keys are hidden. */
static void add_cell(Sortable *table, const char *name, const char *words, bool numeric,
                     double value)
{
    Text *html = table->html;
    text_add(&table->words, words);
    text_add(html, table->head ? "<th scope=\"col\"" : "<td");
    const char *role = table->key ? "key" : table->kept ? "kept" : "";
    if (!numeric || *role)
        text_printf(html, " class=\"%s%s\"", numeric ? "" : "words ", role);
    if (!table->head && numeric && !isnan(value))
        text_printf(html, " data-value=\"%.10g\"", fmax(-1e300, fmin(value, 1e300)));
    text_add(html, table->head ? "><button>" : ">");
    if (table->name.size) {
        text_add(html, "<span data-name=\"");
        html_add_text(html, table->head ? "combination" : table->name.bytes);
        text_add(html, "\"><span>");
    }
    html_add_text(html, table->head ? name : text_string(&table->words));
    text_add(html, table->name.size ? "</span></span>" : "");
    text_add(html, table->head ? "</button></th>" : "</td>");
    text_clear(&table->words);
    text_clear(&table->name);
}

void sortable_add_words(Sortable *table, const char *name, const char *words)
{
    add_cell(table, name, words, false, NAN);
}

void sortable_add_figure(Sortable *table, const char *name, const char *words, double value)
{
    add_cell(table, name, words, true, value);
}

void sortable_add_number(Sortable *table, const char *name, double value)
{
    add_cell(table, name, number_plain(value).text, true, value);
}

static void add_end(Text *words, double value, bool upper, bool share)
{
    value *= share ? 100 : 1;
    value = upper ? -number_round_down(-value) : number_round_down(value);
    text_printf(words, "%s%s", number_plain(value).text, share && !isnan(value) ? "%" : "");
}

void sortable_add_interval(Sortable *table, double low, double high, bool share)
{
    add_end(&table->words, isnan(low) ? high : low, isnan(low), share);
    if (isnan(low) != isnan(high) && !isinf(low) && !isinf(high)) {
        text_add(&table->words, isnan(high) ? " or more" : " or less");
    } else if (isfinite(low)) {
        text_add(&table->words, " to ");
        add_end(&table->words, high, true, share);
    }
    sortable_add_figure(table, "95% interval", "", isnan(low) ? high : low);
}

void sortable_add(Text *html, const Results *results, size_t count, AddRow *add_row, uint32_t shown)
{
    if (count > MOST_ROWS)
        text_printf(html, "<p>These are the first %d of %zu rows; the CSV file has them all.</p>\n",
                    MOST_ROWS, count);
    Sortable table = {html, .head = true};
    text_add(html, "<p class=\"hint\">Click the head of a column to sort by it. "
                   "<label hidden><input type=\"checkbox\"> Show all columns</label></p>\n"
                   "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
    add_row(&table, results, 0, shown);
    text_add(html, "</tr></thead>\n<tbody>\n");
    table.head = false;
    for (size_t number = 0; number < count && number < MOST_ROWS; number++) {
        text_add(html, "<tr>");
        add_row(&table, results, number, shown);
        text_add(html, "</tr>\n");
    }
    text_add(html, "</tbody>\n</table></div>\n</section>\n");
    text_free(&table.words);
    text_free(&table.name);
}
