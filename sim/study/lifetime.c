#include "sim/study/lifetime.h"

#include <math.h>

#include "engine/rule_formulas.h"
#include "sim/run/opening.h"
#include "sim/run/result.h"
#include "sim/run/rule_text.h"
#include "sim/run/runner.h"
#include "sim/study/lifetime/proof.h"
#include "sim/study/lifetime/splitting.h"

/* The shares of the budget, or of LARGEST_PILOT moves of it. */
#define LONG_GAMES 0.05 /* to see whether deaths are rare */
#define LEARNING 0.25
#define LARGEST_PILOT 4e7
/* Of every round of measuring, for games that stop after the run-in; and the same where
 * few games get that far, so that their share is as hard to measure as the rate. */
#define OPENINGS 0.04
#define HARD_OPENINGS 0.5

enum {
    FEWEST_GAMES = 16,
    /* So many late deaths in the budget, and plain games do about as well as splitting. After a
     * hard opening splitting gains less, since it has to count the survivors too. */
    PLENTY_OF_DEATHS = 500,
    PLENTY_AFTER_OPENING = 40,
    ENOUGH_SURVIVORS = 50, /* of a hard opening, to tell their share */
};

/* Fresh plain games, under a cap of their own. */
typedef struct {
    Combination combination;
    uint64_t seed;
    Tally tally;
} Sample;

typedef struct {
    const Plan *plan;
    const Combination *combination;
    const Tally *given; /* the games of the sweep */
    Lifetime *lifetime;
    double budget, pilot, moves_per_turn;
    Sample openings, long_games, whole_games;
    Error *error;
} Estimator;

static double moves_left(const Estimator *estimator)
{
    return estimator->budget - estimator->lifetime->moves;
}

static void note(const Estimator *estimator, const char *what, const char *why)
{
    Text flags = {0};
    plan_add_rule_flags(estimator->plan, &estimator->combination->rules, &flags);
    monitor_note(estimator->plan->monitor, "%s --strategy %s %s: %s", flags.bytes,
                 estimator->combination->spec->label, what, why);
    text_free(&flags);
}

static Sample sample_new(const Estimator *estimator, uint64_t number, double cap)
{
    Sample sample = {*estimator->combination,
                     .seed = rng_stream(estimator->plan->seed, ~number, ROLE_LIFETIME).state};
    sample.combination.max_turns = (uint32_t)fmax(1, fmin(cap, MAX_TURNS));
    return sample;
}

static Result result_of(const Estimator *estimator, const Sample *sample)
{
    return (Result){estimator->plan, &sample->combination, .tally = &sample->tally};
}

/* The cap under which a sample's first games fit into so many moves. */
static double cap_for(const Estimator *estimator, double moves)
{
    return moves / fmax(FEWEST_GAMES, (double)estimator->plan->board_count) /
           estimator->moves_per_turn;
}

static bool on_job(Run *run, bool precise, Error *error)
{
    (void)precise, (void)error;
    tally_merge(run->context, &run->tally);
    return true;
}

/* Adds games for about so many moves. With a precision, it stops when their mean has that. It
 * also stops at a forfeit, since a bot that keeps failing would take for ever. */
static bool sample_play(Estimator *estimator, Sample *sample, double moves, double precision)
{
    const Plan *plan = estimator->plan;
    const Tally *tally = &sample->tally;
    Looks looks = looks_until_decided(FEWEST_GAMES, MAX_GAMES);
    looks.whole = plan->board_count ? plan->board_count : 1;
    for (double end = estimator->lifetime->moves + moves;;) {
        uint64_t games = (uint64_t)tally->sum[SUM_GAMES], more = looks_next(&looks, games) - games;
        /* A game that ends before its first move costs something too. */
        double each = 1 + (double)tally->sum[SUM_OF + MEASURE_MOVES] / fmax(1, (double)games);
        if (games > 0)
            more = (uint64_t)fmax(0, fmin((double)more, (end - estimator->lifetime->moves) / each));
        more -= more % looks.whole;
        Result result = result_of(estimator, sample);
        if (more == 0 || tally->sum[SUM_FORFEITS] > 0 ||
            (precision > 0 && !result_meets_cap(&result) &&
             estimate_is_within(result_mean(&result, MEASURE_TURNS), (double)games,
                                0.9 * precision)))
            return true;
        Job job = {&sample->combination, sample->seed, games, 1, .count = more};
        Run run = {plan, &job, 1, .on_job = on_job, .context = &sample->tally};
        bool ok = runner_run(&run, estimator->error);
        estimator->lifetime->moves += (double)(run.moves + run.games);
        if (games == 0)
            estimator->lifetime->moves += (double)tally_get(tally, BY_PROBE_SUM, MEASURE_MOVES);
        tally_free(&run.tally);
        if (!ok)
            return false;
    }
}

