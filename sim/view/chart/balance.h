/* The answer of `tune --each`, as its chart and its table show it. */
#pragma once

#include "sim/view/chart/metric.h"

/* The rules to show for each row: those that were searched, and those that follow from the row. */
uint32_t balance_rules(const Results *results);

/* Adds the rule's value in the row, or in the user's own rules. */
void balance_add_rule(Text *text, const Summary *row, int rule, bool before);

/* The figure of the player or of the stronger one; a lower bound stands at its least. */
Estimate balance_figure(const Summary *row, bool stronger, bool before, FigureKind *kind);

/* Adds a sentence if the target was given in minutes. */
void balance_add_minutes(Text *text, const TargetRow *target);
