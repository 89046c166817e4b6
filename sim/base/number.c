#include "sim/base/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/memory.h"

/* Beyond these, a number is written with a power of ten. */
#define SMALL 1e-5
#define LARGE 1e9

double number_round(double value, int digits)
{
    char number[40];
    snprintf(number, sizeof number, "%.*e", digits - 1, value);
    return strtod(number, NULL);
}

double number_floor(double value, int digits)
{
    double nearest = number_round(value, digits);
    if (!(nearest > value))
        return nearest;
    return number_round(nearest - pow(10, floor(log10(fabs(value))) + 1 - digits), digits);
}

double number_round_down(double value)
{
    return fabs(value) < 100 || fabs(value) >= LARGE ? number_floor(value, 3) : floor(value);
}

Brief brief_printf(const char *format, ...)
{
    Brief brief;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(brief.text, sizeof brief.text, format, arguments);
    va_end(arguments);
    return brief;
}

Brief number_power(int exponent)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    Brief digits = brief_printf("%d", abs(exponent)),
          power = brief_printf(exponent < 0 ? "10⁻" : "10");
    for (const char *digit = digits.text; *digit; digit++)
        power = brief_printf("%s%s", power.text, raised[*digit - '0']);
    return power;
}

/* As text_add_real writes it, between two texts. */
static Brief rounded(const char *before, double value, int digits, const char *after)
{
    Text text = {0};
    text_add_real(&text, number_round(value, digits));
    Brief brief = brief_printf("%s%s%s", before, text_string(&text), after);
    text_free(&text);
    return brief;
}

Brief number_plain(double value)
{
    const char *sign = value < 0 ? "−" : "";
    double size = fabs(value);
    if (!isfinite(value))
        return brief_printf("%s%s", sign, isnan(value) ? "–" : "∞");
    if (size >= LARGE || (size > 0 && size < SMALL)) {
        size = number_round(size, 3);
        double exponent = floor(log10(size) + 1e-9);
        return brief_printf("%s%.3g×%s", sign, size / pow(10, exponent),
                            number_power((int)exponent).text);
    }
    if (size < 100)
        return rounded(sign, size, 3, "");
    Brief groups = {""};
    long rest = lrint(size);
    for (; rest >= 1000; rest /= 1000)
        groups = brief_printf(",%03ld%s", rest % 1000, groups.text);
    return brief_printf("%s%ld%s", sign, rest, groups.text);
}

Brief number_short(double value, int digits)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    double size = fabs(value) >= 100 && fabs(value) < 1000 && digits < 3
                      ? round(fabs(value))
                      : number_round(fabs(value), digits);
    if (size >= 1e15) {
        double exponent = floor(log10(size) + 1e-9);
        return brief_printf("%s%.*ge%.0f", value < 0 ? "−" : "", digits, size / pow(10, exponent),
                            exponent);
    }
    int power = 0;
    for (; size >= 1000 && power < 4; power++)
        size /= 1000;
    return brief_printf("%s%.12g%s", value < 0 ? "−" : "", size, suffixes[power]);
}

Brief number_share(double share, int digits)
{
    /* Rounding must not turn "nearly all" into "all". */
    while (share < 1 && number_round(share, digits) >= 1 && digits < 8)
        digits++;
    return rounded("", 100 * share, digits, "%");
}

static int figure_decimals(double value)
{
    return fabs(value) >= 1000 ? 0 : fabs(value) >= 100 ? 1 : fabs(value) >= 1 ? 2 : 3;
}

void number_add_figure(Text *text, double value)
{
    text_printf(text, isfinite(value) ? "%.*f" : "-", figure_decimals(value), value);
}

void number_add_bound(Text *text, double value, int way)
{
    double scale = pow(10, figure_decimals(value));
    if (isfinite(value))
        text_add(text, way > 0 ? ">=" : "<=");
    number_add_figure(text, way * floor(way * value * scale + 1e-9) / scale);
}

void number_add_digits(Text *text, double value, double (*to_whole)(double))
{
    int power = value > 0 ? (int)floor(log10(value)) : 0;
    double unit = pow(10, power - (power < 6 ? 3 : 2)), rounded = to_whole(value / unit) * unit;
    text_printf(text, power < 6 ? "%.7g" : "%.2e", rounded);
}

void number_add_decimals(Text *text, const char *lead, double value, int decimals,
                         double (*to_whole)(double))
{
    double size = fabs(value);
    bool plain = size == 0 || (size >= 1e-4 && size < 1e7);
    double unit = pow(10, plain ? -decimals : floor(log10(size)) - 2);
    text_printf(text, plain ? "%s%.*f" : "%s%.*e", lead, plain ? decimals : 2,
                to_whole(value / unit) * unit + 0.0);
}

typedef struct {
    double size;
    const char *name;
} Unit;

static Brief in_units(double value, const Unit *units, size_t count)
{
    while (count > 1 && value >= 0.9995 * units[1].size)
        units++, count--;
    value /= units->size;
    return brief_printf(value < 999.5 ? "%.3g%s" : "%.0f%s", value, units->name);
}

Brief number_count(double count)
{
    static const Unit units[] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}};
    return in_units(count, units, COUNT_OF(units));
}

Brief number_time(double seconds)
{
    static const Unit units[] = {{1e-9, " ns"}, {1e-6, " us"}, {1e-3, " ms"},   {1, " s"},
                                 {60, " min"},  {3600, " h"},  {86400, " days"}};
    return in_units(seconds, units, COUNT_OF(units));
}
