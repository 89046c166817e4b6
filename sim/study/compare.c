#include "sim/study/compare.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/number.h"

/* The outcomes that wait to be paired, over all sides. The order of --per-game depends on it. */
enum { ROUND_OUTCOMES = 1 << 17 };

uint64_t compare_round_end(const Design *design, size_t sides, uint64_t first)
{
    uint64_t look = looks_next(&design->looks, first), full = first + ROUND_OUTCOMES / sides;
    return look < full ? look : full;
}

static bool is_striped(const Design *design)
{
    return !design->until_decided && design->plan->precision == 0 && !design->plan->lifetime_budget;
}

uint64_t compare_owner(const Design *design, uint64_t parts, size_t group, uint64_t game)
{
    return (group + (is_striped(design) ? game : 0)) % parts;
}

static uint64_t round_end(const CompareRun *compare)
{
    return compare_round_end(compare->design, compare->comparison.side_count, compare->round.first);
}

/* This shard's games of the round, for any side. */
static Job round_job(const CompareRun *compare)
{
    const Design *design = compare->design;
    uint64_t step = is_striped(design) ? compare->part.count : 1;
    uint64_t owner =
        compare_owner(design, compare->part.count, compare->group, compare->round.first);
    uint64_t first = compare->round.first + (compare->part.index + step - owner) % step;
    return (Job){NULL, design->plan->seed, first, step,
                 .count = (round_end(compare) + step - 1 - first) / step};
}

static bool is_ours(const CompareRun *compare)
{
    return is_striped(compare->design) || compare_owner(compare->design, compare->part.count,
                                                        compare->group, 0) == compare->part.index;
}

/* Moves to this group, or to the next that has a pair, as far as the journal has it. */
static bool enter(CompareRun *compare, size_t group, Error *error)
{
    const Design *design = compare->design;
    /* A side is alone when its rivals cannot exist, and the plan has said so. */
    while (group < compare->end_group && design->groups[group].count < 2)
        group++;
    comparison_free(&compare->comparison);
    compare->group = group;
    compare->lifetimes = 0;
    if (group == compare->end_group)
        return true;
    compare->round = (Round){.outcomes = compare->round.outcomes,
                             .room = compare->room / design->groups[group].count};
    compare->comparison = comparison_start(design, group);
    for (size_t i = 0; i < compare->comparison.side_count; i++) {
        Side *side = &compare->comparison.sides[i];
        side->effort = effort_of(design->plan, side->combination, 0);
    }
    if (!compare_record_get(compare->journal, group, &compare->comparison, &compare->round, error))
        return false;
    for (size_t i = 0; i < compare->comparison.side_count; i++)
        if (compare->round.waiting[i] > round_job(compare).count)
            return FAIL(error, "the stored games are not those of this run");
    return true;
}

static bool still_plays(const CompareRun *compare)
{
    for (size_t i = 0; is_ours(compare) && i < compare->comparison.side_count; i++)
        if (!compare->comparison.sides[i].stop)
            return true;
    return false;
}

static bool needs_lifetime(const CompareRun *compare)
{
    return compare->design->plan->lifetime_budget && is_ours(compare) &&
           compare->lifetimes < compare->comparison.side_count;
}

/* Job i is side i's, and has no games if that side has stopped. */
static void set_jobs(CompareRun *compare, Run *run)
{
    Job round = round_job(compare);
    run->job = 0;
    run->job_count = compare->comparison.side_count;
    for (size_t i = 0; i < run->job_count; i++) {
        const Side *side = &compare->comparison.sides[i];
        compare->jobs[i] = (Job){side->combination, round.seed,
                                 round.first + compare->round.waiting[i] * round.step, round.step,
                                 .count = side->stop ? 0 : round.count - compare->round.waiting[i]};
    }
}

/* Hands over the groups that are done, and gives the run its next round, if that is what is due. */
static bool advance(CompareRun *compare, Run *run, Error *error)
{
    while (compare->group < compare->end_group && !still_plays(compare) &&
           !needs_lifetime(compare)) {
        if (compare->part.count == 1)
            comparison_conclude(&compare->comparison);
        if (!compare->on_comparison(compare, &compare->comparison, error) ||
            !enter(compare, compare->group + 1, error))
            return false;
    }
    if (!still_plays(compare))
        return true;
    set_jobs(compare, run);
    return journal_may_play(compare->journal, error);
}

