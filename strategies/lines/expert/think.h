/* Values single moves, and finds the safest without looking at what chance may bring. */
#pragma once

#include "strategies/lines/expert/rank.h"
#include "strategies/lines/expert/thumb.h"

struct Mind {
    const Brain *brain;
    Census census;
    Thumb thumb;
    Ranking ranking;
    Scene scene;
    Regions regions;
    Features features;
    Activity activity;
};

static Mind *mind_open(const Grid *grid, const Brain *brain)
{
    Mind *mind = memory_new(1, sizeof *mind);
    mind->brain = brain;
    census_open(&mind->census, &grid->rules);
    thumb_prepare(&mind->thumb, grid);
    return mind;
}

static void mind_close(Mind *mind)
{
    census_close(&mind->census);
    free(mind);
}

static __attribute__((noinline)) bool mind_move(Position *position, Move move)
{
    return position_move(position, move, NULL);
}

/* Lands the previewed spawns, whose cells must be empty and differ: so nothing is drawn. */
static __attribute__((noinline)) void mind_land(Position *position)
{
    Rng unused = {0};
    position_spawn_round(position, 0, &unused, NULL);
}

static inline void mind_imagine(Scene *scene, const Position *position, Move move)
{
    Position *after = &scene->position;
    *after = *position;
    scene->again = mind_move(after, move);
    memset(scene->pending_of, 0, sizeof scene->pending_of);
    after->previewed = 0;
    for (int i = 0; i < position->previewed; i++) {
        Cell cell = position->next_cell[i];
        if (cell == NO_CELL || position_symbol(after, cell) != EMPTY) {
            scene->pending_of[position->next_symbol[i]]++;
            continue;
        }
        after->next_symbol[after->previewed] = position->next_symbol[i];
        after->next_cell[after->previewed++] = (int16_t)cell;
    }
    scene->pending = position->previewed - after->previewed;
    if (after->previewed)
        mind_land(after);
}

/* Sets the scene, its census and its regions. False when the grid is full. */
static bool mind_look(Mind *mind, const Position *position, Move move)
{
    const Position *after = &mind->scene.position;
    mind_imagine(&mind->scene, position, move);
    if (after->outcome.left == position->grid->cells)
        return false;
    census_follow(&mind->census, after);
    census_owners(&mind->census, (int8_t)(position->grid->line > 3 ? 2 : 1));
    regions_find(&mind->regions, after);
    return true;
}

static bool mind_survey(Mind *mind, const Position *position, Move move, Features *features)
{
    if (!mind_look(mind, position, move))
        return false;
    survey_features(features, &mind->census, &mind->regions, &mind->scene);
    return true;
}

static inline float mind_risk(Mind *mind, const Position *position, Move move)
{
    const float certain_death = 1000;
    if (!mind->brain->trained)
        return mind_look(mind, position, move)
                   ? thumb_risk(&mind->thumb, &mind->census, &mind->regions, &mind->scene)
                   : certain_death;
    return mind_survey(mind, position, move, &mind->features)
               ? net_risk(&mind->brain->net, &mind->features, &mind->activity)
               : certain_death;
}

static int mind_weigh(Mind *mind, const Position *position, Breadth breadth, Rng *noise,
                      Choices *choices, Reasons *reasons)
{
    rank_moves(&mind->ranking, &mind->census, position, mind->brain->net.merit, breadth, noise,
               choices);
    Choice *choice = choices->choice;
    for (int i = 0; reasons && i < choices->count; i++)
        merit_explain(&mind->ranking, &mind->census, choice[i].move, &reasons[i]);
    int best = 0;
    for (int i = 0; i < choices->count; i++) {
        choice[i].risk = mind_risk(mind, position, choice[i].move);
        best = choice[i].risk < choice[best].risk ? i : best;
    }
    return best;
}
