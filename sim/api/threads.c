#include "sim/api/threads.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* SPINS looks take some microseconds, which is less than to sleep and be woken. */
enum { STACK_BYTES = 8 << 20, SPINS = 20000 };

struct ThreadPool {
    pid_t process; /* the child of a fork has none of the threads */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint begun, finished; /* rounds of work; and tasks, of all threads together */
    atomic_int numbered;
    ThreadTask task; /* one with no work ends the threads */
    atomic_bool failed;
    int count;
    pthread_t thread[];
};

int thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return failure;
}

static void await(ThreadPool *pool, const atomic_uint *counter, unsigned value)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (*counter == value)
            return;
    pthread_mutex_lock(&pool->lock);
    while (*counter != value)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void announce(ThreadPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

/* Each thread keeps the same games from call to call, and so finds them in its cache. */
static void do_part(ThreadPool *pool, int64_t thread)
{
    const ThreadTask *task = &pool->task;
    int first = (int)(task->games * thread / (pool->count + 1));
    int end = (int)(task->games * (thread + 1) / (pool->count + 1));
    Error own;
    if (first < end && !task->work(task->batch, first, end, task->context, &own) &&
        !atomic_exchange(&pool->failed, true))
        *task->error = own;
}

static void *serve(void *argument)
{
    ThreadPool *pool = argument;
    int number = ++pool->numbered;
    for (unsigned round = 1;; round++) {
        await(pool, &pool->begun, round);
        if (!pool->task.work)
            return NULL;
        do_part(pool, number);
        if (++pool->finished == round * (unsigned)pool->count)
            announce(pool);
    }
}

static ThreadPool *open_pool(int count)
{
    ThreadPool *pool = calloc(1, sizeof *pool + (size_t)count * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pool->process = getpid();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    while (pool->count < count && thread_start(&pool->thread[pool->count], serve, pool) == 0)
        pool->count++;
    return pool;
}

static void begin_round(ThreadPool *pool, ThreadTask task)
{
    pool->task = task;
    pool->failed = false;
    pool->begun++;
    announce(pool);
}

bool thread_pool_run(ThreadPool **pool, int threads, ThreadTask task)
{
    if (!*pool || (*pool)->process != getpid()) {
        free(*pool);
        *pool = open_pool(threads - 1);
    }
    ThreadPool *helpers = *pool;
    if (!helpers)
        return task.work(task.batch, 0, task.games, task.context, task.error);
    begin_round(helpers, task);
    do_part(helpers, 0);
    await(helpers, &helpers->finished, helpers->begun * (unsigned)helpers->count);
    return !helpers->failed;
}

void thread_pool_close(ThreadPool *pool)
{
    if (pool && pool->process == getpid()) {
        begin_round(pool, (ThreadTask){0});
        for (int i = 0; i < pool->count; i++)
            pthread_join(pool->thread[i], NULL);
        pthread_cond_destroy(&pool->changed);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}
