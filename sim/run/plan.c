#include "sim/run/plan.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/signals.h"

const char *const plan_metrics[] = {"turns", "score", "left", "moves", "stages", NULL};

Plan plan_new(const Game *game)
{
    int threads = omp_get_max_threads();
    return (Plan){
        .game = game,
        .seed = 1,
        .games = 1000,
        .max_turns = 10000,
        .metric = game ? game->skill : MEASURE_TURNS,
        .threads = threads < MAX_WORKERS ? threads : MAX_WORKERS,
        .halts = &signals_halts,
    };
}

void boards_free(Board *boards, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(boards[i].name);
        free(boards[i].cells);
    }
    free(boards);
}

void plan_free(Plan *plan)
{
    for (int rule = 0; rule < MAX_RULES; rule++)
        free(plan->given[rule].value);
    boards_free(plan->boards, plan->board_count);
    strategy_list_free(&plan->strategies);
    for (size_t i = 0; i < plan->external_count; i++)
        plan->external[i].release(plan->external[i].strategy);
    free(plan->external);
    free((void *)plan->presets);
    free(plan->combinations);
    free(plan->hashes);
    *plan = (Plan){0};
}

bool plan_parse_strategies(const Plan *plan, StrategyList *list, const char *text, Error *error)
{
    const Strategy *const *built_in = registry_strategies(plan->game);
    size_t count = 0;
    while (built_in[count])
        count++;
    const Strategy **known = memory_new(count + plan->external_count + 1, sizeof(Strategy *));
    memcpy(known, built_in, count * sizeof(Strategy *));
    for (size_t i = 0; i < plan->external_count; i++)
        known[count++] = plan->external[i].strategy;
    bool ok = strategy_list_parse(list, text, plan->game, known, error);
    free((void *)known);
    return ok;
}

void plan_pick_game(Plan *plan, uint64_t index)
{
    plan->index = index;
    plan->boards_given = plan->board_count;
    if (plan->board_count < 2)
        return;
    Board *chosen = &plan->boards[index % plan->board_count];
    Board *kept = memcpy(memory_new(1, sizeof *kept), chosen, sizeof *kept);
    *chosen = (Board){0};
    boards_free(plan->boards, plan->board_count);
    plan->boards = kept;
    plan->board_count = 1;
}

void plan_swept(const Plan *plan, const char **names)
{
    if (plan->preset_count > 1)
        *names++ = "rules";
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (plan->given[rule].count > 1)
            *names++ = rule_flag(plan->game, rule);
    if (plan->strategies.count > 1)
        *names++ = "strategy";
    *names = NULL;
}
