/* tilesim merge: joins the journals of shards, and runs their command again over the whole. */
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/shell.h"
#include "sim/cli/bot_files.h"
#include "sim/cli/session.h"
#include "sim/results/migration.h"

/* The most processor time that is spent again on shards that are sound but for their intervals. */
enum { REPLAY_SECONDS = 600 };

static bool join(Shards *shards, JournalFile *file, const char *name, Error *error)
{
    JournalFile *joined = &shards->joined;
    if (!joined->finished) {
        *joined = *file;
        *file = (JournalFile){0};
        shards->games.count = joined->part.count;
        shards->games.file = memory_new(joined->part.count, sizeof(GameFile));
        return true;
    }
    if (!journal_file_check_run(file, joined, error))
        return FAIL(error, "%s is a shard of another run than the first: %s", name, error->text);
    if (file->part.count != joined->part.count)
        return FAIL(error,
                    "%s is a shard of another run than the first: one of %" PRIu64
                    ", not of %" PRIu64,
                    name, file->part.count, joined->part.count);
    joined->scripts = joined->scripts ? joined->scripts : file->scripts;
    joined->seconds += file->seconds;
    joined->unprobed |= file->unprobed;
    joined->outdated |= file->outdated;
    joined->lost_forfeits |= file->lost_forfeits;
    return journal_join(&joined->journal, &file->journal) ||
           FAIL(error, "%s is damaged: its contents make no sense", name);
}

static bool add_shard(Shards *shards, const char *name, Error *error)
{
    Text bytes = {0};
    JournalFile file = {0};
    bool ok =
        input_read(name, RECORD_LIMIT_MB, &bytes, error) &&
        migration_parse(&file, &bytes, name, error) &&
        (file.finished ||
         FAIL(error, "%s is no shard, but an unfinished run: give its command again with --resume",
              name));
    ShardPart part = file.part;
    uint64_t checksum = file.log[LOG_GAMES].checksum;
    char *games = game_file_find(name, text_string(&file.games_path));
    input_protect(games);
    ok = ok && join(shards, &file, name, error);
    if (ok && shards->games.file[part.index].shard)
        ok = FAIL(error, "shard %" PRIu64 "/%" PRIu64 " is repeated: %s and %s", part.index,
                  part.count, shards->games.file[part.index].shard, name);
    if (ok)
        shards->games.file[part.index] =
            (GameFile){memory_printf("%s", name), games, .checksum = checksum};
    else
        free(games);
    journal_file_free(&file);
    text_free(&bytes);
    return ok;
}

/* A file, or every *.shard in a folder: very many names do not fit on a command line. */
static bool add_operand(Shards *shards, const char *operand, Error *error)
{
    DIR *folder = opendir(operand);
    if (!folder)
        return add_shard(shards, operand, error);
    bool ok = FAIL(error, "the folder %s holds no *.shard file", operand);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fnmatch("*.shard", entry->d_name, FNM_PERIOD) != 0)
            continue;
        char *name = memory_printf("%s/%s", operand, entry->d_name);
        ok = add_shard(shards, name, error);
        free(name);
        if (!ok)
            break;
    }
    closedir(folder);
    return ok;
}

static bool read_shards(Shards *shards, const Args *args, Error *error)
{
    if (args->operand_count == 0)
        return FAIL(error, "merge needs the shard files: tilesim merge FILE... -o FILE.csv");
    for (size_t i = 0; i < args->operand_count; i++)
        if (!add_operand(shards, args->operands[i], error))
            return false;
    uint64_t count = shards->games.count, missing = 0;
    error_format(error, "shards missing:");
    for (uint64_t i = 0; i < count; i++)
        if (!shards->games.file[i].shard) {
            missing++;
            error_append(error, " %" PRIu64 "/%" PRIu64, i, count);
        }
    return !missing || FAIL(error, "%" PRIu64 " of %" PRIu64 " %s", missing, count, error->text);
}

static bool takes_flag(const Command *command, const char *name)
{
    for (const Flag *const *table = command->flags; table && *table; table++)
        for (const Flag *flag = *table; flag->name; flag++)
            if (strcmp(flag->name, name) == 0)
                return true;
    return false;
}

