#include <stdlib.h>

#include "strategies/klickety/script.h"
#include "strategies/klickety/solver/solver.h"
#include "strategies/klickety/solver/train.h"

enum { NODES, WEIGHTS };

static const Param params[] = {
    [NODES] = {"nodes", "moves to consider for one board", .min = 1, .max = 1e12, .initial = 1e5},
    [WEIGHTS] = {"weights", "a file from `train`, or the shipped `klickety` or `samegame`",
                 .kind = PARAM_TEXT, .formula = "the shipped ones that suit the scoring"},
    {0},
};

typedef struct {
    Script script;
    Solver *solver;
    bool linear; /* the scoring that its network was chosen for */
    uint64_t budget;
    Solving solving;
} BeamPlayer;

static bool check(const Setup *setup, uint64_t *hash, Error *error)
{
    Network *network = network_load(setup->rules, setup->settings->text[WEIGHTS], hash, error);
    bool loaded = network != NULL;
    free(network);
    return loaded;
}

static void *open_player(const Setup *setup, Error *error)
{
    uint64_t hash;
    Network *network = network_load(setup->rules, setup->settings->text[WEIGHTS], &hash, error);
    if (!network)
        return NULL;
    BeamPlayer *player = memory_new(1, sizeof *player);
    player->solver = solver_new(&IN_KERNEL(searcher), network);
    player->linear = klickety_points_curve(setup->rules).linear;
    player->budget = (uint64_t)setup->settings->number[NODES];
    player->solving = (Solving){*setup, .memory = (size_t)1 << 28, .threads = 1};
    return player;
}

static void close_player(void *state)
{
    solver_free(((BeamPlayer *)state)->solver);
    free(state);
}

static Move choose(const Position *position, StrategyContext *context)
{
    BeamPlayer *player = context->state;
    if (!script_applies(position, context)) {
        uint64_t spent = player->script.nodes;
        player->solving.nodes = spent < player->budget ? player->budget - spent : 1;
        player->solving.start = position;
        player->solving.halt = context->halt;
        if (!solver_run(player->solver, &player->solving, &player->script.line, &context->fault))
            return NO_MOVE;
        player->script.nodes += player->solving.solution.nodes;
        script_start(&player->script, position);
    }
    return script_next(&player->script, position->grid);
}

static bool solve(Solving *solving, Error *error)
{
    BeamPlayer *player = solving->kept;
    const Setup *setup = &solving->setup;
    bool linear = klickety_points_curve(setup->rules).linear;
    if (!player || solving->release != close_player || player->linear != linear) {
        if (player)
            solving->release(player);
        solving->kept = player = open_player(setup, error);
        solving->release = close_player;
    }
    return player && solver_run(player->solver, solving, &player->script.line, error);
}

static bool train(Training *training, Error *error)
{
    return solver_train(&IN_KERNEL(searcher), training, error);
}

const Strategy IN_KERNEL(beam) = {
    .name = "beam",
    .about = "Plans the whole board by beam search with a learnt evaluation, as `solve` does.",
    .params = params,
    .deterministic = true,
    .check = check,
    .open = open_player,
    .close = close_player,
    .begin = script_forget,
    .choose = choose,
    .train = train,
    .solve = solve,
};
