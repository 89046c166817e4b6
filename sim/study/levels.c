#include "sim/study/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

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

bool levels_deal(Plan *plan, size_t count, Error *error)
{
    const Rules *rules = &plan->combinations->rules;
    const Engine *engine = plan->combinations->kernel->engine;
    Grid *grid = memory_new(1, engine->grid_size);
    Position *position = memory_new(1, engine->position_size);
    engine->prepare(grid, rules, plan->max_turns);
    plan->boards = memory_try(count, sizeof *plan->boards, error);
    while (plan->boards && plan->board_count < count) {
        Board *board = &plan->boards[plan->board_count];
        Rng dealer = rng_stream(plan->seed, plan->board_count, ROLE_DEALER);
        if (!(board->cells = memory_try((size_t)rules_cells(rules), 1, error)))
            break;
        engine->start(position, grid, NULL, &dealer, NULL);
        engine->board(position, board->cells);
        for (int rule = 0; rule < MAX_RULES; rule++)
            board->value[rule] = RULE_UNSET;
        board->name = memory_printf("%zu", plan->board_count++);
    }
    free(position);
    free(grid);
    return plan->board_count == count;
}

static bool on_job(Run *run, bool precise, Error *error)
{
    (void)precise, (void)error;
    const Tally *tally = &run->tally;
    Levels *levels = run->context;
    levels->capped |= tally->sum[SUM_CENSORED] > 0;
    levels->forfeited |= tally->sum[SUM_FORFEITS] > 0;
    levels->results[run->job] = (LevelResult){{
        [LEVEL_CLEARED] =
            estimate_share((double)tally->sum[SUM_CLEARED], (double)tally_counted(tally)),
        [LEVEL_SCORE] = estimate_mean(tally, MEASURE_SCORE),
        [LEVEL_LEFT] = estimate_mean(tally, MEASURE_LEFT),
    }};
    return true;
}

bool levels_prepare(Levels *levels, Error *error)
{
    const Plan *plan = levels->plan;
    size_t count = plan->board_count * plan->count;
    Job *jobs = memory_try(count, sizeof *jobs, error);
    levels->results = memory_try(count, sizeof *levels->results, error);
    levels->run =
        (Run){plan, jobs, count, .on_job = on_job, .pause = levels->pause, .context = levels};
    for (size_t i = 0; jobs && i < count; i++)
        jobs[i] = (Job){&plan->combinations[i % plan->count], plan->seed, i / plan->count,
                        plan->board_count, .count = plan->games};
    return jobs && levels->results;
}

void levels_free(Levels *levels)
{
    tally_free(&levels->run.tally);
    free((void *)levels->run.jobs);
    free(levels->results);
}

static double judged(const Levels *levels, size_t board, LevelFigure figure)
{
    return levels_result(levels, board, levels->plan->count - 1)->figure[figure].value;
}

/* The figure that the band is about; without a band, the share cleared. */
static double band_value(const Levels *levels, size_t board)
{
    return judged(levels, board, levels->band ? levels->band->figure : LEVEL_CLEARED);
}

bool levels_in_band(const Levels *levels, size_t board)
{
    const LevelBand *band = levels->band;
    double value = band_value(levels, board);
    return !band || (value >= band->low - 1e-12 && value <= band->high + 1e-12);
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
    size_t boards = levels->plan->board_count, *chosen = memory_new(boards, sizeof *chosen);
    LevelOrder *order = memory_new(boards, sizeof *order);
    double sign = levels->band && levels->band->figure == LEVEL_LEFT ? 1 : -1;
    *count = 0;
    /* A board on which every game was forfeited has no figures, and comes last. */
    for (size_t board = 0; board < boards; board++)
        if (levels_in_band(levels, board))
            order[(*count)++] =
                (LevelOrder){{fmin(sign * band_value(levels, board), INFINITY),
                              fmin(judged(levels, board, LEVEL_LEFT), INFINITY), (double)board}};
    qsort(order, *count, sizeof *order, by_ease);
    for (size_t i = 0; i < *count; i++)
        chosen[i] = (size_t)order[i].key[2];
    free(order);
    return chosen;
}