/* Parses the words of the shards' command. Where the outputs go is up to `merge` alone. */
static bool read_command(Args *whole, char **words, int count, const Args *args, Error *error)
{
    const Command *const *command = commands;
    while (*command && (count < 2 || strcmp((*command)->name, words[1]) != 0))
        command++;
    if (!*command || !takes_flag(*command, "shard"))
        return FAIL(error, "the shards are of no command that this tilesim can merge");
    if (!args_parse(whole, *command, count - 1, words + 1, error))
        return FAIL(error, "the shards' command: %s", error->text);
    for (const char *const *own = session_own_flags; *own; own++) {
        const char *value = args_value(args, *own);
        if (args_value(whole, *own))
            return FAIL(error, "the shards are damaged: their command has --%s", *own);
        if (value && !takes_flag(*command, *own))
            return FAIL(error, "--%s does not go with the shards of %s", *own, words[1]);
        if (value)
            whole->flags[whole->flag_count++] = (Argument){*own, value};
    }
    return true;
}

/* A shard is data, and runs no code. Its strategies come from the plan that it describes. */
static void drop_players(Args *whole)
{
    static const char *const dropped[] = {"plugin", "bot", "strategy", NULL};
    size_t kept = 0;
    bot_files_read(whole);
    for (size_t i = 0; i < whole->flag_count; i++)
        if (parse_choice(whole->flags[i].name, dropped) < 0)
            whole->flags[kept++] = whole->flags[i];
    whole->flag_count = kept;
}

/* Some of what release 1.1 stored cannot be turned into today's figures, and is played again. */
static bool check_age(Shards *shards, const Args *whole, Error *error)
{
    JournalFile *joined = &shards->joined;
    const char *cause = NULL;
    if (joined->outdated)
        cause = "charged these shards' capped games the penalty of games that have ended";
    else if (joined->least_one_spawn && args_value(whole, "per-game"))
        cause = "did not say in its per-game rows that --spawn was at least 1";
    else if (joined->unprobed && joined->seconds <= REPLAY_SECONDS && !shards->had_players &&
             !args_value(whole, "board"))
        cause = "did not look for the rare long games that follow a hard opening";
    else if (joined->unprobed)
        command_note("tilesim 1.1 did not look for the rare long games that follow a hard opening, "
                     "so intervals and lifetimes may be far too low. To mend them, play the run "
                     "again: %s",
                     whole->line);
    if (joined->lost_forfeits)
        command_note("tilesim 1.1 did not keep how forfeited games stood; each counts as a game of "
                     "no turns and no score");
    joined->journal.complete = !cause;
    shards->has_plan = !cause && !joined->lacks_rules && takes_flag(whole->command, "per-game");
    if (!cause)
        return true;
    if (shards->had_players)
        return FAIL(error, "tilesim 1.1 %s. Play the run again: %.600s", cause, whole->line);
    command_note("tilesim 1.1 %s, so the run is played again", cause);
    journal_free(&joined->journal);
    return true;
}

static int run_whole(Shards *shards, const Args *args, Error *error)
{
    char **words = memory_new(shards->joined.command.size + 1, sizeof *words);
    int count = 0, status = STATUS_USAGE;
    Text word = {0};
    for (const char *rest = shards->joined.command.bytes; shell_next_word(&rest, &word);)
        words[count++] = memory_printf("%s", word.bytes);
    Args whole = {0};
    if (read_command(&whole, words, count, args, error)) {
        whole.shards = shards;
        shards->had_players = args_value(&whole, "plugin") || args_value(&whole, "bot");
        if (shards->had_players)
            drop_players(&whole);
        if (check_age(shards, &whole, error))
            status = whole.command->run(&whole, error);
    }
    args_free(&whole);
    while (count > 0)
        free(words[--count]);
    free((void *)words);
    text_free(&word);
    return status;
}

static int run(const Args *args, Error *error)
{
    Shards shards = {0};
    int status = read_shards(&shards, args, error) ? run_whole(&shards, args, error) : STATUS_USAGE;
    journal_file_free(&shards.joined);
    game_files_free(&shards.games);
    return status;
}

static const Flag flags[] = {
    {"output", "FILE", "the CSV of the whole run, with its other files beside it", 'o'},
    {"per-game", "FILE", "also join the per-game files that the shards wrote", 0},
    {"save-boards", "FILE", "for shards of levels, as that command has it", 0},
    {"save-moves", "FILE", "for shards of solve, likewise", 0},
    {0},
};

const Command merge_command = {
    .name = "merge",
    .operands = "FILE...",
    .summary = "join the shards of a run",
    .about = "Joins the files of sweep, compare, suite, levels or solve with --shard I/N, in any\n"
             "order, into the bytes that one machine would have written. A missing, repeated,\n"
             "damaged or foreign shard is named. A folder stands for the *.shard files in it.",
    .examples = "tilesim merge part-*.shard -o sweep.csv",
    FLAG_TABLES(flags),
    .run = run,
};
