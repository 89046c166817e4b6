/* tilesim levels: rates each board, and picks those of a wanted difficulty. */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/cli/session.h"
#include "sim/external/boards/board.h"
#include "sim/results/identity.h"
#include "sim/results/level_files.h"
#include "sim/study/campaign.h"
#include "sim/view/table/levels.h"

enum { USUAL_BOARDS = 100, USUAL_GAMES = 100, CAMPAIGN_BOARDS = 5000, CAMPAIGN_GAMES = 1000 };
#define CAMPAIGN_BAND "cleared=10%..90%"

typedef struct {
    Plan plan;
    LevelBand band;
    uint64_t campaign, dealt; /* the values of --campaign, or 0, and of --deal */
    Levels levels;
    Output csv; /* closed when a terminal gets the table in its place */
    Output boards;
    Session session;
} LevelsCommand;

static bool serves(const Game *game)
{
    return game->win != NULL;
}

static bool check_plan(const LevelsCommand *job, const Args *args, Error *error)
{
    const Plan *plan = &job->plan;
    double boards = (double)(job->campaign       ? job->campaign
                             : plan->board_count ? plan->board_count
                                                 : job->dealt);
    if (!serves(plan->game))
        return FAIL(error,
                    "levels rates boards that can be cleared, and %s has none; try --game "
                    "klickety",
                    plan->game->name);
    for (size_t i = 0; i < plan->count; i++)
        if (rules_have_stages(&plan->combinations[i].rules))
            return FAIL(error,
                        "levels rates single boards, and a game of stages goes on to others; "
                        "give --stage-target none");
    if (plan->board_count && args_value(args, "deal"))
        return FAIL(error, "--deal stands in place of given boards; give one or the other");
    if (job->campaign && args_value(args, "shard"))
        return FAIL(error, "--campaign picks its games as it goes, so it takes no --shard");
    if (boards * (double)plan->strategies.count > MAX_LEVEL_RESULTS)
        return FAIL(error, "%.0f boards times %zu strategies are past the limit of %d", boards,
                    plan->strategies.count, MAX_LEVEL_RESULTS);
    return boards * (double)plan->games <= MAX_GAMES ||
           FAIL(error, "--games times the boards is past the limit of %g", (double)MAX_GAMES);
}

static bool read_flags(LevelsCommand *job, const Args *args, Error *error)
{
    Plan *plan = &job->plan;
    if (!args_count(args, "campaign", 1, MAX_CAMPAIGN, &job->campaign, error))
        return false;
    bool campaign = job->campaign > 0;
    const char *band = args_value(args, "band");
    band = !band && campaign ? CAMPAIGN_BAND : band;
    job->dealt = campaign ? CAMPAIGN_BOARDS : USUAL_BOARDS;
    PlanDefaults defaults = {"klickety", campaign ? "casual" : NULL, .one_rule_set = !campaign};
    if ((band && !levels_parse_band(&job->band, band, error)) ||
        !args_count(args, "deal", 1, MAX_BOARDS, &job->dealt, error) ||
        !session_start(&job->session, args, plan, defaults, error))
        return false;
    if (!args_value(args, "games"))
        plan->games = campaign ? CAMPAIGN_GAMES : USUAL_GAMES;
    job->levels = (Levels){plan,
                           band ? &job->band : NULL,
                           &job->session.journal,
                           job->session.part.index,
                           job->session.part.count,
                           .is_campaign = campaign};
    return check_plan(job, args, error) &&
           (campaign ? campaign_check(&job->levels, job->campaign, error)
                     : plan->board_count || levels_deal(plan, job->dealt, error));
}

static bool open_outputs(LevelsCommand *job, const Args *args, Error *error)
{
    const char *path = args_value(args, "output"), *boards = args_value(args, "save-boards");
    Session *session = &job->session;
    identity_write(&session->identity, &job->plan, false);
    text_add(&session->identity, "command=levels\n");
    if (job->campaign)
        text_printf(&session->identity, "--campaign=%" PRIu64 "\n", job->campaign);
    return ((!path && output_is_terminal()) || session_claim(session, &job->csv, path, error)) &&
           (!boards || session_claim(session, &job->boards, boards, error)) &&
           (job->boards.file != output_standard() || job->csv.partial ||
            FAIL(error, "--save-boards - needs -o FILE, or the two would share standard output"));
}

static bool play(void *context, Error *error)
{
    LevelsCommand *job = context;
    levels_take_plan(&job->levels);
    return (!job->campaign || campaign_pick(&job->levels, job->campaign, job->dealt, error)) &&
           levels_rate(&job->levels, error);
}

