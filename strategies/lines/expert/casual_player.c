/* The `casual` strategy, after the player models of Isaksen and others. It values moves as the
 * untrained expert does, but at each move it notices only some of the symbols, misjudges how good
 * each cell is, and thinks through only the few moves that then look best. */
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/hooks.h"

const Param casual_params[] = {
    {"skill", "from 0, no better than greedy, to 1, at least as good as bfs", .kind = PARAM_REAL,
     .min = 0, .max = 1, .initial = 0.5},
    {0},
};

typedef struct {
    ExpertModel model;
    const ExpertKernel *kernel;
    Evaluator *evaluator;
    Perception perception;
    Pruning pruning;
    float risk_error; /* the range of its error in a move's risk */
    Choices choices;
} CasualPlayer;

void *casual_open(const Setup *setup, Error *error)
{
    (void)error;
    CasualPlayer *player = memory_new(1, sizeof *player);
    float skill = (float)setup->settings->number[0], lack = 1 - skill;
    model_heuristic(&player->model, setup->rules);
    player->kernel = setup->strategy->kernel_functions;
    player->evaluator = player->kernel->open(setup->grid, &player->model);
    /* A larger grid has more to overlook, and so has one on which every move is legal. */
    float size = fmaxf(1, (float)rules_cells(setup->rules) / USUAL_CELLS) *
                 (setup->rules->value[LINES_MOVEMENT] == MOVEMENT_FREE ? 1.7F : 1);
    player->perception.attention = portable_exp(-2.3F * lack) / (1 + (size - 1) * lack);
    player->perception.score_error = 8 * lack * lack * lack * (1 + (size - 1) * lack * lack);
    player->perception.takes_only_choice = true;
    player->pruning = (Pruning){2 + (int)(6 * skill), 5};
    player->risk_error = 10 * lack / (float)rules_cells(setup->rules);
    return player;
}

void casual_close(void *state)
{
    CasualPlayer *player = state;
    player->kernel->close(player->evaluator);
    free(player);
}

Move casual_choose(const Position *position, StrategyContext *context)
{
    CasualPlayer *player = context->state;
    Choice *choice = player->choices.choice, *best = choice;
    player->perception.rng = &context->rng;
    player->kernel->rate_moves(player->evaluator, position, player->pruning, &player->perception,
                               &player->choices, NULL);
    for (; choice < player->choices.choice + player->choices.count; choice++) {
        choice->risk += player->risk_error * (float)rng_unit(&context->rng);
        best = choice->risk < best->risk ? choice : best;
    }
    return best->move;
}
