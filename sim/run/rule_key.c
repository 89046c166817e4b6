#include "sim/run/rule_key.h"

#include <string.h>

#include "engine/rule_formulas.h"

int rule_key_fixed_count(const Game *game)
{
    return strcmp(game->name, "lines") == 0 ? 12 : 7;
}

bool rule_key_includes(const Rules *rules, int rule)
{
    return rule < rule_key_fixed_count(rules->game) || rules_formula(rules, rule) ||
           rules->value[rule] != (int)rules->game->params[rule].initial;
}

void rule_key_write(Text *text, const Rules *rules, uint32_t unknown)
{
    const Param *params = rules->game->params;
    text_printf(text, "%s,", rules->game->name);
    text_add_csv(text, rules->preset->name);
    for (int rule = 0; params[rule].name; rule++) {
        if (!rule_key_includes(rules, rule))
            continue;
        text_add(text, ",");
        if (rule >= rule_key_fixed_count(rules->game))
            text_printf(text, "%s=", params[rule].name);
        if (unknown >> rule & 1)
            continue;
        if (params[rule].choices)
            text_add_csv(text, rules_word(rules, rule));
        else
            text_add_integer(text, rules->value[rule]);
    }
    if (rules->formulas) {
        text_add(text, ",");
        text_add_csv(text, rules->formulas->text);
    }
}
