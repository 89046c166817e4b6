/* Shard and resume files. The checksum is mended first, or no input would get past it. */
#include "sim/results/explain_csv.h"
#include "sim/results/migration.h"
#include "sim/results/pairs.h"
#include "sim/results/summary.h"
#include "sim/results/survival.h"
#include "sim/study/compare.h"
#include "sim/view/table/comparison.h"

static bool on_result(Sweep *sweep, const Result *result, Error *error)
{
    (void)sweep, (void)error;
    Text text = {0};
    summary_write(&(Row){.text = &text}, result);
    survival_write(&text, false, result);
    explain_csv_write(&text, false, result);
    text_free(&text);
    return true;
}

static bool on_comparison(CompareRun *compare, Comparison *comparison, Error *error)
{
    (void)compare, (void)error;
    Text text = {0};
    pairs_write(&text, comparison);
    comparison_table_write(&text, comparison);
    text_free(&text);
    return true;
}

/* As `merge` would, for a sweep and for a comparison. */
static void write_results(JournalFile *file)
{
    Error error;
    Plan plan;
    file->journal.complete = true;
    if (journal_file_get_plan(file, &plan, &error)) {
        Sweep sweep = {&plan, {0, 1}, true, .on_result = on_result, .journal = &file->journal};
        sweep_prepare(&sweep);
        sweep_play(&sweep, &error);
        sweep_free(&sweep);
        Design design = {&plan, .by = BY_STRATEGY};
        CompareRun compare = {
            &design, {0, 1}, .on_comparison = on_comparison, .journal = &file->journal};
        if (design_make(&design, &error))
            compare_play(&compare, &error);
        design_free(&design);
    }
    plan_free(&plan);
}

static void read_twice(const Text *bytes)
{
    Error error;
    JournalFile file = {0}, again = {0};
    if (migration_parse(&file, bytes, "fuzz", &error) &&
        migration_parse(&again, bytes, "fuzz", &error)) {
        write_results(&file);
        if (journal_join(&file.journal, &again.journal))
            write_results(&file);
    }
    journal_file_free(&file);
    journal_file_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text bytes = {0};
    text_add_bytes(&bytes, data, size);
    read_twice(&bytes);
    bytes.size -= size < 8 ? size : 8;
    record_end(&bytes);
    read_twice(&bytes);
    text_free(&bytes);
    return 0;
}
