/* Any bytes become a message, or charts and a report. A line that holds only % starts the next
 * file: the summary or a comparison's pairs, then the survival file, then the explain file.
 * What is left is the text of --only. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/results/filter.h"
#include "sim/results/load.h"
#include "sim/view/chart/pick.h"
#include "sim/view/report/page.h"

typedef struct {
    const char *at, *end;
} Input;

static void open_next(Csv *csv, Input *input)
{
    const char *mark = memmem(input->at, (size_t)(input->end - input->at), "\n%\n", 3);
    Text text = {0};
    text_add_bytes(&text, input->at, (size_t)((mark ? mark : input->end) - input->at));
    input->at = mark ? mark + 3 : input->end;
    csv_open(csv, &columns_format, &text, "fuzz");
}

static bool close_checked(Csv *csv)
{
    Error error;
    bool ok = csv_close(csv, &error);
    if (!ok && strncmp(error.text, "fuzz", 4) != 0)
        abort();
    return ok;
}

static void draw(const Results *results, ChartOptions options)
{
    Text text = {0};
    Charts charts = {results, .options = options};
    charts_pick(&charts);
    if (charts.count == 0)
        abort();
    for (size_t i = 0; i < charts.count; i++)
        chart_script(&charts.chart[i], "svg", false, &text);
    if (strchr(text.bytes, '`'))
        abort();
    text_clear(&text);
    page_write(&text, results, "fuzz", &options, NULL, NULL);
    if (strstr(strstr(text.bytes, "<script") + 1, "<script"))
        abort();
    charts_free(&charts);
    text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {(const char *)data, (const char *)data + size};
    Results results = {0};
    Csv csv;
    open_next(&csv, &input);
    bool suite = suite_csv_recognise(&csv), pairs = pairs_recognise(&csv);
    bool levels = !suite && level_rows_recognise(&csv);
    if (levels) {
        results.game = registry_game("klickety");
        level_rows_read(&results.levels, &csv);
    } else {
        (suite ? suite_csv_read : pairs ? pairs_read : summary_read)(&results, &csv);
    }
    bool ok = close_checked(&csv);
    for (int i = 0; ok && results.count && i < 2; i++) {
        open_next(&csv, &input);
        (i == 0 ? survival_read : explain_csv_read)(&results, &csv);
        close_checked(&csv);
    }
    char *only = memory_printf("%.*s", (int)(input.end - input.at), input.at);
    Error error;
    ok = ok && (!*only || filter_apply(&results, only, &error));
    free(only);
    ok = ok && results_analyse(&results, &error);
    ChartOptions options = {.phone = size % 2, .brief = size / 2 % 2};
    ChartOptions steered = {UINT32_C(1) << size % METRICS, size % 3 ? "size" : "strategy",
                            .width = 900, .height = 300};
    if (ok && charts_settle(&results, &steered, &error))
        draw(&results, steered);
    if (ok && charts_settle(&results, &options, &error))
        draw(&results, options);
    results_free(&results);
    return 0;
}