static void set(Lifetime *lifetime, LifetimeKind kind, Estimate turns, double degrees)
{
    *lifetime = (Lifetime){kind, turns, turns.value, degrees, lifetime->moves};
    if (kind == LIFETIME_BOUND)
        lifetime->turns.value = lifetime->turns.high = NAN;
}

static void raise_bound(Lifetime *lifetime, Estimate shorter, double degrees)
{
    if (shorter.low > lifetime->turns.low)
        set(lifetime, LIFETIME_BOUND, shorter, degrees);
}

/* Needs no assumption: a game lasts at least as long as it does under a cap. Few deaths do not show
 * their own spread, so they then count as if they had come at once. */
static void bound_by_games(Lifetime *lifetime, const Tally *tally, double cap)
{
    double games = (double)tally_counted(tally);
    Estimate alive = lifetime_survivors(tally);
    raise_bound(lifetime, (Estimate){cap * alive.value, cap * alive.low, NAN}, games);
    if (tally_deaths(tally) >= FEW_DEATHS)
        raise_bound(lifetime, estimate_mean(tally, MEASURE_TURNS), games - 1);
}

static void set_endless(Estimator *estimator, const char *what, const char *why)
{
    set(estimator->lifetime, LIFETIME_PROOF, (Estimate){INFINITY, INFINITY, INFINITY}, 0);
    note(estimator, what, why);
}

/* The turn from which no game can end, or UINT32_MAX. */
static uint32_t safe_from(const Estimator *estimator)
{
    const Rules *rules = &estimator->combination->rules;
    return rules->game->safe_from && !estimator->plan->varies ? rules->game->safe_from(rules)
                                                              : UINT32_MAX;
}

/* One game that lasts for ever makes the mean infinite. */
static bool shows_endless_game(Estimator *estimator, const Tally *tally, uint32_t cap)
{
    bool shown =
        tally->sum[SUM_CENSORED] > 0 && cap >= safe_from(estimator) && !tally->sum[SUM_FORFEITS];
    if (shown)
        set_endless(estimator, "may last for ever",
                    "a game reached a turn after which none can end");
    return shown;
}

/* Adds games that all ended by themselves. Their probe was played under another cap. */
static void pool(Tally *whole, const Tally *other)
{
    if (other->sum[SUM_CENSORED] > 0)
        return;
    tally_merge(whole, other);
    tally_add(whole, BY_PROBE_GAMES, PROBE_CAPPED, -tally_get(other, BY_PROBE_GAMES, PROBE_CAPPED));
}

/* Whether the tally's games had a hard opening, which most of them did not survive. */
static bool few_survive(const Estimator *estimator, const Tally *tally)
{
    Result result = {estimator->plan, estimator->combination, .tally = tally};
    RareEvent long_game = result_unseen(&result, MEASURE_TURNS).up;
    return long_game.size > 0 && long_game.share < 0.1;
}

/* Spends the rest on games to their ends. */
static bool play_whole_games(Estimator *estimator)
{
    Sample *sample = &estimator->whole_games;
    Lifetime *lifetime = estimator->lifetime;
    double moves = moves_left(estimator);
    /* Where long games are few, the budget can bear longer ones. */
    double cap = cap_for(estimator, moves) * (few_survive(estimator, estimator->given) ? 2 : 1);
    *sample = sample_new(estimator, 2, fmin(cap, safe_from(estimator)));
    if (!sample_play(estimator, sample, moves, estimator->plan->precision))
        return false;
    Tally *tally = &sample->tally;
    if (shows_endless_game(estimator, tally, sample->combination.max_turns))
        return true;
    Result result = result_of(estimator, sample);
    /* Fewer games than the sweep's, and shorter, have missed the long ones that it has shown. */
    bool missed =
        estimator->given->sum[SUM_CENSORED] > 0 &&
        tally_counted(tally) < tally_counted(estimator->given) &&
        estimate_average(tally, MEASURE_TURNS) < estimate_average(estimator->given, MEASURE_TURNS);
    if (missed || result_meets_cap(&result)) {
        bound_by_games(lifetime, tally, sample->combination.max_turns);
        return true;
    }
    pool(tally, estimator->given);
    pool(tally, &estimator->long_games.tally);
    Estimate turns = lifetime_on_budget(result_mean(&result, MEASURE_TURNS));
    set(lifetime, LIFETIME_GAMES,
        estimate_at_least(plan_turns_floor(estimator->plan, &sample->combination.rules), turns),
        (double)tally_counted(tally) - 1);
    return true;
}

