/* Many boards get a few games each. The best campaign among them is found by dynamic programming,
 * its boards get more games, and so on until it stands. Where a level is still far from its goal,
 * more boards are dealt. */
#include "sim/study/campaign.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "engine/rule_formulas.h"
#include "sim/base/index.h"
#include "sim/study/level_solution.h"
#include "sim/study/trial.h"

enum {
    FIRST_GAMES = 16,
    FIRST_BOARDS = 16, /* of each rule set, at least */
    MOST_RULE_SETS = 2000,
    MOST_BOARDS = 50000,
    GROWTH_DEALS = 5,   /* the rounds of dealing that also serve to spread the sizes evenly */
    MOST_UNSOLVED = 20, /* in a row; after that, only a board that a game has cleared will do */
};

/* Errors, in hundredths of the band: one that costs nothing, one that is worth more boards, what a
 * board from the wrong end of the sizes weighs, and one that fails the campaign. */
#define FREE_ERROR 1.0
#define FAIR_ERROR 2.5
#define SIZE_WEIGHT 8.0
#define GROSS_ERROR 10.0

typedef struct {
    LevelBoard level;
    Trial trial;
    int cells;
    size_t size;     /* its place among the sizes, the smallest first */
    double ease;     /* the judge's figure, or its negative where less is easier */
    double doubt;    /* half its standard error, while it has games to come */
    bool unsolvable; /* as far as the solver can tell */
} Entrant;

typedef struct {
    size_t dealt;
    bool wants_more;
} Supply;

typedef struct {
    Levels *levels;
    size_t length;
    Entrant *pool;
    size_t count, room, sizes;
    Index seen;     /* the boards of the pool */
    Supply *supply; /* of each rule set */
    uint64_t next_index;
    int unsolved;    /* the boards that the solver has failed on since its last solution */
    Entrant **picks; /* of each level */
    TrialRound round;
} Campaign;

static double sign_of_ease(const LevelBand *band)
{
    return band->figure == LEVEL_LEFT ? -1 : 1;
}

static double hundredth(const LevelBand *band)
{
    return fmax(band->high - band->low, band->figure == LEVEL_CLEARED ? 0.5 : 1) / 100;
}

static double goal_of(const LevelBand *band, size_t level, size_t length)
{
    double gone = length > 1 ? (double)level / (double)(length - 1) : 0.5;
    return band->low + (band->high - band->low) * (band->figure == LEVEL_LEFT ? gone : 1 - gone);
}

static size_t rule_sets(const Plan *plan)
{
    return plan->count / plan->strategies.count;
}

bool campaign_check(const Levels *levels, size_t length, Error *error)
{
    const Plan *plan = levels->plan;
    const Combination *judge = &plan->combinations[levels_judge(levels)];
    if (plan->board_count && rule_sets(plan) > 1)
        return FAIL(error, "given boards are played under one rule set, so no rule takes a range");
    if (plan->board_count && (plan->board_count < length || plan->board_count > MOST_BOARDS))
        return FAIL(error, "--campaign %zu takes %zu to %d given boards, not %zu", length, length,
                    MOST_BOARDS, plan->board_count);
    if (rule_sets(plan) > MOST_RULE_SETS)
        return FAIL(error, "the flags make %zu rule sets, past a campaign's limit of %d",
                    rule_sets(plan), MOST_RULE_SETS);
    for (size_t i = 0; i < plan->count; i++)
        for (int rule = RULE_OWN; rule < MAX_RULES; rule++)
            if (rules_formula(&plan->combinations[i].rules, rule) !=
                rules_formula(&judge->rules, rule))
                return FAIL(error, "the levels of a campaign share one formula for --%s",
                            rule_flag(plan->game, rule));
    return levels->band->figure != LEVEL_CLEARED || combination_uses_chance(judge) ||
           FAIL(error,
                "%s uses no chance, so it clears a board always or never; judge by casual, or by "
                "--band score= or left=",
                judge->spec->label);
}

