#include "sim/results/migration.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

#include "sim/base/input.h"
#include "sim/results/columns.h"
#include "sim/results/identity.h"
#include "sim/run/old_spawn.h"
#include "sim/run/opening.h"
#include "sim/run/rule_key.h"
#include "sim/run/rule_text.h"

enum { OLD_RULES = 16, OLD_MEASURES = 4, OLD_SUMS = 13, OLD_SERIES = 13, OLD_VERSION = 2 };

static void skip(RecordStream *reader, uint64_t numbers)
{
    const Int128 largest = (Int128)1 << 126;
    for (; numbers > 0 && !reader->broken; numbers--)
        record_get_within(reader, -largest, largest);
}

/* Five counts, the sums of four measures and their squares. Then entries of these series: deaths,
 * two counts and the four sums by board, and six of --explain. */
static Tally get_tally(RecordStream *reader, const Game *game)
{
    Tally tally = {0};
    record_get_within(reader, OLD_SUMS, OLD_SUMS);
    for (int i = 0; i < OLD_SUMS; i++)
        record_get_sum(reader, &tally, i < 9 ? i : SUM_OF_SQUARES + i - 9);
    for (uint64_t rest = record_get(reader, UINT64_MAX); rest > 0 && !reader->broken; rest--) {
        int old = (int)record_get_within(reader, 1, OLD_SERIES);
        record_get_entry(reader, &tally,
                         (Series)(old < 4   ? old
                                  : old < 8 ? BY_BOARD_SUM + old - 4
                                            : BY_SPAN_TURNS + old - 8));
    }
    if (game->measure[MEASURE_STAGES].title) /* each game was of one board */
        tally.sum[SUM_OF + MEASURE_STAGES] = tally.sum[SUM_OF_SQUARES + MEASURE_STAGES] =
            tally.sum[SUM_GAMES] - tally.sum[SUM_FORFEITS];
    return tally;
}

/* Forfeited games were left out of the sums. They join as games that gained nothing. */
static void count_forfeits(Tally *tally, const Rules *rules)
{
    Int128 count = tally->sum[SUM_FORFEITS];
    Tally one = {0};
    tally_add_game(&one, &(Outcome){.left = rules_cells(rules), .end = END_FORFEIT});
    for (int i = SUM_FORFEITS + 1; i < SUMS; i++)
        tally->sum[i] += count * one.sum[i];
    for (const Entry *entry = one.entry; count > 0 && entry < one.entry + one.slots; entry++)
        if (entry->key)
            tally_add(tally, entry_series(entry), entry_place(entry), count * entry->sum);
    tally_free(&one);
}

/* A capped game was charged the penalty of one that has ended. */
static bool is_outdated(const Tally *tally, const Rules *rules)
{
    int penalty = rule_named(rules->game, "penalty");
    return tally->sum[SUM_CENSORED] > 0 && penalty >= 0 && rules->value[penalty];
}

bool migration_keep_one_spawn(Plan *plan)
{
    bool changed = false;
    for (size_t i = 0; i < plan->count; i++) {
        Rules *rules = &plan->combinations[i].rules;
        const RuleFormulas *before = rules->formulas;
        changed |= before && rules_upgrade_spawn(rules, &(Error){0}) && rules->formulas != before;
    }
    return changed;
}

/* Passes over the stops and pairs of a group, which have the form of a RECORD_PAIRS. */
static Text get_pairs(RecordStream *reader, const Plan *plan, size_t sides)
{
    const char *start = reader->at;
    size_t strata = plan->board_count && plan->games > plan->board_count ? plan->board_count : 1;
    skip(reader, sides);
    for (size_t pair = 0; pair < sides * (sides - 1) / 2; pair++) {
        skip(reader, 15);
        for (size_t i = 0; i < strata && !reader->broken; i++)
            skip(reader, record_get(reader, MAX_GAMES) ? 4 : 0);
    }
    Text record = {0};
    text_add_bytes(&record, start, (size_t)(reader->at - start));
    return record;
}

