/* tilesim suite: scores strategies on a fixed list of tasks. */
#include "sim/view/table/suite.h"

#include "sim/base/number.h"
#include "sim/cli/session.h"
#include "sim/results/identity.h"
#include "sim/results/suite_csv.h"

typedef struct {
    Plan plan;
    SuiteRun suite;
    Sweep sweep;
    Session session;
} SuiteCommand;

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    SuiteCommand *job = sweep->context;
    if (job->session.sharded)
        return true;
    suite_add(&job->suite, result);
    return game_files_copy_result(job->session.games, result, error) &&
           sink_add(&job->session.sink, result, error);
}

static bool read_games(SuiteGames *games, const Args *args, Error *error)
{
    if (args->operand_count != 1) {
        error_format(error, "suite takes the name of one suite:");
        for (const Suite *const *suite = suites; *suite; suite++)
            error_append(error, "%s %s", suite == suites ? "" : " or", (*suite)->name);
        return false;
    }
    *games = (SuiteGames){
        suite_find(args->operands[0], error), .fresh = args_value(args, "seed") != NULL,
        .task = args_value(args, "task"), .check = args_value(args, "check") != NULL};
    if (games->check && !games->fresh && args_value(args, "shard"))
        return FAIL(
            error,
            "--check with --shard needs --seed, so that all shards play the same fresh games");
    return games->suite && args_count(args, "seed", 0, UINT64_MAX, &games->seed, error);
}

static bool play(void *context, Error *error)
{
    SuiteCommand *job = context;
    Session *session = &job->session;
    job->sweep = (Sweep){&job->plan,
                         session->part,
                         .log = sink_game_log(&job->session.sink),
                         .on_result = on_result,
                         .context = job,
                         .journal = &session->journal,
                         .seeds = job->suite.seeds};
    sweep_prepare(&job->sweep);
    return sweep_play(&job->sweep, error);
}

static bool finish(void *context, Error *error)
{
    SuiteCommand *job = context;
    Sink *sink = &job->session.sink;
    bool piped = sink_is_piped(sink);
    Text text = {0};
    suite_conclude(&job->suite);
    suite_csv_write(&text, &job->suite);
    output_take(&sink->file[FILE_OWN], &text);
    /* The notes on these advise flags that a suite does not have. */
    sink->capped = sink->rare = 0;
    sink->doubtful = false;
    if (!sink_finish(sink, error))
        return false;
    suite_table_write(&text, &job->suite);
    text_add(&text, job->suite.games.check ? "\n" : "");
    bool agree = suite_add_verdicts(&text, &job->suite);
    session_forget(&job->session);
    progress_clear();
    if (piped)
        fputs(text.bytes, stderr);
    bool shown = piped || output_print(&text, error);
    text_free(&text);
    return shown && (agree || FAIL(error, "fresh games do not bear out the published points"));
}

static int print_tasks(SuiteGames games, Error *error)
{
    Text text = {0};
    suite_table_write_tasks(&text, games);
    return output_print(&text, error) ? STATUS_DONE : STATUS_FAILED;
}

static int score(SuiteCommand *job, const Args *args, Error *error)
{
    SuiteGames games;
    if (!read_games(&games, args, error))
        return STATUS_USAGE;
    if (args_value(args, "tasks"))
        return print_tasks(games, error);
    Session *session = &job->session;
    Plan *plan = &job->plan;
    if (!session_start(session, args, plan, (PlanDefaults){.game = games.suite->game}, error))
        return STATUS_USAGE;
    /* A check that is resumed keeps the seed that it drew. */
    Plan earlier = {0};
    if (games.check && !games.fresh)
        games.seed = identity_read_amounts(text_string(&session->earlier.identity), &earlier)
                         ? earlier.seed
                         : suite_draw_seed();
    if (!(session->restored ? suite_check_plan : suite_expand)(games, plan, error) ||
        !session_claim_sink(session, FILE_OWN, error))
        return STATUS_USAGE;
    suite_start(&job->suite, games, plan);
    text_printf(&session->identity, "suite=%s (%s)\n--seed=%s\n", games.suite->name,
                suite_hash(games.suite).text, job->suite.seed_text);
    if (games.task || games.check)
        text_printf(&session->identity, "--task=%s\n--check=%s\n", games.task ? games.task : "all",
                    games.check ? "on" : "off");
    identity_write(&session->identity, plan, false);
    int status = session_run(session, play, finish, job, error);
    if (status == STATUS_DONE && job->sweep.run.games > 0)
        command_note("%s games in %s", number_count((double)job->sweep.run.games).text,
                     number_time(session_seconds(session)).text);
    return status;
}

static int run(const Args *args, Error *error)
{
    SuiteCommand job = {0};
    int status = score(&job, args, error);
    session_free(&job.session);
    sweep_free(&job.sweep);
    suite_free(&job.suite);
    plan_free(&job.plan);
    return status;
}

static const Flag flags[] = {
    {"seed", "S", "play fresh games of the same tasks, in place of the published ones", 0},
    {"check", NULL, "also play fresh games, and fail if the published points are 3 errors higher",
     0},
    {"task", "NAME", "play only this task", 0},
    {"output", "FILE",
     "one row per strategy and task; NAME.csv also writes NAME.summary.csv and more", 'o'},
    {"per-game", "FILE", "a CSV with one row per game", 0},
    {"kernel", "NAME", "force baseline, avx2 or one kernel; the games stay the same", 0},
    {"tasks", NULL, "print the tasks and the flags that play each, and play nothing", 0},
    {0},
};

const Command suite_command = {
    .name = "suite",
    .operands = "NAME",
    .summary = "score strategies on a fixed benchmark: lines-v1 or klickety-v1",
    .about = "Plays the fixed tasks of lines-v1 or klickety-v1, and gives each strategy one score\n"
             "with its 95% interval and its cost: random is 0 points, and the best baseline 100.\n"
             "A suite fixes its rules, games and budget. A pipe gets the CSV, and the tables then\n"
             "go to standard error.",
    .examples = "tilesim suite lines-v1 --strategy greedy,bfs,expert:depth=1 -o suite.csv\n"
                "tilesim suite klickety-v1 --bot 'mine=python3 bot.py'\n"
                "tilesim suite lines-v1 --strategy bfs --check",
    FLAG_TABLES(plan_strategy_flags, flags, resume_flags, shard_flags, plan_thread_flags),
    .run = run,
};
