#include "sim/results/filter.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/memory.h"
#include "sim/base/parse.h"
#include "sim/results/factors.h"
#include "sim/results/labels.h"
#include "sim/results/pairs.h"

/* Beside the numbers of rules. */
enum { ON_SIZE = -1, ON_PRESET = -2, ON_STRATEGY = -3, ON_SEED = -4, ON_PARAMETER = -5 };

/* How many of the file's values a message lists. */
enum { MOST_LISTED = 20 };

typedef struct {
    const char *name, *wanted;
    int on;
    Values numbers; /* `wanted`, where it is sizes or numbers */
} Condition;

static bool has_parameter(const Results *results, const char *name)
{
    for (size_t i = 0; i < results->strategies.count; i++)
        if (!isnan(labels_value(results->game, index_key(&results->strategies, i), name)))
            return true;
    return false;
}

static bool find_subject(const Results *results, const char *name, int *on)
{
    static const char *const names[] = {"size", "rules", "strategy", "seed", NULL};
    for (*on = 0; results->game->params[*on].name; ++*on)
        if (csv_same_name(name, results->game->params[*on].name) ||
            csv_same_name(name, factors_rule_word(results->game, *on)))
            return true;
    int choice = parse_choice(name, names);
    *on = choice >= 0 ? ON_SIZE - choice : ON_PARAMETER;
    return choice >= 0 || has_parameter(results, name);
}

static bool read_condition(const Results *results, Condition *condition, Error *error)
{
    static const Param any = {.kind = PARAM_REAL, .min = -1e15, .max = 1e15};
    const Param *params = results->game->params;
    bool known = find_subject(results, condition->name, &condition->on);
    if (results->suite && condition->on != ON_STRATEGY && condition->on != ON_SEED)
        return FAIL(error, "a suite's rows are chosen by strategy or seed, not by '%.40s'",
                    condition->name);
    if (results->levels.count && condition->on != ON_SIZE && condition->on != RULE_SYMBOLS)
        return FAIL(error, "boards are chosen by size or symbols, not by '%.40s'", condition->name);
    if (!known)
        return FAIL(error,
                    "'%.40s' is none of size, rules, strategy, seed, a rule of %s or a "
                    "parameter of these strategies",
                    condition->name, results->game->name);
    int on = condition->on;
    if (on == ON_SIZE)
        return values_parse_sizes(condition->wanted, &params[RULE_WIDTH], &condition->numbers,
                                  error);
    if (on == ON_PARAMETER || on == RULE_WIDTH || on == RULE_HEIGHT)
        return values_parse(condition->wanted, on >= 0 ? &params[on] : &any, condition->name,
                            &condition->numbers, error);
    if (on >= 0 && params[on].kind != PARAM_CHOICE)
        return values_parse_rule(condition->wanted, results->game, on, &condition->numbers, error);
    return true;
}

/* Whether the list has `name`. A strategy is also named by the start of its label, up to a colon.
 */
static bool is_listed(const char *list, const char *name, bool strategy)
{
    for (const char *item = list;; item += strcspn(item, ",") + 1) {
        size_t size = strcspn(item, ","), whole = strlen(name);
        if (strncasecmp(item, name, whole) == 0 && (item[whole] == ',' || !item[whole]))
            return true;
        if (strategy && strncasecmp(item, name, size) == 0 && name[size] == ':')
            return true;
        if (!item[size])
            return false;
    }
}

/* A formula is chosen by its text, though it may start with a number. */
static bool accepts(const Condition *condition, const char *value)
{
    char *rest;
    double number = strtod(value, &rest);
    if (!condition->numbers.count || (*rest && condition->on != ON_SIZE))
        return is_listed(condition->wanted, value, condition->on == ON_STRATEGY);
    for (size_t i = 0; i < condition->numbers.count && rest > value; i++) {
        double wanted = condition->numbers.value[i];
        if (condition->on != ON_SIZE
                ? fabs(number - wanted) <= 1e-9 * fabs(wanted)
                : number == size_width(wanted) &&
                      strtod(rest + (*rest == 'x'), NULL) == size_height(wanted))
            return true;
    }
    return false;
}

static void add_of_strategy(Text *value, const Condition *condition, const Game *game,
                            const char *label)
{
    if (condition->on == ON_STRATEGY)
        text_add(value, label);
    else
        text_add_real(value, labels_value(game, label, condition->name));
}

static void add_of_row(Text *value, const Condition *condition, const Results *results,
                       const Summary *row)
{
    const Rules *rules = &row->key.rules;
    if (condition->on >= 0)
        factors_add_value(value, rules, condition->on);
    else if (condition->on == ON_SIZE)
        text_printf(value, "%dx%d", rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]);
    else if (condition->on == ON_PRESET || condition->on == ON_SEED)
        text_add(value, condition->on == ON_SEED ? row->key.seed : rules->preset->name);
    else
        add_of_strategy(value, condition, results->game, results_strategy(results, row));
}

