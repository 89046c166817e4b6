#include "sim/run/rule_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/run/rule_file.h"
#include "sim/run/rule_text.h"

/* *game is the one that has been settled, or NULL. */
static bool add_item(Plan *plan, const char *name, const Game **game, Error *error)
{
    bool is_file = !game_with_preset(name) && (rule_file_names(name) || access(name, F_OK) == 0);
    if (!is_file) {
        bool ok = plan_add_preset(plan, name, *game, error);
        *game = plan->game;
        return ok;
    }
    const Preset *preset = rule_file_read(name, game, plan->game, error);
    if (!preset)
        return false;
    plan->game = *game;
    plan_use_preset(plan, preset);
    return true;
}

bool plan_set_game(Plan *plan, const char *name, const char *presets, Error *error)
{
    if (name && !plan_name_game(plan, name, error))
        return false;
    const Game *game = name ? plan->game : NULL;
    plan->game = plan->game ? plan->game : registry_games[0];
    if (!presets)
        return true;
    if (access(presets, F_OK) == 0) /* a file's name may have commas */
        return add_item(plan, presets, &game, error);
    /* A built-in preset settles the game for a file before it that leaves the game open. */
    char *copy = memory_printf("%s", presets), *rest = copy;
    for (const char *item; !game && (item = strsep(&rest, ","));)
        game = game_with_preset(item);
    free(copy);
    rest = copy = memory_printf("%s", presets);
    bool ok = true;
    for (const char *item; ok && (item = strsep(&rest, ","));)
        ok = add_item(plan, item, &game, error);
    free(copy);
    return ok;
}
