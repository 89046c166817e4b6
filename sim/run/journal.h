/* The journal: finished and partly finished work, by key. It is the one stored form of a run.
 *
 * A study asks for games, and gets them from the journal or else from the runner. To resume is to
 * run the study again over its journal, a shard is the journal of a part of the work, and to merge
 * is to join journals. Every function accepts a NULL journal, which holds and keeps nothing. */
#pragma once

#include "sim/base/index.h"
#include "sim/run/record.h"
#include "sim/run/runner.h"
#include "strategies/solving.h"

/* What a record holds. Files store these numbers. */
typedef enum {
    RECORD_GAMES = 1, /* by the number of a combination, or by what was played */
    RECORD_LIFETIME,  /* by the number of a combination */
    RECORD_PAIRS,     /* by the number of a comparison's group */
    RECORD_ROUND,     /* likewise: the outcomes that wait to be paired */
    RECORD_SOLUTION,  /* by the index of a board, or by what was solved */
    RECORD_PLAN,      /* one, in a shard */
    RECORD_UNSEEN,    /* by group: what each pair's samples may have lacked at its last look */
} RecordKind;

/* Start with {0}. */
typedef struct Journal Journal;
struct Journal {
    bool forgets;  /* nothing will be saved, so nothing is kept */
    bool complete; /* it is to hold all that the study needs, and nothing may be played */
    /* NULL, or what writes it to the disk. It is due at this time of clock_seconds. */
    bool (*save)(Journal *journal, Error *error);
    double next_save;

    Index keys;
    Text *records;
    size_t room;
    Strings kernels;
};

void journal_free(Journal *journal);

static inline uint64_t journal_key(RecordKind kind, uint64_t number)
{
    return (uint64_t)kind << 56 | number << 8 >> 8;
}

/* Job.key, or else one made of the job's rules, strategy, cap, seed, games and cells. */
uint64_t journal_job_key(const Job *job);

/* Replaces a record, and frees the text. */
void journal_put(Journal *journal, uint64_t key, Text *record);

/* The key of `records[number]`. */
uint64_t journal_key_at(const Journal *journal, size_t number);

/* Adds the records of another shard. Under one key, games are summed, a plan is kept once, and
 * other records follow one another. False if they make no sense. */
bool journal_join(Journal *journal, const Journal *other);

/* Whether the key has a record. The reader lasts until that record is replaced. */
bool journal_get(const Journal *journal, uint64_t key, RecordStream *reader);

/* Fails unless the whole record has been read, and made sense. */
bool journal_end_read(const RecordStream *reader, Error *error);

/* Fails in a complete journal. Call it before work that the journal lacks. */
bool journal_may_play(const Journal *journal, Error *error);

/* Whether it is time to save. journal_save_if_due belongs where all that was logged is in it. */
bool journal_is_due(const Journal *journal);
bool journal_save_if_due(Journal *journal, Error *error);

/* A record of games. */
typedef struct {
    Tally tally;
    double seconds;
    const char *kernel;
    JobState state;
} Played;

void journal_put_games(Journal *journal, uint64_t key, const Played *played);
/* Gives {0} if there is none. Free the tally either way. */
bool journal_get_games(Journal *journal, uint64_t key, Played *played, Error *error);

/* As runner_run, but on_job gets the games that the journal has without their being played again,
 * and the journal gets the others. It does not go with on_block or refill. It frees run->tally. */
bool journal_play(Journal *journal, Run *run, Error *error);

/* `key` is a board's index, or from journal_job_key. Putting also saves, if that is due. */
bool journal_get_solution(const Journal *journal, uint64_t key, Solution *solution);
bool journal_put_solution(Journal *journal, uint64_t key, const Solution *solution, Error *error);
