/* The man page and the bash completion of sim/cli/help.h, which `make install` puts in place. */
#include <stdlib.h>
#include <string.h>

#include "sim/cli/args.h"
#include "sim/cli/help.h"
#include "strategies/registry.h"

/* Adds lines as text that roff takes literally. */
static void add_roff(Text *text, const char *lines)
{
    for (const char *at = lines; *at; at++) {
        if (at == lines || at[-1] == '\n')
            text_add(text, "\\&");
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\'' ? "\\(aq"
                                           : NULL;
        text_add_bytes(text, escape ? escape : at, escape ? strlen(escape) : 1);
    }
    text_add(text, "\n");
}

/* A line of --help: a name, two spaces or more, and what it means. */
static void add_roff_items(Text *text, Text *help)
{
    for (char *rest = help->bytes; rest && *rest;) {
        char *line = strsep(&rest, "\n") + 2, *gap = strstr(line, "  ");
        *gap++ = '\0';
        text_add(text, ".TP\n.B\n");
        add_roff(text, line);
        add_roff(text, gap + strspn(gap, " "));
    }
    text_free(help);
}

static void add_man_command(Text *text, const Command *command)
{
    text_printf(text, ".SS \"tilesim %s %s\"\n", command->name,
                command->operands ? command->operands : "");
    add_roff(text, command->about ? command->about : command->summary);
    if (command->rule_flags)
        text_add(text, "It also takes the RULE FLAGS below.\n");
    text_add(text, ".PP\n.EX\n");
    add_roff(text, command->examples);
    text_add(text, ".EE\n");
    Text help = {0};
    help_flags(&help, command);
    add_roff_items(text, &help);
}

void help_man_page(Text *text)
{
    text_add(text, ".TH TILESIM 1 \"\" \"tilesim " TILESIM_VERSION "\"\n.nh\n.ad l\n.SH NAME\n"
                   "tilesim \\- simulate and benchmark the puzzles Lines and Klickety/SameGame\n"
                   ".SH SYNOPSIS\n.B tilesim\n.I COMMAND\n.RI [ FLAGS ]\n.SH COMMANDS\n");
    for (const Command *const *command = commands; *command; command++)
        add_man_command(text, *command);
    text_add(text, ".SH RULE FLAGS\nn is the shorter side of the grid.\n");
    for (const Game *const *game = registry_games; *game; game++) {
        Text help = {0};
        text_printf(text, ".SS %s\n", (*game)->name);
        help_rule_flags(&help, *game);
        add_roff_items(text, &help);
    }
    text_add(text,
             ".SH EXIT STATUS\n0 done; 1 failed while running; 2 bad usage or input; 128 plus the "
             "signal when interrupted.\n.SH SEE ALSO\nThe manual, in share/doc/tilesim under "
             "the same prefix.\n");
}

/* Adds the words that may follow the flag, each with a space before it. */
static void add_flag_words(Text *text, const char *flag)
{
    for (const Game *const *game = registry_games; *game; game++) {
        if (strcmp(flag, "game") == 0)
            text_printf(text, " %s", (*game)->name);
        for (const Preset *preset = (*game)->presets; preset->name; preset++)
            if (strcmp(flag, "rules") == 0)
                text_printf(text, " %s", preset->name);
        for (const Strategy *const *strategy = registry_strategies(*game); *strategy; strategy++)
            if (strcmp(flag, "strategy") == 0)
                text_printf(text, " %s", (*strategy)->name);
        for (const Param *param = (*game)->params; param->name; param++)
            for (int i = 0; param->choices && param->choices[i]; i++)
                if (strcmp(flag, param->name) == 0)
                    text_printf(text, " %s", param->choices[i]);
    }
}

static void add_completion_cases(Text *text, const Command *command)
{
    Flag *flags = args_flags_of(command);
    for (const Flag *flag = flags; flag->name; flag++) {
        Text words = {0};
        add_flag_words(&words, flag->name);
        if (words.size)
            text_printf(text, "    %s:*:--%s) words='%s' ;;\n", command->name, flag->name,
                        words.bytes);
        text_free(&words);
    }
    text_printf(text, "    %s:-:*) words='", command->name);
    for (const Flag *flag = flags; flag->name; flag++)
        text_printf(text, " --%s", flag->name);
    text_add(text, "' ;;\n");
    free(flags);
}

void help_bash_completion(Text *text)
{
    text_add(text,
             "# shellcheck shell=bash\n_tilesim() {\n    local words='' listed=${2%\"${2##*,}\"}\n"
             "    case ${COMP_WORDS[1]}:${2:0:1}:$3 in\n");
    for (const Command *const *command = commands; *command; command++)
        add_completion_cases(text, *command);
    text_add(text, "    esac\n    if ((COMP_CWORD == 1)); then words='--help --version");
    for (const Command *const *command = commands; *command; command++)
        text_printf(text, " %s", (*command)->name);
    text_add(text, "'; fi\n    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- "
                   "\"${2##*,}\")\n"
                   "}\ncomplete -o default -F _tilesim tilesim\n");
}
