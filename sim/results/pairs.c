#include "sim/results/pairs.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "engine/memory.h"
#include "sim/results/results.h"
#include "sim/run/interned.h"
#include "sim/stats/death_rates.h"

/* What a comparison or its game must have for a column to be written. */
enum { BY_FLAG = 1, DEATHS = 2, BOARDS = 4 };

#define FIELD(type, name) #name, COLUMN_##type, .offset = offsetof(PairRow, name)

static const CsvColumn columns[] = {
    {FIELD(TEXT, metric), READ},
    {FIELD(TEXT, strategy_a), REQUIRED},
    {FIELD(TEXT, strategy_b), REQUIRED},
    {FIELD(ESTIMATE, difference), REQUIRED | UNBOUNDED, .interval = ""},
    {FIELD(REAL, p_value)},
    {FIELD(TEXT, verdict), REQUIRED},
    {FIELD(ESTIMATE, ratio), READ | UNBOUNDED, .interval = "ratio_"},
    {FIELD(TEXT, by), READ, BY_FLAG},
    {FIELD(TEXT, value_a), READ, BY_FLAG},
    {FIELD(TEXT, value_b), READ, BY_FLAG},
    {FIELD(TEXT, statistic), READ},
    {FIELD(REAL, estimate_a), READ | UNBOUNDED},
    {FIELD(REAL, estimate_b), READ | UNBOUNDED},
    {FIELD(REAL, mean_a)},
    {FIELD(REAL, mean_b)},
    {FIELD(ESTIMATE, outlast), .interval = "outlast_"},
    {FIELD(REAL, ties), READ | UNBOUNDED},
    {FIELD(REAL, correlation)},
    {FIELD(ESTIMATE, death_rate_ratio), 0, DEATHS, "death_rate_ratio_"},
    {FIELD(REAL, log_rank_p), 0, DEATHS},
    {FIELD(TEXT, interval_about), 0, BOARDS},
    {FIELD(COUNT, games)},
    {FIELD(COUNT, censored_a), READ},
    {FIELD(COUNT, censored_b), READ},
    {FIELD(COUNT, forfeits_a), READ},
    {FIELD(COUNT, forfeits_b), READ},
    {FIELD(TEXT, stopped_by)},
    {FIELD(REAL, margin), READ | UNBOUNDED},
    {FIELD(REAL, margin_share), READ | UNBOUNDED},
    {FIELD(REAL, tests)},
    {0},
};

/* The rules, with those in which the two sides differ left empty. */
static void write_shared(Row *row, const Plan *plan, const Rules *a, const Rules *b)
{
    static const Preset unnamed = {.name = ""};
    Rules shared = *a;
    uint32_t unknown = plan->varies;
    if (a->preset != b->preset)
        shared.preset = &unnamed;
    const Formula *formulas[MAX_RULES] = {0};
    for (int rule = 0; a->game->params[rule].name; rule++) {
        bool same = rules_formula(a, rule) == rules_formula(b, rule);
        formulas[rule] = same ? rules_formula(a, rule) : NULL;
        unknown |= (uint32_t)(!same || a->value[rule] != b->value[rule]) << rule;
    }
    shared.formulas = a->formulas ? intern_formulas(a->game, formulas) : NULL;
    key_write_rules(row, &shared, unknown);
    row_count(row, "seed", plan->seed);
    row_count(row, "max_turns", plan->max_turns);
}

/* a's turns per death over b's, where each side has such a rate. */
static Estimate ratio_of_lives(const Design *design, const Pair *pair)
{
    const Plan *plan = design->plan;
    if (!plan->game->measure[plan->metric].lifetime)
        return UNKNOWN_ESTIMATE;
    if (pair->contrast.statistic == STATISTIC_MEAN)
        return pair->contrast.ratio;
    Result sides[] = {side_result(pair->a, plan), side_result(pair->b, plan)};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (isnan(result_per_death(&sides[i], plan->metric).value) ||
            (result_meets_cap(&sides[i]) && !sides[i].tally->sum[SUM_CENSORED]))
            return UNKNOWN_ESTIMATE;
    return death_rates_compare(&pair->moments, &design->judge);
}

