/* plan_expand and plan_deal: from the values of a plan to the rules of each game. */
#include <string.h>

#include "engine/memory.h"
#include "sim/run/formula_checks.h"
#include "sim/run/rule_text.h"

enum { MOST_NOTES = 20 };

static void apply_board(const Plan *plan, const Board *board, Rules *rules)
{
    for (int rule = 0; rule < MAX_RULES; rule++) {
        if (board->value[rule] != RULE_UNSET && rule < RULE_OWN)
            rules->value[rule] = board->value[rule];
        else if (board->value[rule] != RULE_UNSET && plan->given[rule].count == 0)
            rules_set(rules, rule, board->value[rule]);
    }
    /* Game.accept_board counts the board as the opening, so the rules need none of their own. */
    int opening = plan->game->opening_rule;
    if (board->cells && opening && rules->value[opening] == RULE_UNSET)
        rules->value[opening] = 1;
}

int plan_fit_symbols(int8_t *cells, size_t count, int symbols)
{
    int8_t number[INT8_MAX + 1];
    int different = 0, free_number = 0;
    memset(number, EMPTY, sizeof number);
    for (size_t at = 0; at < count; at++)
        if (cells[at] != EMPTY && number[cells[at]] == EMPTY)
            number[cells[at]] = cells[at], different++;
    if (different > symbols)
        return different;
    for (int symbol = symbols; symbol <= INT8_MAX; symbol++) {
        while (number[symbol] != EMPTY && number[free_number] != EMPTY)
            free_number++;
        if (number[symbol] != EMPTY)
            number[symbol] = (int8_t)free_number++;
    }
    for (size_t at = 0; at < count; at++)
        cells[at] = (int8_t)(cells[at] == EMPTY ? EMPTY : number[cells[at]]);
    return different;
}

static bool accept_board(const Board *board, Rules *rules, Error *error)
{
    const Game *game = rules->game;
    return !board->cells || !game->accept_board || game->accept_board(rules, board->cells, error);
}

/* Lets the game check the board under these complete rules, and set those that it stands in for. */
static bool check_board(const Plan *plan, const Board *board, Rules *rules, Error *error)
{
    const Rules before = *rules;
    if (!accept_board(board, rules, error))
        return false;
    for (int rule = 0; rule < MAX_RULES; rule++) {
        if (plan->given[rule].count == 0 || rules->value[rule] == before.value[rule])
            continue;
        const char *name = plan->game->params[rule].name;
        if (plan->given[rule].count > 1)
            return FAIL(error, "the board sets --%s to %d", name, rules->value[rule]);
        if (board == plan->boards && plan->count == 0)
            monitor_note(plan->monitor, "--%s has no effect, since the board sets it", name);
    }
    if (board->value[RULE_SYMBOLS] > rules->value[RULE_SYMBOLS])
        return FAIL(error, "the board has %d symbols, and the formula of --symbols gives %d",
                    board->value[RULE_SYMBOLS], rules->value[RULE_SYMBOLS]);
    if (!board->cells || board->value[RULE_SYMBOLS] != RULE_UNSET)
        return true;
    int8_t cells[MAX_CELLS];
    size_t count = (size_t)rules_cells(rules);
    int symbols = rules->value[RULE_SYMBOLS];
    int different = plan_fit_symbols(memcpy(cells, board->cells, count), count, symbols);
    return different <= symbols ||
           FAIL(error, "the board has %d different symbols, and the rules have %d; see --symbols",
                different, symbols);
}

/* Rule set `number` of `total`, not yet completed. The later a flag, the faster it varies. */
static Rules rules_numbered(const Plan *plan, size_t number, size_t total)
{
    size_t period = total / plan->preset_count;
    Rules rules = rules_from_preset(plan->game, plan->presets[number / period]);
    for (int rule = 0; rule < MAX_RULES; rule++) {
        const Values *given = &plan->given[rule];
        if (given->count == 0)
            continue;
        period /= given->count;
        rules_set(&rules, rule, given->value[number / period % given->count]);
    }
    return rules;
}

/* The combination as it is played on one of the plan's boards. Its rules must have passed
 * complete_rules. */
