#include "sim/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/platform.h"
#include "sim/base/signals.h"

static FILE *reserved_standard;

FILE *output_standard(void)
{
    return reserved_standard ? reserved_standard : stdout;
}

bool output_is_terminal(void)
{
    return isatty(fileno(output_standard()));
}

static bool cannot_write(const char *path, int code, Error *error)
{
    return FAIL(error, "cannot write %s: %s", path, strerror(code));
}

bool output_reserve_standard(Error *error)
{
    int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0)
        return true; /* It is closed, and writing to it fails as it should. */
    if (!(reserved_standard = fdopen(fd, "w")))
        return cannot_write("standard output", errno, error);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return true;
}

static bool names_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0 ||
           (reserved_standard &&
            (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0 ||
             strcmp(path, "/proc/self/fd/1") == 0));
}

/* Names such as /dev/stdout may lead to a regular file that is not ours to replace. */
static bool is_descriptor(const char *path)
{
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0;
}

/* Returns the locked file, or -1 with errno set. */
static int open_locked(const char *path)
{
    for (;;) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (fd < 0)
            return -1;
        /* Some cluster file systems have no locks; that is no reason not to write. */
        if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(fd);
            errno = EWOULDBLOCK;
            return -1;
        }
        /* The last holder may have renamed the file between the open and the lock. */
        struct stat held, named;
        if (fstat(fd, &held) != 0 || (stat(path, &named) == 0 && held.st_ino == named.st_ino))
            return fd;
        close(fd);
    }
}

static bool claim_regular(Output *output, const char *path, const struct stat *old, Error *error)
{
    if (old && access(path, W_OK) != 0)
        return cannot_write(path, errno, error);
    struct stat link;
    char *target = lstat(path, &link) == 0 && S_ISLNK(link.st_mode) ? realpath(path, NULL) : NULL;
    output->path = target ? target : memory_printf("%s", path);
    output->partial = memory_printf("%s.partial", output->path);
    int fd = open_locked(output->partial);
    output->file = fd < 0 ? NULL : fdopen(fd, "r+");
    if (!output->file) {
        int code = errno;
        output_leave(output);
        if (code == EWOULDBLOCK)
            return FAIL(error, "%s is already being written, by another run or another flag", path);
        return cannot_write(path, code, error);
    }
    if (old)
        (void)fchmod(fd, (old->st_mode & 0777) | S_IRUSR | S_IWUSR);
    return true;
}

static bool check_name(const char *path, const char *own, Error *error)
{
    const char *ending = strrchr(path, '.');
    if (ending &&
        (strcmp(ending, ".partial") == 0 || (strcmp(ending, ".resume") == 0 && path != own)))
        return FAIL(error, "cannot write %s: names that end in %s are for unfinished runs", path,
                    ending);
    char *partial = memory_printf("%s.partial", path);
    bool harmless = !input_is_protected(path) && !input_is_protected(partial);
    free(partial);
    return harmless || FAIL(error, "writing %.400s would overwrite an input of this command", path);
}

static bool check_unneeded(const char *path, const char *own, Error *error)
{
    char *resume = memory_printf("%s.resume", path);
    bool needed = access(resume, F_OK) == 0 && !(own && input_is_replaced_by(resume, own));
    if (needed)
        error_format(error,
                     "an unfinished sweep or other run is saved for %s; finish it with --resume, "
                     "or delete %s",
                     path, resume);
    free(resume);
    return !needed;
}

bool output_claim(Output *output, const char *path, const char *own, Error *error)
{
    *output = (Output){0};
    if (names_standard(path)) {
        *output = (Output){.file = output_standard(), .path = memory_printf("standard output")};
        return true;
    }
    if (!*path)
        return FAIL(error, "the name of an output file is empty");
    if (!check_name(path, own, error))
        return false;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!is_descriptor(path) && (!exists || S_ISREG(old.st_mode)))
        return check_unneeded(path, own, error) &&
               claim_regular(output, path, exists ? &old : NULL, error);
    output->file = fopen(path, "ae");
    if (!output->file)
        return cannot_write(path, errno, error);
    output->path = memory_printf("%s", path);
    return true;
}

/* Whether `source` starts with these bytes. Copies them into the output, if that is another file.
 */
static bool read_prefix(Output *output, FILE *source, uint64_t size, uint64_t checksum)
{
    char buffer[1 << 16];
    output->written = (Checksum){0};
    rewind(output->file);
    while (output->written.size < size) {
        uint64_t rest = size - output->written.size;
        size_t got = fread(buffer, 1, rest < sizeof buffer ? rest : sizeof buffer, source);
        if (got == 0)
            return false;
        if (source == output->file)
            checksum_add(&output->written, buffer, got);
        else
            output_write(output, buffer, got);
    }
    return checksum_value(&output->written) == checksum;
}

/* A run that was killed while it named its files left some of them under their final names. */
static bool take_back(Output *output, uint64_t size, uint64_t checksum)
{
    FILE *named = output->written.size == 0 ? fopen(output->path, "re") : NULL;
    if (!named)
        return false;
    bool same = read_prefix(output, named, size, checksum);
    fclose(named);
    return same;
}

