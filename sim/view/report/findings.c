#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/view/chart/words.h"
#include "sim/view/report/jumps.h"
#include "sim/view/report/sections.h"

/* A mean this near the floor shows that play made next to no difference. */
#define NEAR_FLOOR 1.1

/* The finding that is being put together. */
typedef struct {
    const Results *results;
    const Band *band;
    Text summary;
    HtmlList lines;
} Finding;

typedef enum { IN_BAND, FORFEITED, ALL_CAPPED, ENDLESS, TOO_LONG } RowTest;

static bool passes(const Finding *finding, const Summary *row, RowTest test)
{
    FigureKind lifetime = metric_kind(row, METRIC_LIFETIME);
    if (test == IN_BAND)
        return metric_in_band(row, (Metric)__builtin_ctz(finding->band->metrics), finding->band);
    if (test == FORFEITED)
        return row->forfeits > 0;
    if (test == ALL_CAPPED)
        return row->censored > 0 && row->censored == summary_counted(row) &&
               row->key.max_turns > row->floor;
    return test == ENDLESS ? lifetime == KIND_NEVER
                           : lifetime != KIND_NEVER && lifetime != KIND_PLAYED;
}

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
    if (lifetime)
        text_printf(&name, " (%s)", metric_words(row, METRIC_LIFETIME, false).text);
    names->in_line = true;
    html_list_add(names, &name);
}

/* Lists the rule sets where every strategy passes the test, then each strategy's others; for a
 * band, or with lifetimes to tell, all of each strategy's. Returns how many rows pass. */
static size_t list_passing(Finding *finding, RowTest test)
{
    const Results *results = finding->results;
    const Factor *strategy = factors_strategy(results);
    size_t sets, *set = factors_rule_sets(results, &sets), total = 0;
    size_t *passed = memory_new(sets, sizeof *passed);
    size_t all =
        strategy->count > 1 && test != TOO_LONG && test != IN_BAND ? strategy->count : SIZE_MAX;
    HtmlList every = {0}, *own = memory_new(strategy->count, sizeof *own);
    for (size_t i = 0; i < results->count; i++)
        if (passes(finding, &results->row[i], test) && ++passed[set[i]] == all)
            add_name(&every, results, &results->row[i], false);
    for (size_t i = 0; i < results->count; i++) {
        bool passing = passes(finding, &results->row[i], test);
        total += passing;
        if (passing && passed[set[i]] != all)
            add_name(&own[strategy->of[i]], results, &results->row[i], test == TOO_LONG);
    }
    add_names(&finding->lines, "Every strategy", &every);
    for (size_t level = 0; level < strategy->count; level++)
        add_names(&finding->lines, strategy->level[level].phrase, &own[level]);
    free(set);
    free(passed);
    free(own);
    return total;
}

/* "In 3 of 10 NOUNs, SOME." or, where the count is 0, "NONE." */
static void add_count(Text *text, size_t count, size_t total, const char *noun, const char *some,
                      const char *none)
{
    if (count > 0 && total > 1)
        text_printf(text, "In %s of %s %ss, %s", number_plain((double)count).text,
                    number_plain((double)total).text, noun, some);
    else
        words_add_capital(text, count ? some : none);
    text_add(text, ".");
}

static void find_passing(Finding *finding, RowTest test, const char *some, const char *none)
{
    add_count(&finding->summary, list_passing(finding, test), finding->results->count,
              "combination", some, none);
}

static void find_capped(Finding *finding)
{
    const Results *results = finding->results;
    Text *summary = &finding->summary;
    size_t all = list_passing(finding, ALL_CAPPED), some = 0, cut = 0;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        bool too_low = row->censored > 0 && row->key.max_turns <= row->floor;
        cut += too_low;
        some += row->censored > 0 && !too_low && !passes(finding, row, ALL_CAPPED);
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

/* Leaves the finding empty, for the next one. */
static void add_article(Text *html, const char *id, const char *title, Finding *finding)
{
    text_printf(html, "<article id=\"%s\">\n<h3>%s</h3>\n", id, title);
    html_take_element(html, "p", &finding->summary);
    html_add_list(html, &finding->lines);
    text_add(html, "</article>\n");
    finding->lines.count = 0;
}

void findings_add(Text *html, const Results *results, const Band *band)
{
    Finding finding = {results, .band = band};
    bool capped = false, forfeits = false, left_out = false;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        capped |= row->censored > 0;
        forfeits |= row->forfeits > 0;
        left_out |= row->left_out > 0;
    }
    text_add(html, "<section id=\"findings\">\n<h2>Findings</h2>\n");
    if (band->metrics) {
        Metric metric = (Metric)__builtin_ctz(band->metrics);
        text_printf(&finding.summary,
                    "The %s is %s. It holds %zu of the %zu combinations, by their %s.", band->name,
                    metric_range(metric, band->low, band->high).text,
                    list_passing(&finding, IN_BAND), results->count, metrics[metric].axis);
        add_article(html, "band", "In the band", &finding);
    }
    if (forfeits) {
        find_passing(&finding, FORFEITED,
                     left_out ? "games were forfeited; they count in no other figure"
                              : "games were forfeited; each counts as it then stood",
                     "");
        add_article(html, "forfeits", "Forfeits", &finding);
    }
    if (metric_is_known(results, METRIC_LIFETIME)) {
        find_passing(&finding, ENDLESS, "it is proved that the game cannot end",
                     "No game was proved endless");
        add_article(html, "endless", "Games that never end", &finding);
        find_passing(&finding, TOO_LONG,
                     "games outlasted the cap, and the expected turns are a rare-event estimate "
                     "(“about”) or a lower bound",
                     "No lifetime had to be estimated or bounded");
        add_article(html, "long", "Games too long to play out", &finding);
    } else if (rules_are_survived(&results->rules) || capped) {
        find_capped(&finding);
        add_article(html, "endless", "Games that outlast the cap", &finding);
    }
    find_hopeless(results, &finding.summary, &finding.lines);
    add_article(html, "hopeless", "Hopeless games", &finding);
    /* What a comparison compared is left to its verdicts, which rest on paired games. */
    if (!results->pair_count) {
        jumps_of_skill(results, &finding.summary, &finding.lines);
        add_article(html, "skill", "Where skill pays most", &finding);
    }
    if (!results->pair_count || !*results->pair->by) {
        jumps_of_rules(results, &finding.summary, &finding.lines);
        add_article(html, "cliffs", "Cliffs", &finding);
    }
    text_add(html, "</section>\n");
}
