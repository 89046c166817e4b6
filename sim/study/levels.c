#include "sim/study/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/result.h"
#include "sim/study/level_solution.h"

const char *const level_figure_names[] = {"cleared", "score", "left", NULL};

bool levels_parse_band(LevelBand *band, const char *text, Error *error)
{
    char *copy = memory_printf("%s", text), *range = copy;
    int figure = parse_choice(strsep(&range, "="), level_figure_names);
    bool share = figure == LEVEL_CLEARED;
    band->figure = (LevelFigure)figure;
    bool ok = figure >= 0 && range &&
              parse_range(range, share ? parse_percent : parse_real, &band->low, &band->high) &&
              (!share || (band->low >= 0 && band->high <= 1));
    free(copy);
    return ok || FAIL(error,
                      "--band takes a figure and an upward range, as in cleared=20%%..40%%, "
                      "score=1000..2000 or left=0..3; not '%.80s'",
                      text);
}

LevelResult level_result(const Plan *plan, const Combination *combination, const Tally *tally)
{
    Result played = {plan, combination, .tally = tally};
    LevelResult result = {{
        [LEVEL_CLEARED] =
            estimate_share((double)tally->sum[SUM_CLEARED], (double)tally->sum[SUM_GAMES]),
        [LEVEL_SCORE] = result_mean(&played, MEASURE_SCORE),
        [LEVEL_LEFT] = result_mean(&played, MEASURE_LEFT),
    }};
    for (int i = 0; !combination_uses_chance(combination) && i < LEVEL_FIGURES; i++)
        result.figure[i].low = result.figure[i].high = result.figure[i].value;
    return result;
}

void level_free(LevelBoard *level)
{
    free(level->cells);
    free(level->solution);
}

int8_t *levels_deal_one(const Plan *plan, const Combination *combination, uint64_t index)
{
    const Engine *engine = combination->kernel->engine;
    Grid *grid = memory_new(1, engine->grid_size);
    Position *position = memory_new(1, engine->position_size);
    int8_t *cells = memory_new((size_t)rules_cells(&combination->rules), 1);
    Rng dealer = rng_stream(plan->seed, index, ROLE_DEALER);
    engine->prepare(grid, &combination->rules, plan->max_turns);
    engine->start(position, grid, NULL, &dealer, NULL);
    engine->board(position, cells);
    free(position);
    free(grid);
    return cells;
}

bool levels_deal(Plan *plan, size_t count, Error *error)
{
    plan->boards = memory_try(count, sizeof *plan->boards, error);
    while (plan->boards && plan->board_count < count) {
        Board *board = &plan->boards[plan->board_count];
        board->cells = levels_deal_one(plan, plan->combinations, plan->board_count);
        for (int rule = 0; rule < MAX_RULES; rule++)
            board->value[rule] = RULE_UNSET;
        board->name = memory_printf("%zu", plan->board_count++);
    }
    return plan->boards != NULL;
}

void levels_take_plan(Levels *levels)
{
    const Plan *plan = levels->plan;
    size_t first = 0, used = plan->count, room = used;
    levels->combinations = memory_new(room, sizeof(Combination));
    memcpy(levels->combinations, plan->combinations, used * sizeof(Combination));
    levels->item = memory_new(plan->board_count, sizeof *levels->item);
    for (; levels->count < plan->board_count; levels->count++) {
        Deal deal;
        plan_deal(plan, plan->combinations, levels->count, &deal);
        if (!rules_equal(&deal.combination.rules, &levels->combinations[first].rules)) {
            first = used;
            levels->combinations =
                memory_grow(levels->combinations, &room, used + plan->count, sizeof(Combination));
            for (size_t i = 0; i < plan->count; i++) {
                levels->combinations[used] = deal.combination;
                levels->combinations[used++].spec = plan->combinations[i].spec;
            }
        }
        size_t cells = (size_t)rules_cells(&deal.combination.rules);
        levels->item[levels->count] = (LevelBoard){
            levels->count, first, memcpy(memory_new(cells, 1), deal.cells, cells), .goal = NAN};
    }
}

/* The games are numbered as in a sweep of these boards. */
static Job job_on(const Levels *levels, size_t board, size_t strategy)
{
    const LevelBoard *level = &levels->item[board];
    const Combination *combination = &levels->combinations[level->first + strategy];
    uint64_t games = combination_uses_chance(combination) ? levels->plan->games : 1;
    return (Job){combination, levels->plan->seed,   board, levels->count,
                 games,       .cells = level->cells};
}

