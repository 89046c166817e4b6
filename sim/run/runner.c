#include "sim/run/runner.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "engine/memory.h"
#include "sim/run/result.h"
#include "sim/run/run_status.h"
#include "sim/run/worker.h"
#include "sim/stats/estimate.h"

enum {
    WINDOW = 8192,              /* blocks that may wait for an earlier one */
    KEPT_PER_THREAD = 32768,    /* games whose rows or outcomes may wait */
    MOVE_BLOCKS_PER_THREAD = 8, /* blocks whose moves may wait */
    LARGEST_BLOCK = 4096,
    LARGEST_SIDE_BY_SIDE = 1 << 20,
};

/* Long enough that the lock is rarely taken, short enough that no thread waits long at the end. */
#define BLOCK_SECONDS 0.004

/* How often progress is shown while no block ends. */
enum { TICK_NANOSECONDS = 250000000 };

typedef struct {
    Block block;
    int worker;
    bool played;
} Slot;

/* Blocks are handed out in order and gathered in order: those in between are in `slots`. With
 * --precision, blocks are handed out past a look that may end the job, and dropped if it does. */
typedef struct {
    Run *run;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t work, end;
    Slot *slots;
    Worker *workers;
    uint64_t handed, gathered, waiting_games;
    size_t next_job, job_count;
    uint64_t next_game;
    double timed_games, timed_seconds; /* of next_job */
    bool gathering;                    /* one thread at a time has the Run */
    bool ended, stopped;
    Error error;
} Queue;

static uint64_t next_look(uint64_t games)
{
    Looks looks = looks_for_precision(UINT64_MAX);
    return looks_next(&looks, games);
}

static atomic_int *halt_of(const Queue *queue, int worker)
{
    return &queue->run->plan->halts->worker[worker].flag;
}

JobState runner_job_state(const Run *run)
{
    const Job *job = &run->jobs[run->job];
    uint64_t games = (uint64_t)run->tally.sum[SUM_GAMES];
    if (run->precision > 0 && games > 0 && next_look(games - 1) == games &&
        result_is_precise(&(Result){run->plan, job->combination, .tally = &run->tally},
                          run->precision))
        return JOB_PRECISE;
    return games == job->count ? JOB_ALL_PLAYED : JOB_UNDER_WAY;
}

static bool next_is_side_by_side(const Queue *queue)
{
    return worker_side_by_side(queue->run, queue->next_job) != NULL;
}

static uint64_t block_size(const Queue *queue)
{
    const Run *run = queue->run;
    uint64_t end = run->jobs[queue->next_job].count;
    if (run->precision > 0 && next_look(queue->next_game) < end)
        end = next_look(queue->next_game);
    if (next_is_side_by_side(queue))
        return (uint64_t)fmin(LARGEST_SIDE_BY_SIDE, (double)(end - queue->next_game));
    /* Never more than have been timed: the first games may be unusually short. */
    double games = queue->timed_games * fmin(1, BLOCK_SECONDS / (queue->timed_seconds + 1e-9));
    return (uint64_t)fmin(fmax(1, fmin(games, LARGEST_BLOCK)), (double)(end - queue->next_game));
}

static void start_job(Queue *queue, size_t job)
{
    queue->next_job = job;
    queue->next_game = 0;
    queue->timed_games = queue->timed_seconds = 0;
}

static bool window_is_full(const Queue *queue)
{
    const Run *run = queue->run;
    uint64_t blocks = queue->handed - queue->gathered;
    return blocks == WINDOW || (blocks > 0 && next_is_side_by_side(queue)) ||
           (run->log.moves && blocks >= MOVE_BLOCKS_PER_THREAD * (uint64_t)run->plan->threads) ||
           ((run->log.output || run->keep_outcomes) &&
            queue->waiting_games >= KEPT_PER_THREAD * (uint64_t)run->plan->threads);
}

static void stop(Queue *queue, const Error *error)
{
    if (!queue->stopped)
        queue->error = *error;
    queue->stopped = true;
    for (int worker = 0; worker < queue->run->plan->threads; worker++)
        atomic_store(halt_of(queue, worker), 1);
    pthread_cond_broadcast(&queue->work);
}

