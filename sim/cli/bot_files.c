#include "sim/cli/bot_files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
/* What interpreters add to the name of a script, as in `python -m bot` and `node bot`. */
static const char *const implied_endings[] = {".py", "/__main__.py", ".js", ".class", NULL};

/* Where a command's words have come to. */
typedef struct {
    Text folder;     /* that `cd` has gone to, with its slash */
    bool script_due; /* an interpreter has been named, and its script not yet */
    uint64_t hash;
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

/* Whether the file exists. If it starts with `start`, which may be NULL, it joins the hash. */
static bool see_file(Walk *walk, const char *stem, const char *ending, const char *start)
{
    char *path = memory_printf("%s%s", stem, ending);
    struct stat status;
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    Text bytes = {0};
    if (found)
        input_protect(path);
    if (found && start && input_read(path, SCRIPT_LIMIT_MB, &bytes, &(Error){0}) &&
        strncmp(bytes.bytes, start, strlen(start)) == 0)
        walk->hash = hash_bytes(walk->hash ? walk->hash : HASH_START, bytes.bytes, bytes.size);
    text_free(&bytes);
    free(path);
    return found;
}

/* Of the commands on the PATH only scripts count, since `env` and the like differ by machine. */
static void see_command(Walk *walk, const char *name)
{
    char *folders = memory_printf("%s", getenv("PATH") ? getenv("PATH") : ""), *rest = folders;
    char *file = memory_printf("/%s", name);
    while (rest && !see_file(walk, strsep(&rest, ":"), file, "#!"))
        continue;
    free(file);
    free(folders);
}

/* The file that a word names, also after --FLAG=, ~/, $VARIABLE/ or ${VARIABLE}/. Use free. */
static char *path_of(const Walk *walk, const char *word)
{
    const char *name = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    const char *bare = name + strspn(name, "${");
    char *variable = memory_printf("%.*s", (int)strcspn(bare, "}/"), bare);
    const char *value = *name == '$' ? getenv(variable) : *name == '~' ? getenv("HOME") : NULL;
    char *path = value
                     ? memory_printf("%s%s", value, name + strcspn(name, "/"))
                     : memory_printf("%s%s", *name == '/' ? "" : text_string(&walk->folder), name);
    free(variable);
    return path;
}

static void see_word(Walk *walk, char *word, const char *before)
{
    bool is_module = walk->script_due && strcmp(before, "-m") == 0, found = false;
    for (char *dot = word; is_module && (dot = strchr(dot, '.'));)
        *dot = '/';
    char *path = path_of(walk, word);
    const char *ending = strrchr(path, '.');
    if (strcmp(before, "cd") == 0) {
        text_clear(&walk->folder);
        text_printf(&walk->folder, "%s/", path);
    } else if (*before == '>') {
        see_file(walk, path, "", NULL);
    } else if (is_interpreter(word)) {
        walk->script_due = true;
    } else {
        bool is_script = walk->script_due || access(path, X_OK) == 0 ||
                         (ending && parse_choice(ending, endings) >= 0);
        found = !is_module && see_file(walk, path, "", is_script ? "" : NULL);
        for (int i = 0; !found && walk->script_due && implied_endings[i]; i++)
            found = see_file(walk, path, implied_endings[i], "");
        if (strchr(";&|", *before) && !strchr(word, '/'))
            see_command(walk, word);
    }
    walk->script_due &= !found && !is_module && strcmp(word, "-c") != 0 &&
                        strcmp(word, "-e") != 0 && !strchr(";&|", *word);
    free(path);
}

static uint64_t walk_command(const char *command, uint64_t hash, int depth)
{
    Walk walk = {.hash = hash};
    Text word = {0}, before = {0};
    while (shell_next_word(&command, &word)) {
        /* As in sh -c 'python3 bot.py' and bash -lc. */
        if (depth < 2 && fnmatch("-*c", text_string(&before), 0) == 0)
            walk.hash = walk_command(word.bytes, walk.hash, depth + 1);
        see_word(&walk, word.bytes, text_string(&before));
        text_clear(&before);
        text_add(&before, word.bytes);
    }
    text_free(&word);
    text_free(&before);
    text_free(&walk.folder);
    return walk.hash;
}

uint64_t bot_files_read(const Args *args)
{
    uint64_t hash = 0;
    for (const Argument *bot = NULL; (bot = args_next(args, "bot", bot));)
        if (strchr(bot->value, '='))
            hash = walk_command(strchr(bot->value, '=') + 1, hash, 0);
    return hash;
}
