/* tilesim solve: searches for the best play of each board. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/number.h"
#include "sim/base/signals.h"
#include "sim/base/table.h"
#include "sim/cli/session.h"
#include "sim/results/identity.h"
#include "sim/results/solve_csv.h"

typedef struct {
    Solver solver; /* first, for show_progress */
    Plan plan;
    Session session;
    uint64_t first, count, at; /* boards; `at` is counted from `first` */
    Output csv;                /* closed when a terminal gets the table in its place */
    Output moves;
    Text table;
    int64_t total;
    uint64_t done, cleared, proven;
    double nodes;
} Solves;

/* A number of bytes, as in 512M or 2G. */
static bool read_memory(const Args *args, size_t *memory, Error *error)
{
    const char *text = args_value(args, "memory");
    double half = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 2;
    uint64_t bytes = 4000000000;
    /* Under --nodes the default must not depend on the machine. */
    if (!args_value(args, "nodes") && half > 0 && half < (double)bytes)
        bytes = (uint64_t)half;
    if (text && (!parse_count(text, &bytes) || bytes < 64000000))
        return FAIL(error, "--memory takes a number of bytes from 64M up, such as 2G, not '%.80s'",
                    text);
    *memory = (size_t)bytes;
    return true;
}

static bool read_budget(Solving *solving, const Args *args, Error *error)
{
    if (args_value(args, "seconds") && args_value(args, "nodes"))
        return FAIL(error, "give --seconds or --nodes, not both");
    solving->seconds = 1;
    return args_real(args, "seconds", 0.001, 1e7, &solving->seconds, error) &&
           args_count(args, "nodes", 1, UINT64_C(1000000000000000), &solving->nodes, error) &&
           read_memory(args, &solving->memory, error);
}

static bool read_range(Solves *solves, const Args *args, Error *error)
{
    uint64_t boards = solves->plan.board_count ? solves->plan.board_count : MAX_GAMES;
    if (!args_count(args, "index", 0, boards - 1, &solves->first, error))
        return false;
    solves->count = solves->plan.board_count && !args_value(args, "index") ? boards : 1;
    return args_count(args, "games", 1, boards - solves->first, &solves->count, error);
}

static bool record(Solves *solves, uint64_t index, Error *error)
{
    const Solver *solver = &solves->solver;
    const Solution *solution = &solver->solving.solution;
    const Outcome *outcome = &solution->outcome;
    Text moves = {0}, text = {0};
    for (int header = solves->done == 0; header >= 0; header--)
        solve_csv_write_row(&(Row){&text, .header = header}, solver, index);
    output_take(&solves->csv, &text);
    solve_csv_add_moves(&moves, solution);
    if (!solves->csv.file && !solves->session.sharded)
        text_printf(&solves->table, "%" PRIu64 "\t%" PRId64 "\t%d\t%" PRIu64 "\t%s\t%s\n", index,
                    outcome->score, outcome->left, outcome->moves,
                    solution->proven    ? "yes"
                    : solver->cut_short ? "interrupted"
                                        : "no",
                    text_string(&moves));
    if (solves->count > 1)
        text_printf(&text, "# index %" PRIu64 "\n", index);
    text_printf(&text, "%s\n", text_string(&moves));
    output_take(&solves->moves, &text);
    text_free(&moves);
    solves->done++;
    solves->total += outcome->score;
    solves->cleared += outcome->left == 0;
    solves->proven += solution->proven;
    solves->nodes += (double)solution->nodes;
    return output_check(&solves->csv, error);
}

static void show_progress(Solving *solving, double spent, int64_t best_score)
{
    const Solves *solves = (const Solves *)solving;
    if (monitor_due(&terminal_monitor))
        monitor_progress(&terminal_monitor, ((double)solves->at + spent) / (double)solves->count,
                         "board %" PRIu64 " of %" PRIu64 ", best score %" PRId64, solves->at + 1,
                         solves->count, best_score);
}

static bool show_results(Solves *solves, Error *error)
{
    progress_clear();
    Text text = {0};
    if (!solves->csv.file && !solves->session.sharded)
        table_align(&text, &solves->table);
    if (text.size && !output_print(&text, error))
        return false;
    command_note("%" PRIu64 " board%s: score %" PRId64 ", %" PRIu64 " cleared, %" PRIu64
                 " proven best; %s nodes in %s",
                 solves->done, solves->done == 1 ? "" : "s", solves->total, solves->cleared,
                 solves->proven, number_count(solves->nodes).text,
                 number_time(solves->session.own.seconds + session_seconds(&solves->session)).text);
    return true;
}

