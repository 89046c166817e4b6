/* Puts a chart into a page. As an image, it can run no script, and its ids cannot clash with those
 * of another. */
#pragma once

#include <stdbool.h>

#include "sim/base/text.h"

/* Adds gnuplot's SVG as a data: address, fit for a quoted src or srcset. It leaves out what draws
 * nothing, which is about half. With `own_theme` the picture turns its paper and ink dark where the
 * page is, and keeps the colours of its data. */
void svg_add_address(Text *html, const char *svg, bool own_theme);
