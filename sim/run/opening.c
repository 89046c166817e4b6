#include "sim/run/opening.h"

#include <math.h>
#include <string.h>

#include "engine/rule_formulas.h"
#include "sim/base/parse.h"

enum {
    PROBE_GAMES = 8,
    LATEST_TURN = 20000,
    LATEST_STAGE = 1000,
    LONGEST_PERIOD = 200, /* a rule that is back up within so many turns or stages has not eased */
    STAGE_TARGET = -1,    /* in place of a rule's number */
};

/* Each rule that may follow the turn or the stage makes the game harder as it rises. */
static double demand(const Rules *rules, int rule, uint32_t time)
{
    if (rule != STAGE_TARGET)
        return rules_value_at(rules, rule, time);
    double before = time > 1 ? rules->game->stage_target(rules, time - 1) : 0;
    return rules->game->stage_target(rules, time) - before;
}

/* The last turn or stage, up to `latest`, at which the rule falls and stays down; or 1. */
static uint32_t last_easing(const Rules *rules, int rule, uint32_t latest)
{
    for (uint32_t time = latest; time > 1; time--) {
        double before = demand(rules, rule, time - 1);
        uint32_t later = time;
        while (later < time + LONGEST_PERIOD && demand(rules, rule, later) < before)
            later++;
        if (later == time + LONGEST_PERIOD)
            return time;
    }
    return 1;
}

/* More than any board can score. */
static double beyond_a_board(const Rules *rules)
{
    double cells = rules_cells(rules), bonus = 0;
    for (int left = 0; left <= rules_cells(rules); left++)
        bonus = fmax(bonus, (double)rules->game->end_bonus(rules, left));
    return cells * fmax(cells, rules_most_points_per_cell(rules)) + bonus;
}

Outcome opening_end(const Rules *rules)
{
    const Game *game = rules->game;
    bool staged = rules_have_stages(rules);
    uint32_t latest = staged ? LATEST_STAGE : (uint32_t)fmin(rules_steady_turn(rules), LATEST_TURN);
    uint32_t time = staged ? last_easing(rules, STAGE_TARGET, latest) : 1;
    for (int rule = RULE_SYMBOLS; game->params[rule].name; rule++)
        if (rules_formula(rules, rule) && game->params[rule].argument &&
            !game->params[rule].choices)
            time = (uint32_t)fmax(time, last_easing(rules, rule, latest));
    if (!staged)
        return (Outcome){.turns = time};
    double score = time > 1 ? game->stage_target(rules, time - 1) : 0;
    if (time > 1 && score > (time - 1) * beyond_a_board(rules))
        return (Outcome){.turns = 1, .stages = 1};
    return (Outcome){.score = (int64_t)fmax(0, fmin(score, 1e12)), .turns = 1, .stages = time};
}

static int round_at(const Rules *rules, uint32_t turn)
{
    return rules_value_at(rules, parse_param_index(rules->game->params, "spawn"), turn);
}

bool opening_is_hard(const Plan *plan, const Combination *combination, Deal *deal)
{
    const Rules *rules = &deal->combination.rules;
    plan_deal(plan, combination, 0, deal);
    if (rules->game->starts_full)
        return rules_have_stages(rules) && opening_end(rules).stages > 1;
    int opening = parse_param_index(rules->game->params, "opening");
    for (size_t board = 1;; board++) {
        if (rules->value[opening] > fmax(rules_cells(rules) / 5.0, round_at(rules, 1) + 2))
            return true;
        if (board >= plan->board_count)
            return opening_end(rules).turns > 1;
        plan_deal(plan, combination, board, deal);
    }
}

double opening_later_floor(const Rules *rules)
{
    double floor = rules->game->turns_floor(rules);
    if (rules->game->starts_full)
        return floor;
    double later = rules_cells(rules) / fmax(1, round_at(rules, opening_end(rules).turns));
    return later > 1.5 * (floor + 1) ? later : floor;
}

void opening_skip(const Combination *combination, const Grid *grid, Position *position,
                  const Outcome *end, Rng *dealer)
{
    const Engine *engine = combination->kernel->engine;
    int8_t cells[MAX_CELLS];
    engine->board(position, cells);
    if (!combination->rules.game->starts_full) {
        memset(cells, EMPTY, sizeof cells);
        cells[0] = 0;
    }
    engine->load(position, grid, cells, end, NULL, -1, dealer);
}

/* Its end is END_NONE after a halt. */
static Outcome play_past_opening(Player *player, uint64_t seed, uint64_t index,
                                 const Outcome *start)
{
    const Outcome *outcome = position_outcome(player->position);
    player_begin(player, seed, index, NULL, NULL);
    opening_skip(&player->combination, player->setup.grid, player->position, start,
                 &player->dealer);
    bool forfeited = false;
    while (outcome->end == END_NONE && !forfeited && !strategy_halted(&player->context)) {
        Move move = player_choose(player);
        forfeited = move.from == NO_CELL;
        if (!forfeited)
            player->engine->play(player->position, move, &player->dealer, NULL);
    }
    player_finish(player);
    Outcome result = *outcome;
    result.end = strategy_halted(&player->context) ? END_NONE
                 : forfeited                       ? END_FORFEIT
                                                   : result.end;
    return result;
}

/* Stops after a game that reaches the cap, which tells enough. */
static bool play_in_turn(const SideBySide *games, int worker, Error *error)
{
    Player *player = player_open(games->job.combination, worker, games->halt, error);
    if (!player)
        return false;
    for (uint64_t i = 0; i < games->job.count; i++) {
        games->outcomes[i] = play_past_opening(player, games->job.seed, i, games->opening_end);
        if (games->outcomes[i].end == END_CAP)
            break;
    }
    player_close(player);
    return true;
}

bool opening_probe(const Plan *plan, const Job *job, const ExternalStrategy *side_by_side,
                   int worker, Tally *tally, Error *error)
{
    Deal deal;
    opening_is_hard(plan, job->combination, &deal);
    Combination late = side_by_side ? *job->combination : deal.combination;
    Outcome start = opening_end(&late.rules), outcomes[PROBE_GAMES] = {0};
    const char *faults[PROBE_GAMES];
    late.max_turns += start.turns;
    SideBySide games = {
        plan,
        {&late, rng_stream(job->seed, 0, ROLE_LIFETIME).state, 0, 1, .count = PROBE_GAMES},
        &plan->halts->worker[worker].flag,
        outcomes,
        faults,
        &start};
    if (!(side_by_side ? side_by_side->play_games(side_by_side->strategy, &games, error)
                       : play_in_turn(&games, worker, error)))
        return false;
    for (Outcome *one = outcomes; one < outcomes + PROBE_GAMES && one->end != END_NONE; one++) {
        one->turns -= start.turns;
        one->score -= start.score;
        tally_add_probe(tally, one);
    }
    return true;
}
