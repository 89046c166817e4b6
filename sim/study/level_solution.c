#include "sim/study/level_solution.h"

#include "sim/run/rule_text.h"
#include "sim/study/solve.h"

enum { SOLVER_NODES = 1000000, SOLVER_MEMORY = 256000000 };

static char *text_of(const Solution *found)
{
    Text text = {0};
    for (uint64_t i = 0; found->outcome.end == END_CLEARED && i < found->outcome.moves; i++)
        text_printf(&text, "%s%d,%d", i ? " " : "", found->moves[i].row, found->moves[i].col);
    return text.bytes;
}

typedef struct {
    Observer observer;
    const Engine *engine;
    Solution *game;
    size_t moves;
} Recorder;

static void record_move(Observer *observer, const Position *position, const Event *event)
{
    Recorder *recorder = (Recorder *)observer;
    if (event->kind == EVENT_REMOVE)
        recorder->game->moves[recorder->moves++] =
            recorder->engine->spot(position, event->move.from);
}

static bool is_running(const Plan *plan, Error *error)
{
    return atomic_load(&plan->halts->cause) == 0 || FAIL(error, "stopped");
}

bool solution_from_games(const Plan *plan, const Job *job, char **solution, Error *error)
{
    for (size_t i = 0; i < plan->external_count; i++)
        if (plan->external[i].strategy == job->combination->spec->strategy)
            return true;
    Player *player = player_open(job->combination, 0, &plan->halts->worker[0].flag, error);
    if (!player)
        return false;
    Solution game;
    for (uint64_t i = 0; !*solution && i < job->count && is_running(plan, error); i++) {
        Recorder recorder = {{record_move}, player->engine, .game = &game};
        game.outcome = player_play_game(player, job->seed, job->first + i * job->step, job->cells,
                                        &recorder.observer);
        *solution = text_of(&game);
    }
    player_close(player);
    return is_running(plan, error);
}

/* The solver seeks the highest score, which under the game's usual scoring is an empty grid. */
static Rules with_usual_scoring(Rules rules)
{
    const Game *game = rules.game;
    const Rules usual = rules_from_preset(game, game->presets);
    for (int rule = 0; game->params[rule].name; rule++)
        if (game->params[rule].scores_only)
            rules_set(&rules, rule, usual.value[rule]);
    return rules;
}

static bool solve(const Plan *plan, const Job *job, Solver *solver, Error *error)
{
    Combination combination = *job->combination;
    combination.rules = with_usual_scoring(combination.rules);
    Board board = {.cells = (int8_t *)job->cells};
    board.value[RULE_SYMBOLS] = combination.rules.value[RULE_SYMBOLS];
    Plan alone = *plan;
    alone.combinations = &combination;
    alone.boards = &board;
    alone.count = alone.board_count = 1;
    alone.varies = 0;
    alone.threads = 1; /* most boards take less time than threads do to start */
    bool ok = (combination.kernel = registry_kernel(&combination.rules, plan->kernel, error)) &&
              solver_open(solver, &alone, NULL, error) && solver_solve(solver, NULL, 0, error);
    solver_close(solver);
    return ok && is_running(plan, error);
}

bool solution_from_solver(const Plan *plan, Journal *journal, const Job *job, char **solution,
                          Error *error)
{
    Solver solver = {.solving = {.nodes = SOLVER_NODES, .memory = SOLVER_MEMORY}};
    Solution *found = &solver.solving.solution;
    uint64_t key = journal_job_key(&(Job){job->combination, .cells = job->cells});
    bool ok =
        journal_get_solution(journal, key, found) ||
        (solve(plan, job, &solver, error) && journal_put_solution(journal, key, found, error));
    *solution = ok ? text_of(found) : NULL;
    return ok;
}
