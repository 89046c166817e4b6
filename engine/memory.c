#include "engine/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Two lines, because processors fetch them in pairs. */
enum { ALIGNMENT = 128 };

/* Where this thread's innermost memory_guard goes on. */
static _Thread_local jmp_buf *guard;

bool memory_guard(bool (*work)(void *context, Error *error), void *context, Error *error)
{
    jmp_buf here, *const outer = guard;
    if (setjmp(here)) {
        guard = outer;
        *error = (Error){"out of memory", true};
        return false;
    }
    guard = &here;
    bool ok = work(context, error);
    guard = outer;
    return ok;
}

static void *or_exit(void *memory)
{
    if (!memory && guard)
        longjmp(*guard, 1);
    if (!memory) {
        fputs("tilesim: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static void *or_error(void *memory, size_t count, size_t size, Error *error)
{
    if (!memory) {
        error_format(error, "out of memory: cannot allocate %.0f MB",
                     (double)count * (double)size / (1 << 20));
        error->out_of_memory = true;
    }
    return memory;
}

/* Whether the product, and twice that, can be counted in bytes. */
static bool countable(size_t count, size_t size)
{
    return size == 0 || count <= SIZE_MAX / 4 / size;
}

static void *allocate_lines(size_t count, size_t size)
{
    if (!countable(count, size))
        return NULL;
    size_t bytes = (count * size / ALIGNMENT + 1) * ALIGNMENT;
    void *memory = aligned_alloc(ALIGNMENT, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static void *allocate_pages(size_t bytes)
{
    size_t page = (size_t)2 << 20, rounded = (bytes + page - 1) / page * page;
    void *table = countable(bytes, 1) ? aligned_alloc(page, rounded) : NULL;
    if (!table)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(table, rounded, MADV_HUGEPAGE);
#endif
    return memset(table, 0, rounded);
}

static void *grow(void *items, size_t *room, size_t needed, size_t size)
{
    if (items && needed <= *room)
        return items;
    size_t wider = needed > 2 * *room + 8 ? needed : 2 * *room + 8;
    void *moved = countable(wider, size) ? realloc(items, wider * size) : NULL;
    if (moved)
        *room = wider;
    return moved;
}

void *memory_try(size_t count, size_t size, Error *error)
{
    return or_error(allocate_lines(count, size), count, size, error);
}

void *memory_new(size_t count, size_t size)
{
    return or_exit(allocate_lines(count, size));
}

void *memory_try_table(size_t bytes, Error *error)
{
    return or_error(allocate_pages(bytes), bytes, 1, error);
}

void *memory_new_table(size_t bytes)
{
    return or_exit(allocate_pages(bytes));
}

void *memory_try_grow(void *items, size_t *room, size_t needed, size_t size, Error *error)
{
    return or_error(grow(items, room, needed, size), needed, size, error);
}

void *memory_grow(void *items, size_t *room, size_t needed, size_t size)
{
    return or_exit(grow(items, room, needed, size));
}

char *memory_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : text);
}
