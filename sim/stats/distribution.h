/* Tails and quantiles of the distributions that intervals and tests rest on. */
#pragma once

/* The chance that a standard normal variable exceeds z, and the z with that chance (below 1/2). */
double normal_tail(double z);
double normal_critical(double tail);

/* The same for Student's t. */
double student_tail(double t, double degrees);
double student_critical(double tail, double degrees);

/* The regularised incomplete beta function: the chance that Beta(a, b) is at most x. */
double beta_below(double x, double a, double b);

/* The value below which Gamma(shape, 1) lies with this chance. With `count` Poisson events, the
 * exact interval of their mean runs from shape `count` to shape `count + 1`. */
double gamma_quantile(double chance, double shape);
