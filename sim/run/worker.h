/* One thread's side of the runner: plays a block of games. */
#pragma once

#include <pthread.h>

#include "sim/run/job.h"

/* Start with the number and the lock. */
typedef struct {
    _Alignas(64) int number;
    pthread_mutex_t lock; /* held while `player` is replaced */
    Player *player;       /* kept from block to block while the combination stays the same */
    Deal deal;
    Text row_start;
} Worker;

/* The strategy of one of the run's jobs if it has ExternalStrategy.play_games, or else NULL. */
const ExternalStrategy *worker_side_by_side(const Run *run, size_t job);

/* After a halt it returns true with fewer games in the tally than the block has. */
bool worker_play(Worker *worker, const Run *run, Block *block, Error *error);
void worker_close(Worker *worker);

/* For another thread: about how far the game under way has come, or 0. */
uint32_t worker_turns(Worker *worker);
