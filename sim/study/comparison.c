#include "sim/study/comparison.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/stats/death_rates.h"

/* Below this, skew costs the interval of a difference more than two points of its 95%. */
enum { FEW_GAMES = 60 };

const char *const stop_names[STOPS] = {"", "games", "precision", "decided", "forfeit", "cap"};

Comparison comparison_start(const Design *design, size_t group)
{
    const Plan *plan = design->plan;
    const size_t *members = design->groups[group].combination;
    size_t count = design->groups[group].count;
    size_t strata = design->about_boards ? plan->board_count : 1;
    Comparison comparison = {design, memory_new(count, sizeof(Side)),
                             memory_new(count * (count - 1) / 2, sizeof(Pair)), count, 0};
    for (size_t a = 0; a < count; a++) {
        comparison.sides[a].combination = &plan->combinations[members[a]];
        for (size_t b = a + 1; b < count; b++)
            comparison.pairs[comparison.pair_count++] =
                (Pair){&comparison.sides[a], &comparison.sides[b],
                       .paired = paired_start(plan->metric, strata)};
    }
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->side_count; i++)
        tally_free(&comparison->sides[i].tally);
    for (size_t i = 0; i < comparison->pair_count; i++)
        paired_free(&comparison->pairs[i].paired);
    free(comparison->sides);
    free(comparison->pairs);
    *comparison = (Comparison){0};
}

static bool all_precise(const Comparison *comparison, uint64_t games)
{
    const Plan *plan = comparison->design->plan;
    bool precise = plan->precision > 0 && games >= FIRST_LOOK;
    for (size_t i = 0; precise && i < comparison->side_count; i++) {
        const Side *side = &comparison->sides[i];
        Result result = side_result(side, plan);
        precise = side->stop || result_is_precise(&result, plan->precision);
    }
    return precise;
}

static void judge(Pair *pair, const Design *design)
{
    pair->moments = paired_moments(&pair->paired);
    pair->moments.unseen[VALUE_A] = pair->unseen[VALUE_A];
    pair->moments.unseen[VALUE_B] = pair->unseen[VALUE_B];
    pair->contrast = contrast_of(&pair->moments, &design->judge);
}

/* Takes what the pair needs from the sides' tallies, which may grow after its last look. */
static void read_tallies(Pair *pair, const Design *design)
{
    Result a = side_result(pair->a, design->plan), b = side_result(pair->b, design->plan);
    pair->unseen[VALUE_A] = result_unseen(&a, design->plan->metric);
    pair->unseen[VALUE_B] = result_unseen(&b, design->plan->metric);
    pair->log_rank = rules_are_survived(&a.combination->rules)
                         ? death_rates_log_rank(a.tally, b.tally, &design->judge)
                         : NAN;
}

/* A lifetime that took further play says more than the side's games do. */
static bool goes_by_lifetimes(const Pair *pair, const Design *design)
{
    return design->plan->lifetime_budget > 0 && design->plan->metric == MEASURE_TURNS &&
           (pair->contrast.statistic == STATISTIC_CAPPED || pair->a->lifetime.moves > 0 ||
            pair->b->lifetime.moves > 0);
}

/* Why --until-decided needs no more games of the pair, if it does not. A forfeit alone stops
 * nothing, or it would be a way out of a loss. */
static Stop settle(Pair *pair, const Design *design)
{
    read_tallies(pair, design);
    judge(pair, design);
    if (pair->contrast.verdict == VERDICT_UNDECIDED)
        return pair->contrast.needs_longer_games ? STOP_CAP : STOP_NOT_YET;
    return side_forfeits(pair->a) || side_forfeits(pair->b) ? STOP_FORFEIT : STOP_DECIDED;
}

void comparison_look(Comparison *comparison, uint64_t games)
{
    const Design *design = comparison->design;
    Stop of_all = all_precise(comparison, games) ? STOP_PRECISION
                  : games == design->plan->games ? STOP_GAMES
                                                 : STOP_NOT_YET;
    bool needed[MOST_SIDES] = {0}, held_by_cap[MOST_SIDES] = {0};
    for (Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        if (!pair_plays(pair))
            continue;
        ptrdiff_t a = pair->a - comparison->sides, b = pair->b - comparison->sides;
        Stop own = design->until_decided ? settle(pair, design) : STOP_NOT_YET;
        pair->games = games;
        pair->stop = own ? own : of_all;
        Result of_a = side_result(pair->a, design->plan), of_b = side_result(pair->b, design->plan);
        if (pair->stop == STOP_PRECISION && (result_meets_cap(&of_a) || result_meets_cap(&of_b)))
            pair->stop = STOP_CAP;
        if (!pair->stop)
            needed[a] = needed[b] = true;
        if (own == STOP_CAP)
            held_by_cap[a] = held_by_cap[b] = true;
    }
    for (size_t i = 0; i < comparison->side_count; i++) {
        Side *side = &comparison->sides[i];
        if (!side->stop && !needed[i])
            side->stop = of_all                ? of_all
                         : side_forfeits(side) ? STOP_FORFEIT
                         : held_by_cap[i]      ? STOP_CAP
                                               : STOP_DECIDED;
    }
}

void comparison_conclude(Comparison *comparison)
{
    const Design *design = comparison->design;
    for (Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        if (!design->until_decided)
            read_tallies(pair, design);
        judge(pair, design);
        if (goes_by_lifetimes(pair, design))
            contrast_lifetimes(&pair->contrast, &pair->a->lifetime, &pair->b->lifetime,
                               &design->judge);
        /* Only now: a side may forfeit after one of its pairs has been decided. */
        contrast_apply_forfeits(&pair->contrast, side_forfeits(pair->a), side_forfeits(pair->b));
    }
}

void comparison_add_caveats(Text *lines, const Comparison *comparison)
{
    const Plan *plan = comparison->design->plan;
    bool lives =
        plan->metric == MEASURE_TURNS && rules_are_survived(&comparison->sides->combination->rules);
    bool capped = false, rare = false, open = false, lifetimes = false, few = false;
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        Statistic statistic = pair->contrast.statistic;
        bool seen =
            pair->moments.total[ENDED_A] + pair->moments.total[ENDED_B] < 2 * pair->moments.games;
        capped |= statistic == STATISTIC_CAPPED && seen;
        rare |= statistic == STATISTIC_CAPPED && !seen;
        open |= statistic == STATISTIC_CAPPED && pair->contrast.verdict == VERDICT_UNDECIDED;
        lifetimes |= statistic == STATISTIC_LIFETIME;
        few |= statistic == STATISTIC_MEAN && pair->moments.games < FEW_GAMES;
    }
    if (capped)
        text_add(lines,
                 "Verdicts are about games with no cap, so capped games give only bounds.\n");
    if (rare)
        text_add(lines,
                 "A game that survives the opening may reach the cap, so means are only bounds.\n");
    if (open)
        text_printf(lines, "Where they cannot tell, %sraise --max-turns.\n",
                    lives ? "add --lifetimes or " : "");
    if (lifetimes)
        text_add(lines, "A pair with capped or rare long games is judged by its lifetimes.\n");
    if (few)
        text_printf(lines, "Below %d games, an interval of a - b may miss more often than 5%%.\n",
                    FEW_GAMES);
}

Result side_result(const Side *side, const Plan *plan)
{
    return (Result){plan,
                    side->combination,
                    plan->seed,
                    &side->tally,
                    .stopped_by = stop_names[side->stop],
                    .effort = side->effort,
                    .lifetime = plan->lifetime_budget ? &side->lifetime : NULL};
}
