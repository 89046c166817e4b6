#include "sim/view/report/html.h"

#include <string.h>

#include "sim/base/unicode.h"

/* A list shows so many items until it is clicked. Beyond MOST_LISTED it only counts them. */
enum { LINES_SHOWN = 8, NAMES_SHOWN = 12, MOST_LISTED = 2000 };

void html_add_text(Text *html, const char *text)
{
    while (*text) {
        const char *start = text;
        if (unicode_next(&text) < 0)
            text_add(html, "\ufffd");
        else if (strchr("&<>\"'", *start))
            text_printf(html, "&#%d;", *start);
        else
            text_add_bytes(html, start, (size_t)(text - start));
    }
}

void html_add_element(Text *html, const char *tag, const char *text)
{
    text_printf(html, "<%s>", tag);
    html_add_text(html, text);
    text_printf(html, "</%s>\n", tag);
}

void html_take_element(Text *html, const char *tag, Text *text)
{
    html_add_element(html, tag, text_string(text));
    text_free(text);
}

static size_t most_shown(const HtmlList *list)
{
    return list->in_line ? NAMES_SHOWN : LINES_SHOWN;
}

Text *html_list_next(HtmlList *list)
{
    if (++list->count > MOST_LISTED)
        return NULL;
    Text *part = list->count > most_shown(list) ? &list->folded : &list->shown;
    if (part->size)
        text_add(part, list->in_line ? "; " : "</li>\n<li>");
    return part;
}

void html_list_add(HtmlList *list, Text *words)
{
    Text *part = html_list_next(list);
    if (part)
        html_add_text(part, text_string(words));
    text_free(words);
}

static void add_part(Text *html, const HtmlList *list, const Text *part)
{
    if (part->size)
        text_printf(html, list->in_line ? "%s" : "<ul>\n<li>%s</li>\n</ul>\n", part->bytes);
}

void html_add_list(Text *html, HtmlList *list)
{
    add_part(html, list, &list->shown);
    if (list->folded.size) {
        text_printf(html, "%s<details><summary>and %zu more</summary>\n", list->in_line ? "; " : "",
                    list->count - most_shown(list));
        add_part(html, list, &list->folded);
        if (list->count > MOST_LISTED)
            text_printf(html, " The last %zu are left out: choose rows with --only.",
                        list->count - MOST_LISTED);
        text_add(html, "</details>\n");
    }
    text_free(&list->shown);
    text_free(&list->folded);
}
