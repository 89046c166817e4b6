/* A move's score, a first guess at its value, is a sum of learnt weights: one part for the cell
 * that it leaves and one for the cell that it takes, so that all moves are ranked for little more
 * than the cost of one. Stored weights depend on every feature here. */
#pragma once

#include "strategies/lines/expert/kernel.h"
#include "strategies/lines/expert/regions.h"

/* A symbol that can move. */
typedef struct {
    Cell cell;
    float leave; /* its part of a move's score */
    float bound; /* about the most that a move from it can have */
} Mover;

typedef struct {
    Position with_preview; /* the position with the previewed spawns in place */
    Regions regions;
    int8_t previewed[BITS];
    uint8_t pocket[BITS];             /* each cell's place in the policy's table of pockets */
    int mover[MAX_SYMBOLS];           /* each symbol's weight in its table of movers */
    int window_weights[MOST_WINDOWS]; /* where each listed window's weights start */
    /* A cell's score for any symbol, and what each symbol adds to that. */
    VECTOR_ALIGNED float base[BITS], extra[MAX_SYMBOLS][BITS];
    float arrive[MAX_SYMBOLS][BITS]; /* their sum on the empty cells, else -INFINITY */
    Mover movers[BITS];
} Ranking;

static inline void ranking_place_preview(Ranking *ranking, const Position *position)
{
    ranking->with_preview = *position;
    memset(ranking->previewed, 0, sizeof ranking->previewed);
    int room = position->grid->cells - position->outcome.left;
    for (int i = 0; i < at_most(position->previewed, room - 1); i++) {
        Cell cell = position->next_cell[i];
        if (cell != NO_CELL && position_symbol(position, cell) == EMPTY) {
            position_put(&ranking->with_preview, cell, position->next_symbol[i]);
            ranking->previewed[cell] = 1;
        }
    }
}

/* Where the two weights of a cell of a window are: for any symbol, and more for the owner. */
static inline int ranking_slot(const Ranking *ranking, const WindowCounts *counts, int window,
                               Cell cell)
{
    int symbol = counts->symbol[cell];
    int holds = (symbol != EMPTY) *
                (HOLDS_OWN + (symbol != counts->owner[window]) + 2 * ranking->previewed[cell]);
    return ranking->window_weights[window] + 2 * holds;
}

static inline void ranking_windows(Ranking *ranking, const WindowCounts *counts,
                                   const Position *position, const float *policy)
{
    int line = position->grid->line, nearest[MAX_SYMBOLS];
    uint8_t effort[MOST_WINDOWS], owner_of[MOST_WINDOWS];
    for (int symbol = 0; symbol < counts->symbols; symbol++)
        nearest[symbol] = UINT8_MAX;
    for (int i = 0; i < counts->listed_count; i++) {
        int window = counts->listed[i];
        WindowStatus p = window_status(&ranking->regions, counts, &ranking->with_preview, window);
        int awaited =
            window_count_outside(&counts->cells_of_window[window],
                                 &ranking->with_preview.of[p.owner], &position->of[p.owner]);
        int type = add_digit(0, TYPE_MISSING, p.missing);
        type = add_digit(type, TYPE_BLOCKERS, p.blockers);
        type = add_digit(type, TYPE_TROUBLES, p.unserved + p.stuck);
        type = add_digit(type, TYPE_AWAITS, awaited);
        ranking->window_weights[window] =
            add_digit(type, TYPE_SUPPLY, at_least(p.supply - p.missing + 1, 0));
        effort[i] = (uint8_t)(p.missing + p.blockers + p.unserved);
        owner_of[i] = (uint8_t)p.owner;
        nearest[p.owner] = at_most(nearest[p.owner], effort[i]);
    }
    for (int i = 0; i < counts->listed_count; i++) {
        int window = counts->listed[i], behind = effort[i] - nearest[owner_of[i]];
        int type = add_digit(ranking->window_weights[window], TYPE_BEHIND, behind);
        ranking->window_weights[window] = POLICY_WINDOW + type * TYPE_WEIGHTS;
        Window run = counts->layout.window[window];
        float *extra = ranking->extra[owner_of[i]];
        for (int k = 0, cell = run.first; k < line; k++, cell += run.step) {
            const float *pair = &policy[ranking_slot(ranking, counts, window, cell)];
            ranking->base[cell] += pair[0];
            extra[cell] += pair[1];
        }
    }
    for (int symbol = 0; symbol < counts->symbols; symbol++) {
        int amount = add_digit(0, SYMBOL_COUNT_ALL, set_count(&position->of[symbol]));
        ranking->mover[symbol] =
            POLICY_MOVER + add_digit(amount, MOVER_NEAREST, at_least(nearest[symbol] - 1, 0));
    }
}

