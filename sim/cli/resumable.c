#include "sim/cli/resumable.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/brief.h"
#include "sim/base/clock.h"
#include "sim/base/input.h"
#include "sim/base/signals.h"
#include "sim/results/identity.h"

/* Progress is saved this often, and no more than this much is ever thrown away unasked. */
enum { SAVE_SECONDS = 1, CHEAP_SECONDS = 30 };

void resumable_name(Resumable *resumable, const Args *args)
{
    const char *output = args_value(args, "output");
    resumable->args = args;
    resumable->path = output ? memory_printf("%s.resume", output) : NULL;
    resumable->saved = output && access(resumable->path, F_OK) == 0;
}

/* SECOND.resume, a link to the resume file, keeps other commands off the unfinished second output.
 * Where the file system has no links, the checksum still shows what they did. */
static void link_second(const Resumable *resumable, bool wanted)
{
    if (!resumable->second_path)
        return;
    char *name = memory_printf("%s.resume", resumable->second_path);
    char *target = realpath(resumable->path, NULL);
    if (!wanted || access(name, F_OK) != 0) {
        unlink(name);
        if (wanted && target)
            (void)!symlink(target, name);
    }
    free(target);
    free(name);
}

void resumable_finish(Resumable *resumable)
{
    resumable->saved = false;
    if (!resumable->path)
        return;
    char *torn = memory_printf("%s.partial", resumable->path);
    unlink(torn);
    free(torn);
    unlink(resumable->path);
    link_second(resumable, false);
}

static bool save(Resumable *resumable, Error *error)
{
    double now = clock_seconds();
    Checkpoint checkpoint = {resumable->identity.bytes, resumable->args->line,
                             resumable->earlier_seconds + now - resumable->started,
                             .file_count = resumable->file_count};
    for (size_t i = 0; i < resumable->file_count; i++) {
        if (!output_sync(resumable->file[i], error))
            return false;
        checkpoint.size[i] = resumable->file[i]->written.size;
        checkpoint.checksum[i] = checksum_value(&resumable->file[i]->written);
    }
    resumable->put(resumable->context, &checkpoint.state);
    bool saved = resume_save(resumable->path, &checkpoint, error);
    text_free(&checkpoint.state);
    link_second(resumable, true);
    resumable->saved |= saved;
    /* On a slow disk, saving takes a twentieth of the time at most. */
    resumable->next_save = now + fmax(SAVE_SECONDS, 20 * (clock_seconds() - now));
    return saved;
}

static bool save_if_due(void *context, Error *error)
{
    Resumable *resumable = context;
    return !resumable->path || clock_seconds() < resumable->next_save || save(resumable, error);
}

Pause resumable_pause(Resumable *resumable)
{
    return (Pause){save_if_due, resumable};
}

bool resumable_stop(Resumable *resumable, Error *error)
{
    Error unsaved;
    if (signals_caught() && resumable->path && !save(resumable, &unsaved))
        error_append(error, ", and %s", unsaved.text);
    if (resumable->saved)
        error_append(error, ". Progress is saved: to go on, run the same command with --resume");
    else if (signals_caught() && !resumable->path)
        error_append(error, ". Only a run with -o FILE can be continued with --resume");
    return false;
}

/* A checkpoint of {0} empties them. */
static bool rewind_outputs(Resumable *resumable, const Checkpoint *checkpoint, Error *error)
{
    for (size_t i = 0; i < resumable->file_count; i++)
        if (!output_rewind(resumable->file[i], checkpoint->size[i], checkpoint->checksum[i], error))
            return false;
    return true;
}

static bool start_afresh(Resumable *resumable, Error *error)
{
    resumable_finish(resumable);
    return rewind_outputs(resumable, &(Checkpoint){0}, error);
}

static bool go_on(Resumable *resumable, const Checkpoint *checkpoint, Error *error)
{
    if (!identity_check(checkpoint->identity, resumable->identity.bytes, error))
        return FAIL(error, "%s is from a run with other settings: %s\n  It was: %.600s\n ",
                    resumable->path, error->text, checkpoint->command);
    const char *bytes = text_string(&checkpoint->state);
    RecordReader state = {bytes, .end = bytes + checkpoint->state.size};
    resumable->get(resumable->context, &state);
    resumable->earlier_seconds = checkpoint->seconds;
    resumable->resumed = record_close(&state, resumable->path, error) &&
                         rewind_outputs(resumable, checkpoint, error);
    return resumable->resumed;
}

/* With a resume file in the way: goes on from it, or starts afresh if that loses little. */
static bool meet_earlier_run(Resumable *resumable, Error *error)
{
    const char *path = resumable->path;
    Text bytes = {0};
    Checkpoint checkpoint = {0};
    bool ok = input_read_own(path, RECORD_LIMIT_MB, &bytes, error) &&
              resume_parse(&bytes, path, &checkpoint, error);
    char name[32] = "";
    if (ok && sscanf(checkpoint.command, "tilesim %31s", name) == 1 &&
        strcmp(name, resumable->args->command->name) != 0) {
        ok = FAIL(error,
                  "an unfinished %s is saved in %s; finish it with --resume, or delete that "
                  "file.\n  It was: %.600s",
                  name, path, checkpoint.command);
    } else if (args_value(resumable->args, "resume")) {
        ok = (ok && go_on(resumable, &checkpoint, error)) ||
             FAIL(error, "cannot resume: %s%s Delete %s to start afresh.", error->text,
                  strchr(error->text, '\n') ? "" : ".", path);
    } else if (ok && checkpoint.seconds > CHEAP_SECONDS) {
        ok = FAIL(error,
                  "an unfinished run has %s of work in %s. Add --resume to go on with it, or "
                  "delete that file to start afresh.",
                  brief_time(checkpoint.seconds).text, path);
    } else {
        command_note("starting afresh over an unfinished run, since --resume is not given%s%s",
                     ok ? "" : " and ", ok ? "" : error->text);
        ok = start_afresh(resumable, error);
    }
    text_free(&checkpoint.state);
    text_free(&bytes);
    return ok;
}

bool resumable_open(Resumable *resumable, Error *error)
{
    static const char *const need_file[] = {"shard", "resume"};
    bool regular = resumable->path != NULL;
    for (size_t i = 0; i < resumable->file_count; i++)
        regular &= !resumable->file[i]->file || resumable->file[i]->partial;
    for (size_t i = 0; i < COUNT_OF(need_file); i++)
        if (args_value(resumable->args, need_file[i]) && !regular)
            return FAIL(error, "--%s needs -o FILE, and every output a regular file", need_file[i]);
    if (!(resumable->saved ? meet_earlier_run : start_afresh)(resumable, error))
        return false;
    if (!regular) {
        free(resumable->path);
        resumable->path = NULL;
    }
    resumable->started = clock_seconds();
    resumable->next_save = resumable->started + SAVE_SECONDS / 4.0;
    return true;
}

void resumable_close(Resumable *resumable)
{
    for (size_t i = 0; i < resumable->file_count; i++)
        output_close(resumable->file[i], resumable->saved);
    text_free(&resumable->identity);
    free(resumable->path);
}
