#include "sim/api/call.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "engine/engine.h"
#include "sim/api/threads.h"
#include "sim/base/platform.h" /* macOS declares locale_t elsewhere */

const char *tilesim_version(void)
{
    return TILESIM_VERSION;
}

const char *tilesim_end_name(int end)
{
    return end >= END_NONE && end <= END_FORFEIT ? end_name((End)end) : NULL;
}

static int fail(int code, const char *message, TilesimError *error)
{
    if (error) {
        error->code = code;
        snprintf(error->message, sizeof error->message, "%s", message);
    }
    return code;
}

int call_result(bool ok, const Error *why, TilesimError *error)
{
    return ok ? TILESIM_OK
              : fail(why->out_of_memory ? TILESIM_NO_MEMORY : TILESIM_BAD_INPUT, why->text, error);
}

int call_stopped(TilesimError *error)
{
    return fail(TILESIM_STOPPED, "stopped", error);
}

bool call_guarded(CallWork *work, void *context, Error *why)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
    bool ok = memory_guard(work, context, why);
    uselocale(own);
    if (plain)
        freelocale(plain);
    return ok;
}

typedef struct {
    CallWork *work;
    void *context;
    Error *why;
} GuardedCall;

/* Returns NULL after a failure. */
static void *make_call(void *argument)
{
    GuardedCall *call = argument;
    return call_guarded(call->work, call->context, call->why) ? call : NULL;
}

bool call_on_new_thread(CallWork *work, void *context, Error *why)
{
    GuardedCall call = {work, context, why};
    pthread_t thread;
    void *result;
    int failure = thread_start(&thread, make_call, &call);
    if (failure)
        return FAIL(why, "cannot start a thread: %s", strerror(failure));
    return pthread_join(thread, &result) == 0 && result;
}

static void keep_note(Monitor *self, const char *line)
{
    text_printf(&((NoteKeeper *)(void *)self)->text, "%s\n", line);
}

NoteKeeper note_keeper_new(void)
{
    return (NoteKeeper){.monitor.note = keep_note};
}
