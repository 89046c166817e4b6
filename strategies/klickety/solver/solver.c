/* A board is solved in rounds, and the jobs of a round run side by side:
 *   1. beams of growing width, which settle easy boards and measure what width costs;
 *   2. many beams, each saving up some pair of symbols, since the network is often wrong about
 *      which will work out;
 *   3. local search (refine.h) on ever fewer of the best of their games. */
#include "strategies/klickety/solver/solver.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "engine/memory.h"
#include "strategies/klickety/solver/layer.h"
#include "strategies/klickety/solver/refine.h"
#include "strategies/nn/scalar.h"

enum {
    NODE_LANES = 4, /* searches at a time under a budget in nodes, whatever the threads */
    MAX_LANES = 256,
    LANE_BYTES = 12 << 20, /* what a search takes at any width */
    PAIRS = 16,
    MAX_BEAMS = 256, /* in step 2 */
    ROUNDS = 32,     /* of step 3 */
    SHORT_GAME = 64, /* cells removed: up to here a proof may be in reach, and step 1 gets more */
};

#define OPTIMISM 0.55    /* at most */
#define CROWDING 0.11    /* in the network's unit, on average */
#define BEAMS_SHARE 0.28 /* of the budget, for step 2 */

/* The ranks, by count, of the symbols to favour. */
static const uint8_t pairs[PAIRS][2] = {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {0, 3},
                                        {3, 0}, {2, 1}, {0, 4}, {1, 3}, {3, 1}, {1, 4},
                                        {2, 3}, {4, 0}, {3, 2}, {2, 4}};

typedef struct {
    Refinement refinement; /* a beam from the start uses only its search */
    const Solver *solver;
} SearchJob;

struct Solver {
    const Searcher *searcher;
    Network *network;
    Beam *beams[MAX_LANES];

    /* The board in hand. */
    Solving *solving;
    Position *start;
    int lanes;
    Attempt best;
    SearchJob *jobs;
    Attempt *attempts; /* those still in the running */
    int attempt_count;
    int by_count[MAX_SYMBOLS]; /* the symbols, the commonest first */
    PointsCurve curve;
    int64_t ceiling; /* the score if each symbol went in its best groups, with the best bonus */
    double started;
    double cost; /* nodes for each unit of width, from the start */
    double rate; /* nodes a second in one lane */
    Rng rng;
    atomic_int first_proof; /* the first job of this round that is known to have one */
    const Search *failed;   /* NULL, or one that ran out of memory */
};

double search_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Solver *solver_new(const Searcher *searcher, Network *network)
{
    Solver *solver = memory_new(1, sizeof *solver);
    solver->searcher = searcher;
    solver->network = network;
    return solver;
}

void solver_free(Solver *solver)
{
    for (int lane = 0; lane < MAX_LANES; lane++)
        if (solver->beams[lane])
            solver->searcher->close(solver->beams[lane]);
    free(solver->jobs);
    free(solver->attempts);
    free(solver->network);
    free(solver);
}

/* In nodes or in seconds, as it was given. */
static double budget_left(const Solver *solver)
{
    const Solving *solving = solver->solving;
    if (solving->nodes)
        return (double)solving->nodes - (double)solving->solution.nodes;
    return solver->started + solving->seconds - search_clock();
}

static double nodes_left(const Solver *solver)
{
    return budget_left(solver) * (solver->solving->nodes ? 1 : solver->rate * solver->lanes);
}

static bool goes_on(const Solver *solver)
{
    const Solving *solving = solver->solving;
    return !solver->failed && !solving->solution.proven && nodes_left(solver) > 0 &&
           !atomic_load(solving->halt);
}

static bool proves(const Solver *solver, const Search *search)
{
    return search->complete || (search->best.length > 0 && search->best.score == solver->ceiling);
}

/* Stops a search that a proof has made needless, and reports progress. Under a budget in nodes the
 * jobs before the proof go on, since on one thread they would have ended before it. */
static void tick(Search *search)
{
    _Static_assert(offsetof(SearchJob, refinement.search) == 0, "the cast below");
    const SearchJob *job = (SearchJob *)search;
    const Solver *solver = job->solver;
    Solving *solving = solver->solving;
    int first_proof = atomic_load_explicit(&solver->first_proof, memory_order_relaxed);
    if (first_proof < (solving->nodes ? job - solver->jobs : INT_MAX))
        search->most_nodes = 0;
    if (omp_get_thread_num() != 0 || !solving->progress)
        return;
    double rest = solving->nodes
                      ? (budget_left(solver) - (double)search->nodes) / (double)solving->nodes
                      : budget_left(solver) / solving->seconds;
    solving->progress(solving, 1 - rest, solver->best.line.score);
}

