/* Text that grows in memory, and the ways that values are written into CSV and shell. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start with {0}. `bytes` is NULL until something is added, then always ends with a NUL. */
typedef struct {
    char *bytes;
    size_t size, room;
} Text;

void text_free(Text *text);
void text_clear(Text *text);

/* The text so far; never NULL. */
const char *text_string(const Text *text);

void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_add_integer(Text *text, int64_t number);

/* Six decimals at most (six digits for a number near zero), and never an exponent. NaN and the
 * infinities are "not known" and add nothing. */
void text_add_real(Text *text, double number);

/* A user's text as one RFC 4180 field. A spreadsheet would run a field that starts with one of
 * = + - @ tab or CR, so such a field, and one that starts with ', gets a ' in front. */
void text_add_csv(Text *text, const char *string);

/* One word for a POSIX shell, quoted only where it must be. */
void text_add_shell(Text *text, const char *string);

/* Adds " --NAME VALUE", with the value as such a word. */
void text_add_flag(Text *text, const char *name, const char *value);
