#include "sim/study/tune_candidates.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/index.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"

void shortlist_add(Shortlist *list, Candidate *candidate)
{
    list->item = memory_grow((void *)list->item, &list->room, list->count + 1, sizeof(Candidate *));
    list->item[list->count++] = candidate;
}

/* What tells rule sets, or groups of them, apart. It has no padding. */
typedef struct {
    const void *player, *preset, *formula[MAX_RULES];
    int value[MAX_RULES];
} CandidateKey;

/* A formula of the size alone makes the same game as its value does. */
static CandidateKey game_key(const Combination *combination)
{
    CandidateKey key = {.player = combination->spec};
    for (int rule = 0; rule < MAX_RULES; rule++) {
        const Formula *formula = rules_formula(&combination->rules, rule);
        key.value[rule] = combination->rules.value[rule];
        if (formula &&
            (formula_uses_argument(formula) || combination->rules.game->params[rule].choices))
            key.formula[rule] = formula;
    }
    return key;
}

/* Leaves out the rules that have a direction, and those that can only follow from others. */
static CandidateKey group_key(const Plan *plan, uint32_t each, const Combination *combination)
{
    CandidateKey key = game_key(combination);
    key.preset = combination->rules.preset;
    for (int rule = RULE_SYMBOLS; plan->game->params[rule].name; rule++)
        if (!lever_in(each, rule) &&
            (plan->game->params[rule].harder || plan->given[rule].count < 2))
            key.value[rule] = 0;
    return key;
}

static void set_rules(Candidate *candidate, const Combination *combination, uint64_t seed)
{
    const Param *params = combination->rules.game->params;
    candidate->player = (Trial){*combination, .seed = seed};
    candidate->value = candidate->skill = candidate->luck = NAN;
    candidate->fit = candidate->under_ceiling = FIT_OPEN;
    for (int rule = RULE_SYMBOLS; params[rule].name; rule++)
        if (params[rule].harder)
            candidate->hardness[rule] =
                params[rule].harder * lever_amount(&combination->rules, rule);
}

