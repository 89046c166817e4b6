#include "sim/study/compare_record.h"

#include "engine/memory.h"

static void io_paired(RecordStream *io, Paired *paired)
{
    const Int128 largest_sum = (Int128)1 << 75, largest_product = (Int128)1 << 125;
    record_io_sum(io, &paired->higher, 0, MAX_GAMES);
    record_io_sum(io, &paired->ties, 0, MAX_GAMES);
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++)
            record_io_sum(io, &paired->product[i][j], -largest_product, largest_product);
    for (Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        Int128 before = io->out ? 0 : one->games;
        record_io_sum(io, &one->games, before, MAX_GAMES);
        for (int i = 0; one->games > before && i < PAIRED_TERMS; i++)
            record_io_sum(io, &one->sum[i], -largest_sum, largest_sum);
    }
}

/* A shard that had no part in the group says nothing of how it stopped. */
static void io_pairs(RecordStream *io, Comparison *comparison)
{
    for (size_t i = 0; i < comparison->side_count; i++) {
        Stop stop = (Stop)record_io(io, comparison->sides[i].stop, STOPS - 1);
        if (stop)
            comparison->sides[i].stop = stop;
    }
    for (Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        uint64_t games = record_io(io, pair->games, MAX_GAMES);
        Stop stop = (Stop)record_io(io, pair->stop, STOPS - 1);
        double log_rank = pair->log_rank;
        record_io_real(io, &log_rank);
        if (games > 0)
            pair->games = games, pair->stop = stop, pair->log_rank = log_rank;
        io_paired(io, &pair->paired);
    }
}

static void io_unseen(RecordStream *io, Comparison *comparison)
{
    for (size_t i = 0; i < 2 * comparison->pair_count; i++) {
        Unseen *unseen = &comparison->pairs[i / 2].unseen[i % 2];
        double *reals[] = {&unseen->up.size, &unseen->up.share, &unseen->down.size,
                           &unseen->down.share, &unseen->skewness};
        for (size_t j = 0; j < COUNT_OF(reals); j++)
            record_io_real(io, reals[j]);
        unseen->past_cap = record_io(io, unseen->past_cap, 1);
    }
}

static uint64_t side_key(const Comparison *comparison, const Side *side)
{
    const Combination *first = comparison->design->plan->combinations;
    return journal_key(RECORD_GAMES, (uint64_t)(side->combination - first));
}

void compare_record_put(Journal *journal, size_t group, Comparison *comparison, const Round *round)
{
    Text pairs = {0}, waiting = {0}, unseen = {0};
    if (round)
        record_put(&waiting, round->first);
    for (size_t i = 0; i < comparison->side_count; i++) {
        const Side *side = &comparison->sides[i];
        journal_put_games(
            journal, side_key(comparison, side),
            &(Played){side->tally, side->effort.seconds, .kernel = side->effort.kernel});
        if (round)
            record_put(&waiting, round->waiting[i]);
        for (uint64_t game = 0; round && game < round->waiting[i]; game++) {
            const Outcome *outcome = &round_outcomes(round, i)[game];
            record_put(&waiting, outcome->end);
            record_put(&waiting, outcome_measure(outcome, comparison->design->plan->metric));
        }
    }
    io_pairs(&(RecordStream){.out = &pairs}, comparison);
    if (comparison->design->until_decided)
        io_unseen(&(RecordStream){.out = &unseen}, comparison);
    journal_put(journal, journal_key(RECORD_UNSEEN, group), &unseen);
    journal_put(journal, journal_key(RECORD_PAIRS, group), &pairs);
    journal_put(journal, journal_key(RECORD_ROUND, group), &waiting);
}

/* Pairing looks at no more of an outcome than its end and the metric. */
static Outcome get_outcome(RecordStream *reader)
{
    End end = (End)record_get(reader, END_FORFEIT);
    int64_t value = (int64_t)record_get_within(reader, -(INT64_C(1) << 51), INT64_C(1) << 51);
    return (Outcome){(uint64_t)value, value, (uint32_t)value, (int)value, end, (uint32_t)value};
}

bool compare_record_get(Journal *journal, size_t group, Comparison *comparison, Round *round,
                        Error *error)
{
    RecordStream pairs, waiting, unseen;
    if (!journal_get(journal, journal_key(RECORD_PAIRS, group), &pairs))
        return true;
    while (pairs.at < pairs.end && !pairs.broken)
        io_pairs(&pairs, comparison);
    if (journal_get(journal, journal_key(RECORD_UNSEEN, group), &unseen))
        io_unseen(&unseen, comparison);
    bool under_way = journal_get(journal, journal_key(RECORD_ROUND, group), &waiting);
    round->first = under_way ? record_get(&waiting, comparison->design->plan->games) : 0;
    for (size_t i = 0; i < comparison->side_count; i++) {
        Side *side = &comparison->sides[i];
        Played played;
        bool ok = journal_get_games(journal, side_key(comparison, side), &played, error);
        side->tally = played.tally;
        side->effort.seconds = played.seconds;
        side->effort.kernel = played.kernel ? played.kernel : side->effort.kernel;
        if (!ok)
            return false;
        round->waiting[i] = under_way ? record_get(&waiting, round->room) : 0;
        for (uint64_t game = 0; game < round->waiting[i]; game++)
            round_outcomes(round, i)[game] = get_outcome(&waiting);
    }
    return journal_end_read(&pairs, error) && journal_end_read(&waiting, error) &&
           journal_end_read(&unseen, error);
}
