#include "sim/cli/plan_flags.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/cli/plugin_guard.h"
#include "sim/external/boards/plan_options.h"
#include "sim/external/players/players.h"
#include "sim/run/rule_file.h"
#include "sim/view/game/glyphs.h"

const Flag plan_seed_flags[] = {
    {"seed", "S", "any unsigned 64-bit number (default 1)", 0},
    {"max-turns", "T", "the cap on a game's length (default 10000, up to 1e9)", 0},
    {"kernel", "NAME", "force baseline, avx2 or one kernel; the games stay the same", 0},
    {0},
};

const Flag plan_strategy_flags[] = {
    {"strategy", "A,B:key=value", "who plays; a value may be a range, as in noise=0..0.5:0.1", 0},
    {"plugin", "FILE.so", "add a strategy that is built against tilesim.h", 0},
    {"bot", "NAME=COMMAND", "add a program that plays over standard input and output", 0},
    {"move-timeout", "SECONDS", "a bot's time for a move (default 2)", 0},
    {"first-move-timeout", "SECONDS", "its time for a game's first move (default: ten times that)",
     0},
    {0},
};

const Flag plan_board_flags[] = {
    {"board", "FILE",
     "start from these boards in turn: text grids, game IDs or BGF; may be repeated", 0},
    {"empty", "MARK", "what stands for an empty cell in a text grid, beside . and -1", 0},
    {"kde-game", "N", "play the boards of these KDE Klickety game numbers: 7, 1,5 or 1..100", 0},
    {0},
};

const Flag plan_games_flags[] = {
    {"games", "N", "games per combination (default 1000); with --precision the most (1M)", 0},
    {"precision", "P%", "stop once the 95% interval of the mean is within P% of it", 0},
    {"metric", "NAME",
     "what is judged: turns, score, left, moves or stages (default: turns; Klickety: score)", 0},
    {0},
};

const Flag plan_lifetime_flags[] = {
    {"lifetimes", NULL, "also estimate how long games would last with no cap, however long", 0},
    {"lifetime-budget", "MOVES",
     "the work for each such estimate (default 5M); implies --lifetimes", 0},
    {0},
};

const Flag plan_thread_flags[] = {
    {"threads", "T", "how many threads play (default: OpenMP's choice)", 0},
    {0},
};

static bool read_subset(Plan *plan, const Args *args, Error *error)
{
    const char *text = args_value(args, "subset");
    Values *symbols = &plan->given[RULE_SYMBOLS];
    Glyphs glyphs;
    if (!text || !glyphs_parse(&glyphs, text, error))
        return !text;
    if (symbols->count == 1 && value_is_formula(symbols->value[0]))
        return true; /* A game that is shown checks that there are enough glyphs. */
    if (symbols->count > 1 || (symbols->count == 1 && symbols->value[0] != glyphs.count))
        return FAIL(error, "--subset has %d glyphs, which does not go with --symbols %.80s",
                    glyphs.count, args_value(args, "symbols"));
    symbols->count = 0;
    values_add(symbols, glyphs.count);
    return true;
}

static bool read_options(Plan *plan, const Args *args, Error *error)
{
    Option *options = memory_new(args->flag_count + 1, sizeof *options);
    for (size_t i = 0; i < args->flag_count; i++)
        options[i] = (Option){args->flags[i].name, args->flags[i].value};
    bool ok = plan_read_options(plan, options, error);
    free(options);
    for (size_t i = 0; i < plan->preset_count; i++)
        if (rule_file_names(plan->presets[i]->name))
            input_protect(plan->presets[i]->name);
    return ok && read_subset(plan, args, error);
}

bool plan_read_players(Plan *plan, const Args *args, Error *error)
{
    BotTimeouts timeouts = {0};
    bool ok =
        args_real(args, "move-timeout", 0.001, 1e6, &timeouts.move, error) &&
        args_real(args, "first-move-timeout", 0.001, 1e6, &timeouts.first_move, error) &&
        (!args_value(args, "plugin") || plugin_guard_start(plan, args, plan_board_flags, error));
    for (const Argument *flag = args->flags; ok && flag < args->flags + args->flag_count; flag++)
        if (strcmp(flag->name, "bot") == 0)
            ok = players_add_bot(plan, flag->value, timeouts, error);
        else if (strcmp(flag->name, "plugin") == 0)
            ok = players_add_plugin(plan, flag->value, error);
    return ok;
}

/* Plug-ins and bots join the baselines, or take the place of a command's one default strategy. */
static bool add_default_strategies(Plan *plan, PlanDefaults defaults, Error *error)
{
    const char *names = defaults.strategy ? defaults.strategy : plan->game->baselines;
    if (defaults.baselines == BASELINES_STRONGEST && strrchr(names, ','))
        names = strrchr(names, ',') + 1;
    bool ok = (plan->external_count > 0 && !strchr(names, ',')) ||
              plan_parse_strategies(plan, &plan->strategies, names, error);
    for (size_t i = 0; ok && i < plan->external_count; i++)
        ok =
            plan_parse_strategies(plan, &plan->strategies, plan->external[i].strategy->name, error);
    return ok;
}

static void note_idle_players(const Plan *plan, const Args *args)
{
    const char *stronger = args_value(args, "stronger");
    for (size_t i = 0; i < plan->external_count; i++) {
        const Strategy *player = plan->external[i].strategy;
        size_t length = strlen(player->name);
        bool plays = stronger && strncmp(stronger, player->name, length) == 0 &&
                     strcspn(stronger, ":") == length;
        for (size_t j = 0; j < plan->strategies.count; j++)
            plays |= plan->strategies.item[j].strategy == player;
        if (!plays)
            command_note("%s does not play, since --strategy does not name it", player->name);
    }
}

static bool read_strategies(Plan *plan, const Args *args, PlanDefaults defaults, Error *error)
{
    bool ok = plan_read_players(plan, args, error) && players_make_room(plan, error);
    for (const Argument *flag = NULL; ok && (flag = args_next(args, "strategy", flag));)
        ok = plan_parse_strategies(plan, &plan->strategies, flag->value, error);
    if (ok && plan->strategies.count > 0)
        note_idle_players(plan, args);
    return ok && (plan->strategies.count > 0 || add_default_strategies(plan, defaults, error));
}

bool plan_from_flags(Plan *plan, const Args *args, PlanDefaults defaults, Error *error)
{
    *plan = plan_new(defaults.game ? registry_game(defaults.game) : registry_games[0]);
    plan->monitor = &terminal_monitor;
    uint64_t index = 0;
    if (!read_options(plan, args, error) ||
        !args_count(args, "index", 0, UINT64_MAX, &index, error))
        return false;
    if (defaults.one_game)
        plan_pick_game(plan, index);
    return (!defaults.one_rule_set || plan_check_one_rule_set(plan, args->command->name, error)) &&
           read_strategies(plan, args, defaults, error) &&
           (defaults.unexpanded || plan_expand(plan, error));
}
