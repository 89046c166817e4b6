/* Flags, lists, ranges and strategies. Each line of the input is one word of a command line. */
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/cli/plan_flags.h"
#include "sim/cli/session.h"
#include "sim/study/tune_target.h"

/* Flags that open files or start programs are left out. */
static const Flag own_flags[] = {
    {"strategy", "A", "", 0},
    {"shard", "I/N", "", 0},
    {"output", "FILE", "", 'o'},
    {"target-turns", "T", "", 0},
    {"target-cleared", "P%", "", 0},
    {"resume", NULL, "", 0},
    {0},
};

static const Command command = {
    .name = "fuzz",
    FLAG_TABLES(own_flags, plan_games_flags, plan_seed_flags, plan_thread_flags),
    .rule_flags = true,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = memory_printf("%.*s", (int)size, (const char *)data), *rest = line;
    char name[] = "fuzz", *words[64] = {name};
    int count = 1;
    bool opens_file = strstr(line, "weights") != NULL;
    while (rest && count < 63)
        words[count++] = strsep(&rest, "\n");
    Args args;
    Error error;
    if (args_parse(&args, &command, count, words, &error) && !opens_file) {
        Plan plan;
        ShardPart part;
        if (args_value(&args, "shard"))
            session_parse_part(args_value(&args, "shard"), &part, &error);
        bool planned = plan_from_flags(&plan, &args, (PlanDefaults){0}, &error);
        for (TargetKind kind = 0; planned && kind < TARGET_KINDS; kind++)
            if (args_value(&args, target_words[kind].flag))
                target_parse(&(Target){.kind = kind}, args_value(&args, target_words[kind].flag),
                             &plan, &error);
        plan_free(&plan);
    }
    args_free(&args);
    free(line);
    return 0;
}
