#include "sim/run/rule_file.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/unicode.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"

enum { LIMIT_MB = 1, MOST_SETTINGS = 64 };

typedef struct {
    char *key, *value;
    int line;
} RuleSetting;

typedef struct {
    RuleSetting setting[MOST_SETTINGS];
    int count;
    int line; /* that an error is about, or 0 */
} RuleFile;

static char *trim(char *text, const char *marks)
{
    return parse_trim_end(text + strspn(text, marks), marks);
}

static void to_lower(char *text)
{
    for (; *text; text++)
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
}

static const RuleSetting *find(const RuleFile *file, const char *key)
{
    for (int i = 0; i < file->count; i++)
        if (strcmp(file->setting[i].key, key) == 0)
            return &file->setting[i];
    return NULL;
}

static bool refuse_key(const char *key, Error *error)
{
    const char *names[MOST_SETTINGS] = {"game", "rules", "size"};
    size_t count = 3;
    for (const Game *const *game = registry_games; *game; game++)
        for (const Param *param = &(*game)->params[RULE_SYMBOLS]; param->name; param++)
            if (parse_choice(param->name, names) < 0 && count + 1 < MOST_SETTINGS)
                names[count++] = param->name;
    const char *nearest = parse_nearest(key, names);
    if (nearest)
        return FAIL(error, "'%.40s' is no rule; did you mean %s?", key, nearest);
    Text list = {0};
    parse_list_choices(&list, names);
    error_format(error, "'%.40s' is no rule; choose from %s", key, list.bytes);
    text_free(&list);
    return false;
}

/* Takes off white space, and quotes that stand in a pair. */
static char *unquote(char *text)
{
    text = trim(text, " \t");
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return trim(text + 1, " \t");
}

/* Leaves out what stands before a name in JavaScript or Lua. */
static char *skip_declaration(char *key)
{
    static const char *const words[] = {"export ", "const ", "let ", "var ", "local "};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strncmp(key, words[i], strlen(words[i])) == 0)
            key = trim(key + strlen(words[i]), " \t");
    return key;
}

/* Whether the line starts as a comment does in INI, Lua or JavaScript. */
static bool is_comment(const char *line)
{
    return *line == ';' || strncmp(line, "//", 2) == 0 ||
           (strncmp(line, "--", 2) == 0 && strchr(" \t-", line[2]));
}

/* A line may keep what it had in a shell or in JavaScript: dashes, quotes, a closing , or ; */
static bool add_setting(RuleFile *file, char *line, Error *error)
{
    size_t split = strcspn(line, "=:");
    if (*line == '{')
        return FAIL(error, "this is JSON, and a rule file has lines such as symbols = 7");
    if (!line[split])
        return FAIL(error, "'%.40s' is not of the form key = value; a comment starts with #", line);
    if (strncmp(line, "--", 2) == 0 && strcspn(line, " \t") <= split + 1)
        return FAIL(error,
                    "'%.40s' could be a flag or a comment; take the dashes off, or put # "
                    "before it",
                    line);
    line[split] = '\0';
    char *rest = line + split + 1, *value = unquote(trim(strsep(&rest, ";"), " \t,"));
    char *key = trim(skip_declaration(unquote(line)), " \t-");
    if (rest && strpbrk(rest, "=:") && !is_comment(trim(rest, " \t")))
        return FAIL(error, "what follows ; could be a rule or a comment; give it a line of its "
                           "own, or put # before it");
    to_lower(key);
    for (char *at = key; (at = strpbrk(at, "_ "));)
        *at = '-';
    bool known = strcmp(key, "game") == 0 || strcmp(key, "rules") == 0 ||
                 (plan_knows_rule(key) && strcmp(key, "formulas") != 0);
    if (!known || file->count == MOST_SETTINGS)
        return refuse_key(key, error);
    if (!*value)
        return FAIL(error, "%s has no value", key);
    if (strstr(value, "//"))
        return FAIL(error, "// is neither a comment, which starts with #, nor floor(a/b)");
    if (strstr(value, "--"))
        return FAIL(error, "-- is no part of a value; a comment after one starts with #");
    if (find(file, key))
        return FAIL(error, "%s is set on line %d too", key, find(file, key)->line);
    /* Capitals matter only in Math.floor and the like, and in a count such as 1M. */
    uint64_t count;
    if (!strstr(value, "Math.") && !parse_count(value, &count))
        to_lower(value);
    file->setting[file->count++] = (RuleSetting){key, value, file->line};
    return true;
}

static bool read_settings(RuleFile *file, char *text, Error *error)
{
    for (char *at = text; (at = strstr(at, "\xc2\xa0"));) /* no-break spaces */
        at[0] = at[1] = ' ';
    for (file->line = 1; *text; file->line++) {
        char *line = text;
        text += strcspn(text, "\r\n");
        text += (*text != '\0') + (text[0] == '\r' && text[1] == '\n');
        line[strcspn(line, "#\r\n")] = '\0';
        line = parse_trim_end(line + strspn(line, " \t,"), " \t,;\x1a");
        if (*line && !is_comment(line) && !add_setting(file, line, error))
            return false;
    }
    file->line = 0;
    return file->count > 0 || FAIL(error, "it sets no rule; write lines such as symbols = 7");
}

