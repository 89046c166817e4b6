/* A move's score, a first guess at its value, is a sum of learnt weights: one part for the cell
 * that it leaves and one for the cell that it takes, so that all moves are ranked for little more
 * than the cost of one. Stored weights depend on every feature here. */
#pragma once

#include "strategies/lines/expert/kernel.h"
#include "strategies/lines/expert/window_status.h"

/* A symbol that can move. */
typedef struct {
    Cell cell;
    float leave; /* its part of a move's score */
} Mover;

enum { MOVERS_AT_ONCE = 4, NO_EFFORT = INT8_MAX };

typedef struct {
    Position with_preview; /* the position with the previewed spawns in place */
    bool holds_line;
    Regions regions;
    Cells main; /* the region that holds the main one of those, before the preview is placed */
    WindowStatuses statuses;
    VECTOR_ALIGNED int8_t previewed[BITS];
    int8_t holding[MAX_SYMBOLS][BITS]; /* twice what a cell holds, to the owner of a window */
    int8_t pocket[BITS];               /* each cell's place in the policy's table of pockets */
    uint16_t block[BITS];
    /* How far the player's random stream is ahead at each cell: first the even cells of each
     * vector of floats, then the odd ones. */
    VECTOR_ALIGNED uint64_t stream_ahead[BITS];
    int mover[MAX_SYMBOLS]; /* each symbol's weight in its table of movers */
    VECTOR_ALIGNED int16_t
        window_weights[WINDOW_ROOM]; /* where each listed window's weights start */
    /* A cell's score for any symbol, and what each symbol adds to that. For the symbols that may
     * move, rank_movers then turns `extra` into the sum on the empty cells, else -INFINITY. */
    VECTOR_ALIGNED float base[BITS], extra[MAX_SYMBOLS][BITS];
    float unearned[BITS]; /* see ranking_find_unearned */
    Mover movers[BITS];
    uint64_t bounds[BITS + MOVERS_AT_ONCE]; /* see rank_bound */
} Ranking;

static inline void ranking_place_preview(Ranking *ranking, const Position *position)
{
    position_copy(&ranking->with_preview, position);
    UNROLL(4)
    for (int at = 0; at < BITS; at += BYTES)
        bytes_store(&ranking->previewed[at], (Bytes){0});
    int room = position->grid->cells - position->outcome.left;
    for (int i = 0; i < at_most(position->previewed, room - 1); i++) {
        Cell cell = position->next_cell[i];
        if (cell != NO_CELL && position_symbol(position, cell) == EMPTY) {
            position_put(&ranking->with_preview, cell, position->next_symbol[i]);
            ranking->previewed[cell] = 1;
        }
    }
}

/* Where a listed window's weights start, by its number in the layout. */
static inline int ranking_weights(const Ranking *ranking, const WindowCounts *counts, int window)
{
    return ranking->window_weights[listed_place(&counts->listed, (size_t)window)];
}

/* Where the two weights of a cell of a window are: for any symbol, and more for the owner. */
static inline int ranking_slot(const Ranking *ranking, const WindowCounts *counts, int window,
                               Cell cell)
{
    return ranking_weights(ranking, counts, window) +
           ranking->holding[counts->listed.owner_of[window]][cell];
}

/* Fills in Ranking.holding, and empties Ranking.extra. */
static inline void ranking_holdings(Ranking *ranking, const WindowCounts *counts)
{
    for (int at = 0, symbols = counts->symbols; at < counts->layout.numbers; at += BYTES) {
        Bytes symbol = bytes_load(&counts->symbol[at]), name = {0};
        Bytes previewed = bytes_load(&ranking->previewed[at]) > 0;
        Bytes other = (symbol != EMPTY) &
                      bytes_pick(previewed, name + 2 * HOLDS_OTHER_PREVIEW, name + 2 * HOLDS_OTHER);
        for (int owner = 0; owner < symbols; owner++, name += 1) {
            *(Bytes *)&ranking->holding[owner][at] =
                other - ((symbol == name) & 2 * (HOLDS_OTHER - HOLDS_OWN));
            UNROLLED (v, BYTES / FLOATS)
                ((Floats *)&ranking->extra[owner][at])[v] = (Floats){0};
        }
    }
}

