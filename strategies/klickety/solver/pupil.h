/* One copy of the network, learning from its own games.
 *
 * A narrow beam solves fresh boards, to find positions as good as those that a search meets. From
 * them the network plays its favourite moves to the end, and learns from that by TD(lambda). */
#pragma once

#include "strategies/klickety/solver/learner.h"
#include "strategies/training.h"

typedef struct Pupil Pupil;

/* Sums over what has been played. `score` and `left` are those of the beam on new boards. */
typedef struct {
    uint64_t moves, games, boards;
    double score, left, loss;
} Record;

/* Pupils of different numbers meet different boards. */
Pupil *pupil_new(const Searcher *searcher, const Training *training, int number);
void pupil_free(Pupil *pupil);

/* How long a pupil studies. The times are of search_clock. */
typedef struct {
    uint64_t moves;  /* it ends with the round of games that reaches so many */
    double bell;     /* or with the game in hand at this time */
    double deadline; /* or at once at this time, as on a halt */
} Term;

/* Plays and learns, and adds that to the record. */
void pupil_study(Pupil *pupil, Learner *learner, Term term, Record *record);