PairRow pairs_row(const Design *design, const Pair *pair, Text *values)
{
    static const char *const verdicts[] = {"undecided", "a", "b", "equivalent"};
    static const char *const statistics[] = {"mean", "capped", "lifetime"};
    const Judge *judge = &design->judge;
    const Contrast *contrast = &pair->contrast;
    const Moments *paired = &pair->moments;
    Estimate lives = ratio_of_lives(design, pair);
    design_add_value(design, pair->a->combination, values);
    text_add_bytes(values, "", 1);
    size_t second = values->size;
    design_add_value(design, pair->b->combination, values);
    return (PairRow){
        .metric = plan_metrics[design->plan->metric],
        .strategy_a = pair->a->combination->spec->label,
        .strategy_b = pair->b->combination->spec->label,
        .difference = contrast->difference,
        .p_value = contrast->p_value,
        .verdict = verdicts[contrast->verdict],
        .ratio = contrast->ratio,
        .by = design->by == BY_STRATEGY ? "" : design_flag(design),
        .value_a = values->bytes,
        .value_b = values->bytes + second,
        .statistic = statistics[contrast->statistic],
        .estimate_a = contrast->a,
        .estimate_b = contrast->b,
        .mean_a = paired->total[VALUE_A] / paired->games,
        .mean_b = paired->total[VALUE_B] / paired->games,
        .outlast = contrast->outlast,
        .ties = paired->ties / paired->games,
        .correlation = contrast->correlation,
        .death_rate_ratio = {1 / lives.value, 1 / lives.high, lives.low > 0 ? 1 / lives.low : NAN},
        .log_rank_p = pair->log_rank,
        .interval_about = design->about_boards ? "these boards" : "boards at large",
        .games = (double)pair->games,
        .censored_a = paired->games - paired->total[ENDED_A],
        .censored_b = paired->games - paired->total[ENDED_B],
        .forfeits_a = (double)side_forfeits(pair->a),
        .forfeits_b = (double)side_forfeits(pair->b),
        .stopped_by = stop_names[pair->stop],
        .margin = judge->margin > 0 && !judge->relative ? judge->margin : NAN,
        .margin_share = judge->relative ? judge->margin : NAN,
        .tests = judge->tests,
    };
}

static void write_pair(Row *row, const Design *design, const Pair *pair)
{
    const Game *game = design->plan->game;
    Text names = {0};
    PairRow values = pairs_row(design, pair, &names);
    write_shared(row, design->plan, &pair->a->combination->rules, &pair->b->combination->rules);
    columns_write(row, columns, &values,
                  (design->by != BY_STRATEGY ? BY_FLAG : 0) | (game->starts_full ? BOARDS : 0) |
                      (game_is_survived(game) ? DEATHS : 0));
    row_end(row);
    text_free(&names);
}

void pairs_write_header(Text *text, const Design *design)
{
    Side side = {.combination = design->plan->combinations};
    write_pair(&(Row){text, .header = true}, design, &(Pair){.a = &side, .b = &side});
}

void pairs_write(Text *text, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->pair_count; i++)
        write_pair(&(Row){.text = text}, comparison->design, &comparison->pairs[i]);
}

bool pairs_recognise(Csv *csv)
{
    return csv_has(csv, "strategy_a");
}

static const char *read_shared(Results *results, Csv *csv, const char *name)
{
    return strings_keep(&results->strings, csv_text(csv, name));
}

void pairs_read(Results *results, Csv *csv)
{
    while (csv_next(csv)) {
        key_read_game(results, csv);
        results_check_room(csv, results->pair_count);
        if (csv->failed)
            return;
        PairRow row = {.preset = read_shared(results, csv, "rules")};
        row.formulas = read_shared(results, csv, "formulas");
        row.seed = read_shared(results, csv, "seed");
        row.max_turns = csv_number(csv, "max_turns");
        for (int rule = 0; results->game->params[rule].name; rule++)
            row.rule[rule] = key_read_rule_text(results, csv, rule);
        columns_read(csv, columns, &row, &results->strings);
        for (Measure measure = 0; plan_metrics[measure]; measure++)
            if (strcasecmp(row.metric, plan_metrics[measure]) == 0)
                results->compared = measure;
        results->pair =
            memory_grow(results->pair, &results->pair_room, results->pair_count + 1, sizeof row);
        results->pair[results->pair_count++] = row;
    }
    if (results->pair_count == 0)
        csv_fail(csv, "there is no row below the header");
}
