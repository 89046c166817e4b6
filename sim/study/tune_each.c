#include "sim/study/tune_each.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/run/rule_text.h"
#include "sim/study/tune_sample.h"

enum {
    FRACTION_STEPS = 200, /* the hundredths by which a fraction counts as further off */
    MOST_UNCONFIRMED = 6, /* at one value; a band that so many miss is narrower than the noise */
    CEILING_FROM = 12,    /* the player's games, after which the ceiling is raced alongside */
};

/* The moves of each figure beside the player's own, as a share of those that confirm it. */
#define SAMPLE_SHARE 0.25

static int by_size(const void *left, const void *right)
{
    const Rules *a = &((const EachValue *)left)->own, *b = &((const EachValue *)right)->own;
    int order = rules_cells(a) - rules_cells(b);
    for (int rule = 0; rule <= RULE_SYMBOLS && !order; rule++)
        order = a->value[rule] - b->value[rule];
    return order;
}

static bool is_at(const Search *search, const EachValue *value, const Rules *rules)
{
    for (int rule = 0; rule <= RULE_SYMBOLS; rule++)
        if (lever_in(search->levers.each, rule == RULE_HEIGHT ? RULE_WIDTH : rule) &&
            rules->value[rule] != value->own.value[rule])
            return false;
    return true;
}

void each_value_add_name(Text *text, const Search *search, const EachValue *value)
{
    Text flags = {0};
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (lever_in(search->levers.each, rule))
            rules_add_flag(&flags, &value->own, rule);
    text_add(text, text_string(&flags) + (flags.size > 0));
    text_free(&flags);
}

/* Sets the value up. If no rule set exists there, it fails with the fault of the first. */
static bool prepare_value(EachValue *value, const Search *search, double size, double symbols,
                          Error *error)
{
    const Plan *plan = search->plan;
    value->own_exists = levers_own_rules(&search->levers, plan, size, symbols, &value->own, error);
    for (size_t i = 0; i < plan->count; i++)
        if (is_at(search, value, &plan->combinations[i].rules))
            return true;
    Text name = {0};
    Rules first;
    levers_own_rules(&(Levers){.each = search->levers.each}, plan, size, symbols, &first, error);
    each_value_add_name(&name, search, value);
    error_format(error, "none of the rule sets can exist at %s: %s", name.bytes, error->text);
    text_free(&name);
    return false;
}

bool progression_prepare(Progression *game, const Search *search, Error *error)
{
    const Values *sizes = &search->plan->given[RULE_WIDTH];
    const Values *symbols = &search->plan->given[RULE_SYMBOLS];
    bool each_size = lever_in(search->levers.each, RULE_WIDTH);
    bool each_symbols = lever_in(search->levers.each, RULE_SYMBOLS);
    game->per_size = each_symbols ? symbols->count : 1;
    game->count = (each_size ? sizes->count : 1) * game->per_size;
    game->value = memory_new(game->count, sizeof *game->value);
    for (size_t i = 0; i < game->count; i++)
        if (!prepare_value(&game->value[i], search,
                           each_size ? sizes->value[i / game->per_size] : 0,
                           each_symbols ? symbols->value[i % game->per_size] : 0, error))
            return false;
    qsort(game->value, game->count, sizeof *game->value, by_size);
    return true;
}

/* What speaks against a choice of rules, the weightiest first. */
enum { COST_FALLS, COST_STEPS, COST_LESS_SKILL, COSTS };

/* The best choices up to one value that end in this candidate. */
typedef struct Path Path;
struct Path {
    double cost[COSTS];
    Candidate *candidate;
    EachValue *value;
    const Path *previous;
};

static bool is_cheaper(const Path *a, const Path *b)
{
    int kind = 0;
    while (kind < COSTS - 1 && a->cost[kind] == b->cost[kind])
        kind++;
    return a->cost[kind] < b->cost[kind];
}

/* Skill that has not been measured counts as great, so that each of several equals is measured. */
static Path path_start(const Search *search, EachValue *value, Candidate *one)
{
    Path path = {.candidate = one, .value = value};
    bool measured = !search->stronger || trial_games(&one->stronger) > 0;
    path.cost[COST_STEPS] = candidate_is_fraction(one) ? FRACTION_STEPS : 0;
    path.cost[COST_LESS_SKILL] = !measured ? -1e3 : one->skill > 0 ? -fmin(log(one->skill), 99) : 0;
    for (int rule = 0; search->plan->game->params[rule].name; rule++)
        if (lever_in(search->levers.searched, rule))
            path.cost[COST_STEPS] +=
                abs(lever_amount(candidate_rules(one), rule) - lever_amount(&value->own, rule));
    return path;
}

/* How many of the rules that should rise with the size are lower in `to` than in `from`. */
static int falls(const Candidate *from, const Candidate *to)
{
    const Param *params = candidate_rules(to)->game->params;
    int count = 0;
    for (int rule = 0; params[rule].name; rule++)
        count += params[rule].rises_with_size && to->hardness[rule] < from->hardness[rule];
    return count;
}

