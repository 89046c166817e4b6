/* Library code describes a failure; only a command prints it and picks the exit status. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[1024];
    bool out_of_memory; /* an allocator wrote it */
} Error;

/* Writes the message, cut to fit. The arguments may point into the old message. */
void error_format(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds to the end of the message. */
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the message and is false, for `return FAIL(error, "...", ...);`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
