#include "sim/study/tune_search.h"

#include <stdlib.h>

enum { ROUGH_GAMES = 100, LEAST_ENOUGH = 200 };

/* The chance, at each look and each end of the target, of a wrong early decision. A list of all
 * winners must not lose one, whereas --each needs only one and can spare a doubtful rule set. */
#define DOUBT 0.001
#define EACH_DOUBT 0.025

static double doubt(const Search *search)
{
    return search->levers.each ? EACH_DOUBT : DOUBT;
}

static void ask_next_look(Search *search, Trial *trial, uint64_t last)
{
    Looks looks = looks_until_decided(FEW_GAMES, last);
    if (search->levers.each)
        looks.first = target_is_mean(&search->target) ? 4 : 8, looks.whole = GAMES_TOGETHER;
    round_ask(&search->round, trial, looks_next(&looks, trial_games(trial)));
}

uint32_t search_cap(const Search *search, const Target *target, double times)
{
    uint32_t most = search->plan->max_turns;
    bool in_turns = target->kind == TARGET_TURNS || target->kind == TARGET_MOVES;
    return in_turns ? (uint32_t)fmin(most, times * target->high + 1) : most;
}

/* A median needs no game longer than the target, unless fractions are to be placed by it. */
static uint32_t race_cap(const Search *search, const Target *target, double for_mean)
{
    double for_median = search->levers.fine ? PROBE_CAP : 1;
    return search_cap(search, target, target->kind == TARGET_TURNS ? for_median : for_mean);
}

/* Its games stand if none has met the old cap. */
static void raise_cap(Trial *trial, uint32_t cap)
{
    if (cap > trial->combination.max_turns && trial_is_capped(trial))
        trial_restart(trial, trial->seed, cap);
    else if (cap > trial->combination.max_turns)
        trial->combination.max_turns = cap;
}

static Target narrowed(Target target, double margin)
{
    bool share = target.kind == TARGET_CLEARED;
    target.low += share && target.low == 0 ? 0 : margin;
    target.high -= share && target.high == 1 ? 0 : margin;
    return target;
}

/* The cap may hide the upper end of the interval. */
static double standard_error(Estimate estimate)
{
    return isnan(estimate.high) ? (estimate.value - estimate.low) / 1.96
                                : (estimate.high - estimate.low) / (2 * 1.96);
}

/* The games that bring the standard error to an eighth of the band, and to 2% of a length or 1.5
 * points of a share. */
static uint64_t games_needed(const Search *search, const Trial *trial, Estimate estimate)
{
    const Target *target = &search->target;
    double wanted = fmin((target->high - target->low) / 8,
                         target->kind == TARGET_CLEARED ? 0.015 : 0.02 * estimate.value);
    double games = (double)trial_games(trial) * pow(standard_error(estimate) / wanted, 2);
    if (!search->fewer_games || trial_games(trial) < FAIR_GAMES || !(games < (double)MAX_GAMES))
        return search->plan->games;
    return search_at_most_all(search, (uint64_t)fmax(LEAST_ENOUGH, 100 * ceil(games / 100)));
}

void search_move_on(const Search *search, Candidate *one)
{
    if (fraction_has_room(one) &&
        (one->fit == FIT_BELOW || one->fit == FIT_ABOVE || one->under_ceiling == FIT_ABOVE))
        fraction_move(one, one->fit != FIT_BELOW, search->plan, &search->levers, &search->target);
}

/* Under --each a rule set must lie well inside the band, so that it stays there on other seeds: by
 * a standard error or, for a fraction, which can be set at will, in its middle half. */
static Target aim_of(const Search *search, const Candidate *one, Estimate estimate)
{
    double width = search->target.high - search->target.low;
    if (!search->levers.each)
        return search->target;
    return narrowed(search->target, fraction_has_room(one)
                                        ? width / 4
                                        : fmin(fmax(standard_error(estimate), 0), width / 6));
}

/* With all its games played, it stands by its figure, as it would in a full sweep. A capped game
 * hides a mean for good, unless the cap is yet to be raised. */
