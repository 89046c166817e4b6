#include "sim/results/survival.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/results/match.h"

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(SurvivalRow, name)

static const CsvColumn columns[] = {
    {"turn", FIELD(COUNT, turn), REQUIRED},
    {"at_risk", FIELD(COUNT, at_risk), REQUIRED},
    {"deaths", FIELD(COUNT, deaths), REQUIRED},
    {"censored", FIELD(COUNT, censored)},
    {0},
};

static void write_row(Text *text, bool header, const Text *key, SurvivalRow values)
{
    Row row = {text, header, .begun = true};
    text_add_bytes(text, key->bytes, key->size);
    columns_write(&row, columns, &values, 0);
    row_end(&row);
}

void survival_write(Text *text, bool header, const Result *result)
{
    Text key = {0};
    key_write(&(Row){&key, .header = header}, result->combination, result->seed,
              result->plan->varies);
    double at_risk = (double)tally_counted(result->tally), cap = result->combination->max_turns;
    Entry *deaths = tally_sorted(result->tally, BY_TURN_DEATHS);
    for (const Entry *entry = deaths; entry->key && !header; entry++) {
        double turn = entry_place(entry), died = (double)entry->sum;
        double censored = turn == cap ? at_risk - died : 0;
        write_row(text, false, &key, (SurvivalRow){turn, at_risk, died, censored});
        at_risk -= died + censored;
    }
    if (at_risk > 0 || header)
        write_row(text, header, &key, (SurvivalRow){cap, at_risk, 0, at_risk});
    free(deaths);
    text_free(&key);
}

static void add_row(Summary *summary, Csv *csv, SurvivalRow row)
{
    size_t count = summary->survival_count;
    if (count == 0 && row.at_risk == summary->games - summary->forfeits)
        summary->left_out = summary->forfeits;
    SurvivalRow before =
        count ? summary->survival[count - 1] : (SurvivalRow){-1, summary_counted(summary), 0, 0};
    if (row.at_risk != survival_alive(&before) || row.turn <= before.turn ||
        row.deaths > row.at_risk)
        csv_fail(csv, "at_risk does not follow from the summary and the rows above");
    summary->survival =
        memory_grow(summary->survival, &summary->survival_room, count + 1, sizeof row);
    summary->survival[summary->survival_count++] = row;
}

void survival_read(Results *results, Csv *csv)
{
    bool matched = false, played = false;
    for (Summary *summary; (summary = match_next(results, csv));) {
        SurvivalRow row;
        columns_read(csv, columns, &row, NULL);
        add_row(summary, csv, row);
        matched = true;
    }
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        played |= summary_counted(row) > 0;
        if (row->survival_count &&
            survival_alive(&row->survival[row->survival_count - 1]) != row->censored)
            csv_fail(csv, "the file is cut short, or from another run");
    }
    results_check_same_run(csv, matched || !played);
    for (size_t i = 0; csv->failed && i < results->count; i++)
        results->row[i].survival_count = 0;
}