/* Takes the level over, and drops it if the pool has that board already. */
static void enter(Campaign *campaign, LevelBoard level)
{
    const Levels *levels = campaign->levels;
    const Combination *judge = &levels->combinations[level.first + levels_judge(levels)];
    Text key = {0};
    text_printf(&key, "%d:", judge->rules.value[RULE_WIDTH]);
    text_add_bytes(&key, level.cells, (size_t)rules_cells(&judge->rules));
    bool is_new = index_add(&campaign->seen, key.bytes, key.size) == campaign->count;
    text_free(&key);
    if (!is_new) {
        level_free(&level);
        return;
    }
    campaign->pool =
        memory_grow(campaign->pool, &campaign->room, campaign->count + 1, sizeof(Entrant));
    campaign->pool[campaign->count++] =
        (Entrant){level,
                  {*judge, level.cells, .seed = trial_other_seed(levels->plan)},
                  .cells = rules_cells(&judge->rules)};
}

/* Doubles the boards of each rule set that wants more. Returns whether it dealt any. */
static bool deal(Campaign *campaign, size_t most)
{
    const Plan *plan = campaign->levels->plan;
    uint64_t before = campaign->next_index;
    size_t least =
        (size_t)fmax(FIRST_BOARDS, 8 * (double)campaign->length / (double)rule_sets(plan));
    for (size_t set = 0; !plan->board_count && set < rule_sets(plan); set++) {
        Supply *supply = &campaign->supply[set];
        size_t wanted = !supply->dealt ? least : supply->dealt * (supply->wants_more ? 2 : 1);
        size_t first = set * plan->strategies.count;
        for (; supply->dealt < wanted && supply->dealt < most && campaign->count < MOST_BOARDS;
             supply->dealt++) {
            uint64_t index = campaign->next_index++;
            int8_t *cells = levels_deal_one(plan, &plan->combinations[first], index);
            enter(campaign, (LevelBoard){index, first, .cells = cells});
        }
        supply->wants_more = false;
    }
    return campaign->next_index > before;
}

/* Twice the games of the reported figure, since the error of this one moves the level itself. */
static uint64_t all_games(const Campaign *campaign, const Entrant *entrant)
{
    return combination_uses_chance(&entrant->trial.combination) ? 2 * campaign->levels->plan->games
                                                                : 1;
}

static void ask_more(Campaign *campaign, Entrant *entrant)
{
    uint64_t games = trial_games(&entrant->trial), all = all_games(campaign, entrant);
    games = games ? 3 * games : FIRST_GAMES;
    if (trial_games(&entrant->trial) < all)
        entrant->ease = NAN;
    round_ask(&campaign->round, &entrant->trial, games < all ? games : all);
}

static int by_place(const void *left, const void *right)
{
    const Entrant *a = left, *b = right;
    int order = a->cells - b->cells;
    order = order ? order : (a->ease < b->ease) - (a->ease > b->ease);
    return order ? order : (a->level.index > b->level.index) - (a->level.index < b->level.index);
}

/* Then sorts the pool as levels may follow each other: by size, and the easiest first. */
static bool play(Campaign *campaign, Error *error)
{
    const LevelBand *band = campaign->levels->band;
    Entrant *pool = campaign->pool;
    if (!round_play(&campaign->round, error))
        return false;
    for (Entrant *one = pool; one < pool + campaign->count; one++) {
        const Trial *trial = &one->trial;
        if (!isnan(one->ease))
            continue;
        Estimate figure = level_result(campaign->levels->plan, &trial->combination, &trial->tally)
                              .figure[band->figure];
        double spread =
            band->figure == LEVEL_CLEARED
                ? (figure.high - figure.low) / 4
                : estimate_sd(&trial->tally,
                              band->figure == LEVEL_LEFT ? MEASURE_LEFT : MEASURE_SCORE) /
                      sqrt((double)trial_games(trial));
        one->ease = sign_of_ease(band) * figure.value;
        one->doubt = trial_games(trial) < all_games(campaign, one) ? spread / 2 : 0;
    }
    qsort(pool, campaign->count, sizeof *pool, by_place);
    for (size_t i = 0; i < campaign->count; i++)
        pool[i].size = i ? pool[i - 1].size + (pool[i].cells > pool[i - 1].cells) : 0;
    campaign->sizes = pool[campaign->count - 1].size + 1;
    return true;
}

