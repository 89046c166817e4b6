#include "sim/view/chart/words.h"

#include <ctype.h>
#include <string.h>

#include "sim/base/unicode.h"

void words_add_capital(Text *text, const char *word)
{
    if (*word)
        text_printf(text, "%c%s", toupper((unsigned char)*word), word + 1);
}

size_t words_length(const char *text)
{
    return (size_t)unicode_width(text, strlen(text));
}

void words_add_clipped(Text *text, const char *string, size_t most)
{
    size_t length = words_length(string), before = 0;
    size_t head = length > most ? most / 2 : SIZE_MAX, tail = length + head + 1 - most;
    text_add(text, "");
    while (*string) {
        const char *start = string;
        unicode_next(&string);
        size_t size = (size_t)(string - start), after = before + (size_t)unicode_width(start, size);
        if (before <= head && after > head)
            text_add(text, "…");
        else if (after <= head || before >= tail)
            text_add_bytes(text, (unsigned char)*start < ' ' ? " " : start, size);
        before = after;
    }
}
