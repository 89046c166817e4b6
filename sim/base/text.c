#include "sim/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}

void text_clear(Text *text)
{
    text->size = 0;
    text_add(text, "");
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

/* Adds `size` bytes for the caller to fill in. */
static char *extend(Text *text, size_t size)
{
    if (!text->bytes || text->size + size >= text->room)
        text->bytes = memory_grow(text->bytes, &text->room, text->size + size + 1, 1);
    char *start = text->bytes + text->size;
    text->size += size;
    start[size] = '\0';
    return start;
}

void text_add_bytes(Text *text, const void *bytes, size_t size)
{
    char *start = extend(text, size);
    if (size)
        memcpy(start, bytes, size);
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(extend(text, size), size + 1, format, arguments);
    va_end(arguments);
}

/* Per-game rows are mostly these, and printf would take longer than the game. */
void text_add_integer(Text *text, int64_t number)
{
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    size_t size = 1 + (number < 0);
    for (uint64_t power = 10; power <= rest; power *= 10)
        size++;
    char *start = extend(text, size), *digit = start + size;
    *start = '-';
    do
        *--digit = (char)('0' + rest % 10);
    while (rest /= 10);
}

void text_add_real(Text *text, double number)
{
    if (!isfinite(number))
        return;
    int decimals = 6;
    double size = fabs(number);
    while (size >= 1e6 && decimals > 0)
        size /= 10, decimals--;
    while (size < 0.1 && decimals < 18)
        size *= 10, decimals++;
    text_printf(text, "%.*f", decimals, fabs(number) < 1e-18 ? 0 : number);
    if (decimals == 0)
        return;
    while (text->bytes[text->size - 1] == '0')
        text->size--;
    text->size -= text->bytes[text->size - 1] == '.';
    text->bytes[text->size] = '\0';
}

/* The string with `replacement` for each `special`. */
static void add_replacing(Text *text, const char *string, char special, const char *replacement)
{
    for (; *string; string++)
        if (*string == special)
            text_add(text, replacement);
        else
            text_add_bytes(text, string, 1);
}

void text_add_csv(Text *text, const char *string)
{
    const char *quote = strpbrk(string, ",\"\r\n") ? "\"" : "";
    text_add(text, quote);
    if (*string && strchr("=+-@\t\r'", *string))
        text_add(text, "'");
    add_replacing(text, string, '"', "\"\"");
    text_add(text, quote);
}

void text_add_shell(Text *text, const char *string)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    bool bare = *string && *string != '=' && !string[strspn(string, plain)];
    text_add(text, bare ? "" : "'");
    add_replacing(text, string, '\'', "'\\''");
    text_add(text, bare ? "" : "'");
}

void text_add_flag(Text *text, const char *name, const char *value)
{
    text_printf(text, " --%s ", name);
    text_add_shell(text, value);
}
