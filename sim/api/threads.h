/* The library's threads. It never starts an OpenMP region on a caller's thread: GCC's OpenMP would
 * pin that thread under OMP_PROC_BIND, and after a fork it would wait for ever for the idle threads
 * that the caller's thread had in the parent. */
#pragma once

#include <pthread.h>

#include "engine/error.h"
#include "sim/api/libtilesim.h"

typedef struct ThreadPool ThreadPool;

/* Does something to the games from `first` to `end` - 1, of which there is at least one. */
typedef bool BatchWork(const TilesimBatch *batch, int first, int end, const void *context,
                       Error *error);

typedef struct {
    BatchWork *work;
    const TilesimBatch *batch;
    int games;
    const void *context;
    Error *error; /* gets the first failure */
} ThreadTask;

/* Splits the games among this thread and up to `threads` - 1 others. *pool starts as NULL, and
 * keeps those for the next call. Where one cannot be started, the others do its work. */
bool thread_pool_run(ThreadPool **pool, int threads, ThreadTask task);
void thread_pool_close(ThreadPool *pool);

/* pthread_create, with a stack that any strategy fits in. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