/* The greatest width at which a search stays within its lane's memory. It goes by the rules and not
 * by the kernel, which must not show in a result. */
static int widest(const Solver *solver)
{
    const int *rule = solver->solving->setup.rules->value;
    size_t cells = (size_t)position_outcome(solver->start)->left, side = 16;
    while ((int)side < rule[RULE_WIDTH] || (int)side < rule[RULE_HEIGHT])
        side *= 2;
    size_t tiles = 5 * side * side / 8, track = cells * tiles / (size_t)rule[KLICKETY_MIN_GROUP];
    size_t each = cells * (STEP_BYTES + LAYER_SLACK * sizeof(BeamEntry)) + RECENT_LAYERS * tiles +
                  (size_t)LAYER_SLACK * TRIM_BYTES;
    size_t memory = solver->solving->memory / (size_t)solver->lanes;
    size_t width = memory > LANE_BYTES + track ? (memory - LANE_BYTES - track) / each : 0;
    size_t most = INT32_MAX / 4 / (cells + 1);
    return width < 1 ? 1 : (int)(width < most ? width : most);
}

/* Makes room for so many jobs and attempts, in place of any that there are. */
static void make_jobs(Solver *solver, int count)
{
    free(solver->jobs);
    free(solver->attempts);
    solver->jobs = memory_new((size_t)count, sizeof(SearchJob));
    solver->attempts = memory_new((size_t)count, sizeof(Attempt));
}

static Refinement *new_job(Solver *solver, int index)
{
    const Solving *solving = solver->solving;
    Refinement *refinement = &solver->jobs[index].refinement;
    solver->jobs[index].solver = solver;
    refinement->search = (Search){
        .root = solver->start,
        .network = solver->network,
        .to_beat = ANY_SCORE,
        .deadline = solving->nodes ? INFINITY : solver->started + solving->seconds,
        .halt = solving->halt,
        .tick = tick,
    };
    return refinement;
}

/* A beam from the start, which saves up the symbols of `pairs[index]`. */
static Search *add_beam(Solver *solver, int index, double nodes)
{
    const Rules *rules = solver->solving->setup.rules;
    int symbols = rules_value_at(rules, RULE_SYMBOLS, position_outcome(solver->start)->stages);
    Search *search = &new_job(solver, index)->search;
    search->width = (int)fmax(1, fmin(nodes / solver->cost, widest(solver)));
    search->prunes_forward = search->width >= PRUNING_WIDTH;
    search->crowding =
        network_unit(solver->curve) * (float)(CROWDING * (0.5 + rng_unit(&solver->rng)));
    /* Optimism raises scores but makes a clear less likely. A wide search can afford more. */
    double optimism = solver->curve.linear ? 0 : OPTIMISM * search->width / (search->width + 150);
    search->optimism = (float)(optimism * (0.25 + 0.75 * rng_unit(&solver->rng)));
    memset(search->favour, USUAL_FAVOUR, sizeof search->favour);
    search->favour[solver->by_count[pairs[index % PAIRS][1] % symbols]] += 3;
    search->favour[solver->by_count[pairs[index % PAIRS][0] % symbols]] += 8;
    return search;
}

static void take_attempt(Attempt *attempt, const Search *search)
{
    attempt->line = search->best;
    memcpy(attempt->favour, search->favour, sizeof attempt->favour);
}

static void take_result(Solver *solver, const Search *search)
{
    Solution *solution = &solver->solving->solution;
    const MoveSequence *best = &solver->best.line;
    if (search->failed) {
        solver->failed = search;
        return;
    }
    solution->nodes += search->nodes;
    if (search->best.length > 0 && (best->length == 0 || search->best.score > best->score))
        take_attempt(&solver->best, search);
    solution->proven = proves(solver, search);
}

static int threads_for(const Solver *solver, int jobs)
{
    int most = solver->lanes < solver->solving->threads ? solver->lanes : solver->solving->threads;
    return jobs < most ? jobs : most;
}

