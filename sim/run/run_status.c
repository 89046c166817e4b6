#include "sim/run/run_status.h"

#include <math.h>
#include <string.h>

#include "sim/base/clock.h"
#include "sim/base/number.h"
#include "sim/stats/estimate.h"

enum { MOST_FORFEIT_NOTES = 20 }; /* of one job */

void run_status_note_forfeits(const Run *run, const Block *block)
{
    Int128 before = run->tally.sum[SUM_FORFEITS];
    for (const char *line = text_string(&block->forfeits); *line; before++) {
        int length = (int)strcspn(line, "\n");
        if (before < MOST_FORFEIT_NOTES)
            monitor_note(run->plan->monitor, "%.*s", length, line);
        else if (before == MOST_FORFEIT_NOTES)
            monitor_note(run->plan->monitor,
                         "further forfeits of this combination are only counted");
        line += length + 1;
    }
}

static double share_done(const Run *run)
{
    double played = (double)run->tally.sum[SUM_GAMES], part = 0;
    if (run->job < run->job_count && played > 0)
        part = played / fmin((double)run->jobs[run->job].count,
                             estimate_games_needed(&run->tally, run->plan->metric, run->precision));
    return ((double)run->job + fmin(part, 1)) / (double)run->job_count;
}

static double describe(const Run *run, Text *line)
{
    double share = share_done(run), elapsed = clock_seconds() - run->started;
    text_printf(line, "%s games", number_count((double)run->games).text);
    if (share > run->share_at_start)
        text_printf(line, "  %s games/s  about %s left",
                    number_count((double)run->games / elapsed).text,
                    number_time(ceil(elapsed * (1 - share) / (share - run->share_at_start))).text);
    return share;
}

void run_status_show(const Run *run, uint32_t turns)
{
    Text line = {0};
    if (turns > 0)
        text_printf(&line, "at turn %s  ", number_count(turns).text);
    double share = run->describe ? run->describe(run, &line) : describe(run, &line);
    monitor_progress(run->plan->monitor, share, "%s", line.bytes);
    text_free(&line);
}

void run_status_start(Run *run)
{
    if (run->started > 0)
        return;
    run->started = clock_seconds();
    run->share_at_start = share_done(run);
}
