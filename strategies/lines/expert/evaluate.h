/* Values single moves, and finds the safest without looking at what chance may bring. */
#pragma once

#include "strategies/lines/expert/features.h"
#include "strategies/lines/expert/heuristic.h"
#include "strategies/lines/expert/rank.h"

struct Evaluator {
    const ExpertModel *model;
    WindowCounts counts;
    Heuristic heuristic;
    Ranking ranking;
    Position after;
    Afterstate afterstate;
    Regions regions;
    WindowStatuses statuses;
    Features features;
    Activations activations;
};

static Evaluator *evaluator_open(const Grid *grid, const ExpertModel *model)
{
    Evaluator *evaluator = memory_new(1, sizeof *evaluator);
    evaluator->model = model;
    counts_open(&evaluator->counts, &grid->rules);
    ranking_open(&evaluator->ranking, &evaluator->counts.layout);
    heuristic_prepare(&evaluator->heuristic, &grid->rules, model->narrow);
    return evaluator;
}

static void evaluator_close(Evaluator *evaluator)
{
    counts_close(&evaluator->counts);
    free(evaluator);
}

NEVER_INLINE bool evaluator_move(Position *position, Move move)
{
    return position_move(position, move, NULL);
}

/* Places the previewed spawns, whose cells must be empty and differ: so nothing is drawn. */
NEVER_INLINE void evaluator_place_preview(Position *position)
{
    Rng unused = {0};
    position_spawn_round(position, 0, &unused, NULL);
}

static inline void afterstate_add_pending(Afterstate *afterstate, int symbol)
{
    int8_t *count = &afterstate->pending_of.of[symbol];
    *count = (int8_t)at_most(*count + 1, MOST_COUNTED);
    afterstate->pending++;
}

/* Plays the move and the previewed spawns in `after`. False when that surely ends the game. */
static inline bool afterstate_make(Afterstate *afterstate, Position *after,
                                   const Position *position, Move move)
{
    const Grid *grid = position->grid;
    position_copy(after, position);
    for (int i = 0; i < position->previewed; i++)
        after->next_cell[i] = position->next_cell[i];
    bool again = evaluator_move(after, move);
    bool cleared = after->outcome.left < position->outcome.left;
    /* Lines in prospect are valued with the move that they earn. Where they earn none, a clear must
     * count as if it did, or it would always be put off. */
    *afterstate = (Afterstate){after, .again = grid->extra_move ? again : cleared};
    if (!again && position_round_is_fatal(after, after->spawn))
        return false;
    after->previewed = 0;
    for (int i = 0; i < position->previewed; i++) {
        Cell cell = after->next_cell[i];
        if (cell != NO_CELL && position_symbol(after, cell) == EMPTY) {
            after->next_symbol[after->previewed] = position->next_symbol[i];
            after->next_cell[after->previewed++] = (int16_t)cell;
        } else if (cell == NO_CELL || grid->preview_taken != TAKEN_SKIP) {
            afterstate_add_pending(afterstate, position->next_symbol[i]);
        }
    }
    if (after->previewed)
        evaluator_place_preview(after);
    return after->outcome.left <= (again ? grid->cells - 1 : grid->most_occupied);
}

/* Lists the windows that the risk depends on; see counts_list. */
NEVER_INLINE bool evaluator_list(WindowCounts *counts, QuietMove move, bool for_network,
                                 bool free_movement)
{
    int8_t least = counts->line > 3 ? 2 : 1;
    if (for_network)
        return counts_list(counts, move, least, CELL_COLUMNS_START, LISTED_COLUMNS, false);
    if (free_movement)
        return counts_list(counts, move, least, LISTED_OWN, LISTED_FIRST, false);
    return counts_list(counts, move, least, CELL_COLUMNS_START, CELL_COLUMNS_END, false);
}

/* Sets the afterstate, its list of windows and its regions. False when the move is fatal. */
static bool evaluator_prepare(Evaluator *evaluator, const Position *position, Move move,
                              bool for_network)
{
    if (!afterstate_make(&evaluator->afterstate, &evaluator->after, position, move))
        return false;
    counts_update(&evaluator->counts, &evaluator->after);
    evaluator_list(&evaluator->counts, NO_QUIET_MOVE, for_network, position->grid->free_movement);
    regions_find(&evaluator->regions, &evaluator->after);
    return true;
}

