/* A board gets rounds of searches, and the searches of a round run side by side:
 *   1. narrow ones of growing width, which settle easy boards and measure what width costs;
 *   2. one for each promising pair of symbols to save up;
 *   3. wide ones for the pairs that did best;
 *   4. ones from ever later positions of the best game. */
#include "strategies/klickety/solver/solver.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "engine/memory.h"
#include "strategies/klickety/solver/layer.h"

enum {
    NODE_LANES = 4, /* searches at a time under a budget in nodes, whatever the threads */
    MAX_LANES = 256,
    PAIRS = 8,
};

#define CROWDING 0.12     /* in the network's unit, on average */
#define TRIAL_BUDGET 0.16 /* the share of step 2 */

/* The ranks, by count, of the symbols to favour. */
static const uint8_t pairs[PAIRS][2] = {{0, 1}, {1, 0}, {0, 2}, {2, 0},
                                        {0, 3}, {1, 2}, {0, 4}, {3, 0}};

/* Steps 3 and 4: the share of the cells that are left at the start, and of the remaining budget. */
static const struct {
    double cells, budget;
} stages[] = {{1, 0.45}, {0.85, 0.4}, {0.7, 0.5}, {0.55, 0.65}, {0.4, 0.8}};

typedef struct {
    Search search;
    Solver *solver;
    Position *root;
    int prefix; /* moves of the best game that lead to the root */
    int pair;
} Job;

struct Solver {
    const Searcher *searcher;
    Network *network;
    Beam *beams[MAX_LANES];

    /* The board in hand. */
    Solving *solving;
    Position *start;
    Job *jobs;
    int lanes;
    Line *best;
    int best_pair;
    uint8_t by_count[MAX_SYMBOLS];
    double started;
    double cost; /* nodes for each unit of width, from the start */
    double rate; /* nodes a second in one lane */
    Rng rng;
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
    free(solver->network);
    free(solver);
}

static double nodes_left(const Solver *solver)
{
    const Solving *solving = solver->solving;
    if (solving->nodes)
        return (double)solving->nodes - (double)solving->solution.nodes;
    return (solver->started + solving->seconds - search_clock()) * solver->rate * solver->lanes;
}

static bool goes_on(const Solver *solver)
{
    const Solving *solving = solver->solving;
    return !solving->solution.proven && nodes_left(solver) > 0 && !atomic_load(solving->halt);
}

static void tick(Search *search)
{
    const Solver *solver = ((Job *)search)->solver;
    Solving *solving = solver->solving;
    if (omp_get_thread_num() != 0 || !solving->progress)
        return;
    double spent = solving->nodes
                       ? (double)(solving->solution.nodes + search->nodes) / (double)solving->nodes
                       : (search_clock() - solver->started) / solving->seconds;
    solving->progress(solving, spent, solver->best->length ? solver->best->score : 0);
}

/* The greatest width at which a search from so many cells stays within the memory. It goes by the
 * rules and not by the kernel, which must not show in a result. */
static int widest(const Rules *rules, int cells, size_t memory)
{
    size_t side = 16, fixed = 12 << 20;
    while ((int)side < rules->value[RULE_WIDTH] || (int)side < rules->value[RULE_HEIGHT])
        side *= 2;
    size_t each = (size_t)cells * (STEP_BYTES + LAYER_SLACK * sizeof(Candidate)) +
                  RECENT_LAYERS * (5 * side * side / 8) + (size_t)LAYER_SLACK * SIEVE_BYTES;
    size_t width = memory > fixed ? (memory - fixed) / each : 0;
    size_t most = INT32_MAX / 4 / (size_t)(cells + 1);
    return width < 1 ? 1 : (int)(width < most ? width : most);
}

