#include "sim/results/run_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/json.h"
#include "sim/results/match.h"
#include "sim/run/rule_key.h"

void run_json_write_start(Text *text, const char *command, bool explain, const char *const *swept)
{
    text_add(text,
             "{\n\"format_version\": 1,\n\"version\": \"" TILESIM_VERSION "\",\n\"command\": ");
    text_add_json(text, command);
    text_printf(text, ",\n\"explain\": %s,\n\"swept\": [", explain ? "true" : "false");
    for (int i = 0; swept[i]; i++) {
        text_add(text, i ? ", " : "");
        text_add_json(text, swept[i]);
    }
    text_add(text, "],\n\"rows\": [");
}

static void add_key(Text *text, const Result *result, bool header)
{
    Text key = {0};
    key_write(&(Row){&key, .header = header}, result->combination, result->seed,
              result->plan->varies);
    text_add(text, header ? "\"columns\": " : "\"key\": ");
    text_add_json(text, key.bytes);
    text_add(text, ", ");
    text_free(&key);
}

/* A key is the start of a CSV row. The first row names its columns. */
void run_json_write_row(Text *text, bool first, const Result *result)
{
    text_add(text, first ? "\n{" : ",\n{");
    if (first)
        add_key(text, result, true);
    add_key(text, result, false);
    text_add(text, "\"kernel\": ");
    text_add_json(text, result->effort.kernel);
    double moves = (double)result->tally->sum[SUM_OF + MEASURE_MOVES];
    if (moves > 0)
        text_printf(text, ", \"ns_per_move\": %.1f", 1e9 * result->effort.seconds / moves);
    if (result->effort.hash)
        text_printf(text, ", \"hash\": \"%016" PRIx64 "\"", result->effort.hash);
    text_add(text, "}");
}

typedef struct {
    double format;
    Text command, version;
    bool explained;
    uint32_t swept;
    Text columns, keys; /* lines of CSV; each key is followed by its ns_per_move */
} RunFile;

static void read_swept(Json *json, const Game *game, RunFile *run)
{
    Text name = {0};
    for (json_open(json, '['); json_item(json);) {
        json_string(json, &name);
        for (int rule = 0; game->params[rule].name; rule++)
            if (strcmp(name.bytes, rule_flag(game, rule)) == 0)
                run->swept |= UINT32_C(1) << rule;
    }
    text_free(&name);
}

static void read_rows(Json *json, RunFile *run)
{
    Text name = {0}, key = {0};
    for (json_open(json, '['); json_item(json);) {
        double ns_per_move = 0;
        text_clear(&key);
        for (json_open(json, '{'); json_member(json, &name);)
            if (strcmp(name.bytes, "key") == 0)
                json_string(json, &key);
            else if (strcmp(name.bytes, "columns") == 0)
                json_string(json, &run->columns);
            else if (strcmp(name.bytes, "ns_per_move") == 0)
                ns_per_move = json_number(json);
            else
                json_skip(json);
        text_printf(&run->keys, "%s,%.6e\n", key.bytes, ns_per_move);
    }
    text_free(&name);
    text_free(&key);
}

static void read_members(Json *json, const Game *game, RunFile *run)
{
    Text name = {0};
    for (json_open(json, '{'); run->format <= 1 && json_member(json, &name);)
        if (strcmp(name.bytes, "format_version") == 0)
            run->format = json_number(json);
        else if (strcmp(name.bytes, "command") == 0)
            json_string(json, &run->command);
        else if (strcmp(name.bytes, "version") == 0)
            json_string(json, &run->version);
        else if (strcmp(name.bytes, "explain") == 0)
            run->explained = json_boolean(json);
        else if (strcmp(name.bytes, "swept") == 0)
            read_swept(json, game, run);
        else if (strcmp(name.bytes, "rows") == 0)
            read_rows(json, run);
        else
            json_skip(json);
    json_end(json);
    text_free(&name);
}

/* The files of 1.0 and 1.1 do not name the columns of their keys. */
static void add_released_columns(Text *columns, const Results *results)
{
    bool formulas = false;
    for (size_t i = 0; i < results->count; i++)
        formulas |= results->row[i].key.rules.formulas != NULL;
    text_add(columns, "game,rules");
    for (int rule = 0; rule < rule_key_fixed_count(results->game); rule++)
        text_printf(columns, ",%s", results->game->params[rule].name);
    text_printf(columns, "%s,strategy,seed,max_turns", formulas ? ",formulas" : "");
}

/* Sets the costs if the file lists every combination of the summary. The times of --explain are
 * mostly its own, and no cost of a strategy. */
static bool take_costs(Results *results, RunFile *run)
{
    Csv csv;
    Error unused;
    if (!run->columns.size)
        add_released_columns(&run->columns, results);
    text_printf(&run->columns, ",ns_per_move\n%s", text_string(&run->keys));
    csv_open(&csv, &columns_format, &run->columns, "");
    double *cost = memory_new(results->count, sizeof *cost);
    bool *listed = memory_new(results->count, sizeof *listed);
    for (Summary *summary; (summary = match_next(results, &csv));) {
        cost[summary - results->row] = csv_number(&csv, "ns_per_move");
        listed[summary - results->row] = true;
    }
    bool all = csv_close(&csv, &unused);
    for (size_t i = 0; i < results->count; i++)
        all &= listed[match_find(results, &results->row[i].key) - results->row];
    for (size_t i = 0; all && i < results->count; i++)
        if (cost[i] > 0 && !run->explained)
            results->row[i].ns_per_move = cost[i];
    free(cost);
    free(listed);
    return all;
}

bool run_json_read(Results *results, const Text *text, const char *name, Error *error)
{
    RunFile run = {0};
    Json json = {.start = text_string(text), .at = text_string(text)};
    read_members(&json, results->game, &run);
    bool taken = (run.format <= 1 ||
                  FAIL(error, "%s has format_version %g, and this tilesim reads version 1", name,
                       run.format)) &&
                 (!json.broken ||
                  FAIL(error, "%s:%zu: it is damaged or cut short", name, json_line(&json))) &&
                 (take_costs(results, &run) || FAIL(error, "%s is from another run", name));
    if (taken) {
        results->command = memory_printf("%s", text_string(&run.command));
        results->version = memory_printf("%s", text_string(&run.version));
        results->explained = run.explained;
        results->flags_swept = run.swept;
    }
    text_free(&run.command);
    text_free(&run.version);
    text_free(&run.columns);
    text_free(&run.keys);
    return taken;
}
