/* Finds the command, parses its flags, and runs it. */
#include <signal.h>
#include <string.h>

#include "sim/base/output.h"
#include "sim/base/signals.h"
#include "sim/cli/args.h"
#include "sim/cli/bot_files.h"
#include "sim/cli/help.h"
#include "sim/cli/plugin_guard.h"

static const Command *find_command(const char *name, Error *error)
{
    error_format(error, "no command '%.80s'; choose from", name);
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        error_append(error, "%s %s", command == commands ? "" : ",", (*command)->name);
    }
    return NULL;
}

static int run(const Command *command, int argc, char **argv, bool help, Error *error)
{
    Args args;
    Text text = {0};
    int status;
    if (!args_parse(&args, command, argc, argv, error)) {
        status = STATUS_USAGE;
    } else if (help || args_value(&args, "help")) {
        help_command(&text, command);
        status = output_print(&text, error) ? STATUS_DONE : STATUS_FAILED;
    } else {
        bot_files_read(&args);
        status = command->run(&args, error);
        plugin_guard_stop();
    }
    args_free(&args);
    return status;
}

static int dispatch(int argc, char **argv, Error *error)
{
    Text text = {0};
    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (strcmp(argv[1], "--version") == 0)
        text_add(&text, "tilesim " TILESIM_VERSION "\n");
    else if (strcmp(argv[1], "--man-page") == 0)
        help_man_page(&text);
    else if (strcmp(argv[1], "--bash-completion") == 0)
        help_bash_completion(&text);
    else if (help && argc == 2)
        help_program(&text);
    if (text.size)
        return output_print(&text, error) ? STATUS_DONE : STATUS_FAILED;
    const Command *command = find_command(argv[1 + help], error);
    return command ? run(command, argc - 1 - help, argv + 1 + help, help, error) : STATUS_USAGE;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* A file size limit becomes a write error. */
    if (argc < 2) {
        Text text = {0};
        help_program(&text);
        fputs(text.bytes, stderr);
        text_free(&text);
        return STATUS_USAGE;
    }
    Error error;
    int status = dispatch(argc, argv, &error), caught = signals_caught();
    if (status == STATUS_DONE)
        return status;
    if (caught != SIGPIPE)
        command_note("%s", error.text);
    return caught ? 128 + caught : status;
}