/* A search from the first position of the best game with at most this share of the cells. */
static Job *add_job(Solver *solver, int index, int pair, double cells, double nodes)
{
    const Solving *solving = solver->solving;
    const Engine *engine = solving->setup.engine;
    Job *job = &solver->jobs[index];
    const Outcome *outcome = position_outcome(job->root);
    int all = position_outcome(solver->start)->left;
    memcpy(job->root, solver->start, engine->position_size);
    for (job->prefix = 0; job->prefix + 1 < solver->best->length && outcome->left > cells * all;)
        engine->play(job->root, (Move){solver->best->cell[job->prefix++], NO_CELL}, NULL, NULL);
    double share = (double)outcome->left / all, width = nodes / (solver->cost * share * share);
    int most = widest(solving->setup.rules, outcome->left, solving->memory / (size_t)solver->lanes);
    job->pair = pair;
    job->search = (Search){
        .root = job->root,
        .network = solver->network,
        .width = width < 1      ? 1
                 : width > most ? most
                                : (int)width,
        .crowding =
            network_unit(solving->setup.rules) * (float)(CROWDING * (0.5 + rng_unit(&solver->rng))),
        .to_beat = solver->best->length ? solver->best->score : INT32_MIN,
        .deadline = solving->nodes ? INFINITY : solver->started + solving->seconds,
        .halt = solving->halt,
        .tick = tick,
    };
    memset(job->search.favour, USUAL_FAVOUR, sizeof job->search.favour);
    job->search.favour[solver->by_count[pairs[pair][1]]] += 3;
    job->search.favour[solver->by_count[pairs[pair][0]]] += 8;
    return job;
}

static void take_result(Solver *solver, const Job *job, const Line *before)
{
    const Line *found = &job->search.best;
    Line *best = solver->best;
    solver->solving->solution.nodes += job->search.nodes;
    solver->solving->solution.proven |= job->search.complete && job->prefix == 0;
    if (found->length == 0 || (best->length > 0 && found->score <= best->score))
        return;
    *best = (Line){found->score, found->left, job->prefix + found->length, {0}};
    memcpy(best->cell, before->cell, (size_t)job->prefix * sizeof *best->cell);
    memcpy(best->cell + job->prefix, found->cell, (size_t)found->length * sizeof *best->cell);
    solver->best_pair = job->pair;
}

static void run_round(Solver *solver, int count)
{
    const Solving *solving = solver->solving;
    int lanes = count < solver->lanes ? count : solver->lanes;
    uint64_t most = solving->nodes ? (uint64_t)nodes_left(solver) / (uint64_t)count : UINT64_MAX;
    double busy = 0, nodes = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : busy, nodes) \
    num_threads(lanes < solving->threads ? lanes : solving->threads)
    for (int i = 0; i < count; i++) {
        Beam **beam = &solver->beams[omp_get_thread_num()];
        Search *search = &solver->jobs[i].search;
        *beam = *beam ? *beam : solver->searcher->open();
        double began = search_clock();
        search->most_nodes = most > 0 ? most : 1;
        solver->searcher->search(*beam, search);
        busy += search_clock() - began;
        nodes += (double)search->nodes;
    }
    solver->rate = (nodes + 1) / (busy + 1e-6);
    Line before = *solver->best;
    for (int i = 0; i < count; i++) {
        take_result(solver, &solver->jobs[i], &before);
    }
    const Search *first = &solver->jobs[0].search;
    if (solver->jobs[0].prefix == 0)
        solver->cost = (double)(first->nodes + 1) / first->width;
}

static void widen(Solver *solver)
{
    double width = 1;
    do {
        add_job(solver, 0, 0, 1, (width + 0.5) * solver->cost);
        run_round(solver, 1);
        width *= 4;
    } while (goes_on(solver) && width * solver->cost * solver->lanes < nodes_left(solver) / 100 &&
             4 * solver->jobs[0].search.width >= width);
}

