#include "engine/game.h"

#include <string.h>

#include "engine/rule_formulas.h"

Rules rules_from_preset(const Game *game, const Preset *preset)
{
    Rules rules = {.game = game, .preset = preset, .formulas = preset->formulas};
    for (int i = 0; game->params[i].name; i++)
        rules.value[i] = game->params[i].formula ? RULE_UNSET : (int)game->params[i].initial;
    for (const RuleValue *set = preset->values; set && set->rule != RULE_UNSET; set++)
        rules.value[set->rule] = set->value;
    return rules;
}

bool rules_complete(Rules *rules, Error *error)
{
    if (rules->preset->derive && !rules->preset->derive(rules->value, error))
        return false;
    return rules_evaluate(rules, error) && rules->game->complete(rules->value, error) &&
           rules_check_points(rules, error);
}

bool rules_equal(const Rules *a, const Rules *b)
{
    return a->game == b->game && a->formulas == b->formulas &&
           memcmp(a->value, b->value, sizeof a->value) == 0;
}

GameMeasure rules_measure(const Rules *rules, Measure measure)
{
    GameMeasure row = rules->game->measure[measure];
    if (!rules_have_stages(rules))
        return measure == MEASURE_STAGES ? (GameMeasure){0} : row;
    row.lifetime |= measure != MEASURE_SCORE && measure != MEASURE_LEFT;
    return row;
}

const Preset *game_preset(const Game *game, const char *name)
{
    for (const Preset *preset = game->presets; preset->name; preset++)
        if (strcmp(preset->name, name) == 0)
            return preset;
    return NULL;
}
