#include "sim/run/journal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/hash.h"
#include "engine/memory.h"
#include "sim/base/clock.h"
#include "sim/run/rule_key.h"

void journal_free(Journal *journal)
{
    for (size_t i = 0; i < journal->keys.count; i++)
        text_free(&journal->records[i]);
    free(journal->records);
    index_free(&journal->keys);
    strings_free(&journal->kernels);
    *journal = (Journal){0};
}

uint64_t journal_job_key(const Job *job)
{
    if (job->key)
        return job->key;
    const Combination *combination = job->combination;
    Text text = {0};
    rule_key_write(&text, &combination->rules, 0);
    text_printf(&text, "\n%s\n%" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                combination->spec->label, combination->max_turns, job->seed, job->first, job->step,
                job->count);
    if (job->cells)
        text_add_bytes(&text, job->cells, (size_t)rules_cells(&combination->rules));
    uint64_t hash = rng_mix(hash_bytes(HASH_START, text.bytes, text.size));
    text_free(&text);
    return journal_key(RECORD_GAMES, hash);
}

static Text *record_of(Journal *journal, uint64_t key)
{
    size_t known = journal->keys.count, number = index_add(&journal->keys, &key, sizeof key);
    journal->records = memory_grow(journal->records, &journal->room, number + 1, sizeof(Text));
    if (number == known)
        journal->records[number] = (Text){0};
    return &journal->records[number];
}

static bool keeps(const Journal *journal)
{
    return journal && !journal->forgets;
}

void journal_put(Journal *journal, uint64_t key, Text *record)
{
    if (keeps(journal)) {
        Text *own = record_of(journal, key), old = *own;
        *own = *record;
        *record = old;
    }
    text_free(record);
}

bool journal_get(const Journal *journal, uint64_t key, RecordStream *reader)
{
    size_t number = journal ? index_find(&journal->keys, &key, sizeof key) : INDEX_NONE;
    const Text *record = number == INDEX_NONE ? &(Text){0} : &journal->records[number];
    *reader = (RecordStream){text_string(record), .end = text_string(record) + record->size};
    return record->size > 0;
}

bool journal_end_read(const RecordStream *reader, Error *error)
{
    return record_close(reader, "the stored work", error);
}

bool journal_may_play(const Journal *journal, Error *error)
{
    return !journal || !journal->complete || FAIL(error, "the shards lack a part of the work");
}

bool journal_is_due(const Journal *journal)
{
    return journal && journal->save && clock_seconds() >= journal->next_save;
}

bool journal_save_if_due(Journal *journal, Error *error)
{
    return !journal_is_due(journal) || journal->save(journal, error);
}

void journal_put_games(Journal *journal, uint64_t key, const Played *played)
{
    if (!keeps(journal) || played->tally.sum[SUM_GAMES] == 0)
        return;
    Text record = {0};
    record_put(&record, played->state);
    record_put_seconds(&record, played->seconds);
    record_put_string(&record, played->kernel);
    record_put_tally(&record, &played->tally);
    journal_put(journal, key, &record);
}

static void add_games(Journal *journal, RecordStream *reader, Played *played)
{
    played->state = (JobState)record_get(reader, JOB_PRECISE);
    played->seconds += record_get_seconds(reader);
    played->kernel = strings_keep(&journal->kernels, record_get_string(reader));
    record_get_tally(reader, &played->tally);
}

bool journal_get_games(Journal *journal, uint64_t key, Played *played, Error *error)
{
    RecordStream reader;
    *played = (Played){0};
    if (journal_get(journal, key, &reader))
        add_games(journal, &reader, played);
    return journal_end_read(&reader, error);
}

static bool join_record(Journal *journal, uint64_t key, const char *bytes, size_t size)
{
    RecordStream reader;
    bool known = journal_get(journal, key, &reader);
    if (!known || key >> 56 != RECORD_GAMES) {
        text_add_bytes(record_of(journal, key), bytes,
                       known && key >> 56 == RECORD_PLAN ? 0 : size);
        return true;
    }
    Played sum = {0};
    add_games(journal, &reader, &sum);
    reader = (RecordStream){bytes, bytes + size, .broken = reader.broken};
    add_games(journal, &reader, &sum);
    journal_put_games(journal, key, &sum);
    tally_free(&sum.tally);
    return !reader.broken;
}

