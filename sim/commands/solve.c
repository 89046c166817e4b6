/* tilesim solve: searches for the best play of each board. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/io/output.h"
#include "sim/io/rows.h"
#include "sim/io/table.h"
#include "sim/plan/plan.h"
#include "sim/run/progress.h"
#include "sim/run/signals.h"
#include "strategies/solving.h"

typedef struct {
    Solving solving; /* first, for show_progress */
    Plan plan;
    Contender solver;
    uint64_t first, count, done; /* boards */
    Output csv;                  /* closed when a terminal gets the table in its place */
    Output moves;
    Text table;
    int64_t total;
    uint64_t cleared, proven;
    double nodes;
} Session;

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

static bool read_range(Session *session, const Args *args, Error *error)
{
    uint64_t boards = session->plan.board_count ? session->plan.board_count : MAX_GAMES;
    if (!args_count(args, "index", 0, boards - 1, &session->first, error))
        return false;
    session->count = session->plan.board_count && !args_value(args, "index") ? boards : 1;
    return args_count(args, "games", 1, boards - session->first, &session->count, error);
}

static bool choose_solver(Session *session, const Args *args, Error *error)
{
    const Plan *plan = &session->plan;
    const Strategy *const *strategy = registry_strategies(plan->game);
    while (*strategy && !(*strategy)->solve)
        strategy++;
    if (!*strategy)
        return FAIL(error,
                    "solve has no search for %s, whose future is dealt as it goes; try "
                    "--game klickety",
                    plan->game->name);
    session->solver = contender_of(*strategy);
    for (int i = 0; (*strategy)->params[i].name; i++)
        if (strcmp((*strategy)->params[i].name, "weights") == 0)
            session->solver.settings.text[i] = args_value(args, "weights");
    uint64_t hash;
    Match match = plan->matches[0];
    match.contender = &session->solver;
    return match_check(&match, &hash, error);
}

static void add_row(Row *row, const Session *session, const Deal *deal, const char *solution)
{
    const Solving *solving = &session->solving;
    const Outcome *outcome = &solving->solution.outcome;
    uint64_t index = session->first + session->done;
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, index);
    rows_add_rules(row, &deal->match.rules, 0);
    row_count(row, "seed", session->plan.seed);
    row_count(row, "index", index);
    row_text(row, "board", deal->board ? deal->board->name : number);
    row_real(row, "score", (double)outcome->score);
    row_count(row, "left", (uint64_t)outcome->left);
    row_count(row, "moves", outcome->moves);
    row_count(row, "proven", solving->solution.proven);
    row_count(row, "nodes", solving->solution.nodes);
    row_text(row, "solution", solution);
    row_end(row);
}

static bool record(Session *session, const Deal *deal, Error *error)
{
    const Solution *solution = &session->solving.solution;
    const Outcome *outcome = &solution->outcome;
    Text moves = {0}, text = {0};
    for (uint64_t i = 0; i < outcome->moves; i++)
        text_printf(&moves, "%s%d,%d", i ? " " : "", solution->moves[i].row,
                    solution->moves[i].col);
    if (session->done == 0)
        add_row(&(Row){&text, .header = true}, session, deal, "");
    add_row(&(Row){&text, .header = false}, session, deal, text_string(&moves));
    output_take(&session->csv, &text);
    if (!session->csv.file)
        text_printf(&session->table, "%" PRIu64 "\t%" PRId64 "\t%d\t%" PRIu64 "\t%s\t%s\n",
                    session->first + session->done, outcome->score, outcome->left, outcome->moves,
                    solution->proven ? "yes" : "no", text_string(&moves));
    text_add(&moves, "\n");
    output_take(&session->moves, &moves);
    text_free(&moves);
    text_free(&text);
    session->done++;
    session->total += outcome->score;
    session->cleared += outcome->left == 0;
    session->proven += solution->proven;
    session->nodes += (double)solution->nodes;
    return output_check(&session->csv, error);
}

static void show_progress(Solving *solving, double spent, int64_t best_score)
{
    const Session *session = (const Session *)solving;
    if (progress_due())
        progress_show(((double)session->done + spent) / (double)session->count,
                      "board %" PRIu64 " of %" PRIu64 ", best score %" PRId64, session->done + 1,
                      session->count, best_score);
}

static bool solve_next(Session *session, Error *error)
{
    const Plan *plan = &session->plan;
    Solving *solving = &session->solving;
    uint64_t index = session->first + session->done;
    Deal deal;
    plan_deal(plan, &plan->matches[0], index, &deal);
    const Kernel *kernel = deal.match.kernel;
    Grid *grid = memory_new(1, kernel->engine->grid_size);
    Position *start = memory_new(1, kernel->engine->position_size);
    Rng dealer = rng_stream(plan->seed, index, ROLE_DEALER);
    kernel->engine->prepare(grid, &deal.match.rules, UINT32_MAX);
    kernel->engine->start(start, grid, deal.cells, &dealer, NULL);
    const Strategy *strategy = registry_find(kernel->strategies, session->solver.strategy->name);
    solving->setup = (Setup){
        strategy, kernel->engine, &deal.match.rules, grid, &session->solver.settings, UINT32_MAX,
        0};
    solving->start = start;
    bool solved = strategy->solve(solving, error) && record(session, &deal, error);
    free(start);
    free(grid);
    return solved;
}

