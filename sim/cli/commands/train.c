/* tilesim train: learns a strategy's weights for one rule set, or for all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/clock.h"
#include "sim/base/input.h"
#include "sim/base/number.h"
#include "sim/base/output.h"
#include "sim/base/signals.h"
#include "sim/cli/plan_flags.h"
#include "sim/results/key.h"
#include "strategies/training.h"

enum { DEFAULT_SECONDS = 60 };

typedef struct {
    Training training;
    const Strategy *strategy;
    const char *path;
    Output weights;
    char *curve_path; /* NULL when there is to be no curve */
    Output curve;
    Text latest, rows;
    TrainingPoint point;
    double started;
    uint64_t moves;
} TrainRun;

static void add_status(Text *text, const TrainRun *job)
{
    text_printf(text, "%s moves in %s", number_count((double)job->moves).text,
                number_time(clock_seconds() - job->started).text);
    if (!isnan(job->point.strength))
        text_printf(text, ", %s %s", job->training.measure, number_count(job->point.strength).text);
    if (!isnan(job->point.left))
        text_printf(text, ", left %.1f", job->point.left);
}

static double spent(Training *training, uint64_t moves)
{
    TrainRun *job = (TrainRun *)training;
    double share = training->moves ? (double)moves / (double)training->moves
                                   : (clock_seconds() - job->started) / training->seconds;
    job->moves = moves;
    if (monitor_due(&terminal_monitor)) {
        Text text = {0};
        add_status(&text, job);
        monitor_progress(&terminal_monitor, share, "%s", text.bytes);
        text_free(&text);
    }
    return share;
}

/* Replaces a regular file at once, so that even a kill loses little. A pipe or a device is
 * written once, at the end. */
static bool keep(Output *output, const char *path, const Text *text, Error *error)
{
    if (!output->partial)
        return true;
    output_write(output, text->bytes, text->size);
    return output_commit(output, error) && output_open(output, path, error);
}

static bool finish(Output *output, const Text *text, Error *error)
{
    if (!output->file || output->partial)
        return true;
    output_write(output, text->bytes, text->size);
    return output_commit(output, error);
}

static bool save(Training *training, const void *bytes, size_t size, Error *error)
{
    TrainRun *job = (TrainRun *)training;
    if (job->moves == 0)
        return true;
    text_clear(&job->latest);
    text_add_bytes(&job->latest, bytes, size);
    return keep(&job->weights, job->path, &job->latest, error);
}

static void add_row(TrainRun *job, bool header)
{
    Row row = {&job->rows, .header = header};
    key_write_rules(&row, &job->training.rules, 0);
    row_text(&row, "strategy", job->strategy->name);
    row_count(&row, "seed", job->training.seed);
    row_count(&row, "moves", job->point.moves);
    row_count(&row, "games", job->point.games);
    row_real(&row, job->training.measure, job->point.strength);
    if (strcmp(job->training.measure, "left_mean") != 0)
        row_real(&row, "left_mean", job->point.left);
    row_real(&row, "loss", job->point.loss);
    row_end(&row);
}

static bool add_point(Training *training, const TrainingPoint *point, Error *error)
{
    TrainRun *job = (TrainRun *)training;
    if (job->moves == 0)
        return true;
    job->point = *point;
    if (job->rows.size == 0)
        add_row(job, true);
    add_row(job, false);
    return keep(&job->curve, job->curve_path, &job->rows, error);
}

static const Strategy *learner_of(const Kernel *kernel)
{
    const Strategy *const *strategy = kernel->strategies;
    while (*strategy && !(*strategy)->train)
        strategy++;
    return *strategy;
}