/* Whether a worker has to wait for the blocks that others play. */
static bool must_wait(const Queue *queue)
{
    if (queue->next_job < queue->job_count)
        return !queue->stopped && window_is_full(queue);
    return !queue->stopped && queue->run->refill && queue->gathered < queue->handed;
}

/* The next block for the worker to play, or NULL when there is none. A job of no games has one
 * empty block. */
static Slot *hand_out(Queue *queue, int worker)
{
    const Run *run = queue->run;
    while (must_wait(queue))
        pthread_cond_wait(&queue->work, &queue->lock);
    /* Each worker wakes the next, so that a few small jobs do not wake them all. */
    pthread_cond_signal(&queue->work);
    atomic_store(halt_of(queue, worker), 0);
    if (run->plan->halts->cause)
        stop(queue, &(Error){.text = "interrupted"});
    if (queue->stopped || queue->next_job == queue->job_count)
        return NULL;
    Slot *slot = &queue->slots[queue->handed++ % WINDOW];
    *slot =
        (Slot){{queue->next_job, queue->next_game, .count = block_size(queue)}, .worker = worker};
    queue->waiting_games += slot->block.count;
    queue->next_game += slot->block.count;
    if (queue->next_game == run->jobs[queue->next_job].count)
        start_job(queue, queue->next_job + 1);
    return slot;
}

/* The work that is done without the lock, each piece under a memory guard. */
typedef struct {
    Queue *queue;
    Block *block;
    Worker *worker;
} BlockTask;

static bool play(void *context, Error *error)
{
    const BlockTask *task = context;
    return worker_play(task->worker, task->queue->run, task->block, error);
}

static bool write_log(Output *output, const Text *text, Error *error)
{
    output_write(output, text->bytes, text->size);
    return output_check(output, error);
}

bool runner_end_job(Run *run, bool precise, Error *error)
{
    if (run->on_job && !run->on_job(run, precise, error))
        return false;
    tally_free(&run->tally);
    run->seconds = 0;
    run->kernel = NULL;
    run->job++;
    return true;
}

/* Adds the next block in order to the Run. */
static bool absorb(void *context, Error *error)
{
    Queue *queue = ((BlockTask *)context)->queue;
    const Block *block = ((BlockTask *)context)->block;
    Run *run = queue->run;
    if (block->job < run->job)
        return true;
    if (block->tally.sum[SUM_GAMES] < block->count)
        return FAIL(error, "interrupted");
    run_status_note_forfeits(run, block);
    tally_merge(&run->tally, &block->tally);
    run->seconds += block->seconds;
    run->games += block->count;
    run->moves += (uint64_t)block->tally.sum[SUM_OF + MEASURE_MOVES];
    if ((run->log.output && !write_log(run->log.output, &block->rows, error)) ||
        (run->log.moves && !write_log(&run->log.moves->output, &block->moves, error)))
        return false;
    if (run->on_block && !run->on_block(run, block, error))
        return false;
    JobState state = runner_job_state(run);
    if (state != JOB_UNDER_WAY && !runner_end_job(run, state == JOB_PRECISE, error))
        return false;
    if (run->job == run->job_count && run->refill && !run->refill(run, error))
        return false;
    if (monitor_due(run->plan->monitor))
        run_status_show(run, 0);
    return true;
}

/* After a job has ended: stops those who play its later games. */
static void cancel_ended_jobs(Queue *queue)
{
    size_t job = queue->run->job;
    if (queue->next_job < job)
        start_job(queue, job);
    for (uint64_t at = queue->gathered; at < queue->handed; at++) {
        const Slot *slot = &queue->slots[at % WINDOW];
        if (slot->block.job >= job)
            break;
        if (!slot->played)
            atomic_store(halt_of(queue, slot->worker), 1);
    }
}

static void block_free(Block *block)
{
    tally_free(&block->tally);
    text_free(&block->rows);
    text_free(&block->moves);
    text_free(&block->forfeits);
    free(block->outcomes);
}