static void get_result(RecordStream *reader, JournalFile *file, Plan *plan, size_t number)
{
    Rules *rules = &plan->combinations[number].rules;
    bool has_formulas = reader->at < reader->end && !*reader->at && record_get_string(reader);
    const char *formulas = has_formulas ? record_get_string(reader) : NULL;
    rules->game = plan->game;
    reader->broken |= !journal_file_get_rules(reader, rules, formulas, OLD_RULES,
                                              rule_key_fixed_count(plan->game));
    Played played = {.kernel = record_get_string(reader)};
    plan->hashes[number] = record_get(reader, UINT64_MAX);
    played.seconds = record_get_seconds(reader);
    played.state = record_get(reader, 1) ? JOB_PRECISE : JOB_ALL_PLAYED;
    played.tally = get_tally(reader, plan->game);
    reader->broken |= played.tally.sum[SUM_FORFEITS] > MAX_GAMES;
    if (!reader->broken) {
        Plan boardless = {.game = plan->game}; /* The rules have the first board's opening. */
        Deal deal;
        file->unprobed |= opening_is_hard(&boardless, &plan->combinations[number], &deal);
        file->seconds += played.seconds;
        file->outdated |= is_outdated(&played.tally, rules);
        file->lost_forfeits |= played.tally.sum[SUM_FORFEITS] > 0;
        count_forfeits(&played.tally, rules);
        journal_put_games(&file->journal, journal_key(RECORD_GAMES, number), &played);
    }
    Text record = {0};
    if (plan->lifetime_budget) {
        Lifetime lifetime = {0};
        record_io_lifetime(reader, &lifetime);
        if (played.tally.sum[SUM_GAMES] > 0)
            record_io_lifetime(&(RecordStream){.out = &record}, &lifetime);
        journal_put(&file->journal, journal_key(RECORD_LIFETIME, number), &record);
    }
    tally_free(&played.tally);
}

/* A design, and then for each group of two or more its results and pairs. */
static void get_comparisons(RecordStream *reader, JournalFile *file, Plan *plan)
{
    skip(reader, 3);
    for (int rule = 0; rule < OLD_RULES; rule++)
        if (record_get(reader, 1) && !plan->given[rule].count)
            plan->given[rule].count = 1;
    skip(reader, 4);
    size_t groups = record_get(reader, plan->count);
    RecordStream members = *reader;
    for (size_t group = 0; group < groups; group++)
        skip(reader, record_get(reader, MOST_SIDES));
    for (size_t group = 0; group < groups && !reader->broken; group++) {
        size_t sides = record_get(&members, MOST_SIDES);
        for (size_t i = 0; i < sides; i++) {
            size_t number = record_get(&members, plan->count - 1);
            if (sides > 1)
                get_result(reader, file, plan, number);
        }
        Text pairs = sides > 1 ? get_pairs(reader, plan, sides) : (Text){0};
        journal_put(&file->journal, journal_key(RECORD_PAIRS, group), &pairs);
    }
}

static bool get_shard_start(RecordStream *reader, JournalFile *file, Plan *plan)
{
    text_add(&file->games_path, record_get_string(reader));
    plan->game = registry_game(record_get_string(reader));
    file->part.index = record_get(reader, MAX_SHARDS);
    file->part.count = record_get(reader, MAX_SHARDS);
    skip(reader, 2);
    plan->varies = (uint32_t)record_get(reader, UINT32_MAX);
    plan->board_count = record_get(reader, UINT32_MAX);
    skip(reader, 2);
    size_t strategies = (size_t)record_get_within(reader, 1, MAX_COMBINATIONS);
    plan->count = record_get(reader, (size_t)(reader->end - reader->at));
    skip(reader, reader->version > 1);
    reader->broken |= !plan->game || file->part.index >= file->part.count || plan->count == 0 ||
                      plan->count % strategies != 0 ||
                      !identity_read_amounts(file->identity.bytes, plan);
    for (const char *swept; *(swept = record_get_string(reader));)
        if (rule_named(plan->game, swept) >= 0)
            plan->given[rule_named(plan->game, swept)].count = 2;
        else if (strcmp(swept, "rules") == 0)
            plan->preset_count = 2;
    if (reader->broken)
        return false;
    journal_file_get_strategies(reader, plan, strategies);
    plan->combinations = memory_new(plan->count, sizeof *plan->combinations);
    plan->hashes = memory_new(plan->count, sizeof *plan->hashes);
    return true;
}

