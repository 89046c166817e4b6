#include "sim/view/report/findings.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/base/number.h"
#include "sim/view/chart/words.h"
#include "sim/view/report/jumps.h"

/* A mean this near the floor shows that play made next to no difference. */
#define NEAR_FLOOR 1.1

typedef bool RowTest(const Summary *row);

/* Adds a line that names rule sets, unless there is none. */
static void add_names(HtmlList *lines, const char *who, HtmlList *names)
{
    Text unlisted = {0}, *line = names->count ? html_list_next(lines) : NULL;
    line = line ? line : &unlisted;
    html_add_text(line, who);
    text_add(line, ": ");
    html_add_list(line, names);
    text_free(&unlisted);
}

static void add_name(HtmlList *names, const Results *results, const Summary *row, bool lifetime)
{
    Text name = {0};
    factors_add_rule_set(&name, results, row);
    if (lifetime) {
        text_add(&name, " (");
        metric_add_figure(&name, row, METRIC_LIFETIME, false);
        text_add(&name, ")");
    }
    names->in_line = true;
    html_list_add(names, &name);
}

/* Lists the rule sets where every strategy passes the test, then each strategy's others; or, with
 * lifetimes to tell, each strategy's. Returns how many rows pass. */
static size_t list_passing(HtmlList *lines, const Results *results, RowTest *test, bool lifetimes)
{
    const Factor *strategy = factors_strategy(results);
    size_t sets, *set = factors_rule_sets(results, &sets), total = 0;
    size_t *passed = memory_new(sets, sizeof *passed);
    size_t all = strategy->count > 1 && !lifetimes ? strategy->count : SIZE_MAX;
    HtmlList every = {0}, *own = memory_new(strategy->count, sizeof *own);
    for (size_t i = 0; i < results->count; i++)
        if (test(&results->row[i]) && ++passed[set[i]] == all)
            add_name(&every, results, &results->row[i], false);
    for (size_t i = 0; i < results->count; i++) {
        total += test(&results->row[i]);
        if (test(&results->row[i]) && passed[set[i]] != all)
            add_name(&own[strategy->of[i]], results, &results->row[i], lifetimes);
    }
    add_names(lines, "Every strategy", &every);
    for (size_t level = 0; level < strategy->count; level++)
        add_names(lines, strategy->level[level].phrase, &own[level]);
    free(set);
    free(passed);
    free(own);
    return total;
}

/* "In 3 of 10 NOUNs, SOME." or, where the count is 0, "NONE." */
static void add_count(Text *text, size_t count, size_t total, const char *noun, const char *some,
                      const char *none)
{
    if (count == 0) {
        text_printf(text, "%s.", none);
    } else if (total == 1) {
        words_add_capital(text, some);
        text_add(text, ".");
    } else {
        text_add(text, "In ");
        number_add(text, (double)count);
        text_add(text, " of ");
        number_add(text, (double)total);
        text_printf(text, " %ss, %s.", noun, some);
    }
}

static bool has_forfeits(const Summary *row)
{
    return row->forfeits > 0;
}

static bool all_capped(const Summary *row)
{
    return row->censored > 0 && row->censored == summary_counted(row) &&
           row->key.max_turns > row->floor;
}

static bool is_endless(const Summary *row)
{
    return metric_kind(row, METRIC_LIFETIME) == KIND_NEVER;
}

static bool is_too_long(const Summary *row)
{
    return metric_kind(row, METRIC_LIFETIME) != KIND_PLAYED && !is_endless(row);
}

static void find_capped(const Results *results, Text *summary, HtmlList *lines)
{
    size_t all = list_passing(lines, results, all_capped, false), some = 0, cut = 0;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        bool too_low = row->censored > 0 && row->key.max_turns <= row->floor;
        cut += too_low;
        some += row->censored > 0 && !too_low && !all_capped(row);
    }
    if (all || !some)
        add_count(summary, all, results->count, "combination", "every game reached the cap",
                  cut ? "The cap is too low to tell" : "No game reached the cap");
    else
        add_count(summary, some, results->count, "combination",
                  "some games reached the cap, so the mean is a lower bound", "");
    if (all && some)
        text_printf(summary, " Some games did in %zu, whose %s.", some,
                    some == 1 ? "mean is a lower bound" : "means are lower bounds");
    if (cut)
        text_printf(summary, " In %zu combination%s it is not above the floor: raise --max-turns.",
                    cut, cut == 1 ? "" : "s");
    if (all + some)
        text_add(summary, !results->game->starts_full
                              ? " Run it with --lifetimes to learn how long they would last."
                              : " A higher --max-turns would see them end.");
}

static void find_forfeits(const Results *results, Text *summary, HtmlList *lines)
{
    bool left_out = false;
    for (size_t i = 0; i < results->count; i++)
        left_out |= results->row[i].left_out > 0;
    add_count(summary, list_passing(lines, results, has_forfeits, false), results->count,
              "combination",
              left_out ? "games were forfeited; they count in no other figure"
                       : "games were forfeited; each counts as it then stood",
              "");
}

