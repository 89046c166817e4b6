/* The expert's look-ahead. The best few moves are played through the same sampled futures, and
 * those that fall behind are dropped (racing). Its effort grows with the risk, and a safe position
 * gets none. */
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/deck.h"
#include "strategies/lines/expert/hooks.h"
#include "strategies/lines/expert/kernel.h"

enum { DEPTH, WIDTH, FUTURES, WEIGHTS };

const Param expert_params[] = {
    [DEPTH] = {"depth", "turns that it looks at, this one included", .min = 1, .max = 8,
               .initial = 2},
    [WIDTH] = {"width", "moves that it values in a safe position; thrice that in danger", .min = 1,
               .max = MOST_CHOICES, .initial = 16},
    [FUTURES] = {"futures", "the most futures that it samples for a move, in danger", .min = 0,
                 .max = 10000, .initial = 48},
    [WEIGHTS] = {"weights", "a file from `train`, `" GENERAL "` or `" UNTRAINED "`",
                 .kind = PARAM_TEXT, .formula = "those shipped for the rules, else " GENERAL},
    {0},
};

enum { MOST_ROOT_MOVES = 8 };

typedef struct {
    Move move;
    Position *ending; /* the turn played to its end, before the spawns */
    float risk;       /* of that, as the network has it */
    float cost;       /* summed over the futures so far */
    float estimate;   /* of the risk, from both */
} RootMove;

typedef struct {
    ExpertModel model;
    const Engine *engine;
    const ExpertKernel *kernel;
    Evaluator *evaluator;
    int columns, cells, depth, width, futures;
    RootMove roots[MOST_ROOT_MOVES];
    RootMove *racing[MOST_ROOT_MOVES]; /* those that have not been dropped */
    int racing_count;
    Position *future;
    Choices choices, replies;
    Deck deck;
    Spawn suggested[MOST_CELLS];
} Expert;

bool expert_check(const Setup *setup, uint64_t *hash, Error *error)
{
    ExpertModel *model = memory_new(1, sizeof *model);
    bool sound = model_load(model, setup->rules, setup->settings->text[WEIGHTS], hash, error);
    free(model);
    return sound;
}

void *expert_open(const Setup *setup, Error *error)
{
    Expert *expert = memory_new(1, sizeof *expert);
    const Settings *settings = setup->settings;
    uint64_t hash;
    if (!model_load(&expert->model, setup->rules, settings->text[WEIGHTS], &hash, error)) {
        free(expert);
        return NULL;
    }
    expert->engine = setup->engine;
    expert->kernel = setup->strategy->kernel_functions;
    expert->evaluator = expert->kernel->open(setup->grid, &expert->model);
    expert->columns = setup->rules->value[RULE_WIDTH];
    expert->cells = rules_cells(setup->rules);
    expert->depth = (int)settings->number[DEPTH];
    expert->width = (int)settings->number[WIDTH];
    expert->futures = (int)settings->number[FUTURES];
    expert->future = memory_new(1, setup->engine->position_size);
    for (int i = 0; i < MOST_ROOT_MOVES; i++)
        expert->roots[i].ending = memory_new(1, setup->engine->position_size);
    return expert;
}

void expert_close(void *state)
{
    Expert *expert = state;
    for (int i = 0; i < MOST_ROOT_MOVES; i++)
        free(expert->roots[i].ending);
    free(expert->future);
    expert->kernel->close(expert->evaluator);
    free(expert);
}

static Pruning usual_pruning(const Expert *expert)
{
    return (Pruning){expert->width, 5};
}

static Choice safest(Expert *expert, const Position *position, Pruning pruning, Choices *choices)
{
    int best =
        expert->kernel->rate_moves(expert->evaluator, position, pruning, NULL, choices, NULL);
    return choices->choice[best];
}

/* Makes the safest moves until one clears nothing. Returns the last one's risk. */
static float finish_turn(Expert *expert, Position *position, Pruning pruning)
{
    for (;;) {
        Choice choice = safest(expert, position, pruning, &expert->replies);
        if (!expert->kernel->move(position, choice.move))
            return choice.risk;
    }
}

/* The cost of one future, `turns` long. */
static float sample_future(Expert *expert, Position *position, const Spawn *suggested, Rng *rng,
                           int turns)
{
    if (!expert->kernel->sample_round(expert->evaluator, position, suggested, rng))
        return 1;
    int left = position_outcome(position)->left;
    if (left == 0)
        return portable_exp(-10);
    float risk = finish_turn(expert, position, (Pruning){4, 3});
    float later = turns > 1 ? sample_future(expert, position, NULL, rng, turns - 1)
                            : portable_exp(risk < 0 ? risk : 0);
    return net_turn_cost(left, expert->cells, later);
}

