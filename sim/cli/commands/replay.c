/* tilesim replay: shows one seeded game, or checks a move list. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/signals.h"
#include "sim/cli/game_view_flags.h"
#include "sim/external/boards/moves.h"
#include "sim/run/old_spawn.h"
#include "sim/run/rule_text.h"
#include "sim/view/game/saved_game.h"
#include "sim/view/game/trace.h"

enum { FORMAT_TEXT, FORMAT_JSONL, FORMAT_HTML, FORMAT_RESULT };
static const char *const format_names[] = {"text", "jsonl", "html", "result", NULL};
static const TraceFormat *const formats[] = {&trace_text, &trace_jsonl, &trace_html, &trace_result};

typedef struct {
    GameView view;
    Output output;
    Trace trace;
    Player *player;
    const char *list_path; /* NULL when a strategy plays */
    MoveList list;
    Args args; /* with those of the list's header */
    int coords;
} Replay;

static size_t pairs_per_move(const Replay *replay)
{
    return replay->view.rules->game->moves_have_target ? 2 : 1;
}

/* Plays the list from the start. Returns NULL, or why the move at pair *at is illegal. */
static const char *play_list(Replay *replay, Coords coords, Observer *observer, size_t *at)
{
    const GameView *view = &replay->view;
    const Engine *engine = view->engine;
    Player *player = replay->player;
    size_t step = pairs_per_move(replay);
    game_view_begin(view, player, observer);
    for (*at = 0; *at < replay->list.count; *at += step) {
        const CoordPair *pair = &replay->list.pair[*at];
        Move move = {
            engine->cell(player->position, moves_spot(pair[0], coords, view->height)),
            engine->cell(player->position, moves_spot(pair[step - 1], coords, view->height))};
        const char *refusal = position_outcome(player->position)->end != END_NONE
                                  ? "the game is already over"
                                  : engine->refusal(player->position, move);
        if (refusal)
            return refusal;
        engine->play(player->position, move, &player->dealer, observer);
    }
    return NULL;
}

static void describe_illegal(const Replay *replay, size_t at, const char *refusal, Error *cause)
{
    size_t step = pairs_per_move(replay);
    error_format(cause, "move %zu,", at / step + 1);
    for (const CoordPair *pair = &replay->list.pair[at]; pair < &replay->list.pair[at + step];
         pair++) {
        Spot spot = moves_spot(*pair, (Coords)replay->coords, replay->view.height);
        error_append(cause, " %d,%d", pair->first, pair->second);
        if (replay->coords != COORDS_ROW_COL)
            error_append(cause, " (row %d, column %d from 0)", spot.row, spot.col);
    }
    error_append(cause, ", is illegal: %s", refusal);
}

/* The commonest reasons for an illegal move lie in the flags. */
static void suggest(Replay *replay, Error *error)
{
    size_t at, boards = replay->view.plan.boards_given;
    for (int coords = 0; coords < COORDS_KINDS; coords++)
        if (coords != replay->coords && !play_list(replay, (Coords)coords, NULL, &at)) {
            error_append(error, ". Every move is legal with --coords %s", coords_names[coords]);
            return;
        }
    if (boards > 1 && !args_value(&replay->args, "index"))
        error_append(error, ". This is the first of %zu boards; --index picks another", boards);
}

static bool check_list(Replay *replay, Error *error)
{
    size_t at;
    Error cause;
    const char *refusal = play_list(replay, (Coords)replay->coords, &replay->trace.observer, &at);
    Outcome outcome = *position_outcome(replay->player->position);
    if (refusal) {
        describe_illegal(replay, at, refusal, &cause);
        outcome.end = END_FORFEIT;
    }
    trace_end(&replay->trace, replay->player->position, &outcome, refusal ? cause.text : NULL);
    if (!output_commit(&replay->output, error))
        return false;
    if (!refusal)
        return true;
    error_format(error, "%.400s:%" PRIu32 ": %s", replay->list_path, replay->list.pair[at].line,
                 cause.text);
    suggest(replay, error);
    return false;
}

