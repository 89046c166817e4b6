#include "sim/results/tuned_rules.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/interned.h"
#include "sim/run/rule_file.h"
#include "sim/run/rule_text.h"

/* A rule's value at one size, or with one number of symbols. */
typedef struct {
    const Rules *rules;
    int at; /* n, or the symbols */
    Text text;
    int number; /* -1 unless the text is a whole number */
} Point;

typedef struct {
    const char *name; /* of what `at` is; NULL where that does not tell the sizes apart */
    Point *point;
    size_t count;
} Points;

static void add_signed(Text *text, int number)
{
    if (number != 0)
        text_printf(text, "%+d", number);
}

/* Adds floor((times * x + shift) / over) + offset if, with some offset, that gives every value. */
static bool add_if_fits(Text *text, const Points *points, int times, int shift, int over)
{
    int offset = points->point->number - (times * points->point->at + shift) / over;
    for (const Point *point = points->point; point < points->point + points->count; point++)
        if (point->number != (times * point->at + shift) / over + offset)
            return false;
    text_printf(text, "%s%s", over > 1 ? "Math.floor(" : "", shift ? "(" : "");
    if (times > 1)
        text_printf(text, "%d*", times);
    text_add(text, points->name);
    add_signed(text, shift);
    if (over > 1)
        text_printf(text, "%s/%d)", shift ? ")" : "", over);
    add_signed(text, offset);
    return true;
}

static bool add_short_formula(Text *text, const Points *points)
{
    enum { MOST_TIMES = 3, MOST_OVER = 8 };
    for (int times = 1; times <= MOST_TIMES; times++)
        for (int over = 1; over <= (times > 1 ? MOST_OVER / 2 : MOST_OVER); over++)
            for (int shift = 0; shift < over; shift++)
                if (add_if_fits(text, points, times, shift, over))
                    return true;
    return false;
}

/* Only where the points are evenly spaced. */
static bool add_table(Text *text, const Points *points)
{
    const Point *point = points->point;
    int step = point[1].at - point[0].at;
    for (size_t i = 1; i < points->count; i++)
        if (point[i].at - point[i - 1].at != step || step < 1)
            return false;
    for (size_t i = 0; i < points->count; i++)
        text_printf(text, "%c%d", i ? ',' : '[', point[i].number);
    if (step == 1)
        text_printf(text, "][%s-%d]", points->name, point->at);
    else
        text_printf(text, "][(%s-%d)/%d]", points->name, point->at, step);
    return true;
}

static void add_conditions(Text *text, const Points *points)
{
    const Point *last = &points->point[points->count - 1];
    for (const Point *point = points->point; point < last; point++) {
        const int *value = point->rules->value;
        if (strcmp(point->text.bytes, last->text.bytes) == 0)
            continue;
        if (points->name)
            text_printf(text, "%s==%d", points->name, point->at);
        else
            text_printf(text, "w==%d && h==%d", value[RULE_WIDTH], value[RULE_HEIGHT]);
        text_printf(text, " ? %s : ", point->text.bytes);
    }
    text_add(text, last->text.bytes);
}

/* Adds the simplest formula that has each point's text there, and frees those texts. */
static void add_formula(Text *text, Points points)
{
    bool numbers = points.name != NULL, same = true;
    for (Point *point = points.point; point < points.point + points.count; point++) {
        uint64_t number;
        point->number = parse_count(point->text.bytes, &number) ? (int)number : -1;
        numbers &= point->number >= 0;
        same &= strcmp(point->text.bytes, points.point->text.bytes) == 0;
    }
    if (same || !numbers || !(add_short_formula(text, &points) || add_table(text, &points)))
        add_conditions(text, &points);
    for (size_t i = 0; i < points.count; i++)
        text_free(&points.point[i].text);
}

/* The game's own formula for the rule, if no flag, rule file or preset's value stands in its place.
 */
static const char *default_formula(const Search *search, const Progression *game, int rule)
{
    const Rules *rules = candidate_rules(game->value->choice);
    bool unset = search->plan->given[rule].count == 0 && !rules_formula(rules, rule) &&
                 rules_from_preset(rules->game, rules->preset).value[rule] == RULE_UNSET;
    return unset ? rules->game->params[rule].formula : NULL;
}