static Combination combination_on_board(const Plan *plan, const Combination *combination,
                                        const Board *board)
{
    Error unused;
    Combination own = *combination;
    Rules preset = rules_from_preset(plan->game, combination->rules.preset);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plan->varies >> rule & 1)
            own.rules.value[rule] = preset.value[rule];
    apply_board(plan, board, &own.rules);
    rules_complete(&own.rules, &unused);
    accept_board(board, &own.rules, &unused);
    own.kernel = registry_kernel(&own.rules, plan->kernel, &unused);
    return own;
}

void plan_deal(const Plan *plan, const Combination *combination, uint64_t index, Deal *deal)
{
    deal->board = plan->board_count ? &plan->boards[index % plan->board_count] : NULL;
    deal->combination = plan->varies && deal->board
                            ? combination_on_board(plan, combination, deal->board)
                            : *combination;
    deal->cells = deal->board ? deal->board->cells : NULL;
    if (deal->board && !deal->cells) {
        deal->board->deal(deal->board->number, &deal->combination.rules, deal->dealt);
        deal->cells = deal->dealt;
    } else if (deal->board && deal->board->value[RULE_SYMBOLS] == RULE_UNSET) {
        const Rules *rules = &deal->combination.rules;
        deal->cells = memcpy(deal->dealt, deal->cells, (size_t)rules_cells(rules));
        plan_fit_symbols(deal->dealt, (size_t)rules_cells(rules), rules->value[RULE_SYMBOLS]);
    }
}

uint32_t plan_turns_floor(const Plan *plan, const Rules *rules)
{
    /* A whole board may have no move. An opening position has set the rules of the floor. */
    bool known = plan->board_count == 0 || (!plan->game->starts_full && !plan->varies);
    return known ? plan->game->turns_floor(rules) : 0;
}

/* What is wrong with a whole board shows in its bottom row. */
static bool fail_on_board(const Plan *plan, const Board *board, Error *error)
{
    return board->line && plan->game->starts_full
               ? FAIL(error, "%.400s:%zu: %s", board->name, board->line, error->text)
               : FAIL(error, "%.400s: %s", board->name, error->text);
}

/* Completes the rules for every board, and leaves them as the first board has them. */
static bool complete_rules(Plan *plan, Rules *rules, Error *error)
{
    const Rules flagged = *rules;
    for (size_t i = 0; i < plan->board_count; i++) {
        Rules own = flagged;
        apply_board(plan, &plan->boards[i], &own);
        if (!rules_complete(&own, error) || !check_board(plan, &plan->boards[i], &own, error))
            return fail_on_board(plan, &plan->boards[i], error);
        if (i == 0)
            *rules = own;
        if (own.formulas != rules->formulas)
            return FAIL(error,
                        "%.400s has other formulas than %.400s; play them apart, or give --rules",
                        plan->boards[i].name, plan->boards->name);
        for (int rule = 0; rule < MAX_RULES; rule++)
            plan->varies |= (uint32_t)(own.value[rule] != rules->value[rule]) << rule;
    }
    return plan->board_count > 0 || rules_complete(rules, error);
}

/* A row of a CSV repeats its board's size and symbols as flags; any other value is a mistake. */
static bool check_board_flag(const Plan *plan, int rule, Error *error)
{
    const Values *given = &plan->given[rule];
    if (given->count == 0 || plan->board_count == 0)
        return true;
    for (size_t i = 0; i < plan->board_count; i++) {
        const int *own = plan->boards[i].value;
        double value = given->value[0];
        bool same = rule == RULE_WIDTH
                        ? own[rule] == size_width(value) && own[RULE_HEIGHT] == size_height(value)
                        : own[rule] <= value || value_is_formula(value);
        if (own[rule] == RULE_UNSET || (given->count == 1 && same))
            return true;
    }
    const Board *board = plan->boards;
    error_format(error, "--%s does not go with %.400s, which is %dx%d",
                 rule == RULE_WIDTH ? "size" : "symbols or --subset", board->name,
                 board->value[RULE_WIDTH], board->value[RULE_HEIGHT]);
    if (rule == RULE_SYMBOLS)
        error_append(error, " with %d symbols", board->value[RULE_SYMBOLS]);
    return false;
}