static int by_group(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = (a->group > b->group) - (a->group < b->group);
    for (int rule = 0; rule < MAX_RULES && !order; rule++)
        order = (a->hardness[rule] < b->hardness[rule]) - (a->hardness[rule] > b->hardness[rule]);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

void candidates_make(Candidates *all, const Plan *plan, uint32_t each, bool ordered)
{
    Index games = {0}, groups = {0};
    all->item = memory_new(plan->count, sizeof *all->item);
    for (size_t number = 0; number < plan->count; number++) {
        const Combination *combination = &plan->combinations[number];
        CandidateKey game = game_key(combination), group = group_key(plan, each, combination);
        if (index_add(&games, &game, sizeof game) < all->count)
            continue;
        Candidate *one = &all->item[all->count++];
        one->number = number;
        one->group = index_add(&groups, ordered ? &group : &game, sizeof group);
        set_rules(one, combination, plan->seed);
    }
    qsort(all->item, all->count, sizeof *all->item, by_group);
    all->group_count = groups.count;
    all->group_start = memory_new(groups.count + 1, sizeof *all->group_start);
    for (size_t i = 0; i < all->count; i++)
        all->group_start[all->item[i].group + 1] = i + 1;
    index_free(&games);
    index_free(&groups);
}

static void forget_games(Candidate *candidate)
{
    tally_free(&candidate->player.tally);
    tally_free(&candidate->stronger.tally);
    tally_free(&candidate->ceiling.tally);
}

void candidates_free(Candidates *all)
{
    for (size_t i = 0; i < all->count; i++)
        forget_games(&all->item[i]);
    free(all->item);
    free(all->group_start);
}

static bool is_no_harder(const Candidate *a, const Candidate *b)
{
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (a->hardness[rule] > b->hardness[rule])
            return false;
    return true;
}

static bool is_untried(const Candidate *candidate)
{
    return candidate->fit == FIT_OPEN && trial_games(&candidate->player) == 0;
}

/* The hardest untried ones form a run, each easier than the one before. The previous run has
 * settled its easy end, so the border of the target is likely to be near what is left of that. */
Candidate *candidates_next(const Candidates *all, size_t group)
{
    Candidate *first = all->item + all->group_start[group];
    Candidate *end = all->item + all->group_start[group + 1];
    while (first < end && !is_untried(first))
        first++;
    if (first == end)
        return NULL;
    Candidate *last = first;
    while (last + 1 < end && is_untried(last + 1) && is_no_harder(last + 1, last))
        last++;
    return last - (last - first) / 3;
}

void candidates_settle(const Candidates *all, const Candidate *missed)
{
    for (size_t i = all->group_start[missed->group]; i < all->group_start[missed->group + 1]; i++) {
        Candidate *other = &all->item[i];
        if (other != missed && (other->fit == FIT_OPEN || other->fit == missed->fit) &&
            (missed->fit == FIT_ABOVE ? is_no_harder(other, missed)
                                      : is_no_harder(missed, other))) {
            other->fit = missed->fit;
            other->implied = true;
        }
    }
}

void candidates_settle_ceiling(const Candidates *all, const Candidate *missed)
{
    for (size_t i = all->group_start[missed->group]; i < all->group_start[missed->group + 1]; i++)
        if (all->item[i].under_ceiling == FIT_OPEN && is_no_harder(&all->item[i], missed))
            all->item[i].under_ceiling = FIT_ABOVE;
}

/* The grid fills at a pace that is nearly linear in the spawns, and a game's length is the inverse
 * of that pace. A round amount is preferred while the ends are far apart. */
static int next_hardness(const Candidate *fraction, const Target *target)
{
    int width = fraction->end[1] - fraction->end[0], unit = width >= 20 ? 5 : 1;
    double slow = 1 / fraction->end_value[0], fast = 1 / fraction->end_value[1];
    double share = (2 / (target->low + target->high) - slow) / (fast - slow);
    share = isfinite(share) && fast > slow ? fmin(fmax(share, 0.15), 0.85) : 0.5;
    int hardness = unit * (int)lround((fraction->end[0] + share * width) / unit);
    return (int)fmin(fmax(hardness, fraction->end[0] + 1), fraction->end[1] - 1);
}

static void place_fraction(Candidate *fraction, const Plan *plan, const Levers *levers,
                           const Target *target)
{
    int amount = next_hardness(fraction, target);
    bool upper = amount / 100 > candidate_rules(fraction->whole[0])->value[levers->coarse];
    Combination combination = fraction->whole[upper]->player.combination;
    Rules *rules = &combination.rules;
    bool has_formulas = rules->formulas != NULL;
    Error unused;
    rules_set(rules, levers->fine, amount % 100);
    /* Either all rows of a CSV have the column `formulas`, or none. */
    if (has_formulas && !rules->formulas)
        rules->formulas = intern_formulas(plan->game, (const Formula *[MAX_RULES]){0});
    combination.kernel = registry_kernel(rules, plan->kernel, &unused);
    set_rules(fraction, &combination, plan->seed);
}

static bool is_gap(const Candidate *easier, const Candidate *harder, int coarse)
{
    int hardness[MAX_RULES];
    memcpy(hardness, easier->hardness, sizeof hardness);
    hardness[coarse] += 100;
    return easier->group == harder->group && easier->fit != FIT_BELOW && harder->fit != FIT_ABOVE &&
           memcmp(hardness, harder->hardness, sizeof hardness) == 0 &&
           !rules_formula(candidate_rules(easier), coarse) &&
           !rules_formula(candidate_rules(harder), coarse);
}

/* The next easier one by the coarse lever, if the target may lie between the two; else NULL. */
static const Candidate *across_gap(const Candidates *all, const Candidate *harder, int coarse)
{
    const Candidate *end = all->item + all->group_start[harder->group + 1];
    for (const Candidate *easier = harder + 1; easier < end; easier++)
        if (is_gap(easier, harder, coarse))
            return easier;
        else if (memcmp(easier->hardness, harder->hardness, (size_t)coarse * sizeof(int)) != 0)
            break;
    return NULL;
}

void candidates_add_fractions(Candidates *all, const Plan *plan, const Levers *levers,
                              const Target *target)
{
    size_t wholes = all->count, gaps = 0, room = wholes;
    for (size_t i = 0; i < wholes; i++)
        gaps += across_gap(all, &all->item[i], levers->coarse) != NULL;
    all->item = memory_grow(all->item, &room, wholes + gaps, sizeof *all->item);
    for (const Candidate *harder = all->item; harder < all->item + wholes; harder++) {
        const Candidate *easier = across_gap(all, harder, levers->coarse);
        if (!easier)
            continue;
        Candidate *fraction = &all->item[all->count++];
        *fraction = (Candidate){
            easier->number, easier->group, .whole = {easier, harder},
            .end = {easier->hardness[levers->coarse], harder->hardness[levers->coarse]},
            .end_value = {isnan(easier->value) ? INFINITY : easier->value, harder->value}};
        place_fraction(fraction, plan, levers, target);
    }
}

static bool leans_to(const Candidate *candidate, TargetFit side, const Target *target)
{
    if (candidate->fit != FIT_OPEN && candidate->fit != FIT_IN)
        return candidate->fit == side;
    return (candidate->value > (target->low + target->high) / 2) == (side == FIT_ABOVE);
}

bool fraction_is_needed(const Candidate *fraction, const Target *target)
{
    return leans_to(fraction->whole[0], FIT_ABOVE, target) &&
           leans_to(fraction->whole[1], FIT_BELOW, target);
}

bool fraction_has_room(const Candidate *fraction)
{
    return candidate_is_fraction(fraction) && fraction->end[1] - fraction->end[0] > 2;
}

void fraction_move(Candidate *fraction, bool too_easy, const Plan *plan, const Levers *levers,
                   const Target *target)
{
    fraction->end[!too_easy] = fraction->hardness[levers->coarse];
    fraction->end_value[!too_easy] = fraction->value;
    if (fraction->end[1] - fraction->end[0] < 2)
        return;
    forget_games(fraction);
    place_fraction(fraction, plan, levers, target);
}
