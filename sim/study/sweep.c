#include "sim/study/sweep.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/study/lifetime.h"

static bool stays_whole(const Plan *plan)
{
    return plan->precision > 0 || plan->lifetime_budget > 0;
}

uint64_t shard_owner(const Plan *plan, uint64_t parts, size_t number, uint64_t game)
{
    if (!stays_whole(plan))
        return (number + game) % parts;
    /* Each strategy's rule sets go round in turn, so that no shard gets only the slowest player. */
    size_t strategies = plan->strategies.count, rule_sets = plan->count / strategies;
    return (number % strategies * rule_sets + number / strategies) % parts;
}

/* The part's games of one combination; there may be none. */
static Job shard_job(const Plan *plan, ShardPart part, size_t number)
{
    Job job = {&plan->combinations[number], plan->seed, 0, 1, .count = plan->games};
    uint64_t owner = shard_owner(plan, part.count, number, 0);
    if (stays_whole(plan)) {
        job.count = owner == part.index ? job.count : 0;
        return job;
    }
    job.first = (part.index + part.count - owner) % part.count;
    job.step = part.count;
    job.count = (plan->games + part.count - 1 - job.first) / part.count;
    return job;
}

static bool on_job(Run *run, bool precise, Error *error)
{
    Sweep *sweep = run->context;
    const Job *job = &run->jobs[run->job];
    tally_free(&sweep->tally);
    sweep->tally = run->tally;
    run->tally = (Tally){0};
    sweep->result = (Result){run->plan,
                             job->combination,
                             job->seed,
                             &sweep->tally,
                             precise,
                             run->explain,
                             .effort = effort_of(run->plan, job->combination, run->seconds)};
    if (run->kernel)
        sweep->result.effort.kernel = run->kernel;
    return run->plan->lifetime_budget || sweep->on_result(sweep, &sweep->result, error);
}

void sweep_prepare(Sweep *sweep)
{
    const Plan *plan = sweep->plan;
    Job *jobs = memory_new(plan->count, sizeof *jobs);
    for (size_t i = 0; i < plan->count; i++) {
        jobs[i] = shard_job(plan, sweep->part, i);
        jobs[i].seed = sweep->seeds ? sweep->seeds[i / plan->strategies.count] : plan->seed;
        jobs[i].key = journal_key(RECORD_GAMES, i);
    }
    sweep->run =
        (Run){plan, jobs, plan->count, plan->precision, .on_job = on_job, .context = sweep};
}

bool sweep_lifetime(Journal *journal, const Result *result, Lifetime *lifetime, Error *error)
{
    Plan seeded = *result->plan;
    seeded.seed = result->seed;
    uint64_t key =
        journal_key(RECORD_LIFETIME, (uint64_t)(result->combination - seeded.combinations));
    RecordStream reader;
    if (journal_get(journal, key, &reader)) {
        *lifetime = (Lifetime){0};
        record_io_lifetime(&reader, lifetime);
        return journal_end_read(&reader, error);
    }
    if (!journal_may_play(journal, error) ||
        !lifetime_estimate(&seeded, result->combination, result->tally, lifetime, error))
        return false;
    Text record = {0};
    record_io_lifetime(&(RecordStream){.out = &record}, lifetime);
    journal_put(journal, key, &record);
    return journal_save_if_due(journal, error);
}

/* A lifetime needs all threads, so the runner gets one combination at a time. */
static bool play_with_lifetime(Sweep *sweep, Error *error)
{
    Run *run = &sweep->run;
    uint64_t played = run->games;
    run->end = run->job + 1;
    if (!journal_play(sweep->journal, run, error))
        return false;
    if (sweep->tally.sum[SUM_GAMES] == 0)
        return true; /* It is another shard's. */
    Lifetime lifetime;
    Result result = sweep->result;
    result.lifetime = &lifetime;
    if (!sweep_lifetime(sweep->journal, &result, &lifetime, error))
        return false;
    run->moves += run->games > played ? (uint64_t)lifetime.moves : 0;
    return sweep->on_result(sweep, &result, error);
}

bool sweep_play(Sweep *sweep, Error *error)
{
    Run *run = &sweep->run;
    run->log = sweep->log;
    run->explain = sweep->explain;
    while (run->plan->lifetime_budget && run->job < run->job_count)
        if (!play_with_lifetime(sweep, error))
            return false;
    return journal_play(sweep->journal, run, error);
}

void sweep_free(Sweep *sweep)
{
    tally_free(&sweep->tally);
    free((void *)sweep->run.jobs);
}
