#include "sim/results/compare_record.h"

#include "engine/memory.h"

void compare_record_put_design(Text *bytes, const Design *design)
{
    const Plan *plan = design->plan;
    record_put(bytes, plan->games);
    record_put(bytes, plan->metric);
    record_put(bytes, design->wall_clock);
    for (int rule = 0; rule < STORED_RULES; rule++)
        record_put(bytes, plan->given[rule].count > 0);
    record_put(bytes, design->by);
    record_put(bytes, design->until_decided);
    record_put(bytes, design->judge.relative);
    record_put_real(bytes, design->judge.margin);
    record_put(bytes, design->group_count);
    for (const Group *group = design->groups; group < design->groups + design->group_count;
         group++) {
        record_put(bytes, group->count);
        for (size_t i = 0; i < group->count; i++)
            record_put(bytes, group->combination[i]);
    }
}

void compare_record_get_design(RecordReader *reader, Design *design, Plan *plan)
{
    int rules = 0;
    while (plan->game->params[rules].name)
        rules++;
    *design = (Design){plan, .groups = memory_new(plan->count, sizeof(Group)),
                       .members = memory_new(plan->count, sizeof(size_t))};
    plan->games = (uint64_t)record_get_within(reader, 1, MAX_GAMES);
    plan->metric = (Measure)record_get(reader, MEASURE_LEFT);
    design->wall_clock = record_get(reader, 1);
    for (int rule = 0; rule < STORED_RULES; rule++)
        plan->given[rule].count = record_get(reader, rule < rules);
    design->by = (int)record_get_within(reader, BY_PRESET, rules - 1);
    design->until_decided = record_get(reader, 1);
    design->judge.relative = record_get(reader, 1);
    design->judge.margin = record_get_real(reader);
    design->group_count = record_get(reader, plan->count);
    size_t used = 0;
    for (Group *group = design->groups; group < design->groups + design->group_count; group++) {
        size_t room = plan->count - used < MOST_SIDES ? plan->count - used : MOST_SIDES;
        *group = (Group){&design->members[used], record_get(reader, room)};
        for (size_t i = 0; i < group->count; i++)
            design->members[used++] = record_get(reader, plan->count - 1);
    }
    design_complete(design);
    reader->broken |= design->pair_count == 0;
}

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

/* Adds a number to the sum, unless that would leave `least` to `most`. */
static void add_within(RecordReader *reader, Int128 *sum, Int128 least, Int128 most)
{
    *sum += record_get_within(reader, least - *sum, most - *sum);
}

static void get_paired(RecordReader *reader, Paired *paired)
{
    const Int128 largest_sum = (Int128)1 << 75, largest_product = (Int128)1 << 125;
    add_within(reader, &paired->higher, 0, MAX_GAMES);
    add_within(reader, &paired->ties, 0, MAX_GAMES);
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++)
            add_within(reader, &paired->product[i][j], -largest_product, largest_product);
    for (Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        Int128 before = one->games;
        add_within(reader, &one->games, before, MAX_GAMES);
        for (int i = 0; one->games > before && i < PAIRED_TERMS; i++)
            add_within(reader, &one->sum[i], -largest_sum, largest_sum);
    }
}

void compare_record_put_pairs(Text *bytes, const Comparison *comparison)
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
void compare_record_get_pairs(RecordReader *reader, Comparison *comparison)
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

void compare_record_put_run(Text *bytes, const CompareRun *compare)
{
    const Comparison *comparison = &compare->comparison;
    record_put(bytes, compare->group);
    record_put(bytes, compare->paired);
    record_put(bytes, compare->lifetimes);
    compare_record_put_pairs(bytes, comparison);
    for (size_t side = 0; side < comparison->side_count; side++) {
        record_put_tally(bytes, &comparison->sides[side].tally);
        record_put_seconds(bytes, comparison->sides[side].effort.seconds);
        if (side < compare->lifetimes)
            record_put_lifetime(bytes, &comparison->sides[side].lifetime);
        record_put(bytes, compare->waiting[side]);
        const Outcome *outcomes = compare_outcomes(compare, side);
        for (uint64_t i = 0; i < compare->waiting[side]; i++) {
            record_put(bytes, outcomes[i].end);
            record_put(bytes, outcome_measure(&outcomes[i], compare->design->plan->metric));
        }
    }
}

/* Pairing looks at no more of an outcome than its end and the metric. */
static Outcome get_outcome(RecordReader *reader)
{
    End end = (End)record_get(reader, END_FORFEIT);
    int64_t value = (int64_t)record_get_within(reader, -(INT64_C(1) << 51), INT64_C(1) << 51);
    return (Outcome){.score = value, .turns = (uint32_t)value, .left = (int)value, .end = end};
}

void compare_record_get_run(RecordReader *reader, CompareRun *compare)
{
    const Design *design = compare->design;
    Comparison *comparison = &compare->comparison;
    compare_enter(compare, record_get(reader, design->group_count));
    compare->paired = record_get(reader, design->plan->games);
    compare->lifetimes = record_get(reader, comparison->side_count);
    compare_record_get_pairs(reader, comparison);
    for (size_t side = 0; side < comparison->side_count; side++) {
        record_get_tally(reader, &comparison->sides[side].tally);
        comparison->sides[side].effort.seconds = record_get_seconds(reader);
        if (side < compare->lifetimes)
            comparison->sides[side].lifetime = record_get_lifetime(reader);
        compare->waiting[side] = record_get(reader, compare_round_games(compare));
        for (uint64_t i = 0; i < compare->waiting[side]; i++)
            compare_outcomes(compare, side)[i] = get_outcome(reader);
    }
}
