#include "sim/run/worker.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/base/clock.h"
#include "sim/run/explain.h"
#include "sim/run/opening.h"
#include "sim/run/rule_text.h"

static bool same_combination(const Combination *a, const Combination *b)
{
    return a->spec == b->spec && a->max_turns == b->max_turns && rules_equal(&a->rules, &b->rules);
}

static void deal_game(Worker *worker, const Run *run, const Job *job, uint64_t index)
{
    Deal *deal = &worker->deal;
    if (job->cells) {
        deal->combination = *job->combination;
        deal->board = NULL;
        deal->cells = job->cells;
    } else {
        plan_deal(run->plan, job->combination, index, deal);
    }
    if (run->log.output) {
        text_clear(&worker->row_start);
        run->log.start(&worker->row_start, &deal->combination, job->seed);
    }
}

static void replace_player(Worker *worker, Player *player)
{
    pthread_mutex_lock(&worker->lock);
    player_close(worker->player);
    worker->player = player;
    pthread_mutex_unlock(&worker->lock);
}

/* Deals the game, and opens a player for it. */
static bool prepare(Worker *worker, const Run *run, const Job *job, uint64_t index, Error *error)
{
    const Combination *combination = &worker->deal.combination;
    deal_game(worker, run, job, index);
    if (!worker->player || !same_combination(&worker->player->combination, combination)) {
        replace_player(worker, NULL);
        replace_player(worker, player_open(combination, worker->number,
                                           &run->plan->halts->worker[worker->number].flag, error));
    }
    return worker->player != NULL;
}

static Outcome play_game(Worker *worker, const Run *run, Block *block, uint64_t index)
{
    const MoveLog *log = run->log.moves;
    uint64_t seed = run->jobs[block->job].seed;
    Explainer explainer;
    if (run->explain)
        explainer = explain_start(&worker->deal.combination, &block->tally);
    Observer *observer = run->explain ? &explainer.observer : NULL;
    if (log)
        return log->play(log, block, worker->player, seed, index, worker->deal.cells, observer);
    return player_play_game(worker->player, seed, index, worker->deal.cells, observer);
}

/* Names the rules too when the run has several, so that the game can be played again. */
static void add_forfeit(Block *block, const Worker *worker, const Run *run, uint64_t index,
                        const char *fault)
{
    const Plan *plan = run->plan;
    Text *text = &block->forfeits;
    const Combination *combination = &worker->deal.combination;
    text_printf(text, "%s forfeits game %" PRIu64 ": %s", combination->spec->label, index, fault);
    if (plan->count > plan->strategies.count) {
        text_add(text, " (");
        plan_add_rule_flags(plan, &combination->rules, text);
        if (run->jobs[block->job].seed != plan->seed)
            text_printf(text, " --seed %" PRIu64, run->jobs[block->job].seed);
        text_add(text, ")");
    }
    text_add(text, "\n");
}

static void record(Worker *worker, const Run *run, Block *block, uint64_t index,
                   const Outcome *outcome, const char *fault)
{
    const Board *board = worker->deal.board;
    if (block->outcomes)
        block->outcomes[block->tally.sum[SUM_GAMES]] = *outcome;
    tally_add_game(&block->tally, outcome);
    if (board)
        tally_add_board(&block->tally, outcome, (uint32_t)(board - run->plan->boards));
    if (run->log.output)
        run->log.row(&block->rows, &worker->row_start, board, index, outcome);
    if (outcome->end == END_FORFEIT)
        add_forfeit(block, worker, run, index, fault);
}

const ExternalStrategy *worker_side_by_side(const Run *run, size_t job)
{
    const Plan *plan = run->plan;
    for (size_t i = 0; i < plan->external_count; i++)
        if (plan->external[i].play_games &&
            plan->external[i].strategy == run->jobs[job].combination->spec->strategy)
            return &plan->external[i];
    return NULL;
}

static bool play_side_by_side(Worker *worker, const Run *run, Block *block,
                              const ExternalStrategy *player, Error *error)
{
    const Job *job = &run->jobs[block->job];
    uint64_t first = job->first + block->start * job->step;
    SideBySide games = {run->plan,
                        {job->combination, job->seed, first, job->step, .count = block->count},
                        &run->plan->halts->worker[worker->number].flag,
                        memory_try(block->count, sizeof(Outcome), error),
                        memory_try(block->count, sizeof(char *), error),
                        NULL};
    double started = clock_seconds();
    bool ok = games.outcomes && games.faults &&
              (block->count == 0 || player->play_games(player->strategy, &games, error));
    block->seconds = clock_seconds() - started;
    for (uint64_t i = 0; ok && i < block->count; i++) {
        deal_game(worker, run, job, first + i * job->step);
        record(worker, run, block, first + i * job->step, &games.outcomes[i], games.faults[i]);
    }
    free(games.outcomes);
    free((void *)games.faults);
    return ok;
}

/* Goes with game 0, so that a tally of many blocks has it once. */
static bool probe_opening(Worker *worker, const Run *run, Block *block, Error *error)
{
    const Job *job = &run->jobs[block->job];
    if (block->count == 0 || job->cells || job->first + block->start * job->step > 0)
        return true;
    if (!opening_is_hard(run->plan, job->combination, &worker->deal))
        return true;
    replace_player(worker, NULL);
    return opening_probe(run->plan, job, worker_side_by_side(run, block->job), worker->number,
                         &block->tally, error);
}

bool worker_play(Worker *worker, const Run *run, Block *block, Error *error)
{
    const Job *job = &run->jobs[block->job];
    if (run->keep_outcomes)
        block->outcomes = memory_new(block->count, sizeof *block->outcomes);
    const ExternalStrategy *side_by_side = worker_side_by_side(run, block->job);
    if (!probe_opening(worker, run, block, error))
        return false;
    if (side_by_side)
        return play_side_by_side(worker, run, block, side_by_side, error);
    /* Processor time is proof against a busy machine, but a bot or plug-in may work elsewhere.
     * All strategies of a run share one clock, so that their times compare. */
    double (*clock)(void) = run->plan->external_count > 0 ? clock_seconds : clock_thread_seconds;
    double started = clock();
    bool unwatched = !run->explain && !run->log.moves && !run->plan->board_count && !job->cells;
    Outcome together[GAMES_TOGETHER];
    unsigned finished = 0;
    for (uint64_t i = 0; i < block->count; i++, finished >>= 1) {
        uint64_t index = job->first + (block->start + i) * job->step;
        if ((i == 0 || run->plan->board_count) && !prepare(worker, run, job, index, error))
            return false;
        if (i == 0)
            started = clock();
        if (unwatched && i % GAMES_TOGETHER == 0 && block->count - i >= GAMES_TOGETHER)
            finished = player_play_together(worker->player, job->seed, index, job->step, together);
        Outcome outcome =
            finished & 1 ? together[i % GAMES_TOGETHER] : play_game(worker, run, block, index);
        if (outcome.end == END_NONE)
            break;
        record(worker, run, block, index, &outcome, worker->player->context.fault.text);
    }
    block->seconds = clock() - started;
    return true;
}

void worker_close(Worker *worker)
{
    replace_player(worker, NULL);
    text_free(&worker->row_start);
}

uint32_t worker_turns(Worker *worker)
{
    if (pthread_mutex_trylock(&worker->lock) != 0)
        return 0;
    /* The game goes on meanwhile: a stale number does no harm. */
    uint32_t turns =
        worker->player
            ? __atomic_load_n(&position_outcome(worker->player->position)->turns, __ATOMIC_RELAXED)
            : 0;
    pthread_mutex_unlock(&worker->lock);
    return turns;
}