/* Writes each listed window's type but for its last digit, and the moves that it needs. */
ALWAYS_INLINE void ranking_window_types(Ranking *ranking, const WindowCounts *counts,
                                        const Position *position, int line, int16_t *types,
                                        int16_t *efforts)
{
    const WindowStatuses *statuses = &ranking->statuses;
    Cells previewed = cells_without(position->empty, ranking->with_preview.empty);
    bool any_previewed = cells_any(previewed), paths = !position->grid->free_movement;
    for (int at = 0; at < counts->listed.count; at += BYTES) {
        WindowBatch batch;
        batch_open(&batch, counts, &ranking->with_preview, line, at);
        Bytes awaited = {0};
        if (paths || any_previewed) {
            batch_find_cells(&batch);
            batch_find_statuses(&batch, &ranking->regions, paths, &ranking->statuses);
            awaited = batch_count(&batch, &previewed).own;
        } else {
            batch_find_statuses(&batch, &ranking->regions, false, &ranking->statuses);
        }
        UNROLLED (half, 2) {
            int i = at + half * SHORTS;
            Shorts missing = shorts_of_bytes(&statuses->missing[i]);
            Shorts blockers = shorts_of_bytes(&statuses->blockers[i]);
            Shorts unserved = shorts_of_bytes(&statuses->unserved[i]);
            Shorts type = add_digits((Shorts){0}, TYPE_MISSING, missing);
            type = add_digits(type, TYPE_BLOCKERS, blockers);
            type = add_digits(type, TYPE_TROUBLES, unserved + shorts_of_bytes(&statuses->stuck[i]));
            type = add_digits(type, TYPE_AWAITS, shorts_of_half(awaited, half));
            type =
                add_digits(type, TYPE_SUPPLY, shorts_of_bytes(&statuses->supply[i]) - missing + 1);
            *(Shorts *)&types[i] = type;
            *(Shorts *)&efforts[i] = listed_keys(
                &counts->listed, i,
                listed_pad(&counts->listed, i, missing + blockers + unserved, NO_EFFORT));
        }
    }
}

/* Adds the listed windows' weights to their cells. A move's score depends on the order of these
 * additions, and so do the moves that a seed plays. */
