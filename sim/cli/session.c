#include "sim/cli/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/clock.h"
#include "sim/base/input.h"
#include "sim/base/number.h"
#include "sim/base/signals.h"
#include "sim/cli/bot_files.h"
#include "sim/results/identity.h"
#include "sim/results/migration.h"

/* Progress is saved this often, and no more than this much is ever thrown away unasked. */
enum { SAVE_SECONDS = 1, CHEAP_SECONDS = 30 };

const Flag resume_flags[] = {
    {"resume", NULL, "continue the run that was writing -o FILE, or start it", 0},
    {0},
};

const Flag shard_flags[] = {
    {"shard", "I/N", "play part I (from 0) of N into -o FILE, for 'tilesim merge'", 0},
    {0},
};

const char *const session_own_flags[] = {"output",   "per-game", "save-boards", "save-moves",
                                         "per-move", "shard",    "resume",      "threads",
                                         "dry-run",  NULL};

bool session_parse_part(const char *text, ShardPart *part, Error *error)
{
    char *copy = memory_printf("%s", text), *count = copy;
    const char *index = strsep(&count, "/");
    bool ok = count && parse_count(index, &part->index) && parse_count(count, &part->count) &&
              part->index < part->count && part->count <= MAX_SHARDS;
    free(copy);
    return ok ||
           FAIL(error, "--shard takes I/N, with N from 1 to %d and I from 0 to N-1, not '%.80s'",
                MAX_SHARDS, text);
}

static bool read_earlier(Session *session, const char *path, Error *error)
{
    Text bytes = {0};
    bool ok = input_read_own(path, RECORD_LIMIT_MB, &bytes, error) &&
              migration_parse(&session->earlier, &bytes, path, error);
    text_free(&bytes);
    if (!ok)
        journal_file_free(&session->earlier);
    return ok;
}

/* Reads what this run is to go on from, if anything. */
static bool find_earlier(Session *session, Error *error)
{
    const Args *args = session->args;
    const JournalFile *earlier = &session->earlier;
    const char *path = session->path;
    bool resume = args_value(args, "resume") != NULL;
    /* A job array that is submitted again plays only what it had left. */
    if (!session->saved && resume && session->sharded && path)
        read_earlier(session, args_value(args, "output"), error);
    if (!session->saved)
        return true;
    if (!read_earlier(session, path, error))
        return FAIL(error, "cannot resume: %s. Delete %s to start afresh.", error->text, path);
    char name[32] = "";
    if (sscanf(earlier->command.bytes, "tilesim %31s", name) != 1 ||
        strcmp(name, args->command->name) != 0)
        return FAIL(error,
                    "an unfinished %s is saved in %s; finish it with --resume, or delete that "
                    "file.\n  It was: %.600s",
                    name, path, earlier->command.bytes);
    if (!resume && earlier->seconds > CHEAP_SECONDS)
        return FAIL(error,
                    "an unfinished run has %s of work in %s. Add --resume to go on with it, or "
                    "delete that file to start afresh.",
                    number_time(earlier->seconds).text, path);
    if (!resume)
        journal_file_free(&session->earlier);
    return true;
}

static bool make_plan(Session *session, PlanDefaults defaults, Error *error)
{
    const Shards *shards = session->args->shards;
    if (session->restored)
        return journal_file_get_plan(&session->earlier, session->plan, error);
    bool stored_players = shards && shards->had_players;
    defaults.unexpanded |= stored_players;
    return plan_from_flags(session->plan, session->args, defaults, error) &&
           (!stored_players || journal_file_expand_plan(&session->earlier, session->plan, error));
}

bool session_start(Session *session, const Args *args, Plan *plan, PlanDefaults defaults,
                   Error *error)
{
    const char *output = args_value(args, "dry-run") ? NULL : args_value(args, "output");
    const char *part = args_value(args, "shard");
    JournalFile *earlier = &session->earlier;
    *session = (Session){.args = args, .part = {0, 1}, .sharded = part != NULL, .plan = plan};
    if (args->shards) {
        *earlier = args->shards->joined;
        args->shards->joined = (JournalFile){0};
        session->restored = args->shards->has_plan;
    } else if (output) {
        session->path = memory_printf("%s.resume", output);
        session->saved = access(session->path, F_OK) == 0;
    }
    if ((part && !session_parse_part(part, &session->part, error)) ||
        !make_plan(session, defaults, error) || !find_earlier(session, error))
        return false;
    plan->monitor = &terminal_monitor;
    /* A run keeps the metric that it began with, whatever the default is now. */
    Plan stored = {.metric = plan->metric};
    identity_read_amounts(text_string(&earlier->identity), &stored);
    plan->metric = args_value(args, "metric") ? plan->metric : stored.metric;
    signals_catch();
    return !part || session_claim(session, &session->shard, output, error);
}

bool session_claim(Session *session, Output *output, const char *path, Error *error)
{
    if (session->sharded && output != &session->shard && output != session->log[LOG_GAMES])
        return true;
    session->outputs[session->output_count++] = output;
    /* The link of a per-game file is this run's own too, also after its folder has been copied. */
    bool linked =
        path && strcmp(path, text_string(&session->earlier.games_path)) == 0 && session->saved;
    char *link = linked ? memory_printf("%s.resume", path) : NULL;
    bool claimed = output_claim(output, path, linked ? link : session->path, error);
    free(link);
    return claimed;
}