/* Absorbs the blocks that are next in order, unless another thread is at it. */
static void gather(Queue *queue)
{
    if (queue->gathering)
        return;
    queue->gathering = true;
    while (!queue->stopped && queue->gathered < queue->handed &&
           queue->slots[queue->gathered % WINDOW].played) {
        Block *block = &queue->slots[queue->gathered % WINDOW].block;
        size_t job = queue->run->job;
        Error error;
        pthread_mutex_unlock(&queue->lock);
        bool ok = memory_guard(absorb, &(BlockTask){queue, block, NULL}, &error);
        block_free(block);
        pthread_mutex_lock(&queue->lock);
        queue->waiting_games -= block->count;
        queue->gathered++;
        if (!ok)
            stop(queue, &error);
        if (queue->run->job != job)
            cancel_ended_jobs(queue);
        if (queue->run->refill && queue->gathered == queue->handed &&
            queue->next_job == queue->job_count) {
            queue->job_count = queue->run->job_count;
            start_job(queue, queue->run->job);
        } else if (!must_wait(queue)) {
            pthread_cond_signal(&queue->work);
        }
    }
    queue->gathering = false;
}

static void work(Queue *queue, int number)
{
    Worker *worker = &queue->workers[number];
    pthread_mutex_lock(&queue->lock);
    for (Slot *slot; (slot = hand_out(queue, number));) {
        /* Played on this thread's stack, so that no game writes near another thread's block. */
        Block block = slot->block;
        Error error;
        pthread_mutex_unlock(&queue->lock);
        bool ok = memory_guard(play, &(BlockTask){queue, &block, worker}, &error);
        pthread_mutex_lock(&queue->lock);
        slot->block = block;
        slot->played = true;
        if (!ok)
            stop(queue, &error);
        if (block.job == queue->next_job) {
            queue->timed_games += (double)block.count;
            queue->timed_seconds += block.seconds;
        }
        gather(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    worker_close(worker);
}

/* A thread of its own, for when every worker is in a long game. */
static void *tick(void *context)
{
    Queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (!queue->ended) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % 1000000000;
        if (pthread_cond_timedwait(&queue->end, &queue->lock, &until) == 0 || queue->gathering ||
            queue->gathered == queue->handed || !monitor_due(queue->run->plan->monitor))
            continue;
        run_status_show(
            queue->run,
            worker_turns(&queue->workers[queue->slots[queue->gathered % WINDOW].worker]));
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void work_and_tick(Queue *queue)
{
    const Plan *plan = queue->run->plan;
    pthread_t ticker;
    bool ticks =
        plan->monitor && plan->monitor->due && pthread_create(&ticker, NULL, tick, queue) == 0;
#pragma omp parallel num_threads(plan->threads)
    work(queue, omp_get_thread_num());
    pthread_mutex_lock(&queue->lock);
    queue->ended = true;
    pthread_cond_signal(&queue->end);
    pthread_mutex_unlock(&queue->lock);
    if (ticks)
        pthread_join(ticker, NULL);
}

bool runner_run(Run *run, Error *error)
{
    Queue queue = {
        .run = run,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work = PTHREAD_COND_INITIALIZER,
        .end = PTHREAD_COND_INITIALIZER,
        .slots = memory_new(WINDOW, sizeof(Slot)),
        .workers = memory_new((size_t)run->plan->threads, sizeof(Worker)),
        .next_job = run->job,
        .job_count = run->end ? run->end : run->job_count,
        .next_game = (uint64_t)run->tally.sum[SUM_GAMES],
    };
    run_status_start(run);
    for (int number = 0; number < run->plan->threads; number++)
        queue.workers[number] = (Worker){number, .lock = PTHREAD_MUTEX_INITIALIZER};
    work_and_tick(&queue);
    for (uint64_t at = queue.gathered; at < queue.handed; at++)
        block_free(&queue.slots[at % WINDOW].block);
    free(queue.slots);
    free(queue.workers);
    if (queue.stopped)
        *error = queue.error;
    return !queue.stopped;
}

int runner_cores(const Plan *plan)
{
    return (int)fmin(plan->threads, fmin(omp_get_num_procs(), omp_get_thread_limit()));
}
