/* Reads JSON piece by piece, without building a tree, and writes its strings. */
#pragma once

#include <stdbool.h>

#include "sim/base/text.h"

/* Start with {start, start}, on text that ends with a NUL. At the first fault `broken` is set,
 * `at` stays there, and every read gives nothing. */
typedef struct {
    const char *start, *at;
    bool broken;
    bool fresh; /* an object or array has just been opened */
    int depth;
} Json;

/* `bracket` is { or [. */
void json_open(Json *json, char bracket);

/* Whether the open array has another item, or the open object another member. If not, closes it. */
bool json_item(Json *json);
bool json_member(Json *json, Text *name);

/* Replaces the text. */
void json_string(Json *json, Text *text);
double json_number(Json *json);
bool json_boolean(Json *json);
void json_skip(Json *json);

/* Checks that nothing follows. */
void json_end(Json *json);
size_t json_line(const Json *json);

/* A quoted JSON string that is also safe inside an HTML script element. */
void text_add_json(Text *text, const char *string);
