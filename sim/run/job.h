/* What the runner is asked to play, and how it hands the games back. */
#pragma once

#include "sim/base/output.h"
#include "sim/run/plan.h"

/* Games first, first + step, ... of one combination. */
typedef struct {
    const Combination *combination;
    uint64_t seed;
    uint64_t first, step, count;
    const int8_t *cells; /* NULL, or the board of every game, in place of the plan's boards */
    uint64_t key;        /* in the journal; with 0 it follows from the fields above */
} Job;

enum { MAX_SHARDS = 100000 };

/* Which of several machines this is; {0, 1} for a whole run. */
typedef struct {
    uint64_t index, count;
} ShardPart;

/* What ExternalStrategy.play_games is to play, and where it writes how each game went. */
struct SideBySide {
    const Plan *plan;
    Job job;
    atomic_int *halt; /* set: fail soon */
    Outcome *outcomes;
    const char **faults; /* of a game that ends in END_FORFEIT: why, in a string that lasts */
    const Outcome *opening_end; /* NULL, or where opening_skip is to put each game */
};

typedef struct {
    size_t job;
    uint64_t start, count; /* which of the job's games, counted from 0 */
    Tally tally;
    Text rows, moves;  /* for Run.log */
    Outcome *outcomes; /* with Run.keep_outcomes */
    Text forfeits;     /* a line for each */
    double seconds;    /* that the thread spent on them */
} Block;

/* A file with a record for each move, in order. */
typedef struct MoveLog MoveLog;
struct MoveLog {
    Output output;
    /* Plays as player_play_game does, and adds the game's records to block->moves. */
    Outcome (*play)(const MoveLog *log, Block *block, Player *player, uint64_t seed, uint64_t index,
                    const int8_t *board, Observer *observer);
};

/* A file with a row for each game, in order. The rows are made on the threads that play. */
typedef struct {
    Output *output; /* NULL for no file */
    /* Adds what all rows of a combination start with, and one whole row. */
    void (*start)(Text *start, const Combination *combination, uint64_t seed);
    void (*row)(Text *rows, const Text *start, const Board *board, uint64_t index,
                const Outcome *outcome);
    MoveLog *moves; /* NULL for none */
} GameLog;

typedef struct Run Run;
struct Run {
    const Plan *plan; /* gives the threads, boards, metric, monitor and halts */
    const Job *jobs;
    size_t job_count;
    double precision; /* 0 plays every game */
    GameLog log;
    bool keep_outcomes, explain;
    /* NULL, or the progress bar's words. Returns the share done, or -1 if that is not known. */
    double (*describe)(const Run *run, Text *line);

    /* Each may be NULL. They are called one at a time, in order; false stops the run. on_block
     * comes after the block has joined `tally` and the logs; on_job follows if the job has ended.
     * After the last job, `refill` may set new `jobs` and set `job` to 0, which spares the threads
     * a new start; it does not go with `precision`. */
    bool (*on_block)(Run *run, const Block *block, Error *error);
    bool (*on_job)(Run *run, bool precise, Error *error);
    bool (*refill)(Run *run, Error *error);
    void *context;
    struct Journal *journal; /* for journal_play's on_block */

    /* The job under way, and its games so far. Leave them {0}, or set them to go on from there.
     * on_job may move the tally out and leave {0}. Free the tally after a run that failed. */
    size_t job;
    Tally tally;
    double seconds;
    const char *kernel; /* that played them, if they come from the journal; else NULL */
    size_t end;         /* if not 0, the run returns before this job */

    /* Of what has been played, over all calls. */
    uint64_t games, moves;
    double started, share_at_start;
};