/* Lists the cheapest of the value's hopeful options for each setting of the rules that should rise,
 * since only those matter to its neighbours. Returns the end of the list. */
static Path *list_options(const Search *search, EachValue *value, bool fractions, Path *list)
{
    Path *end = list;
    for (size_t i = 0; i < value->options.count && value->unconfirmed < MOST_UNCONFIRMED; i++) {
        Candidate *one = value->options.item[i];
        if (!search_is_hopeful(search, one) || (!fractions && candidate_is_fraction(one)))
            continue;
        Path path = path_start(search, value, one), *same = list;
        while (same < end && (falls(same->candidate, one) || falls(one, same->candidate)))
            same++;
        if (same == end || is_cheaper(&path, same))
            *same = path;
        end += same == end;
    }
    return end;
}

/* Puts the cheapest of the paths from `first` to `end`, if there are any, before `last`. */
static void path_join(const Path *first, const Path *end, Path *last)
{
    const Path alone = *last;
    for (const Path *previous = first; previous < end; previous++) {
        Path joined = alone;
        for (int kind = 0; kind < COSTS; kind++)
            joined.cost[kind] += previous->cost[kind];
        joined.cost[COST_FALLS] += falls(previous->candidate, alone.candidate);
        joined.previous = previous;
        if (previous == first || is_cheaper(&joined, last))
            *last = joined;
    }
}

/* Chooses for the values from `first` on that have its symbols, as if every hopeful candidate hit
 * the target. A value with none gets no choice, and the progression passes over it. Returns
 * whether every value has a choice, and no rule falls. */
static bool choose(Progression *game, const Search *search, size_t first, bool fractions,
                   Path *paths)
{
    Path *layer = paths, *end = paths;
    bool flawless = true;
    for (size_t at = first; at < game->count; at += game->per_size) {
        EachValue *value = &game->value[at];
        Path *next = list_options(search, value, fractions, end);
        value->choice = NULL;
        for (Path *path = end; path < next; path++)
            path_join(layer, end, path);
        flawless &= next > end;
        if (next > end)
            layer = end, end = next;
    }
    const Path *best = NULL;
    for (const Path *path = layer; path < end; path++)
        best = !best || is_cheaper(path, best) ? path : best;
    for (const Path *path = best; path; path = path->previous)
        path->value->choice = path->candidate;
    return flawless && best && best->cost[COST_FALLS] == 0;
}

/* What a choice needs next. The cheap steps come first, for any of them may overturn it. */
typedef enum { STEP_RACE, STEP_CEILING, STEP_SKILL, STEP_CONFIRM, STEP_NONE } Step;

static Step step_of(const Search *search, const Candidate *one)
{
    bool ceiling_open = search->has_ceiling && one->under_ceiling == FIT_OPEN;
    uint64_t games = trial_games(&one->player);
    if (one->fit == FIT_OPEN &&
        !(ceiling_open && games >= CEILING_FROM && 2 * trial_games(&one->ceiling) < games))
        return STEP_RACE;
    if (ceiling_open)
        return STEP_CEILING;
    if (search->stronger && trial_games(&one->stronger) == 0)
        return STEP_SKILL;
    return candidate_is_fresh(search, one) ? STEP_NONE : STEP_CONFIRM;
}

/* About how many games the step is to play, for the same reason. */
static double effort_of_step(const Search *search, const Candidate *one)
{
    Step step = step_of(search, one);
    if (step > STEP_CEILING)
        return step == STEP_NONE ? INFINITY : (double)MAX_GAMES * pow(4, step);
    return (double)trial_games(step == STEP_RACE ? &one->player : &one->ceiling) + 8;
}

/* Takes the cheapest steps that the choices need. *done says that they need none. */
static bool advance(Progression *game, Search *search, bool *done, Error *error)
{
    Shortlist due[STEP_NONE] = {0};
    double least = INFINITY;
    for (EachValue *value = game->value; value < game->value + game->count; value++)
        least = value->choice ? fmin(least, effort_of_step(search, value->choice)) : least;
    *done = isinf(least);
    for (EachValue *value = game->value; !*done && value < game->value + game->count; value++)
        if (value->choice && effort_of_step(search, value->choice) <= 2 * least)
            shortlist_add(&due[step_of(search, value->choice)], value->choice);
    bool ok = search_race(search, &due[STEP_RACE], error) &&
              search_race_ceiling(search, &due[STEP_CEILING], error) &&
              search_measure_skill(search, &due[STEP_SKILL], SAMPLE_SHARE, error) &&
              search_confirm(search, &due[STEP_CONFIRM], error);
    for (EachValue *value = game->value; value < game->value + game->count; value++)
        if (value->choice && candidate_is_fresh(search, value->choice) &&
            value->choice->fit != FIT_IN) {
            value->unconfirmed++;
            search_move_on(search, value->choice);
        }
    for (Step step = 0; step < STEP_NONE; step++)
        free((void *)due[step].item);
    return ok;
}

