/* Rules as the identity of stored work names them, so that a new rule changes no identity. */
#pragma once

#include "engine/game.h"
#include "sim/base/text.h"

/* How many rules the game had in release 1.1. They are the first of its table. */
int rule_key_fixed_count(const Game *game);

/* Those rules are always part of an identity, and a later one only away from its default. */
bool rule_key_includes(const Rules *rules, int rule);

/* Adds the game, the preset and those rules. The ones in the mask `unknown` get no value. */
void rule_key_write(Text *text, const Rules *rules, uint32_t unknown);
