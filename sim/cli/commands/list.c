/* tilesim list: games, presets, strategies and their parameters. */
#include "sim/base/output.h"
#include "sim/cli/help.h"
#include "sim/cli/plan_flags.h"
#include "sim/external/players/players.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"

static void add_preset(Text *text, const Game *game, const Preset *preset)
{
    text_printf(text, "  %-24s  %s\n", preset->name, preset->about);
    if (!preset->values)
        return;
    Rules rules = rules_from_preset(game, intern_built_in(game, preset));
    text_printf(text, "%27s", "");
    for (const RuleValue *set = preset->values; set->rule != RULE_UNSET; set++)
        if (set->rule != RULE_HEIGHT)
            rules_add_flag(text, &rules, set->rule);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (rules_formula(&rules, rule))
            rules_add_flag(text, &rules, rule);
    text_add(text, "\n");
}

static void add_strategy(Text *text, const Strategy *strategy)
{
    text_printf(text, "  %-24s  %s\n", strategy->name, strategy->about);
    for (const Param *param = strategy->params; param && param->name; param++)
        help_param(text, "    :", param);
}

static void add_game(Text *text, const Game *game, const Plan *plan)
{
    text_printf(text, "Game %s: %s\n\nRule flags:\n", game->name, game->about);
    help_rule_flags(text, game);
    text_add(text, "\nPresets (--rules):\n");
    for (const Preset *preset = game->presets; preset->name; preset++)
        add_preset(text, game, preset);
    text_printf(text, "\nStrategies (--strategy; default %s):\n", game->baselines);
    for (const Strategy *const *strategy = registry_strategies(game); *strategy; strategy++)
        add_strategy(text, *strategy);
    for (size_t i = 0; i < plan->external_count; i++)
        if (players_can_play(&plan->external[i], game))
            add_strategy(text, plan->external[i].strategy);
    text_add(text, "\nKernels on this processor (--kernel):\n ");
    for (const Kernel *kernel = registry_kernels; kernel->game; kernel++)
        if (kernel->game == game && registry_runs_here(kernel))
            text_printf(text, " %s", kernel->engine->name);
    text_add(text, "\n\n");
}

static int run(const Args *args, Error *error)
{
    Plan plan = plan_new(NULL);
    if (!plan_read_players(&plan, args, error)) {
        plan_free(&plan);
        return STATUS_USAGE;
    }
    Text text = {0};
    for (const Game *const *game = registry_games; *game; game++)
        add_game(&text, *game, &plan);
    plan_free(&plan);
    text_add(&text, "Every strategy also takes:\n");
    for (const Param *param = strategy_common_params; param->name; param++)
        help_param(&text, "    :", param);
    return output_print(&text, error) ? STATUS_DONE : STATUS_FAILED;
}

static const Flag flags[] = {
    {"plugin", "FILE.so", "also show this plug-in's strategy and its parameters", 0},
    {0},
};

const Command list_command = {
    .name = "list",
    .summary = "show the games, presets, strategies and their parameters",
    .examples = "tilesim list",
    FLAG_TABLES(flags),
    .run = run,
};