/* Runs the first `count` jobs, as beams or as local searches. */
static void run_round(Solver *solver, int count, bool refining)
{
    const Solving *solving = solver->solving;
    uint64_t most = solving->nodes ? (uint64_t)nodes_left(solver) / (uint64_t)count : UINT64_MAX;
    double busy = 0, nodes = 0;
    solver->first_proof = INT_MAX;
#pragma omp parallel for schedule(dynamic) reduction(+ : busy, nodes) \
    num_threads(threads_for(solver, count))
    for (int i = 0; i < count; i++) {
        Beam **beam = &solver->beams[omp_get_thread_num()];
        Refinement *refinement = &solver->jobs[i].refinement;
        Search *search = &refinement->search;
        *beam = *beam ? *beam : solver->searcher->open(&search->error);
        search->failed = !*beam;
        if (search->failed)
            continue;
        double began = search_clock();
        search->most_nodes = most > 0 ? most : 1;
        if (refining)
            refine(refinement, *beam);
        else
            solver->searcher->search(*beam, search);
        busy += search_clock() - began;
        nodes += (double)search->nodes;
        /* If two proofs race and the later job's stays, fewer searches stop: no result changes. */
        if (proves(solver, search) && i < solver->first_proof)
            solver->first_proof = i;
    }
    solver->rate = (nodes + 1) / (busy + 1e-6);
    for (int i = 0; i < count && !solving->solution.proven; i++)
        take_result(solver, &solver->jobs[i].refinement.search);
}

static void widen(Solver *solver)
{
    double width = 1, share;
    Search *search;
    make_jobs(solver, 1);
    do {
        search = add_beam(solver, 0, (width + 0.5) * solver->cost);
        if (solver->best.line.length > 0)
            search->to_beat = solver->best.line.score;
        run_round(solver, 1, false);
        solver->cost = (double)(search->nodes + 1) / search->width;
        width *= 4;
        int removed = position_outcome(solver->start)->left - solver->best.line.left;
        share = removed <= SHORT_GAME ? 0.7 : 0.01;
    } while (goes_on(solver) && 4 * search->width >= width &&
             width * solver->cost * solver->lanes < share * nodes_left(solver));
}

/* Under a budget in seconds, no lane stands idle. */
static int fill_lanes(const Solver *solver, int jobs)
{
    int lanes = solver->lanes;
    return solver->solving->nodes ? jobs : (jobs + lanes - 1) / lanes * lanes;
}

/* More budget buys more beams and wider ones alike. */
static void start_attempts(Solver *solver)
{
    double nodes = BEAMS_SHARE * nodes_left(solver), widths = nodes / solver->cost;
    int count = fill_lanes(solver, (int)fmin(sqrt(fmax(0, widths) / 10) + 1, MAX_BEAMS));
    make_jobs(solver, count + solver->lanes);
    solver->attempts[0] = solver->best;
    solver->attempt_count = 1;
    if (widths < 2)
        return;
    for (int i = 0; i < count; i++)
        add_beam(solver, i, nodes / count);
    run_round(solver, count, false);
    for (int i = 0; i < count && !solver->failed; i++) {
        const Search *search = &solver->jobs[i].refinement.search;
        if (search->best.length > 0)
            take_attempt(&solver->attempts[solver->attempt_count++], search);
    }
}

/* A game's score, plus the bonus times the chance that local search still clears the grid: that is
 * higher with fewer cells left, and with a larger share of the budget to come. */
static double expected_score(const Solver *solver, const MoveSequence *line, double to_come)
{
    int bonus = klickety_clear_prize(solver->solving->setup.rules);
    return (double)line->score + (line->left ? bonus * to_come * 8 / (8 + line->left) : 0);
}

/* Drops the least promising until only so many are left. */
static void keep_attempts(Solver *solver, int count, double to_come)
{
    Attempt *attempts = solver->attempts;
    while (solver->attempt_count > count) {
        int worst = 0;
        for (int i = 1; i < solver->attempt_count; i++)
            if (expected_score(solver, &attempts[i].line, to_come) <
                expected_score(solver, &attempts[worst].line, to_come))
                worst = i;
        if (worst != --solver->attempt_count)
            attempts[worst] = attempts[solver->attempt_count];
    }
}

/* Where lanes would stand idle, an attempt gets several, and goes on from the best of them. */
static void refine_attempts(Solver *solver, double nodes, double heat)
{
    int attempts = solver->attempt_count;
    double worth_a_lane = 40 * solver->cost; /* a few steps */
    int count = fill_lanes(solver, (int)fmax(attempts, fmin(solver->lanes, nodes / worth_a_lane)));
    for (int i = 0; i < count; i++) {
        Refinement *refinement = new_job(solver, i);
        refinement->attempt = solver->attempts[i % attempts];
        refinement->rng = rng_stream(rng_next(&solver->rng), 0, 0);
        refinement->enough_nodes = nodes / count;
        refinement->heat = heat;
        refinement->searcher = solver->searcher;
        refinement->setup = &solver->solving->setup;
        refinement->start = solver->start;
        refinement->ceiling = solver->ceiling;
        refinement->cost = solver->cost;
        refinement->most_width = widest(solver);
    }
    run_round(solver, count, true);
    for (int i = 0; i < count; i++) {
        const Refinement *refined = &solver->jobs[i].refinement;
        Attempt *attempt = &solver->attempts[i % attempts];
        if (i < attempts ||
            attempt_objective(refined, &refined->attempt) > attempt_objective(refined, attempt))
            *attempt = refined->attempt;
    }
}

