/* A beam has to get every part of the grid right at once, and seldom does. But moves in distant
 * columns hardly affect each other, so a search that repeats a good game in all but a few columns
 * has only those to get right. Such searches are the steps of simulated annealing. Each draws its
 * own settings, since the same ones would soon find nothing new. */
#include "strategies/klickety/solver/refine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "strategies/nn/scalar.h"

#define TEMPERATURE 0.035  /* at full heat, in the network's unit */
#define FORCED_CHANGES 0.7 /* the share of hot guided steps that must find another game */
#define LEFTOVER_SHARE 50  /* cells left that cost the lesser of bonus and network unit */

enum {
    SHARED_CELLS = 10,   /* how far from its root a forced change may still follow the guide */
    CLEARABLE_LEFT = 24, /* a game that leaves more cells seldom turns into a clear */
};

static double between(Rng *rng, double low, double high)
{
    return low + (high - low) * rng_unit(rng);
}

/* Steers towards the bonus, while the attempt leaves so few cells that it may still be won. */
static int leftover_cost(const Refinement *refinement)
{
    const Rules *rules = refinement->setup->rules;
    if (refinement->attempt.line.left > CLEARABLE_LEFT)
        return 0;
    float unit = network_unit(klickety_points_curve(rules));
    return (int)(fminf((float)klickety_clear_prize(rules), unit) / LEFTOVER_SHARE);
}

/* Plays the attempt up to its first position with at most so many cells, and counts the moves. */
static int play_until(const Refinement *refinement, double cells, Position *root)
{
    const Engine *engine = refinement->setup->engine;
    const MoveSequence *line = &refinement->attempt.line;
    memcpy(root, refinement->start, engine->position_size);
    int played = 0;
    while (played + 1 < line->length && position_outcome(root)->left > cells)
        engine->move(root, (Move){line->cell[played++], NO_CELL});
    return played;
}

/* Up to eight columns side by side, and most often none. */
static uint64_t draw_window(Rng *rng, int width)
{
    int count = at_most(rng_below(rng, 1 + 4 * rng_below(rng, 3)), width - 1);
    int first = rng_below(rng, width - count + 1);
    return count ? ((UINT64_C(1) << count) - 1) << first : 0;
}

/* For a search whose root is `played` moves into the attempt, and whose width is set. */
static Guide draw_guide(Refinement *refinement, int played)
{
    const Rules *rules = refinement->setup->rules;
    const MoveSequence *line = &refinement->attempt.line;
    Rng *rng = &refinement->rng;
    Guide guide = {line->cell + played, line->length - played, .forbid_below = 0};
    guide.window = draw_window(rng, rules->value[RULE_WIDTH]);
    guide.most_astray = 1 + rng_below(rng, 4);
    guide.penalty = network_unit(klickety_points_curve(rules)) * (float)between(rng, 0.08, 0.4);
    guide.until = (int)(position_outcome(refinement->start)->left * between(rng, 0.12, 0.23));
    guide.final_width =
        at_most(refinement->search.width * (2 + rng_below(rng, 2)), refinement->most_width);
    if (rng_unit(rng) < FORCED_CHANGES * fmin(1, 4 * refinement->heat))
        guide.forbid_below = position_outcome(refinement->search.root)->left - SHARED_CELLS;
    return guide;
}

/* For a search from this share of the cells. It takes at most about half of the budget's rest. */
static int draw_width(Refinement *refinement, double share, bool guided)
{
    static const int widths[] = {10, 10, 10, 24, 24, 64};
    double width = widths[rng_below(&refinement->rng, COUNT_OF(widths))] / (guided ? 1 : share);
    double affordable = (double)refinement->search.most_nodes / (refinement->cost * share * share);
    return (int)fmax(1, fmin(fmin(width, refinement->most_width), affordable / 2));
}

/* Searches again from some position of the attempt, and moves on to the game that it finds. A game
 * that leaves cells may need a whole new ending, so half of its searches have no guide. */
static void step(Refinement *refinement, Beam *beam, Position *root)
{
    const Rules *rules = refinement->setup->rules;
    PointsCurve curve = klickety_points_curve(rules);
    Rng *rng = &refinement->rng;
    Search *search = &refinement->search;
    MoveSequence *line = &refinement->attempt.line;
    bool wants_clear = line->left > 0 && (curve.linear || search->leftover_cost > 0);
    bool guided = !wants_clear || rng_below(rng, 2);
    double share = wants_clear ? between(rng, 0.3, 1) : between(rng, 0.55, 1.05);
    int played = play_until(refinement, share * position_outcome(refinement->start)->left, root);
    float unit = network_unit(curve);
    search->root = root;
    search->width = draw_width(refinement, fmin(1, share), guided);
    search->prunes_forward = search->width >= (guided ? PRUNING_WIDTH / 4 : PRUNING_WIDTH);
    search->crowding = unit * (float)(between(rng, 0.08, 0.22) * (guided ? 1 : 0.7));
    /* Optimism makes a clear less likely, so a game that lacks one gets less as time runs out. */
    search->optimism = curve.linear  ? 0
                       : wants_clear ? (float)between(rng, 0, 0.25 + 0.65 * refinement->heat)
                                     : (float)between(rng, 0.2, 1);
    /* As Metropolis has it, but drawn first, so that the search can prune by it. */
    float loss = -portable_log((float)between(rng, 1e-6, 1)) * unit *
                 (float)(TEMPERATURE * refinement->heat);
    search->to_beat = attempt_objective(refinement, &refinement->attempt) - 1 - (int64_t)loss;
    Guide guide = draw_guide(refinement, played);
    search->guide = guided ? &guide : NULL;
    refinement->searcher->search(beam, search);
    search->guide = NULL;
    if (search->failed || search->best.length == 0)
        return;
    memcpy(line->cell + played, search->best.cell,
           (size_t)search->best.length * sizeof *line->cell);
    line->length = played + search->best.length;
    line->score = search->best.score;
    line->left = search->best.left;
}

void refine(Refinement *refinement, Beam *beam)
{
    Search *search = &refinement->search;
    const MoveSequence *line = &refinement->attempt.line;
    MoveSequence best = *line;
    Position *root = memory_try(1, refinement->setup->engine->position_size, &search->error);
    uint64_t spent = 0, most = search->most_nodes;
    memcpy(search->favour, refinement->attempt.favour, sizeof search->favour);
    search->leftover_cost = leftover_cost(refinement);
    search->failed = !root;
    while (!search->failed && !search->stopped && (double)spent < refinement->enough_nodes &&
           spent < most && best.score < refinement->ceiling) {
        search->most_nodes = most - spent;
        step(refinement, beam, root);
        search->keeps_hints = true;
        spent += search->nodes;
        if (line->score > best.score)
            best = *line;
    }
    free(root);
    search->root = refinement->start;
    search->best = best;
    search->nodes = spent;
    search->complete = false;
}
