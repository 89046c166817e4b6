/* A move's merit, a first guess at its value, is a sum of learnt weights: one part for the cell
 * that it leaves and one for the cell that it takes, so that all moves are ranked for little more
 * than the cost of one. Stored weights depend on every feature here. */
#pragma once

#include "strategies/lines/expert/mind.h"
#include "strategies/lines/expert/regions.h"

typedef struct {
    Position haunted; /* the position with its ghosts */
    Regions regions;
    int8_t ghost[BITS];
    uint8_t room[BITS];              /* each cell's place in the table of rooms */
    int stock[MAX_SYMBOLS];          /* each symbol's place in the table of stocks */
    int window_merits[MOST_WINDOWS]; /* where each listed window's weights start */
    /* A cell's merit for any symbol, and what each symbol adds to that. */
    VECTOR_ALIGNED float base[BITS], extra[MAX_SYMBOLS][BITS];
    float arrive[MAX_SYMBOLS][BITS]; /* their sum on the empty cells, else -INFINITY */
} Ranking;

static inline void merit_haunt(Ranking *ranking, const Position *position)
{
    ranking->haunted = *position;
    memset(ranking->ghost, 0, sizeof ranking->ghost);
    int room = position->grid->cells - position->outcome.left;
    for (int i = 0; i < at_most(position->previewed, room - 1); i++) {
        Cell cell = position->next_cell[i];
        if (cell != NO_CELL && position_symbol(position, cell) == EMPTY) {
            position_put(&ranking->haunted, cell, position->next_symbol[i]);
            ranking->ghost[cell] = 1;
        }
    }
}

/* Where the two weights of a cell of a window are: for any symbol, and more for the owner. */
static inline int merit_slot(const Ranking *ranking, const Census *census, int window, Cell cell)
{
    int symbol = census->symbol[cell];
    int holds = (symbol != EMPTY) *
                (HOLDS_OWN + (symbol != census->owner[window]) + 2 * ranking->ghost[cell]);
    return ranking->window_merits[window] + 2 * holds;
}

static inline void merit_windows(Ranking *ranking, const Census *census, const Position *position,
                                 const float *merit)
{
    int line = position->grid->line, nearest[MAX_SYMBOLS];
    uint8_t effort[MOST_WINDOWS], owner_of[MOST_WINDOWS];
    for (int symbol = 0; symbol < census->symbols; symbol++)
        nearest[symbol] = UINT8_MAX;
    for (int i = 0; i < census->listed_count; i++) {
        int window = census->listed[i];
        Prospect p = regions_prospect(&ranking->regions, census, &ranking->haunted, window);
        bool haunted =
            cells_meet(cells_without(ranking->haunted.of[p.owner], position->of[p.owner]),
                       census->cells_of_window[window]);
        int type = at_most(p.missing, MERIT_MISSING - 1) * 3 + at_most(p.blockers, 2);
        type = (type * 3 + at_most(p.unserved + p.stuck, 2)) * 2 + haunted;
        ranking->window_merits[window] = type * 3 + within(p.supply - p.missing + 1, 0, 2);
        effort[i] = (uint8_t)(p.missing + p.blockers + p.unserved);
        owner_of[i] = (uint8_t)p.owner;
        nearest[p.owner] = at_most(nearest[p.owner], effort[i]);
    }
    for (int i = 0; i < census->listed_count; i++) {
        int window = census->listed[i], behind = at_most(effort[i] - nearest[owner_of[i]], 2);
        ranking->window_merits[window] =
            MERITS_WINDOW + (ranking->window_merits[window] * 3 + behind) * HOLDINGS * 2;
        Window run = census->layout.window[window];
        float *extra = ranking->extra[owner_of[i]];
        for (int k = 0, cell = run.first; k < line; k++, cell += run.step) {
            const float *pair = &merit[merit_slot(ranking, census, window, cell)];
            ranking->base[cell] += pair[0];
            extra[cell] += pair[1];
        }
    }
    for (int symbol = 0; symbol < census->symbols; symbol++)
        ranking->stock[symbol] = MERITS_STOCK + 4 * at_most(cells_count(position->of[symbol]), 15) +
                                 within(nearest[symbol] - 1, 0, 3);
}

