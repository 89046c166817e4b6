#include "sim/study/forecast.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#include "engine/memory.h"
#include "sim/base/clock.h"
#include "sim/base/signals.h"
#include "sim/stats/estimate.h"

/* Past so many samples, rule sets borrow a neighbour's. */
enum { MOST_SAMPLES = 300 };

typedef struct {
    double game_seconds;
    double games_needed; /* by --precision */
    bool guessed;        /* no game ended, so game_seconds is that of one that reaches the cap */
    double turns;        /* how far the last game came */
    double lifetime_seconds, game_moves;
} TimeSample;

static void time_is_up(int number)
{
    (void)number;
    atomic_store(signals_halt(0), 1);
}

/* Counts processor time, so that a busy machine does not mislead; but a bot works elsewhere. */
static void set_timer(const Player *player, long microseconds)
{
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(player->strategy->data ? ITIMER_REAL : ITIMER_PROF, &timer, NULL);
}

static TimeSample sample_with(Player *player, const Run *run, const Job *job, long microseconds)
{
    const Plan *plan = run->plan;
    double (*clock)(void) = player->strategy->data ? clock_seconds : clock_thread_seconds;
    Tally tally = {0};
    Deal deal;
    Outcome outcome = {0};
    atomic_store(signals_halt(0), signals_caught());
    set_timer(player, microseconds);
    double started = clock(), cut_short = 0;
    for (uint64_t i = 0; i < plan->games; i++) {
        plan_deal(plan, job->combination, plan->varies ? i * plan->board_count : i, &deal);
        outcome = player_play_game(player, job->seed, i, deal.cells, NULL);
        if (outcome.end == END_NONE) {
            cut_short = outcome.turns;
            break;
        }
        tally_add_game(&tally, &outcome);
    }
    set_timer(player, 0);
    double seconds = clock() - started, games = (double)tally.sum[SUM_GAMES];
    double longest = game_is_survived(plan->game) ? plan->max_turns
                                                  : rules_cells(&job->combination->rules) / 3.0;
    double turns = games > 0 ? fmax(1, estimate_mean(&tally, MEASURE_TURNS).value) : longest;
    TimeSample sample = {
        seconds / (games + (outcome.end == END_NONE) * fmin(1, fmax(1, cut_short) / turns)),
        estimate_games_needed(&tally, plan->metric, run->precision), games == 0,
        .turns = cut_short};
    /* Splitting about doubles the cost of a move, since it also judges each position. */
    double moves = (double)tally.sum[SUM_OF + MEASURE_MOVES] +
                   (outcome.end == END_NONE ? (double)outcome.moves : 0);
    sample.game_moves = moves / fmax(1, games);
    if (games == 0 || tally.sum[SUM_CENSORED] > 0)
        sample.lifetime_seconds = 2 * (double)plan->lifetime_budget * seconds / fmax(1, moves);
    tally_free(&tally);
    return sample;
}

static bool take_sample(const Run *run, const Job *job, long microseconds, TimeSample *sample,
                        Error *error)
{
    atomic_store(signals_halt(0), 0);
    Player *player = player_open(job->combination, 0, signals_halt(0), error);
    if (!player)
        return false;
    *sample = sample_with(player, run, job, microseconds);
    /* A game that was cut short before it had any need to end says nothing of its length. */
    double floor = run->plan->game->turns_floor(&job->combination->rules);
    if (sample->guessed && sample->turns < 5 * floor + 100)
        *sample = sample_with(player, run, job, 10 * microseconds);
    player_close(player);
    return !signals_caught() || FAIL(error, "interrupted");
}

bool forecast_jobs(const Run *run, long duration, Forecast *forecasts, Error *error)
{
    const struct sigaction action = {.sa_handler = time_is_up, .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGPROF, &action, NULL);
    size_t strategies = run->plan->strategies.count, stride = run->job_count / MOST_SAMPLES + 1;
    size_t samples = (run->job_count / strategies + stride - 1) / stride * strategies;
    long microseconds = (long)fmax(100, (double)duration / fmax(10, (double)samples));
    TimeSample *latest = memory_new(strategies, sizeof *latest);
    bool ok = true;
    for (size_t i = 0; ok && i < run->job_count; i++) {
        const Job *job = &run->jobs[i];
        TimeSample *sample = &latest[i % strategies];
        if (i / strategies % stride == 0)
            ok = take_sample(run, job, microseconds, sample, error);
        double games = ceil(fmin((double)job->count, sample->games_needed));
        forecasts[i] = (Forecast){
            games, games * sample->game_seconds + (games > 0 ? sample->lifetime_seconds : 0),
            games * sample->game_moves, sample->guessed};
    }
    free(latest);
    return ok;
}
