#include "sim/run/rule_text.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/interned.h"

bool plan_name_game(Plan *plan, const char *name, Error *error)
{
    if (registry_game(name)) {
        plan->game = registry_game(name);
        return true;
    }
    error_format(error, "--game: no game '%.80s'; choose from", name);
    for (int i = 0; registry_games[i]; i++)
        error_append(error, "%s %s", i ? "," : "", registry_games[i]->name);
    return false;
}

void plan_use_preset(Plan *plan, const Preset *preset)
{
    for (size_t i = 0; i < plan->preset_count; i++)
        if (plan->presets[i] == preset)
            return;
    size_t room = plan->preset_count;
    plan->presets = memory_grow((void *)plan->presets, &room, room + 1, sizeof(const Preset *));
    plan->presets[plan->preset_count++] = preset;
}

const Game *game_with_preset(const char *name)
{
    const Game *const *game = registry_games;
    while (*game && !game_preset(*game, name))
        game++;
    return *game;
}

bool plan_add_preset(Plan *plan, const char *name, const Game *game, Error *error)
{
    const Game *owner = game_with_preset(name);
    if (owner && game && game != owner)
        return FAIL(error, "--rules %s is a preset of %s, and this run plays %s", name, owner->name,
                    game->name);
    if (owner) {
        plan->game = owner;
        plan_use_preset(plan, intern_built_in(owner, game_preset(owner, name)));
        return true;
    }
    const char *lead = "; choose from ";
    error_format(error, "--rules: no preset '%.80s'", name);
    for (const Game *const *other = registry_games; *other; other++)
        for (const Preset *preset = (*other)->presets; preset->name; preset++, lead = ", ")
            error_append(error, "%s%s", lead, preset->name);
    return false;
}

int rule_named(const Game *game, const char *name)
{
    for (int rule = RULE_SYMBOLS; game->params[rule].name; rule++)
        if (strcmp(game->params[rule].name, name) == 0)
            return rule;
    return strcmp(name, "size") == 0 ? RULE_WIDTH : -1;
}

static const Game *game_with_rule(const char *name)
{
    const Game *const *game = registry_games;
    while (*game && rule_named(*game, name) < 0)
        game++;
    return *game;
}

bool plan_knows_rule(const char *name)
{
    return game_with_rule(name) || strcmp(name, "formulas") == 0;
}

/* Reads "rule=formula; rule=formula" into codes, by rule. */
static bool read_formulas(const Game *game, const char *text, int *codes, Error *error)
{
    char *copy = memory_printf("%s", text), *rest = *text ? copy : NULL;
    bool ok = true;
    while (ok && rest) {
        char *formula = strsep(&rest, ";");
        const char *name = strsep(&formula, "=");
        int rule = rule_named(game, name + strspn(name, " "));
        ok = formula && rule >= RULE_SYMBOLS &&
                     (!game->params[rule].choices || game->params[rule].argument)
                 ? intern_formula(game, rule, formula, &codes[rule], error)
                 : FAIL(error, "it should be like spawn=floor(n/3); line=n-2");
    }
    free(copy);
    return ok || FAIL(error, "formulas '%.80s': %s", text, error->text);
}

static bool set_formulas(Plan *plan, const char *text, Error *error)
{
    int codes[MAX_RULES] = {0};
    if (!read_formulas(plan->game, text, codes, error))
        return false;
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (codes[rule]) {
            plan->given[rule].count = 0;
            values_add(&plan->given[rule], codes[rule]);
        }
    return true;
}

bool plan_set_rule(Plan *plan, const char *name, const char *text, Error *error)
{
    if (strcmp(name, "formulas") == 0)
        return set_formulas(plan, text, error);
    int rule = rule_named(plan->game, name);
    const Game *owner = game_with_rule(name);
    if (rule < 0)
        return owner ? FAIL(error, "--%s is a flag of --game %s, and this run plays %s", name,
                            owner->name, plan->game->name)
                     : FAIL(error, "%s has no rule '%.80s'", plan->game->name, name);
    Values *values = &plan->given[rule];
    values->count = 0;
    return rule == RULE_WIDTH ? values_parse_sizes(text, &plan->game->params[rule], values, error)
                              : values_parse_rule(text, plan->game, rule, values, error);
}

/* NULL takes the rule's formula away. */
static void set_formula(Rules *rules, int rule, const Formula *formula)
{
    if (rules_formula(rules, rule) == formula)
        return;
    RuleFormulas all = rules->formulas ? *rules->formulas : (RuleFormulas){0};
    all.of[rule] = formula;
    const RuleFormulas *set = intern_formulas(rules->game, all.of);
    rules->formulas = *set->text ? set : NULL;
}

void rules_set(Rules *rules, int rule, double value)
{
    set_formula(rules, rule, value_is_formula(value) ? interned_formula((int)value) : NULL);
    if (rule == RULE_WIDTH) {
        rules->value[RULE_WIDTH] = size_width(value);
        rules->value[RULE_HEIGHT] = size_height(value);
    } else if (!value_is_formula(value)) {
        rules->value[rule] = (int)value;
    }
}

bool rules_read_formulas(Rules *rules, const char *text, Error *error)
{
    int codes[MAX_RULES] = {0};
    if (!read_formulas(rules->game, text, codes, error))
        return false;
    for (int rule = 0; rule < MAX_RULES; rule++)
        set_formula(rules, rule, codes[rule] ? interned_formula(codes[rule]) : NULL);
    return true;
}

void rules_add_value(Text *text, const Rules *rules, int rule)
{
    const int *value = rules->value;
    if (rules_formula(rules, rule))
        text_add(text, formula_text(rules_formula(rules, rule)));
    else
        parse_add_value(text, &rules->game->params[rule], value[rule]);
    if (rule == RULE_WIDTH && value[RULE_HEIGHT] != value[RULE_WIDTH])
        text_printf(text, "x%d", value[RULE_HEIGHT]);
}

void rules_add_flag(Text *text, const Rules *rules, int rule)
{
    Text value = {0};
    rules_add_value(&value, rules, rule);
    text_add_flag(text, rule_flag(rules->game, rule), value.bytes);
    text_free(&value);
}

void plan_add_rule_flags(const Plan *plan, const Rules *rules, Text *text)
{
    text_add(text, "--rules ");
    text_add_shell(text, rules->preset->name);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plan->given[rule].count > 0)
            rules_add_flag(text, rules, rule);
}
