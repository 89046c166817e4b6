/* A caller's policy in a sweep of its own, a comparison with built-in strategies, or a suite. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/api/call.h"
#include "sim/api/options.h"
#include "sim/api/policy.h"
#include "sim/base/flag_value.h"
#include "sim/results/pairs.h"
#include "sim/results/per_game.h"
#include "sim/results/sink.h"
#include "sim/results/suite_csv.h"
#include "sim/study/compare.h"
#include "sim/study/sweep.h"

struct TilesimEvaluation {
    const Option *options; /* the caller's, while it is being opened */
    Halts halts;
    Plan plan;
    Design design;  /* of no group, unless it is a comparison */
    SuiteRun suite; /* with no entries, unless it is one */
    BatchPolicy policy;
    NoteKeeper notes;
    Sink sink; /* with no file, for the notes that it gives */
    Text summary, pairs, points;
    bool keeps_games, agrees;
    char *games;
    size_t games_size;
};

static bool read_design(TilesimEvaluation *evaluation, const Option *options, Error *error)
{
    const char *margin = option_value(options, "margin");
    Design *design = &evaluation->design;
    *design = (Design){&evaluation->plan, BY_STRATEGY,
                       .until_decided = option_value(options, "until-decided") != NULL};
    if (!option_value(options, "against"))
        return (!margin && !design->until_decided) ||
               FAIL(error, "--%s needs --against", margin ? "margin" : "until-decided");
    return (!margin || design_set_margin(design, margin, error)) && design_make(design, error);
}

static bool read_players(TilesimEvaluation *evaluation, const Option *options, Error *error)
{
    const char *name = option_value(options, "name"), *against = option_value(options, "against");
    Plan *plan = &evaluation->plan;
    uint64_t batch = 1024;
    if (!flag_count("batch", option_value(options, "batch"), 1, TILESIM_MAX_BATCH, &batch, error))
        return false;
    evaluation->policy.batch = (int)batch;
    name = name ? name : "policy";
    return policy_add(plan, &evaluation->policy, name, error) &&
           plan_parse_strategies(plan, &plan->strategies, name, error) &&
           (!against || strategy_list_parse(&plan->strategies, against, plan->game,
                                            registry_strategies(plan->game), error));
}

static bool read_suite(TilesimEvaluation *evaluation, const Option *options, Error *error)
{
    static const char *const names[] = {"suite",  "against", "name", "batch", "seed", "threads",
                                        "reward", "pad",     "task", "check", NULL};
    Plan *plan = &evaluation->plan;
    const Suite *suite = suite_find(option_value(options, "suite"), error);
    for (const Option *option = options; suite && option->name; option++)
        if (parse_choice(option->name, names) < 0)
            return FAIL(error, "a suite fixes its rules and games, so it has no flag --%.80s",
                        option->name);
    if (!suite)
        return false;
    plan->game = suite_game(suite);
    if (!plan_read_options(plan, options, error))
        return false;
    SuiteGames games = {suite, option_value(options, "seed") != NULL, plan->seed,
                        option_value(options, "task"), option_value(options, "check") != NULL};
    if (games.check && !games.fresh)
        games.seed = suite_draw_seed();
    if (!read_players(evaluation, options, error) || !suite_expand(games, plan, error))
        return false;
    suite_start(&evaluation->suite, games, plan);
    return true;
}

static bool open_evaluation(void *context, Error *error)
{
    static const char *const own[] = {"against",         "name",          "batch",    "games",
                                      "metric",          "precision",     "margin",   "lifetimes",
                                      "lifetime-budget", "until-decided", "per-game", NULL};
    TilesimEvaluation *evaluation = context;
    const Option *options = evaluation->options;
    Plan *plan = &evaluation->plan;
    evaluation->notes = note_keeper_new();
    *plan = plan_new(registry_games[0]);
    plan->monitor = &evaluation->notes.monitor;
    plan->halts = &evaluation->halts;
    evaluation->keeps_games = option_value(options, "per-game") != NULL;
    bool ok = option_value(options, "suite") ? read_suite(evaluation, options, error)
                                             : options_read(plan, options, own, error) &&
                                                   read_players(evaluation, options, error) &&
                                                   options_expand(plan, options, error) &&
                                                   read_design(evaluation, options, error);
    return ok && options_read_reward(options, &evaluation->policy.rewards_turns, error) &&
           options_read_pad(options, plan, &evaluation->policy.padded, error);
}

TilesimEvaluation *tilesim_evaluation_open(const TilesimOption *options, TilesimError *error)
{
    Error why;
    TilesimEvaluation *evaluation = memory_try(1, sizeof *evaluation, &why);
    if (evaluation)
        evaluation->options = options_of(options);
    bool ok = evaluation && call_guarded(open_evaluation, evaluation, &why);
    if (call_result(ok, &why, error) == TILESIM_OK)
        return evaluation;
    tilesim_evaluation_close(evaluation);
    return NULL;
}

static void drop_results(TilesimEvaluation *evaluation)
{
    text_free(&evaluation->summary);
    text_free(&evaluation->pairs);
    text_free(&evaluation->points);
    free(evaluation->games);
    evaluation->games = NULL;
    evaluation->agrees = false;
}