/* GAMES.resume, a link to the resume file, keeps other commands off an unfinished per-game file.
 * Where the file system has no links, the checksum still shows what they did. */
static void link_games(const Session *session, bool wanted)
{
    if (!session->log[LOG_GAMES])
        return;
    char *name = memory_printf("%s.resume", args_value(session->args, "per-game"));
    char *target = realpath(session->path, NULL);
    if (!wanted || access(name, F_OK) != 0) {
        unlink(name);
        if (wanted && target)
            (void)!symlink(target, name);
    }
    free(target);
    free(name);
}

void session_forget(Session *session)
{
    session->saved = false;
    if (!session->path)
        return;
    char *torn = memory_printf("%s.partial", session->path);
    if (!input_is_protected(torn))
        unlink(torn);
    free(torn);
    unlink(session->path);
    link_games(session, false);
}

double session_seconds(const Session *session)
{
    return clock_seconds() - session->started;
}

/* Its texts and journal are the session's own, and are not to be freed. */
static JournalFile describe(const Session *session)
{
    JournalFile file = session->own;
    file.journal = session->journal;
    file.identity = session->identity;
    return file;
}

static bool write_journal(Session *session, JournalFile file, Text *bytes, Error *error)
{
    file.seconds += session_seconds(session);
    for (int i = 0; i < LOGS; i++) {
        Output *log = session->log[i] ? session->log[i] : &(Output){0};
        if (!output_sync(log, error))
            return false;
        file.log[i].size = log->written.size;
        file.log[i].checksum = checksum_value(&log->written);
    }
    journal_file_write(bytes, &file);
    return true;
}

static bool save(Journal *journal, Error *error)
{
    Session *session = (Session *)journal;
    double now = clock_seconds();
    Text bytes = {0};
    bool saved = write_journal(session, describe(session), &bytes, error) &&
                 output_save_resume(session->path, &bytes, error);
    text_free(&bytes);
    link_games(session, true);
    session->saved |= saved;
    /* On a slow disk, saving takes a twentieth of the time at most. */
    journal->next_save = now + fmax(SAVE_SECONDS, 20 * (clock_seconds() - now));
    return saved;
}

static bool finish_shard(Session *session, Error *error)
{
    Text bytes = {0};
    journal_file_put_plan(&session->journal, session->plan);
    JournalFile file = describe(session);
    file.finished = true;
    file.command = (Text){0};
    args_add_command(&file.command, session->args, session_own_flags);
    bool ok = write_journal(session, file, &bytes, error);
    text_free(&file.command);
    output_take(&session->shard, &bytes);
    for (size_t i = session->output_count; ok && i-- > 0;)
        ok = output_commit(session->outputs[i], error);
    return ok;
}

static bool check_earlier(const Session *session, Error *error)
{
    const JournalFile *earlier = &session->earlier, now = describe(session);
    const char *games = text_string(&earlier->games_path);
    if (!journal_file_check_run(earlier, &now, error))
        return false;
    if (session->args->shards)
        return true;
    if (earlier->part.index != now.part.index || earlier->part.count != now.part.count)
        return earlier->part.count ? FAIL(error, "it is shard %" PRIu64 "/%" PRIu64,
                                          earlier->part.index, earlier->part.count)
                                   : FAIL(error, "it is no shard");
    return earlier->finished || strcmp(games, text_string(&now.games_path)) == 0 ||
           FAIL(error, "its --per-game is %s", *games ? games : "none");
}

/* The rows that another release wrote are written again. Much work in them is kept for the user. */
static bool set_aside(Session *session, Error *error)
{
    bool much = session->earlier.seconds > CHEAP_SECONDS;
    command_note("an earlier release began this run; what it kept only as text is played again, "
                 "for today's columns%s",
                 much ? ". Its own files are kept, with .old after their names" : "");
    char *old = memory_printf("%s.old", session->path);
    bool ok = !much || rename(session->path, old) == 0 || FAIL(error, "cannot write %s", old);
    for (size_t i = 0; much && ok && i < session->output_count; i++)
        ok = output_set_aside(session->outputs[i], session->path, error);
    free(old);
    return ok;
}

