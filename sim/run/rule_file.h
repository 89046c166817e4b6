/* Rule files: `key = value` lines that make a preset of the user's own. docs/rules.md has the
 * format. */
#pragma once

#include "engine/game.h"
#include "sim/base/text.h"

/* Reads the file as a preset, named by its path. *game is the game that it must be for, or NULL:
 * then the file decides, and `usual` stands where it could be for any. NULL on an error. */
const Preset *rule_file_read(const char *path, const Game **game, const Game *usual, Error *error);

/* The same from the file's text, in UTF-8, which it cuts up. */
const Preset *rule_file_parse(char *text, const char *path, const Game **game, const Game *usual,
                              Error *error);

/* Adds a file that gives these complete rules, whatever the presets of a later release. */
void rule_file_write(Text *text, const Rules *rules);

/* Tells a rule file's preset, whose name has a dot or a slash, from a built-in one. */
bool rule_file_names(const char *preset_name);

/* The preset of a name in stored results, or NULL. A rule file's is not read again, and has no
 * values: results hold every rule. */
const Preset *rule_file_stored_preset(const Game *game, const char *name);
