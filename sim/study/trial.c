#include "sim/study/trial.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/base/number.h"

void trial_restart(Trial *trial, uint64_t seed, uint32_t max_turns)
{
    tally_free(&trial->tally);
    trial->seed = seed;
    trial->combination.max_turns = max_turns;
}

void round_ask(TrialRound *round, Trial *trial, uint64_t games)
{
    uint64_t played = trial_games(trial);
    size_t at = round->count;
    if (games <= played)
        return;
    round->trials = memory_grow((void *)round->trials, &round->trial_room, at + 1, sizeof(Trial *));
    round->jobs = memory_grow(round->jobs, &round->job_room, at + 1, sizeof(Job));
    round->trials[round->count++] = trial;
    round->jobs[at] =
        (Job){&trial->combination, trial->seed, played, 1, games - played, .cells = trial->cells};
}

static bool on_job(Run *run, bool precise, Error *error)
{
    (void)precise, (void)error;
    TrialRound *round = run->context;
    tally_merge(&round->trials[run->job]->tally, &run->tally);
    round->moves += (uint64_t)run->tally.sum[SUM_OF + MEASURE_MOVES];
    return true;
}

static double describe(const Run *run, Text *line)
{
    const TrialRound *round = run->context;
    text_printf(line, "%s, %s moves so far", round->doing, number_count((double)round->moves).text);
    return -1;
}

bool round_play(TrialRound *round, Error *error)
{
    Run run = {round->plan,      round->jobs,          round->count,
               .on_job = on_job, .describe = describe, .context = round};
    bool ok = round->count == 0 || journal_play(round->journal, &run, error);
    tally_free(&run.tally);
    round->count = 0;
    return ok;
}

void round_free(TrialRound *round)
{
    free((void *)round->trials);
    free(round->jobs);
}

uint64_t trial_other_seed(const Plan *plan)
{
    /* Short enough to survive a spreadsheet. */
    uint64_t seed = rng_stream(plan->seed, 0, ROLE_FRESH_SEED).state % 1000000000;
    return seed + (seed == plan->seed);
}