/* The rule's formula, from a list such as "line=n-4; spawn=1+turn", or else its value. */
static void add_of_pair(Text *value, const Game *game, const PairRow *pair, int rule)
{
    const char *name = game->params[rule].name;
    size_t size = strlen(name);
    for (const char *at = pair->formulas; *at; at += strcspn(at, ";"), at += strspn(at, "; "))
        if (strncmp(at, name, size) == 0 && at[size] == '=') {
            text_printf(value, "%.*s", (int)strcspn(at + size + 1, ";"), at + size + 1);
            return;
        }
    text_add(value, pair->rule[rule]);
}

static void add_of_side(Text *value, const Condition *condition, const Game *game,
                        const PairRow *pair, bool first)
{
    int on = condition->on;
    if (csv_same_name(pair->by, on >= 0 ? game->params[on].name : condition->name))
        text_add(value, first ? pair->value_a : pair->value_b);
    else if (on >= 0)
        add_of_pair(value, game, pair, on);
    else if (on == ON_SIZE)
        text_printf(value, "%sx%s", pair->rule[RULE_WIDTH], pair->rule[RULE_HEIGHT]);
    else if (on == ON_PRESET || on == ON_SEED)
        text_add(value, on == ON_SEED ? pair->seed : pair->preset);
    else
        add_of_strategy(value, condition, game, first ? pair->strategy_a : pair->strategy_b);
    if (on == ON_SIZE && !strchr(value->bytes, 'x'))
        text_printf(value, "x%s", first ? pair->value_a : pair->value_b);
}

/* Tests the value and empties it. `seen` gathers the values for a message. */
static bool passes(const Condition *condition, Text *value, Index *seen)
{
    bool accepted = accepts(condition, text_string(value));
    if (value->size && seen->count <= MOST_LISTED)
        index_add(seen, value->bytes, value->size);
    text_clear(value);
    return accepted;
}

static bool keep_matching(Results *results, const Condition *condition, Error *error)
{
    Text value = {0};
    Index seen = {0};
    size_t rows = 0, pairs = 0, entries = 0, boards = 0;
    for (size_t i = 0; i < results->count; i++) {
        Summary *row = &results->row[i];
        add_of_row(&value, condition, results, row);
        if (passes(condition, &value, &seen))
            results->row[rows++] = *row;
        else
            summary_free(row);
    }
    for (size_t i = 0; i < results->pair_count; i++) {
        bool both = true;
        for (int side = 0; side < 2; side++) {
            add_of_side(&value, condition, results->game, &results->pair[i], side == 0);
            both &= passes(condition, &value, &seen);
        }
        if (both)
            results->pair[pairs++] = results->pair[i];
    }
    for (size_t i = 0; i < results->entry_count; i++) {
        const SuiteEntry *entry = &results->entry[i];
        text_add(&value, condition->on == ON_SEED ? entry->seed : entry->strategy);
        if (passes(condition, &value, &seen))
            results->entry[entries++] = *entry;
    }
    for (size_t i = 0; i < results->levels.count; i++) {
        LevelRow *board = &results->levels.row[i];
        if (condition->on == ON_SIZE)
            text_printf(&value, "%.0fx%.0f", board->width, board->height);
        else
            text_add_real(&value, board->symbols);
        if (passes(condition, &value, &seen))
            results->levels.row[boards++] = *board;
        else
            free(board->cells);
    }
    results->levels.count = boards;
    results->entry_count = entries;
    results->count = rows;
    results->pair_count = pairs;
    bool left = rows + pairs + entries + boards > 0;
    if (!left)
        error_format(error, "no row is left; the rows have %s", condition->name);
    for (size_t i = 0; !left && i < seen.count; i++)
        error_append(error, "%s %.60s", i ? "," : "",
                     i < MOST_LISTED ? index_key(&seen, i) : "...");
    text_free(&value);
    index_free(&seen);
    return left;
}

/* The = of "NAME=VALUES", or NULL. The = of greedy:noise=0.1 is no such one. */
static char *equals_sign(char *text)
{
    char *sign = text + strcspn(text, "=:,");
    return *sign == '=' ? sign : NULL;
}

bool filter_apply(Results *results, const char *text, Error *error)
{
    char *copy = memory_printf("%s", text);
    bool ok = true;
    for (char *at = copy, *next; ok && at; at = next) {
        for (next = strchr(at, ','); next && !equals_sign(next + 1);)
            next = strchr(next + 1, ',');
        if (next)
            *next++ = '\0';
        char *sign = equals_sign(at);
        for (char *letter = at; sign && letter <= sign; letter++)
            *letter = (char)(letter < sign ? tolower((unsigned char)*letter) : '\0');
        Condition condition = {sign ? at : "strategy", .wanted = sign ? sign + 1 : at};
        ok =
            read_condition(results, &condition, error) && keep_matching(results, &condition, error);
        free(condition.numbers.value);
    }
    free(copy);
    return ok;
}