/* What was found stays in the unfinished files, which never take the outputs' names. */
static bool stop(Solves *solves, Error *error)
{
    Output *outputs[] = {&solves->moves, &solves->csv};
    if (!show_results(solves, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (!output_sync(outputs[i], error))
            return false;
        if (outputs[i]->partial)
            command_note("what was found so far is in %s", outputs[i]->partial);
        output_leave(outputs[i]);
    }
    return FAIL(error, "stopped%s",
                solves->solver.cut_short ? "; the last row has the best play found so far" : "");
}

static bool play(void *context, Error *error)
{
    Solves *solves = context;
    text_add(&solves->table, "index\tscore\tleft\tmoves\tproven\tsolution (row,column)\n");
    for (; solves->at < solves->count; solves->at++) {
        uint64_t index = solves->first + solves->at;
        if (solves->at % solves->session.part.count != solves->session.part.index)
            continue;
        if (solves->done > 0 && signals_caught())
            return stop(solves, error);
        if (!solver_solve(&solves->solver, &solves->session.journal, index, error) ||
            !record(solves, index, error))
            return false;
        if (solves->solver.cut_short)
            return stop(solves, error);
    }
    return show_results(solves, error);
}

static bool finish(void *context, Error *error)
{
    Solves *solves = context;
    return output_commit(&solves->moves, error) && output_commit(&solves->csv, error);
}

static void write_identity(Text *text, const Solves *solves)
{
    const Solving *solving = &solves->solver.solving;
    identity_write(text, &solves->plan, false);
    text_printf(text, "--nodes=%" PRIu64 "\n", solving->nodes);
    if (solving->nodes)
        text_printf(text, "--memory=%zu\n", solving->memory);
    else
        text_printf(text, "--seconds=%.15g\n", solving->seconds);
    text_printf(text, "--index=%" PRIu64 "\n--games=%" PRIu64 "\n", solves->first, solves->count);
    text_printf(text, "the weights=#%" PRIx64 "\n", solves->solver.weights_hash);
}

static bool prepare(Solves *solves, const Args *args, Error *error)
{
    const char *path = args_value(args, "output"), *moves = args_value(args, "save-moves");
    Session *session = &solves->session;
    PlanDefaults defaults = {"klickety", "random", .one_rule_set = true};
    solves->solver.solving.progress = show_progress;
    if (!read_budget(&solves->solver.solving, args, error) ||
        !session_start(session, args, &solves->plan, defaults, error) ||
        !solver_open(&solves->solver, &solves->plan, args_value(args, "weights"), error) ||
        !read_range(solves, args, error) ||
        ((path || !output_is_terminal()) && !session_claim(session, &solves->csv, path, error)) ||
        (moves && !session_claim(session, &solves->moves, moves, error)))
        return false;
    write_identity(&session->identity, solves);
    return solves->moves.file != output_standard() || solves->csv.file != output_standard() ||
           FAIL(error, "--save-moves - needs -o FILE, or the two would share standard output");
}

static int run(const Args *args, Error *error)
{
    Solves *solves = memory_new(1, sizeof *solves);
    int status = prepare(solves, args, error)
                     ? session_run(&solves->session, play, finish, solves, error)
                     : STATUS_USAGE;
    solver_close(&solves->solver);
    session_free(&solves->session);
    text_free(&solves->table);
    plan_free(&solves->plan);
    free(solves);
    return status;
}

static const Flag flags[] = {
    {"seconds", "S", "the time for each board (default 1)", 0},
    {"nodes", "N", "in its place, moves to consider; the result is then the same anywhere", 0},
    {"memory", "BYTES", "the most that the search may use (default 4G)", 0},
    {"index", "I", "the first board, from 0; alone, the only one", 0},
    {"games", "N", "how many boards (default: all that are given, or one of the seed)", 0},
    {"weights", "FILE", "an evaluation from `train`, in place of the shipped one", 0},
    {"output", "FILE", "a CSV with one row per board", 'o'},
    {"save-moves", "FILE", "each board's solution, for replay --moves", 0},
    {"seed", "S", "which deals the boards when none are given (default 1)", 0},
    {"kernel", "NAME", "force baseline, avx2 or one kernel", 0},
    {0},
};

const Command solve_command = {
    .name = "solve",
    .summary = "search for the best play of Klickety boards",
    .about = "Seeks the highest score of each board, which under the klickety preset means the\n"
             "fewest cells left. It stops early when it has proven a result best. Ctrl-C keeps\n"
             "the best play so far in FILE.partial.",
    .examples = "tilesim solve --kde-game 7\n"
                "tilesim solve --rules samegame --seconds 2 --save-moves moves.txt\n"
                "tilesim solve --size 6 --games 20 --nodes 1M -o solved.csv",
    FLAG_TABLES(flags, resume_flags, shard_flags, plan_board_flags, plan_thread_flags),
    .rule_flags = true,
    .serves = solver_serves,
    .run = run,
};