/* A comparison did not store a side that had no rival. Another of its strategy takes its place. */
static bool fill_in_sides(JournalFile *file, Plan *plan)
{
    size_t strategies = plan->strategies.count;
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->combinations[i].rules.game)
            continue;
        size_t other = i % strategies;
        while (!plan->combinations[other].rules.game)
            if ((other += strategies) >= plan->count)
                return false;
        plan->combinations[i] = plan->combinations[other];
        plan->hashes[i] = plan->hashes[other];
        file->lacks_rules = true;
    }
    return true;
}

static void get_shard(RecordStream *reader, JournalFile *file, const char *kind)
{
    Plan plan = {0};
    if (!get_shard_start(reader, file, &plan))
        return;
    if (strcmp(kind, "suite-shard") == 0) {
        record_get_string(reader);
        record_get_string(reader);
        skip(reader, 2);
    }
    if (strcmp(kind, "compare-shard") == 0)
        get_comparisons(reader, file, &plan);
    else
        for (size_t i = 0; i < plan.count && !reader->broken; i++)
            get_result(reader, file, &plan, i);
    file->log[LOG_GAMES].checksum = record_get(reader, UINT64_MAX);
    file->finished = true;
    reader->broken = reader->broken || !fill_in_sides(file, &plan);
    file->least_one_spawn = !reader->broken && migration_keep_one_spawn(&plan);
    if (!reader->broken)
        journal_file_put_plan(&file->journal, &plan);
    plan.board_count = 0;
    plan_free(&plan);
}

/* Keeps the study's state for migration_resume. A run's own settings, which are fields now, were
 * the last lines of its identity. */
static void get_resume(RecordStream *reader, JournalFile *file)
{
    const char *state = reader->at;
    if (reader->version == 1) {
        skip(reader, 1);
        Tally tally = get_tally(reader, registry_games[0]);
        tally_free(&tally);
        skip(reader, 1);
    }
    file->seconds = record_get_seconds(reader);
    if (reader->version > 1) {
        skip(reader, 2 * record_get(reader, 16));
        state = reader->at;
    }
    text_add_bytes(&file->old_state, state, (size_t)(reader->end - state));
    reader->at = reader->end;
    char *own = strstr(file->identity.bytes, "\n--shard="), *end;
    if (own) {
        file->part.index = strtoull(own + strlen("\n--shard="), &end, 10);
        file->part.count = strtoull(end + (*end == '/'), &end, 10);
        const char *games = strchr(end, '=');
        if (games && strcmp(games, "=none\n") != 0)
            text_printf(&file->games_path, "%.*s", (int)strlen(games) - 2, games + 1);
    }
    own = own ? own : strstr(file->identity.bytes, "\n--save-moves=");
    if (own) {
        file->identity.size = (size_t)(own + 1 - file->identity.bytes);
        own[1] = '\0';
    }
}

bool migration_parse(JournalFile *file, const Text *bytes, const char *name, Error *error)
{
    static const char *const kinds[] = {"resume", "shard", "compare-shard", "suite-shard", NULL};
    char kind[16] = "";
    if (sscanf(text_string(bytes), "tilesim %15s", kind) != 1 || parse_choice(kind, kinds) < 0)
        return journal_file_parse(file, bytes, name, error);
    RecordStream reader;
    if (!record_open(&reader, bytes, kind, OLD_VERSION, name, error))
        return false;
    text_add(&file->identity, record_get_string(&reader));
    text_add(&file->command, record_get_string(&reader));
    if (strcmp(kind, "resume") == 0)
        get_resume(&reader, file);
    else
        get_shard(&reader, file, kind);
    return record_close(&reader, name, error);
}

/* Whether today's runner would have made the same tally, so that it can go on from there. */
static bool is_current(const Tally *tally, const Plan *plan, size_t number)
{
    Deal deal;
    return !tally->sum[SUM_FORFEITS] &&
           !opening_is_hard(plan, &plan->combinations[number], &deal) &&
           !is_outdated(tally, &plan->combinations[number].rules);
}