static bool has_every_rule(const Game *game, const RuleFile *file)
{
    for (const RuleSetting *at = file->setting; at < file->setting + file->count; at++)
        if (plan_knows_rule(at->key) && rule_named(game, at->key) < 0)
            return false;
    return true;
}

/* Sets the plan's game and its one preset. */
static bool read_base(RuleFile *file, Plan *plan, const Game *wanted, Error *error)
{
    const RuleSetting *game = find(file, "game"), *rules = find(file, "rules");
    for (const Game *const *other = registry_games; !wanted && *other; other++)
        if (!has_every_rule(plan->game, file) && has_every_rule(*other, file))
            plan->game = *other;
    file->line = game ? game->line : 0;
    if (game && !plan_name_game(plan, game->value, error))
        return false;
    file->line = rules ? rules->line : file->line;
    if (rules && !plan_add_preset(plan, rules->value, game ? plan->game : NULL, error))
        return false;
    return !wanted || plan->game == wanted ||
           FAIL(error, "these rules are for %s, and this run plays %s", plan->game->name,
                wanted->name);
}

static bool read_rules(RuleFile *file, Plan *plan, Error *error)
{
    for (const RuleSetting *at = file->setting; at < file->setting + file->count; at++) {
        file->line = at->line;
        if (!plan_knows_rule(at->key))
            continue;
        if (!plan_set_rule(plan, at->key, at->value, error))
            return false;
        if (plan->given[rule_named(plan->game, at->key)].count > 1)
            return FAIL(error, "a rule file is one game, so %s takes one value; sweep with --%s",
                        at->key, at->key);
    }
    return true;
}

static const Preset *make_preset(const Plan *plan, const char *path)
{
    const Preset *base = plan->preset_count ? plan->presets[0] : plan->game->presets;
    Rules rules = rules_from_preset(plan->game, base);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plan->given[rule].count > 0)
            rules_set(&rules, rule, plan->given[rule].value[0]);
    RuleValue values[MAX_RULES + 1], *next = values;
    for (int rule = 0; plan->game->params[rule].name; rule++)
        if (rules.value[rule] != RULE_UNSET)
            *next++ = (RuleValue){rule, rules.value[rule]};
    *next = (RuleValue){RULE_UNSET, 0};
    char *name = memory_printf("%s%s", rule_file_names(path) ? "" : "./", path);
    const Preset *preset = intern_preset(
        &(Preset){name, "a rule file", values, base->derive, .formulas = rules.formulas});
    free(name);
    return preset;
}

const Preset *rule_file_parse(char *text, const char *path, const Game **game, const Game *usual,
                              Error *error)
{
    RuleFile file = {0};
    Plan plan = {.game = *game ? *game : usual};
    const Preset *preset = NULL;
    if (read_settings(&file, text, error) && read_base(&file, &plan, *game, error) &&
        read_rules(&file, &plan, error)) {
        preset = make_preset(&plan, path);
        *game = plan.game;
    } else if (file.line) {
        error_format(error, "%s:%d: %s", path, file.line, error->text);
    } else {
        error_format(error, "%s: %s", path, error->text);
    }
    plan_free(&plan);
    return preset;
}

const Preset *rule_file_read(const char *path, const Game **game, const Game *usual, Error *error)
{
    Text text = {0};
    bool ok = input_read(path, LIMIT_MB, &text, error) && unicode_decode(&text, error) &&
              (strlen(text_string(&text)) == text.size || FAIL(error, "%s is not text", path));
    const Preset *preset = ok ? rule_file_parse(text.bytes, path, game, usual, error) : NULL;
    text_free(&text);
    return preset;
}

void rule_file_write(Text *text, const Rules *rules)
{
    const Param *params = rules->game->params;
    text_printf(text, "# tilesim rule file, version 1\ngame = %s\n", rules->game->name);
    for (int rule = 0; params[rule].name; rule++) {
        /* One that follows another rule by default is left to go on doing so. */
        int followed = params[rule].formula ? rule_named(rules->game, params[rule].formula) : -1;
        if (rule == RULE_HEIGHT || (followed >= 0 && !rules_formula(rules, rule) &&
                                    rules->value[followed] == rules->value[rule]))
            continue;
        text_printf(text, "%s = ", rule_flag(rules->game, rule));
        rules_add_value(text, rules, rule);
        text_add(text, "\n");
    }
}

bool rule_file_names(const char *preset_name)
{
    return strpbrk(preset_name, "./") != NULL;
}

const Preset *rule_file_stored_preset(const Game *game, const char *name)
{
    if (rule_file_names(name))
        return intern_preset(&(Preset){name, .about = "a rule file"});
    for (const Preset *preset = game->presets; preset->name; preset++)
        if (strcasecmp(preset->name, name) == 0)
            return intern_built_in(game, preset);
    return NULL;
}
