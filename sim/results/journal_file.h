/* A journal on the disk, with what identifies its run: FILE.resume, or a shard. */
#pragma once

#include "sim/run/journal.h"

/* The outputs that grow with the games, and are continued rather than written again. */
enum { LOG_GAMES, LOG_MOVES, LOGS };

/* Start with {0}. */
typedef struct {
    Journal journal;
    Text identity;    /* as in identity.h */
    Text command;     /* of a shard: the one that plays the whole run on one machine */
    uint64_t scripts; /* the hash of the bots' scripts; 0 if there are none, or it is not known */
    ShardPart part;   /* {0, 0} unless the run is a shard */
    bool finished;    /* it is a whole shard, not a resume file */
    double seconds;   /* of work that it holds */

    Text games_path;  /* its --per-game */
    Text log_columns; /* tells whether today's rows can follow those in the logs */
    struct {
        uint64_t size, checksum;
    } log[LOGS];

    /* The rest is for runs that release 1.0 or 1.1 began; see migration.h. */
    bool least_one_spawn; /* its formula for --spawn is played as max(1, ...) */
    bool outdated;        /* it holds scores that today's rules would not give */
    bool lost_forfeits;   /* it did not keep how its forfeited games stood */
    bool unprobed;        /* it has a hard opening, and never tried what a survivor comes to */
    bool lacks_rules;     /* its plan has other rules in place of those that had no rival */
    Text old_state;       /* of an earlier release's resume file */
} JournalFile;

void journal_file_free(JournalFile *file);

void journal_file_write(Text *bytes, JournalFile *file);

/* Reads today's format. Free the file either way. */
bool journal_file_parse(JournalFile *file, const Text *bytes, const char *name, Error *error);

/* Fails with the first thing in which `found` is of another run than `wanted`. */
bool journal_file_check_run(const JournalFile *found, const JournalFile *wanted, Error *error);

/* A shard describes its plan, so that merging needs none of the run's boards, plug-ins or weights.
 * The plan that comes back is enough to write results with. Call plan_free either way. */
void journal_file_put_plan(Journal *journal, const Plan *plan);
bool journal_file_get_plan(const JournalFile *file, Plan *plan, Error *error);

/* In place of plan_expand, for a plan from a shard's flags: it gets the shard's strategies. */
bool journal_file_expand_plan(const JournalFile *file, Plan *plan, Error *error);

/* Reads so many labels. A plug-in or bot gets a stand-in that cannot play. */
void journal_file_get_strategies(RecordStream *reader, Plan *plan, size_t count);

/* Reads a preset and `stored` values, of which the first `count` are rules of rules->game. Later
 * rules get their defaults. `formulas` may be NULL. False if there can be no such game. */
bool journal_file_get_rules(RecordStream *reader, Rules *rules, const char *formulas, int stored,
                            int count);
