#include "sim/results/explain_csv.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "sim/results/match.h"
#include "sim/run/explain.h"

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(ExplainRow, name)

static const CsvColumn columns[] = {
    {"turn", FIELD(COUNT, first), REQUIRED},
    {"last_turn", FIELD(COUNT, last), REQUIRED},
    {"turns_played", FIELD(COUNT, turns), REQUIRED},
    {"deaths", FIELD(COUNT, deaths), REQUIRED},
    {"death_rate", FIELD(ESTIMATE, death_rate), .interval = "death_rate_"},
    {"fullness_mean", FIELD(REAL, fullness), REQUIRED},
    {"legal_moves_mean", FIELD(REAL, legal_moves), REQUIRED},
    {"clears", FIELD(COUNT, clears), REQUIRED},
    {"spawn_clears", FIELD(COUNT, spawn_clears), REQUIRED},
    {"spawn_clear_share", FIELD(REAL, spawn_clear_share)},
    {0},
};

static void write_span(Row *row, const Result *result, uint32_t span, double deaths)
{
    const Tally *tally = result->tally;
    double turns = (double)tally_get(tally, BY_SPAN_TURNS, span);
    ExplainRow values = {
        .first = span,
        .last = fmin(span + explain_span_length(span) - 1, result->combination->max_turns),
        .turns = turns,
        .deaths = deaths,
        .death_rate = estimate_share(deaths, turns),
        .fullness = (double)tally_get(tally, BY_SPAN_OCCUPIED, span) /
                    (double)tally_get(tally, BY_SPAN_CELLS, span),
        .legal_moves = (double)tally_get(tally, BY_SPAN_LEGAL_MOVES, span) / turns,
        .clears = (double)tally_get(tally, BY_SPAN_CLEARS, span),
        .spawn_clears = (double)tally_get(tally, BY_SPAN_SPAWN_CLEARS, span),
    };
    values.spawn_clear_share = values.spawn_clears / values.clears;
    key_write(row, result->combination, result->seed, result->plan->varies);
    columns_write(row, columns, &values, 0);
    row_end(row);
}

void explain_csv_write(Text *text, bool header, const Result *result)
{
    Row row = {text, .header = header};
    if (header) {
        write_span(&row, result, 0, 0);
        return;
    }
    Entry *spans = tally_sorted(result->tally, BY_SPAN_TURNS);
    Entry *deaths = tally_sorted(result->tally, BY_TURN_DEATHS), *death = deaths;
    for (const Entry *entry = spans; entry->key; entry++) {
        Int128 died = 0;
        for (; death->key && explain_span(entry_place(death)) <= entry_place(entry); death++)
            died += entry_place(death) > 0 ? death->sum : 0;
        write_span(&row, result, entry_place(entry), (double)died);
    }
    free(spans);
    free(deaths);
}

void explain_csv_read(Results *results, Csv *csv)
{
    bool matched = false;
    for (Summary *summary; (summary = match_next(results, csv));) {
        size_t count = summary->explain_count++;
        summary->explain =
            memory_grow(summary->explain, &summary->explain_room, count + 1, sizeof(ExplainRow));
        columns_read(csv, columns, &summary->explain[count], NULL);
        if (count && summary->explain[count].first <= summary->explain[count - 1].last)
            csv_fail(csv, "the turns of a combination are out of order");
        matched = true;
    }
    results_check_same_run(csv, matched);
    for (size_t i = 0; csv->failed && i < results->count; i++)
        results->row[i].explain_count = 0;
}