static bool show_game(Replay *replay, Error *error)
{
    const GameView *view = &replay->view;
    Player *player = replay->player;
    Outcome outcome = player_play_game(player, view->plan.seed, view->plan.index, view->deal.cells,
                                       &replay->trace.observer);
    if (outcome.end == END_NONE)
        return FAIL(error, "interrupted");
    trace_end(&replay->trace, player->position, &outcome,
              outcome.end == END_FORFEIT ? player->context.fault.text : NULL);
    return output_commit(&replay->output, error);
}

static bool read_list(Replay *replay, const Args *args, Error *error)
{
    const char *path = replay->list_path;
    for (const Flag *flag = plan_strategy_flags; flag->name; flag++)
        if (args_value(args, flag->name))
            return FAIL(error, "--moves does the playing, so it takes no --%s", flag->name);
    for (const Argument *board = NULL; (board = args_next(args, "board", board));)
        if (strcmp(board->value, "-") == 0 && strcmp(path, "-") == 0)
            return FAIL(error, "--board and --moves cannot both be standard input");
    Text file = {0};
    bool ok = args_choice(args, "coords", coords_names, &replay->coords, error) &&
              input_read(path, MOVE_FILE_LIMIT_MB, &file, error) &&
              moves_parse(&replay->list, path, file.bytes, file.size, (Coords)replay->coords,
                          &terminal_monitor, error);
    text_free(&file);
    return ok;
}

/* --size 9 is 9x9. */
static bool same_value(const char *name, const char *given, const char *saved)
{
    char *square = memory_printf("%sx%s", given, given);
    bool same = strcasecmp(given, saved) == 0 || (!strcmp(name, "size") && !strcmp(square, saved));
    free(square);
    return same;
}

/* Another board brings its own size. Another preset scores the same deal in its own way. */
static bool is_replaced(const Args *args, const SavedHeader *header, const char *name)
{
    const char *rules = args_value(args, "rules");
    bool size = strcmp(name, "size") == 0, symbols = strcmp(name, "symbols") == 0;
    if (strcmp(name, "board") == 0)
        return args_value(args, "board") || args_value(args, "kde-game");
    if (args_value(args, "board") && (size || (symbols && header->game->starts_full)))
        return true;
    return rules && strcmp(rules, header->rules) != 0 && plan_knows_rule(name) && !size && !symbols;
}

static void add_saved(Args *merged, const char *name, const char *saved, const char *path)
{
    const char *given = args_value(merged, name);
    if (!given)
        merged->flags[merged->flag_count++] = (Argument){name, saved};
    else if (!same_value(name, given, saved))
        command_note("%.400s was played with --%s %.200s, and is replayed with --%s %.200s", path,
                     name, saved, name, given);
}

/* The command line, with the header's settings where it gives none. A flag that overrides one gets
 * a note, which names the list by `path`. Free the result's `flags`, and nothing else of it. */
static Args with_saved_flags(const Args *args, const SavedHeader *header, const char *path)
{
    Args merged = *args;
    merged.flags = memory_new(args->flag_count + header->count + 2, sizeof(Argument));
    memcpy(merged.flags, args->flags, args->flag_count * sizeof(Argument));
    if (!header->game)
        return merged;
    add_saved(&merged, "game", header->game->name, path);
    /* A file of rules may be gone, and is not needed: the header lists every rule. */
    if (game_preset(header->game, header->rules) || args_value(args, "rules"))
        add_saved(&merged, "rules", header->rules, path);
    for (const HeaderSetting *own = header->setting; own < header->setting + header->count; own++)
        if (!is_replaced(args, header, own->name))
            add_saved(&merged, own->name, own->value, path);
    return merged;
}