static bool open_outputs(Session *session, const Args *args, Error *error)
{
    const char *path = args_value(args, "output"), *moves = args_value(args, "save-moves");
    if (moves && session->count > 1)
        return FAIL(error, "--save-moves holds one board's moves: pick the board with --index");
    if ((path || !isatty(STDOUT_FILENO)) && !output_open(&session->csv, path, error))
        return false;
    if (moves && !output_open(&session->moves, moves, error))
        return false;
    if (session->moves.file == stdout && session->csv.file == stdout)
        return FAIL(error, "--save-moves - needs -o FILE, or the two would share standard output");
    text_add(&session->table, "index\tscore\tleft\tmoves\tproven\tsolution (row,column)\n");
    return true;
}

static bool finish(Session *session, double seconds, Error *error)
{
    progress_clear();
    Text text = {0};
    if (!session->csv.file)
        table_align(&text, session->table.bytes);
    bool done = (!text.size || output_save(NULL, text.bytes, text.size, error)) &&
                output_commit(&session->csv, error) && output_commit(&session->moves, error);
    text_free(&text);
    if (done)
        command_note("%" PRIu64 " board%s: score %" PRId64 ", %" PRIu64 " cleared, %" PRIu64
                     " proven best; %s nodes in %s",
                     session->done, session->done == 1 ? "" : "s", session->total, session->cleared,
                     session->proven, brief_count(session->nodes).text, brief_time(seconds).text);
    return done;
}

static int solve(Session *session, const Args *args, Error *error)
{
    Solving *solving = &session->solving;
    PlanDefaults defaults = {"klickety", "random", .one_rule_set = true};
    if (!read_budget(solving, args, error) || !plan_make(&session->plan, args, defaults, error) ||
        !choose_solver(session, args, error) || !read_range(session, args, error))
        return STATUS_USAGE;
    signals_catch();
    if (!open_outputs(session, args, error))
        return STATUS_USAGE;
    solving->threads = session->plan.threads;
    solving->halt = signals_halt(0);
    solving->progress = show_progress;
    double started = clock_seconds();
    do
        if (!solve_next(session, error))
            return STATUS_FAILED;
    while (session->done < session->count && !signals_caught());
    if (!finish(session, clock_seconds() - started, error))
        return STATUS_FAILED;
    if (!signals_caught())
        return STATUS_DONE;
    error_format(error, "stopped; the last row has the best play found so far");
    return STATUS_FAILED;
}

static int run(const Args *args)
{
    Session *session = memory_new(1, sizeof *session);
    Error error;
    int status = solve(session, args, &error);
    if (session->solving.kept)
        session->solving.release(session->solving.kept);
    output_discard(&session->csv);
    output_discard(&session->moves);
    text_free(&session->table);
    plan_free(&session->plan);
    free(session);
    return status == STATUS_DONE ? status : command_fail(status, &error);
}

static const Flag flags[] = {
    {"seconds", "S", "the time for each board (default 1)", 0},
    {"nodes", "N", "in its place, moves to consider; the result is then the same anywhere", 0},
    {"memory", "BYTES", "the most that the search may use (default 4G)", 0},
    {"index", "I", "the first board, from 0; alone, the only one", 0},
    {"games", "N", "how many boards (default: all that are given, or one of the seed)", 0},
    {"weights", "FILE", "an evaluation from `train`, in place of the shipped one", 0},
    {"output", "FILE", "a CSV with one row per board", 'o'},
    {"save-moves", "FILE", "one board's solution, for replay --moves", 0},
    {"seed", "S", "which deals the boards when none are given (default 1)", 0},
    {"kernel", "NAME", "force baseline, avx2 or one kernel", 0},
    {0},
};

const Command solve_command = {
    .name = "solve",
    .summary = "search for the best play of Klickety boards",
    .about = "Seeks the highest score of each board, which under the klickety preset means the\n"
             "fewest cells left. It stops early when it has proven a result best. Ctrl-C keeps\n"
             "the best play so far.",
    .examples = "tilesim solve --kde-game 7\n"
                "tilesim solve --rules samegame --seconds 2 --save-moves moves.txt\n"
                "tilesim solve --size 6 --games 20 --nodes 1M -o solved.csv",
    FLAG_TABLES(flags, plan_board_flags, plan_thread_flags),
    .rule_flags = true,
    .run = run,
};