/* Takes over the journal of the resume file or of the shards. */
static bool go_on(Session *session, Error *error)
{
    JournalFile *earlier = &session->earlier;
    const char *output = args_value(session->args, "output");
    bool old = earlier->old_state.size > 0;
    if (!session->restored && (old || earlier->least_one_spawn))
        earlier->least_one_spawn = session->own.least_one_spawn =
            migration_keep_one_spawn(session->plan);
    if (!session->restored && !check_earlier(session, error))
        return session->args->shards
                   ? FAIL(error, "the shards' command gives another run here: %s\n  It is: %.600s",
                          error->text, earlier->command.bytes)
                   : FAIL(error,
                          "cannot resume: %s is from a run with other settings: %s\n  It was: "
                          "%.600s\n  Delete %s to start afresh.",
                          session->saved ? session->path : output, error->text,
                          earlier->command.bytes, session->saved ? session->path : output);
    if (!session->args->shards && earlier->finished)
        return true;
    if (old)
        migration_resume(earlier, session->plan, session->design, output);
    if (session->saved) {
        command_note("resuming after %s of work", number_time(earlier->seconds).text);
        session->own.seconds = earlier->seconds;
    }
    bool same_columns = !session->saved || strcmp(text_string(&earlier->log_columns),
                                                  text_string(&session->own.log_columns)) == 0;
    if ((old || !same_columns) && !set_aside(session, error))
        return false;
    if (!same_columns)
        return true;
    session->journal = earlier->journal;
    earlier->journal = (Journal){0};
    for (int i = 0; session->saved && i < LOGS; i++)
        session->own.log[i] = earlier->log[i];
    return true;
}

static bool open_outputs(Session *session, Error *error)
{
    const Args *args = session->args;
    JournalFile *own = &session->own;
    bool regular = session->path != NULL;
    for (size_t i = 0; i < session->output_count; i++)
        regular &= !session->outputs[i]->file || session->outputs[i]->partial;
    if (!regular && (session->sharded || args_value(args, "resume")))
        return FAIL(error, "--%s needs -o FILE, and every output a regular file",
                    session->sharded ? "shard" : "resume");
    text_add(&own->command, args->line);
    text_add(&own->games_path, session->log[LOG_GAMES] ? args_value(args, "per-game") : "");
    own->scripts = bot_files_read(args);
    own->part = session->sharded ? session->part : (ShardPart){0};
    if (session->earlier.identity.size > 0) {
        if (!go_on(session, error))
            return false;
    } else {
        if (session->saved)
            command_note("starting afresh over an unfinished run, since --resume is not given");
        session_forget(session);
    }
    /* The logs come first, so that a damaged one is refused before anything is emptied. */
    for (int i = 0; i < LOGS; i++)
        if (session->log[i] &&
            !output_rewind(session->log[i], own->log[i].size, own->log[i].checksum, error))
            return session->saved && FAIL(error, "cannot resume: %s. Delete %s to start afresh.",
                                          error->text, session->path);
    session->journal.forgets = !regular;
    session->journal.save = regular ? save : NULL;
    session->started = clock_seconds();
    session->journal.next_save = session->started + SAVE_SECONDS / 4.0;
    /* What an earlier release kept in its outputs is in the journal only from this save on. */
    if (session->saved && !save(&session->journal, error))
        return false;
    for (size_t i = 0; i < session->output_count; i++)
        if (session->outputs[i]->written.size == 0 &&
            !output_rewind(session->outputs[i], 0, 0, error))
            return false;
    return true;
}

/* Whether --resume found this very shard, whole, with its per-game file if it is to have one. */
static bool is_finished(const Session *session)
{
    const JournalFile *earlier = &session->earlier;
    const char *games = args_value(session->args, "per-game");
    GameFile file = {session->shard.path, earlier->games_path.bytes,
                     .checksum = earlier->log[LOG_GAMES].checksum};
    return session->sharded && earlier->finished && !earlier->outdated &&
           (!games || (strcmp(text_string(&earlier->games_path), games) == 0 &&
                       game_file_check(file, &(Error){0})));
}

static void add_how_to_go_on(Session *session, Error *error)
{
    Error unsaved;
    Journal *journal = &session->journal;
    if (signals_caught() && journal->save && journal->keys.count > 0 && !save(journal, &unsaved))
        error_append(error, ", and %s", unsaved.text);
    if (session->saved)
        error_append(error, ". Progress is saved: to go on, run the same command with --resume");
    else if (signals_caught() && !journal->save && !session->args->shards)
        error_append(error, ". Only a run with -o FILE can be continued with --resume");
}

int session_run(Session *session, SessionStep *play, SessionStep *write, void *context,
                Error *error)
{
    if (!open_outputs(session, error))
        return STATUS_USAGE;
    if (is_finished(session)) {
        command_note("%s is already finished", session->shard.path);
        return STATUS_DONE;
    }
    if (session->sink.plan && !sink_start(&session->sink, session->args->line, error))
        return STATUS_USAGE;
    if (!play(context, error)) {
        add_how_to_go_on(session, error);
        /* Unless an output has failed, what stops a merge is in the shards. */
        bool bad_input = session->args->shards != NULL;
        for (size_t i = 0; i < session->output_count; i++)
            bad_input &= !session->outputs[i]->failure;
        return bad_input ? STATUS_USAGE : STATUS_FAILED;
    }
    if (!(session->sharded ? finish_shard(session, error) : write(context, error)))
        return STATUS_FAILED;
    session_forget(session);
    return STATUS_DONE;
}

void session_free(Session *session)
{
    sink_free(&session->sink);
    for (size_t i = 0; i < session->output_count; i++)
        output_close(session->outputs[i], session->saved);
    journal_free(&session->journal);
    journal_file_free(&session->earlier);
    journal_file_free(&session->own);
    text_free(&session->identity);
    free(session->path);
}
