/* tilesim play: a person, or a script on standard input, plays one game. */
#include <inttypes.h>
#include <unistd.h>

#include "sim/base/signals.h"
#include "sim/cli/game_view_flags.h"
#include "sim/view/game/play_session.h"

/* Keeps one byte past the limit, so that an overlong line shows as one. False at the end. */
static bool read_line(char *line, size_t *size)
{
    int byte;
    for (*size = 0; (byte = getchar()) != EOF && byte != '\n' && !signals_caught();)
        if (*size <= PLAY_LINE_LIMIT)
            line[(*size)++] = (char)byte;
    return !signals_caught() && (byte != EOF || *size > 0);
}

static bool read_input(PlaySession *session, Output *screen, Error *error)
{
    char line[PLAY_LINE_LIMIT + 1];
    bool prompt = isatty(STDIN_FILENO) && output_is_terminal();
    while (!play_session_is_over(session) && !signals_caught()) {
        size_t size;
        text_add(&session->trace.text, prompt ? "> " : "");
        output_take(screen, &session->trace.text);
        if (!output_check(screen, error))
            return false;
        if (!read_line(line, &size))
            break;
        play_session_answer(session, line, size);
    }
    return !signals_caught() || FAIL(error, "interrupted");
}

/* The moves are saved however the game ends. */
static bool play(const GameView *view, Output *screen, Output *list, Error *error)
{
    PlaySession session;
    Text moves = {0};
    play_session_open(&session, view, screen);
    bool ok = read_input(&session, screen, error);
    play_session_add_moves(&session, &moves);
    output_take(list, &moves);
    ok = output_commit(list, error) && ok && play_session_add_results(&session, error);
    output_take(screen, &session.trace.text);
    play_session_close(&session);
    return ok && output_commit(screen, error);
}

static int run(const Args *args, Error *error)
{
    GameView view;
    Output screen = {0}, list = {0};
    const char *path = args_value(args, "output");
    int status = STATUS_USAGE;
    if (game_view_from_flags(&view, args, output_is_terminal(), error) &&
        (!feof(stdin) ||
         FAIL(error, "play reads its clicks from standard input, so --board cannot"))) {
        size_t boards = view.plan.boards_given;
        if (boards > 1 && view.plan.index >= boards)
            command_note("the boards count from 0 to %zu, so --index %" PRIu64
                         " starts over, at board %" PRIu64,
                         boards - 1, view.plan.index, view.plan.index % boards);
        signals_catch();
        if ((!path || output_open(&list, path, error)) && output_open(&screen, NULL, error))
            status = play(&view, &screen, &list, error) ? STATUS_DONE : STATUS_FAILED;
    }
    output_discard(&list);
    output_discard(&screen);
    plan_free(&view.plan);
    return status;
}

static const Flag flags[] = {
    {"strategy", "NAME:key=value", "who gives the hints (default: the game's last baseline)", 0},
    {"output", "FILE", "save your moves, for 'tilesim replay --moves'", 'o'},
    {0},
};

const Command play_command = {
    .name = "play",
    .summary = "play by hand",
    .about =
        "Plays one game with clicks from standard input: a line 'ROW COL' clicks a cell, counted\n"
        "from 0 at the top left. 'hint' shows a strategy's move, 'undo' takes one back, and\n"
        "'quit' or the end of input stops. The result stands beside the baselines' on that seed.",
    .examples = "tilesim play --rules lines98 --seed 7\n"
                "tilesim play --kde-game 12345 --strategy tabu -o moves.txt",
    FLAG_TABLES(game_view_flags, flags, plan_strategy_flags, plan_board_flags, plan_seed_flags),
    .rule_flags = true,
    .run = run,
};
