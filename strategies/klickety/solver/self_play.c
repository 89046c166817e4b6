#include "strategies/klickety/solver/self_play.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

enum {
    GAMES = 64,        /* in a round, each on a board of its own */
    BOARD_ROUNDS = 32, /* for which a board is kept */
    GUIDE_WIDTH = 8,
    BATCH = 256,
};

#define LAMBDA 0.75F

typedef struct {
    Position *board;
    Search search; /* its best line is the board's guide */
    Trajectory trajectory;
} Episode;

struct SelfPlayWorker {
    const Searcher *searcher;
    const Training *training;
    const Engine *engine;
    Grid *grid;
    Position *root;
    Beam *beam;
    Network network;
    Episode episodes[GAMES];
    Example *examples;
    int example_count, round, game;
    WorkLimit limit;
    float endings[ENDINGS];
    Rng rng;
};

/* What an ending is worth beyond its points. A wide beam turns most near misses into a clear, and
 * players want a clear even under rules that give no bonus for it. */
static void set_endings(float *endings, const Rules *rules)
{
    PointsCurve curve = klickety_points_curve(rules);
    float unit = network_unit(curve), bonus = (float)klickety_clear_prize(rules);
    float prize = (curve.linear && curve.cell_cost > 0) || bonus > unit ? unit : bonus;
    endings[0] = prize - bonus;
    prize *= 0.7F;
    for (int left = 1; left < ENDINGS; left++)
        endings[left] = prize *= 0.9F;
}

SelfPlayWorker *self_play_new(const Searcher *searcher, Beam *beam, const Training *training,
                              int number)
{
    const Engine *engine = training->kernel->engine;
    size_t cells = (size_t)rules_cells(&training->rules);
    SelfPlayWorker *worker = memory_new(1, sizeof *worker);
    worker->searcher = searcher;
    worker->training = training;
    worker->engine = engine;
    worker->grid = memory_new(1, engine->grid_size);
    /* No board reaches this cap, but an endless run of stages without a move does. */
    engine->prepare(worker->grid, &training->rules, 2 * MAX_CELLS);
    worker->root = memory_new(1, engine->position_size);
    worker->beam = beam;
    worker->examples = memory_new(GAMES * cells, sizeof(Example));
    worker->rng = rng_stream(training->seed, (uint64_t)number + 1, ROLE_TRAINING);
    set_endings(worker->endings, &training->rules);
    for (Episode *episode = worker->episodes; episode < worker->episodes + GAMES; episode++) {
        episode->board = memory_new(1, engine->position_size);
        episode->trajectory = (Trajectory){worker->endings, memory_new(cells, sizeof(Transition)),
                                           memory_new(cells, searcher->tiles_size), 0};
    }
    return worker;
}

void self_play_free(SelfPlayWorker *worker)
{
    for (Episode *episode = worker->episodes; episode < worker->episodes + GAMES; episode++) {
        free(episode->board);
        free(episode->trajectory.transitions);
        free(episode->trajectory.tiles);
    }
    worker->searcher->close(worker->beam);
    free(worker->examples);
    free(worker->root);
    free(worker->grid);
    free(worker);
}

static void deal_board(SelfPlayWorker *worker, Episode *episode, SelfPlayTotals *totals)
{
    const Rules *rules = &worker->training->rules;
    worker->engine->start(episode->board, worker->grid, NULL, &worker->rng, NULL);
    const Outcome *outcome = position_outcome(episode->board);
    Search *search = &episode->search;
    *search = (Search){.root = episode->board,
                       .network = &worker->network,
                       .width = GUIDE_WIDTH,
                       .crowding = network_unit(klickety_points_curve(rules)) / 16,
                       .to_beat = ANY_SCORE,
                       .most_nodes = UINT64_MAX,
                       .deadline = worker->limit.deadline,
                       .halt = worker->training->halt,
                       .best = {.score = outcome->score, .left = outcome->left}};
    memset(search->favour, USUAL_FAVOUR, sizeof search->favour);
    for (int i = rng_below(&worker->rng, 3); i > 0; i--)
        search->favour[rng_below(&worker->rng, rules->value[RULE_SYMBOLS])] += 4;
    if (outcome->end == END_NONE)
        worker->searcher->search(worker->beam, search);
    totals->boards++;
    totals->score += (double)search->best.score;
    totals->left += search->best.left;
}

/* Follows the guide for some moves, few more often than many, and may make one at random. */
static void play(SelfPlayWorker *worker, Episode *episode)
{
    const Engine *engine = worker->engine;
    const MoveSequence *guide = &episode->search.best;
    double share = rng_unit(&worker->rng);
    memcpy(worker->root, episode->board, engine->position_size);
    for (int i = 0; i < (int)(share * share * guide->length); i++)
        engine->move(worker->root, (Move){guide->cell[i], NO_CELL});
    if (guide->length > 0 && rng_below(&worker->rng, 2))
        engine->move(worker->root, engine->random_move(worker->root, &worker->rng));
    episode->search.root = worker->root;
    worker->searcher->follow(worker->beam, &episode->search, &episode->trajectory);
}

/* Shuffles the episode's examples in among the others. */
static void add_examples(SelfPlayWorker *worker, const Episode *episode)
{
    const Trajectory *trajectory = &episode->trajectory;
    float target = 0;
    for (int i = trajectory->count - 1; i >= 0; i--) {
        const Transition *transition = &trajectory->transitions[i];
        float td_error = i == trajectory->count - 1 ? 0 : target - transition->estimate;
        target = transition->points + transition->estimate + LAMBDA * td_error;
        Example *last = &worker->examples[worker->example_count++];
        Example *other = &worker->examples[rng_below(&worker->rng, worker->example_count)];
        memmove(last, other, sizeof *other);
        *other = (Example){trajectory->tiles + (size_t)i * worker->searcher->tiles_size,
                           episode->search.favour, target};
    }
}

/* Plays to the end of the round or to the limit. Returns false on a halt. */
static bool play_round(SelfPlayWorker *worker, SelfPlayTotals *totals)
{
    int games = 0;
    worker->example_count = 0;
    do {
        Episode *episode = &worker->episodes[worker->game];
        if (worker->round == 0 || (worker->round + worker->game) % BOARD_ROUNDS == 0)
            deal_board(worker, episode, totals);
        if (training_halted(worker->training))
            return false;
        if (search_clock() >= worker->limit.deadline)
            break;
        play(worker, episode);
        add_examples(worker, episode);
        games++;
        worker->game = (worker->game + 1) % GAMES;
        if (worker->game == 0)
            worker->round = worker->round % BOARD_ROUNDS + 1;
    } while (worker->game > 0 && search_clock() < worker->limit.soft_deadline);
    totals->games += (uint64_t)games;
    /* Rules that leave no move must use up a budget too. */
    totals->moves += (uint64_t)(worker->example_count > games ? worker->example_count : games);
    return true;
}

void self_play_run(SelfPlayWorker *worker, Learner *learner, WorkLimit limit,
                   SelfPlayTotals *totals)
{
    worker->limit = limit;
    for (uint64_t until = totals->moves + limit.moves; totals->moves < until;) {
        learner_export(learner, &worker->network);
        if (!play_round(worker, totals))
            return;
        for (int first = 0; first < worker->example_count; first += BATCH) {
            int size =
                worker->example_count - first < BATCH ? worker->example_count - first : BATCH;
            totals->loss +=
                worker->searcher->learn(learner, worker->grid, &worker->examples[first], size);
        }
        if (search_clock() >= limit.soft_deadline)
            return;
    }
}
