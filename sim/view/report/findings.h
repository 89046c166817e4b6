/* What a designer should know about a run, computed from its figures. */
#pragma once

#include "sim/view/chart/metric.h"

/* Adds the page's section of findings. */
void findings_add(Text *html, const Results *results, const Band *band);
