#include "strategies/lines/greedy/runs.h"
#include "strategies/lines/greedy/sources.h"

/* What the search knows of the position. */
typedef struct {
    const Position *position;
    Cells paired; /* the symbols that have an equal one next to them; the others are lone */
    Cells region; /* of empty cells: the last that was flooded */
    Cells movers; /* the symbols that can move into it */
} RunSearch;

/* The symbols that can move to the empty cell. */
ALWAYS_INLINE Cells runs_movers(RunSearch *search, Cell to)
{
    const Position *position = search->position;
    bool known = cells_has(&search->region, to);
    /* On a narrow grid, to flood a known region again costs less than a mispredicted branch. */
    if (WORDS <= 2 || !known) {
        search->region = cells_or(cells_of(to), cells_if(known, search->region));
        search->movers = grid_complete_region(position->grid, position->empty, &search->region);
    }
    return search->movers;
}

ALWAYS_INLINE Cell runs_first(const Grid *grid, Cells destinations)
{
    return cells_first(cells_prefer(cells_and(destinations, grid->inner), destinations));
}

/* The spots that are still to be tried: the words of those off the edge, then of the others. */
typedef struct {
    uint64_t word[2 * WORDS];
    uint64_t filled; /* a bit for each word that has a spot */
} SpotQueue;

ALWAYS_INLINE void queue_open(SpotQueue *queue, const Grid *grid, const Spots *spots)
{
#ifdef HAS_HALVES
    const uint64_t *inner = grid->inner.word;
    Words words = sets_union_twice(&spots->all) &
                  ((Words){inner[0], inner[1], inner[0], inner[1]} ^ (Words){0, 0, ~0ULL, ~0ULL});
    memcpy(queue->word, &words, sizeof words);
    queue->filled = words_filled(words);
#else
    Cells all = sets_union(spots->all);
    queue->filled = 0;
    EACH_WORD (i) {
        uint64_t inner = queue->word[i] = all.word[i] & grid->inner.word[i];
        uint64_t outer = queue->word[WORDS + i] = all.word[i] ^ inner;
        queue->filled |= (uint64_t)(inner != 0) << i | (uint64_t)(outer != 0) << (WORDS + i);
    }
#endif
}

ALWAYS_INLINE RunSpot queue_take(SpotQueue *queue, const Spots *spots)
{
    size_t i = (size_t)bits_first(queue->filled);
    uint64_t word = queue->word[i], rest = queue->word[i] = word & (word - 1);
    queue->filled &= queue->filled - (rest == 0);
    return spots_describe(spots, i % WORDS, (unsigned)bits_first(word));
}

/* The move of the first of the likely sources that truly makes the run, or NO_MOVE. There must be
 * a likely one. */
ALWAYS_INLINE Move runs_confirm(const Position *position, RunSpot spot, int length, Cells likely)
{
    do {
        Move move = {cells_first(likely), (Cell)spot.cell};
        if (length <= 3 || runs_makes(position, spot.sides, length, move))
            return move;
        cells_flip(&likely, move.from);
    } while (cells_any(likely));
    return NO_MOVE;
}

/* The first move that makes the run, by a lone symbol if one can, or NO_MOVE. */
NEVER_INLINE Move runs_move(RunSearch *restrict search, const Spots *spots, int length)
{
    const Position *position = search->position;
    Move move = NO_MOVE;
    SpotQueue queue;
    for (queue_open(&queue, position->grid, spots); queue.filled;) {
        RunSpot spot = queue_take(&queue, spots);
        Cells sources = runs_likely_sources(position, spot, length);
        if (WORDS > 2 && move.from != NO_CELL &&
            !cells_any(cells_without(cells_without(sources, search->paired), position->empty)))
            continue;
        sources = cells_and(sources, runs_movers(search, (Cell)spot.cell));
        Cells lone = cells_without(sources, search->paired);
        if (cells_any(lone))
            return (Move){cells_first(lone), (Cell)spot.cell};
        if ((move.from == NO_CELL) & cells_any(sources))
            move = runs_confirm(position, spot, length, sources);
    }
    return move;
}

#ifdef HAS_HALVES
/* The same in vector registers, for a grid that fits one. There must be a spot. `large` is for
 * halves_movers. */
NEVER_INLINE Move runs_move_in_halves(const Position *position, const Spots *spots, int length,
                                      Halves paired, Halves *restrict large)
{
    /* The spots that only paired symbols can reach wait, which spares the loop a branch. */
    struct Waiting {
        Halves sources;
        uint64_t sides;
        ptrdiff_t cell;
    } waiting[BITS], *end = waiting;
    const Grid *grid = position->grid;
    Halves empty = halves_load(&position->empty), flooded = *large;
    SpotQueue queue;
    queue_open(&queue, grid, spots);
    do {
        RunSpot spot = queue_take(&queue, spots);
        end->sides = spot.sides;
        end->cell = spot.cell;
        Halves sources = runs_likely_halves(position, spot, length);
        end->sources = sources &= halves_movers(grid, empty, spot.cell, &flooded);
        if (halves_any(sources & ~paired))
            return (Move){cells_first(halves_cells(sources & ~paired)), (Cell)spot.cell};
        end += halves_any(sources);
    } while (queue.filled);
    *large = flooded;
    Move move = NO_MOVE;
    for (const struct Waiting *next = waiting; move.from == NO_CELL && next != end; next++)
        move = runs_confirm(position, (RunSpot){next->cell, next->sides, 0}, length,
                            halves_cells(next->sources));
    return move;
}
#endif

/* Where no move makes a run of two. */
NEVER_INLINE Move runs_idle_move(RunSearch *search)
{
    const Position *position = search->position;
    const Grid *grid = position->grid;
    Cells movers = position_movable(position), open = position->empty;
    movers = cells_prefer(cells_without(movers, search->paired), movers);
    if (!grid->free_movement)
        open = grid_flood(grid, open, grid_neighbours(grid, movers));
    Cell to = runs_first(grid, open);
    Cells region = grid_region(grid, position->empty, to);
    return (Move){cells_first(grid_touching(grid, movers, region)), to};
}

Move IN_KERNEL(runs_longest)(const Position *position, int least)
{
    Flanks flanks;
    int length = flanks_find(&flanks, position, least), shortest = least > 2 ? least : 2;
    DirectionSets paired = sets_or(flanks.joined, flanks.joined_on);
#ifdef HAS_HALVES
    if (halves_fit(position->grid) && !position->grid->free_movement)
        for (Halves large = {0}, pairs = halves_union(&paired); length >= shortest; length--) {
            Move move =
                runs_move_in_halves(position, &flanks.spots[length - 1], length, pairs, &large);
            if (move.from != NO_CELL)
                return move;
        }
#endif
    if (length < least)
        return NO_MOVE;
    RunSearch search = {position, .paired = sets_union(paired)};
    for (; length >= shortest; length--) {
        Move move = runs_move(&search, &flanks.spots[length - 1], length);
        if (move.from != NO_CELL)
            return move;
    }
    return least > 1 ? NO_MOVE : runs_idle_move(&search);
}
