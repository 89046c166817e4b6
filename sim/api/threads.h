/* The library's threads. It never starts an OpenMP region on a caller's thread: GCC's OpenMP would
 * pin that thread under OMP_PROC_BIND, and after a fork it would wait for ever for the idle threads
 * that the caller's thread had in the parent. */
#pragma once

#include "engine/error.h"

typedef struct ThreadPool ThreadPool;

typedef void ThreadTask(void *context, int thread);

/* Calls the task with every number below `threads`, 0 on this thread. *pool starts as NULL, and
 * keeps the threads for the next call, which must ask for as many. Where a thread cannot be
 * started, this one does its work. */
void thread_pool_run(ThreadPool **pool, int threads, ThreadTask *task, void *context);
void thread_pool_close(ThreadPool *pool);

/* Calls the task on a new thread, on which it may use OpenMP, and waits for it. */
bool thread_run_apart(ThreadTask *task, void *context, Error *error);