static void note_result(const Levels *levels, size_t chosen)
{
    size_t unproven = 0;
    for (size_t board = 0; board < levels->count; board++)
        unproven += levels_figure_in_band(levels, board) && !levels_in_band(levels, board);
    if (levels->capped)
        command_note("games reached the cap (--max-turns), and count as they then stood: not "
                     "cleared, with cells left that they might have removed");
    if (levels->forfeited)
        command_note("games were forfeited, and count as they then stood, with the end penalty");
    if (levels->band && !levels->is_campaign && levels->count > 0)
        command_note("%zu of %zu boards are in the band, as %s plays them", chosen, levels->count,
                     levels->plan->strategies.item[levels_judge(levels)].label);
    if (unproven)
        command_note("%zu more are as hard, but the solver found no way to clear them", unproven);
}

static bool write_files(LevelsCommand *job, const size_t *chosen, size_t count, Error *error)
{
    const Levels *levels = &job->levels;
    bool piped = job->boards.file == output_standard();
    bool table = !job->csv.file || (job->campaign && job->csv.partial && !piped);
    Text text = {0};
    if (job->csv.file && levels->count > 0)
        level_files_write_row(&(Row){&text, .header = true}, levels, 0);
    for (size_t board = 0; job->csv.file && board < levels->count; board++) {
        level_files_write_row(&(Row){.text = &text}, levels, board);
        output_take(&job->csv, &text);
    }
    for (size_t i = 0; job->boards.file && i < count; i++) {
        level_files_write_board(&text, levels, chosen[i]);
        output_take(&job->boards, &text);
    }
    if (table && count > 0)
        levels_table_write(&text, levels, chosen, count);
    return (!text.size || output_print(&text, error)) &&
           (count > 0 ? output_commit : output_retire)(&job->boards, error) &&
           (levels->count > 0 ? output_commit : output_retire)(&job->csv, error);
}

static bool write_answer(void *context, Error *error)
{
    LevelsCommand *job = context;
    const char *boards = args_value(job->session.args, "save-boards");
    size_t count, *chosen = levels_choose(&job->levels, &count);
    note_result(&job->levels, count);
    bool ok = write_files(job, chosen, count, error);
    free(chosen);
    if (!ok)
        return false;
    session_forget(&job->session);
    if (job->campaign)
        return campaign_check_slope(&job->levels, job->campaign, error);
    return count > 0 || !boards || FAIL(error, "the band is empty, so %s is not written", boards);
}

static int run(const Args *args, Error *error)
{
    LevelsCommand job = {0};
    int status = read_flags(&job, args, error) && open_outputs(&job, args, error)
                     ? session_run(&job.session, play, write_answer, &job, error)
                     : STATUS_USAGE;
    session_free(&job.session);
    levels_free(&job.levels);
    plan_free(&job.plan);
    return status;
}

static const Flag flags[] = {
    {"campaign", "N", "pick N boards that go in even steps from the band's easy end to its hard",
     0},
    {"deal", "N",
     "the first N boards of the seed (default 100; in a campaign, up to 5000 a rule set)", 0},
    {"games", "N", "games of each strategy on each board (default 100; in a campaign 1000)", 0},
    {"band", "FIGURE=RANGE",
     "the wanted difficulty for the last strategy: cleared=20%..40%, or score= or left=", 0},
    {"save-boards", "FILE",
     "the boards in the band with their rules, the easiest first, for --board", 0},
    {"output", "FILE", "a CSV with one row per board", 'o'},
    {0},
};

const Command levels_command = {
    .name = "levels",
    .summary = "rate Klickety boards, or make a campaign of them",
    .about =
        "Lets each strategy play each board many times, and gives a row for each board with\n"
        "the share cleared, the score and the cells left. Without -o, a terminal gets a table\n"
        "of the boards in the band and a pipe gets the CSV. Under a band of cleared, only a\n"
        "board with a solution is in it.\n\n"
        "With --campaign the rule flags may be ranges, and the boards never shrink from level to\n"
        "level. The defaults are then --strategy casual and --band " CAMPAIGN_BAND ". It exits 1\n"
        "if it finds no board near some level's goal.",
    .examples =
        "tilesim levels --campaign 30 --size 5..12 --symbols 3..5 --band cleared=5%..90% "
        "--save-boards campaign.txt -o campaign.csv\n"
        "tilesim levels --size 8 --symbols 3 --deal 200 -o levels.csv\n"
        "tilesim levels --size 8 --symbols 3 --band cleared=20%..40% --save-boards easy.txt\n"
        "tilesim levels --kde-game 1..20 --strategy tabu --band left=0..30",
    FLAG_TABLES(flags, plan_strategy_flags, plan_board_flags, resume_flags, shard_flags,
                plan_seed_flags, plan_thread_flags),
    .rule_flags = true,
    .serves = serves,
    .run = run,
};