/* Fills in Ranking.pocket. A cell beside several pockets takes the highest place. */
static inline void ranking_pockets(Ranking *ranking)
{
    const Regions *regions = &ranking->regions;
    for (int cell = 0; cell < BITS; cell++)
        ranking->pocket[cell] = (uint8_t)ranking->previewed[cell];
    for (int i = 1; i < regions->count; i++) {
        const EmptyRegion *pocket = &regions->region[i];
        int size = pocket->size < 4 ? pocket->size : 3 + pocket->size / 4;
        Cell cells[BITS];
        Cells near = cells_or(pocket->cells, pocket->border);
        int count = set_list(&near, cells);
        for (int k = 0; k < count; k++) {
            Cell cell = cells[k];
            int side =
                cells_has(&pocket->border, cell) + cells_has(&regions->region[0].border, cell);
            int place = add_digit(add_digit(side, POCKET_SIZE, size), POCKET_PREVIEWED,
                                  ranking->previewed[cell]);
            ranking->pocket[cell] = (uint8_t)at_least(ranking->pocket[cell], place);
        }
    }
}

static inline void ranking_prepare(Ranking *ranking, WindowCounts *counts, const Position *position,
                                   const float *policy, const Perception *perception)
{
    ranking_place_preview(ranking, position);
    counts_update(counts, &ranking->with_preview);
    counts_find_owners(counts, 1);
    regions_find(&ranking->regions, &ranking->with_preview, counts->symbols);
    ranking_pockets(ranking);
    for (int i = 0; i < counts->layout.cells; i++) {
        Cell cell = counts->layout.cell[i];
        ranking->base[cell] = policy[POLICY_BLOCK + counts_block(counts, cell)] +
                              policy[POLICY_POCKET + ranking->pocket[cell]];
        if (perception)
            ranking->base[cell] +=
                perception->score_error * (float)rng_below(perception->rng, 256) / 256;
    }
    memset(ranking->extra, 0, (size_t)counts->symbols * sizeof ranking->extra[0]);
    ranking_windows(ranking, counts, position, policy);
    if (ranking->with_preview.outcome.left != position->outcome.left)
        regions_find(&ranking->regions, position, counts->symbols);
}

/* Whether the symbol that moves helps the window, which it does not by moving within it. */
static inline bool ranking_joins(const WindowCounts *counts, int window, Move move)
{
    return counts->owner[window] == counts->symbol[move.from] &&
           !counts->layout.member[move.from * counts->layout.span + window];
}

/* The part of extra[][move.to] that the move does not earn. */
static inline float ranking_unearned(const Ranking *ranking, const WindowCounts *counts,
                                     const float *policy, Move move)
{
    const Layout *layout = &counts->layout;
    float sum = 0;
    for (int at = 0; at < layout->span; at += BYTES) {
        Bytes shared = *(const Bytes *)&layout->member[move.from * layout->span + at] &
                       *(const Bytes *)&layout->member[move.to * layout->span + at];
        Bytes owned = (*(const Bytes *)&counts->owner[at] == counts->symbol[move.from]) &
                      (*(const Bytes *)&counts->own[at] > 0);
        for (uint64_t both = bytes_mask(owned & -shared); both; both &= both - 1)
            sum += policy[ranking_slot(ranking, counts, at + bits_first(both), move.to) + 1];
    }
    return sum;
}

/* Lists the weights whose sum is the move's score, straight after ranking_prepare. */
static void ranking_terms(const Ranking *ranking, const WindowCounts *counts, Move move,
                          ScoreTerms *terms)
{
    const Layout *layout = &counts->layout;
    int symbol = counts->symbol[move.from], count = 0;
    terms->index[count++] = ranking->mover[symbol];
    for (int end = 0; end < 2; end++) {
        Cell cell = end ? move.to : move.from;
        terms->index[count++] = POLICY_BLOCK + counts_block(counts, cell);
        terms->index[count++] = POLICY_POCKET + ranking->pocket[cell];
        for (int i = layout->first_through[cell]; i < layout->first_through[cell + 1]; i++) {
            int window = layout->through[i];
            if (!counts->own[window])
                continue;
            int slot = ranking_slot(ranking, counts, window, cell);
            terms->index[count++] = slot;
            if (end ? ranking_joins(counts, window, move) : counts->owner[window] == symbol)
                terms->index[count++] = slot + 1;
        }
    }
    terms->count = count;
}
