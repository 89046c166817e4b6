#include "sim/cli/bot_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/hash.h"
#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/parse.h"
#include "sim/base/shell.h"

enum { SCRIPT_LIMIT_MB = 1024 };

static const char *const interpreters[] = {
    "python", "pypy",   "node", "deno",    "sh",    "bash", "dash", "zsh",  "perl", "ruby",
    "lua",    "luajit", "php",  "Rscript", "julia", "awk",  "gawk", "java", NULL};
static const char *const endings[] = {".py",  ".js",   ".mjs", ".cjs",  ".ts",  ".sh", ".pl",
                                      ".rb",  ".lua",  ".php", ".R",    ".r",   ".jl", ".awk",
                                      ".jar", ".java", ".go",  ".wasm", ".dll", NULL};

/* Where a command's words have come to. */
typedef struct {
    Text folder;     /* that `cd` has gone to, with its slash */
    bool script_due; /* an interpreter has been named, and its script not yet */
    uint64_t *hash;  /* NULL to protect the files in its place */
} Walk;

static bool is_interpreter(const char *word)
{
    const char *base = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    char *name = memory_printf("%.*s", (int)strcspn(base, "0123456789"), base);
    bool known = parse_choice(name, interpreters) >= 0 &&
                 !base[strlen(name) + strspn(base + strlen(name), "0123456789.")];
    free(name);
    return known;
}

static void see_file(Walk *walk, const char *path, bool is_written)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const char *ending = strrchr(path, '.');
    bool is_script = !is_written && (walk->script_due || status.st_mode & S_IXUSR ||
                                     (ending && parse_choice(ending, endings) >= 0));
    walk->script_due &= is_written;
    Text bytes = {0};
    if (!walk->hash)
        input_protect(path);
    else if (is_script && input_read(path, SCRIPT_LIMIT_MB, &bytes, &(Error){0}))
        *walk->hash = hash_bytes(*walk->hash ? *walk->hash : HASH_START, bytes.bytes, bytes.size);
    text_free(&bytes);
}

static void see_word(Walk *walk, const char *word, const char *before)
{
    bool is_module = strcmp(before, "-m") == 0, is_written = *before == '>';
    const char *name = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    bool at_home = strncmp(name, "~/", 2) == 0 && getenv("HOME");
    char *path = memory_printf("%s%s%s",
                               at_home        ? getenv("HOME")
                               : *name == '/' ? ""
                                              : text_string(&walk->folder),
                               name + at_home, is_module ? ".py" : "");
    if (strcmp(before, "cd") == 0) {
        text_clear(&walk->folder);
        text_printf(&walk->folder, "%s/", path);
    } else if (is_interpreter(word)) {
        walk->script_due = true;
    } else {
        see_file(walk, path, is_written);
    }
    walk->script_due &=
        !is_module && strcmp(word, "-c") != 0 && strcmp(word, "-e") != 0 && !strchr(";&|", *word);
    free(path);
}

static void walk_command(const char *command, uint64_t *hash, int depth)
{
    Walk walk = {.hash = hash};
    Text word = {0}, before = {0};
    while (shell_next_word(&command, &word)) {
        /* As in sh -c 'python3 bot.py'. */
        if (depth < 2 && strcmp(text_string(&before), "-c") == 0)
            walk_command(word.bytes, hash, depth + 1);
        see_word(&walk, word.bytes, text_string(&before));
        text_clear(&before);
        text_add(&before, word.bytes);
    }
    text_free(&word);
    text_free(&before);
    text_free(&walk.folder);
}

static void walk_bots(const Args *args, uint64_t *hash)
{
    for (const Argument *bot = NULL; (bot = args_next(args, "bot", bot));)
        if (strchr(bot->value, '='))
            walk_command(strchr(bot->value, '=') + 1, hash, 0);
}

void bot_files_protect(const Args *args)
{
    walk_bots(args, NULL);
}

uint64_t bot_files_hash(const Args *args)
{
    uint64_t hash = 0;
    walk_bots(args, &hash);
    return hash;
}
