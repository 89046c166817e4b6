/* What POSIX does not offer. Each function says what happens on systems other than Linux. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __APPLE__
#include <xlocale.h> /* has uselocale, which others keep in locale.h */
double lgamma_r(double x, int *sign);
#endif

/* POSIX has it, but not every system's headers declare it. */
extern char **environ; /* NOLINT(readability-redundant-declaration) */

/* Converts between this machine's byte order and little-endian, in either direction. */
static inline uint64_t platform_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

/* Has the function called at exit, and at quick_exit except on macOS, which may lack it. */
void platform_at_exit(void (*handler)(void));

/* The next four are safe in the fork of a process with threads. */

/* Renames this process, and makes it the parent of descendants that lose theirs. Elsewhere it
 * does nothing. */
void platform_become_supervisor(const char *name);

/* Has this process killed when its parent dies. Elsewhere it does nothing. */
void platform_die_with_parent(void);

/* Kills this process's children, and returns their number. Elsewhere it finds none. */
int platform_kill_children(void);

/* Closes this descriptor and all higher ones. */
void platform_close_from(int first);

/* Whether a process has the pipe as its standard input and is blocked reading it. Elsewhere false.
 * Watching a byte leave the pipe would be simpler, but a bot must hear nothing but its games. */
bool platform_pipe_has_blocked_reader(int pipe);

/* Starts to write the file to the disk, and does not wait. Elsewhere it does nothing. */
void platform_start_writeback(int fd);

typedef enum { LIBRARY_WHOLE, LIBRARY_CUT_SHORT, LIBRARY_NONE } LibraryState;

/* Looks at a file before dlopen, which dies of SIGBUS on one that is cut short. Where libraries
 * are not ELF, every file passes. */
LibraryState platform_library_state(const char *bytes, size_t size);
