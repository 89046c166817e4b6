#include "sim/base/platform.h"

#include <stdlib.h>
#include <unistd.h>

static void close_each_from(int first)
{
    enum { MOST_DESCRIPTORS = 1 << 16 };
    long end = sysconf(_SC_OPEN_MAX);
    for (int fd = first; fd < MOST_DESCRIPTORS && (fd < end || end < 0); fd++)
        close(fd);
}

void platform_at_exit(void (*handler)(void))
{
    atexit(handler);
#ifndef __APPLE__
    at_quick_exit(handler);
#endif
}

#ifdef __linux__

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

typedef bool Visitor(int folder, const char *name, int number, const void *data);

/* Calls `visit` for each entry of a folder of /proc that is a number. Counts the calls that return
 * true, or gives -1 without the folder. It avoids opendir, which allocates. */
static int visit_numbers(const char *path, Visitor *visit, const void *data)
{
    _Static_assert(sizeof(ino_t) == 8, "struct dirent has the layout of getdents64");
    struct dirent buffer[16];
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), count = 0;
    if (folder < 0)
        return -1;
    for (long size; (size = syscall(SYS_getdents64, folder, buffer, sizeof buffer)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent *entry = (const void *)((const char *)buffer + at);
            if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
                count += visit(folder, entry->d_name, (int)strtol(entry->d_name, NULL, 10), data);
            at += entry->d_reclen;
        }
    close(folder);
    return count;
}

enum { PROC_TEXT = 256 };

/* Reads the start of FOLDER/NAME/FILE into zeroed text, and leaves it some zeros at the end. */
static bool read_proc(int folder, const char *name, const char *file, char text[PROC_TEXT])
{
    int entry = openat(folder, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int fd = openat(entry, file, O_RDONLY | O_CLOEXEC);
    bool ok = read(fd, text, PROC_TEXT - 8) > 0;
    close(fd);
    close(entry);
    return ok;
}

void platform_become_supervisor(const char *name)
{
    prctl(PR_SET_NAME, name);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void platform_die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* /proc/PID/stat reads "PID (NAME) STATE PARENT ...", and the name may hold anything. */
static bool kill_if_child(int folder, const char *name, int pid, const void *data)
{
    (void)data;
    char text[PROC_TEXT] = {0};
    const char *end = read_proc(folder, name, "stat", text) ? strrchr(text, ')') : NULL;
    return end && strtol(end + 3, NULL, 10) == getpid() && kill(pid, SIGKILL) == 0;
}

int platform_kill_children(void)
{
    int count = visit_numbers("/proc", kill_if_child, NULL);
    return count > 0 ? count : 0;
}

static bool close_if_from(int folder, const char *name, int fd, const void *first)
{
    (void)name;
    return fd >= *(const int *)first && fd != folder && close(fd) == 0;
}

void platform_close_from(int first)
{
    if (visit_numbers("/proc/self/fd", close_if_from, &first) < 0)
        close_each_from(first);
}

/* A blocked thread's `syscall` file reads "NUMBER FIRST-ARGUMENT ...". */
static bool thread_reads_input(int folder, const char *name, int thread, const void *data)
{
    (void)thread, (void)data;
    char text[PROC_TEXT] = {0}, *rest = text;
    long call = read_proc(folder, name, "syscall", text) ? strtol(text, &rest, 10) : -1;
    return (call == SYS_read || call == SYS_readv) && strncmp(rest, " 0x0 ", 5) == 0;
}

static bool process_reads_pipe(int folder, const char *name, int pid, const void *data)
{
    (void)name;
    const struct stat *pipe = data;
    struct stat input;
    char path[64];
    snprintf(path, sizeof path, "%d/fd/0", pid);
    if (fstatat(folder, path, &input, 0) != 0 || input.st_ino != pipe->st_ino ||
        input.st_dev != pipe->st_dev)
        return false;
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return visit_numbers(path, thread_reads_input, NULL) > 0;
}

bool platform_pipe_has_blocked_reader(int pipe)
{
    struct stat status;
    return fstat(pipe, &status) == 0 && visit_numbers("/proc", process_reads_pipe, &status) > 0;
}

void platform_start_writeback(int fd)
{
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

LibraryState platform_library_state(const char *bytes, size_t size)
{
    Elf64_Ehdr header;
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return LIBRARY_NONE;
    if (size < sizeof header)
        return LIBRARY_CUT_SHORT;
    memcpy(&header, bytes, sizeof header);
    /* Linkers put the table of sections last. Another word size is the loader's to refuse. */
    bool cut = header.e_shentsize == sizeof(Elf64_Shdr) &&
               header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr) > size;
    return cut ? LIBRARY_CUT_SHORT : LIBRARY_WHOLE;
}

#else

void platform_become_supervisor(const char *name)
{
    (void)name;
}

void platform_die_with_parent(void)
{
}

int platform_kill_children(void)
{
    return 0;
}

void platform_close_from(int first)
{
    close_each_from(first);
}

bool platform_pipe_has_blocked_reader(int pipe)
{
    (void)pipe;
    return false;
}

void platform_start_writeback(int fd)
{
    (void)fd;
}

LibraryState platform_library_state(const char *bytes, size_t size)
{
    (void)bytes, (void)size;
    return LIBRARY_WHOLE;
}

#endif
