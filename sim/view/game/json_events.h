/* A game's events as JSON, for the jsonl trace and for the page. docs/viewing.md has their keys. */
#pragma once

#include "sim/view/game/trace.h"

/* Adds the `start` event, without its closing brace. */
void json_add_start(Trace *trace, const Position *position);

/* Adds an object and a newline or, for the page, a shorter form and a comma: an array of the
 * event's initial and its values, in which a cell is its place. Only the page is told of each turn,
 * and of the bonus in a game without stages. */
void json_add_event(Trace *trace, const Position *position, const Event *event, bool for_page);
