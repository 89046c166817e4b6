/* Running out of memory is an Error with `out_of_memory` set. Where the user sets the size, use
 * memory_try*, which return it. The rest are for small sizes and cannot return NULL: their error
 * goes to the innermost memory_guard, or ends the process with status 1 where there is none. */
#pragma once

#include <stddef.h>

#include "engine/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, and on cache lines of its own: fit for vectors and for one thread's data. Use free. */
void *memory_try(size_t count, size_t size, Error *error) __attribute__((malloc));
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull, malloc));

/* The same for a table of megabytes that is read at random: on large pages, if there are any. */
void *memory_try_table(size_t bytes, Error *error) __attribute__((malloc));
void *memory_new_table(size_t bytes) __attribute__((returns_nonnull, malloc));

/* Makes room in a growing array for `needed` items, doubling *room. New items are not zeroed.
 * After a failure, `items` and *room are as they were. */
void *memory_try_grow(void *items, size_t *room, size_t needed, size_t size, Error *error);
void *memory_grow(void *items, size_t *room, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* A formatted string of any length. Use free. */
char *memory_printf(const char *format, ...)
    __attribute__((returns_nonnull, malloc, format(printf, 1, 2)));

/* Calls `work`, and returns what it does. If an allocator that cannot return NULL runs out of
 * memory on this thread meanwhile, `work` is abandoned, what it had allocated is lost, and the
 * result is an error. Each thread of a parallel region needs its own guard. */
bool memory_guard(bool (*work)(void *context, Error *error), void *context, Error *error);