static void review(Search *search, Candidate *one)
{
    const Target *target = &search->target;
    const Trial *trial = &one->player;
    Estimate estimate = search_estimate(search, trial);
    Target aim = aim_of(search, one, estimate);
    TargetFit by_figure = target_fit(&aim, target_value(target, &trial->tally));
    one->value = estimate.value;
    one->enough = games_needed(search, trial, estimate);
    one->fit = target_judge(target, &trial->tally, doubt(search));
    if (one->fit == FIT_BELOW || one->fit == FIT_ABOVE)
        candidates_settle(&search->all, one);
    if (one->fit == FIT_IN && search->levers.each &&
        (by_figure != FIT_IN || trial_games(trial) < FAIR_GAMES))
        one->fit = FIT_OPEN;
    bool last = target_is_mean(target) && trial_is_capped(trial)
                    ? trial->combination.max_turns >= race_cap(search, target, RACE_CAP)
                    : trial_games(trial) >= one->enough;
    bool astray = fraction_has_room(one) && by_figure != FIT_IN &&
                  target_judge(&aim, &trial->tally, doubt(search)) == by_figure;
    if (one->fit == FIT_OPEN && (last || astray))
        one->fit = by_figure;
    search_move_on(search, one);
}

static bool play_and_review(Search *search, const Shortlist *list, Error *error)
{
    if (!round_play(&search->round, error))
        return false;
    for (size_t i = 0; i < list->count; i++)
        if (list->item[i]->fit == FIT_OPEN)
            review(search, list->item[i]);
    return true;
}

/* Whether harder rules give a smaller figure. The length of a game that is to be cleared may go
 * either way. */
static bool is_ordered(const Search *search)
{
    TargetKind kind = search->target.kind;
    return kind == TARGET_CLEARED || kind == TARGET_STAGES || !search->plan->game->starts_full;
}

bool search_start(Search *search, Error *error)
{
    const Plan *plan = search->plan;
    Shortlist probes = {0};
    bool ok = true;
    candidates_make(&search->all, plan, search->levers.each, is_ordered(search));
    search->round.doing = "looking for the border of the target";
    do {
        probes.count = 0;
        for (size_t group = 0; group < search->all.group_count; group++) {
            Candidate *one = candidates_next(&search->all, group);
            if (!one)
                continue;
            trial_restart(&one->player, plan->seed, race_cap(search, &search->target, PROBE_CAP));
            ask_next_look(search, &one->player, plan->games);
            shortlist_add(&probes, one);
        }
    } while (probes.count > 0 && (ok = play_and_review(search, &probes, error)));
    free((void *)probes.item);
    if (ok && search->levers.fine)
        candidates_add_fractions(&search->all, plan, &search->levers, &search->target);
    return ok;
}

void search_free(Search *search)
{
    candidates_free(&search->all);
    round_free(&search->round);
}

bool search_is_hopeful(const Search *search, const Candidate *one)
{
    return (one->fit == FIT_OPEN || one->fit == FIT_IN) &&
           (one->under_ceiling == FIT_OPEN || one->under_ceiling == FIT_IN) &&
           (!candidate_is_fraction(one) || trial_games(&one->player) >= FAIR_GAMES ||
            fraction_is_needed(one, &search->target));
}

bool search_race(Search *search, const Shortlist *list, Error *error)
{
    const Target *target = &search->target;
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        bool begun = trial_games(&one->player) > 0;
        if (begun)
            raise_cap(&one->player, race_cap(search, target, RACE_CAP));
        else
            trial_restart(&one->player, search->plan->seed, race_cap(search, target, PROBE_CAP));
        ask_next_look(search, &one->player, begun ? one->enough : search->plan->games);
    }
    search->round.doing = "racing the rule sets near the target";
    return play_and_review(search, list, error);
}

/* A few long games may carry a mean, so it passes only on many games, and by its interval. */
static TargetFit judge_ceiling(Search *search, const Candidate *one, uint64_t all)
{
    const Target *ceiling = &search->ceiling;
    const Trial *trial = &one->ceiling;
    TargetFit fit = target_judge(ceiling, &trial->tally, DOUBT);
    if (fit == FIT_ABOVE || fit == FIT_FORFEITED)
        return fit;
    if (!target_is_mean(ceiling))
        return fit == FIT_OPEN && trial_games(trial) >= all
                   ? target_fit(ceiling, search->levers.each ? search_estimate(search, trial).high
                                                             : target_value(ceiling, &trial->tally))
                   : fit;
    if (trial_is_capped(trial))
        return FIT_ABOVE;
    if (trial_games(trial) < all && (fit == FIT_OPEN || trial_games(trial) < ROUGH_GAMES))
        return FIT_OPEN;
    fit = target_fit(ceiling, search_estimate(search, trial).high);
    return fit == FIT_IN || trial_games(trial) >= all ? fit : FIT_OPEN;
}

static uint64_t ceiling_games(const Search *search, const Candidate *one)
{
    return one->enough > ROUGH_GAMES || !target_is_mean(&search->ceiling) ? one->enough
                                                                          : ROUGH_GAMES;
}

