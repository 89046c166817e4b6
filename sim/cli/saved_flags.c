#include "sim/cli/saved_flags.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/rule_text.h"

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

static void add(Args *merged, const char *name, const char *saved, const char *path)
{
    const char *given = args_value(merged, name);
    if (!given)
        merged->flags[merged->flag_count++] = (Argument){name, saved};
    else if (!same_value(name, given, saved))
        command_note("%.400s was played with --%s %.200s, and is replayed with --%s %.200s", path,
                     name, saved, name, given);
}

Args saved_flags_add(const Args *args, const SavedHeader *header, const char *path)
{
    Args merged = *args;
    merged.flags = memory_new(args->flag_count + header->count + 2, sizeof(Argument));
    memcpy(merged.flags, args->flags, args->flag_count * sizeof(Argument));
    if (!header->game)
        return merged;
    add(&merged, "game", header->game->name, path);
    /* A file of rules may be gone, and is not needed: the header lists every rule. */
    if (game_preset(header->game, header->rules) || args_value(args, "rules"))
        add(&merged, "rules", header->rules, path);
    for (const HeaderSetting *own = header->setting; own < header->setting + header->count; own++)
        if (!is_replaced(args, header, own->name))
            add(&merged, own->name, own->value, path);
    return merged;
}
