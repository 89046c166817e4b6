#include "sim/view/table/forecast.h"

#include <math.h>

#include "sim/base/number.h"
#include "sim/base/table.h"
#include "sim/run/rule_text.h"

void forecast_table_write(Text *text, const Plan *plan, const Forecast *forecasts)
{
    Text cells = {0};
    double measured = 0, at_most = 0, cores = runner_cores(plan), games = 0;
    text_add(&cells, "rules\tstrategy\tgames\tthread time\n");
    for (size_t i = 0; i < plan->count; i++) {
        Forecast own = forecasts[i];
        plan_add_rule_flags(plan, &plan->combinations[i].rules, &cells);
        text_printf(&cells, "\t%s\t%.0f\t%s%s\n", plan->combinations[i].spec->label, own.games,
                    own.at_most ? "<" : "", number_time(own.seconds).text);
        *(own.at_most ? &at_most : &measured) += own.seconds;
        games += own.games;
    }
    table_align(text, &cells);
    /* No two threads share a game. */
    cores = fmax(1, fmin(cores, games));
    text_printf(text, "%zu combination%s on %.0f thread%s: ", plan->count,
                plan->count == 1 ? "" : "s", cores, cores == 1 ? "" : "s");
    if (measured > 0 || at_most == 0)
        text_printf(text, "about %s%s", number_time(measured / cores).text,
                    at_most > 0 ? ", and " : "");
    if (at_most > 0)
        text_printf(text, "up to %s%s", number_time(at_most / cores).text,
                    measured > 0 ? " for those that ended no game"
                                 : ", since no game of the sample ended");
    text_add(text, "\n");
}
