#include "strategies/klickety/solver/pupil.h"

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
    Journal journal;
} Episode;

struct Pupil {
    const Searcher *searcher;
    const Training *training;
    const Engine *engine;
    Grid *grid;
    Position *root;
    Beam *beam;
    Network network;
    Episode episodes[GAMES];
    Lesson *lessons;
    int lesson_count, round, game;
    Term term;
    float endings[ENDINGS];
    Rng rng;
};

/* What an ending is worth beyond its points. A wide beam turns most near misses into a clear, and
 * a clear is what players want even where it earns nothing. */
static void set_endings(float *endings, const Rules *rules)
{
    float unit = network_unit(rules), bonus = (float)rules->value[KLICKETY_CLEAR_BONUS];
    float prize = rules->value[KLICKETY_SCORING] == SCORING_CELLS || bonus > unit ? unit : bonus;
    endings[0] = prize - bonus;
    prize *= 0.7F;
    for (int left = 1; left < ENDINGS; left++)
        endings[left] = prize *= 0.9F;
}

Pupil *pupil_new(const Searcher *searcher, const Training *training, int number)
{
    const Engine *engine = training->kernel->engine;
    size_t cells = (size_t)rules_cells(&training->rules);
    Pupil *pupil = memory_new(1, sizeof *pupil);
    pupil->searcher = searcher;
    pupil->training = training;
    pupil->engine = engine;
    pupil->grid = memory_new(1, engine->grid_size);
    engine->prepare(pupil->grid, &training->rules, UINT32_MAX);
    pupil->root = memory_new(1, engine->position_size);
    pupil->beam = searcher->open();
    pupil->lessons = memory_new(GAMES * cells, sizeof(Lesson));
    pupil->rng = rng_stream(training->seed, (uint64_t)number + 1, ROLE_TRAINING);
    set_endings(pupil->endings, &training->rules);
    for (Episode *episode = pupil->episodes; episode < pupil->episodes + GAMES; episode++) {
        episode->board = memory_new(1, engine->position_size);
        episode->journal = (Journal){pupil->endings, memory_new(cells, sizeof(Visit)),
                                     memory_new(cells, searcher->tiles_size), 0};
    }
    return pupil;
}

void pupil_free(Pupil *pupil)
{
    for (Episode *episode = pupil->episodes; episode < pupil->episodes + GAMES; episode++) {
        free(episode->board);
        free(episode->journal.visits);
        free(episode->journal.tiles);
    }
    pupil->searcher->close(pupil->beam);
    free(pupil->lessons);
    free(pupil->root);
    free(pupil->grid);
    free(pupil);
}

static void deal_board(Pupil *pupil, Episode *episode, Record *record)
{
    const Rules *rules = &pupil->training->rules;
    pupil->engine->start(episode->board, pupil->grid, NULL, &pupil->rng, NULL);
    const Outcome *outcome = position_outcome(episode->board);
    Search *search = &episode->search;
    *search = (Search){.root = episode->board,
                       .network = &pupil->network,
                       .width = GUIDE_WIDTH,
                       .crowding = network_unit(rules) / 16,
                       .to_beat = INT32_MIN,
                       .most_nodes = UINT64_MAX,
                       .deadline = pupil->term.deadline,
                       .halt = pupil->training->halt,
                       .best = {.score = outcome->score, .left = outcome->left}};
    memset(search->favour, USUAL_FAVOUR, sizeof search->favour);
    for (int i = rng_below(&pupil->rng, 3); i > 0; i--)
        search->favour[rng_below(&pupil->rng, rules->value[RULE_SYMBOLS])] += 4;
    if (outcome->end == END_NONE)
        pupil->searcher->search(pupil->beam, search);
    record->boards++;
    record->score += (double)search->best.score;
    record->left += search->best.left;
}

/* Follows the guide for some moves, few more often than many, and may make one at random. */
static void play(Pupil *pupil, Episode *episode)
{
    const Engine *engine = pupil->engine;
    const Line *guide = &episode->search.best;
    double share = rng_unit(&pupil->rng);
    memcpy(pupil->root, episode->board, engine->position_size);
    for (int i = 0; i < (int)(share * share * guide->length); i++)
        engine->play(pupil->root, (Move){guide->cell[i], NO_CELL}, NULL, NULL);
    if (guide->length > 0 && rng_below(&pupil->rng, 2))
        engine->play(pupil->root, engine->random_move(pupil->root, &pupil->rng), NULL, NULL);
    episode->search.root = pupil->root;
    pupil->searcher->follow(pupil->beam, &episode->search, &episode->journal);
}

/* Shuffles the episode's lessons in among the others. */
static void add_lessons(Pupil *pupil, const Episode *episode)
{
    const Journal *journal = &episode->journal;
    float target = 0;
    for (int i = journal->count - 1; i >= 0; i--) {
        const Visit *visit = &journal->visits[i];
        float surprise = i == journal->count - 1 ? 0 : target - visit->estimate;
        target = visit->points + visit->estimate + LAMBDA * surprise;
        Lesson *last = &pupil->lessons[pupil->lesson_count++];
        Lesson *other = &pupil->lessons[rng_below(&pupil->rng, pupil->lesson_count)];
        memmove(last, other, sizeof *other);
        *other = (Lesson){journal->tiles + (size_t)i * pupil->searcher->tiles_size,
                          episode->search.favour, target};
    }
}

/* Plays to the end of the round or of the term. Returns false on a halt. */
static bool play_round(Pupil *pupil, Record *record)
{
    int games = 0;
    pupil->lesson_count = 0;
    do {
        Episode *episode = &pupil->episodes[pupil->game];
        if (pupil->round == 0 || (pupil->round + pupil->game) % BOARD_ROUNDS == 0)
            deal_board(pupil, episode, record);
        if (training_halted(pupil->training))
            return false;
        if (search_clock() >= pupil->term.deadline)
            break;
        play(pupil, episode);
        add_lessons(pupil, episode);
        games++;
        pupil->game = (pupil->game + 1) % GAMES;
        if (pupil->game == 0)
            pupil->round = pupil->round % BOARD_ROUNDS + 1;
    } while (pupil->game > 0 && search_clock() < pupil->term.bell);
    record->games += (uint64_t)games;
    /* Rules that leave no move must use up a budget too. */
    record->moves += (uint64_t)(pupil->lesson_count > games ? pupil->lesson_count : games);
    return true;
}

void pupil_study(Pupil *pupil, Learner *learner, Term term, Record *record)
{
    pupil->term = term;
    for (uint64_t until = record->moves + term.moves; record->moves < until;) {
        learner_export(learner, &pupil->network);
        if (!play_round(pupil, record))
            return;
        for (int first = 0; first < pupil->lesson_count; first += BATCH) {
            int size = pupil->lesson_count - first < BATCH ? pupil->lesson_count - first : BATCH;
            record->loss +=
                pupil->searcher->learn(learner, pupil->grid, &pupil->lessons[first], size);
        }
        if (search_clock() >= term.bell)
            return;
    }
}
