#include "sim/results/summary.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/results/results.h"

/* What a game or a run must have for a column to be written. */
#define LIFETIME_IN(measure) (1U << (measure))
enum { WINS = 1 << MEASURES, BOARDS = WINS << 1, EXPLAIN = WINS << 2, LIFETIMES = WINS << 3 };

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(Summary, name)

static const CsvColumn columns[] = {
    {"games", FIELD(COUNT, games), REQUIRED},
    {"censored", FIELD(COUNT, censored), REQUIRED},
    {"forfeits", FIELD(COUNT, forfeits), READ},
    {"stopped_by", FIELD(TEXT, stopped_by)},
    {"turns_floor", FIELD(REAL, floor), READ},
    {"turns_mean", FIELD(ESTIMATE, mean[MEASURE_TURNS]), READ | NOT_NEGATIVE, .interval = "turns_"},
    {"turns_sd", FIELD(REAL, sd[MEASURE_TURNS])},
    {"turns_min", FIELD(REAL, min)},
    {"turns_p10", FIELD(REAL, p10), READ},
    {"turns_median", FIELD(REAL, median), READ},
    {"turns_p90", FIELD(REAL, p90), READ},
    {"turns_max", FIELD(REAL, max)},
    {"moves_mean", FIELD(ESTIMATE, mean[MEASURE_MOVES]), READ | NOT_NEGATIVE, .interval = "moves_"},
    {"score_mean", FIELD(ESTIMATE, mean[MEASURE_SCORE]), READ, .interval = "score_"},
    {"score_sd", FIELD(REAL, sd[MEASURE_SCORE])},
    {"left_mean", FIELD(ESTIMATE, mean[MEASURE_LEFT]), READ | NOT_NEGATIVE, .interval = "left_"},
    {"turns_per_death", FIELD(ESTIMATE, per_death[MEASURE_TURNS]), READ | NOT_NEGATIVE,
     LIFETIME_IN(MEASURE_TURNS), "turns_per_death_"},
    {"moves_per_death", FIELD(ESTIMATE, per_death[MEASURE_MOVES]), 0, LIFETIME_IN(MEASURE_MOVES),
     "moves_per_death_"},
    {"cleared", FIELD(ESTIMATE, cleared), READ | SHARE, WINS, "cleared_"},
    {"boards", FIELD(REAL, boards), READ | NOT_NEGATIVE, BOARDS},
    {"interval_about", FIELD(TEXT, interval_about), 0, BOARDS},
    {"fullness_mean", FIELD(REAL, fullness), READ | SHARE, EXPLAIN},
    {"legal_moves_mean", FIELD(REAL, legal_moves), READ | NOT_NEGATIVE, EXPLAIN},
    {"spawn_clear_share", FIELD(REAL, spawn_clear_share), READ | SHARE, EXPLAIN},
    {"lifetime", FIELD(ESTIMATE, lifetime), READ | NOT_NEGATIVE | UNBOUNDED, LIFETIMES,
     "lifetime_"},
    {"lifetime_by", FIELD(TEXT, lifetime_by), READ, LIFETIMES},
    {0},
};

static const CsvColumn target_columns[] = {
    {"target_metric", FIELD(TEXT, target.metric), READ},
    {"target_statistic", FIELD(TEXT, target.statistic), READ},
    {"target_low", FIELD(REAL, target.low), READ | NOT_NEGATIVE},
    {"target_high", FIELD(REAL, target.high), READ | NOT_NEGATIVE},
    {"target_value", FIELD(REAL, target.value), READ | NOT_NEGATIVE},
    {0},
};

static unsigned features_of(const Result *result)
{
    const Game *game = result->plan->game;
    unsigned features =
        (game->win ? WINS : 0) | (!game->spawns || result->plan->board_count ? BOARDS : 0) |
        (result->explained ? EXPLAIN : 0) | (result->plan->lifetime_budget ? LIFETIMES : 0);
    for (Measure measure = 0; measure < MEASURES; measure++)
        features |= game->measure[measure].lifetime ? LIFETIME_IN(measure) : 0;
    return features;
}

static void set_means(Summary *row, const Result *result)
{
    uint32_t cap = result->combination->max_turns;
    for (Measure measure = 0; measure < MEASURES; measure++) {
        const GameMeasure *kind = &result->plan->game->measure[measure];
        double least = measure == MEASURE_TURNS ? row->floor
                       : kind->may_be_negative  ? -INFINITY
                                                : 0;
        row->mean[measure] = estimate_at_least(least, result_mean(result, measure));
        row->sd[measure] = estimate_sd(result->tally, measure);
        if (kind->lifetime)
            row->per_death[measure] =
                estimate_at_least(least, estimate_per_death(result->tally, measure, cap));
    }
    if (row->mean[MEASURE_TURNS].high > cap)
        row->mean[MEASURE_TURNS].high = cap;
}

