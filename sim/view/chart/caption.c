#include "sim/view/chart/caption.h"

#include <math.h>
#include <string.h>

#include "sim/results/variants.h"
#include "sim/view/chart/words.h"

enum {
    MOST_SEEDS = 3,
    MOST_PRESETS = 3,
    LONGEST_NAME = 60,
    LONGEST_SEED = 24,
    LONGEST_FORMULAS = 200
};

static const char *joint(size_t item, size_t count)
{
    return item == 0 ? "" : item + 1 < count ? ", " : " and ";
}

/* Whether all rows have the same formula for the rule, or all have none. */
static bool share_formula(const Results *results, int rule)
{
    const char *formula = key_formula(&results->row->key.rules, rule);
    for (size_t i = 1; i < results->count; i++)
        if (strcmp(key_formula(&results->row[i].key.rules, rule), formula) != 0)
            return false;
    return true;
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
            share_formula(results, rule)) {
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
    size_t count = (size_t)__builtin_popcount(unexplained), listed = 0;
    text_add(text, count ? "; " : "");
    for (int rule = 0; params[rule].name; rule++)
        if (unexplained >> rule & 1)
            text_printf(text, "%s%s", joint(listed++, count),
                        rule == RULE_WIDTH ? "size" : factors_rule_word(results->game, rule));
    if (unexplained & by_hand)
        text_add(text, " not the same in all rows");
    else if (count)
        text_add(text, by_size ? " derived from the size" : " set by the preset");
}

/* The formulas that all rows of the preset share; the chart's own labels give the others. */
static void add_shared_formulas(Text *text, const Results *results, const Rules *rules, bool named)
{
    Text list = {0};
    for (int rule = 0; rules->game->params[rule].name; rule++) {
        const char *formula = key_formula(rules, rule);
        for (const Summary *row = results->row; *formula && row < results->row + results->count;
             row++)
            if (row->key.rules.preset == rules->preset &&
                strcmp(key_formula(&row->key.rules, rule), formula) != 0)
                formula = "";
        if (*formula)
            text_printf(&list, "%s%s=%s", list.size ? "; " : "", rules->game->params[rule].name,
                        formula);
    }
    if (list.size) {
        text_add(text, named ? " Formulas of " : " Formulas");
        words_add_clipped(text, named ? rules->preset->name : "", LONGEST_NAME);
        text_add(text, ": ");
        words_add_clipped(text, list.bytes, LONGEST_FORMULAS);
        text_add(text, ".");
    }
    text_free(&list);
}

static void add_formulas(Text *text, const Results *results)
{
    const Rules *sample[MOST_PRESETS];
    Index presets = {0};
    for (size_t i = 0; i < results->count && presets.count < MOST_PRESETS; i++) {
        const Rules *rules = &results->row[i].key.rules;
        sample[index_add(&presets, rules->preset->name, strlen(rules->preset->name))] = rules;
    }
    for (size_t i = 0; i < presets.count; i++)
        add_shared_formulas(text, results, sample[i], presets.count > 1);
    index_free(&presets);
}

static void add_boards(Text *text, const Results *results)
{
    double least = INFINITY, most = 0;
    for (const Summary *row = results->row; row < results->row + results->count; row++)
        least = fmin(least, fmax(row->boards, 0)), most = fmax(most, row->boards);
    if (least < most)
        text_add(text, ", partly on given boards");
    else if (most > 0)
        text_printf(text, " on %.0f given board%s", most, most == 1 ? "" : "s");
}

/* Adds "20" or "20 to 50". */
static void add_span(Text *text, double least, double most)
{
    words_add_number(text, least);
    if (most > least) {
        text_add(text, " to ");
        words_add_number(text, most);
    }
}

static void add_games(Text *text, const Results *results)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < results->count + results->levels.count; i++) {
        double games = results->count ? results->row[i].games : results->levels.row[i].games;
        least = fmin(least, games), most = fmax(most, games);
    }
    add_span(text, least, most);
    text_printf(text, " game%s%s", most == 1 ? "" : "s",
                results->count + results->levels.count > 1 ? " each" : "");
}

/* Only where games reached it. */
static void add_cap(Text *text, const Results *results)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < (results->count ? results->count : results->pair_count); i++) {
        double cap = results->count ? results->row[i].key.max_turns : results->pair[i].max_turns;
        if (results->count ? results->row[i].censored > 0
                           : !csv_same_name(results->pair[i].statistic, "mean"))
            least = fmin(least, cap), most = fmax(most, cap);
    }
    if (most > 0) {
        text_add(text, ", capped at ");
        add_span(text, least, most);
        text_add(text, " turns");
    }
}

/* The game goes by its presets, since one game has many names. */
static void add_presets(Text *text, const Results *results)
{
    Index names = {0};
    bool built_in = true;
    for (size_t i = 0; i < results->count + results->pair_count + (results->levels.count > 0);
         i++) {
        const char *name = i < results->count    ? results->row[i].key.rules.preset->name
                           : results->pair_count ? results->pair[i - results->count].preset
                                                 : results->levels.rules;
        if (*name)
            index_add(&names, name, strlen(name));
        built_in &= !*name || game_preset(results->game, name);
    }
    if (names.count == 0 || names.count > MOST_PRESETS)
        text_add(text, "Several sets of rules");
    else
        text_add(text, !built_in ? "Rules " : names.count > 1 ? "Presets " : "Preset ");
    for (size_t i = 0; names.count <= MOST_PRESETS && i < names.count; i++) {
        text_add(text, joint(i, names.count));
        words_add_clipped(text, index_key(&names, i), LONGEST_NAME);
    }
    index_free(&names);
}

static void add_seeds(Text *text, const Results *results)
{
    Index seeds = {0};
    for (size_t i = 0; i < (results->count ? results->count : results->pair_count); i++) {
        const char *seed = results->count ? results->row[i].key.seed : results->pair[i].seed;
        if (*seed)
            index_add(&seeds, seed, strlen(seed));
    }
    if (seeds.count > MOST_SEEDS)
        text_printf(text, ", %zu seeds", seeds.count);
    else if (seeds.count)
        text_add(text, seeds.count > 1 ? ", seeds " : ", seed ");
    for (size_t i = 0; seeds.count <= MOST_SEEDS && i < seeds.count; i++)
        text_printf(text, "%s%s", joint(i, seeds.count), index_key(&seeds, i));
    index_free(&seeds);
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
    add_presets(text, results);
    if (results->levels.count) {
        text_printf(text, ", %zu board%s, played by ", results->levels.count,
                    results->levels.count > 1 ? "s" : "");
        words_add_clipped(text, results->levels.judge, LONGEST_NAME);
        text_add(text, ". ");
        add_games(text, results);
    }
    if (results->count) {
        add_held(text, results);
        if (factors_strategy(results)->count == 1) {
            text_add(text, ", played by ");
            words_add_clipped(text, results_strategy(results, results->row), LONGEST_NAME);
        }
        add_derived(text, results);
        text_add(text, ".");
        add_formulas(text, results);
        text_add(text, " ");
        add_games(text, results);
        add_boards(text, results);
    }
    for (size_t i = 0; i < results->count; i++)
        if (results->row[i].forfeits > 0) {
            text_add(text, ", with forfeits");
            break;
        }
    add_cap(text, results);
    add_seeds(text, results);
    text_add(text, ".");
}