static bool read_flags(TrainRun *job, const Args *args, const Plan *plan, Error *error)
{
    Training *training = &job->training;
    *training = (Training){
        .rules = plan->combinations->rules,
        .kernel = plan->combinations->kernel,
        .seed = plan->seed,
        .threads = plan->threads,
        .seconds = DEFAULT_SECONDS,
        .start = args_value(args, "from"),
        .general = args_value(args, "general") != NULL,
        .halt = signals_halt(0),
        .spent = spent,
        .point = add_point,
        .save = save,
    };
    job->strategy = learner_of(training->kernel);
    job->path = args_value(args, "output");
    if (!job->strategy)
        return FAIL(error, "no strategy of %s learns", plan->game->name);
    if (!job->path)
        return FAIL(error, "train needs -o FILE, for the weights");
    Rules defaults = rules_from_preset(plan->game, plan->game->presets);
    if (training->general && rules_complete(&defaults, error) &&
        !rules_equal(&defaults, &training->rules))
        return FAIL(error, "--general draws rule sets of its own: give it no rule flags");
    if (args_value(args, "seconds") && args_value(args, "moves"))
        return FAIL(error, "give --seconds or --moves, not both");
    return args_real(args, "seconds", 0.01, 1e8, &training->seconds, error) &&
           args_count(args, "moves", 1, UINT64_C(1) << 50, &training->moves, error);
}

static bool open_outputs(TrainRun *job, const Args *args, Error *error)
{
    const char *start = job->training.start;
    if (start && !input_is_replaced_by(start, job->path))
        input_protect(start);
    if (!output_open(&job->weights, job->path, error))
        return false;
    const char *curve = args_value(args, "curve");
    if (curve && strcmp(curve, job->path) == 0)
        return FAIL(error, "--curve and -o name the same file");
    if (curve)
        job->curve_path = memory_printf("%s", curve);
    else if (job->weights.partial)
        job->curve_path = output_sibling(job->path, ".curve.csv");
    return !job->curve_path || output_open(&job->curve, job->curve_path, error);
}

static int train(TrainRun *job, Error *error)
{
    job->point = (TrainingPoint){.strength = NAN, .left = NAN};
    job->started = clock_seconds();
    bool trained = job->strategy->train(&job->training, error);
    progress_clear();
    if (!trained)
        return job->moves ? STATUS_FAILED : STATUS_USAGE;
    if (job->moves == 0) {
        error_format(error, "%s before anything was learnt, so %s is not written",
                     signals_caught() ? "interrupted" : "--seconds ran out", job->path);
        return STATUS_FAILED;
    }
    if (!finish(&job->weights, &job->latest, error) || !finish(&job->curve, &job->rows, error))
        return STATUS_FAILED;
    Text status = {0};
    add_status(&status, job);
    command_note("%s", status.bytes);
    text_free(&status);
    if (!signals_caught())
        return STATUS_DONE;
    error_format(error, "interrupted. %s has what was learnt, and --from goes on from it",
                 job->path);
    return STATUS_FAILED;
}

static int run(const Args *args, Error *error)
{
    TrainRun job = {0};
    Plan plan;
    int status = STATUS_USAGE;
    if (plan_from_flags(&plan, args, (PlanDefaults){.strategy = "random", .one_rule_set = true},
                        error) &&
        read_flags(&job, args, &plan, error)) {
        signals_catch();
        if (open_outputs(&job, args, error))
            status = train(&job, error);
    }
    output_discard(&job.weights);
    output_discard(&job.curve);
    text_free(&job.latest);
    text_free(&job.rows);
    free(job.curve_path);
    plan_free(&plan);
    return status;
}

static const Flag flags[] = {
    {"output", "FILE", "the weights, for STRATEGY:weights=FILE", 'o'},
    {"seconds", "S", "how long to train (default 60)", 0},
    {"moves", "N", "train for N moves instead: the same file with any threads or processor", 0},
    {"general", NULL, "Lines: learn one network for all rule sets", 0},
    {"from", "FILE",
     "go on from these weights, with a new --seed; Lines: default general, or untrained", 0},
    {"curve", "FILE", "the learning curve as CSV (default: -o's name with .curve.csv added)", 0},
    {"seed", "S", "any unsigned 64-bit number (default 1); no sweep deals the same games", 0},
    {"kernel", "NAME", "force baseline, avx2 or one kernel; the weights stay the same", 0},
    {0},
};

const Command train_command = {
    .name = "train",
    .summary = "learn a strategy's weights for a rule set",
    .about = "Learns by self-play, for the game's one strategy that learns: expert in Lines, and\n"
             "beam in Klickety. It saves as it goes, and Ctrl-C keeps what was learnt.",
    .examples = "tilesim train --size 10 --seconds 60 -o ten.weights\n"
                "tilesim sweep --size 10 --strategy expert:weights=ten.weights --games 100",
    FLAG_TABLES(flags, plan_thread_flags),
    .rule_flags = true,
    .run = run,
};
