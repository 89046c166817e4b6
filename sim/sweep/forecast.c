#include "sim/sweep/forecast.h"

#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#include "engine/memory.h"
#include "sim/io/output.h"
#include "sim/io/table.h"
#include "sim/run/progress.h"
#include "sim/run/signals.h"
#include "sim/stats/estimate.h"

/* The whole sample takes about three seconds; past MOST_SAMPLES, rule sets borrow a neighbour's. */
enum { SAMPLE_MICROSECONDS = 3000000, LONGEST_SAMPLE = 300000, MOST_SAMPLES = 1500 };

typedef struct {
    double game_seconds;
    double games_needed; /* by --precision */
    bool guessed;        /* no game ended, so game_seconds is that of one that reaches the cap */
} Sample;

static void time_is_up(int number)
{
    (void)number;
    atomic_store(signals_halt(0), 1);
}

static void set_timer(long microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static Sample sample_with(Player *player, const Run *run, const Job *job, long microseconds)
{
    const Plan *plan = run->plan;
    Tally tally = {0};
    Deal deal;
    Outcome outcome = {0};
    atomic_store(signals_halt(0), signals_caught());
    set_timer(microseconds);
    double started = clock_seconds(), ended = started;
    for (uint64_t i = 0; i < plan->games; i++) {
        plan_deal(plan, job->match, plan->varies ? i * plan->board_count : i, &deal);
        outcome = player_play_game(player, job->seed, i, deal.cells, NULL);
        if (outcome.end == END_NONE)
            break;
        tally_add_game(&tally, &outcome);
        ended = clock_seconds();
    }
    set_timer(0);
    double games = (double)tally.sum[SUM_GAMES];
    double spread = estimate_sd(&tally, plan->metric) / estimate_mean(&tally, plan->metric).value;
    tally_free(&tally);
    /* Where the sample cannot tell the spread, that of an exponential lifetime stands in. */
    Sample sample = {(ended - started) / games, INFINITY, games == 0};
    if (run->precision > 0)
        sample.games_needed =
            fmax(256, pow(1.96 * (isnan(spread) ? 1 : spread) / run->precision, 2));
    double longest = plan->game->survival ? plan->max_turns : rules_cells(&job->match->rules) / 3.0;
    if (sample.guessed)
        sample.game_seconds =
            (clock_seconds() - started) * fmax(1, longest / fmax(1, outcome.turns));
    return sample;
}

static bool take_sample(const Run *run, const Job *job, long microseconds, Sample *sample,
                        Error *error)
{
    atomic_store(signals_halt(0), 0);
    Player *player = player_open(job->match, 0, signals_halt(0), error);
    if (!player)
        return false;
    *sample = sample_with(player, run, job, microseconds);
    player_close(player);
    return !signals_caught() || FAIL(error, "interrupted");
}

static bool write_rows(const Run *run, Text *cells, double *total, bool *guessed, Error *error)
{
    size_t strategies = run->plan->contenders.count, stride = run->job_count / MOST_SAMPLES + 1;
    size_t samples = (run->job_count / strategies + stride - 1) / stride * strategies;
    long microseconds =
        (long)fmax(100, fmin(LONGEST_SAMPLE, SAMPLE_MICROSECONDS / (double)samples));
    Sample *latest = memory_new(strategies, sizeof *latest);
    bool ok = true;
    for (size_t i = 0; ok && i < run->job_count; i++) {
        const Job *job = &run->jobs[i];
        Sample *sample = &latest[i % strategies];
        if (i / strategies % stride == 0)
            ok = take_sample(run, job, microseconds, sample, error);
        double games = ceil(fmin((double)job->count, sample->games_needed));
        double seconds = games * sample->game_seconds;
        plan_add_rule_flags(run->plan, &job->match->rules, cells);
        text_printf(cells, "\t%s\t%.0f\t%s%s\n", job->match->contender->label, games,
                    sample->guessed ? "<" : "", brief_time(seconds).text);
        *total += seconds;
        *guessed |= sample->guessed;
    }
    free(latest);
    return ok;
}

bool forecast_print(const Run *run, Error *error)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = time_is_up, .sa_flags = SA_RESTART}, NULL);
    Text cells = {0}, text = {0};
    double total = 0;
    bool guessed = false;
    text_add(&cells, "rules\tstrategy\tgames\tthread time\n");
    bool ok = write_rows(run, &cells, &total, &guessed, error);
    int threads = run->plan->threads;
    table_align(&text, cells.bytes);
    text_printf(&text, "%zu combination%s: %s %s on %d thread%s\n", run->job_count,
                run->job_count == 1 ? "" : "s", guessed ? "up to" : "about",
                brief_time(total / fmin(threads, omp_get_num_procs())).text, threads,
                threads == 1 ? "" : "s");
    ok = ok && output_save(NULL, text.bytes, text.size, error);
    text_free(&cells);
    text_free(&text);
    return ok;
}
