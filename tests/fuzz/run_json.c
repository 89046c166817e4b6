/* Any bytes, as the run file of a small sweep, are taken whole or refused with a message. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/unicode.h"
#include "sim/results/load.h"
#include "sim/results/run_json.h"

static const char summary[] =
    "game,rules,width,height,symbols,strategy,seed,max_turns,games,censored,turns_mean\n"
    "lines,standard,5,5,4,random,1,10000,2,0,50\n"
    "lines,standard,6,6,5,random,1,10000,2,0,30\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Results results = {0};
    Text text = {0};
    Csv csv;
    Error error;
    text_add(&text, summary);
    csv_open(&csv, &columns_format, &text, "summary");
    summary_read(&results, &csv);
    if (!csv_close(&csv, &error))
        abort();
    text_add_bytes(&text, data, size);
    if (!unicode_decode(&text, &error))
        abort();
    bool taken = run_json_read(&results, &text, "fuzz", &error);
    if (taken ? !results.command : results.command || strncmp(error.text, "fuzz", 4) != 0)
        abort();
    text_free(&text);
    results_free(&results);
    return 0;
}
