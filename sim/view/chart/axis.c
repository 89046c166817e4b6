#include "sim/view/chart/axis.h"

#include <math.h>

#include "sim/view/chart/words.h"

/* Values this many times apart get a logarithmic scale. */
enum { APART = 4, FAR_APART = 20 };

/* A vast axis of more decades than the first two together is compressed beyond the first. */
enum { PLAIN_DECADES = 12, COMPRESSED_DECADES = 3 };

void axis_see(Axis *axis, Estimate estimate)
{
    double value = estimate.value;
    axis->never |= axis->vast && value == INFINITY;
    if (!isfinite(value))
        return;
    if (!axis->seen)
        axis->least = axis->most = axis->low = axis->high = value;
    axis->seen = true;
    axis->least = fmin(axis->least, value);
    axis->most = fmax(axis->most, value);
    axis->low = fmin(axis->low, fmin(value, estimate.low));
    axis->high = fmax(axis->high, fmax(value, isinf(estimate.high) ? value : estimate.high));
}

/* Half a step beyond the first and the last level. */
static void settle_on_levels(Axis *axis)
{
    const Factor *factor = axis->factor;
    double first = factor->level->value, last = factor->level[factor->count - 1].value;
    double margin = factor->count > 1 ? (last - first) / (double)(factor->count - 1) / 2 : 0.5;
    axis->low = first - margin;
    axis->high = last + margin;
}

/* Where a value stands on the axis. lines.gp does the same. */
static double place_of(const Axis *axis, double value)
{
    return axis->knee > 0 && value > axis->knee
               ? axis->knee * pow(value / axis->knee, axis->compression)
               : value;
}

/* A lifetime under one turn stands at the low end. */
static void settle_vast(Axis *axis)
{
    double low = fmax(1, fmax(axis->low, axis->least / 30)),
           high = fmax(10 * low, fmin(axis->high, axis->most * 30));
    double knee = pow(10, fmax(PLAIN_DECADES, floor(log10(low)) + PLAIN_DECADES - 2));
    if (log10(high / knee) > COMPRESSED_DECADES) {
        axis->knee = knee;
        axis->compression = COMPRESSED_DECADES / log10(high / knee);
    }
    high = place_of(axis, high);
    double margin = axis->tight ? 1 : pow(high / low, 0.03);
    axis->log = true;
    axis->low = low / margin;
    axis->high = high * margin;
    if (axis->never && !axis->tight)
        axis->high = axis->low * pow(axis->high / axis->low, 1 / (1 - AXIS_NEVER_SHARE));
}

void axis_settle(Axis *axis)
{
    if (axis->factor) {
        settle_on_levels(axis);
        return;
    }
    if (axis->vast && (axis->never || axis->most > FAR_APART * axis->least)) {
        settle_vast(axis);
        return;
    }
    axis->log = axis->may_log && axis->least > 0 &&
                axis->most > (axis->eager_log ? APART : FAR_APART) * axis->least;
    if (axis->log) {
        double low = fmax(axis->low, axis->least / 3), high = fmin(axis->high, axis->most * 3);
        double margin = axis->tight ? 1 : pow(high / low, 0.05);
        axis->low = low / margin;
        axis->high = high * margin;
        return;
    }
    bool from_zero = axis->from_zero && axis->low >= 0;
    double low = from_zero ? 0 : axis->low, high = axis->high;
    if (high - low <= 1e-6 * fabs(high))
        high += fmax(1, fabs(high) / 10), low -= from_zero ? 0 : fmax(1, fabs(low) / 10);
    double margin = axis->tight ? 0 : (high - low) * 0.05;
    /* A marker at zero needs room below it. */
    axis->low = low - (from_zero && axis->least > margin ? 0 : margin);
    axis->high = high + margin;
}

double axis_share(const Axis *axis, double value)
{
    if (axis->log)
        return log(place_of(axis, value) / axis->low) / log(axis->high / axis->low);
    return (value - axis->low) / (axis->high - axis->low);
}

typedef struct {
    const Axis *axis;
    Chart *chart;
    char name;
    size_t longest;
} Ticks;

/* gnuplot takes a tick's text as a format. */
static void add_tick(Ticks *ticks, double value, const char *words)
{
    Text format = {0};
    for (const char *at = words; *at; at++)
        text_printf(&format, *at == '%' ? "%c%%" : "%c", *at);
    chart_push(ticks->chart, brief_printf("%c_at", ticks->name).text, value);
    chart_push_text(ticks->chart, brief_printf("%c_text", ticks->name).text, text_string(&format));
    if (words_length(words) > ticks->longest)
        ticks->longest = words_length(words);
    text_free(&format);
}

static void add_number_tick(Ticks *ticks, double value)
{
    const Axis *axis = ticks->axis;
    if (value < axis->low || value > axis->high || (axis->share && (value < 0 || value > 1.001)))
        return;
    if (axis->share)
        add_tick(ticks, value, number_share(value, 6).text);
    else if (axis->log || fmax(axis->high, -axis->low) >= 10000)
        add_tick(ticks, value, number_short(value, 7).text);
    else
        add_tick(ticks, value, brief_printf("%s%.9g", value < 0 ? "−" : "", fabs(value)).text);
}