ALWAYS_INLINE void ranking_windows(Ranking *ranking, const WindowCounts *counts,
                                   const Position *position, const float *policy, int line)
{
    const Listed *listed = &counts->listed;
    const int8_t *owners = listed->column[LISTED_OWNER];
    VECTOR_ALIGNED int16_t efforts[WINDOW_ROOM];
    int16_t *types = ranking->window_weights;
    ranking_window_types(ranking, counts, position, line, types, efforts);
    SymbolCounts nearest = {{0}};
    UShorts name = {0};
    for (int symbol = 0; symbol < counts->symbols; symbol++, name += KEY_VALUES) {
        int effort = listed->count ? listed_least(efforts, (size_t)listed->count, NO_EFFORT, name)
                                   : NO_EFFORT;
        int amount = add_digit(0, SYMBOL_COUNT_ALL, set_count(&position->of[symbol]));
        nearest.of[symbol] = (int8_t)effort;
        ranking->mover[symbol] =
            POLICY_MOVER + add_digit(amount, MOVER_NEAREST, at_least(effort - 1, 0));
    }
    size_t count = (size_t)listed->count;
    for (size_t at = 0; at < count; at += BYTES) {
        Bytes least = bytes_look_up(&nearest, sizeof nearest, bytes_load(&owners[at]));
        UNROLLED (half, 2) {
            Shorts *type = (Shorts *)&types[at] + half;
            Shorts behind =
                (((Shorts *)&efforts[at])[half] & (KEY_VALUES - 1)) - shorts_of_half(least, half);
            *type = POLICY_WINDOW + add_digits(*type, TYPE_BEHIND, behind) * TYPE_WEIGHTS;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t owner = (uint8_t)owners[i];
        Window run = SHUFFLED ? (Window){(uint8_t)listed->column[LISTED_FIRST][i],
                                         .step = (uint8_t)listed->column[LISTED_STEP][i]}
                              : counts->layout.window[listed_window(listed, (int)i)];
        const float *weights = opaque(&policy[types[i]]);
        const int8_t *holding = opaque(ranking->holding[owner]);
        float *extra = opaque(ranking->extra[owner]), *base = ranking->base;
        size_t cell = (size_t)run.first;
        UNROLL(5)
        for (int k = 0; k < line; k++, cell += run.step) {
            ptrdiff_t holds = holding[cell];
            float any = base[cell] + weights[holds], own = extra[cell] + weights[holds + 1];
            OPAQUE(cell);
            base[cell] = any;
            extra[cell] = own;
        }
    }
}

/* Fills in Ranking.pocket. A cell beside several pockets takes the largest. */
static inline void ranking_pockets(Ranking *ranking, const WindowCounts *counts)
{
    const Regions *regions = &ranking->regions;
    Bytes size[BITS / BYTES];
    UNROLL(4)
    for (int v = 0; v < BITS / BYTES; v++)
        size[v] = (Bytes){0};
    for (int i = 1; i < regions->count; i++) {
        const EmptyRegion *pocket = regions->region[i];
        int digit = add_digit(0, POCKET_SIZE, at_most(pocket->size, 3 + pocket->size / 4));
        Cells near = cells_or(pocket->cells, pocket->border);
        UNROLL(4)
        for (int v = 0; v < BITS / BYTES; v++)
            if (WORDS <= 2 || near.word[v * BYTES / 64])
                size[v] = bytes_max(size[v], set_bytes(&near, v * BYTES) & (int8_t)digit);
    }
    for (int at = 0; at < counts->layout.numbers; at += BYTES) {
        Bytes side = ((bytes_load(&counts->symbol[at]) > EMPTY) & POCKET_SIZE) +
                     (set_bytes(&regions->region[0]->border, at) & POCKET_SIZE);
        Bytes place = (side & (size[at / BYTES] > 0)) + size[at / BYTES];
        bytes_store(&ranking->pocket[at], place + place + bytes_load(&ranking->previewed[at]));
    }
}

/* Starts each cell's score with the weights for its surroundings. */
static inline void ranking_surroundings(Ranking *ranking, const WindowCounts *counts,
                                        const float *policy)
{
    ranking_pockets(ranking, counts);
    blocks_find(ranking->block, &counts->layout, &ranking->with_preview);
    for (size_t at = 0; at < (size_t)counts->layout.numbers; at += 8)
        UNROLLED (i, 8) {
            size_t cell = at + (size_t)i;
            ranking->base[cell] = (policy + POLICY_BLOCK)[ranking->block[cell]] +
                                  (policy + POLICY_POCKET)[ranking->pocket[cell]];
        }
}

/* Each cell in turn takes a random number, of which the top byte counts. */
static inline void ranking_add_errors(Ranking *ranking, const Layout *layout,
                                      const Perception *perception)
{
    uint64_t start = perception->rng->state;
    float unit = perception->score_error / 256;
    for (size_t v = 0; v < (size_t)layout->numbers / FLOATS; v++) {
        const Words *ahead = (const Words *)&ranking->stream_ahead[v * FLOATS];
        Words pairs = words_next(start + ahead[0]) >> 56 | words_next(start + ahead[1]) >> 56 << 32;
        ((Floats *)ranking->base)[v] += unit * __builtin_convertvector((Ints)pairs, Floats);
    }
    perception->rng->state += (uint64_t)layout->cells * RNG_STEP;
}

static inline void ranking_open(Ranking *ranking, const Layout *layout)
{
    for (int i = 0; i < layout->cells; i++) {
        int cell = layout->cell[i], lane = cell % FLOATS;
        ranking->stream_ahead[cell - lane + lane % 2 * WORD_LANES + lane / 2] =
            (uint64_t)i * RNG_STEP;
    }
}

NEVER_INLINE void ranking_prepare(Ranking *ranking, WindowCounts *counts, const Position *position,
                                  const ExpertModel *model, const Perception *perception)
{
    const float *policy = model->net.policy;
    ranking_place_preview(ranking, position);
    counts_update(counts, &ranking->with_preview);
    ranking->holds_line = counts_list(counts, NO_QUIET_MOVE, 1, LISTED_OWN, CELL_COLUMNS_END, true);
    regions_find(&ranking->regions, &ranking->with_preview);
    if (model->ignores_surroundings)
        EACH_VECTOR (v, BITS)
            ((Floats *)ranking->base)[v] = (Floats){0};
    else
        ranking_surroundings(ranking, counts, policy);
    if (perception)
        ranking_add_errors(ranking, &counts->layout, perception);
    ranking_holdings(ranking, counts);
    if (is_usual_line(counts->line))
        ranking_windows(ranking, counts, position, policy, USUAL_LINE);
    else
        ranking_windows(ranking, counts, position, policy, counts->line);
}

/* Whether the symbol that moves helps the window, which it does not by moving within it. */
static inline bool ranking_joins(const WindowCounts *counts, int window, Move move)
{
    return counts->listed.owner_of[window] == counts->symbol[move.from] &&
           !counts->layout.member[move.from * counts->layout.span + window];
}

/* Sets Ranking.unearned: the part of each cell's `extra` that a move from `from` forgoes. */
ALWAYS_INLINE void ranking_find_unearned(Ranking *ranking, const WindowCounts *counts,
                                         const float *policy, Cell from, int line)
{
    const Layout *layout = &counts->layout;
    int8_t symbol = counts->symbol[from];
    const int8_t *member = &layout->member[from * layout->span];
    const int8_t *holding = opaque(ranking->holding[symbol]);
    EACH_VECTOR (v, BITS)
        ((Floats *)ranking->unearned)[v] = (Floats){0};
    /* The windows through a cell lie close together in the layout. */
    int start = layout->through[layout->first_through[from]];
    int last = layout->through[at_least(layout->first_through[from + 1] - 1, 0)];
    for (int at = start; at <= last; at += 64) {
        uint64_t owned = 0;
        UNROLLED (v, 64 / BYTES) {
            int i = at + v * BYTES;
            owned |= bytes_mask((bytes_load(&counts->listed.owner_of[i]) == symbol) &
                                -bytes_load(&member[i]))
                     << v * BYTES;
        }
        for (; owned; owned &= owned - 1) {
            int window = at + bits_first(owned);
            Window run = layout->window[window];
            const float *weights = opaque(&policy[ranking_weights(ranking, counts, window) + 1]);
            size_t cell = (size_t)run.first;
            UNROLL(5)
            for (int k = 0; k < line; k++, cell += run.step)
                ranking->unearned[cell] += weights[holding[cell]];
        }
    }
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
        terms->index[count++] = POLICY_BLOCK + ranking->block[cell];
        terms->index[count++] = POLICY_POCKET + ranking->pocket[cell];
        for (int i = layout->first_through[cell]; i < layout->first_through[cell + 1]; i++) {
            int window = layout->through[i];
            if (counts->listed.owner_of[window] == EMPTY)
                continue;
            int slot = ranking_slot(ranking, counts, window, cell);
            terms->index[count++] = slot;
            if (end ? ranking_joins(counts, window, move)
                    : counts->listed.owner_of[window] == symbol)
                terms->index[count++] = slot + 1;
        }
    }
    terms->count = count;
}
