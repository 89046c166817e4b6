/* tilesim compare: says which strategy is better, by how much, and how sure that is. */
#include "sim/cli/commands/compare.h"

#include "sim/base/number.h"
#include "sim/cli/session.h"
#include "sim/results/identity.h"
#include "sim/results/pairs.h"
#include "sim/view/table/comparison.h"

typedef struct {
    Plan plan;
    Design design;
    CompareRun compare;
    Session session;
} CompareCommand;

bool design_from_flags(Design *design, const Plan *plan, const Args *args, Error *error)
{
    const char *by = args_value(args, "by"), *margin = args_value(args, "margin");
    *design =
        (Design){plan, BY_STRATEGY, .until_decided = args_value(args, "until-decided") != NULL};
    return (!by || design_set_by(design, by, error)) &&
           (!margin || design_set_margin(design, margin, error)) && design_make(design, error);
}

/* The tables go to standard output, unless a CSV does. Frees the text. */
static void show(const CompareCommand *job, Text *tables)
{
    FILE *people = sink_is_piped(&job->session.sink) ? stderr : output_standard();
    progress_clear();
    fputs(text_string(tables), people);
    fflush(people);
    text_free(tables);
}

static bool on_comparison(CompareRun *compare, Comparison *comparison, Error *error)
{
    CompareCommand *job = compare->context;
    Output *pairs = &job->session.sink.file[FILE_OWN];
    if (job->session.sharded)
        return true;
    if (!game_files_copy_group(job->session.games, comparison, compare->group, error))
        return false;
    for (size_t i = 0; i < comparison->side_count; i++) {
        Result result = side_result(&comparison->sides[i], &job->plan);
        if (!sink_add(&job->session.sink, &result, error))
            return false;
    }
    Text text = {0};
    comparison_table_write(&text, comparison);
    show(job, &text);
    pairs_write(&text, comparison);
    output_take(pairs, &text);
    return output_check(pairs, error);
}

static bool play(void *context, Error *error)
{
    CompareCommand *job = context;
    Session *session = &job->session;
    Text header = {0};
    pairs_write_header(&header, &job->design);
    output_take(&session->sink.file[FILE_OWN], &header);
    job->compare = (CompareRun){&job->design,  session->part, sink_game_log(&job->session.sink),
                                on_comparison, job,           .journal = &session->journal};
    return compare_play(&job->compare, error);
}

static bool finish(void *context, Error *error)
{
    CompareCommand *job = context;
    Text footnote = {0};
    comparison_table_write_footnote(&footnote, &job->design);
    show(job, &footnote);
    if (ferror(output_standard()) && !job->session.sink.file[FILE_OWN].file)
        return FAIL(error, "cannot write standard output");
    if (!sink_finish(&job->session.sink, error))
        return false;
    design_note_aim(&job->design);
    return true;
}

static void write_identity(Text *text, const Design *design)
{
    const Judge *judge = &design->judge;
    identity_write(text, design->plan, false);
    text_printf(text, "--by=%s\n--metric=%s\n--until-decided=%s\n--margin=%.15g%s\n",
                design_flag(design), plan_metrics[design->plan->metric],
                design->until_decided ? "on" : "off", judge->margin * (judge->relative ? 100 : 1),
                judge->relative ? "%" : "");
}

static int compare(CompareCommand *job, const Args *args, Error *error)
{
    Session *session = &job->session;
    if (!session_start(session, args, &job->plan, (PlanDefaults){0}, error) ||
        !design_from_flags(&job->design, &job->plan, args, error) ||
        !session_claim_sink(session, FILE_OWN, error))
        return STATUS_USAGE;
    session->design = &job->design;
    if (session->restored)
        job->design.wall_clock = args->shards->had_players;
    else
        write_identity(&session->identity, &job->design);
    int status = session_run(session, play, finish, job, error);
    if (status == STATUS_DONE && job->compare.games > 0)
        command_note("%s game%s in %s", number_count((double)job->compare.games).text,
                     job->compare.games == 1 ? "" : "s",
                     number_time(session_seconds(session)).text);
    return status;
}

static int run(const Args *args, Error *error)
{
    CompareCommand job = {0};
    int status = compare(&job, args, error);
    session_free(&job.session);
    design_free(&job.design);
    plan_free(&job.plan);
    return status;
}

static const Flag flags[] = {
    {"by", "FLAG", "compare the values of a rule flag, or of --rules, for each strategy", 0},
    {"margin", "M", "call a pair equivalent when it differs by less: 2%, or an amount", 0},
    {"until-decided", NULL, "stop once every verdict is known, or at --games (default 1M)", 0},
    {"output", "FILE", "one row per pair; NAME.csv also writes NAME.summary.csv and more", 'o'},
    {"per-game", "FILE", "a CSV with one row per game", 0},
    {0},
};

const Command compare_command = {
    .name = "compare",
    .summary = "say which strategy is better, by how much, and how sure that is",
    .about = "Plays two or more strategies on the same seeds, ranks them, and judges each pair.\n"
             "The 95% intervals hold for all pairs and rule sets together. More turns, a higher\n"
             "score and fewer cells left are better. A pipe gets the CSV, and the tables then go\n"
             "to standard error.",
    .examples = "tilesim compare --strategy random,greedy,bfs\n"
                "tilesim compare --strategy greedy,greedy:noise=0.02 --until-decided --margin 1%\n"
                "tilesim compare --strategy bfs --by preview --preview none,cells -o preview.csv\n"
                "tilesim compare --size 8 --strategy greedy,bfs --max-turns 1000 --lifetimes\n"
                "tilesim compare --rules samegame --metric score",
    FLAG_TABLES(plan_strategy_flags, plan_games_flags, plan_lifetime_flags, flags, resume_flags,
                shard_flags, plan_board_flags, plan_seed_flags, plan_thread_flags),
    .rule_flags = true,
    .run = run,
};