/* Rules on the very edge of the band are passed over at first, and may yet be confirmed here. */
static bool choose_nearest(EachValue *value, Search *search, Error *error)
{
    Shortlist nearest = {0};
    for (size_t i = 0; i < value->options.count; i++)
        shortlist_add(&nearest, value->options.item[i]);
    bool ok = search_nearest(search, &nearest, 1, error);
    Candidate *one = value->choice = nearest.item[0];
    while (ok && search->has_ceiling && one->fit == FIT_IN && one->under_ceiling == FIT_OPEN)
        ok = search_race_ceiling(search, &nearest, error);
    free((void *)nearest.item);
    return ok;
}

static void add_before(Sample *sample, Trial *trial, const Search *search, const EachValue *value,
                       const StrategySpec *spec)
{
    Error unused;
    uint64_t hash;
    const Kernel *kernel = registry_kernel(&value->own, search->plan->kernel, &unused);
    *trial = (Trial){{value->own, kernel, .spec = spec}, .seed = trial_other_seed(search->plan)};
    if (kernel && combination_check(&trial->combination, &hash, &unused))
        *sample = (Sample){trial, SAMPLE_SHARE * trial_moves(&value->choice->player)};
}

/* The stronger strategy under the chosen rules, and both players under the user's own. */
static bool measure_others(Progression *game, Search *search, Error *error)
{
    Shortlist chosen = {0};
    Sample *samples = memory_new(2 * game->count + 1, sizeof *samples), *next = samples;
    const StrategySpec *players[] = {search->plan->strategies.item, search->stronger};
    for (EachValue *value = game->value; value < game->value + game->count; value++) {
        Trial *before[] = {&value->before, &value->stronger_before};
        if (search->stronger)
            shortlist_add(&chosen, value->choice);
        for (size_t i = 0; value->own_exists && i < 2 && players[i]; i++) {
            add_before(next, before[i], search, value, players[i]);
            next += next->trial != NULL;
        }
    }
    bool ok = search_measure_skill(search, &chosen, SAMPLE_SHARE, error) &&
              search_sample(search, samples, (size_t)(next - samples), error);
    free((void *)chosen.item);
    free(samples);
    return ok;
}

bool progression_find(Progression *game, Search *search, Error *error)
{
    if (!search_start(search, error))
        return false;
    for (Candidate *one = search->all.item; one < search->all.item + search->all.count; one++)
        for (EachValue *value = game->value; value < game->value + game->count; value++)
            if (is_at(search, value, candidate_rules(one)))
                shortlist_add(&value->options, one);
    Path *paths = memory_new(search->all.count, sizeof *paths);
    bool ok = true;
    for (bool done = false; ok && !done;) {
        bool whole = true; /* whole numbers may yet do */
        for (size_t first = 0; whole && first < game->per_size; first++)
            whole = choose(game, search, first, false, paths);
        for (size_t first = 0; !whole && first < game->per_size; first++)
            choose(game, search, first, true, paths);
        ok = advance(game, search, &done, error);
    }
    free(paths);
    for (EachValue *value = game->value; ok && value < game->value + game->count; value++) {
        ok = value->choice || choose_nearest(value, search, error);
        value->on_target = ok && value->choice->fit == FIT_IN &&
                           (!search->has_ceiling || value->choice->under_ceiling == FIT_IN);
        game->hits += value->on_target;
    }
    return ok && measure_others(game, search, error);
}

void progression_free(Progression *game)
{
    for (size_t i = 0; i < game->count; i++) {
        free((void *)game->value[i].options.item);
        tally_free(&game->value[i].before.tally);
        tally_free(&game->value[i].stronger_before.tally);
    }
    free(game->value);
}

void each_value_add_limit(Text *text, const Search *search, const EachValue *value)
{
    const Candidate *one = value->choice;
    const TargetWords *words = &target_words[search->target.kind];
    if (one->fit == FIT_FORFEITED || one->under_ceiling == FIT_FORFEITED) {
        text_add(text, "games were forfeited");
        return;
    }
    bool passed = false, outlived = false, capped = false, ordered = true;
    for (size_t i = 0; i < value->options.count; i++) {
        const Candidate *other = value->options.item[i];
        passed |= other->fit == (one->fit == FIT_BELOW ? FIT_ABOVE : FIT_BELOW);
        outlived |= other->outlived;
        capped |= trial_is_capped(&other->player);
        ordered &= other->group == one->group;
    }
    if (one->fit != FIT_IN && passed && capped && search->target.kind == TARGET_MOVES &&
        search->plan->max_turns < SAMPLE_CAP * search->target.high) {
        text_add(text, "the cap hides the mean; raise --max-turns");
        return;
    }
    if (one->fit == FIT_IN || (passed && outlived)) {
        text_printf(text, "%s is not within --ceiling", search->stronger->label);
        return;
    }
    text_add(text, one->fit == FIT_BELOW ? words->below : words->above);
    if (!search->levers.searched)
        text_add(text, ", and no rule has a range");
    else
        text_add(text, passed    ? "; the steps are too coarse around"
                       : ordered ? " even at"
                                 : "; the nearest is");
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (lever_in(search->levers.searched, rule) ||
            (candidate_is_fraction(one) && rule == search->levers.fine))
            rules_add_flag(text, candidate_rules(one), rule);
}
