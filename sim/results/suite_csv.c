#include "sim/results/suite_csv.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/parse.h"
#include "sim/results/factors.h"

/* docs/compare.md says what each column means. */
typedef struct {
    const char *suite, *task, *strategy, *by, *metric, *seed, *hash;
    double task_seed, at_0, at_100;
    SuiteScore score;
} SuiteRow;

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(SuiteRow, name)

static const CsvColumn columns[] = {
    {"suite", FIELD(TEXT, suite), REQUIRED},
    {"task", FIELD(TEXT, task), REQUIRED},
    {"strategy", FIELD(TEXT, strategy), REQUIRED},
    {"points", FIELD(ESTIMATE, score.points), REQUIRED, .interval = "points_"},
    {"points_by", FIELD(TEXT, by), READ},
    {"metric", FIELD(TEXT, metric)},
    {"value", FIELD(ESTIMATE, score.value), READ | NOT_NEGATIVE | UNBOUNDED, .interval = "value_"},
    {"value_at_0", FIELD(REAL, at_0)},
    {"value_at_100", FIELD(REAL, at_100)},
    {"games", FIELD(COUNT, score.games), READ},
    {"censored", FIELD(COUNT, score.censored), READ},
    {"forfeits", FIELD(COUNT, score.forfeits), READ},
    {"task_seed", FIELD(REAL, task_seed)},
    {"seed", FIELD(TEXT, seed), READ},
    {"suite_hash", FIELD(TEXT, hash), READ},
    {0},
};

static void write_row(Row *row, const SuiteRow *fields)
{
    columns_write(row, columns, fields, 0);
    row_end(row);
}

void suite_csv_write(Text *text, const SuiteRun *run)
{
    const Suite *suite = run->games.suite;
    SuiteHash hash = suite_hash(suite);
    write_row(&(Row){text, .header = true}, &(SuiteRow){0});
    for (const SuiteEntry *entry = run->entries; entry < run->entries + run->entry_count; entry++)
        for (size_t task = 0; task <= suite->count; task++) {
            bool all = task == suite->count;
            if (!suite_has_score(run, task))
                continue;
            write_row(&(Row){.text = text},
                      &(SuiteRow){suite->name, suite_task_name(suite, task), entry->strategy,
                                  lifetime_kind_names[entry->task[task].kind], suite_metric(suite),
                                  entry->seed, hash.text,
                                  all ? NAN : (double)entry->seeds[task - run->first_task],
                                  all ? NAN : suite->tasks[task].at_0,
                                  all ? NAN : suite->tasks[task].at_100, entry->task[task]});
        }
}

bool suite_csv_recognise(Csv *csv)
{
    return csv_has(csv, "suite") && !csv_has(csv, "turns_mean");
}

static bool read_suite(Results *results, Csv *csv, const SuiteRow *row)
{
    Error error;
    const Suite *suite = NULL;
    for (const Suite *const *known = suites; *known; known++)
        suite = csv_same_name(row->suite, (*known)->name) ? *known : suite;
    if (!suite && !suite_find(row->suite, &error))
        csv_fail(csv, "%s", error.text);
    else if (results->suite && suite != results->suite)
        csv_fail(csv, "%s and %s are on different scales; give each its own file",
                 results->suite->name, row->suite);
    else if (suite && *row->hash && !csv_same_name(row->hash, suite_hash(suite).text))
        csv_fail(csv, "suite_hash is %.40s, and that of %s is %s: these are other tasks", row->hash,
                 suite->name, suite_hash(suite).text);
    if (csv->failed || !suite)
        return false;
    results->suite = suite;
    results->game = suite_game(suite);
    return true;
}

/* Without points_by, an interval with one end shows a bound. */
static void read_kind(Csv *csv, SuiteRow *row)
{
    static const LifetimeKind kinds[] = {LIFETIME_GAMES, LIFETIME_SPLITTING, LIFETIME_BOUND};
    Estimate points = row->score.points;
    bool known = !*row->by;
    row->score.kind = !isnan(points.low) && isnan(points.high) ? LIFETIME_BOUND : LIFETIME_GAMES;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (csv_same_name(row->by, lifetime_kind_names[kinds[i]]))
            row->score.kind = kinds[i], known = true;
    if (!known)
        csv_fail(csv, "points_by is '%.40s', and should be games, splitting or bound", row->by);
    else if (isnan(points.value))
        csv_fail(csv, "points is empty");
    else if (points.low > points.value || points.high < points.value)
        csv_fail(csv, "points lies outside its interval");
}

