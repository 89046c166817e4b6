#include "sim/run/old_spawn.h"

#include <stdlib.h>

#include "engine/lines/rules.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"

bool rules_upgrade_spawn(Rules *rules, Error *error)
{
    char *text = rules->game == &lines_game ? lines_upgrade_spawn(rules) : NULL;
    int code;
    bool ok = !text || intern_formula(rules->game, LINES_SPAWN, text, &code, error);
    if (text && ok)
        rules_set(rules, LINES_SPAWN, code);
    free(text);
    return ok;
}