/* The size that the level would have if each size had equally many. */
static size_t even_size(const Campaign *campaign, size_t level)
{
    size_t last = campaign->length - 1, sizes = campaign->sizes;
    return campaign->length >= sizes ? level * sizes / campaign->length
           : last                    ? (level * (sizes - 1) + last / 2) / last
                                     : 0;
}

/* In hundredths of the band. A board with games to come gets the benefit of the doubt, unless it is
 * three standard errors from serving: where none can serve, all would get all their games. */
static double error_of(const Campaign *campaign, const Entrant *one, size_t level)
{
    const LevelBand *band = campaign->levels->band;
    double goal = sign_of_ease(band) * goal_of(band, level, campaign->length);
    double error = fabs(one->ease - goal) / hundredth(band), doubt = one->doubt / hundredth(band);
    return error - 6 * doubt < FAIR_ERROR ? error - doubt : error;
}

static bool lacks_solution(const Campaign *campaign, const Entrant *one)
{
    return one->unsolvable || (campaign->unsolved >= MOST_UNSOLVED && !one->level.solution &&
                               one->trial.tally.sum[SUM_CLEARED] == 0);
}

/* Of equals, the board with the most games is the cheapest, so that the search settles. */
static double cost_of(const Campaign *campaign, const Entrant *one, size_t level)
{
    double error = fmax(0, error_of(campaign, one, level) - FREE_ERROR);
    double astray = SIZE_WEIGHT * ((double)one->size - (double)even_size(campaign, level)) /
                    (double)campaign->sizes;
    return lacks_solution(campaign, one)
               ? INFINITY
               : error * error + astray * astray + 1 / (double)trial_games(&one->trial);
}

/* Picks the cheapest subsequence of the pool. False if it has too few boards. */
static bool pick(Campaign *campaign)
{
    size_t count = campaign->count;
    double *best =
        memory_new(count + 1, sizeof *best); /* of the levels so far, in so many boards */
    bool *taken = memory_new(campaign->length * count, sizeof *taken);
    for (size_t level = 0; level < campaign->length; level++) {
        double without = best[0];
        best[0] = INFINITY;
        for (size_t at = 0; at < count; at++) {
            double with = without + cost_of(campaign, &campaign->pool[at], level);
            without = best[at + 1];
            taken[level * count + at] = with < best[at];
            best[at + 1] = with < best[at] ? with : best[at];
        }
    }
    bool found = isfinite(best[count]);
    for (size_t level = campaign->length, at = count; found && level > 0;)
        if (taken[(level - 1) * count + --at])
            campaign->picks[--level] = &campaign->pool[at];
    free(best);
    free(taken);
    return found;
}

static bool prove(Campaign *campaign, Entrant *one, Error *error)
{
    const Levels *levels = campaign->levels;
    const Trial *trial = &one->trial;
    char **solution = &one->level.solution;
    Job job = {&trial->combination, trial->seed, 0, 1, trial_games(trial), .cells = trial->cells};
    if (*solution || !levels_need_solution(levels))
        return true;
    bool ok = trial->tally.sum[SUM_CLEARED] == 0 ||
              solution_from_games(levels->plan, &job, solution, error);
    if (ok && !*solution && !lacks_solution(campaign, one)) {
        ok = solution_from_solver(levels->plan, levels->journal, &job, solution, error);
        campaign->unsolved = *solution ? 0 : campaign->unsolved + 1;
    }
    one->unsolvable = !*solution;
    return ok;
}

/* Plays on until the picks have all their games and solutions. *found is as for `pick`. */
static bool settle(Campaign *campaign, bool *found, Error *error)
{
    for (size_t i = 0; i < campaign->count; i++)
        if (trial_games(&campaign->pool[i].trial) == 0)
            ask_more(campaign, &campaign->pool[i]);
    for (bool settled = false; !settled;) {
        if (!play(campaign, error))
            return false;
        if (!(*found = pick(campaign)))
            return true;
        for (size_t level = 0; level < campaign->length; level++)
            ask_more(campaign, campaign->picks[level]);
        bool played = settled = campaign->round.count == 0;
        for (size_t level = 0; played && level < campaign->length; level++) {
            if (!prove(campaign, campaign->picks[level], error))
                return false;
            settled &= !campaign->picks[level]->unsolvable;
        }
    }
    return true;
}