/* What the search has set is written by its values; any other rule keeps its formula. */
static void add_rule(Text *text, const Search *search, const Progression *game, int rule)
{
    const char *formula = default_formula(search, game, rule);
    if (formula && !candidate_rules(game->value->choice)->preset->derive) {
        text_add(text, formula);
        return;
    }
    size_t sizes = game->count / game->per_size;
    Points by_size = {"n", memory_new(sizes, sizeof(Point)), sizes};
    Points by_symbols = {"symbols", memory_new(game->per_size, sizeof(Point)), game->per_size};
    for (size_t size = 0; size < sizes; size++) {
        Point *point = &by_size.point[size];
        for (size_t i = 0; i < game->per_size; i++) {
            const Rules *rules = candidate_rules(game->value[size * game->per_size + i].choice);
            by_symbols.point[i] = (Point){rules, .at = rules->value[RULE_SYMBOLS]};
            (lever_is_shown(&search->levers, rule) ? lever_add_value : rules_add_value)(
                &by_symbols.point[i].text, rules, rule);
        }
        point->rules = by_symbols.point->rules;
        point->at = (int)fmin(point->rules->value[RULE_WIDTH], point->rules->value[RULE_HEIGHT]);
        add_formula(&point->text, by_symbols);
        for (const Point *other = by_size.point; other < point; other++)
            by_size.name = other->at == point->at ? NULL : by_size.name;
    }
    add_formula(text, by_size);
    free(by_size.point);
    free(by_symbols.point);
}

/* A rule that follows another by default is left to go on doing so. The size is left to the flag
 * unless it was held at one value. */
static bool is_written(const Search *search, const Progression *game, int rule)
{
    const char *formula = default_formula(search, game, rule);
    bool follows = formula && rule_named(search->plan->game, formula) >= 0;
    return !follows && rule != RULE_HEIGHT && !lever_in(search->levers.each, rule);
}

static void add_heading(Text *text, const char *mark, const Search *search, const Candidate *one)
{
    const char *label = one->player.combination.spec->label;
    text_printf(text, "%s tilesim tune: %.*s gets ", mark, (int)strcspn(label, "\r\n"), label);
    target_describe(&search->target, text);
    text_add(text, "\n");
}

void tuned_rules_write(Text *text, const Search *search, const Candidate *winner)
{
    add_heading(text, "#", search, winner);
    rule_file_write(text, candidate_rules(winner));
}

/* A formula may say floor(x), where JavaScript needs Math.floor(x). */
static void add_javascript(Text *text, const char *formula)
{
    while (*formula) {
        size_t name = strspn(formula, "abcdefghijklmnopqrstuvwxyzM.2");
        if (name > 0 && *formula != 'M' && formula[name + strspn(formula + name, " \t")] == '(')
            text_add(text, "Math.");
        text_add_bytes(text, formula, name + !name);
        formula += name + !name;
    }
}

static bool add_line(Text *text, const Search *search, const Progression *game, int rule,
                     Error *error)
{
    const Game *kind = search->plan->game;
    const Param *param = &kind->params[rule];
    Text plain = {0}, value = {0};
    add_rule(&plain, search, game, rule);
    add_javascript(&value, plain.bytes);
    text_free(&plain);
    for (const char *at = rule_flag(kind, rule); *at; at++)
        text_add_bytes(text, *at == '-' ? "_" : at, 1);
    const char *written = text_string(&value);
    bool word = param->choices
                    ? isalpha((unsigned char)*written) && parse_choice(written, param->choices) >= 0
                    : rule == RULE_WIDTH && strchr(written, 'x');
    text_printf(text, word ? " = \"%s\"\n" : " = %s\n", written);
    int code;
    bool ok = word || rule == RULE_WIDTH || intern_formula(kind, rule, value.bytes, &code, error) ||
              FAIL(error, "the rules do not fit a rule file; tune fewer values at a time: %s",
                   error->text);
    text_free(&value);
    return ok;
}

bool tuned_rules_write_each(Text *text, const Search *search, const Progression *game, Error *error)
{
    add_heading(text, "//", search, game->value->choice);
    text_add(text, "// A formula may miss at values that were not tuned. The first was ");
    each_value_add_name(text, search, game->value);
    text_add(text, ", the last ");
    each_value_add_name(text, search, &game->value[game->count - 1]);
    text_add(text, "\n");
    for (const EachValue *value = game->value; value < game->value + game->count; value++)
        if (!value->on_target) {
            text_add(text, "// OFF TARGET at ");
            each_value_add_name(text, search, value);
            text_add(text, "\n");
        }
    text_printf(text, "// tilesim rule file, version 1\ngame = \"%s\"\n", search->plan->game->name);
    for (int rule = 0; search->plan->game->params[rule].name; rule++)
        if (is_written(search, game, rule) && !add_line(text, search, game, rule, error))
            return false;
    return true;
}
