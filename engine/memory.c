#include "engine/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Two lines, because processors fetch them in pairs. */
enum { ALIGNMENT = 128 };

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("tilesim: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *memory_new(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        return or_exit(NULL);
    size_t bytes = (count * size / ALIGNMENT + 1) * ALIGNMENT;
    return memset(or_exit(aligned_alloc(ALIGNMENT, bytes)), 0, bytes);
}

void *memory_new_table(size_t bytes)
{
    size_t page = (size_t)2 << 20, rounded = (bytes + page - 1) / page * page;
    void *table = or_exit(aligned_alloc(page, rounded));
#ifdef MADV_HUGEPAGE
    madvise(table, rounded, MADV_HUGEPAGE);
#endif
    return memset(table, 0, rounded);
}

void *memory_grow(void *items, size_t *room, size_t needed, size_t size)
{
    if (items && needed <= *room)
        return items;
    if (needed > SIZE_MAX / 4 / size)
        return or_exit(NULL);
    *room = needed > 2 * *room + 8 ? needed : 2 * *room + 8;
    return or_exit(realloc(items, *room * size));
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
