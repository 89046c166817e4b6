/* A caller's policy in a sweep of its own, a comparison with built-in strategies, or a suite. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/api/call.h"
#include "sim/api/options.h"
#include "sim/api/policy.h"
#include "sim/base/flag_value.h"
#include "sim/results/pairs.h"
#include "sim/results/sink.h"
#include "sim/results/suite_csv.h"
#include "sim/study/compare.h"
#include "sim/study/sweep.h"

struct TilesimEvaluation {
    Halts halts;
    Plan plan;
    Design design;  /* of no group, unless it is a comparison */
    SuiteRun suite; /* with no entries, unless it is one */
    BatchPolicy policy;
    NoteKeeper notes;
    Sink sink; /* with no file, for the notes that it gives */
    Text summary, pairs, points;
};

typedef struct {
    TilesimEvaluation *evaluation;
    const TilesimOption *given;
    Option *options;
} EvaluationRequest;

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
    static const char *const names[] = {"suite", "against", "name", "batch",
                                        "seed",  "threads", NULL};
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
    SuiteGames games = {suite, option_value(options, "seed") != NULL, plan->seed};
    if (!read_players(evaluation, options, error) || !suite_expand(games, plan, error))
        return false;
    suite_start(&evaluation->suite, games, plan);
    return true;
}

static bool open_evaluation(void *context, Error *error)
{
    static const char *const own[] = {"against",         "name",          "batch",  "games",
                                      "metric",          "precision",     "margin", "lifetimes",
                                      "lifetime-budget", "until-decided", NULL};
    EvaluationRequest *request = context;
    const Option *options = request->options = options_copy(request->given);
    TilesimEvaluation *evaluation = request->evaluation = memory_new(1, sizeof *evaluation);
    Plan *plan = &evaluation->plan;
    evaluation->notes = note_keeper_new();
    *plan = plan_new(registry_games[0]);
    plan->monitor = &evaluation->notes.monitor;
    plan->halts = &evaluation->halts;
    if (option_value(options, "suite"))
        return read_suite(evaluation, options, error);
    return options_read(plan, options, own, error) && read_players(evaluation, options, error) &&
           options_expand(plan, error) && read_design(evaluation, options, error);
}

TilesimEvaluation *tilesim_evaluation_open(const TilesimOption *options, TilesimError *error)
{
    EvaluationRequest request = {NULL, options, NULL};
    int code = call_in_c_locale(open_evaluation, &request, error);
    free(request.options);
    if (code == TILESIM_OK)
        return request.evaluation;
    tilesim_evaluation_close(request.evaluation);
    return NULL;
}

void tilesim_evaluation_close(TilesimEvaluation *evaluation)
{
    if (!evaluation)
        return;
    design_free(&evaluation->design);
    suite_free(&evaluation->suite);
    plan_free(&evaluation->plan);
    text_free(&evaluation->notes.text);
    text_free(&evaluation->summary);
    text_free(&evaluation->pairs);
    text_free(&evaluation->points);
    free(evaluation);
}

/* One result, a comparison or, with neither, the end of a suite. */
typedef struct {
    TilesimEvaluation *evaluation;
    const Result *result;
    const Comparison *comparison;
} NewResults;

static bool add_result(TilesimEvaluation *evaluation, const Result *result, Error *error)
{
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

static bool write_results(void *context, Error *error)
{
    const NewResults *news = context;
    TilesimEvaluation *evaluation = news->evaluation;
    const Comparison *comparison = news->comparison;
    if (news->result)
        return add_result(evaluation, news->result, error);
    if (!comparison) {
        suite_conclude(&evaluation->suite);
        suite_csv_write(&evaluation->points, &evaluation->suite);
        return true;
    }
    for (size_t i = 0; i < comparison->side_count; i++) {
        Result result = side_result(&comparison->sides[i], &evaluation->plan);
        if (!add_result(evaluation, &result, error))
            return false;
    }
    pairs_write_header(&evaluation->pairs, &evaluation->design);
    pairs_write(&evaluation->pairs, comparison);
    comparison_add_caveats(&evaluation->notes.text, comparison);
    design_note_aim(&evaluation->design);
    return true;
}

/* It may be called on any of the run's threads. */
static bool keep(NewResults news, Error *error)
{
    return call_in_c_locale(write_results, &news, NULL) == TILESIM_OK ||
           FAIL(error, "out of memory");
}

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    return keep((NewResults){sweep->context, result, NULL}, error);
}

static bool play(void *context, Error *error)
{
    TilesimEvaluation *evaluation = context;
    bool ok;
    if (evaluation->design.group_count) {
        Comparison comparison;
        ok = comparison_play(&comparison, &evaluation->design, 0, (GameLog){0}, error) &&
             keep((NewResults){evaluation, NULL, &comparison}, error);
        comparison_free(&comparison);
    } else {
        Sweep sweep = {&evaluation->plan, {0, 1}, .on_result = on_result, .context = evaluation};
        sweep.seeds = evaluation->suite.entries ? evaluation->suite.seeds : NULL;
        sweep_prepare(&sweep);
        ok = sweep_play(&sweep, error) &&
             (!sweep.seeds || keep((NewResults){evaluation, NULL, NULL}, error));
        sweep_free(&sweep);
    }
    return ok && sink_finish(&evaluation->sink, error);
}

int tilesim_evaluation_run(TilesimEvaluation *evaluation, TilesimPolicy *policy, void *context,
                           TilesimError *error)
{
    if (!policy)
        return call_fail(error, TILESIM_BAD_INPUT, &(Error){"the policy is NULL"});
    evaluation->policy = (BatchPolicy){policy, context, evaluation->policy.batch, false};
    evaluation->sink = (Sink){.plan = &evaluation->plan};
    text_free(&evaluation->summary);
    text_free(&evaluation->pairs);
    text_free(&evaluation->points);
    call_expect_threads();
    int code = call_guarded(play, evaluation, error);
    if (code != TILESIM_OK && (evaluation->policy.stopped || evaluation->halts.cause))
        return call_fail(error, TILESIM_STOPPED, NULL);
    return code;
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

const char *tilesim_evaluation_points(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->points);
}

double tilesim_evaluation_cost(const TilesimEvaluation *evaluation, size_t row)
{
    if (!evaluation->points.size)
        return NAN;
    size_t each = evaluation->suite.games.suite->count + 1;
    if (row / each >= evaluation->plan.strategies.count)
        return NAN;
    return points_cost(&evaluation->suite.entries[row / each].task[row % each]);
}

const char *tilesim_evaluation_notes(const TilesimEvaluation *evaluation)
{
    return text_string(&evaluation->notes.text);
}
