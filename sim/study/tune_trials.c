#include "sim/study/tune_trials.h"

#include <stdlib.h>

#include "engine/memory.h"

void trials_add_result(TrialLog *log, Tally *tally)
{
    log->results = memory_grow(log->results, &log->room, log->count + 1, sizeof *tally);
    log->results[log->count++] = *tally;
    *tally = (Tally){0};
}

static bool on_block(Run *run, const Block *block, Error *error)
{
    (void)error;
    tally_merge(&((TrialLog *)run->context)->under_way, &block->tally);
    return true;
}

static bool on_job(Run *run, bool precise, Error *error)
{
    (void)precise, (void)error;
    TrialLog *log = run->context;
    trials_add_result(log, &log->under_way);
    return true;
}

/* Plays those of the jobs whose results are not at hand. */
static bool play_rest(TrialLog *log, const Plan *plan, const Job *jobs, size_t count, Error *error)
{
    Run run = {plan,
               jobs,
               count,
               .on_block = on_block,
               .on_job = on_job,
               .pause = log->pause,
               .context = log,
               .job = log->count - log->used};
    if (run.job >= count)
        return true;
    if (log->under_way.sum[SUM_GAMES] >= jobs[run.job].count)
        return FAIL(error, "the saved games are not those of this run");
    tally_merge(&run.tally, &log->under_way);
    bool ok = runner_run(&run, error);
    tally_free(&run.tally);
    return ok;
}

bool trials_play(TrialLog *log, const Plan *plan, Trial *const *trials, size_t count, Error *error)
{
    Job *jobs = memory_new(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        uint64_t games = trial_games(trials[i]);
        jobs[i] = (Job){&trials[i]->combination, trials[i]->seed, games, 1,
                        .count = trials[i]->wanted - games};
    }
    bool ok = play_rest(log, plan, jobs, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        const Tally *result = &log->results[log->used++];
        tally_merge(&trials[i]->tally, result);
        log->moves += (uint64_t)result->sum[SUM_OF + MEASURE_MOVES];
        ok = result->sum[SUM_GAMES] == jobs[i].count ||
             FAIL(error, "the saved games are not those of this run");
    }
    free(jobs);
    return ok;
}

void trials_free(TrialLog *log)
{
    for (size_t i = 0; i < log->count; i++)
        tally_free(&log->results[i]);
    free(log->results);
    tally_free(&log->under_way);
}