static void set_percentiles(Summary *row, const Tally *tally)
{
    uint64_t games = tally_counted(tally);
    Entry *deaths = tally_sorted(tally, BY_TURN_DEATHS);
    row->min = estimate_sorted_percentile(deaths, games, 0);
    row->p10 = estimate_sorted_percentile(deaths, games, 10);
    row->median = estimate_sorted_percentile(deaths, games, 50);
    row->p90 = estimate_sorted_percentile(deaths, games, 90);
    row->max = estimate_sorted_percentile(deaths, games, 100);
    free(deaths);
}

static double series_ratio(const Tally *tally, Series above, Series below)
{
    return (double)tally_total(tally, above, INFINITY) /
           (double)tally_total(tally, below, INFINITY);
}

void summary_write(Row *row, const Result *result)
{
    const Tally *tally = result->tally;
    const Rules *rules = &result->combination->rules;
    size_t boards = result->plan->board_count;
    const char *stopped_by = result->precise ? "precision" : "games";
    Summary summary = {
        .games = (double)tally->sum[SUM_GAMES],
        .censored = (double)tally->sum[SUM_CENSORED],
        .forfeits = (double)tally->sum[SUM_FORFEITS],
        .stopped_by = result->stopped_by ? result->stopped_by : stopped_by,
        .lifetime = {NAN, NAN, NAN},
        .lifetime_by = "",
        .floor = plan_turns_floor(result->plan, rules),
        .cleared = estimate_cleared(tally),
        .boards = boards ? (double)boards : NAN,
        .interval_about = estimate_is_about_boards(tally) ? "these boards" : "boards at large",
        .fullness = series_ratio(tally, BY_SPAN_OCCUPIED, BY_SPAN_CELLS),
        .legal_moves = series_ratio(tally, BY_SPAN_LEGAL_MOVES, BY_SPAN_TURNS),
        .spawn_clear_share = series_ratio(tally, BY_SPAN_SPAWN_CLEARS, BY_SPAN_CLEARS),
    };
    if (result->lifetime) {
        summary.lifetime = result->lifetime->turns;
        summary.lifetime_by = lifetime_kind_names[result->lifetime->kind];
    }
    set_means(&summary, result);
    set_percentiles(&summary, tally);
    key_write(row, result->combination, result->seed, result->plan->varies);
    columns_write(row, columns, &summary, features_of(result));
}

void summary_write_target(Row *row, const TargetBand *target)
{
    columns_write(row, target_columns, &(Summary){.target = *target}, 0);
}

static void check_row(Csv *csv, const Summary *row)
{
    const char *by = row->lifetime_by;
    Estimate lifetime = row->lifetime;
    if (row->censored > summary_counted(row))
        csv_fail(csv, "censored and forfeits add up to more than games");
    if (summary_counted(row) > 0 && isnan(row->mean[MEASURE_TURNS].value))
        csv_fail(csv, "turns_mean is empty, though games were played");
    bool proof = csv_same_name(by, "proof"), bound = csv_same_name(by, "bound");
    if (*by && !proof && !bound && !csv_same_name(by, "games") && !csv_same_name(by, "splitting"))
        csv_fail(csv, "lifetime_by is '%.40s', and should be games, splitting, proof or bound", by);
    if (proof != (lifetime.value == INFINITY) || (!proof && lifetime.low == INFINITY))
        csv_fail(csv, "a lifetime is inf where lifetime_by is proof, and nowhere else");
}

void summary_read(Results *results, Csv *csv)
{
    if (csv_column(csv, "turns_mean") == CSV_ABSENT)
        csv_fail(csv, "the header has no column turns_mean; give the file that -o named in sweep, "
                      "compare, tune or suite, not a survival, explain or per-game file");
    KeyReader keys = key_find_columns(csv);
    ColumnReader reader = columns_find(csv, columns), target = columns_find(csv, target_columns);
    results->ranked = csv_column(csv, "on_target") != CSV_ABSENT;
    Summary row = {.ns_per_move = NAN};
    while (csv_next(csv) && key_read(results, &keys, &row.key)) {
        columns_read(&reader, &row, &results->strings);
        columns_read(&target, &row, &results->strings);
        check_row(csv, &row);
        row.line = csv->line;
        row.part = csv->part;
        results->explained |= !isnan(row.fullness);
        results_check_room(csv, results->count);
        results->row = memory_grow(results->row, &results->room, results->count + 1, sizeof row);
        results->row[results->count++] = row;
    }
    results->source = strings_keep(&results->strings, csv->name);
    if (results->count == 0)
        csv_fail(csv, "there is no row below the header");
}

void summary_free(Summary *row)
{
    free(row->survival);
    free(row->explain);
}
