#include "sim/base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/unicode.h"

enum { DEEPEST = 64 };

static char peek(Json *json)
{
    if (json->broken)
        return '\0';
    json->at += strspn(json->at, " \t\r\n");
    return *json->at;
}

static bool take(Json *json, const char *word)
{
    bool found = peek(json) && strncmp(json->at, word, strlen(word)) == 0;
    json->at += found ? strlen(word) : 0;
    return found;
}

static void expect(Json *json, const char *word)
{
    if (!take(json, word))
        json->broken = true;
}

void json_open(Json *json, char bracket)
{
    expect(json, bracket == '{' ? "{" : "[");
    json->broken |= ++json->depth > DEEPEST;
    json->fresh = true;
}

static bool goes_on(Json *json, const char *closing)
{
    bool first = json->fresh;
    json->fresh = false;
    if (take(json, closing)) {
        json->depth--;
        return false;
    }
    if (!first)
        expect(json, ",");
    return !json->broken;
}

bool json_item(Json *json)
{
    return goes_on(json, "]");
}

bool json_member(Json *json, Text *name)
{
    if (!goes_on(json, "}"))
        return false;
    json_string(json, name);
    expect(json, ":");
    return !json->broken;
}

/* The four digits after \u; 0 when there are none. */
static uint32_t code_at(const char *at)
{
    char digits[5] = {0};
    if (strncmp(at, "\\u", 2) != 0)
        return 0;
    memcpy(digits, at + 2, strnlen(at + 2, 4));
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

/* A run of \u escapes is UTF-16. */
static void read_codes(Json *json, Text *text)
{
    Text units = {0};
    Error unused;
    text_add(&units, "\xfe\xff");
    for (uint32_t code; (code = code_at(json->at)); json->at += 6)
        text_add_bytes(&units, (uint8_t[]){(uint8_t)(code >> 8), (uint8_t)code}, 2);
    json->broken = units.size == 2 || !unicode_decode(&units, &unused);
    text_add(text, json->broken ? "" : units.bytes);
    text_free(&units);
}

static void read_escape(Json *json, Text *text)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = json->at[1] ? strchr(letters, json->at[1]) : NULL;
    if (letter) {
        text_add_bytes(text, meanings + (letter - letters), 1);
        json->at += 2;
    } else {
        read_codes(json, text);
    }
}

void json_string(Json *json, Text *text)
{
    text_clear(text);
    expect(json, "\"");
    while (!json->broken && *json->at != '"') {
        size_t plain = strcspn(json->at, "\"\\\n");
        text_add_bytes(text, json->at, plain);
        json->at += plain;
        if (*json->at == '\\')
            read_escape(json, text);
        else
            json->broken = *json->at != '"';
    }
    expect(json, "\"");
}

double json_number(Json *json)
{
    char first = peek(json), *end = NULL;
    double value = first && strchr("-0123456789", first) ? strtod(json->at, &end) : NAN;
    json->broken |= !end || end == json->at || !isfinite(value);
    if (json->broken)
        return NAN;
    json->at = end;
    return value;
}

bool json_boolean(Json *json)
{
    if (take(json, "true"))
        return true;
    expect(json, "false");
    return false;
}

void json_skip(Json *json)
{
    Text unused = {0};
    char first = peek(json);
    if (first == '{' || first == '[') {
        json_open(json, first);
        while (first == '{' ? json_member(json, &unused) : json_item(json))
            json_skip(json);
    } else if (first == '"') {
        json_string(json, &unused);
    } else if (!take(json, "true") && !take(json, "false") && !take(json, "null")) {
        json_number(json);
    }
    text_free(&unused);
}

void json_end(Json *json)
{
    if (peek(json))
        json->broken = true;
}

size_t json_line(const Json *json)
{
    size_t line = 1;
    for (const char *at = json->start; at < json->at; at++)
        line += *at == '\n';
    return line;
}

void text_add_json(Text *text, const char *string)
{
    text_add(text, "\"");
    while (*string) {
        const char *start = string;
        int code = unicode_next(&string);
        if (code == '"' || code == '\\')
            text_printf(text, "\\%c", code);
        else if (code < ' ' || code == '<')
            text_printf(text, "\\u%04x", (unsigned char)*start);
        else
            text_add_bytes(text, start, (size_t)(string - start));
    }
    text_add(text, "\"");
}
