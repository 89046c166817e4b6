#include "sim/study/lifetime/excursion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/run/opening.h"

enum {
    MOST_FORKS = 256, /* on one line of descent; past it, a copy keeps its weight */
    MOST_COPIES = 64, /* of one fork */
    SAMPLE_EVERY = 2, /* turns, while learning */
};

/* The chance of a random move; see Binning.blunders_from. */
#define BLUNDER 0.05

/* A weighted copy of a game. */
typedef struct {
    Position *position;
    Description description;
    double weight;
    int level[AXES];   /* -1 up to the threshold */
    int highest[AXES]; /* that it, or one that it stems from, has reached */
} Walker;

/* A walker whose copies are still to be played. */
struct Fork {
    Walker walker;
    int copies;
};

/* The stretch of a replicate that one call of replicate_play plays. */
typedef struct {
    Replicate *replicate;
    const Binning *binning;
    Player *player;
    const Engine *engine;
    uint64_t patience; /* the moves of one excursion after which it is thinned out */
    bool failed;
    int depth;
    Walker walker;
    double reached[AXES][LEVELS + 1]; /* by the excursion under way */
} Segment;

static bool blunders(Segment *segment, const Position *position, double *weight)
{
    int from = segment->binning->blunders_from;
    if (!weight || from == 0 || position_outcome(position)->left < from)
        return false;
    *weight /= 1 - BLUNDER;
    return rng_unit(&segment->replicate->dealer) < BLUNDER;
}

/* Makes the moves of a turn, up to its spawns. False when the game is over. `weight` is that of a
 * copy, and NULL for the plain game. */
static bool make_moves(Segment *segment, Position *position, double *weight)
{
    Player *player = segment->player;
    bool trusted = player->strategy->proven && player->combination.spec->noise == 0;
    player->position = position;
    for (bool again = true; again; segment->replicate->moves++) {
        if (position_outcome(position)->end != END_NONE)
            return false;
        Move move = blunders(segment, position, weight)
                        ? segment->engine->random_move(position, &segment->replicate->dealer)
                    : trusted ? player->strategy->choose(position, &player->context)
                              : player_choose(player);
        segment->failed |= move.from == NO_CELL || strategy_halted(&player->context);
        if (segment->failed)
            return false;
        again = segment->engine->move(position, move);
    }
    return true;
}

static void rank(const Segment *segment, Walker *walker)
{
    const Binning *binning = segment->binning;
    danger_describe(segment->engine, walker->position, &walker->description);
    const double place[AXES] = {[AXIS_OCCUPIED] = position_outcome(walker->position)->left,
                                [AXIS_DANGER] = danger_of(&binning->model, &walker->description)};
    for (int i = 0; i < AXES; i++) {
        double above = (place[i] - binning->axis[i].threshold) * binning->axis[i].levels_per_unit;
        walker->level[i] = above > 0 ? (int)fmin(above, LEVELS - 1) : -1;
    }
}

static bool is_low(const Walker *walker)
{
    return walker->level[AXIS_OCCUPIED] < 0 && walker->level[AXIS_DANGER] < 0;
}

static double importance_on(const Segment *segment, const Walker *walker, int axis)
{
    return walker->level[axis] < 0 ? 1
                                   : segment->binning->axis[axis].importance[walker->level[axis]];
}

/* From one round of spawns to the next. False when the game is over. */
static bool play_turn(Segment *segment, Walker *walker)
{
    segment->engine->spawn(walker->position, &segment->replicate->dealer);
    if (make_moves(segment, walker->position,
                   walker == &segment->walker ? &walker->weight : NULL)) {
        rank(segment, walker);
        return true;
    }
    segment->replicate->moves++;
    walker->level[AXIS_OCCUPIED] = walker->level[AXIS_DANGER] = LEVEL_END;
    return false;
}

static void arrive(Segment *segment, Walker *walker)
{
    for (int i = 0; i < AXES; i++)
        while (walker->highest[i] < walker->level[i]) {
            segment->reached[i][++walker->highest[i]] += walker->weight;
            segment->replicate->flux.at[i][walker->highest[i]].copies++;
        }
}

static void copy_walker(const Segment *segment, Walker *to, const Walker *from)
{
    Position *own = to->position ? to->position : memory_new(1, segment->engine->position_size);
    *to = *from;
    to->position = memcpy(own, from->position, segment->engine->position_size);
}

/* Splits the walker or plays roulette with it, which keeps its expected weight. Returns whether
 * it goes on. */
static bool resample(Segment *segment, Walker *walker, double importance)
{
    double worth = walker->weight * importance;
    if (worth < 0.5) {
        walker->weight /= worth;
        return rng_unit(&segment->replicate->dealer) < worth;
    }
    if (worth >= 2 && segment->depth < MOST_FORKS) {
        Fork *fork = &segment->replicate->forks[segment->depth++];
        int copies = (int)fmin(worth, MOST_COPIES);
        walker->weight /= copies;
        copy_walker(segment, &fork->walker, walker);
        fork->copies = copies - 1;
    }
    return true;
}