static bool check_combination(const Plan *plan, const Combination *combination, uint64_t *hash,
                              Error *error)
{
    if (!plan->varies)
        return combination_check(combination, hash, error);
    for (size_t i = 0; i < plan->board_count; i++) {
        Combination own = combination_on_board(plan, combination, &plan->boards[i]);
        if (!registry_kernel(&own.rules, plan->kernel, error) ||
            !combination_check(&own, hash, error))
            return false;
    }
    return true;
}

static bool add_combinations(Plan *plan, const Rules *rules, Error *error)
{
    const Kernel *kernel = registry_kernel(rules, plan->kernel, error);
    if (!kernel)
        return false;
    for (size_t i = 0; i < plan->strategies.count; i++)
        plan->combinations[plan->count++] =
            (Combination){*rules, kernel, &plan->strategies.item[i], plan->max_turns};
    return true;
}

static void note_skipped(const Plan *plan, const Rules *rules, const Error *why)
{
    Text flags = {0};
    plan_add_rule_flags(plan, rules, &flags);
    monitor_note(plan->monitor, "skipped %s: %s", flags.bytes, why->text);
    text_free(&flags);
}

static bool add_rule_sets(Plan *plan, size_t total, Error *error)
{
    size_t skipped = 0;
    for (size_t number = 0; number < total; number++) {
        if (monitor_due(plan->monitor))
            monitor_progress(plan->monitor, (double)number / (double)total,
                             "checking %zu rule sets", total);
        Rules rules = rules_numbered(plan, number, total);
        if (complete_rules(plan, &rules, error)) {
            if (!add_combinations(plan, &rules, error))
                return false;
        } else if (total == 1) {
            return false;
        } else if (++skipped <= MOST_NOTES) {
            note_skipped(plan, &rules, error);
        }
    }
    if (skipped > MOST_NOTES)
        monitor_note(plan->monitor, "skipped %zu more rule sets that cannot exist",
                     skipped - MOST_NOTES);
    return plan->count > 0 || FAIL(error, "no combination is left to play: %s", error->text);
}

bool plan_expand(Plan *plan, Error *error)
{
    if (plan->strategies.count == 0)
        return FAIL(error, "the plan has no strategy");
    if ((double)plan->games * plan->max_turns > MAX_GAMES_TIMES_TURNS)
        return FAIL(error, "--games times --max-turns is past the limit of %g",
                    MAX_GAMES_TIMES_TURNS);
    if (plan->preset_count == 0)
        plan_use_preset(plan, plan->game->presets);
    if (!check_board_flag(plan, RULE_WIDTH, error) || !check_board_flag(plan, RULE_SYMBOLS, error))
        return false;
    double rule_sets = (double)plan->preset_count;
    for (int rule = 0; rule < MAX_RULES; rule++)
        rule_sets *= (double)values_choices(&plan->given[rule]);
    double total = rule_sets * (double)plan->strategies.count;
    if (total > MAX_COMBINATIONS)
        return FAIL(error, "the flags make %.0f combinations, past the limit of %d", total,
                    MAX_COMBINATIONS);
    plan->combinations = memory_new((size_t)total, sizeof *plan->combinations);
    plan->hashes = memory_new((size_t)total, sizeof *plan->hashes);
    if (!add_rule_sets(plan, (size_t)rule_sets, error) || !plan_finish_formulas(plan, error))
        return false;
    for (size_t i = 0; i < plan->count; i++)
        plan->has_stages |= rules_have_stages(&plan->combinations[i].rules);
    if (plan->metric == MEASURE_STAGES && !plan->has_stages)
        return FAIL(error, "--metric stages needs rules with stages, such as --rules popstar");
    if (plan->lifetime_budget && !game_is_survived(plan->game) && !plan->has_stages)
        return FAIL(error,
                    "--lifetimes is for games that are to be survived, and %s is one only with "
                    "--stage-target",
                    plan->game->name);
    for (size_t i = 0; i < plan->count; i++)
        if (!check_combination(plan, &plan->combinations[i], &plan->hashes[i], error))
            return false;
    return true;
}
