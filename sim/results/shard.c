#include "sim/results/shard.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/results/compare_record.h"
#include "sim/results/identity.h"
#include "sim/results/record.h"
#include "sim/results/suite_record.h"
#include "sim/run/interned.h"
#include "sim/run/rule_file.h"
#include "sim/run/rule_key.h"
#include "sim/run/rule_text.h"

/* Version 2 may hold formulas and lifetimes. A shard with neither is written as version 1. */
enum { SHARD_VERSION = 2 };

#define SWEEP_KIND "shard"
#define COMPARE_KIND "compare-shard"
#define SUITE_KIND "suite-shard"

void shard_write_start(Sink *sink, const ShardStart *start)
{
    const char *kind = start->design ? COMPARE_KIND : start->games.suite ? SUITE_KIND : SWEEP_KIND;
    const Plan *plan = sink->plan;
    const char *swept[MAX_RULES + 3];
    plan_swept(plan, swept);
    Text bytes = {0};
    bool plain = !plan->lifetime_budget && !plan->combinations->rules.formulas;
    record_begin(&bytes, kind, plain ? 1 : SHARD_VERSION);
    record_put_string(&bytes, start->identity.bytes);
    record_put_string(&bytes, start->command.bytes);
    record_put_string(&bytes, sink->games_path ? sink->games_path : "");
    record_put_string(&bytes, plan->game->name);
    const uint64_t numbers[] = {
        start->part.index, start->part.count,   plan->seed,    plan->max_turns,        plan->varies,
        plan->board_count, plan->precision > 0, sink->explain, plan->strategies.count, plan->count};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        record_put(&bytes, numbers[i]);
    if (!plain)
        record_put(&bytes, plan->lifetime_budget);
    for (int i = 0; swept[i]; i++)
        record_put_string(&bytes, swept[i]);
    record_put_string(&bytes, "");
    for (size_t i = 0; i < plan->strategies.count; i++)
        record_put_string(&bytes, plan->strategies.item[i].label);
    if (start->design)
        compare_record_put_design(&bytes, start->design);
    if (start->games.suite)
        suite_record_put_games(&bytes, start->games);
    output_take(&sink->file[FILE_MAIN], &bytes);
}

void shard_write_result(Sink *sink, const Result *result)
{
    const Rules *rules = &result->combination->rules;
    Text bytes = {0};
    if (rules->formulas) { /* marked by an empty string, which no preset is named */
        record_put_string(&bytes, "");
        record_put_string(&bytes, rules->formulas->text);
    }
    record_put_string(&bytes, rules->preset->name);
    for (int rule = 0; rule < STORED_RULES; rule++)
        record_put(&bytes, rules->value[rule]);
    record_put_string(&bytes, result->effort.kernel);
    record_put(&bytes, result->effort.hash);
    record_put_seconds(&bytes, result->effort.seconds);
    record_put(&bytes, result->precise);
    record_put_tally(&bytes, result->tally);
    if (result->lifetime)
        record_put_lifetime(&bytes, result->lifetime);
    output_take(&sink->file[FILE_MAIN], &bytes);
}

void shard_write_comparison(Sink *sink, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->side_count; i++) {
        Result result = side_result(&comparison->sides[i], sink->plan);
        shard_write_result(sink, &result);
    }
    Text bytes = {0};
    compare_record_put_pairs(&bytes, comparison);
    output_take(&sink->file[FILE_MAIN], &bytes);
}

bool shard_finish(Sink *sink, Error *error)
{
    Text bytes = {0};
    record_put(&bytes, checksum_value(&sink->file[FILE_GAMES].written));
    record_end(&bytes, sink->file[FILE_MAIN].written);
    output_take(&sink->file[FILE_MAIN], &bytes);
    return sink_finish(sink, error);
}