static bool on_job(Run *run, bool precise, Error *error)
{
    (void)precise, (void)error;
    Levels *levels = run->context;
    const Job *job = &run->jobs[run->job];
    size_t strategies = levels->plan->strategies.count;
    levels->capped |= run->tally.sum[SUM_CENSORED] > 0;
    levels->forfeited |= run->tally.sum[SUM_FORFEITS] > 0;
    levels->results[job->first * strategies + run->job % strategies] =
        level_result(levels->plan, job->combination, &run->tally);
    return true;
}

static bool find_solution(Levels *levels, size_t board, Error *error)
{
    const Plan *plan = levels->plan;
    char **solution = &levels->item[board].solution;
    bool wanted = levels_need_solution(levels) && levels_figure_in_band(levels, board);
    if (monitor_due(plan->monitor))
        monitor_progress(plan->monitor, (double)board / (double)levels->count, "finding solutions");
    for (size_t strategy = 0; !*solution && strategy < plan->strategies.count; strategy++) {
        Job job = job_on(levels, board, strategy);
        if (levels_result(levels, board, strategy)->figure[LEVEL_CLEARED].value == 0)
            continue;
        if (!solution_from_games(plan, &job, solution, error))
            return false;
        wanted = true;
    }
    Job job = job_on(levels, board, 0);
    return *solution || !wanted ||
           solution_from_solver(plan, levels->journal, &job, solution, error);
}

bool levels_rate(Levels *levels, Error *error)
{
    size_t strategies = levels->plan->strategies.count, step = levels->shards ? levels->shards : 1;
    Job *jobs = memory_try(levels->count * strategies, sizeof *jobs, error);
    Run run = {levels->plan, jobs, .on_job = on_job, .context = levels};
    levels->results = memory_try(levels->count * strategies, sizeof *levels->results, error);
    bool ok = jobs && levels->results;
    for (size_t board = levels->shard; ok && board < levels->count; board += step)
        for (size_t strategy = 0; strategy < strategies; strategy++)
            jobs[run.job_count++] = job_on(levels, board, strategy);
    ok = ok && (run.job_count == 0 || journal_play(levels->journal, &run, error));
    for (size_t board = levels->shard; ok && board < levels->count; board += step)
        ok = find_solution(levels, board, error);
    tally_free(&run.tally);
    free(jobs);
    return ok;
}

void levels_free(Levels *levels)
{
    for (size_t i = 0; i < levels->count; i++)
        level_free(&levels->item[i]);
    free(levels->item);
    free(levels->combinations);
    free(levels->results);
}

bool levels_figure_in_band(const Levels *levels, size_t board)
{
    const LevelBand *band = levels->band;
    Estimate figure = levels_judged(levels, board);
    double low = levels->is_campaign ? fmin(figure.low, figure.value) : figure.value;
    double high = levels->is_campaign ? fmax(figure.high, figure.value) : figure.value;
    return !band || (high >= band->low - 1e-12 && low <= band->high + 1e-12);
}

typedef struct {
    double key[3]; /* the least first */
} LevelOrder;

static int by_ease(const void *left, const void *right)
{
    const double *a = ((const LevelOrder *)left)->key, *b = ((const LevelOrder *)right)->key;
    int order = 0;
    for (int i = 0; i < 3 && !order; i++)
        order = (a[i] > b[i]) - (a[i] < b[i]);
    return order;
}

size_t *levels_choose(const Levels *levels, size_t *count)
{
    size_t *chosen = memory_new(levels->count, sizeof *chosen);
    LevelOrder *order = memory_new(levels->count, sizeof *order);
    double sign = levels_figure(levels) == LEVEL_LEFT ? 1 : -1;
    *count = 0;
    for (size_t board = 0; board < levels->count; board++) {
        double left = levels_result(levels, board, levels_judge(levels))->figure[LEVEL_LEFT].value;
        if (levels->is_campaign)
            order[(*count)++] = (LevelOrder){{0, 0, (double)board}};
        else if (levels_in_band(levels, board))
            order[(*count)++] =
                (LevelOrder){{sign * levels_judged(levels, board).value, left, (double)board}};
    }
    qsort(order, *count, sizeof *order, by_ease);
    for (size_t i = 0; i < *count; i++)
        chosen[i] = (size_t)order[i].key[2];
    free(order);
    return chosen;
}

void level_add_name(Text *text, const Levels *levels, const LevelBoard *level)
{
    if (levels->plan->board_count > 0)
        text_add(text, levels->plan->boards[level->index].name);
    else
        text_add_integer(text, (int64_t)level->index);
}
