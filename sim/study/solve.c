#include "sim/study/solve.h"

#include <stdlib.h>

#include "engine/memory.h"

static const Strategy *solver_of(const Game *game)
{
    const Strategy *const *strategy = registry_strategies(game);
    while (*strategy && !(*strategy)->solve)
        strategy++;
    return *strategy;
}

bool solver_serves(const Game *game)
{
    return solver_of(game) != NULL;
}

bool solver_open(Solver *solver, const Plan *plan, const char *weights, Error *error)
{
    const Strategy *strategy = solver_of(plan->game);
    if (!strategy)
        return FAIL(
            error,
            "solve has no search for %s, whose future is dealt as it goes; try --game klickety",
            plan->game->name);
    if (plan->has_stages)
        return FAIL(error, "solve works on one board, and with --stage-target chance deals more; "
                           "add --stage-target none");
    solver->plan = plan;
    solver->spec = strategy_spec_of(strategy);
    /* Threads that wait for a processor would overrun a budget of seconds. */
    solver->solving.threads = runner_cores(plan);
    solver->solving.halt = &plan->halts->worker[0].flag;
    int setting = parse_param_index(strategy->params, "weights");
    if (setting >= 0)
        solver->spec.settings.text[setting] = weights;
    Combination combination = plan->combinations[0];
    combination.spec = &solver->spec;
    return combination_check(&combination, &solver->weights_hash, error);
}

void solver_close(Solver *solver)
{
    if (solver->solving.kept)
        solver->solving.release(solver->solving.kept);
}

static bool search(Solver *solver, uint64_t index, Error *error)
{
    Solving *solving = &solver->solving;
    const Rules *rules = &solver->deal.combination.rules;
    const Kernel *kernel = solver->deal.combination.kernel;
    Grid *grid = memory_new(1, kernel->engine->grid_size);
    Position *start = memory_new(1, kernel->engine->position_size);
    Rng dealer = rng_stream(solver->plan->seed, index, ROLE_DEALER);
    kernel->engine->prepare(grid, rules, UINT32_MAX);
    kernel->engine->start(start, grid, solver->deal.cells, &dealer, NULL);
    const Strategy *strategy = registry_find(kernel->strategies, solver->spec.strategy->name);
    solving->setup =
        (Setup){strategy, kernel->engine, rules, grid, &solver->spec.settings, UINT32_MAX, 0};
    solving->start = start;
    bool solved = strategy->solve(solving, error);
    free(start);
    free(grid);
    return solved;
}

bool solver_solve(Solver *solver, Journal *journal, uint64_t index, Error *error)
{
    Solution *solution = &solver->solving.solution;
    plan_deal(solver->plan, solver->plan->combinations, index, &solver->deal);
    if (journal_get_solution(journal, index, solution))
        return true;
    if (!journal_may_play(journal, error) || !search(solver, index, error))
        return false;
    solver->cut_short = solver->plan->halts->cause && !solution->proven;
    return solver->cut_short || journal_put_solution(journal, index, solution, error);
}