static EarlyGames early_games(const Estimator *estimator)
{
    const Sample *openings = &estimator->openings, *long_games = &estimator->long_games;
    return (EarlyGames){&openings->tally, &long_games->tally, openings->combination.max_turns,
                        long_games->combination.max_turns};
}

static bool try_proof(Estimator *estimator, Splitting *splitting)
{
    if (splitting->pooled.at[AXIS_OCCUPIED][LEVEL_END].copies > 0 ||
        tally_deaths(&estimator->long_games.tally) > 0 ||
        rules_change_with_turn(&estimator->combination->rules))
        return false;
    Proof proof = proof_search(estimator->plan, splitting->players[0], 0.8 * moves_left(estimator));
    estimator->lifetime->moves += proof.moves;
    Error why;
    error_format(&why,
                 "all %zu positions that it can reach were listed, and no round leaves more "
                 "than %d symbols on the grid",
                 proof.positions, proof.most_occupied);
    if (proof.proven)
        set_endless(estimator, "never ends", why.text);
    return proof.proven;
}

static bool is_precise(Estimate turns, double precision)
{
    return turns.high <= turns.value * (1 + precision) &&
           turns.low * (1 + precision) >= turns.value;
}

static bool measure(Estimator *estimator, Splitting *splitting)
{
    Estimate turns = {NAN, NAN, NAN};
    double moves = estimator->pilot / 10;
    EarlyGames early = early_games(estimator);
    bool hard = few_survive(estimator, early.long_games);
    while (moves > 0 && moves_left(estimator) > -estimator->budget / 4 &&
           !is_precise(turns, estimator->plan->precision)) {
        bool last = 1.5 * moves >= moves_left(estimator);
        moves = last ? fmax(moves_left(estimator), estimator->pilot / 20) : moves;
        double share =
            hard && early.openings->sum[SUM_CENSORED] < ENOUGH_SURVIVORS ? HARD_OPENINGS : OPENINGS;
        if (!sample_play(estimator, &estimator->openings, share * moves, 0) ||
            !splitting_measure(splitting, (1 - share) * moves, estimator->error))
            return false;
        turns = lifetime_at_rate(&early, splitting_rate(splitting),
                                 splitting->pooled.longest_excursion);
        moves = last ? 0 : fmin(1.5 * moves, estimator->pilot);
    }
    if (hard)
        bound_by_games(estimator->lifetime, early.openings, early.run_in);
    if (!splitting_is_settled(splitting) || early.openings->sum[SUM_FORFEITS] > 0)
        return true;
    /* What plain games have shown still holds. */
    double known = fmin(estimator->lifetime->turns.low, turns.value);
    if (isfinite(turns.high))
        set(estimator->lifetime, LIFETIME_SPLITTING, estimate_at_least(known, turns),
            REPLICATES - 1);
    else
        raise_bound(estimator->lifetime, turns, REPLICATES - 1);
    return true;
}

static bool split(Estimator *estimator)
{
    Combination uncapped = *estimator->combination;
    uncapped.max_turns = UINT32_MAX;
    Splitting *splitting =
        splitting_open(estimator->plan, &uncapped, estimator->openings.combination.max_turns,
                       &estimator->lifetime->moves, estimator->error);
    if (!splitting)
        return false;
    bool ok = splitting_learn(splitting, LEARNING * estimator->pilot, estimator->error);
    bool proven = ok && try_proof(estimator, splitting);
    if (ok && !proven && moves_left(estimator) > 2 * LEARNING * estimator->pilot &&
        splitting_add_blunders(splitting))
        ok = splitting_learn(splitting, LEARNING * estimator->pilot, estimator->error);
    ok = ok && (proven || measure(estimator, splitting));
    splitting_close(splitting);
    bool forfeited = !ok && !estimator->plan->halts->cause && !estimator->error->out_of_memory;
    if (forfeited)
        note(estimator, "gets only a bound, since it forfeited a forked game",
             estimator->error->text);
    return ok || forfeited;
}

