#include "sim/results/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/results/results.h"

/* What a game or a run must have for a column to be written. */
enum { DEATHS = 1, WINS = 2, STAGES = 4, BOARDS = 8, EXPLAIN = 16, LIFETIMES = 32 };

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
    {"stages_mean", FIELD(ESTIMATE, mean[MEASURE_STAGES]), READ | NOT_NEGATIVE, STAGES, "stages_"},
    {"stages_sd", FIELD(REAL, sd[MEASURE_STAGES]), 0, STAGES},
    {"turns_per_death", FIELD(ESTIMATE, per_death[MEASURE_TURNS]), READ | NOT_NEGATIVE, DEATHS,
     "turns_per_death_"},
    {"moves_per_death", FIELD(ESTIMATE, per_death[MEASURE_MOVES]), 0, DEATHS, "moves_per_death_"},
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

static unsigned features_of(const Result *result)
{
    const Plan *plan = result->plan;
    return (plan->game->win ? WINS : 0) |
           (plan->game->starts_full || plan->board_count ? BOARDS : 0) |
           (game_is_survived(plan->game) ? DEATHS : 0) | (plan->has_stages ? STAGES : 0) |
           (result->explained ? EXPLAIN : 0) | (plan->lifetime_budget ? LIFETIMES : 0);
}

static void set_means(Summary *row, const Result *result)
{
    for (Measure measure = 0; measure < MEASURES; measure++) {
        bool known = rules_have_measure(&result->combination->rules, measure);
        row->mean[measure] = known ? result_mean(result, measure) : UNKNOWN_ESTIMATE;
        row->sd[measure] = known ? estimate_sd(result->tally, measure) : NAN;
        if (result->plan->game->measure[measure].lifetime)
            row->per_death[measure] = result_per_death(result, measure);
    }
}

/* A mean that the cap has cut short is not known to any precision. */
static const char *stop_of(const Result *result)
{
    const char *stop = result->stopped_by ? result->stopped_by
                       : result->precise  ? "precision"
                                          : "games";
    return strcmp(stop, "precision") == 0 && result_meets_cap(result) ? "cap" : stop;
}

static double series_ratio(const Tally *tally, Series above, Series below)
{
    return (double)tally_total(tally, above, INFINITY) /
           (double)tally_total(tally, below, INFINITY);
}

void summary_write(Row *row, const Result *result)
{
    const Tally *tally = result->tally;
    uint32_t floor = plan_turns_floor(result->plan, &result->combination->rules);
    size_t boards = result->plan->board_count;
    Summary summary = {
        .games = (double)tally->sum[SUM_GAMES],
        .censored = (double)tally->sum[SUM_CENSORED],
        .forfeits = (double)tally->sum[SUM_FORFEITS],
        .stopped_by = stop_of(result),
        .lifetime = result->lifetime ? result->lifetime->turns : UNKNOWN_ESTIMATE,
        .lifetime_by = result->lifetime ? lifetime_kind_names[result->lifetime->kind] : "",
        .floor = floor < UINT32_MAX ? (double)floor : NAN,
        .min = estimate_percentile(tally, 0),
        .p10 = estimate_percentile(tally, 10),
        .median = estimate_percentile(tally, 50),
        .p90 = estimate_percentile(tally, 90),
        .max = estimate_percentile(tally, 100),
        .cleared = result_cleared(result),
        .boards = boards ? (double)boards : NAN,
        .interval_about = estimate_is_about_boards(tally) ? "these boards" : "boards at large",
        .fullness = series_ratio(tally, BY_SPAN_OCCUPIED, BY_SPAN_CELLS),
        .legal_moves = series_ratio(tally, BY_SPAN_LEGAL_MOVES, BY_SPAN_TURNS),
        .spawn_clear_share = series_ratio(tally, BY_SPAN_SPAWN_CLEARS, BY_SPAN_CLEARS),
    };
    set_means(&summary, result);
    key_write(row, result->combination, result->seed, result->plan->varies);
    columns_write(row, columns, &summary, features_of(result));
}

static void check_row(Csv *csv, const Summary *row)
{
    const char *by = row->lifetime_by;
    Estimate lifetime = row->lifetime;
    if (row->censored > row->games - row->forfeits)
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
    if (!csv_has(csv, "turns_mean"))
        csv_fail(csv, "the header has no column turns_mean; give the file that -o named in sweep, "
                      "compare, tune or suite, not a survival, explain or per-game file");
    results->ranked = csv_has(csv, "on_target");
    Summary row = {.ns_per_move = NAN};
    while (csv_next(csv) && key_read(results, csv, &row.key)) {
        columns_read(csv, columns, &row, &results->strings);
        columns_read(csv, target_row_columns, &row.target, &results->strings);
        row.left_out = isnan(row.mean[MEASURE_TURNS].value) ? row.forfeits : 0;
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