static bool evaluator_features(Evaluator *evaluator, const Position *position, Move move,
                               Features *features)
{
    if (!evaluator_prepare(evaluator, position, move, true))
        return false;
    features_extract(features, &evaluator->counts, &evaluator->regions, &evaluator->statuses,
                     &evaluator->afterstate);
    return true;
}

/* How many lines are in prospect, with most weight on the nearest. */
static inline float heuristic_lines(const Heuristic *heuristic, const WindowCounts *counts,
                                    const WindowStatuses *statuses, const Afterstate *afterstate)
{
    const Listed *listed = &counts->listed;
    const int8_t *owner = listed->column[LISTED_OWNER];
    VECTOR_ALIGNED int16_t effort[WINDOW_ROOM], keys[WINDOW_ROOM];
    for (int at = 0; at < listed->count; at += BYTES) {
        Bytes pending = {0};
        if (afterstate->pending)
            pending = bytes_look_up(&afterstate->pending_of, sizeof afterstate->pending_of,
                                    bytes_load(&owner[at]));
        UNROLLED (half, 2) {
            int i = at + half * SHORTS;
            Shorts missing = features_lanes(statuses->missing, i);
            Shorts unserved = features_lanes(statuses->unserved, i);
            Shorts lacking = missing - features_lanes(statuses->supply, i) - unserved -
                             shorts_of_half(pending, half);
            Shorts sum =
                MOVE_EFFORT * missing + heuristic->blocker * features_lanes(statuses->blockers, i) +
                heuristic->stuck * features_lanes(statuses->stuck, i) +
                heuristic->unserved * unserved + heuristic->lacking * (lacking & (lacking > 0));
            *(Shorts *)&effort[i] = sum = listed_pad(listed, i, sum, NO_WINDOW);
            *(Shorts *)&keys[i] = listed_keys(listed, i, sum);
        }
    }
    float all = 0, bests = 0, top = 0;
    for (size_t at = 0; at < (size_t)listed->count; at += 8)
        UNROLLED (i, 8)
            all += heuristic->chance[(effort + at)[i]];
    UShorts name = {0};
    for (int symbol = listed->count ? counts->symbols : 0; symbol > 0;
         symbol--, name += KEY_VALUES) {
        float best = heuristic->chance[listed_least(keys, (size_t)listed->count, NO_WINDOW, name)];
        bests += best;
        top = top > best ? top : best;
    }
    return 5 * bests + 1.5F * top + heuristic->every_window * all +
           heuristic->free_move * (float)afterstate->again;
}

static float heuristic_risk(const Evaluator *evaluator)
{
    const Heuristic *heuristic = &evaluator->heuristic;
    const WindowCounts *counts = &evaluator->counts;
    const Regions *regions = &evaluator->regions;
    const Afterstate *afterstate = &evaluator->afterstate;
    const Grid *grid = afterstate->position->grid;
    float cut_off = 0;
    if (!grid->free_movement)
        cut_off = 0.03F * (float)blocks_walls(afterstate->position) +
                  0.15F * (float)set_count(&regions->pockets) +
                  0.08F * (float)set_count(&regions->enclosed);
    float load =
        (float)(afterstate->position->outcome.left + afterstate->pending) +
        heuristic->path_weight * cut_off -
        (float)grid->line * heuristic_lines(heuristic, counts, &evaluator->statuses, afterstate);
    return 1.5F * load / (float)grid->cells - 3; /* about the network's scale */
}

ALWAYS_INLINE void evaluator_find_statuses(Evaluator *evaluator, int line)
{
    const Position *position = evaluator->afterstate.position;
    for (int at = 0; at < evaluator->counts.listed.count; at += BYTES) {
        WindowBatch batch;
        batch_open(&batch, &evaluator->counts, position, line, at);
        if (position->grid->free_movement) {
            batch_find_statuses(&batch, &evaluator->regions, false, &evaluator->statuses);
        } else {
            batch_find_cells(&batch);
            batch_find_statuses(&batch, &evaluator->regions, true, &evaluator->statuses);
        }
    }
}

