/* Where a sweep's results go: the summary, and the files beside it. */
#pragma once

#include "sim/base/output.h"
#include "sim/results/summary.h"
#include "sim/run/runner.h"

/* In the order in which they take their names, so that the one that -o names comes last. FILE_OWN
 * is the CSV that `compare` and `suite` write themselves. */
enum { FILE_GAMES, FILE_SURVIVAL, FILE_EXPLAIN, FILE_RUN, FILE_SUMMARY, FILE_OWN, SINK_FILES };

/* Fill in the fields above the first blank line. Any of the files may be closed. */
typedef struct {
    const Plan *plan;
    bool explain;
    /* NULL, or what makes a table for people in place of the summary: summary_table_add. */
    void (*table_row)(Text *cells, const Plan *plan, const Result *result);
    Output file[SINK_FILES];

    Text table;               /* its cells so far */
    uint64_t results, capped; /* how many there are, and how many of them the cap shaped */
    uint64_t rare;            /* those in which only a survivor of a hard opening would reach it */
    bool doubtful;            /* some result has too few games for its intervals */
} Sink;

/* Whether the per-game rows or the command's own CSV go to a pipe, or to standard output. */
bool sink_is_piped(const Sink *sink);

/* Writes the headers, but for that of a per-game file that is being continued. */
bool sink_start(Sink *sink, const char *command, Error *error);

GameLog sink_game_log(Sink *sink);

bool sink_add(Sink *sink, const Result *result, Error *error);

/* Gives every file its name, and notes what the cap did and which intervals are in doubt. */
bool sink_finish(Sink *sink, Error *error);

/* Prints what there is of an unfinished table. It does not close the files. */
void sink_free(Sink *sink);
