/* A command line, split into flags and operands. */
#pragma once

#include "sim/cli/command.h"

typedef struct {
    const char *name, *value; /* a switch has the value "" */
} Argument;

struct Args {
    const Command *command;
    Argument *flags; /* in the order given */
    size_t flag_count;
    const char **operands;
    size_t operand_count;
    char *line;            /* the whole command, quoted for a shell */
    struct Shards *shards; /* NULL, unless `merge` runs this command over them */
};

/* argv[0] is the command's name. The strings must outlive the result. Call args_free either way. */
bool args_parse(Args *args, const Command *command, int argc, char **argv, Error *error);
void args_free(Args *args);

/* Every flag that the command takes, each name once. Use free. */
Flag *args_flags_of(const Command *command);

/* Adds the command for a shell, without the flags in `left_out`, which ends with NULL. */
void args_add_command(Text *text, const Args *args, const char *const *left_out);

/* The last value given, or NULL. */
const char *args_value(const Args *args, const char *name);

/* Each use of a flag that may be repeated, then NULL. Start with `previous` NULL. */
const Argument *args_next(const Args *args, const char *name, const Argument *previous);

/* These leave *value alone when the flag is absent. A failure names the flag and what it takes. */
bool args_count(const Args *args, const char *name, uint64_t min, uint64_t max, uint64_t *value,
                Error *error);
bool args_real(const Args *args, const char *name, double min, double max, double *value,
               Error *error);
/* `choices` ends with NULL; *value is an index. */
bool args_choice(const Args *args, const char *name, const char *const *choices, int *value,
                 Error *error);