static Supply *supply_of(const Campaign *campaign, const Entrant *one)
{
    return &campaign->supply[one->level.first / campaign->levels->plan->strategies.count];
}

/* A level that is not served well wants more from the rule set of its board, and from the one of
 * its even size that has come nearest to its goal. */
static void ask_for_boards(const Campaign *campaign, size_t level, bool mind_size)
{
    const Entrant *own = campaign->picks[level], *nearest = NULL;
    size_t size = even_size(campaign, level);
    bool off = error_of(campaign, own, level) > FAIR_ERROR;
    if (!off && !(mind_size && own->size != size))
        return;
    for (const Entrant *one = campaign->pool; one < campaign->pool + campaign->count; one++)
        if (one->size == size &&
            (!nearest || cost_of(campaign, one, level) < cost_of(campaign, nearest, level)))
            nearest = one;
    supply_of(campaign, own)->wants_more |= off;
    supply_of(campaign, nearest ? nearest : own)->wants_more = true;
}

static bool search(Campaign *campaign, size_t most_dealt, bool *found, Error *error)
{
    const Plan *plan = campaign->levels->plan;
    deal(campaign, most_dealt);
    for (int deals = 1;; deals++) {
        if (!settle(campaign, found, error))
            return false;
        for (size_t set = 0; !*found && set < rule_sets(plan); set++)
            campaign->supply[set].wants_more = true;
        for (size_t level = 0; *found && !plan->board_count && level < campaign->length; level++)
            ask_for_boards(campaign, level, deals < GROWTH_DEALS);
        if (!deal(campaign, most_dealt))
            return true;
    }
}

bool campaign_pick(Levels *levels, size_t length, size_t most_dealt, Error *error)
{
    Campaign campaign = {levels,
                         length,
                         .pool = memory_new(1, sizeof(Entrant)),
                         .room = 1,
                         .supply = memory_new(rule_sets(levels->plan), sizeof(Supply)),
                         .picks = memory_new(length, sizeof(Entrant *)),
                         .round = {levels->plan, levels->journal, .doing = "rating boards"}};
    for (size_t i = 0; i < levels->count; i++)
        enter(&campaign, levels->item[i]);
    free(levels->item);
    levels->item = memory_new(length, sizeof *levels->item);
    bool found = false, ok = search(&campaign, most_dealt, &found, error);
    for (levels->count = 0; ok && found && levels->count < length; levels->count++) {
        LevelBoard *picked = &campaign.picks[levels->count]->level;
        picked->goal = goal_of(levels->band, levels->count, length);
        levels->item[levels->count] = *picked;
        *picked = (LevelBoard){0};
    }
    for (size_t i = 0; i < campaign.count; i++) {
        level_free(&campaign.pool[i].level);
        tally_free(&campaign.pool[i].trial.tally);
    }
    free(campaign.pool);
    free(campaign.supply);
    free((void *)campaign.picks);
    index_free(&campaign.seen);
    round_free(&campaign.round);
    return ok;
}

bool campaign_check_slope(const Levels *levels, size_t length, Error *error)
{
    const LevelBand *band = levels->band;
    size_t off = 0, worst = 0;
    double most = 0, unit = band->figure == LEVEL_CLEARED ? 100 : 1;
    for (size_t board = 0; board < levels->count; board++) {
        Estimate figure = levels_judged(levels, board);
        double goal = levels->item[board].goal;
        double gap = fmax(figure.low - goal, goal - figure.high) / hundredth(band);
        off += gap > GROSS_ERROR;
        if (gap > most)
            most = gap, worst = board;
    }
    if (levels->count == 0)
        return FAIL(error, "there are not %zu different boards%s, so nothing is written", length,
                    levels_need_solution(levels) ? " that can be cleared" : "");
    return off == 0 ||
           FAIL(error,
                "%zu of the levels are far from their goals, most of all level %zu, with %s=%.4g%s "
                "for %.4g%s; narrow --band, or widen the ranges of the rules",
                off, worst + 1, level_figure_names[band->figure],
                unit * levels_judged(levels, worst).value, unit > 1 ? "%" : "",
                unit * levels->item[worst].goal, unit > 1 ? "%" : "");
}