uint64_t journal_key_at(const Journal *journal, size_t number)
{
    uint64_t key;
    memcpy(&key, index_key(&journal->keys, number), sizeof key);
    return key;
}

bool journal_join(Journal *journal, const Journal *other)
{
    for (size_t i = 0; i < other->keys.count; i++)
        if (other->records[i].size > 0 &&
            !join_record(journal, journal_key_at(other, i), other->records[i].bytes,
                         other->records[i].size))
            return false;
    return true;
}

static void put_job(Run *run, JobState state)
{
    const Job *job = &run->jobs[run->job];
    Played played = {run->tally, run->seconds, job->combination->kernel->engine->name, state};
    journal_put_games(run->journal, journal_job_key(job), &played);
}

static bool on_block(Run *run, const Block *block, Error *error)
{
    (void)block;
    JobState state = runner_job_state(run);
    bool due = journal_is_due(run->journal);
    if (state != JOB_UNDER_WAY || due)
        put_job(run, state);
    return !due || run->journal->save(run->journal, error);
}

/* Goes on with the job under way, and with those after it that the journal has nothing of. */
static bool play_missing(Run *run, size_t end, Error *error)
{
    RecordStream unused;
    run->kernel = NULL;
    run->end = run->job + 1;
    while (run->end < end &&
           !journal_get(run->journal, journal_job_key(&run->jobs[run->end]), &unused))
        run->end++;
    if (runner_run(run, error))
        return true;
    if (run->job < end)
        put_job(run, runner_job_state(run));
    return false;
}

static bool play_next(Run *run, size_t end, Error *error)
{
    const Job *job = &run->jobs[run->job];
    Played played;
    bool ok = journal_get_games(run->journal, journal_job_key(job), &played, error);
    run->tally = played.tally;
    run->seconds = played.seconds;
    run->kernel = played.kernel;
    if (!ok)
        return false;
    if (played.tally.sum[SUM_GAMES] > job->count)
        return FAIL(error, "the stored games are not those of this run");
    if (played.state == JOB_PRECISE || runner_job_state(run) != JOB_UNDER_WAY)
        return runner_end_job(
            run, (played.state ? played.state : runner_job_state(run)) == JOB_PRECISE, error);
    return journal_may_play(run->journal, error) && play_missing(run, end, error);
}

bool journal_play(Journal *journal, Run *run, Error *error)
{
    size_t end = run->end ? run->end : run->job_count;
    bool ok = true;
    run->journal = journal;
    run->on_block = keeps(journal) ? on_block : NULL;
    while (ok && run->job < end)
        ok = play_next(run, end, error);
    run->end = 0;
    tally_free(&run->tally);
    return ok;
}

bool journal_put_solution(Journal *journal, uint64_t key, const Solution *solution, Error *error)
{
    const Outcome *outcome = &solution->outcome;
    const Int128 numbers[] = {solution->proven, solution->nodes, outcome->score,
                              outcome->left,    outcome->end,    outcome->moves};
    Text record = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        record_put(&record, numbers[i]);
    for (uint64_t i = 0; i < outcome->moves; i++) {
        record_put(&record, solution->moves[i].row);
        record_put(&record, solution->moves[i].col);
    }
    journal_put(journal, journal_key(RECORD_SOLUTION, key), &record);
    return journal_save_if_due(journal, error);
}

bool journal_get_solution(const Journal *journal, uint64_t key, Solution *solution)
{
    RecordStream reader;
    if (!journal_get(journal, journal_key(RECORD_SOLUTION, key), &reader))
        return false;
    Outcome *outcome = &solution->outcome;
    *outcome = (Outcome){.stages = 1};
    solution->proven = record_get(&reader, 1);
    solution->nodes = record_get(&reader, UINT64_MAX);
    outcome->score = (int64_t)record_get_within(&reader, -(INT64_C(1) << 51), INT64_C(1) << 51);
    outcome->left = (int)record_get(&reader, MAX_CELLS);
    outcome->end = (End)record_get(&reader, END_FORFEIT);
    outcome->moves = outcome->turns = (uint32_t)record_get(&reader, MAX_CELLS);
    for (uint64_t i = 0; i < outcome->moves; i++) {
        solution->moves[i].row = (int)record_get(&reader, MAX_SIDE - 1);
        solution->moves[i].col = (int)record_get(&reader, MAX_SIDE - 1);
    }
    return !reader.broken;
}
