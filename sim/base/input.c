#include "sim/base/input.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/index.h"

bool input_read_own(const char *path, size_t limit_mb, Text *text, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    size_t limit = limit_mb << 20, total = 0, got;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit)
        total = limit + 1;
    char buffer[1 << 16];
    text_add(text, "");
    while (total <= limit && (got = fread(buffer, 1, sizeof buffer, file)) > 0) {
        text_add_bytes(text, buffer, got);
        total += got;
    }
    int code = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    if (code)
        return FAIL(error, "cannot read %s: %s", path, strerror(code));
    return total <= limit || FAIL(error, "%s is larger than the limit of %zu MiB", path, limit_mb);
}

bool input_is_replaced_by(const char *path, const char *target)
{
    struct stat a, b;
    return strcmp(target, "-") != 0 && stat(path, &a) == 0 && stat(target, &b) == 0 &&
           S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static Index protected_files; /* by device and inode */
static pthread_mutex_t protected_lock = PTHREAD_MUTEX_INITIALIZER;

static bool look_up(const char *path, bool add)
{
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    const uint64_t key[] = {(uint64_t)status.st_dev, status.st_ino};
    pthread_mutex_lock(&protected_lock);
    size_t number = add ? index_add(&protected_files, key, sizeof key)
                        : index_find(&protected_files, key, sizeof key);
    pthread_mutex_unlock(&protected_lock);
    return number != INDEX_NONE;
}

void input_protect(const char *path)
{
    look_up(path, true);
}

bool input_is_protected(const char *target)
{
    return look_up(target, false);
}

void input_forget_protected(void)
{
    index_free(&protected_files);
}

bool input_read(const char *path, size_t limit_mb, Text *text, Error *error)
{
    input_protect(path);
    return input_read_own(path, limit_mb, text, error);
}
