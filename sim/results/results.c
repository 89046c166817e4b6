#include "sim/results/results.h"

#include "sim/run/plan.h"

void results_check_room(Csv *csv, size_t count)
{
    if (count >= MAX_COMBINATIONS)
        csv_fail(csv, "the file is past the limit of %d rows", MAX_COMBINATIONS);
}

void results_check_same_run(Csv *csv, bool matched)
{
    if (!matched && !csv->failed)
        csv->failed = !FAIL(&csv->error, "%s is from another run", csv->name);
}