bool output_rewind(Output *output, uint64_t size, uint64_t checksum, Error *error)
{
    if (!output->partial)
        return size == 0 || !output->file ||
               FAIL(error, "%s is no regular file, so it cannot be continued", output->path);
    if (size > 0 && !read_prefix(output, output->file, size, checksum) &&
        !take_back(output, size, checksum))
        return FAIL(error, "%s is missing, cut short or damaged", output->partial);
    if (fseeko(output->file, (off_t)size, SEEK_SET) != 0 ||
        ftruncate(fileno(output->file), (off_t)size) != 0)
        return cannot_write(output->path, errno, error);
    return true;
}

bool output_open(Output *output, const char *path, Error *error)
{
    if (output_claim(output, path, NULL, error) && output_rewind(output, 0, 0, error))
        return true;
    output_discard(output);
    return false;
}

static void note_failure(Output *output, bool failed)
{
    if (!failed || output->failure)
        return;
    output->failure = errno ? errno : EIO;
    if (errno == EPIPE)
        signals_note(SIGPIPE);
}

void output_write(Output *output, const void *bytes, size_t size)
{
    if (!output->file || size == 0)
        return;
    note_failure(output, fwrite(bytes, 1, size, output->file) != size);
    uint64_t before = output->written.size;
    checksum_add(&output->written, bytes, size);
    /* Starts the disk on every 8 MB, so that output_sync has little to wait for. */
    if (output->partial && before >> 23 != output->written.size >> 23)
        platform_start_writeback(fileno(output->file));
}

void output_take(Output *output, Text *text)
{
    output_write(output, text->bytes, text->size);
    text_free(text);
}

bool output_check(Output *output, Error *error)
{
    if (output->file)
        note_failure(output, fflush(output->file) != 0);
    return !output->failure || cannot_write(output->path, output->failure, error);
}

bool output_sync(Output *output, Error *error)
{
    if (output_check(output, error) && output->partial)
        note_failure(output, fsync(fileno(output->file)) != 0 && errno != EINVAL);
    return output_check(output, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!output_sync(output, error))
        return false;
    if (output->partial && rename(output->partial, output->path) != 0)
        return cannot_write(output->path, errno, error);
    output_leave(output);
    return true;
}

void output_discard(Output *output)
{
    if (output->partial)
        unlink(output->partial);
    output_leave(output);
}

static bool is_empty(const Output *output)
{
    struct stat status;
    return !output->file || (fstat(fileno(output->file), &status) == 0 && status.st_size == 0);
}

bool output_retire(Output *output, Error *error)
{
    char *old = memory_printf("%s.old", output->partial ? output->path : "");
    bool ok = !output->partial || access(output->path, F_OK) != 0 ||
              (check_name(old, NULL, error) &&
               (rename(output->path, old) == 0 || cannot_write(old, errno, error)));
    free(old);
    output_discard(output);
    return ok;
}

bool output_set_aside(Output *output, const char *own, Error *error)
{
    if (!output->partial || is_empty(output))
        return true;
    Output earlier = *output;
    char *old = memory_printf("%s.old", earlier.partial);
    bool moved = rename(earlier.partial, old) == 0 || cannot_write(old, errno, error);
    bool ok = moved && output_claim(output, earlier.path, own, error);
    if (moved)
        output_leave(&earlier);
    free(old);
    return ok;
}

double output_room(const Output *output)
{
    struct statvfs disk;
    struct stat own;
    if (!output->partial || fstatvfs(fileno(output->file), &disk) != 0 || disk.f_blocks == 0 ||
        fstat(fileno(output->file), &own) != 0)
        return INFINITY;
    return (double)disk.f_bavail * (double)disk.f_frsize + (double)own.st_size;
}

void output_close(Output *output, bool keep)
{
    (keep && !is_empty(output) ? output_leave : output_discard)(output);
}

void output_leave(Output *output)
{
    if (output->file && output->file != output_standard())
        fclose(output->file);
    free(output->path);
    free(output->partial);
    *output = (Output){0};
}

static bool save(const char *path, const char *own, const void *bytes, size_t size, Error *error)
{
    Output output;
    bool opened = output_claim(&output, path, own, error) && output_rewind(&output, 0, 0, error);
    output_write(&output, bytes, opened ? size : 0);
    bool saved = opened && output_commit(&output, error);
    output_discard(&output);
    return saved;
}

bool output_save(const char *path, const void *bytes, size_t size, Error *error)
{
    return save(path, NULL, bytes, size, error);
}

bool output_save_resume(const char *path, const Text *bytes, Error *error)
{
    return save(path, path, bytes->bytes, bytes->size, error);
}

bool output_print(Text *text, Error *error)
{
    bool printed = output_save(NULL, text->bytes, text->size, error);
    text_free(text);
    return printed;
}

char *output_sibling(const char *path, const char *suffix)
{
    size_t stem = strlen(path);
    if (stem > 4 && strcasecmp(path + stem - 4, ".csv") == 0)
        stem -= 4;
    return memory_printf("%.*s%s", (int)stem, path, suffix);
}
