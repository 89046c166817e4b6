/* The Engine table of one Lines kernel. */
#include "engine/lines/features.h"
#include "engine/lines/masks.h"
#include "engine/lines/rounds.h"

NEVER_INLINE void next_turn(Position *position, int count, Rng *dealer, Observer *observer)
{
    position_next_turn(position, count, dealer, observer);
}

static void watch(Grid *grid, const atomic_int *halt)
{
    grid->halt = halt;
}

static void start(Position *position, const Grid *grid, const int8_t *board, Rng *dealer,
                  Observer *observer)
{
    position_reset(position, grid);
    if (board)
        position_put_board(position, board);
    next_turn(position, board ? 0 : grid->opening, dealer, observer);
}

static void play(Position *position, Move move, Rng *dealer, Observer *observer)
{
    if (!position_move(position, move, observer))
        next_turn(position, position->spawn, dealer, observer);
}

static bool move_only(Position *position, Move move)
{
    return position_move(position, move, NULL);
}

static void spawn(Position *position, Rng *dealer)
{
    next_turn(position, position->spawn, dealer, NULL);
}

static void place(Position *position, Cell cell, int symbol)
{
    if (symbol == EMPTY) {
        position_take(position, cell);
        return;
    }
    position_put(position, cell, symbol);
    if (position->grid->lines_stand)
        position->unchecked |= 1U << symbol;
    else
        position_clear(position, 1U << symbol, cell, true, NULL);
    if (position->outcome.left > position->grid->most_occupied)
        position->outcome.end = END_FULL;
}

static void play_out(Position *restrict position, Rng *dealer, Chooser *choose,
                     StrategyContext *context)
{
    while (position->grid->general && position->outcome.end == END_NONE &&
           !strategy_halted(context))
        play(position, choose(position, context), dealer, NULL);
    Rng rng = *dealer;
    while (position->outcome.end == END_NONE && !strategy_halted(context))
        if (WORDS <= 5)
            position_play(position, choose(position, context), &rng, NULL);
        else
            play(position, choose(position, context), &rng, NULL);
    *dealer = rng;
}

static Outcome forfeit(const Position *position)
{
    Outcome outcome = position->outcome;
    outcome.end = END_FORFEIT;
    outcome.left = position->grid->cells;
    return outcome;
}

static bool on_grid(const Grid *grid, Cell cell)
{
    return cell >= 0 && cell < BITS && cells_has(&grid->all, cell);
}

static const char *refusal(const Position *position, Move move)
{
    if (!on_grid(position->grid, move.from) || !on_grid(position->grid, move.to))
        return "the cell is off the grid";
    if (position_symbol(position, move.from) == EMPTY)
        return "there is no symbol to move";
    if (position_symbol(position, move.to) != EMPTY)
        return "the destination is occupied";
    Cells reached = grid_reachable(position->grid, position->empty, move.from);
    return cells_has(&reached, move.to) ? NULL : "no path leads there";
}

static int reach(const Position *position, Cell from, Cell *cells)
{
    if (!on_grid(position->grid, from) || position_symbol(position, from) == EMPTY)
        return 0;
    return cells_list(grid_reachable(position->grid, position->empty, from), cells);
}

/* By source, then by destination, each row by row. */
static size_t list_moves(const Position *position, Move *moves, size_t room)
{
    const Grid *grid = position->grid;
    if (position->outcome.end != END_NONE)
        return 0;
    Cell sources[BITS], targets[BITS];
    int source_count = cells_list(position_movable(position), sources);
    size_t count = 0;
    Cells first = grid_flood(grid, position->empty, cells_of(cells_first(position->empty)));
    bool joined = !cells_any(cells_without(position->empty, first));
    for (int i = 0; i < source_count; i++) {
        Cells reached = joined ? first : grid_reachable(grid, position->empty, sources[i]);
        if (count >= room) {
            count += (size_t)cells_count(reached);
            continue;
        }
        int target_count = cells_list(reached, targets);
        for (int j = 0; j < target_count; j++, count++)
            if (count < room)
                moves[count] = (Move){sources[i], targets[j]};
    }
    return count;
}

