/* What every long command shares: its journal, --resume, --shard, and being run again by `merge`.
 *
 * Call session_start, add to the identity, claim the outputs, and call session_run. */
#pragma once

#include "sim/cli/plan_flags.h"
#include "sim/results/game_files.h"
#include "sim/results/journal_file.h"
#include "sim/results/sink.h"

extern const Flag resume_flags[];
extern const Flag shard_flags[];

/* The flags that say where a run's outputs go and how it is played, not what. Ends with NULL. */
extern const char *const session_own_flags[];

/* What `merge` hands to the command that it runs. */
typedef struct Shards {
    JournalFile joined;
    GameFiles games;
    bool has_plan;    /* the plan that they describe is all that the command needs */
    bool had_players; /* their command had --plugin or --bot, which `merge` has taken out */
} Shards;

enum { SESSION_OUTPUTS = 16 };

/* Start with {0}. */
typedef struct {
    Journal journal;      /* first, for its `save` */
    Text identity;        /* all that decides the outputs, as in sim/results/identity.h */
    const Design *design; /* of a comparison, or NULL */
    Output *log[LOGS];    /* those of the outputs that are continued; each may be NULL */
    Sink sink;            /* unused until session_claim_sink */

    /* session_start sets these. */
    const Args *args;
    ShardPart part;
    bool sharded;  /* --shard is given */
    bool restored; /* the plan is one that shards describe: complete, and not to be played */

    Plan *plan;
    GameFiles *games;    /* the shards' per-game files, where `merge` joins them; else NULL */
    JournalFile own;     /* all that is saved, but for the fields at the top */
    JournalFile earlier; /* the resume file, or the finished shard, that was found */
    char *path;          /* FILE.resume; NULL when the outputs cannot be continued */
    bool saved;          /* that file exists, and the unfinished outputs are worth keeping */
    Output shard, *outputs[SESSION_OUTPUTS];
    size_t output_count;
    double started;
} Session;

/* Reads the value of --shard. */
bool session_parse_part(const char *text, ShardPart *part, Error *error);

/* Does plan_from_flags. Call session_free and plan_free either way. */
bool session_start(Session *session, const Args *args, Plan *plan, PlanDefaults defaults,
                   Error *error);

/* As output_claim, for an output that session_run empties. In a shard it stays closed. */
bool session_claim(Session *session, Output *output, const char *path, Error *error);

/* Sets the sink up from -o and --per-game, and claims its files. -o names FILE_SUMMARY or FILE_OWN.
 * The latter stays closed if a terminal is to get tables in its place. */
bool session_claim_sink(Session *session, int main_file, Error *error);

/* Goes on from an earlier run or starts afresh, and calls `play`, which asks the journal for its
 * games. Then it writes the shard, or calls `write` to finish and commit the outputs. Returns a
 * STATUS. */
typedef bool SessionStep(void *context, Error *error);
int session_run(Session *session, SessionStep *play, SessionStep *write, void *context,
                Error *error);

/* Removes the resume file. session_run does so after `write` has succeeded. */
void session_forget(Session *session);

/* The seconds since session_run began to play. */
double session_seconds(const Session *session);

/* Closes the outputs, and keeps those that a later run needs. */
void session_free(Session *session);
