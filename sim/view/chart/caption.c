#include "sim/view/chart/caption.h"

#include <math.h>
#include <string.h>

#include "sim/base/number.h"
#include "sim/results/variants.h"
#include "sim/view/chart/words.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 60, LONGEST_SEED = 24, LONGEST_FORMULAS = 200 };

/* The least and the most of some figures; NaN for none. */
typedef struct {
    double least, most;
} Span;

/* What the rows have, whichever command wrote them. */
typedef struct {
    Index presets, seeds;
    Span games, boards, cap; /* the cap, only where games reached it */
    bool forfeits;
} Facts;

static void see(Span *span, double value)
{
    *span = (Span){fmin(span->least, value), fmax(span->most, value)};
}

static void see_name(Index *names, const char *name)
{
    if (name && *name)
        index_add(names, name, strlen(name));
}

static Facts find_facts(const Results *results)
{
    Facts facts = {.games = {NAN, NAN}, .boards = {NAN, NAN}, .cap = {NAN, NAN}};
    for (size_t i = 0; i < results->count; i++) {
        const Summary *row = &results->row[i];
        see_name(&facts.presets, row->key.rules.preset->name);
        see_name(&facts.seeds, row->key.seed);
        see(&facts.games, row->games);
        see(&facts.boards, fmax(row->boards, 0));
        see(&facts.cap, row->censored > 0 ? row->key.max_turns : NAN);
        facts.forfeits |= row->forfeits > 0;
    }
    for (size_t i = 0; i < results->pair_count && !results->count; i++) {
        const PairRow *pair = &results->pair[i];
        see_name(&facts.presets, pair->preset);
        see_name(&facts.seeds, pair->seed);
        see(&facts.cap, csv_same_name(pair->statistic, "mean") ? NAN : pair->max_turns);
    }
    for (size_t i = 0; i < results->levels.count; i++)
        see(&facts.games, results->levels.row[i].games);
    see_name(&facts.presets, results->levels.rules);
    return facts;
}

/* Adds "20" or "20 to 50" between two texts, unless there is no figure. */
static void add_span(Text *text, const char *before, Span span, const char *after)
{
    if (span.most > span.least)
        text_printf(text, "%s%s to %s%s", before, number_plain(span.least).text,
                    number_plain(span.most).text, after);
    else if (!isnan(span.most))
        text_printf(text, "%s%s%s", before, number_plain(span.least).text, after);
}

/* Adds "a, b and c". */
static void add_names(Text *text, const Index *names)
{
    for (size_t i = 0; i < names->count; i++) {
        text_add(text, i == 0 ? "" : i + 1 < names->count ? ", " : " and ");
        words_add_clipped(text, index_key(names, i), LONGEST_NAME);
    }
}

/* The rule's formula in all rows of the preset, or with NULL in all rows: "" where they have none,
 * and NULL where they differ. */
static const char *shared_formula(const Results *results, const char *preset, int rule)
{
    const char *formula = NULL;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        if (preset && strcmp(row->key.rules.preset->name, preset) != 0)
            continue;
        if (formula && strcmp(key_formula(&row->key.rules, rule), formula) != 0)
            return NULL;
        formula = key_formula(&row->key.rules, rule);
    }
    return formula;
}

static void add_held(Text *text, const Results *results)
{
    const Rules *rules = &results->row->key.rules;
    uint32_t held = 0;
    for (size_t i = 0; i < results->count; i++)
        held |= results->row[i].held;
    for (int rule = 0; rules->game->params[rule].name; rule++) {
        bool basic = rule == RULE_WIDTH || rules->game->params[rule].prominent;
        if (!((results->varying | results->levers) >> rule & 1) && (basic || held >> rule & 1) &&
            shared_formula(results, NULL, rule)) {
            text_add(text, ", ");
            factors_add_rule(text, rules, rule);
        }
    }
}

/* The rules that vary though they were not swept, and that no formula of the user's explains. */
static void add_derived(Text *text, const Results *results)
{
    const Param *params = results->game->params;
    uint32_t unexplained = 0, by_hand = 0;
    const Rules *first[MAX_RULES] = {0};
    for (const Summary *row = results->row; row < results->row + results->count; row++)
        for (int rule = 0; params[rule].name; rule++) {
            const Rules *rules = &row->key.rules;
            if (rules_formula(rules, rule) || !factors_is_telling(rules, rule))
                continue;
            first[rule] = first[rule] ? first[rule] : rules;
            unexplained |= variants_differences(rules, first[rule]) & UINT32_C(1) << rule;
            by_hand |= (uint32_t)(variants_own_value(rules, rule) != rules->value[rule]) << rule;
        }
    bool by_size = results->swept >> RULE_WIDTH & 1;
    unexplained &=
        (by_size ? results->derived : results->varying) & ~results->swept & ~results->levers;
    Index names = {0};
    for (int rule = 0; params[rule].name; rule++)
        if (unexplained >> rule & 1)
            see_name(&names, rule == RULE_WIDTH ? "size" : factors_rule_word(results->game, rule));
    text_add(text, unexplained ? "; " : "");
    add_names(text, &names);
    index_free(&names);
    if (unexplained & by_hand)
        text_add(text, " not the same in all rows");
    else if (unexplained)
        text_add(text, by_size ? " derived from the size" : " set by the preset");
}

