#include "sim/api/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* SPINS looks take some microseconds, which is less than to sleep and be woken. */
enum { STACK_BYTES = 8 << 20, SPINS = 20000 };

struct ThreadPool {
    pid_t process; /* the child of a fork has none of the threads */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint begun, finished; /* rounds of work; and tasks, of all threads together */
    atomic_int numbered;
    ThreadTask *task; /* NULL ends the threads */
    void *context;
    int count;
    pthread_t thread[];
};

/* Returns an errno. */
static int start(pthread_t *thread, void *(*run)(void *), void *argument)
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

static void *serve(void *argument)
{
    ThreadPool *pool = argument;
    int number = ++pool->numbered;
    for (unsigned round = 1;; round++) {
        await(pool, &pool->begun, round);
        if (!pool->task)
            return NULL;
        pool->task(pool->context, number);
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
    while (pool->count < count && start(&pool->thread[pool->count], serve, pool) == 0)
        pool->count++;
    return pool;
}

static void begin_round(ThreadPool *pool, ThreadTask *task, void *context)
{
    pool->task = task;
    pool->context = context;
    pool->begun++;
    announce(pool);
}

void thread_pool_run(ThreadPool **pool, int threads, ThreadTask *task, void *context)
{
    if (threads > 1 && (!*pool || (*pool)->process != getpid())) {
        free(*pool);
        *pool = open_pool(threads - 1);
    }
    ThreadPool *helpers = *pool;
    if (helpers)
        begin_round(helpers, task, context);
    task(context, 0);
    for (int thread = 1 + (helpers ? helpers->count : 0); thread < threads; thread++)
        task(context, thread);
    if (helpers)
        await(helpers, &helpers->finished, helpers->begun * (unsigned)helpers->count);
}

void thread_pool_close(ThreadPool *pool)
{
    if (pool && pool->process == getpid()) {
        begin_round(pool, NULL, NULL);
        for (int i = 0; i < pool->count; i++)
            pthread_join(pool->thread[i], NULL);
        pthread_cond_destroy(&pool->changed);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}

typedef struct {
    ThreadTask *task;
    void *context;
} LoneTask;

static void *run_alone(void *argument)
{
    const LoneTask *lone = argument;
    lone->task(lone->context, 0);
    return NULL;
}

bool thread_run_apart(ThreadTask *task, void *context, Error *error)
{
    LoneTask lone = {task, context};
    pthread_t thread;
    int failure = start(&thread, run_alone, &lone);
    if (failure)
        return FAIL(error, "cannot start a thread: %s", strerror(failure));
    pthread_join(thread, NULL);
    return true;
}
