/* The pieces of a page: text, elements, and lists that fold their tail away. */
#pragma once

#include <stdbool.h>

#include "sim/base/text.h"

/* Text for an element or a quoted attribute. */
void html_add_text(Text *html, const char *text);
void html_add_element(Text *html, const char *tag, const char *text);
/* The same, and frees the text. */
void html_take_element(Text *html, const char *tag, Text *text);

/* Start with {0} for the lines of a list, or with {.in_line = true} for names in a sentence. */
typedef struct {
    bool in_line;
    size_t count;
    Text shown, folded;
} HtmlList;

/* Counts one more item, and returns where to write its HTML; NULL once the list is too long. */
Text *html_list_next(HtmlList *list);

/* Adds an item of plain text, and frees that. */
void html_list_add(HtmlList *list, Text *words);

/* Adds the list, unless it is empty, and frees it. */
void html_add_list(Text *html, HtmlList *list);