/* Takes the safest choices as root moves, as far as they are close to the best. */
static void pick_root_moves(Expert *expert, const Position *position)
{
    const float margin = 0.12F;
    Choice *choice = expert->choices.choice;
    int count = 0;
    for (; count < at_most(expert->choices.count, MOST_ROOT_MOVES); count++) {
        int best = count;
        for (int i = count + 1; i < expert->choices.count; i++)
            best = choice[i].risk < choice[best].risk ? i : best;
        Choice next = choice[best];
        choice[best] = choice[count];
        choice[count] = next;
        if (next.risk > choice[0].risk + margin)
            break;
    }
    expert->racing_count = count;
    for (int i = 0; i < count; i++) {
        RootMove *root = expert->racing[i] = &expert->roots[i];
        root->move = choice[i].move;
        root->risk = choice[i].risk;
        root->cost = 0;
        memcpy(root->ending, position, expert->engine->position_size);
        if (count > 1 && expert->kernel->move(root->ending, root->move))
            root->risk = finish_turn(expert, root->ending, usual_pruning(expert));
        root->estimate = root->risk;
    }
}

/* Puts the best root move first, and drops those that are more than `margin` behind it. */
static void drop_worse_moves(Expert *expert, float margin)
{
    RootMove **racing = expert->racing;
    for (int i = 1; i < expert->racing_count; i++)
        if (racing[i]->estimate < racing[0]->estimate) {
            RootMove *leader = racing[i];
            racing[i] = racing[0];
            racing[0] = leader;
        }
    for (int i = expert->racing_count - 1; i > 0; i--)
        if (racing[i]->estimate > racing[0]->estimate + margin)
            racing[i] = racing[--expert->racing_count];
}

/* Gives the deck every cell that is empty after some root move. */
static void fill_deck(Expert *expert, int symbols, Rng *rng)
{
    int width = expert->columns;
    int8_t board[MOST_CELLS];
    bool empty[MOST_CELLS] = {0};
    for (int i = 0; i < expert->racing_count; i++) {
        expert->engine->board(expert->racing[i]->ending, board);
        for (int at = 0; at < expert->cells; at++)
            empty[at] |= board[at] == EMPTY;
    }
    expert->deck.count = 0;
    for (int at = 0; at < expert->cells; at++)
        if (empty[at])
            deck_add(&expert->deck, layout_cell(width, at / width, at % width), symbols, rng);
}

static Move race(Expert *expert, int futures, StrategyContext *context)
{
    const float prior = 5; /* the network's own risk counts as so many futures */
    SpawnRound round = expert->kernel->next_round(expert->racing[0]->ending);
    fill_deck(expert, round.symbols, &context->rng);
    for (int seen = 0;; seen++) {
        float weight = prior + (float)seen, to_come = 1 - (float)seen / (float)futures;
        drop_worse_moves(expert, 0.3F * sqrtf(to_come / weight));
        if (expert->racing_count == 1 || seen == futures || strategy_halted(context))
            return expert->racing[0]->move;
        uint64_t key = rng_next(&context->rng);
        for (int i = 0; i < round.spawns; i++)
            expert->suggested[i] = deck_draw(&expert->deck, round.symbols, &context->rng);
        for (int i = 0; i < expert->racing_count; i++) {
            RootMove *root = expert->racing[i];
            memcpy(expert->future, root->ending, expert->engine->position_size);
            root->cost += sample_future(expert, expert->future, expert->suggested, &(Rng){key},
                                        expert->depth - 1);
            float sampled = portable_log(root->cost / (float)(seen + 1));
            root->estimate = (prior * root->risk + (float)(seen + 1) * sampled) / (weight + 1);
        }
    }
}

/* From 0, when search would be wasted, to 1. The heuristic's risk has no scale that holds across
 * rule sets, so there the occupied cells stand in for it; and it gains less by search. */
static float danger_of(const Expert *expert, const Position *position, float risk)
{
    const float safe = -3.5F, grave = -2.5F;
    float full = (float)position_outcome(position)->left / (float)expert->cells;
    float share = expert->model.heuristic_share;
    float danger = (1 - share) * (risk - safe) / (grave - safe) + share * (full - 0.4F);
    return danger < 0 ? 0 : danger < 1 ? danger : 1;
}

Move expert_choose(const Position *position, StrategyContext *context)
{
    enum { FEWEST_FUTURES = 3 };
    Expert *expert = context->state;
    Choice best = safest(expert, position, usual_pruning(expert), &expert->choices);
    float danger = danger_of(expert, position, best.risk);
    if (expert->depth == 1 || danger == 0)
        return best.move;
    Pruning wide = {at_most(3 * expert->width, MOST_CHOICES), 8};
    best = safest(expert, position, wide, &expert->choices);
    /* A future costs more on a larger grid, so that gets fewer. */
    int futures =
        (int)(danger * (float)expert->futures) * USUAL_CELLS / at_least(expert->cells, USUAL_CELLS);
    if (futures < FEWEST_FUTURES)
        return best.move;
    pick_root_moves(expert, position);
    return race(expert, futures, context);
}
