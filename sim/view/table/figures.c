#include "sim/view/table/figures.h"

#include <math.h>

#include "sim/base/number.h"

void figure_add_cell(Text *cells, double value)
{
    text_add(cells, "\t");
    number_add_figure(cells, value);
}

void figure_add_at_least(Text *cells, double value)
{
    number_add_bound(cells, value, 1);
}

void figure_add_mean(Text *cells, Estimate mean, bool capped, int past_cap)
{
    double below = mean.value - mean.low, above = mean.high - mean.value;
    if (capped && past_cap)
        number_add_bound(cells, mean.value, past_cap);
    else
        number_add_figure(cells, mean.value);
    text_add(cells, "\t");
    if (!capped && fabs(above - below) > 0.05 * above) {
        text_add(cells, "-");
        number_add_figure(cells, below);
        text_add(cells, "/+");
        number_add_figure(cells, above);
    } else {
        number_add_figure(cells, capped ? NAN : fmax(below, above));
    }
}

void figure_add_lifetime(Text *cells, const Lifetime *lifetime)
{
    Estimate turns = lifetime->turns;
    text_add(cells, isinf(turns.value) ? "\tinf" : isnan(turns.value) ? "\t-" : "\t");
    if (isfinite(turns.value))
        number_add_digits(cells, turns.value, round);
    text_add(cells, !isfinite(turns.low) ? "\t-" : isfinite(turns.high) ? "\t[" : "\t>");
    if (isfinite(turns.low))
        number_add_digits(cells, turns.low, floor);
    if (isfinite(turns.low) && isfinite(turns.high)) {
        text_add(cells, ", ");
        number_add_digits(cells, turns.high, ceil);
        text_add(cells, "]");
    }
    text_printf(cells, "\t%s", lifetime_kind_names[lifetime->kind]);
}
