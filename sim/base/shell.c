#include "sim/base/shell.h"

#include <string.h>

bool shell_next_word(const char **command, Text *word)
{
    const char *start = *command + strspn(*command, " \t\n"), *at = start;
    text_clear(word);
    text_add(word, "");
    for (int quote = 0; *at && (quote || !strchr(" \t\n;&|<>()", *at)); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = quote ? 0 : (unsigned char)*at;
            continue;
        }
        at += *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
        text_add_bytes(word, at, 1);
    }
    if (at == start && *at)
        text_add_bytes(word, at++, 1);
    *command = at;
    return at > start;
}