/* Reads the start into `own`, with room for its combinations when `first`. */
static void read_start(RecordReader *reader, Shard *shard, Merged *own, bool first)
{
    Plan *plan = &own->plan;
    shard->identity = record_get_string(reader);
    shard->command = record_get_string(reader);
    shard->games_path = record_get_string(reader);
    plan->game = registry_game(record_get_string(reader));
    shard->part.index = record_get(reader, MAX_SHARDS);
    shard->part.count = record_get(reader, MAX_SHARDS);
    plan->seed = record_get(reader, UINT64_MAX);
    plan->max_turns = (uint32_t)record_get(reader, MAX_TURNS);
    plan->varies = (uint32_t)record_get(reader, UINT32_MAX);
    plan->board_count = record_get(reader, UINT32_MAX);
    plan->precision = (double)record_get(reader, 1);
    own->explain = record_get(reader, 1);
    size_t strategies = record_get(reader, MAX_COMBINATIONS);
    /* Each combination takes a byte a rule at least, which bounds what a short file can ask for. */
    plan->count = record_get(reader, (size_t)(reader->end - reader->at) / STORED_RULES);
    plan->lifetime_budget = reader->version > 1 ? record_get(reader, MAX_LIFETIME_BUDGET) : 0;
    reader->broken |= !plan->game || shard->part.index >= shard->part.count || strategies == 0 ||
                      plan->count == 0 || plan->count % strategies != 0;
    for (size_t i = 0; i + 1 < COUNT_OF(own->swept); i++) {
        const char *name = record_get_string(reader);
        if (!*name)
            break;
        own->swept[i] = name;
    }
    if (reader->broken)
        return;
    plan->strategies.count = strategies;
    if (first) {
        plan->strategies.item = memory_new(strategies, sizeof(StrategySpec));
        plan->combinations = memory_new(plan->count, sizeof(Combination));
        own->results = memory_new(plan->count, sizeof(MergedResult));
    }
    for (size_t i = 0; i < strategies; i++) {
        const char *label = record_get_string(reader);
        if (first)
            plan->strategies.item[i].label = label;
    }
}

static Rules read_rules(RecordReader *reader, const Game *game)
{
    Error error;
    Rules rules = {.game = game};
    const char *name = record_get_string(reader);
    if (!*name) {
        rules.formulas = intern_formulas(game, (const Formula *[MAX_RULES]){0});
        reader->broken |= !rules_read_formulas(&rules, record_get_string(reader), &error);
        name = record_get_string(reader);
    }
    rules.preset = rule_file_stored_preset(game, name);
    for (int rule = 0; rule < STORED_RULES; rule++)
        rules.value[rule] = (int)record_get(reader, INT32_MAX);
    for (int rule = 0; game->params[rule].name; rule++)
        if (rule >= rule_key_fixed_count(game))
            rules.value[rule] = (int)game->params[rule].initial;
    reader->broken |= !rules.preset;
    for (int rule = 0; game->params[rule].name; rule++)
        reader->broken |= !param_accepts(&game->params[rule], rules.value[rule]);
    reader->broken = reader->broken || !game->complete(rules.value, &error);
    return rules;
}

static void read_result(RecordReader *reader, Merged *merged, size_t i)
{
    Plan *plan = &merged->plan;
    Combination *combination = &plan->combinations[i];
    MergedResult *sum = &merged->results[i];
    Rules rules = read_rules(reader, plan->game);
    const char *kernel = record_get_string(reader);
    if (!combination->spec) {
        *combination = (Combination){
            rules, NULL, &plan->strategies.item[i % plan->strategies.count], plan->max_turns};
        sum->effort.kernel = kernel;
    }
    sum->effort.hash = record_get(reader, UINT64_MAX);
    sum->effort.seconds += record_get_seconds(reader);
    sum->precise |= record_get(reader, 1);
    Int128 before = sum->tally.sum[SUM_GAMES];
    record_get_tally(reader, &sum->tally);
    Lifetime lifetime = plan->lifetime_budget ? record_get_lifetime(reader) : (Lifetime){0};
    if (sum->tally.sum[SUM_GAMES] > before)
        sum->lifetime = lifetime;
}

static void read_comparisons(RecordReader *reader, Merged *merged, bool first)
{
    Design again = {0}, *design = &merged->design;
    Plan same = merged->plan;
    compare_record_get_design(reader, first ? design : &again, first ? &merged->plan : &same);
    design_free(&again);
    if (first)
        merged->comparisons = memory_new(design->group_count, sizeof(Comparison));
    /* Each pair takes a byte a board at least, which bounds what a short file can ask for. */
    reader->broken |=
        !merged->comparisons ||
        (double)design->pair_count * (design->about_boards ? (double)merged->plan.board_count : 1) >
            (double)(reader->end - reader->at);
    for (size_t number = 0; number < design->group_count && !reader->broken; number++) {
        const Group *group = &design->groups[number];
        if (group->count < 2)
            continue;
        if (first)
            merged->comparisons[number] = comparison_start(design, number);
        for (size_t i = 0; i < group->count && !reader->broken; i++)
            read_result(reader, merged, group->combination[i]);
        compare_record_get_pairs(reader, &merged->comparisons[number]);
    }
}

