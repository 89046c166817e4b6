/* Numbers as people read them. Files get theirs from text_add_real. */
#pragma once

#include "sim/base/text.h"

/* A few words, returned by value so that they can be an argument of a format. */
typedef struct {
    char text[96];
} Brief;

/* It cuts what does not fit, so it is for figures and never for a user's text. */
Brief brief_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For charts and pages. */

/* Three digits at least: 0.0123, 37.4, 12,345, 1.24×10¹⁰, ∞. NaN is a dash. */
Brief number_plain(double value);

/* 10⁹ */
Brief number_power(int exponent);

/* To so many significant digits: to the nearest, and down. */
double number_round(double value, int digits);
double number_floor(double value, int digits);

/* Down to the digits that number_plain shows, so that a lower bound stays one. */
double number_round_down(double value);

/* As short as can be: 0.25, 37, 1.2k, 10k, 3M, 2e15. */
Brief number_short(double value, int digits);

/* 0.125 gives 12.5%. */
Brief number_share(double share, int digits);

/* For terminals, in ASCII. */

/* About four significant digits, or "-" for NaN. */
void number_add_figure(Text *text, double value);

/* ">=495.5" for 495.59: rounded so that it still holds. `way` is 1, or -1 for an upper bound. */
void number_add_bound(Text *text, double value, int way);

/* To four digits, or to so many decimals after `lead`, rounded by round, floor or ceil. A power of
 * ten stands in for many digits. */
void number_add_digits(Text *text, double value, double (*to_whole)(double));
void number_add_decimals(Text *text, const char *lead, double value, int decimals,
                         double (*to_whole)(double));

/* For people: 950, 12.3k, 4.56M; and 85 ns, 1.2 ms, 42 s, 3.5 min, 2.1 h. */
Brief number_count(double count);
Brief number_time(double seconds);