/* A cell is listed once if it is empty, and four times at most if not. */
static int list_regions(const Position *position, Region *regions, Cell *cells)
{
    _Static_assert(4 * LINES_MAX_SIDE * LINES_MAX_SIDE <= MAX_CELLS, "the cells fit");
    const Grid *grid = position->grid;
    Cells rest = position->empty, occupied = position_occupied(position);
    int count = 0;
    for (; cells_any(rest) && position->outcome.end == END_NONE; count++) {
        Cells region =
            grid->free_movement ? rest : grid_flood(grid, rest, cells_of(cells_first(rest)));
        cells += regions[count].sources = cells_list(grid_touching(grid, occupied, region), cells);
        cells += regions[count].targets = cells_list(region, cells);
        rest = cells_without(rest, region);
    }
    return count;
}

static Move random_move(const Position *position, Rng *rng)
{
    return position_random_move(position, rng);
}

Move IN_KERNEL(choose_at_random)(const Position *position, StrategyContext *context)
{
    return random_move(position, &context->rng);
}

static void board(const Position *position, int8_t *cells)
{
    const Grid *grid = position->grid;
    enum { STEP = 16 };
    size_t width = (size_t)grid->rules.value[RULE_WIDTH];
    const int8_t *row = &position->padded[MARGIN], *end = cells + grid->cells;
    /* A copy of a fixed size is no call. The next row overwrites what it copies too much. */
    for (; width <= STEP && end - cells >= STEP; row += width + 1, cells += width)
        memcpy(cells, row, STEP);
    for (; cells < end; row += width + 1, cells += width)
        memcpy(cells, row, width);
}

static int preview(const Position *position, Spawn *spawns)
{
    for (int i = 0; i < position->previewed; i++)
        spawns[i] = (Spawn){position->next_cell[i], position->next_symbol[i]};
    return position->previewed;
}

static void set_preview(Position *position, const Spawn *spawns)
{
    for (int i = 0; i < position->previewed; i++) {
        position->next_symbol[i] = (int8_t)spawns[i].symbol;
        position->next_cell[i] = (int16_t)spawns[i].cell;
    }
}

static void load(Position *position, const Grid *grid, const int8_t *cells, const Outcome *so_far,
                 const Spawn *spawns, int previewed, Rng *dealer)
{
    Outcome *outcome = &position->outcome;
    Outcome given = {so_far->moves, so_far->score, .turns = so_far->turns ? so_far->turns : 1};
    position_reset(position, grid);
    *outcome = given;
    position_put_board(position, cells);
    position_follow_turn(position, outcome->turns);
    if (previewed < 0) {
        position_draw_preview(position, dealer, NULL);
    } else {
        position->previewed = previewed;
        set_preview(position, spawns);
    }
    if (outcome->left > grid->most_occupied)
        outcome->end = END_FULL;
    else if (outcome->turns > grid->max_turns)
        outcome->end = END_CAP;
}

static Cell cell_at(const Position *position, Spot spot)
{
    const Grid *grid = position->grid;
    if (spot.row < 0 || spot.row >= grid->rules.value[RULE_HEIGHT] || spot.col < 0 ||
        spot.col >= grid->rules.value[RULE_WIDTH])
        return NO_CELL;
    return spot.row * grid->stride + spot.col;
}

static Spot spot_of(const Position *position, Cell cell)
{
    return (Spot){cell / position->grid->stride, cell % position->grid->stride};
}

const Engine IN_KERNEL(engine) = {
    .name = KERNEL_NAME,
    .grid_size = sizeof(Grid),
    .position_size = sizeof(Position),
    .fits = grid_fits,
    .prepare = grid_prepare,
    .watch = watch,
    .start = start,
    .load = load,
    .play = play,
    .play_out = play_out,
    .forfeit = forfeit,
    .move = move_only,
    .spawn = spawn,
    .place = place,
    .features = features_write,
    .each_round = rounds_visit,
    .refusal = refusal,
    .moves = list_moves,
    .regions = list_regions,
    .sources = masks_sources,
    .move_bits = masks_move_bits,
    .random_move = random_move,
    .reach = reach,
    .board = board,
    .preview = preview,
    .set_preview = set_preview,
    .cell = cell_at,
    .spot = spot_of,
};
