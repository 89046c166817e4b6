#include "sim/results/journal_file.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/external/boards/board.h"
#include "sim/results/identity.h"
#include "sim/run/interned.h"
#include "sim/run/rule_file.h"
#include "sim/run/rule_text.h"

enum { JOURNAL_VERSION = 1 };

void journal_file_free(JournalFile *file)
{
    Text *texts[] = {&file->identity, &file->command, &file->games_path, &file->log_columns,
                     &file->old_state};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    journal_free(&file->journal);
    *file = (JournalFile){0};
}

static void io_header(RecordStream *io, JournalFile *file)
{
    Text *texts[] = {&file->identity, &file->command, &file->games_path, &file->log_columns};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (io->out)
            record_put_string(io->out, text_string(texts[i]));
        else
            text_add(texts[i], record_get_string(io));
    file->scripts = record_io(io, file->scripts, UINT64_MAX);
    file->part.index = record_io(io, file->part.index, MAX_SHARDS);
    file->part.count = record_io(io, file->part.count, MAX_SHARDS);
    file->finished = record_io(io, file->finished, file->part.index < file->part.count);
    file->least_one_spawn = record_io(io, file->least_one_spawn, 1);
    file->seconds = 1e-9 * (double)record_io(io, (uint64_t)(1e9 * file->seconds), UINT64_MAX);
    for (int i = 0; i < LOGS; i++) {
        file->log[i].size = record_io(io, file->log[i].size, INT64_MAX);
        file->log[i].checksum = record_io(io, file->log[i].checksum, UINT64_MAX);
    }
}

void journal_file_write(Text *bytes, JournalFile *file)
{
    const Journal *journal = &file->journal;
    record_begin(bytes, "journal", JOURNAL_VERSION);
    io_header(&(RecordStream){.out = bytes}, file);
    for (size_t i = 0; i < journal->keys.count; i++) {
        record_put(bytes, journal_key_at(journal, i));
        record_put(bytes, journal->records[i].size);
        text_add_bytes(bytes, text_string(&journal->records[i]), journal->records[i].size);
    }
    record_end(bytes);
}

bool journal_file_parse(JournalFile *file, const Text *bytes, const char *name, Error *error)
{
    RecordStream reader;
    if (!record_open(&reader, bytes, "journal", JOURNAL_VERSION, name, error))
        return false;
    io_header(&reader, file);
    while (reader.at < reader.end && !reader.broken) {
        uint64_t key = record_get(&reader, UINT64_MAX);
        size_t size = record_get(&reader, UINT32_MAX);
        if ((reader.broken |= size > (size_t)(reader.end - reader.at)))
            break;
        Text record = {0};
        text_add_bytes(&record, reader.at, size);
        journal_put(&file->journal, key, &record);
        reader.at += size;
    }
    return record_close(&reader, name, error);
}

bool journal_file_check_run(const JournalFile *found, const JournalFile *wanted, Error *error)
{
    if (!identity_check(text_string(&found->identity), text_string(&wanted->identity), error))
        return false;
    if (found->scripts && wanted->scripts && found->scripts != wanted->scripts)
        return FAIL(error, "a script that --bot names has changed");
    return found->least_one_spawn == wanted->least_one_spawn ||
           FAIL(error, "tilesim 1.1 began one of them, and played --spawn as max(1, ...); play all "
                       "shards with one release");
}

static int rule_count(const Game *game)
{
    int count = 0;
    while (game->params[count].name)
        count++;
    return count;
}

void journal_file_put_plan(Journal *journal, const Plan *plan)
{
    Text record = {0};
    int rules = rule_count(plan->game);
    const uint64_t numbers[] = {(uint64_t)rules,    plan->varies,           plan->board_count,
                                plan->preset_count, plan->strategies.count, plan->count};
    record_put_string(&record, plan->game->name);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        record_put(&record, numbers[i]);
    for (int rule = 0; rule < rules; rule++)
        record_put(&record, plan->given[rule].count);
    for (size_t i = 0; i < plan->strategies.count; i++)
        record_put_string(&record, plan->strategies.item[i].label);
    for (size_t i = 0; i < plan->count; i++) {
        const Rules *own = &plan->combinations[i].rules;
        record_put(&record, plan->hashes[i]);
        if (i % plan->strategies.count > 0)
            continue;
        record_put(&record, own->formulas != NULL);
        if (own->formulas)
            record_put_string(&record, own->formulas->text);
        record_put_string(&record, own->preset->name);
        for (int rule = 0; rule < rules; rule++)
            record_put(&record, own->value[rule]);
    }
    journal_put(journal, journal_key(RECORD_PLAN, 0), &record);
}

