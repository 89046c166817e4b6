#include "sim/study/tune_sample.h"

#include <stdlib.h>

#include "engine/memory.h"

/* Games that all reached the cap say enough. Otherwise a figure of --each, which is drawn with its
 * interval, gets more games while that reaches below half of it. */
static bool wants_more(const Search *search, const Sample *sample)
{
    const Trial *trial = sample->trial;
    uint64_t games = trial_games(trial);
    Estimate figure = search_estimate(search, trial);
    bool vague = search->levers.each && games < FAIR_GAMES && !(figure.low >= figure.value / 2);
    return 2 * trial_moves(trial) <= sample->moves ||
           (trial->tally.sum[SUM_CENSORED] < games && (games < FEW_GAMES || vague));
}

bool search_sample(Search *search, const Sample *samples, size_t count, Error *error)
{
    double times = search->follow_to_cap ? INFINITY : search->levers.each ? SAMPLE_CAP : RACE_CAP;
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        trial_restart(sample->trial, sample->trial->seed,
                      search_cap(search, &search->target, times));
        round_ask(&search->round, sample->trial,
                  search_at_most_all(search, search->levers.each ? 2 * GAMES_TOGETHER : FEW_GAMES));
    }
    search->round.doing = "measuring";
    while (search->round.count > 0) {
        if (!round_play(&search->round, error))
            return false;
        for (const Sample *sample = samples; sample < samples + count; sample++)
            if (wants_more(search, sample))
                round_ask(&search->round, sample->trial,
                          search_at_most_all(search, 2 * trial_games(sample->trial)));
    }
    return true;
}

static double strength(const Search *search, const Tally *tally)
{
    if (search->target.kind == TARGET_CLEARED)
        return estimate_cleared(tally).value;
    bool stages = search->target.kind == TARGET_STAGES;
    return estimate_mean(tally, stages ? MEASURE_STAGES : search->plan->game->skill).value;
}

bool search_measure_skill(Search *search, const Shortlist *list, double share, Error *error)
{
    Sample *samples = memory_new(list->count, sizeof *samples);
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        one->stronger.combination = one->player.combination;
        one->stronger.combination.spec = search->stronger;
        one->stronger.seed = one->player.seed;
        samples[i] = (Sample){&one->stronger, share * trial_moves(&one->player)};
    }
    bool ok = search_sample(search, samples, list->count, error);
    for (size_t i = 0; ok && i < list->count; i++) {
        Candidate *one = list->item[i];
        one->skill = strength(search, &one->stronger.tally) / strength(search, &one->player.tally);
    }
    free(samples);
    return ok;
}
