#include "sim/results/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/input.h"
#include "sim/base/output.h"
#include "sim/base/unicode.h"
#include "sim/external/boards/board.h"
#include "sim/results/labels.h"
#include "sim/results/run_json.h"
#include "sim/results/variants.h"
#include "sim/run/old_spawn.h"

/* The file beside `path`, or NULL. Those of NAME.summary.csv are named after NAME. */
static char *find_beside(const char *path, const char *suffix)
{
    static const char summary[] = ".summary.csv";
    if (strcmp(path, "-") == 0)
        return NULL;
    char *beside = output_sibling(path, suffix);
    size_t size = strlen(path), stem = size >= sizeof summary ? size - strlen(summary) : 0;
    if (access(beside, F_OK) != 0 && stem && strcmp(path + stem, summary) == 0) {
        free(beside);
        beside = memory_printf("%.*s%s", (int)stem, path, suffix);
    }
    if (access(beside, F_OK) == 0)
        return beside;
    free(beside);
    return NULL;
}

/* Without a reader, it is the run file. A file that is not there is no fault. */
static bool read_beside(Results *results, const char *path, const char *suffix,
                        void (*reader)(Results *, Csv *), Error *error)
{
    char *beside = find_beside(path, suffix);
    Text json = {0};
    Csv csv;
    bool ok = true;
    if (beside && reader) {
        csv_open_file(&csv, &columns_format, beside);
        reader(results, &csv);
        ok = csv_close(&csv, error);
    } else if (beside) {
        ok = input_read(beside, CSV_LIMIT_MB, &json, error) && unicode_decode(&json, error) &&
             run_json_read(results, &json, beside, error);
    }
    text_free(&json);
    free(beside);
    return ok;
}

static void try_beside(Results *results, const char *path, const char *suffix,
                       void (*reader)(Results *, Csv *))
{
    Error why;
    if (!read_beside(results, path, suffix, reader, &why))
        text_printf(&results->notes, "%s; going on without that file\n", why.text);
}

/* A suite's costs are in the run file, whose rows are those of the summary beside it. */
static void read_suite_costs(Results *results, const char *path)
{
    Results summary = {0};
    Error why = {.text =
                     "NAME.summary.csv and NAME.run.json, which hold the costs, are not beside it"};
    bool found = read_beside(&summary, path, ".summary.csv", summary_read, &why) &&
                 summary.count > 0 && read_beside(&summary, path, ".run.json", NULL, &why) &&
                 summary.command &&
                 (suite_csv_take_costs(results, &summary) ||
                  FAIL(&why, "%s is from another run", summary.source));
    if (!found)
        text_printf(&results->notes, "%s: going on without costs: %s\n", path, why.text);
    results_free(&summary);
}

bool results_load(Results *results, const char *path, Error *error)
{
    Csv csv;
    csv_open_file(&csv, &columns_format, path);
    if (suite_csv_recognise(&csv)) {
        suite_csv_read(results, &csv);
        if (!csv.failed)
            read_suite_costs(results, path);
        return csv_close(&csv, error);
    }
    if (level_rows_recognise(&csv)) {
        results->game = boards_default_game();
        level_rows_read(&results->levels, &csv);
        return csv_close(&csv, error);
    }
    bool comparison = pairs_recognise(&csv);
    (comparison ? pairs_read : summary_read)(results, &csv);
    if (!csv_close(&csv, error))
        return false;
    if (comparison && !read_beside(results, path, ".summary.csv", summary_read, error))
        return false;
    if (results->count == 0)
        return true;
    try_beside(results, path, ".run.json", NULL);
    try_beside(results, path, ".survival.csv", survival_read);
    if (results->explained)
        try_beside(results, path, ".explain.csv", explain_csv_read);
    return true;
}

/* A formula of release 1.1 that is rewritten at one size is rewritten at all of them, so that its
 * rows stay one curve. */
static void upgrade_formulas(Results *results)
{
    Index seen = {0};
    const RuleFormulas **upgraded = memory_new(results->count, sizeof(const RuleFormulas *));
    for (int pass = 0; pass < 2; pass++)
        for (Summary *row = results->row; row < results->row + results->count; row++) {
            Rules rules = row->key.rules;
            if (!row->key.released || !rules.formulas || !key_has_size(&rules))
                continue;
            const char *text = rules.formulas->text;
            const RuleFormulas **own = &upgraded[index_add(&seen, text, strlen(text))];
            Error too_long;
            if (pass == 1 && *own)
                row->key.rules.formulas = *own;
            else if (pass == 0 && !*own && rules_upgrade_spawn(&rules, &too_long) &&
                     rules.formulas != row->key.rules.formulas)
                *own = rules.formulas;
        }
    free((void *)upgraded);
    index_free(&seen);
}