/* Puts the pairs in order, the best first, and returns how many there are. */
static int try_pairs(Solver *solver, int *order)
{
    int symbols = solver->solving->setup.rules->value[RULE_SYMBOLS], count = 0;
    double nodes = TRIAL_BUDGET * nodes_left(solver) / PAIRS;
    for (int pair = 0; pair < PAIRS; pair++)
        if (pair == 0 || (pairs[pair][0] < symbols && pairs[pair][1] < symbols))
            order[count++] = pair;
    if (nodes < solver->cost)
        return count;
    for (int i = 0; i < count; i++)
        add_job(solver, i, order[i], 1, nodes)->search.to_beat = INT32_MIN;
    run_round(solver, count);
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place > 0 &&
               solver->jobs[order[place - 1]].search.best.score < solver->jobs[i].search.best.score;
             place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    for (int i = 0; i < count; i++)
        order[i] = solver->jobs[order[i]].pair;
    return count;
}

static void search_stages(Solver *solver, const int *order, int pair_count)
{
    for (size_t s = 0; s < COUNT_OF(stages) && goes_on(solver); s++) {
        double nodes = stages[s].budget * nodes_left(solver) / solver->lanes;
        for (int lane = 0; lane < solver->lanes; lane++) {
            int pair = s == 0 ? order[lane % pair_count] : solver->best_pair;
            double cells = s == 0 ? 1 : stages[s].cells + 0.15 * lane / solver->lanes - 0.04;
            add_job(solver, lane, pair, cells, nodes);
        }
        run_round(solver, solver->lanes);
    }
}

static void rank_symbols(Solver *solver)
{
    const Setup *setup = &solver->solving->setup;
    int8_t board[MAX_CELLS];
    int counts[MAX_SYMBOLS] = {0};
    setup->engine->board(solver->start, board);
    for (int i = 0; i < rules_cells(setup->rules); i++)
        if (board[i] != EMPTY)
            counts[board[i]]++;
    for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++) {
        int rank = 0;
        for (int other = 0; other < MAX_SYMBOLS; other++)
            rank += counts[other] + (other < symbol) > counts[symbol];
        solver->by_count[rank] = (uint8_t)symbol;
    }
}

static void search_board(Solver *solver)
{
    int job_count = solver->lanes > PAIRS ? solver->lanes : PAIRS, order[PAIRS];
    solver->jobs = memory_new((size_t)job_count, sizeof(Job));
    for (int i = 0; i < job_count; i++) {
        solver->jobs[i].solver = solver;
        solver->jobs[i].root = memory_new(1, solver->solving->setup.engine->position_size);
    }
    rank_symbols(solver);
    widen(solver);
    while (goes_on(solver)) {
        int pair_count = try_pairs(solver, order);
        search_stages(solver, order, pair_count);
    }
    for (int i = 0; i < job_count; i++)
        free(solver->jobs[i].root);
    free(solver->jobs);
}

void solver_run(Solver *solver, Solving *solving, Line *best)
{
    const Engine *engine = solving->setup.engine;
    Grid *grid = memory_new(1, engine->grid_size);
    engine->prepare(grid, solving->setup.rules, UINT32_MAX);
    solver->start = memory_new(1, engine->position_size);
    solver->searcher->move_to(solver->start, solving->start, grid);
    solver->solving = solving;
    solver->lanes = solving->nodes                 ? NODE_LANES
                    : solving->threads < MAX_LANES ? solving->threads
                                                   : MAX_LANES;
    solver->best = best;
    solver->started = search_clock();
    solver->cost = 1;
    solver->rng = (Rng){0};
    best->length = 0;
    Solution *solution = &solving->solution;
    solution->nodes = 0;
    solution->proven = position_outcome(solver->start)->end != END_NONE;
    if (!solution->proven)
        search_board(solver);
    for (int i = 0; i < best->length; i++) {
        solution->moves[i] = engine->spot(solver->start, best->cell[i]);
        engine->play(solver->start, (Move){best->cell[i], NO_CELL}, NULL, NULL);
    }
    solution->outcome = *position_outcome(solver->start);
    free(solver->start);
    free(grid);
}