/* Reads the list, and opens the game that the flags and the list's header describe. */
static bool open_listed_game(Replay *replay, const Args *args, bool terminal, Error *error)
{
    const char *path = replay->list_path;
    MoveList *list = &replay->list;
    const Plan *plan = &replay->view.plan;
    SavedHeader header;
    if (!read_list(replay, args, error))
        return false;
    if (!saved_header_read(&header, list->comments.bytes, error))
        return FAIL(error, "%.400s: %s", path, error->text);
    if (header.lacks_first_line)
        command_note("%.400s: its header lacks the first line, with the rules, so its seed is "
                     "ignored too; give both as flags",
                     path);
    replay->args = with_saved_flags(args, &header, path);
    if (!game_view_from_flags(&replay->view, &replay->args, terminal, error)) {
        if (header.game)
            error_append(error, " (the header of %.400s gives the flags that you did not)", path);
        return false;
    }
    if (header.game && !header.current && !args_value(args, "spawn") &&
        !rules_upgrade_spawn(&replay->view.deal.combination.rules, error))
        return false;
    if (!moves_keep_game(list, plan->index, error))
        return FAIL(error, "%.400s: %s", path, error->text);
    if (list->count % pairs_per_move(replay))
        return FAIL(error, "%.400s:%" PRIu32 ": the last move has no destination", path,
                    list->pair[list->count - 1].line);
    return header.game || !plan->game->starts_full || game_view_check_index(plan, error);
}

static int default_format(const char *path, bool checking)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (ending && (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0))
        return FORMAT_HTML;
    if (ending && strcasecmp(ending, ".jsonl") == 0)
        return FORMAT_JSONL;
    return checking ? FORMAT_RESULT : FORMAT_TEXT;
}

static int replay_all(Replay *replay, const Args *args, Error *error)
{
    GameView *view = &replay->view;
    const char *path = args_value(args, "output");
    bool checking = (replay->list_path = args_value(args, "moves")) != NULL;
    bool terminal = (!path || strcmp(path, "-") == 0) && output_is_terminal();
    int format = default_format(path, checking);
    bool opened =
        checking ? open_listed_game(replay, args, terminal, error)
                 : game_view_from_flags(view, args, terminal, error) &&
                       (!args_value(args, "coords") || FAIL(error, "--coords needs --moves FILE"));
    if (!opened || !args_choice(args, "format", format_names, &format, error))
        return STATUS_USAGE;
    signals_catch();
    if (!output_open(&replay->output, path, error))
        return STATUS_USAGE;
    const StrategySpec *spec = view->deal.combination.spec;
    replay->trace =
        trace_new(formats[format], view, checking ? "a move list" : spec->label, &replay->output);
    replay->player =
        checking ? game_view_open_manual(view) : game_view_open_player(view, spec, 0, error);
    bool ok = replay->player && (checking ? check_list(replay, error) : show_game(replay, error));
    return ok ? STATUS_DONE : STATUS_FAILED;
}

static int run(const Args *args, Error *error)
{
    Replay replay = {.player = NULL};
    int status = replay_all(&replay, args, error);
    output_discard(&replay.output);
    player_close(replay.player);
    text_free(&replay.trace.text);
    plan_free(&replay.view.plan);
    moves_free(&replay.list);
    free(replay.args.flags);
    return status;
}

static const Flag flags[] = {
    {"format", "NAME", "text, jsonl, html or result (default text; with --moves, result)", 0},
    {"output", "FILE", "where it goes; NAME.html and NAME.jsonl imply their format", 'o'},
    {"moves", "FILE", "play these moves and check them, in place of a strategy", 0},
    {"coords", "NAME", "how the moves name cells: row-col (default), one-based or codingame", 0},
    {0},
};

const Command replay_command = {
    .name = "replay",
    .summary = "show one seeded game, or check a move list",
    .about =
        "Plays one game again and shows every move. For a row of a per-game CSV, give its columns\n"
        "as flags, and --index. Without --strategy, the game's last baseline plays.\n"
        "With --moves it prints the score and the cells left, or the first illegal move (status "
        "1).\nA list that 'play' saved names its own game, so it needs no other flag.",
    .examples = "tilesim replay --size 9 --strategy bfs --seed 1 --index 4711\n"
                "tilesim replay --rules lines98 -o game.html\n"
                "tilesim replay --kde-game 12345 --strategy greedy --format jsonl\n"
                "tilesim replay --rules samegame --board boards.txt --index 3 --moves moves.txt",
    FLAG_TABLES(game_view_flags, flags, plan_strategy_flags, plan_board_flags, plan_seed_flags),
    .rule_flags = true,
    .run = run,
};