bool journal_file_get_rules(RecordStream *reader, Rules *rules, const char *formulas, int stored,
                            int count)
{
    Error unused;
    const Game *game = rules->game;
    *rules = rules_from_preset(game, game->presets);
    if (formulas)
        rules->formulas = intern_formulas(game, (const Formula *[MAX_RULES]){0});
    rules->preset = rule_file_stored_preset(game, record_get_string(reader));
    if (rules->preset && rule_file_names(rules->preset->name))
        input_protect(rules->preset->name);
    bool ok = rules->preset && (!formulas || rules_read_formulas(rules, formulas, &unused));
    for (int rule = 0; rule < stored; rule++) {
        int value = (int)record_get(reader, INT32_MAX);
        if (rule >= count)
            continue;
        rules->value[rule] = value;
        ok = ok && (param_accepts(&game->params[rule], value) ||
                    (value == 0 && rules_formula(rules, rule)));
    }
    return ok && game->complete(rules->value, &unused);
}

static Strategy stand_in = {.name = "absent", .data = &stand_in};

void journal_file_get_strategies(RecordStream *reader, Plan *plan, size_t count)
{
    plan->strategies = (StrategyList){memory_new(count, sizeof(StrategySpec)), .count = count};
    for (StrategySpec *spec = plan->strategies.item; spec < plan->strategies.item + count; spec++) {
        const char *label = record_get_string(reader), *dots = strstr(label, "..");
        StrategyList own = {0};
        /* A label has no range, but it may have a path. */
        bool built_in = (!dots || dots[2] == '/') &&
                        plan_parse_strategies(plan, &own, label, &(Error){0}) && own.count == 1;
        *spec = built_in ? own.item[--own.count] : (StrategySpec){.strategy = &stand_in};
        free((void *)spec->label);
        spec->label = memory_printf("%s", label);
        strategy_list_free(&own);
    }
}

static void get_combinations(RecordStream *reader, Plan *plan, int rules)
{
    Error unused;
    Combination combination = {.rules.game = plan->game, .max_turns = plan->max_turns};
    plan->combinations = memory_new(plan->count, sizeof *plan->combinations);
    plan->hashes = memory_new(plan->count, sizeof *plan->hashes);
    for (size_t i = 0; i < plan->count && !reader->broken; i++) {
        plan->hashes[i] = record_get(reader, UINT64_MAX);
        combination.spec = &plan->strategies.item[i % plan->strategies.count];
        if (combination.spec == plan->strategies.item) {
            const char *formulas = record_get(reader, 1) ? record_get_string(reader) : NULL;
            reader->broken |=
                !journal_file_get_rules(reader, &combination.rules, formulas, rules, rules) ||
                !(combination.kernel = registry_kernel(&combination.rules, NULL, &unused));
        }
        plan->combinations[i] = combination;
        plan->has_stages |= !reader->broken && rules_have_stages(&combination.rules);
    }
}

bool journal_file_get_plan(const JournalFile *file, Plan *plan, Error *error)
{
    RecordStream reader;
    journal_get(&file->journal, journal_key(RECORD_PLAN, 0), &reader);
    const Game *game = registry_game(record_get_string(&reader));
    *plan = plan_new(game ? game : registry_games[0]);
    int rules = (int)record_get(&reader, MAX_RULES);
    if (rules > rule_count(plan->game))
        return FAIL(error, "the shards have rules that this tilesim does not know");
    plan->varies = (uint32_t)record_get(&reader, UINT32_MAX);
    plan->board_count = record_get(&reader, MAX_BOARDS);
    plan->boards = memory_new(plan->board_count, sizeof *plan->boards);
    plan->preset_count = record_get(&reader, MAX_COMBINATIONS);
    size_t strategies = (size_t)record_get_within(&reader, 1, MAX_COMBINATIONS);
    plan->count = (size_t)record_get_within(&reader, 1, MAX_COMBINATIONS);
    /* Each combination takes a byte at least, which bounds what a short file can ask for. */
    reader.broken |= !game || rules < RULE_OWN || plan->count % strategies != 0 ||
                     plan->count > (size_t)(reader.end - reader.at) ||
                     !identity_read_amounts(text_string(&file->identity), plan);
    if (reader.broken)
        return journal_end_read(&reader, error);
    for (int rule = 0; rule < rules; rule++)
        plan->given[rule].count = record_get(&reader, MAX_COMBINATIONS);
    journal_file_get_strategies(&reader, plan, strategies);
    get_combinations(&reader, plan, rules);
    return journal_end_read(&reader, error);
}

static void keep(Strategy *strategy)
{
    (void)strategy;
}

bool journal_file_expand_plan(const JournalFile *file, Plan *plan, Error *error)
{
    Plan stored;
    bool ok = journal_file_get_plan(file, &stored, error);
    strategy_list_free(&plan->strategies);
    plan->strategies = stored.strategies;
    stored.strategies = (StrategyList){0};
    plan->external = memory_new(1, sizeof *plan->external);
    plan->external[plan->external_count++] = (ExternalStrategy){&stand_in, keep, NULL};
    ok = ok && (stored.game == plan->game || FAIL(error, "the shards are of another game")) &&
         plan_expand(plan, error);
    for (size_t i = 0; ok && i < plan->count && i < stored.count; i++)
        if (plan->combinations[i].spec->strategy == &stand_in)
            plan->hashes[i] = stored.hashes[i];
    plan_free(&stored);
    return ok;
}