static bool same_figure(double a, double b)
{
    return !(fabs(a - b) > 1e-3 * fabs(a));
}

/* Of the rows of one combination, keeps the one with the most games, in the place of the first. */
static bool drop_repeats(Results *results, Error *error)
{
    Index seen = {0};
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < results->count; i++) {
        Summary row = results->row[i];
        Summary *first = &results->row[index_add(&seen, &row.key, sizeof row.key)];
        if (seen.count > kept) {
            results->row[kept++] = row;
            continue;
        }
        if (i == kept)
            text_printf(&results->notes,
                        "%s:%zu: repeats an earlier row's combination; of such rows, the one with "
                        "the most games counts\n",
                        results->source, row.line);
        if (row.games == first->games && row.part != first->part &&
            !same_figure(row.mean[MEASURE_TURNS].value, first->mean[MEASURE_TURNS].value))
            ok = FAIL(error,
                      "%s:%zu: line %zu has the same rules, strategy, seed and number of games, "
                      "but other figures; remove one of them",
                      results->source, row.line, first->line);
        bool larger = row.games > first->games ||
                      (row.games == first->games && *row.lifetime_by && !*first->lifetime_by);
        summary_free(larger ? first : &row);
        *first = larger ? row : *first;
    }
    results->count = kept;
    index_free(&seen);
    return ok;
}

/* Joined comparisons must have one metric, and one result for a pair. Equal texts of rows are equal
 * pointers, and those before the verdict say what was compared. */
static bool drop_repeated_pairs(Results *results, Error *error)
{
    Index seen = {0};
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < results->pair_count; i++) {
        PairRow pair = results->pair[i];
        const PairRow *first = &results->pair[index_add(&seen, &pair, offsetof(PairRow, verdict))];
        if (!csv_same_name(pair.metric, plan_metrics[results->compared]) && *pair.metric)
            ok = FAIL(error, "the file compares both %.40s and %s; keep a file to one metric",
                      pair.metric, plan_metrics[results->compared]);
        else if (seen.count > kept)
            results->pair[kept++] = pair;
        else if (pair.verdict != first->verdict ||
                 !same_figure(pair.estimate_a, first->estimate_a) ||
                 !same_figure(pair.difference.low, first->difference.low) ||
                 !same_figure(pair.difference.high, first->difference.high))
            ok = FAIL(error,
                      "two rows compare %.80s with %.80s under the same rules and seed, and "
                      "differ; remove one of them",
                      *pair.by ? pair.value_a : pair.strategy_a,
                      *pair.by ? pair.value_b : pair.strategy_b);
    }
    results->pair_count = kept;
    index_free(&seen);
    return ok;
}

/* Equal texts of rows are equal pointers. */
static void find_target(Results *results)
{
    const TargetRow *first = &results->row->target;
    for (const Summary *row = results->row; row < results->row + results->count; row++) {
        const TargetRow *own = &row->target;
        if (own->metric != first->metric || own->statistic != first->statistic ||
            own->each != first->each || own->low != first->low || own->high != first->high)
            return;
    }
    results->target = *first;
    for (int rule = 0; *first->each && results->game->params[rule].name; rule++) {
        const char *name = rule_flag(results->game, rule);
        results->each |= (uint32_t)(rule != RULE_HEIGHT && labels_find(first->each, name)) << rule;
        for (size_t i = 0; i < results->count; i++)
            results->levers |= (uint32_t)(labels_find(results->row[i].target.levers, name) != NULL)
                               << rule;
    }
}

bool results_analyse(Results *results, Error *error)
{
    results->rules = rules_from_preset(results->game, results->game->presets);
    if (!drop_repeated_pairs(results, error))
        return false;
    if (results->count == 0)
        return true;
    upgrade_formulas(results);
    for (Summary *row = results->row; row < results->row + results->count; row++) {
        if (row == results->row || rules_have_stages(&row->key.rules))
            results->rules = row->key.rules;
        results->released |= row->key.released;
        row->key.released = 0;
    }
    find_target(results);
    variants_find(results);
    if (!drop_repeats(results, error))
        return false;
    factors_find(results);
    return true;
}

void results_free(Results *results)
{
    for (size_t i = 0; i < results->count; i++)
        summary_free(&results->row[i]);
    for (size_t i = 0; i < results->factor_count; i++)
        factor_free(&results->factor[i]);
    free(results->row);
    free((void *)results->row_of_key);
    free(results->pair);
    free(results->entry);
    level_rows_free(&results->levels);
    strings_free(&results->strings);
    free(results->command);
    free(results->version);
    index_free(&results->keys);
    index_free(&results->strategies);
    text_free(&results->notes);
    *results = (Results){0};
}