/* Plays one walker until it is dropped, is back at the threshold, or has ended. */
static void follow(Segment *segment, Walker *walker, uint64_t started, bool resampled)
{
    const Binning *binning = segment->binning;
    for (;; resampled = false) {
        /* Thinning keeps a misjudged importance from eating the budget. */
        int overdue = (int)((segment->replicate->moves - started) / segment->patience);
        double importance = fmax(importance_on(segment, walker, AXIS_OCCUPIED),
                                 importance_on(segment, walker, AXIS_DANGER));
        if (!resampled && !resample(segment, walker, ldexp(importance, -overdue * overdue)))
            return;
        Description before = walker->description;
        bool alive = play_turn(segment, walker);
        if (binning->learning && rng_below(&segment->replicate->dealer, SAMPLE_EVERY) == 0)
            danger_add(&segment->replicate->samples, &binning->model, &before,
                       alive ? &walker->description : NULL);
        arrive(segment, walker);
        if (!alive || is_low(walker))
            return;
    }
}

static void record_excursion(Segment *segment)
{
    for (int i = 0; i < AXES; i++)
        for (int level = 0; level <= LEVEL_END && segment->reached[i][level] > 0; level++) {
            Arrivals *at = &segment->replicate->flux.at[i][level];
            at->weight += segment->reached[i][level];
            at->squares += segment->reached[i][level] * segment->reached[i][level];
            segment->reached[i][level] = 0;
        }
}

static void play_excursion(Segment *segment, const Walker *game)
{
    uint64_t started = segment->replicate->moves;
    copy_walker(segment, &segment->walker, game);
    arrive(segment, &segment->walker);
    follow(segment, &segment->walker, started, false);
    while (segment->depth > 0 && !segment->failed) {
        Fork *fork = &segment->replicate->forks[segment->depth - 1];
        copy_walker(segment, &segment->walker, &fork->walker);
        segment->depth -= --fork->copies == 0;
        follow(segment, &segment->walker, started, true);
    }
    record_excursion(segment);
}

/* Deals a game and plays its run-in. False when it did not outlast that. */
static bool start_game(Segment *segment, Position *position)
{
    Replicate *replicate = segment->replicate;
    const Plan *plan = segment->binning->plan;
    Deal deal;
    plan_deal(plan, segment->binning->combination, rng_next(&replicate->dealer), &deal);
    segment->engine->start(position, segment->player->setup.grid, deal.cells, &replicate->dealer,
                           NULL);
    if (segment->binning->skips_opening)
        opening_skip(segment->binning->combination, segment->player->setup.grid, position,
                     &segment->binning->opening_end, &replicate->dealer);
    replicate->moves++;
    while (make_moves(segment, position, NULL)) {
        if (position_outcome(position)->turns > segment->binning->run_in)
            return true;
        segment->engine->spawn(position, &replicate->dealer);
    }
    return false;
}

/* Plays the plain game until it ends or the moves are made. Returns whether it goes on. */
static bool play_game(Segment *segment, uint64_t moves)
{
    Replicate *replicate = segment->replicate;
    Walker game = {replicate->game, .weight = 1, .highest = {-1, -1}};
    const Outcome *outcome = position_outcome(game.position);
    rank(segment, &game);
    for (double above = 0; !segment->failed;) {
        bool low = is_low(&game);
        /* An excursion stands for the game until that is low again, so the game must get there. */
        if (replicate->moves >= moves + (low || above == 0 ? 0 : 4 * segment->patience))
            return true;
        if (!low && above == 0)
            play_excursion(segment, &game);
        uint32_t before = outcome->turns;
        bool alive = play_turn(segment, &game);
        double turns = outcome->turns - before + !alive;
        replicate->flux.turns += turns;
        replicate->flux.occupied += turns * outcome->left;
        above = low ? 0 : above + turns;
        replicate->flux.longest_excursion = fmax(replicate->flux.longest_excursion, above);
        if (!alive && low) {
            arrive(segment, &game);
            record_excursion(segment);
        }
        if (!alive)
            break;
    }
    return false;
}

bool replicate_play(Replicate *replicate, const Binning *binning, Player *player, uint64_t moves)
{
    Segment segment = {replicate, binning, player, player->engine, .failed = false};
    /* Every replicate may overrun by a few times this in every round, which the budget must bear.
     */
    segment.patience =
        (uint64_t)fmin(2000, 50 + (double)binning->plan->lifetime_budget / 1000) + moves / 4;
    replicate->moves = 0;
    if (!replicate->forks) {
        replicate->forks = memory_new(MOST_FORKS, sizeof(Fork));
        replicate->game = memory_new(1, player->engine->position_size);
    }
    Position *own = player->position;
    /* For Strategy.begin. A bot seeds its own random numbers from the game's, so each is new. */
    player_begin(player, rng_next(&replicate->private), 0, NULL, NULL);
    player->context.rng = replicate->private;
    while (replicate->moves < moves && !segment.failed)
        replicate->playing = (replicate->playing || start_game(&segment, replicate->game)) &&
                             play_game(&segment, moves);
    replicate->private = player->context.rng;
    player->position = own;
    if (segment.failed)
        replicate->fault = player->context.fault;
    player_finish(player);
    free(segment.walker.position);
    return !segment.failed;
}

void replicate_free(Replicate *replicate)
{
    for (int i = 0; replicate->forks && i < MOST_FORKS; i++)
        free(replicate->forks[i].walker.position);
    free(replicate->forks);
    free(replicate->game);
}