/* Equal strings of results->strings are equal pointers. */
static SuiteEntry *entry_of(Results *results, Csv *csv, const SuiteRow *row)
{
    const char *seed = row->seed;
    if (csv_same_name(seed, SUITE_PUBLISHED))
        seed = strings_keep(&results->strings, SUITE_PUBLISHED);
    for (SuiteEntry *entry = results->entry; entry < results->entry + results->entry_count; entry++)
        if (entry->strategy == row->strategy && entry->seed == seed)
            return entry;
    if (results->entry_count == MAX_ENTRIES)
        csv_fail(csv, "the file is past the limit of %d strategies", MAX_ENTRIES);
    results->entry = memory_grow(results->entry, &results->entry_room, results->entry_count + 1,
                                 sizeof *results->entry);
    SuiteEntry *entry = &results->entry[results->entry_count++];
    *entry = (SuiteEntry){row->strategy, .seed = seed};
    for (size_t task = 0; task <= MAX_TASKS; task++)
        entry->task[task].points = entry->task[task].value = UNKNOWN_ESTIMATE;
    return entry;
}

static void keep_row(Results *results, Csv *csv, const SuiteRow *row)
{
    const Suite *suite = results->suite;
    size_t task = 0;
    while (task <= suite->count && !csv_same_name(row->task, suite_task_name(suite, task)))
        task++;
    if (task > suite->count) {
        csv_fail(csv, "%s has no task '%.40s'", suite->name, row->task);
        return;
    }
    SuiteScore *score = &entry_of(results, csv, row)->task[task];
    if (isnan(score->points.value))
        *score = row->score;
    else if (fabs(score->points.value - row->score.points.value) > 0.01)
        csv_fail(csv, "%.60s has other points for task %s above; give each player its own name",
                 row->strategy, row->task);
}

void suite_csv_read(Results *results, Csv *csv)
{
    SuiteRow row = {0};
    while (csv_next(csv)) {
        columns_read(csv, columns, &row, &results->strings);
        read_kind(csv, &row);
        if (!csv->failed && read_suite(results, csv, &row))
            keep_row(results, csv, &row);
    }
    if (results->entry_count == 0)
        csv_fail(csv, "there is no row below the header");
}

/* The summary's row of this entry's games on this task, or NULL. */
static const Summary *row_of(const Results *summary, const Suite *suite, const SuiteEntry *entry,
                             size_t task)
{
    char seed[24];
    SuiteGames games = {.suite = suite};
    games.fresh = parse_count(entry->seed, &games.seed);
    snprintf(seed, sizeof seed, "%" PRIu64, suite_task_seed(games, task));
    for (const Summary *row = summary->row; row < summary->row + summary->count; row++)
        if (strcmp(row->key.seed, seed) == 0 &&
            strcmp(results_strategy(summary, row), entry->strategy) == 0)
            return row;
    return NULL;
}

bool suite_csv_take_costs(Results *results, Results *summary)
{
    const Suite *suite = results->suite;
    bool matched = false;
    for (SuiteEntry *entry = results->entry; entry < results->entry + results->entry_count; entry++)
        for (size_t task = 0; task < suite->count; task++) {
            const Summary *row = row_of(summary, suite, entry, task);
            matched |= row != NULL;
            if (!row || !(row->ns_per_move > 0))
                continue;
            SuiteScore *own = &entry->task[task], *all = &entry->task[suite->count];
            own->moves = row->mean[MEASURE_MOVES].value * summary_counted(row);
            own->seconds = own->moves * row->ns_per_move / 1e9;
            all->moves += own->moves;
            all->seconds += own->seconds;
        }
    if (matched) {
        results->command = summary->command;
        results->version = summary->version;
        summary->command = summary->version = NULL;
    }
    return matched;
}