static void find_endless(const Results *results, Text *summary, HtmlList *lines)
{
    add_count(summary, list_passing(lines, results, is_endless, false), results->count,
              "combination", "it is proved that the game cannot end", "No game was proved endless");
}

static void find_too_long(const Results *results, Text *summary, HtmlList *lines)
{
    add_count(summary, list_passing(lines, results, is_too_long, true), results->count,
              "combination",
              "games outlasted the cap, and the expected turns are a rare-event estimate (“about”) "
              "or a lower bound",
              "No lifetime had to be estimated or bounded");
}

static bool is_hopeless(const Summary *row)
{
    if (rules_have_stages(&row->key.rules))
        return row->mean[MEASURE_STAGES].value <= 1;
    if (row->key.rules.game->win)
        return row->cleared.value == 0;
    return row->mean[MEASURE_TURNS].value <= NEAR_FLOOR * row->floor;
}

/* A rule set is hopeless when it is so for every strategy, and the cap hid nothing from any. */
static void find_hopeless(const Results *results, Text *summary, HtmlList *lines)
{
    const Factor *strategy = factors_strategy(results);
    bool wins = results->game->win != NULL;
    size_t sets, *set = factors_rule_sets(results, &sets);
    bool *settled = memory_new(sets, sizeof *settled);
    HtmlList names = {0};
    for (const Summary *row = results->row; row < results->row + results->count; row++)
        settled[set[row - results->row]] |=
            summary_counted(row) > 0 && (row->censored > 0 || !is_hopeless(row));
    for (size_t i = 0; i < results->count; i++)
        if (!settled[set[i]] && summary_counted(&results->row[i]) > 0) {
            add_name(&names, results, &results->row[i], false);
            settled[set[i]] = true;
        }
    add_names(lines, strategy->count > 1 ? "Every strategy" : strategy->level->phrase, &names);
    add_count(summary, names.count, sets, "rule set",
              rules_have_stages(&results->rules) ? "no game passed its first stage"
              : wins
                  ? "no strategy cleared a single board"
                  : "even the best strategy's mean game is within 10% of the floor, the shortest "
                    "game possible",
              "No rule set is hopeless for the best strategy that played it");
    if (names.count && strategy->count == 1)
        text_printf(summary, " Only %s played; a stronger strategy may do better.",
                    strategy->level->phrase);
    free(set);
    free(settled);
}

static void add_article(Text *html, const char *id, const char *title, Text *summary,
                        HtmlList *lines)
{
    text_printf(html, "<article id=\"%s\">\n<h3>%s</h3>\n", id, title);
    html_add_element(html, "p", summary->bytes);
    html_add_list(html, lines);
    text_add(html, "</article>\n");
    text_free(summary);
}

static void add_band(Text *html, const Results *results, const Band *band)
{
    const Factor *strategy = factors_strategy(results);
    Metric metric = (Metric)__builtin_ctz(band->metrics);
    HtmlList lines = {0}, *own = memory_new(strategy->count, sizeof *own);
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        if (metric_in_band(&results->row[i], metric, band)) {
            add_name(&own[strategy->of[i]], results, &results->row[i], false);
            count++;
        }
    for (size_t level = 0; level < strategy->count; level++)
        add_names(&lines, strategy->level[level].phrase, &own[level]);
    Text summary = {0};
    text_printf(&summary, "The %s is ", band->name);
    metric_add_range(&summary, metric, band->low, band->high);
    text_printf(&summary, ". It holds %zu of the %zu combinations, by their %s.", count,
                results->count, metrics[metric].axis);
    add_article(html, "band", "In the band", &summary, &lines);
    free(own);
}

static void add_finding(Text *html, const Results *results, const char *id, const char *title,
                        void (*find)(const Results *, Text *summary, HtmlList *lines))
{
    Text summary = {0};
    HtmlList lines = {0};
    find(results, &summary, &lines);
    add_article(html, id, title, &summary, &lines);
}

void findings_add(Text *html, const Results *results, const Band *band)
{
    bool capped = false, forfeits = false;
    for (size_t i = 0; i < results->count; i++) {
        capped |= results->row[i].censored > 0;
        forfeits |= has_forfeits(&results->row[i]);
    }
    text_add(html, "<section id=\"findings\">\n<h2>Findings</h2>\n");
    if (band->metrics)
        add_band(html, results, band);
    if (forfeits)
        add_finding(html, results, "forfeits", "Forfeits", find_forfeits);
    if (metric_is_known(results, METRIC_LIFETIME)) {
        add_finding(html, results, "endless", "Games that never end", find_endless);
        add_finding(html, results, "long", "Games too long to play out", find_too_long);
    } else if (rules_are_survived(&results->rules) || capped) {
        add_finding(html, results, "endless", "Games that outlast the cap", find_capped);
    }
    add_finding(html, results, "hopeless", "Hopeless games", find_hopeless);
    /* What a comparison compared is left to its verdicts, which rest on paired games. */
    if (!results->pair_count)
        add_finding(html, results, "skill", "Where skill pays most", jumps_of_skill);
    if (!results->pair_count || !*results->pair->by)
        add_finding(html, results, "cliffs", "Cliffs", jumps_of_rules);
    text_add(html, "</section>\n");
}
