#include "sim/results/key.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "sim/run/rule_file.h"
#include "sim/run/rule_key.h"
#include "sim/run/rule_text.h"

void key_write_rules(Row *row, const Rules *rules, uint32_t unknown)
{
    const Param *params = rules->game->params;
    row_text(row, "game", rules->game->name);
    row_text(row, "rules", rules->preset->name);
    for (int rule = 0; params[rule].name; rule++)
        if (unknown >> rule & 1)
            row_text(row, params[rule].name, "");
        else if (params[rule].choices)
            row_text(row, params[rule].name, rules_word(rules, rule));
        else
            row_count(row, params[rule].name, (uint64_t)rules->value[rule]);
    if (rules->formulas)
        row_text(row, "formulas", rules->formulas->text);
}

void key_write(Row *row, const Combination *combination, uint64_t seed, uint32_t unknown)
{
    key_write_rules(row, &combination->rules, unknown);
    row_text(row, "strategy", combination->spec->label);
    row_count(row, "seed", seed);
    row_count(row, "max_turns", combination->max_turns);
}

void key_read_game(Results *results, Csv *csv)
{
    csv_need(csv, "game");
    const char *name = csv_text(csv, "game");
    const Game *const *game = registry_games;
    while (*game && strcasecmp((*game)->name, name) != 0)
        game++;
    if (!*game)
        csv_fail(csv, "game '%.40s' is none that this tilesim knows", name);
    else if (results->game && results->game != *game)
        csv_fail(csv, "game is %s, and %s in earlier rows; keep a file to one game", name,
                 results->game->name);
    else
        results->game = *game;
}

const char *key_read_rule_text(Results *results, Csv *csv, int rule)
{
    const Param *param = &results->game->params[rule];
    Text text = {0};
    if (csv_has(csv, param->name) || param->formula)
        text_add(&text, csv_text(csv, param->name));
    else
        parse_add_value(&text, param, param->initial);
    const char *kept = strings_keep(&results->strings, text.bytes);
    text_free(&text);
    return kept;
}

static int read_rule(Csv *csv, const Param *param)
{
    const char *text = csv_text(csv, param->name);
    if (!*text)
        return RULE_UNSET;
    if (param->kind != PARAM_CHOICE) {
        double value = csv_whole(csv, param->name, param->min, param->max);
        if (!isnan(value))
            return (int)value;
    }
    for (int i = 0; param->choices && param->choices[i]; i++)
        if (strcasecmp(param->choices[i], text) == 0)
            return i;
    Text accepted = {0};
    parse_describe(&accepted, param);
    csv_fail(csv, "%s is '%.40s', and should be %s", param->name, text, accepted.bytes);
    text_free(&accepted);
    return RULE_UNSET;
}

/* A file from before a rule existed has no column for it. Joined to a later file by a program, it
 * has an empty field, which otherwise only a row of given boards can have. */
static bool lacks(Csv *csv, const Game *game, int rule)
{
    const char *name = game->params[rule].name;
    return !*csv_text(csv, name) &&
           (!csv_has(csv, name) || (rule >= rule_key_fixed_count(game) && csv_has(csv, "games") &&
                                    !*csv_text(csv, "boards")));
}

/* A rule that the row lacks has the preset's value. */
static void read_rules(Csv *csv, const Game *game, Key *key)
{
    const Preset *preset = rule_file_stored_preset(game, csv_text(csv, "rules"));
    if (!preset)
        csv_fail(csv, "rules '%.40s' is no preset of %s", csv_text(csv, "rules"), game->name);
    Rules *rules = &key->rules;
    bool lacking = false;
    *rules = rules_from_preset(game, preset ? preset : game->presets);
    Error why;
    if (!rules_read_formulas(rules, csv_text(csv, "formulas"), &why))
        csv_fail(csv, "%s", why.text);
    for (int rule = 0; game->params[rule].name; rule++) {
        bool absent = lacks(csv, game, rule);
        key->released |= absent && rule == rule_key_fixed_count(game);
        lacking |= absent && rules->value[rule] == RULE_UNSET;
        if (game->params[rule].choices && rules_formula(rules, rule))
            rules->value[rule] = parse_choice("formula", game->params[rule].choices);
        else if (!absent)
            rules->value[rule] = read_rule(csv, &game->params[rule]);
    }
    if (lacking && key_has_size(rules) && !csv->failed && !rules_complete(rules, &why))
        csv_fail(csv, "%s", why.text);
}

/* As text, since a double cannot hold every seed. One with an exponent is kept as it stands. */
static const char *read_seed(Results *results, Csv *csv)
{
    double value = fabs(csv_number(csv, "seed"));
    const char *text = csv_text(csv, "seed");
    char digits[32] = "";
    if (value >= 1e11 && strpbrk(text, "eE"))
        return strings_keep(&results->strings, text);
    if (value < 1e15)
        snprintf(digits, sizeof digits, "%.0f", value);
    else
        for (size_t size = 0; *text && size + 1 < sizeof digits; text++)
            if (*text >= '0' && *text <= '9')
                digits[size++] = *text;
    return strings_keep(&results->strings, digits);
}

bool key_read(Results *results, Csv *csv, Key *key)
{
    static const char *const needed[] = {"rules",    "width",     "height", "symbols",
                                         "strategy", "max_turns", NULL};
    key_read_game(results, csv);
    for (const char *const *name = needed; *name; name++)
        csv_need(csv, *name);
    if (csv->failed)
        return false;
    *key = (Key){0};
    read_rules(csv, results->game, key);
    key->seed = read_seed(results, csv);
    key->max_turns = csv_whole(csv, "max_turns", 0, (double)MAX_TURNS);
    if (isnan(key->max_turns))
        csv_fail(csv, "max_turns is empty");
    const char *strategy = csv_name(csv, "strategy");
    if (!*strategy)
        csv_fail(csv, "the strategy is empty");
    key->strategy = index_add(&results->strategies, strategy, strlen(strategy));
    return !csv->failed;
}