static void put_group(CompareRun *compare)
{
    if (compare->journal && !compare->journal->forgets)
        compare_record_put(compare->journal, compare->group, &compare->comparison,
                           still_plays(compare) ? &compare->round : NULL);
}

static bool on_block(Run *run, const Block *block, Error *error)
{
    CompareRun *compare = run->context;
    Side *side = &compare->comparison.sides[block->job];
    memcpy(round_outcomes(&compare->round, block->job) + compare->round.waiting[block->job],
           block->outcomes, block->count * sizeof(Outcome));
    compare->round.waiting[block->job] += block->count;
    compare->games += block->count;
    tally_merge(&side->tally, &block->tally);
    side->effort.seconds += block->seconds;
    if (!journal_is_due(compare->journal))
        return true;
    put_group(compare);
    return compare->journal->save(compare->journal, error);
}

static bool end_round(Run *run, Error *error)
{
    CompareRun *compare = run->context;
    Comparison *comparison = &compare->comparison;
    Job round = round_job(compare);
    for (Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        const Outcome *a = round_outcomes(&compare->round, (size_t)(pair->a - comparison->sides));
        const Outcome *b = round_outcomes(&compare->round, (size_t)(pair->b - comparison->sides));
        for (uint64_t i = 0, count = pair_plays(pair) ? round.count : 0; i < count; i++)
            paired_add(&pair->paired, round.first + i * round.step, &a[i], &b[i]);
    }
    memset(compare->round.waiting, 0, sizeof compare->round.waiting);
    uint64_t look = looks_next(&compare->design->looks, compare->round.first);
    compare->round.first = round_end(compare);
    if (compare->round.first == look)
        comparison_look(comparison, look);
    if (!still_plays(compare))
        put_group(compare);
    return advance(compare, run, error);
}

static double describe(const Run *run, Text *line)
{
    const CompareRun *compare = run->context;
    const Design *design = compare->design;
    double games = 0, sides = 0;
    for (size_t i = 0; i < compare->comparison.side_count; i++) {
        games += (double)(compare->round.waiting[i] * compare->jobs[i].step);
        sides += !compare->comparison.sides[i].stop;
    }
    games = (double)compare->round.first + floor(games / fmax(1, sides));
    text_printf(line, "comparison %zu of %zu: %s games each",
                compare->group + (compare->group < design->group_count), design->group_count,
                number_count(games).text);
    if (design->looks.first < design->looks.last && design->group_count == 1)
        return -1;
    return ((double)compare->group + games / (double)design->plan->games) /
           (double)design->group_count;
}

/* Lifetimes start threads of their own, so they come between two calls of the runner. */
static bool add_lifetime(CompareRun *compare, Error *error)
{
    Side *side = &compare->comparison.sides[compare->lifetimes++];
    Result result = side_result(side, compare->design->plan);
    return sweep_lifetime(compare->journal, &result, &side->lifetime, error);
}

static bool play_groups(CompareRun *compare, size_t first, size_t end, Error *error)
{
    const Plan *plan = compare->design->plan;
    Run run = {plan,
               compare->jobs,
               .log = compare->log,
               .keep_outcomes = true,
               .describe = describe,
               .on_block = on_block,
               .refill = end_round,
               .context = compare};
    compare->room = (size_t)fmin(ROUND_OUTCOMES, (double)plan->games * (double)plan->count);
    compare->round.outcomes = memory_new(compare->room, sizeof(Outcome));
    compare->end_group = end;
    bool ok = enter(compare, first, error);
    while (ok && (ok = advance(compare, &run, error)) && compare->group < end)
        ok = still_plays(compare) ? runner_run(&run, error) : add_lifetime(compare, error);
    if (!ok && still_plays(compare))
        put_group(compare);
    tally_free(&run.tally);
    comparison_free(&compare->comparison);
    free(compare->round.outcomes);
    return ok;
}

bool compare_play(CompareRun *compare, Error *error)
{
    return play_groups(compare, 0, compare->design->group_count, error);
}

static bool move_out(CompareRun *compare, Comparison *comparison, Error *error)
{
    (void)error;
    *(Comparison *)compare->context = *comparison;
    *comparison = (Comparison){0};
    return true;
}

bool comparison_play(Comparison *comparison, const Design *design, size_t group, GameLog log,
                     Error *error)
{
    CompareRun compare = {design, {0, 1}, log, move_out, .context = comparison};
    *comparison = (Comparison){0};
    return play_groups(&compare, group, group + 1, error);
}