void tilesim_evaluation_close(TilesimEvaluation *evaluation)
{
    if (!evaluation)
        return;
    design_free(&evaluation->design);
    suite_free(&evaluation->suite);
    plan_free(&evaluation->plan);
    text_free(&evaluation->notes.text);
    drop_results(evaluation);
    free(evaluation);
}

typedef struct {
    TilesimEvaluation *evaluation;
    const Result *result;
} NewResult;

static bool add_result(void *context, Error *error)
{
    TilesimEvaluation *evaluation = ((NewResult *)context)->evaluation;
    const Result *result = ((NewResult *)context)->result;
    for (int header = !evaluation->summary.size; header >= 0; header--) {
        Row row = {&evaluation->summary, .header = header};
        summary_write(&row, result);
        row_end(&row);
    }
    if (!evaluation->suite.entries)
        return sink_add(&evaluation->sink, result, error);
    suite_add(&evaluation->suite, result);
    return true;
}

/* It may be called on any of the run's threads. */
static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    return call_guarded(add_result, &(NewResult){sweep->context, result}, error);
}

static void add_points(TilesimEvaluation *evaluation)
{
    suite_conclude(&evaluation->suite);
    suite_csv_write(&evaluation->points, &evaluation->suite);
    Text verdicts = {0};
    evaluation->agrees = suite_add_verdicts(&verdicts, &evaluation->suite);
    text_add(&evaluation->notes.text, evaluation->agrees ? "" : text_string(&verdicts));
    text_free(&verdicts);
}

static bool add_comparison(TilesimEvaluation *evaluation, const Comparison *comparison,
                           Error *error)
{
    for (size_t i = 0; i < comparison->side_count; i++) {
        Result result = side_result(&comparison->sides[i], &evaluation->plan);
        if (!add_result(&(NewResult){evaluation, &result}, error))
            return false;
    }
    pairs_write_header(&evaluation->pairs, &evaluation->design);
    pairs_write(&evaluation->pairs, comparison);
    comparison_add_caveats(&evaluation->notes.text, comparison);
    design_note_aim(&evaluation->design);
    return true;
}

static bool play_study(TilesimEvaluation *evaluation, GameLog log, Error *error)
{
    bool ok;
    if (evaluation->design.group_count) {
        Comparison comparison;
        ok = comparison_play(&comparison, &evaluation->design, 0, log, error) &&
             add_comparison(evaluation, &comparison, error);
        comparison_free(&comparison);
    } else {
        Sweep sweep = {
            &evaluation->plan, {0, 1}, .log = log, .on_result = on_result, .context = evaluation};
        sweep.seeds = evaluation->suite.entries ? evaluation->suite.seeds : NULL;
        sweep_prepare(&sweep);
        ok = sweep_play(&sweep, error);
        if (ok && sweep.seeds)
            add_points(evaluation);
        sweep_free(&sweep);
    }
    return ok && sink_finish(&evaluation->sink, error);
}

static bool play(void *context, Error *error)
{
    TilesimEvaluation *evaluation = context;
    if (!evaluation->keeps_games)
        return play_study(evaluation, (GameLog){0}, error);
    Output games = {.file = open_memstream(&evaluation->games, &evaluation->games_size),
                    .path = "the rows"};
    if (!games.file)
        return *error = (Error){"out of memory", true}, false;
    Text header = {0};
    per_game_write_header(&header, &evaluation->plan);
    output_take(&games, &header);
    GameLog log = sink_game_log(&evaluation->sink);
    log.output = &games;
    bool ok = play_study(evaluation, log, error) && output_check(&games, error);
    fclose(games.file);
    return ok;
}

int tilesim_evaluation_run(TilesimEvaluation *evaluation, TilesimPolicy *policy, void *context,
                           TilesimError *error)
{
    if (!policy)
        return call_result(false, &(Error){.text = "the policy is NULL"}, error);
    evaluation->policy.choose = policy;
    evaluation->policy.context = context;
    evaluation->policy.stopped = false;
    evaluation->sink = (Sink){.plan = &evaluation->plan};
    drop_results(evaluation);
    Error why;
    bool ok = call_on_new_thread(play, evaluation, &why);
    if (!ok && (evaluation->policy.stopped || evaluation->halts.cause))
        return call_stopped(error);
    return call_result(ok, &why, error);
}

void tilesim_evaluation_stop(TilesimEvaluation *evaluation)
{
    halts_raise(&evaluation->halts, 1);
}

const char *tilesim_evaluation_summary(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->summary);
}

const char *tilesim_evaluation_pairs(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->pairs);
}

const char *tilesim_evaluation_games(const TilesimEvaluation *evaluation)
{
    return evaluation->games ? evaluation->games : "";
}

const char *tilesim_evaluation_points(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->points);
}

double tilesim_evaluation_cost(const TilesimEvaluation *evaluation, size_t row)
{
    const SuiteRun *run = &evaluation->suite;
    for (size_t entry = 0; evaluation->points.size && entry < run->entry_count; entry++)
        for (size_t task = 0; task <= run->games.suite->count; task++)
            if (suite_has_score(run, task) && row-- == 0)
                return points_cost(&run->entries[entry].task[task]);
    return NAN;
}

int tilesim_evaluation_agrees(const TilesimEvaluation *evaluation)
{
    return evaluation->agrees;
}

const char *tilesim_evaluation_notes(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->notes.text);
}
