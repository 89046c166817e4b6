/* The files of `sweep`, `compare` and `suite`, as outputs of their session. */
#include <stdlib.h>

#include "sim/cli/session.h"
#include "sim/results/per_game.h"

bool session_claim_sink(Session *session, int main_file, Error *error)
{
    static const char *const endings[] = {[FILE_SURVIVAL] = ".survival.csv",
                                          [FILE_EXPLAIN] = ".explain.csv",
                                          [FILE_RUN] = ".run.json",
                                          [FILE_SUMMARY] = ".summary.csv"};
    const char *path = args_value(session->args, "output"),
               *games = args_value(session->args, "per-game");
    Sink *sink = &session->sink;
    Output *main = &sink->file[main_file], *rows = &sink->file[FILE_GAMES];
    sink->plan = session->plan;
    if (games) {
        session->log[LOG_GAMES] = rows;
        per_game_write_header(&session->own.log_columns, session->plan);
    }
    bool tables = main_file == FILE_OWN && !path && output_is_terminal();
    if ((!tables && !session_claim(session, main, path, error)) ||
        (games && !session_claim(session, rows, games, error)))
        return false;
    if (main->file && main->file == rows->file)
        return FAIL(error, "--per-game - needs -o FILE, or the two would share standard output");
    bool ok = true;
    for (int file = FILE_SURVIVAL; ok && main->partial && file < main_file; file++) {
        char *name = output_sibling(path, endings[file]);
        if (file != FILE_EXPLAIN || sink->explain)
            ok = session_claim(session, &sink->file[file], name, error);
        free(name);
    }
    if (ok && games && session->earlier.journal.complete)
        ok = game_files_open(session->games = &session->args->shards->games, session->plan, rows,
                             error);
    return ok;
}
