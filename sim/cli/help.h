/* Help for people, written from the tables of commands, flags and parameters. */
#pragma once

#include "engine/game.h"
#include "sim/cli/command.h"

void help_program(Text *text);
void help_command(Text *text, const Command *command);

/* The man page, and the bash completion script. */
void help_man_page(Text *text);
void help_bash_completion(Text *text);

/* One line: `prefix`, the name, what it is, its values and its default. */
void help_param(Text *text, const char *prefix, const Param *param);

/* A line for each flag of the command but its rule flags, and for each rule flag of the game. */
void help_flags(Text *text, const Command *command);
void help_rule_flags(Text *text, const Game *game);
