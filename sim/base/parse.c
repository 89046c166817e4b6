#include "sim/base/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

/* The power of ten that the end of a count stands for: "", "k", "e6". */
static bool read_power(const char *text, int *power)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T", NULL};
    *power = 3 * parse_choice(strcmp(text, "K") == 0 ? "k" : text, suffixes);
    if (*power >= 0)
        return true;
    if (tolower((unsigned char)*text++) != 'e')
        return false;
    text += *text == '+';
    char *end;
    long exponent = strtol(text, &end, 10);
    *power = (int)exponent;
    return isdigit((uint8_t)*text) && !*end && exponent < 1000;
}

bool parse_count(const char *text, uint64_t *value)
{
    if (!isdigit((uint8_t)*text))
        return false;
    uint64_t number = 0;
    int decimals = 0, power;
    for (bool point = false;
         isdigit((uint8_t)*text) || (*text == '.' && !point && isdigit((uint8_t)text[1])); text++) {
        if (*text == '.') {
            point = true;
            continue;
        }
        decimals += point;
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *text - '0', &number))
            return false;
    }
    /* 1.000 is a thousand to some and one to others. */
    if (!read_power(text, &power) || (decimals == 3 && !*text))
        return false;
    for (power -= decimals; power < 0; power++, number /= 10)
        if (number % 10)
            return false;
    for (; power > 0; power--)
        if (__builtin_mul_overflow(number, 10, &number))
            return false;
    *value = number;
    return true;
}

static bool read_real(const char *text, const char *ending, double *value)
{
    char *end;
    *value = strtod(text, &end) + 0.0;
    return end != text && (size_t)(end - text) <= strspn(text, "0123456789.eE+-") &&
           isfinite(*value) && strcmp(end, ending) == 0;
}

bool parse_real(const char *text, double *value)
{
    return read_real(text, "", value);
}

bool parse_percent(const char *text, double *value)
{
    bool ok = read_real(text, "%", value);
    *value /= 100;
    return ok;
}

int parse_choice(const char *text, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    return -1;
}

char *parse_next_item(char **rest)
{
    char *item = *rest, *end = item;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return item + strspn(item, " ");
}

void parse_list_choices(Text *text, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        text_printf(text, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
}

enum { LONGEST_NAME = 40 };

static int edit_distance(const char *a, const char *b)
{
    int row[LONGEST_NAME + 1], length = (int)strnlen(b, LONGEST_NAME);
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST_NAME && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int changed = diagonal + (a[i] != b[j - 1]);
            int gapped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < gapped ? changed : gapped;
        }
    }
    return row[length];
}

const char *parse_nearest(const char *text, const char *const *names)
{
    const char *nearest = NULL;
    size_t length = strlen(text);
    for (int least = 3; *names && length >= 3; names++) {
        int distance = strncmp(text, *names, length) == 0 ? 1 : edit_distance(text, *names);
        if (distance < least)
            least = distance, nearest = *names;
    }
    return nearest;
}

void parse_describe(Text *text, const Param *param)
{
    if (param->kind == PARAM_CHOICE)
        parse_list_choices(text, param->choices);
    else if (param->kind == PARAM_TEXT)
        text_add(text, "text");
    else
        text_printf(text, "%.15g..%.15g", param->min, param->max);
}

void parse_add_value(Text *text, const Param *param, double value)
{
    if (param->kind == PARAM_CHOICE)
        text_add(text, param->choices[(int)value]);
    else
        text_printf(text, "%.15g", value);
}

int parse_param_index(const Param *params, const char *name)
{
    for (int i = 0; params && params[i].name; i++)
        if (strcmp(params[i].name, name) == 0)
            return i;
    return -1;
}

char *parse_trim_end(char *text, const char *marks)
{
    for (char *end = text + strlen(text); end > text && strchr(marks, end[-1]);)
        *--end = '\0';
    return text;
}

bool parse_range(const char *text, bool (*parse)(const char *, double *), double *low, double *high)
{
    const char *dots = strstr(text, "..");
    if (!dots)
        return false;
    bool shares_sign = strchr(text, '%') && strchr(text, '%') > dots;
    char *first = memory_printf("%.*s%s", (int)(dots - text), text, shares_sign ? "%" : "");
    bool ok = parse(first, low) && parse(dots + 2, high) && *low <= *high;
    free(first);
    return ok;
}
