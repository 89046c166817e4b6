#include "sim/run/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/index.h"
#include "sim/run/interned.h"

/* Rounded to the 15 digits that name it in a CSV, so that the name plays the same games again. */
static double as_written(double value)
{
    char written[32];
    snprintf(written, sizeof written, "%.15g", value);
    return strtod(written, NULL);
}

static bool read_number(const char *text, const Param *param, double *value)
{
    uint64_t count = 0;
    if (param->kind == PARAM_REAL) {
        bool ok = parse_real(text, value) || parse_percent(text, value);
        *value = as_written(*value);
        return ok;
    }
    bool negative = *text == '-', ok = parse_count(text + negative, &count);
    *value = negative ? 0 - (double)count : (double)count;
    return ok;
}

static bool read_one(const char *text, const Param *param, double *value)
{
    if (param->kind == PARAM_CHOICE)
        return (*value = parse_choice(text, param->choices)) >= 0;
    return read_number(text, param, value) && param_accepts(param, *value);
}

void values_add(Values *values, double value)
{
    values->value = memory_grow(values->value, &values->room, values->count + 1, sizeof value);
    values->value[values->count++] = value;
}

/* Cuts the text at the mark, and returns what follows it, or NULL. */
static char *cut(char *text, const char *mark)
{
    char *at = strstr(text, mark);
    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(mark);
}

/* Each reader returns NULL, or what is wrong beyond the kind of value ("" for nothing more). */
typedef const char *ItemReader(char *item, const Param *param, Values *values);

static const char *read_range(char *item, const Param *param, Values *values)
{
    char *high_text = param->kind == PARAM_CHOICE ? NULL : cut(item, "..");
    char *step_text = high_text ? cut(high_text, ":") : NULL;
    double low, high, step = 1;
    if (!read_one(item, param, &low) || !read_one(high_text ? high_text : item, param, &high))
        return "";
    if (high < low)
        return ": a range runs upward";
    if (step_text ? !read_number(step_text, param, &step) || step <= 0
                  : high > low && param->kind == PARAM_REAL)
        return ": the range needs a step above 0, as in LOW..HIGH:STEP";
    double steps = floor((high - low) / step + (param->kind == PARAM_REAL ? 1e-9 : 0));
    if (steps + (double)values->count >= MAX_COMBINATIONS)
        return ": that is past the limit of 1000000 combinations";
    for (int i = 0; i <= (int)steps; i++)
        values_add(values, param->kind == PARAM_REAL ? fmin(high, as_written(low + i * step))
                                                     : low + i * step);
    return NULL;
}

static const char *read_size(char *item, const Param *side, Values *values)
{
    char *height_text = cut(item, strchr(item, 'X') ? "X" : "x");
    if (height_text) {
        double width, height;
        if (!read_one(item, side, &width) || !read_one(height_text, side, &height))
            return "";
        values_add(values, size_value((int)width, (int)height));
        return NULL;
    }
    size_t first = values->count;
    const char *fault = read_range(item, side, values);
    for (size_t i = first; i < values->count; i++)
        values->value[i] = size_value((int)values->value[i], (int)values->value[i]);
    return fault;
}

static void drop_repeats(Values *values)
{
    Index seen = {0};
    for (size_t i = 0; i < values->count; i++) {
        double value = values->value[i];
        values->value[index_add(&seen, &value, sizeof value)] = value;
    }
    values->count = seen.count;
    index_free(&seen);
}

/* One list that is being read. */
typedef struct {
    const char *text, *label;
    const Param *param;
    ItemReader *read;
    const Game *game; /* NULL unless its items may be formulas for `rule` */
    int rule;
} ValueList;

static bool refuse_list(const ValueList *list, const char *fault, const char *cause, Error *error)
{
    const Param *param = list->param;
    Text accepted = {0};
    parse_describe(&accepted, param);
    const char *kind = list->read == read_size        ? "N or WxH with sides "
                       : param->kind == PARAM_INTEGER ? "whole numbers "
                       : param->kind == PARAM_REAL    ? "numbers "
                                                      : "";
    error_format(error, "%s takes %s%s%s, not '%.80s'%s%s", list->label, kind, accepted.bytes,
                 *cause && !param->choices ? " or a formula" : "", list->text, fault, cause);
    text_free(&accepted);
    return false;
}

/* A rule with choices, such as a bonus, has its numbers as formulas. So an item that is no formula
 * may still be a count such as 2k, or a range. */
static bool add_formulas(const ValueList *list, const char *item, Values *values, Error *error)
{
    enum { MOST = 1000 };
    static const Param points = {.min = -MAX_POINTS, .max = MAX_POINTS};
    int code;
    if (intern_formula(list->game, list->rule, item, &code, error)) {
        values_add(values, code);
        return true;
    }
    Values numbers = {0};
    char *copy = memory_printf("%s", item), number[16];
    bool ok = list->param->choices && !read_range(copy, &points, &numbers)
                  ? numbers.count <= MOST ||
                        refuse_list(list, ": that is past the limit of 1000 values", "", error)
                  : refuse_list(list, ": ", error->text, error);
    for (size_t i = 0; ok && i < numbers.count; i++) {
        snprintf(number, sizeof number, "%d", (int)numbers.value[i]);
        ok = add_formulas(list, number, values, error);
    }
    free(numbers.value);
    free(copy);
    return ok;
}

static bool read_item(const ValueList *list, const char *item, Values *values, Error *error)
{
    char *copy = memory_printf("%s", item);
    const char *fault = list->read(copy, list->param, values);
    free(copy);
    if (!fault)
        return true;
    /* 2.5, 9..5 and 5-9 are mistakes in a number or a range, not formulas. */
    if (*fault || !list->game || !item[strspn(item, list->param->choices ? " " : "0123456789.:- ")])
        return refuse_list(list, fault, "", error);
    return add_formulas(list, item, values, error);
}

static bool read_list(const ValueList *list, Values *values, Error *error)
{
    char *copy = memory_printf("%s", list->text), *rest = copy;
    bool ok = true;
    while (rest && ok)
        ok = read_item(list, parse_next_item(&rest), values, error);
    free(copy);
    if (ok)
        drop_repeats(values);
    return ok;
}

bool values_parse(const char *text, const Param *param, const char *label, Values *values,
                  Error *error)
{
    return read_list(&(ValueList){text, label, param, .read = read_range}, values, error);
}

bool values_parse_rule(const char *text, const Game *game, int rule, Values *values, Error *error)
{
    const Param *param = &game->params[rule];
    char *label = memory_printf("--%s", param->name);
    ValueList list = {
        text, label, param, read_range, !param->choices || param->argument ? game : NULL, rule};
    bool ok = read_list(&list, values, error);
    free(label);
    return ok;
}

bool values_parse_sizes(const char *text, const Param *side, Values *values, Error *error)
{
    return read_list(&(ValueList){text, "--size", side, .read = read_size}, values, error);
}