const Comparison *shard_conclude(Merged *merged, size_t group)
{
    Comparison *comparison = &merged->comparisons[group];
    for (Side *side = comparison->sides; side < comparison->sides + comparison->side_count;
         side++) {
        ptrdiff_t number = side->combination - merged->plan.combinations;
        tally_free(&side->tally);
        side->tally = merged->results[number].tally;
        side->effort = merged->results[number].effort;
        side->lifetime = merged->results[number].lifetime;
        merged->results[number].tally = (Tally){0};
    }
    comparison_conclude(comparison);
    return comparison;
}

static bool starts_with(const Text *bytes, const char *start)
{
    return strncmp(text_string(bytes), start, strlen(start)) == 0;
}

/* Whether the results so far can be those of the suite. */
static bool fits_suite(const Merged *merged)
{
    const Suite *suite = merged->games.suite;
    const Plan *plan = &merged->plan;
    bool fits = plan->game == suite_game(suite) && plan->strategies.count <= MAX_ENTRIES &&
                plan->count == suite->count * plan->strategies.count;
    for (size_t i = 0; i < plan->count; i++)
        fits &= merged->results[i].tally.sum[SUM_GAMES] <= suite->games;
    return fits;
}

bool shard_merge(Merged *merged, const Text *bytes, const char *name, Shard *shard, Error *error)
{
    RecordReader reader;
    bool compared = starts_with(bytes, "tilesim " COMPARE_KIND),
         of_suite = starts_with(bytes, "tilesim " SUITE_KIND);
    const char *kind = compared ? COMPARE_KIND : of_suite ? SUITE_KIND : SWEEP_KIND;
    if (!record_open(&reader, bytes, kind, SHARD_VERSION, name, error))
        return false;
    bool first = !merged->results;
    Merged other = {0};
    read_start(&reader, shard, first ? merged : &other, first);
    if (first)
        merged->first = *shard;
    if (!reader.broken && !identity_check(shard->identity, merged->first.identity, error))
        return FAIL(error, "%s is a shard of another run than the first: %s", name, error->text);
    if (!reader.broken && shard->part.count != merged->first.part.count)
        return FAIL(error,
                    "%s is a shard of another run than the first: one of %" PRIu64
                    ", not of %" PRIu64,
                    name, shard->part.count, merged->first.part.count);
    if (of_suite)
        merged->games = suite_record_get_games(&reader);
    if (compared && !reader.broken)
        read_comparisons(&reader, merged, first);
    for (size_t i = 0; !compared && i < merged->plan.count && !reader.broken; i++)
        read_result(&reader, merged, i);
    reader.broken = reader.broken || (merged->games.suite && !fits_suite(merged));
    shard->games_checksum = record_get(&reader, UINT64_MAX);
    return record_close(&reader, name, error);
}

void shard_free_merged(Merged *merged)
{
    for (size_t i = 0; merged->results && i < merged->plan.count; i++)
        tally_free(&merged->results[i].tally);
    for (size_t i = 0; merged->comparisons && i < merged->design.group_count; i++)
        comparison_free(&merged->comparisons[i]);
    free(merged->comparisons);
    design_free(&merged->design);
    free(merged->plan.strategies.item);
    free(merged->plan.combinations);
    free(merged->results);
}

static bool has_checksum(const char *path, uint64_t expected)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    Checksum checksum = {0};
    char buffer[1 << 16];
    for (size_t got; (got = fread(buffer, 1, sizeof buffer, file)) > 0;)
        checksum_add(&checksum, buffer, got);
    fclose(file);
    return checksum_value(&checksum) == expected;
}

bool shard_check_earlier(const Sink *sink, ShardPart part, const char *identity, bool *finished,
                         Error *error)
{
    Text bytes = {0};
    Merged merged = {0};
    Shard shard;
    bool whole = input_read(sink->path, RECORD_LIMIT_MB, &bytes, error) &&
                 shard_merge(&merged, &bytes, sink->path, &shard, error);
    bool same =
        whole && identity_check(shard.identity, identity, error) &&
        ((shard.part.index == part.index && shard.part.count == part.count) ||
         FAIL(error, "it is shard %" PRIu64 "/%" PRIu64, shard.part.index, shard.part.count));
    *finished =
        same && (!sink->games_path || (strcmp(shard.games_path, sink->games_path) == 0 &&
                                       has_checksum(sink->games_path, shard.games_checksum)));
    shard_free_merged(&merged);
    text_free(&bytes);
    return same || !whole ||
           FAIL(error,
                "cannot resume: %s is a finished shard with other settings: %s. Delete it to "
                "start afresh.",
                sink->path, error->text);
}
