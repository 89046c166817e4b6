/* tilesim sweep: plays every combination of rules and strategies. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/base/number.h"
#include "sim/cli/session.h"
#include "sim/results/identity.h"
#include "sim/results/per_move.h"
#include "sim/view/table/forecast.h"
#include "sim/view/table/summary.h"

typedef struct {
    Plan plan;
    Sweep sweep;
    PerMove moves;
    Session session;
} SweepCommand;

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    SweepCommand *job = sweep->context;
    return job->session.sharded || (game_files_copy_result(job->session.games, result, error) &&
                                    sink_add(&job->session.sink, result, error));
}

/* Says how large the file of --per-move will be, and fails if the disk cannot hold that. */
static bool check_room(SweepCommand *job, long duration, Error *error)
{
    const Run *run = &job->sweep.run;
    const Output *output = &job->moves.log.output;
    Forecast *forecasts = memory_new(run->job_count, sizeof *forecasts);
    bool ok = forecast_jobs(run, duration, forecasts, error), at_least = false;
    double bytes = 0, room = output_room(output);
    for (size_t i = 0; i < run->job_count; i++) {
        bytes += forecasts[i].moves * (double)per_move_record_size(&job->moves);
        at_least |= forecasts[i].at_most;
    }
    free(forecasts);
    /* A large file is worth a larger sample. */
    if (ok && duration == FORECAST_GLANCE && bytes > fmin(1e9, room / 2))
        return check_room(job, FORECAST_USUAL, error);
    const char *about = at_least ? "at least" : "about";
    if (ok && bytes > room)
        return FAIL(error,
                    "--per-move would write %s %sB to %s, and its disk has room for %sB; lower "
                    "--games or --max-turns",
                    about, number_count(bytes).text, output->path, number_count(room).text);
    if (ok)
        command_note("--per-move will write %s %sB to %s", about, number_count(bytes).text,
                     output->path);
    return ok;
}

static bool claim_moves(SweepCommand *job, const char *path, Error *error)
{
    Session *session = &job->session;
    if (session->sharded)
        return FAIL(error, "--per-move does not go with --shard; give each job its own --seed");
    text_printf(&session->identity, "--per-move=%s\n", path);
    session->log[LOG_MOVES] = session->outputs[session->output_count++] = &job->moves.log.output;
    if (!per_move_claim(&job->moves, &job->plan, path, session->path, error))
        return false;
    text_printf(&session->own.log_columns, "moves of %zu bytes\n",
                per_move_record_size(&job->moves));
    return check_room(job, FORECAST_GLANCE, error);
}

static bool play(void *context, Error *error)
{
    SweepCommand *job = context;
    job->sweep.log = sink_game_log(&job->session.sink);
    job->sweep.log.moves = job->moves.log.output.file ? &job->moves.log : NULL;
    if (job->sweep.log.moves && job->moves.log.output.written.size == 0)
        per_move_start(&job->moves);
    return sweep_play(&job->sweep, error);
}

static bool finish(void *context, Error *error)
{
    SweepCommand *job = context;
    return output_sync(&job->moves.log.output, error) && sink_finish(&job->session.sink, error) &&
           (!job->sweep.log.moves || per_move_finish(&job->moves, error));
}

static bool print_forecast(const Run *run, Error *error)
{
    Text text = {0};
    Forecast *forecasts = memory_new(run->job_count, sizeof *forecasts);
    bool ok = forecast_jobs(run, FORECAST_USUAL, forecasts, error);
    if (ok)
        forecast_table_write(&text, run->plan, forecasts);
    free(forecasts);
    return ok && output_print(&text, error);
}

static int sweep_all(SweepCommand *job, const Args *args, Error *error)
{
    Session *session = &job->session;
    const Run *run = &job->sweep.run;
    const char *moves = args_value(args, "per-move");
    if (!session_start(session, args, &job->plan, (PlanDefaults){0}, error))
        return STATUS_USAGE;
    session->sink.explain = args_value(args, "explain") != NULL;
    if (!args_value(args, "output") && output_is_terminal())
        session->sink.table_row = summary_table_add;
    job->sweep = (Sweep){&job->plan,
                         session->part,
                         session->sink.explain,
                         .on_result = on_result,
                         .context = job,
                         .journal = &session->journal};
    sweep_prepare(&job->sweep);
    if (args_value(args, "dry-run"))
        return print_forecast(run, error) ? STATUS_DONE : STATUS_FAILED;
    if (!session->restored)
        identity_write(&session->identity, &job->plan, session->sink.explain);
    if (!session_claim_sink(session, FILE_SUMMARY, error) ||
        (moves && !claim_moves(job, moves, error)))
        return STATUS_USAGE;
    int status = session_run(session, play, finish, job, error);
    double seconds = session_seconds(session);
    if (status == STATUS_DONE && run->games > 0)
        command_note("%s game%s in %s: %s games and %s moves a second",
                     number_count((double)run->games).text, run->games == 1 ? "" : "s",
                     number_time(seconds).text, number_count((double)run->games / seconds).text,
                     number_count((double)run->moves / seconds).text);
    return status;
}

static int run(const Args *args, Error *error)
{
    SweepCommand job = {0};
    int status = sweep_all(&job, args, error);
    session_free(&job.session);
    sweep_free(&job.sweep);
    plan_free(&job.plan);
    return status;
}

static const Flag flags[] = {
    {"output", "FILE", "the summary CSV; NAME.csv also writes NAME.survival.csv, NAME.run.json",
     'o'},
    {"per-game", "FILE", "a CSV with one row per game", 0},
    {"per-move", "FILE", "a NumPy .npy file with the position, move and outcome of every move", 0},
    {"explain", NULL, "also measure fullness, legal moves and clears; by turn in NAME.explain.csv",
     0},
    {"dry-run", NULL, "print the combinations and the time they will take", 0},
    {0},
};

const Command sweep_command = {
    .name = "sweep",
    .summary = "play every combination of rules and strategies",
    .about =
        "Plays every combination of rules and strategies, and reports how the games went.\n"
        "--rules and each rule flag take a value, a list or a range: 7, 5,7,9, 5..12, 4..32:4,\n"
        "9,20x15, path,free. Without -o, a terminal gets a table and a pipe gets the CSV.",
    .examples = "tilesim sweep --size 9 --strategy random --games 1M\n"
                "tilesim sweep --size 5..12 --symbols 3..9 --precision 2% -o sweep.csv\n"
                "tilesim sweep --size 3..16 --lifetimes -o lifetimes.csv\n"
                "tilesim sweep --game klickety --size 6..16 --symbols 3..6 -o klickety.csv\n"
                "tilesim sweep --strategy greedy:noise=0..0.5:0.1 --per-game games.csv",
    FLAG_TABLES(plan_strategy_flags, plan_games_flags, plan_lifetime_flags, flags, resume_flags,
                shard_flags, plan_board_flags, plan_seed_flags, plan_thread_flags),
    .rule_flags = true,
    .run = run,
};