/* A cell's room says whether it is a ghost, lies in a pocket or beside one, and how large that
 * is. */
static inline void merit_rooms(Ranking *ranking)
{
    const Regions *regions = &ranking->regions;
    for (int cell = 0; cell < BITS; cell++)
        ranking->room[cell] = (uint8_t)ranking->ghost[cell];
    for (int i = 1; i < regions->count; i++) {
        const Lake *pocket = &regions->region[i];
        int size = pocket->size < 4 ? pocket->size : at_most(3 + pocket->size / 4, 7);
        Cell cells[BITS];
        int count = cells_list(cells_or(pocket->cells, pocket->shore), cells);
        for (int k = 0; k < count; k++) {
            Cell cell = cells[k];
            int kind = cells_has(&pocket->shore, cell) + cells_has(&regions->region[0].shore, cell);
            int room = (kind * 8 + size) * 2 + ranking->ghost[cell];
            ranking->room[cell] =
                (uint8_t)(room > ranking->room[cell] ? room : ranking->room[cell]);
        }
    }
}

/* `noise`, unless NULL, shakes the merits, so that training meets moves that they undervalue. */
static inline void merit_prepare(Ranking *ranking, Census *census, const Position *position,
                                 const float *merit, Rng *noise)
{
    merit_haunt(ranking, position);
    census_follow(census, &ranking->haunted);
    census_owners(census, 1);
    regions_find(&ranking->regions, &ranking->haunted);
    merit_rooms(ranking);
    for (int i = 0; i < census->layout.cells; i++) {
        Cell cell = census->layout.cell[i];
        ranking->base[cell] = merit[MERITS_BLOCK + census_block(census, cell)] +
                              merit[MERITS_ROOM + ranking->room[cell]];
        if (noise)
            ranking->base[cell] += 1.5F * (float)rng_below(noise, 256) / 256;
    }
    memset(ranking->extra, 0, (size_t)census->symbols * sizeof ranking->extra[0]);
    merit_windows(ranking, census, position, merit);
    if (ranking->haunted.outcome.left != position->outcome.left)
        regions_find(&ranking->regions, position);
}

/* Whether the symbol that moves helps the window, which it does not by moving within it. */
static inline bool merit_joins(const Census *census, int window, Move move)
{
    return census->owner[window] == census->symbol[move.from] &&
           !census->layout.member[move.from * census->layout.span + window];
}

/* The part of extra[][move.to] that the move does not earn. */
static inline float merit_unearned(const Ranking *ranking, const Census *census, const float *merit,
                                   Move move)
{
    const Layout *layout = &census->layout;
    float sum = 0;
    for (int at = 0; at < layout->span; at += BYTES) {
        Bytes shared = *(const Bytes *)&layout->member[move.from * layout->span + at] &
                       *(const Bytes *)&layout->member[move.to * layout->span + at];
        Bytes owned = (*(const Bytes *)&census->owner[at] == census->symbol[move.from]) &
                      (*(const Bytes *)&census->own[at] > 0);
        for (uint64_t both = bytes_mask(owned & -shared); both; both &= both - 1)
            sum += merit[merit_slot(ranking, census, at + bits_first(both), move.to) + 1];
    }
    return sum;
}

/* Lists the weights whose sum is the move's merit, straight after merit_prepare. */
static void merit_explain(const Ranking *ranking, const Census *census, Move move, Reasons *reasons)
{
    const Layout *layout = &census->layout;
    int symbol = census->symbol[move.from], count = 0;
    reasons->merit[count++] = ranking->stock[symbol];
    for (int end = 0; end < 2; end++) {
        Cell cell = end ? move.to : move.from;
        reasons->merit[count++] = MERITS_BLOCK + census_block(census, cell);
        reasons->merit[count++] = MERITS_ROOM + ranking->room[cell];
        for (int i = layout->first_through[cell]; i < layout->first_through[cell + 1]; i++) {
            int window = layout->through[i];
            if (!census->own[window])
                continue;
            int slot = merit_slot(ranking, census, window, cell);
            reasons->merit[count++] = slot;
            if (end ? merit_joins(census, window, move) : census->owner[window] == symbol)
                reasons->merit[count++] = slot + 1;
        }
    }
    reasons->count = count;
}