static void add_linear_ticks(Ticks *ticks, double most)
{
    const Axis *axis = ticks->axis;
    double least = fmax((axis->high - axis->low) / most, axis->whole);
    double step = pow(10, floor(log10(least)));
    step *= step >= least ? 1 : 2 * step >= least ? 2 : 5 * step >= least ? 5 : 10;
    for (int i = 0; i <= most; i++)
        add_number_tick(ticks, (ceil(axis->low / step) + i) * step);
}

static void add_log_ticks(Ticks *ticks, double most)
{
    const Axis *axis = ticks->axis;
    double decades = log10(axis->high / axis->low);
    int stride = (int)ceil(decades / most);
    for (int power = (int)floor(log10(axis->low)); power <= log10(axis->high); power++) {
        double base = pow(10, power);
        if (power % stride == 0)
            add_number_tick(ticks, base);
        if (3 * decades <= most) {
            add_number_tick(ticks, 2 * base);
            add_number_tick(ticks, 5 * base);
        } else if (2 * decades <= most + 1) {
            add_number_tick(ticks, 3 * base);
        }
    }
}

/* Powers of ten, as many as have room. */
static void add_power_ticks(Ticks *ticks, double length, double room)
{
    const Axis *axis = ticks->axis;
    double end = axis->never && !axis->tight ? 1 - AXIS_NEVER_SHARE - 0.01 : 1;
    double decade = length / log10(axis->high / axis->low), last = -INFINITY;
    for (int power = (int)ceil(log10(axis->low)); axis_share(axis, pow(10, power)) <= end;
         power++) {
        double value = pow(10, power), place = length * axis_share(axis, value);
        bool compressed = place_of(axis, value) < value;
        int stride = (int)ceil(room / decade / (compressed ? axis->compression : 1));
        if (power % (compressed && stride > 3 ? (stride + 4) / 5 * 5 : stride) != 0 ||
            place - last < room - 1)
            continue;
        Brief words = power >= 0 && power <= 3 ? number_plain(value) : number_power(power);
        add_tick(ticks, place_of(axis, value), words.text);
        last = place;
    }
}

/* Tells the script where the axis is compressed, and where "never" stands. */
static void write_vast(Ticks *ticks)
{
    const Axis *axis = ticks->axis;
    if (axis->knee > 0) {
        chart_set(ticks->chart, "knee", axis->knee);
        chart_set(ticks->chart, "compression", axis->compression);
    }
    if (axis->never && !axis->tight) {
        double at = axis->high / pow(axis->high / axis->low, AXIS_NEVER_SHARE / 2);
        chart_set(ticks->chart, "never_at", at);
        chart_set(ticks->chart, "never_share", AXIS_NEVER_SHARE);
        add_tick(ticks, at, "never");
    }
}

/* As many levels as have room. Names are all kept, and slanted if need be. */
static void add_level_ticks(Ticks *ticks, double length, bool across)
{
    const Factor *factor = ticks->axis->factor;
    size_t longest = 0;
    for (size_t i = 0; i < factor->count; i++)
        if (words_length(factor->level[i].tick) > longest)
            longest = words_length(factor->level[i].tick);
    double room = across ? 5.2 * (double)longest + 4 : 10, last = -INFINITY;
    bool slanted = across && longest > 3 && (!factor->ordered || factor->rule == RULE_WIDTH) &&
                   room * (double)factor->count > length;
    for (size_t i = 0; i < factor->count; i++) {
        double place = length * axis_share(ticks->axis, factor->level[i].value);
        if (place - last >= (slanted ? 10 : room)) {
            add_tick(ticks, factor->level[i].value, factor->level[i].tick);
            last = place;
        }
    }
    if (slanted)
        chart_set(ticks->chart, "x_slant", 3 * (double)longest);
}

size_t axis_write(const Axis *axis, Chart *chart, char name, double length)
{
    Text label = {0};
    text_printf(&label, "%s%s", axis->label, axis->log ? " (log scale)" : "");
    chart_set_text(chart, brief_printf("%c_label", name).text, label.bytes);
    text_free(&label);
    chart_set(chart, brief_printf("%c_low", name).text, axis->low);
    chart_set(chart, brief_printf("%c_high", name).text, axis->high);
    chart_set(chart, brief_printf("%c_log", name).text, axis->log);
    Ticks ticks = {axis, chart, name, 0};
    if (axis->factor)
        add_level_ticks(&ticks, length, name == 'x');
    else if (axis->log && (axis->high > 1e6 || axis->low < 1e-4 || axis->never))
        add_power_ticks(&ticks, length, name == 'x' ? 26 : 12);
    else if (axis->log)
        add_log_ticks(&ticks, fmin(9, length / (name == 'x' ? 26 : 18)));
    else
        add_linear_ticks(&ticks, fmin(9, fmax(4, length / (name == 'x' ? 32 : 20))));
    write_vast(&ticks);
    if (ticks.longest == 0)
        add_number_tick(&ticks, axis->high);
    if (ticks.longest == 0)
        add_tick(&ticks, axis->low, "");
    return ticks.longest;
}