bool search_race_ceiling(Search *search, const Shortlist *list, Error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        if (trial_games(&one->ceiling) == 0) {
            one->ceiling.combination = one->player.combination;
            one->ceiling.combination.spec = search->stronger;
            trial_restart(&one->ceiling, trial_other_seed(search->plan),
                          race_cap(search, &search->ceiling, RACE_CAP));
        }
        ask_next_look(search, &one->ceiling, ceiling_games(search, one));
    }
    search->round.doing = "checking the ceiling";
    if (!round_play(&search->round, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        one->under_ceiling = judge_ceiling(search, one, ceiling_games(search, one));
        one->outlived |= one->under_ceiling == FIT_ABOVE;
        if (one->under_ceiling == FIT_ABOVE)
            candidates_settle_ceiling(&search->all, one);
        if (search->levers.each && !candidate_is_fresh(search, one))
            search_move_on(search, one);
    }
    return true;
}

static bool is_hidden(const Search *search, const Trial *trial)
{
    return isnan(target_value(&search->target, &trial->tally));
}

bool search_confirm(Search *search, const Shortlist *list, Error *error)
{
    const Plan *plan = search->plan;
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        bool endless = is_hidden(search, &one->player);
        if (candidate_is_fresh(search, one))
            continue;
        trial_restart(&one->player, trial_other_seed(plan),
                      endless && search->levers.each ? search_cap(search, &search->target, RACE_CAP)
                                                     : plan->max_turns);
        round_ask(&search->round, &one->player,
                  endless ? search_at_most_all(search, FEW_GAMES) : one->enough);
    }
    search->round.doing = "confirming on fresh games";
    if (!round_play(&search->round, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        Candidate *one = list->item[i];
        const Tally *tally = &one->player.tally;
        one->value = search_estimate(search, &one->player).value;
        one->fit = tally->sum[SUM_FORFEITS] > 0
                       ? FIT_FORFEITED
                       : target_fit(&search->target, target_value(&search->target, tally));
        one->luck = trial_is_capped(&one->player) ? NAN
                                                  : estimate_sd(tally, MEASURE_TURNS) /
                                                        estimate_mean(tally, MEASURE_TURNS).value;
    }
    return true;
}

/* Of those on target, one whose stronger strategy comes nearest to the ceiling is the nearest. */
static double distance_of(const Search *search, const Candidate *one)
{
    double distance = target_distance(&search->target, one->value);
    if (one->under_ceiling != FIT_ABOVE || trial_games(&one->ceiling) == 0)
        return distance + (one->under_ceiling == FIT_ABOVE);
    double over = target_distance(&search->ceiling, search_estimate(search, &one->ceiling).value);
    return distance + fmin(1, 0.01 + over / 10);
}

static int by_nearness(const void *left, const void *right)
{
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    int order = compare_numbers(a->fit == FIT_FORFEITED ? 2 : a->implied,
                                b->fit == FIT_FORFEITED ? 2 : b->implied);
    order = order ? order : compare_numbers(a->distance, b->distance);
    return order ? order : (a > b) - (a < b);
}

/* A capped figure is a lower bound, so those that seem nearest get a longer look, until the same
 * ones still seem so. */
bool search_nearest(Search *search, Shortlist *list, size_t most, Error *error)
{
    size_t tried = 0;
    for (size_t i = 0; i < list->count; i++)
        if (trial_games(&list->item[i]->player) > 0)
            list->item[tried++] = list->item[i];
    list->count = tried;
    size_t kept = tried < NEAREST ? tried : NEAREST;
    search->round.doing = "looking for the nearest rules";
    for (bool asked = true; asked;) {
        for (size_t i = 0; i < tried; i++)
            list->item[i]->distance = distance_of(search, list->item[i]);
        qsort((void *)list->item, tried, sizeof(Candidate *), by_nearness);
        for (size_t i = 0; i < kept; i++) {
            Trial *trial = &list->item[i]->player;
            if (candidate_is_fresh(search, list->item[i]) || list->item[i]->implied)
                continue;
            raise_cap(trial, search_cap(search, &search->target, NEAR_CAP));
            bool unknown = trial_games(trial) == 0 || is_hidden(search, trial);
            round_ask(&search->round, trial,
                      search_at_most_all(search, unknown ? FEW_GAMES : ROUGH_GAMES));
        }
        asked = search->round.count > 0;
        if (!round_play(&search->round, error))
            return false;
        for (size_t i = 0; i < kept; i++) {
            Candidate *one = list->item[i];
            Estimate estimate = search_estimate(search, &one->player);
            one->value = estimate.value;
            one->enough = games_needed(search, &one->player, estimate);
        }
    }
    list->count = kept < most ? kept : most;
    return search_confirm(search, list, error);
}