/* The risk of the afterstate, whose list of windows and regions are set. */
static float evaluator_value(Evaluator *evaluator)
{
    const ExpertModel *model = evaluator->model;
    float share = model->heuristic_share, risk = 0;
    if (share < 1) {
        features_extract(&evaluator->features, &evaluator->counts, &evaluator->regions,
                         &evaluator->statuses, &evaluator->afterstate);
        risk += (1 - share) * net_risk(&model->net, &evaluator->features, &evaluator->activations);
    } else if (is_usual_line(evaluator->counts.line)) {
        evaluator_find_statuses(evaluator, USUAL_LINE);
    } else {
        evaluator_find_statuses(evaluator, evaluator->counts.line);
    }
    if (share > 0)
        risk += share * heuristic_risk(evaluator);
    return risk;
}

static inline float evaluator_risk(Evaluator *evaluator, const Position *position, Move move)
{
    const float certain_death = 1000;
    return evaluator_prepare(evaluator, position, move, evaluator->model->heuristic_share < 1)
               ? evaluator_value(evaluator)
               : certain_death;
}

/* Most moves are quiet: nothing clears, and the game goes on. What such a move leaves is the
 * position that was ranked, with one symbol moved. This sets the afterstate to that position, and
 * returns false if no move can be quiet. */
static inline bool evaluator_start_quiet(Evaluator *evaluator, const Position *position)
{
    const Position *ranked = &evaluator->ranking.with_preview;
    evaluator->afterstate = (Afterstate){.position = ranked};
    int placed = ranked->outcome.left - position->outcome.left;
    for (int i = 0; i < position->previewed; i++)
        if (position->next_cell[i] == NO_CELL)
            afterstate_add_pending(&evaluator->afterstate, position->next_symbol[i]);
    return placed + evaluator->afterstate.pending == position->previewed &&
           !evaluator->ranking.holds_line &&
           ranked->outcome.left <= position->grid->most_occupied &&
           !position_round_is_fatal(position, position->spawn);
}

/* Values a choice, unless its move is not quiet. */
static inline bool evaluator_rate_quiet(Evaluator *evaluator, Choice *choice)
{
    Ranking *ranking = &evaluator->ranking;
    Position *position = &ranking->with_preview;
    const Grid *grid = position->grid;
    Move move = choice->move;
    QuietMove quiet = {move, position_symbol(position, move.from),
                       position_symbol(position, move.to)};
    bool displaces = quiet.replaced != EMPTY;
    if ((displaces && grid->preview_taken != TAKEN_RANDOM) ||
        evaluator_list(&evaluator->counts, quiet, evaluator->model->heuristic_share < 1,
                       grid->free_movement))
        return false;
    Afterstate undisturbed = evaluator->afterstate;
    if (displaces)
        afterstate_add_pending(&evaluator->afterstate, position_take(position, move.to));
    /* Without paths, the heuristic sees of the position only how many there are of each symbol. */
    bool moves = displaces || !grid->free_movement || evaluator->model->heuristic_share < 1;
    if (moves)
        position_put(position, move.to, position_take(position, move.from));
    regions_follow(&evaluator->regions, &ranking->regions, &evaluator->counts.layout, position,
                   quiet);
    choice->risk = evaluator_value(evaluator);
    if (moves)
        position_put(position, move.from, position_take(position, move.to));
    if (displaces) {
        position_put(position, move.to, quiet.replaced);
        evaluator->afterstate = undisturbed;
    }
    return true;
}

static int evaluator_rate_moves(Evaluator *evaluator, const Position *position, Pruning pruning,
                                const Perception *perception, Choices *choices, ScoreTerms *terms)
{
    rank_moves(&evaluator->ranking, &evaluator->counts, position, evaluator->model, pruning,
               perception, choices);
    Choice *choice = choices->choice, *others[MOST_CHOICES];
    int count = choices->count, other_count = 0, best = 0;
    for (int i = 0; terms && i < count; i++)
        ranking_terms(&evaluator->ranking, &evaluator->counts, choice[i].move, &terms[i]);
    if (count == 1 && perception && perception->takes_only_choice)
        return 0;
    bool may_be_quiet = evaluator_start_quiet(evaluator, position);
    for (int i = 0; i < count; i++)
        if (!may_be_quiet || !evaluator_rate_quiet(evaluator, &choice[i]))
            others[other_count++] = &choice[i];
    for (int i = 0; i < other_count; i++)
        others[i]->risk = evaluator_risk(evaluator, position, others[i]->move);
    for (int i = 1; i < count; i++)
        best = choice[i].risk < choice[best].risk ? i : best;
    return best;
}
