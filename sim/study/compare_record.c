#include "sim/study/compare_record.h"

#include "engine/memory.h"

static void put_paired(Text *bytes, const Paired *paired)
{
    record_put(bytes, paired->higher);
    record_put(bytes, paired->ties);
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++)
            record_put(bytes, paired->product[i][j]);
    for (const Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        record_put(bytes, one->games);
        for (int i = 0; one->games > 0 && i < PAIRED_TERMS; i++)
            record_put(bytes, one->sum[i]);
    }
}

static void get_paired(RecordReader *reader, Paired *paired)
{
    const Int128 largest_sum = (Int128)1 << 75, largest_product = (Int128)1 << 125;
    record_add_within(reader, &paired->higher, 0, MAX_GAMES);
    record_add_within(reader, &paired->ties, 0, MAX_GAMES);
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++)
            record_add_within(reader, &paired->product[i][j], -largest_product, largest_product);
    for (Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        Int128 before = one->games;
        record_add_within(reader, &one->games, before, MAX_GAMES);
        for (int i = 0; one->games > before && i < PAIRED_TERMS; i++)
            record_add_within(reader, &one->sum[i], -largest_sum, largest_sum);
    }
}

static void put_pairs(Text *bytes, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->side_count; i++)
        record_put(bytes, comparison->sides[i].stop);
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        record_put(bytes, pair->games);
        record_put(bytes, pair->stop);
        record_put_real(bytes, pair->log_rank);
        put_paired(bytes, &pair->paired);
    }
}

/* A shard that had no part in the group says nothing of how it stopped. */
static void get_pairs(RecordReader *reader, Comparison *comparison)
{
    for (size_t i = 0; i < comparison->side_count; i++) {
        Stop stop = (Stop)record_get(reader, STOPS - 1);
        if (stop)
            comparison->sides[i].stop = stop;
    }
    for (Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        uint64_t games = record_get(reader, MAX_GAMES);
        Stop stop = (Stop)record_get(reader, STOPS - 1);
        double log_rank = record_get_real(reader);
        if (games > 0)
            pair->games = games, pair->stop = stop, pair->log_rank = log_rank;
        get_paired(reader, &pair->paired);
    }
}

static void put_unseen(Text *bytes, const Unseen *unseen)
{
    const double reals[] = {unseen->up.size, unseen->up.share, unseen->down.size,
                            unseen->down.share, unseen->skewness};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        record_put_real(bytes, reals[i]);
    record_put(bytes, unseen->past_cap);
}

static void get_unseen(RecordReader *reader, Unseen *unseen)
{
    double *reals[] = {&unseen->up.size, &unseen->up.share, &unseen->down.size, &unseen->down.share,
                       &unseen->skewness};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        *reals[i] = record_get_real(reader);
    unseen->past_cap = record_get(reader, 1);
}

static uint64_t side_key(const Comparison *comparison, const Side *side)
{
    const Combination *first = comparison->design->plan->combinations;
    return journal_key(RECORD_GAMES, (uint64_t)(side->combination - first));
}

void compare_record_put(Journal *journal, size_t group, const Comparison *comparison,
                        const Round *round)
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
    put_pairs(&pairs, comparison);
    for (size_t i = 0; comparison->design->until_decided && i < 2 * comparison->pair_count; i++)
        put_unseen(&unseen, &comparison->pairs[i / 2].unseen[i % 2]);
    journal_put(journal, journal_key(RECORD_UNSEEN, group), &unseen);
    journal_put(journal, journal_key(RECORD_PAIRS, group), &pairs);
    journal_put(journal, journal_key(RECORD_ROUND, group), &waiting);
}

/* Pairing looks at no more of an outcome than its end and the metric. */
static Outcome get_outcome(RecordReader *reader)
{
    End end = (End)record_get(reader, END_FORFEIT);
    int64_t value = (int64_t)record_get_within(reader, -(INT64_C(1) << 51), INT64_C(1) << 51);
    return (Outcome){(uint64_t)value, value, (uint32_t)value, (int)value, end, (uint32_t)value};
}

bool compare_record_get(Journal *journal, size_t group, Comparison *comparison, Round *round,
                        Error *error)
{
    RecordReader pairs, waiting, unseen;
    if (!journal_get(journal, journal_key(RECORD_PAIRS, group), &pairs))
        return true;
    while (pairs.at < pairs.end && !pairs.broken)
        get_pairs(&pairs, comparison);
    bool looked = journal_get(journal, journal_key(RECORD_UNSEEN, group), &unseen);
    for (size_t i = 0; looked && i < 2 * comparison->pair_count; i++)
        get_unseen(&unseen, &comparison->pairs[i / 2].unseen[i % 2]);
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
