#include "sim/results/sink.h"

#include <inttypes.h>

#include "sim/base/table.h"
#include "sim/results/explain_csv.h"
#include "sim/results/per_game.h"
#include "sim/results/run_json.h"
#include "sim/results/survival.h"

bool sink_is_piped(const Sink *sink)
{
    const Output *games = &sink->file[FILE_GAMES], *csv = &sink->file[FILE_OWN];
    return (csv->file && !csv->partial) || (games->file && !games->partial);
}

static void start_game_row(Text *start, const Combination *combination, uint64_t seed)
{
    key_write(&(Row){.text = start}, combination, seed, 0);
}

GameLog sink_game_log(Sink *sink)
{
    return (GameLog){sink->file[FILE_GAMES].file ? &sink->file[FILE_GAMES] : NULL, start_game_row,
                     per_game_writer(sink->plan), NULL};
}

static void write_csv(Sink *sink, bool header, const Result *result)
{
    Text text = {0};
    if (!sink->table.size) {
        Row row = {.text = &text, .header = header};
        summary_write(&row, result);
        row_end(&row);
        output_take(&sink->file[FILE_SUMMARY], &text);
    }
    if (sink->file[FILE_SURVIVAL].file)
        survival_write(&text, header, result);
    output_take(&sink->file[FILE_SURVIVAL], &text);
    if (sink->file[FILE_EXPLAIN].file)
        explain_csv_write(&text, header, result);
    output_take(&sink->file[FILE_EXPLAIN], &text);
}

bool sink_start(Sink *sink, const char *command, Error *error)
{
    const char *swept[MAX_RULES + 3];
    plan_swept(sink->plan, swept);
    Text text = {0};
    if (sink->file[FILE_GAMES].written.size == 0)
        per_game_write_header(&text, sink->plan);
    output_take(&sink->file[FILE_GAMES], &text);
    run_json_write_start(&text, command, sink->explain, swept);
    output_take(&sink->file[FILE_RUN], &text);
    if (sink->table_row)
        sink->table_row(&sink->table, sink->plan, NULL);
    write_csv(sink, true,
              &(Result){sink->plan, sink->plan->combinations, .tally = &(Tally){.used = 0},
                        .explained = sink->explain});
    for (int i = 0; i < SINK_FILES; i++)
        if (!output_check(&sink->file[i], error))
            return false;
    return true;
}

bool sink_add(Sink *sink, const Result *result, Error *error)
{
    write_csv(sink, false, result);
    if (sink->table.size)
        sink->table_row(&sink->table, sink->plan, result);
    if (sink->file[FILE_RUN].file) {
        Text text = {0};
        run_json_write_row(&text, sink->results == 0, result);
        output_take(&sink->file[FILE_RUN], &text);
    }
    sink->results++;
    sink->doubtful |= result_is_doubtful(result);
    bool capped = result->tally->sum[SUM_CENSORED] > 0;
    sink->capped += capped;
    sink->rare += !capped && result_meets_cap(result);
    return output_check(&sink->file[FILE_SUMMARY], error);
}

static void print_table(Sink *sink)
{
    Text aligned = {0};
    table_align(&aligned, &sink->table);
    output_take(&sink->file[FILE_SUMMARY], &aligned);
}

static void note_cap(const Sink *sink, uint64_t count, const char *what)
{
    if (count == 0)
        return;
    monitor_note(sink->plan->monitor,
                 "in %" PRIu64 " of %" PRIu64 " combinations, %s the cap of %" PRIu32
                 " turns (--max-turns): their means are lower bounds%s",
                 count, sink->results, what, sink->plan->max_turns,
                 !game_is_survived(sink->plan->game) ? ""
                 : sink->plan->lifetime_budget
                     ? ", but their lifetimes have no cap"
                     : ". --lifetimes estimates how long they would last");
}

bool sink_finish(Sink *sink, Error *error)
{
    print_table(sink);
    output_write(&sink->file[FILE_RUN], RUN_JSON_END, sizeof RUN_JSON_END - 1);
    for (int i = 0; i < SINK_FILES; i++)
        if (!output_sync(&sink->file[i], error))
            return false;
    for (int i = 0; i < SINK_FILES; i++)
        if (!output_commit(&sink->file[i], error))
            return false;
    note_cap(sink, sink->capped, "games reached");
    note_cap(sink, sink->rare, "a game that survives the hard opening may reach");
    if (sink->doubtful)
        monitor_note(sink->plan->monitor,
                     "with so few games, or so many alike, an interval may miss the true mean more "
                     "often than 5%% of the time; add --games");
    return true;
}

void sink_free(Sink *sink)
{
    if (sink->results)
        print_table(sink);
    text_free(&sink->table);
}