static bool keep_games(RecordStream *state, Journal *journal, const Plan *plan, size_t number)
{
    Played played = {get_tally(state, plan->game), .kernel = ""};
    played.seconds = record_get_seconds(state);
    bool kept = !state->broken && number < plan->count && is_current(&played.tally, plan, number);
    if (kept)
        journal_put_games(journal, journal_key(RECORD_GAMES, number), &played);
    tally_free(&played.tally);
    return kept;
}

/* The rules for stopping early have changed, so only a group with a fixed number of games is kept.
 */
static void keep_group(RecordStream *state, Journal *journal, const Design *design)
{
    const Plan *plan = design->plan;
    skip(state, 2);
    record_get_string(state);
    size_t number = record_get(state, design->group_count - 1);
    const Group *group = &design->groups[number];
    Text round = {0};
    record_put(&round, record_get(state, plan->games));
    size_t lifetimes = record_get(state, group->count);
    Text pairs = get_pairs(state, plan, group->count);
    bool kept = !design->until_decided && plan->precision == 0;
    for (size_t side = 0; kept && side < group->count; side++) {
        kept = keep_games(state, journal, plan, group->combination[side]);
        if (side < lifetimes)
            record_io_lifetime(state, &(Lifetime){0});
        const char *waiting = state->at;
        skip(state, 2 * record_get(state, MAX_GAMES));
        text_add_bytes(&round, waiting, (size_t)(state->at - waiting));
    }
    journal_put(journal, journal_key(RECORD_PAIRS, number), &pairs);
    journal_put(journal, journal_key(RECORD_ROUND, number), &round);
    if (!kept || state->broken)
        journal_free(journal);
}

/* The CSV of `solve` holds each finished solution exactly. An interrupted one may have its name. */
static void keep_solutions(RecordStream *state, Journal *journal, const char *path)
{
    char *partial = memory_printf("%s.partial", path);
    Solution *solution = memory_new(1, sizeof *solution);
    Outcome *outcome = &solution->outcome;
    Error unused;
    Text text = {0};
    Csv csv;
    input_read_own(partial, CSV_LIMIT_MB, &text, &unused);
    if (text.size == 0)
        input_read_own(path, CSV_LIMIT_MB, &text, &unused);
    csv_open(&csv, &columns_format, &text, path);
    for (uint64_t done = record_get(state, MAX_GAMES); done > 0 && csv_next(&csv); done--) {
        const char *moves = csv_text(&csv, "solution");
        *outcome = (Outcome){.score = strtoll(csv_text(&csv, "score"), NULL, 10),
                             .left = (int)strtol(csv_text(&csv, "left"), NULL, 10)};
        outcome->end = outcome->left ? END_STUCK : END_CLEARED;
        for (char *end; *moves && outcome->moves < MAX_CELLS; moves = end) {
            Spot *move = &solution->moves[outcome->moves++];
            move->row = (int)strtol(moves, &end, 10);
            move->col = (int)strtol(end + (*end == ','), &end, 10);
        }
        solution->proven = *csv_text(&csv, "proven") == '1';
        solution->nodes = strtoull(csv_text(&csv, "nodes"), NULL, 10);
        uint64_t index = strtoull(csv_text(&csv, "index"), NULL, 10);
        if (!csv.failed)
            journal_put_solution(journal, index, solution, &unused);
    }
    csv_close(&csv, &unused);
    free(solution);
    free(partial);
}

void migration_resume(JournalFile *file, const Plan *plan, const Design *design, const char *csv)
{
    const char *bytes = text_string(&file->old_state), *command = file->command.bytes;
    RecordStream state = {bytes, .end = bytes + file->old_state.size};
    if (design)
        keep_group(&state, &file->journal, design);
    else if (strncmp(command, "tilesim solve", 13) == 0)
        keep_solutions(&state, &file->journal, csv);
    else if (strncmp(command, "tilesim sweep", 13) == 0 ||
             strncmp(command, "tilesim suite", 13) == 0)
        keep_games(&state, &file->journal, plan, record_get(&state, plan->count));
    text_free(&file->old_state);
}
