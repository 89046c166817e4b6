/* Release 1.1.0 placed one symbol where a formula for --spawn gave less, and today none is placed.
 */
#pragma once

#include "engine/game.h"

/* For complete rules of any game that 1.1.0 stored: puts max(1, ...) around such a formula, so that
 * they play the same games. Fails if that makes the formula too long. */
bool rules_upgrade_spawn(Rules *rules, Error *error);
