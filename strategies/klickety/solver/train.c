/* Several pupils learn side by side, and their weights are averaged after each short term. That
 * needs no lock, gives the same weights on any number of threads, and cancels much of the noise.
 * While there is still a long way to go it would only slow them down, so they join one by one. */
#include "strategies/klickety/solver/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "strategies/klickety/solver/pupil.h"

enum {
    PUPILS = 8,
    TERM_MOVES = 20000,
    LEAST_TERMS = 100,
    MOVES_PER_NEWCOMER = 400000,
    POINTS = 50
};

#define FIRST_RATE 0.002

typedef struct {
    const Searcher *searcher;
    Training *training;
    Pupil *pupils[PUPILS];
    Learner *learners[PUPILS]; /* between terms, all have the same weights */
    int count;
    Record total, reported;
    double deadline;
} School;

static void admit(School *school)
{
    int number = school->count++;
    school->pupils[number] = pupil_new(school->searcher, school->training, number);
    if (number > 0)
        school->learners[number] =
            memcpy(memory_new(1, sizeof(Learner)), school->learners[0], sizeof(Learner));
}

static int threads_for(const School *school)
{
    return school->training->threads < school->count ? school->training->threads : school->count;
}

/* A term that starts now. A small budget gets short ones, so that it is not overrun. */
static Term term_of(const School *school)
{
    const Training *training = school->training;
    uint64_t moves = (training->moves + LEAST_TERMS - 1) / LEAST_TERMS;
    if (training->moves)
        return (Term){moves < TERM_MOVES ? moves : TERM_MOVES, INFINITY, INFINITY};
    double bell = search_clock() + training->seconds / LEAST_TERMS;
    return (Term){TERM_MOVES, fmin(bell, school->deadline), school->deadline};
}

static void run_term(School *school, double spent)
{
    Record records[PUPILS] = {{0}}, *total = &school->total;
    while (school->count < PUPILS && (school->training->start ||
                                      total->moves >= (uint64_t)school->count * MOVES_PER_NEWCOMER))
        admit(school);
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(school))
    for (int i = 0; i < school->count; i++) {
        school->learners[i]->rate = (float)(FIRST_RATE * (1.02 - spent));
        pupil_study(school->pupils[i], school->learners[i], term_of(school), &records[i]);
    }
    learner_average(school->learners, school->count);
    for (const Record *r = records; r < records + school->count; r++)
        *total =
            (Record){total->moves + r->moves, total->games + r->games, total->boards + r->boards,
                     total->score + r->score, total->left + r->left,   total->loss + r->loss};
}

static bool report(School *school, Error *error)
{
    Training *training = school->training;
    Record now = school->total, then = school->reported;
    double boards = (double)(now.boards - then.boards);
    TrainingPoint point = {now.moves, now.games, (now.score - then.score) / boards,
                           (now.left - then.left) / boards,
                           (now.loss - then.loss) / (double)(now.moves - then.moves)};
    school->reported = now;
    /* Exporting changes a learner, and how often this runs must not show in the weights. */
    Learner *copy = memcpy(memory_new(1, sizeof *copy), school->learners[0], sizeof *copy);
    Network *network = memory_new(1, sizeof *network);
    learner_export(copy, network);
    size_t size;
    uint8_t *file = network_pack(network, &training->rules, &size);
    bool saved = training->save(training, file, size, error);
    free(file);
    free(network);
    free(copy);
    return saved && (now.moves == then.moves || training->point(training, &point, error));
}

static bool run(School *school, Error *error)
{
    Training *training = school->training;
    int points = 1;
    for (double spent = 0; spent < 1 && !training_halted(training);) {
        run_term(school, spent);
        spent = training->spent(training, school->total.moves);
        if (spent < 1 && spent * POINTS >= points) {
            points = (int)(spent * POINTS) + 1;
            if (!report(school, error))
                return false;
        }
    }
    return report(school, error);
}

bool solver_train(const Searcher *searcher, Training *training, Error *error)
{
    uint64_t hash;
    Network *start = NULL;
    if (training->start && !(start = network_load(&training->rules, training->start, &hash, error)))
        return false;
    Rng rng = rng_stream(training->seed, 0, ROLE_TRAINING);
    School school = {
        .searcher = searcher, .training = training, .deadline = search_clock() + training->seconds};
    school.learners[0] = learner_new(start, rules_cells(&training->rules), &rng);
    free(start);
    training->measure = "score_mean";
    bool done = run(&school, error);
    for (int i = 0; i < PUPILS; i++) {
        if (school.pupils[i])
            pupil_free(school.pupils[i]);
        free(school.learners[i]);
    }
    return done;
}