/* The formulas that all rows of the preset share; the chart's own labels give the others. */
static void add_formulas(Text *text, const Results *results, const char *preset, bool named)
{
    Text list = {0};
    for (int rule = 0; results->game->params[rule].name; rule++) {
        const char *formula = shared_formula(results, preset, rule);
        if (formula && *formula)
            text_printf(&list, "%s%s=%s", list.size ? "; " : "", results->game->params[rule].name,
                        formula);
    }
    if (list.size) {
        text_add(text, named ? " Formulas of " : " Formulas");
        words_add_clipped(text, named ? preset : "", LONGEST_NAME);
        text_add(text, ": ");
        words_add_clipped(text, list.bytes, LONGEST_FORMULAS);
        text_add(text, ".");
    }
    text_free(&list);
}

/* The game goes by its presets, since one game has many names. */
static void add_rules(Text *text, const Results *results, const Index *presets)
{
    bool named = presets->count > 0 && presets->count <= MOST_NAMED;
    text_add(text, named ? "Rules " : "Several sets of rules");
    if (named)
        add_names(text, presets);
    if (results->count)
        add_held(text, results);
    if (results->levels.count || (results->count && factors_strategy(results)->count == 1)) {
        text_add(text, ", played by ");
        words_add_clipped(
            text, results->count ? results_strategy(results, results->row) : results->levels.judge,
            LONGEST_NAME);
    }
    if (results->count)
        add_derived(text, results);
    text_add(text, results->count + results->levels.count ? "." : "");
    for (size_t i = 0; results->count && i < presets->count && i < MOST_NAMED; i++)
        add_formulas(text, results, index_key(presets, i), presets->count > 1);
}

static bool has_one_seed(const Results *results)
{
    for (size_t i = 0; i < results->entry_count; i++)
        if (results->entry[i].seed != results->entry->seed)
            return false;
    return true;
}

static void add_seed(Text *text, const char *seed)
{
    text_add(text, strcmp(seed, SUITE_PUBLISHED) == 0 ? "" : "seed ");
    words_add_clipped(text, *seed ? seed : "not known", LONGEST_SEED);
}

void caption_add_entry(Text *text, const Results *results, const SuiteEntry *entry)
{
    text_add(text, entry->strategy);
    if (has_one_seed(results))
        return;
    text_add(text, ", ");
    add_seed(text, entry->seed);
}

static void add_suite(Text *text, const Results *results)
{
    const Suite *suite = results->suite;
    text_printf(text, "Suite %s (%s): %zu tasks of %.0f games", suite->name, suite_hash(suite).text,
                suite->count, (double)suite->games);
    if (has_one_seed(results)) {
        text_add(text, strcmp(results->entry->seed, SUITE_PUBLISHED) == 0 ? ", as " : ", ");
        add_seed(text, results->entry->seed);
    }
    text_printf(text, ". On the %s%s, random is 0 points and %s is 100.",
                suite_is_of_lifetimes(suite) ? "logarithm of the " : "mean ", suite_metric(suite),
                suite->baseline);
}

void caption_add(Text *text, const Results *results)
{
    if (results->suite) {
        add_suite(text, results);
        return;
    }
    Facts facts = find_facts(results);
    add_rules(text, results, &facts.presets);
    add_span(text, " ", facts.games, facts.games.most == 1 ? " game" : " games");
    text_add(text, results->count + results->levels.count > 1 ? " each" : "");
    if (facts.boards.least < facts.boards.most)
        text_add(text, ", partly on given boards");
    else if (facts.boards.most > 0)
        add_span(text, " on ", facts.boards,
                 facts.boards.most == 1 ? " given board" : " given boards");
    text_add(text, facts.forfeits ? ", with forfeits" : "");
    add_span(text, ", capped at ", facts.cap, " turns");
    if (facts.seeds.count > MOST_NAMED) {
        text_printf(text, ", %zu seeds", facts.seeds.count);
    } else if (facts.seeds.count) {
        text_add(text, facts.seeds.count > 1 ? ", seeds " : ", seed ");
        add_names(text, &facts.seeds);
    }
    text_add(text, ".");
    index_free(&facts.presets);
    index_free(&facts.seeds);
}