/* A symbol that is no longer dealt may stay on the grid for good, so that each game keeps a death
 * rate of its own. */
static bool retires_symbols(const Rules *rules)
{
    return rules_most(rules, RULE_SYMBOLS) >
           rules_value_at(rules, RULE_SYMBOLS, rules_steady_turn(rules));
}

/* Whether a copy of a position is a copy of the game, and all games come to one rate of death. */
static bool can_split(const Estimator *estimator)
{
    const Combination *combination = estimator->combination;
    const StrategySpec *spec = combination->spec;
    return combination->kernel->engine->features && (!spec->strategy->data || spec->memoryless) &&
           !estimator->plan->varies && !estimator->given->sum[SUM_FORFEITS] &&
           !retires_symbols(&combination->rules) && safe_from(estimator) == UINT32_MAX;
}

static bool estimate(Estimator *estimator)
{
    const Rules *rules = &estimator->combination->rules;
    /* Under any rules, a player can end a game by forfeiting it. */
    bool by_rules =
        rules->game->endless && !estimator->plan->varies && !estimator->given->sum[SUM_FORFEITS];
    const char *why = by_rules ? rules->game->endless(rules) : NULL;
    if (why)
        set_endless(estimator, "never ends", why);
    if (why || shows_endless_game(estimator, estimator->given, estimator->combination->max_turns))
        return true;
    /* The run-in outlasts the opening, and any change of the rules. */
    double run_in =
        rules_steady_turn(rules) + fmax(sqrt(estimator->pilot) / 5, 4 * opening_later_floor(rules));
    double long_cap = cap_for(estimator, LONG_GAMES * estimator->pilot);
    if (!can_split(estimator) || long_cap < 3 * run_in)
        return play_whole_games(estimator);

    estimator->openings = sample_new(estimator, 0, run_in);
    Sample *long_games = &estimator->long_games;
    *long_games = sample_new(estimator, 1, long_cap);
    if (!sample_play(estimator, long_games, LONG_GAMES * estimator->pilot, 0))
        return false;
    bound_by_games(estimator->lifetime, &long_games->tally, long_games->combination.max_turns);
    EarlyGames early = early_games(estimator);
    Result result = result_of(estimator, long_games);
    double plenty =
        few_survive(estimator, &long_games->tally) ? PLENTY_AFTER_OPENING : PLENTY_OF_DEATHS;
    if (!result_meets_cap(&result) || lifetime_late_deaths(&early) / LONG_GAMES >= plenty ||
        long_games->tally.sum[SUM_FORFEITS] > 0)
        return play_whole_games(estimator);
    return split(estimator);
}

static double moves_per_turn(const Tally *tally)
{
    Int128 moves =
        tally->sum[SUM_OF + MEASURE_MOVES] + tally_get(tally, BY_PROBE_SUM, MEASURE_MOVES);
    Int128 turns =
        tally->sum[SUM_OF + MEASURE_TURNS] + tally_get(tally, BY_PROBE_SUM, MEASURE_TURNS);
    return fmax(1, (double)moves / fmax(1, (double)turns));
}

bool lifetime_estimate(const Plan *plan, const Combination *combination, const Tally *tally,
                       Lifetime *lifetime, Error *error)
{
    double floor = plan_turns_floor(plan, &combination->rules);
    *lifetime = (Lifetime){LIFETIME_BOUND, {NAN, floor, NAN}, .centre = floor};
    Result result = {plan, combination, .tally = tally};
    if (!result_meets_cap(&result) && result_unseen(&result, MEASURE_TURNS).up.size == 0) {
        set(lifetime, LIFETIME_GAMES, result_mean(&result, MEASURE_TURNS),
            (double)tally_counted(tally) - 1);
        return true;
    }
    bound_by_games(lifetime, tally, combination->max_turns);
    double budget = (double)plan->lifetime_budget;
    Estimator estimator = {plan,
                           combination,
                           tally,
                           lifetime,
                           budget,
                           fmin(budget, LARGEST_PILOT),
                           moves_per_turn(tally),
                           .error = error};
    bool ok = estimate(&estimator);
    tally_free(&estimator.openings.tally);
    tally_free(&estimator.long_games.tally);
    tally_free(&estimator.whole_games.tally);
    return ok;
}