/* The field shrinks by the same factor in each round, to one attempt for the last third. The search
 * cools meanwhile, and its last tenth goes to the best game of all. Heat pays only where there is
 * time for many steps. */
static void narrow_down(Solver *solver)
{
    float log_field = portable_log((float)solver->attempt_count);
    double budget = budget_left(solver), widths = nodes_left(solver) / solver->cost;
    while (goes_on(solver)) {
        double to_come = budget_left(solver) / budget, warmth = fmax(0, (to_come - 0.1) / 0.9);
        float field = portable_exp(log_field * (float)fmax(0, (to_come - 0.35) / 0.65));
        keep_attempts(solver, (int)(field + 0.5F), to_come);
        if (warmth == 0)
            solver->attempts[0] = solver->best;
        refine_attempts(solver, nodes_left(solver) / fmax(1, ROUNDS * to_come),
                        warmth * widths / (widths + 500));
    }
}

/* Ranks the symbols, and finds the ceiling. */
static void count_symbols(Solver *solver)
{
    const Setup *setup = &solver->solving->setup;
    int8_t board[MAX_CELLS];
    int counts[MAX_SYMBOLS] = {0};
    setup->engine->board(solver->start, board);
    for (int i = 0; i < rules_cells(setup->rules); i++)
        if (board[i] != EMPTY)
            counts[board[i]]++;
    int *points = memory_new(2, (MAX_CELLS + 1) * sizeof *points), *most = points + MAX_CELLS + 1;
    klickety_tabulate_points(setup->rules, points, most);
    int64_t best_bonus = INT64_MIN;
    for (int left = 0; left < position_outcome(solver->start)->left; left++) {
        int64_t bonus = klickety_end_bonus(setup->rules, left);
        best_bonus = bonus > best_bonus ? bonus : best_bonus;
    }
    solver->ceiling = position_outcome(solver->start)->score + best_bonus;
    for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++) {
        int rank = 0;
        for (int other = 0; other < MAX_SYMBOLS; other++)
            rank += counts[other] + (other < symbol) > counts[symbol];
        solver->by_count[rank] = symbol;
        solver->ceiling += most[counts[symbol]];
    }
    free(points);
}

static bool search_board(Solver *solver, Error *error)
{
    count_symbols(solver);
    widen(solver);
    if (goes_on(solver)) {
        start_attempts(solver);
        narrow_down(solver);
    }
    if (solver->failed)
        error_format(error, "%s, in a beam of width %d", solver->failed->error.text,
                     solver->failed->width);
    return !solver->failed;
}

static int lanes_for(const Solving *solving)
{
    size_t lanes = solving->nodes ? NODE_LANES : (size_t)solving->threads;
    size_t most = solving->memory / 2 / LANE_BYTES; /* so that half is left for width */
    most = most < MAX_LANES ? most : MAX_LANES;
    return (int)(lanes < most ? lanes : most > 0 ? most : 1);
}

bool solver_run(Solver *solver, Solving *solving, MoveSequence *best, Error *error)
{
    const Engine *engine = solving->setup.engine;
    Grid *grid = memory_new(1, engine->grid_size);
    engine->prepare(grid, solving->setup.rules, UINT32_MAX);
    solver->start = memory_new(1, engine->position_size);
    solver->searcher->move_to(solver->start, solving->start, grid);
    solver->solving = solving;
    solver->curve = klickety_points_curve(solving->setup.rules);
    solver->lanes = lanes_for(solving);
    solver->started = search_clock();
    solver->cost = 1;
    solver->failed = NULL;
    solver->rng = (Rng){0};
    solver->best.line = (MoveSequence){0};
    Solution *solution = &solving->solution;
    solution->nodes = 0;
    solution->proven = position_outcome(solver->start)->end != END_NONE;
    bool searched = solution->proven || search_board(solver, error);
    *best = solver->best.line;
    for (int i = 0; i < best->length; i++) {
        solution->moves[i] = engine->spot(solver->start, best->cell[i]);
        engine->move(solver->start, (Move){best->cell[i], NO_CELL});
    }
    solution->outcome = *position_outcome(solver->start);
    free(solver->start);
    free(grid);
    return searched;
}
