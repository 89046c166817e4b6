#include "sim/study/suite/tasks.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/hash.h"
#include "engine/memory.h"
#include "sim/run/rule_key.h"
#include "sim/run/rule_text.h"

static const SuiteTask lines_v1_tasks[] = {
    {"5x5-s9", {"5x5", "9", "3", "2", "path", "none"}, 1026, 13.1304, 84.1861},
    {"6x6-s8", {"6x6", "8", "4", "2", "path", "none"}, 2133, 17.2642, 60.5482},
    {"7x7-s5-symbols", {"7x7", "5", "5", "3", "path", "symbols"}, 3174, 16.1207, 51.3103},
    {"7x7-s7-free", {"7x7", "7", "5", "3", "free", "none"}, 4168, 16.0306, 97.213},
    {"8x8-s3", {"8x8", "3", "6", "4", "path", "none"}, 5186, 15.4822, 53.9247},
    {"8x8-s7-cells", {"8x8", "7", "5", "3", "path", "cells"}, 6195, 21.052, 64.2821},
    {"12x6-s6", {"12x6", "6", "5", "3", "path", "none"}, 7150, 23.1733, 93.2836},
    {"9x9-s7", {"9x9", "7", "5", "3", "path", "none"}, 8010, 26.1246, 101.258},
    {"9x9-s12-free-symbols", {"9x9", "12", "5", "3", "free", "symbols"}, 9044, 26.0157, 94.0978},
    {"11x11-s8-free", {"11x11", "8", "6", "3", "free", "none"}, 10185, 40.0139, 187.724},
    {"12x12-s9-cells", {"12x12", "9", "6", "4", "path", "cells"}, 11177, 35.0102, 56.5799},
    {"15x15-s4-symbols", {"15x15", "4", "5", "8", "path", "symbols"}, 12139, 28.9208, 104.896},
};

static const Suite lines_v1 = {
    .name = "lines-v1",
    .game = "lines",
    .baseline = "bfs",
    .measure = MEASURE_TURNS,
    .games = 200,
    .max_turns = 10000,
    .lifetime_budget = 2000000,
    .flags = {"size", "symbols", "line", "spawn", "movement", "preview"},
    .tasks = lines_v1_tasks,
    .count = COUNT_OF(lines_v1_tasks),
};

static const SuiteTask klickety_v1_tasks[] = {
    {"8x8-s3", {"8x8", "3", "squares", "0"}, 1155, 263.673, 435.347},
    {"10x10-s3", {"10x10", "3", "squares1", "0"}, 2111, 698.151, 1214.01},
    {"10x10-s4", {"10x10", "4", "squares", "0"}, 3087, 186.764, 381.074},
    {"6x20-s4", {"6x20", "4", "squares", "0"}, 4006, 257.219, 670.996},
    {"12x12-s2", {"12x12", "2", "squares", "0"}, 5167, 4864.85, 6027.79},
    {"15x10-s3-bonus", {"15x10", "3", "squares", "1000"}, 7175, 1120.11, 2350.67},
    {"10x16-s4", {"10x16", "4", "squares", "0"}, 8161, 390.125, 1102.37},
    {"10x16-s5", {"10x16", "5", "squares1", "0"}, 9002, 300.218, 554.375},
    {"15x15-s4", {"15x15", "4", "squares", "0"}, 6111, 588.594, 1843.42},
    {"15x15-s5-bonus", {"15x15", "5", "squares", "1000"}, 11011, 246.09, 612.771},
    {"20x20-s6", {"20x20", "6", "squares", "0"}, 12071, 257.13, 613.453},
    {"25x15-s5", {"25x15", "5", "squares", "0"}, 10170, 434.673, 1100.29},
};

static const Suite klickety_v1 = {
    .name = "klickety-v1",
    .game = "klickety",
    .baseline = "tabu",
    .measure = MEASURE_SCORE,
    .games = 300,
    .max_turns = 10000,
    .flags = {"size", "symbols", "scoring", "clear-bonus"},
    .tasks = klickety_v1_tasks,
    .count = COUNT_OF(klickety_v1_tasks),
};

const Suite *const suites[] = {&lines_v1, &klickety_v1, NULL};

const Suite *suite_find(const char *name, Error *error)
{
    error_format(error, "no suite '%.80s'; choose from", name);
    for (const Suite *const *suite = suites; *suite; suite++) {
        if (strcmp((*suite)->name, name) == 0)
            return *suite;
        error_append(error, "%s %s", suite == suites ? "" : ",", (*suite)->name);
    }
    return NULL;
}

void suite_set_rules(const Suite *suite, size_t task, Plan *plan)
{
    Error unused; /* the tests play every task */
    for (size_t i = 0; i < MAX_TASK_RULES && suite->flags[i]; i++)
        plan_set_rule(plan, suite->flags[i], suite->tasks[task].rules[i], &unused);
}

static void add_rules(Text *text, const Suite *suite, size_t task)
{
    Error unused;
    Plan plan = plan_new(suite_game(suite));
    Rules rules = rules_from_preset(plan.game, plan.game->presets);
    suite_set_rules(suite, task, &plan);
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plan.given[rule].count)
            rules_set(&rules, rule, plan.given[rule].value[0]);
    rules_complete(&rules, &unused);
    for (int rule = 0; plan.game->params[rule].name; rule++)
        if (rule_key_includes(&rules, rule))
            text_printf(text, " %s=%d", plan.game->params[rule].name, rules.value[rule]);
    plan_free(&plan);
}

SuiteHash suite_hash(const Suite *suite)
{
    Text text = {0};
    text_printf(&text, "%s %s %s %" PRIu64 " %" PRIu32 " %" PRIu64, suite->name, suite->game,
                suite_metric(suite), suite->games, suite->max_turns, suite->lifetime_budget);
    for (size_t i = 0; i < suite->count; i++) {
        const SuiteTask *task = &suite->tasks[i];
        text_printf(&text, "\n%s %" PRIu64 " %.0f %.0f", task->name, task->seed, 1e6 * task->at_0,
                    1e6 * task->at_100);
        add_rules(&text, suite, i);
    }
    SuiteHash hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64,
             hash_bytes(HASH_START, text.bytes, text.size));
    text_free(&text);
    return hash;
}
