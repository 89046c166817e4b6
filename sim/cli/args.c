#include "sim/cli/args.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/flag_value.h"
#include "sim/base/input.h"
#include "sim/base/parse.h"
#include "strategies/registry.h"

enum { MOST_FLAGS = 128, FIRST_CODE = 256 };

static void add_flag(Flag *flags, Flag flag)
{
    while (flags->name && strcmp(flags->name, flag.name) != 0)
        flags++;
    if (!flags->name)
        *flags = flag;
}

Flag *args_flags_of(const Command *command)
{
    Flag *flags = memory_new(MOST_FLAGS, sizeof *flags);
    for (const Flag *const *table = command->flags; table && *table; table++)
        for (const Flag *flag = *table; flag->name; flag++)
            add_flag(flags, *flag);
    add_flag(flags, (Flag){"help", NULL, "show this help", 'h'});
    if (!command->rule_flags)
        return flags;
    add_flag(flags, (Flag){"game", "NAME", "the game; a preset implies its own", 0});
    add_flag(flags, (Flag){"rules", "PRESET|FILE",
                           "a preset or a rule file; the rule flags override it", 0});
    add_flag(flags,
             (Flag){"formulas", "TEXT", "the formulas of a CSV row, as its column has them", 0});
    add_flag(flags,
             (Flag){"subset", "A,F,Q", "the glyphs that symbols are drawn as; sets --symbols", 0});
    /* These have no help of their own: each game's parameters supply it. */
    add_flag(flags, (Flag){.name = "size", .value = "N"});
    for (const Game *const *game = registry_games; *game; game++)
        for (const Param *param = &(*game)->params[RULE_SYMBOLS]; param->name; param++)
            add_flag(flags, (Flag){.name = param->name, .value = "N"});
    return flags;
}

static bool unknown_flag(const Args *args, const Flag *flags, const char *word, Error *error)
{
    const char *names[MOST_FLAGS] = {0};
    for (int i = 0; flags[i].name; i++)
        names[i] = flags[i].name;
    char *name = memory_printf("%.*s", (int)strcspn(word, "="), word);
    const char *nearest = parse_nearest(name + strspn(name, "-"), names);
    error_format(error, "%s has no flag %.80s; ", args->command->name, name);
    if (nearest)
        error_append(error, "did you mean --%s? ", nearest);
    error_append(error, "'tilesim %s --help' lists its flags", args->command->name);
    free(name);
    return false;
}

/* The flag that getopt_long's code stands for, or the end of the table. */
static const Flag *flag_of(const Flag *flags, int code)
{
    if (code >= FIRST_CODE)
        return &flags[code - FIRST_CODE];
    while (flags->name && (!code || flags->letter != code))
        flags++;
    return flags;
}

/* Abbreviations are refused: a later flag could change what one means. */
static bool abbreviates(const char *word, const Flag *flag)
{
    return word[1] == '-' && strcspn(word + 2, "=") != strlen(flag->name);
}

static bool read_words(Args *args, const Flag *flags, int argc, char **argv, Error *error)
{
    struct option options[MOST_FLAGS] = {{0}};
    char letters[2 * MOST_FLAGS + 3] = "-:", *letter = letters + 2;
    for (int i = 0; flags[i].name; i++) {
        options[i] = (struct option){flags[i].name, flags[i].value != NULL, NULL, FIRST_CODE + i};
        if (flags[i].letter)
            *letter++ = flags[i].letter;
        if (flags[i].letter && flags[i].value)
            *letter++ = ':';
    }
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;
         at = optind) {
        if (code == 1) {
            args->operands[args->operand_count++] = optarg;
            continue;
        }
        const Flag *flag = flag_of(flags, code == ':' || code == '?' ? optopt : code);
        if (!flag->name || abbreviates(argv[at], flag))
            return unknown_flag(args, flags, argv[at], error);
        if (code == ':' || code == '?')
            return FAIL(error, "--%s %s value", flag->name, flag->value ? "needs a" : "takes no");
        args->flags[args->flag_count++] = (Argument){flag->name, flag->value ? optarg : ""};
    }
    while (optind < argc)
        args->operands[args->operand_count++] = argv[optind++];
    return true;
}

/* A slip of the hand must not replace the user's boards, moves, weights or shards with results. */
static void protect_inputs(const Args *args)
{
    static const char *const inputs[] = {"board", "moves", "plugin", "weights"};
    for (size_t i = 0; i < args->operand_count; i++)
        input_protect(args->operands[i]);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        for (const Argument *file = NULL; (file = args_next(args, inputs[i], file));)
            input_protect(file->value);
}

bool args_parse(Args *args, const Command *command, int argc, char **argv, Error *error)
{
    Text line = {0};
    text_add(&line, "tilesim");
    for (int i = 0; i < argc; i++) {
        text_add(&line, " ");
        text_add_shell(&line, argv[i]);
    }
    *args = (Args){
        .command = command,
        /* One word such as -hh can hold many flags. */
        .flags = memory_new(line.size, sizeof *args->flags),
        .operands = memory_new((size_t)argc, sizeof *args->operands),
        .line = line.bytes,
    };
    Flag *flags = args_flags_of(command);
    bool ok = read_words(args, flags, argc, argv, error);
    free(flags);
    if (ok && args->operand_count > 0 && !command->operands)
        return FAIL(error, "%s takes only flags, and '%.80s' is none; a list has no spaces: 5,7,9",
                    command->name, args->operands[0]);
    protect_inputs(args);
    return ok;
}

void args_free(Args *args)
{
    input_forget_protected();
    free(args->flags);
    free((void *)args->operands);
    free(args->line);
}

void args_add_command(Text *text, const Args *args, const char *const *left_out)
{
    text_printf(text, "tilesim %s", args->command->name);
    for (size_t i = 0; i < args->operand_count; i++) {
        text_add(text, " ");
        text_add_shell(text, args->operands[i]);
    }
    for (const Argument *flag = args->flags; flag < args->flags + args->flag_count; flag++) {
        if (parse_choice(flag->name, left_out) >= 0)
            continue;
        if (*flag->value)
            text_add_flag(text, flag->name, flag->value);
        else
            text_printf(text, " --%s", flag->name);
    }
}

const Argument *args_next(const Args *args, const char *name, const Argument *previous)
{
    const Argument *flag = previous ? previous + 1 : args->flags;
    for (; flag < args->flags + args->flag_count; flag++)
        if (strcmp(flag->name, name) == 0)
            return flag;
    return NULL;
}

const char *args_value(const Args *args, const char *name)
{
    const char *last = NULL;
    for (const Argument *flag = NULL; (flag = args_next(args, name, flag));)
        last = flag->value;
    return last;
}

bool args_count(const Args *args, const char *name, uint64_t min, uint64_t max, uint64_t *value,
                Error *error)
{
    return flag_count(name, args_value(args, name), min, max, value, error);
}

bool args_real(const Args *args, const char *name, double min, double max, double *value,
               Error *error)
{
    const char *text = args_value(args, name);
    if (!text || (parse_real(text, value) && *value >= min && *value <= max))
        return true;
    return FAIL(error, "--%s takes a number from %g to %g, not '%.80s'", name, min, max, text);
}

bool args_choice(const Args *args, const char *name, const char *const *choices, int *value,
                 Error *error)
{
    return flag_choice(name, args_value(args, name), choices, value, error);
}
