#include "sim/api/call.h"

#include <locale.h>
#include <stdio.h>

#include "engine/engine.h"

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

bool call_guarded(bool (*work)(void *context, Error *why), void *context, Error *why)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
    bool ok = memory_guard(work, context, why);
    uselocale(own);
    if (plain)
        freelocale(plain);
    return ok;
}

static void keep_note(Monitor *self, const char *line)
{
    text_printf(&((NoteKeeper *)(void *)self)->text, "%s\n", line);
}

NoteKeeper note_keeper_new(void)
{
    return (NoteKeeper){.monitor.note = keep_note};
}
