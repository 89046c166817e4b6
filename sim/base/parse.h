/* Numbers and names as users type them. Each parser takes all of its text or fails. */
#pragma once

#include "engine/param.h"
#include "sim/base/text.h"

/* An exact whole number: 1000000, 3.0, 1e6, 1M, 2.5k, 3G. */
bool parse_count(const char *text, uint64_t *value);

/* A finite decimal number. */
bool parse_real(const char *text, double *value);

/* "2%" gives 0.02. */
bool parse_percent(const char *text, double *value);

/* The index among `choices`, which ends with NULL, or -1. */
int parse_choice(const char *text, const char *const *choices);

/* Cuts the next item off a list, without its leading spaces, and sets *rest to NULL after the last.
 * A comma inside brackets belongs to the item. */
char *parse_next_item(char **rest);

/* Adds "a, b or c". */
void parse_list_choices(Text *text, const char *const *choices);

/* The name that `text` is probably a slip for, or NULL. */
const char *parse_nearest(const char *text, const char *const *names);

/* Adds what the parameter accepts: "2..32", "path or free". */
void parse_describe(Text *text, const Param *param);

/* Adds a value as it would be typed. */
void parse_add_value(Text *text, const Param *param, double value);

/* The place of the parameter with this name, or -1. `params` may be NULL. */
int parse_param_index(const Param *params, const char *name);

/* Cuts these characters off the end of the text. Returns the text. */
char *parse_trim_end(char *text, const char *marks);

/* Reads LOW..HIGH with `parse`. In 20..40% the one sign serves both ends. */
bool parse_range(const char *text, bool (*parse)(const char *, double *), double *low,
                 double *high);
