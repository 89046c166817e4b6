/* The Engine table of one Klickety kernel. */
#include <limits.h>

#include "engine/klickety/position.h"

/* Even with the most symbols, so many draws stay within what rng_take allows. */
enum { CELLS_PER_WORD = 6 };

static bool fits(const Rules *rules)
{
    return rules->value[RULE_WIDTH] <= SIDE && rules->value[RULE_HEIGHT] <= SIDE;
}

static void prepare(Grid *grid, const Rules *rules, uint32_t max_turns)
{
    *grid = (Grid){
        .width = rules->value[RULE_WIDTH],
        .height = rules->value[RULE_HEIGHT],
        .symbols = rules_most(rules, RULE_SYMBOLS),
        .planes = tiles_planes(rules_most(rules, RULE_SYMBOLS)),
        .columns_stay = rules->value[KLICKETY_COLUMNS] == COLUMNS_STAY,
        .has_stages = rules_have_stages(rules),
        .least = rules->value[KLICKETY_MIN_GROUP],
        .max_turns = max_turns,
        .rules = *rules,
        .curve = klickety_points_curve(rules),
    };
    klickety_tabulate_points(rules, grid->points, grid->most_points);
    for (int left = 0, best = INT_MIN; left <= rules_cells(rules); left++) {
        int bonus = grid->end_bonus[left] = (int)klickety_end_bonus(rules, left);
        grid->best_stuck_bonus[left] = best = left > 0 && bonus > best ? bonus : best;
    }
}

static void watch(Grid *grid, const atomic_int *halt)
{
    grid->halt = halt;
}

/* Row by row from the top. It may write a few cells too many. */
static void deal(int8_t *rows, int cells, int symbols, Rng *dealer)
{
    Rng rng = *dealer;
    for (int first = 0; first < cells; first += CELLS_PER_WORD) {
        uint64_t word = rng_next(&rng);
        _Pragma("GCC unroll 6") for (int i = 0; i < CELLS_PER_WORD; i++) rows[first + i] =
            (int8_t)rng_take(&word, symbols);
    }
    *dealer = rng;
}

/* Puts the board, or else one dealt for the stage, on the grid. The rest of the outcome stays. */
static void lay_board(Position *position, const int8_t *board, Rng *dealer)
{
    const Grid *grid = position->grid;
    int8_t rows[BITS + SIDE] = {0};
    int cells = grid->width * grid->height, symbols = grid->rules.value[RULE_SYMBOLS];
    if (RARELY(position->outcome.stages > 1))
        symbols = rules_value_at(&grid->rules, RULE_SYMBOLS, position->outcome.stages);
    if (board)
        memcpy(rows, board, (size_t)cells);
    else
        deal(rows, cells, symbols, dealer);
    tiles_load(&position->tiles, grid->planes, rows, grid->width, grid->height);
    tiles_link(&position->tiles, grid->planes, &position->links);
    position->outcome.left = cells_count(&position->links.occupied);
    position->outcome.end = END_NONE;
}

static bool board_is_over(const Position *position)
{
    return position->outcome.end == END_STUCK || position->outcome.end == END_CLEARED;
}

/* The observer sees the position as it was before the closing points. */
static void announce_bonus(const Position *position, Observer *observer)
{
    int64_t points = grid_closing_points(position->grid, &position->tiles, position->outcome.left);
    if (points == 0)
        return;
    Position before = *position;
    before.outcome.score -= points;
    before.outcome.end = END_NONE;
    observer->see(observer, &before, &(Event){EVENT_BONUS, .points = points});
}

/* Deals new boards for as long as each ends with the score at its target. A board that is passed
 * without a move takes a turn, or a run of such boards would never reach the cap. */
static __attribute__((noinline)) void leave_board(Position *position, bool moved, Rng *dealer,
                                                  Observer *observer)
{
    const Grid *grid = position->grid;
    Outcome *outcome = &position->outcome;
    for (; board_is_over(position); moved = false) {
        if (observer)
            announce_bonus(position, observer);
        if (!grid->has_stages ||
            !((double)outcome->score >= klickety_game.stage_target(&grid->rules, outcome->stages)))
            return;
        bool halted = grid->halt && atomic_load(grid->halt);
        if (!moved && (outcome->turns >= grid->max_turns || halted)) {
            outcome->end = END_CAP;
            return;
        }
        outcome->end = END_NONE;
        outcome->turns += !moved;
        if (observer && !moved)
            observer->see(observer, position, &(Event){.kind = EVENT_TURN});
        outcome->stages++;
        lay_board(position, NULL, dealer);
        if (observer)
            observer->see(observer, position, &(Event){.kind = EVENT_DEAL});
        position_settle(position);
    }
}

ALWAYS_INLINE void begin(Position *position, const int8_t *board, Rng *dealer, Observer *observer)
{
    lay_board(position, board, dealer);
    position_settle(position);
    if (RARELY(position->outcome.end != END_NONE))
        leave_board(position, false, dealer, observer);
}

static void start(Position *position, const Grid *grid, const int8_t *board, Rng *dealer,
                  Observer *observer)
{
    position->grid = grid;
    position->outcome = (Outcome){.stages = 1};
    begin(position, board, dealer, observer);
}

static void load(Position *position, const Grid *grid, const int8_t *board, const Outcome *so_far,
                 const Spawn *preview, int previewed, Rng *dealer)
{
    (void)preview;
    (void)previewed;
    position->grid = grid;
    position->outcome = *so_far;
    position->outcome.stages += so_far->stages == 0;
    begin(position, board, dealer, NULL);
}

static __attribute__((noinline)) void announce(Position *position, Move move, Cells group,
                                               Observer *observer)
{
    Cell cells[BITS];
    int count = cells_list(&group, cells);
    position->outcome.turns++;
    observer->see(observer, position, &(Event){.kind = EVENT_TURN});
    observer->see(
        observer, position,
        &(Event){EVENT_REMOVE, .move = move, .cells = cells, .count = count,
                 .symbol = tiles_symbol(&position->tiles, position->grid->planes, move.from),
                 .points = position->grid->points[count]});
    position->outcome.turns--; /* position_remove counts it */
}

static void play(Position *position, Move move, Rng *dealer, Observer *observer)
{
    Cells group = links_group(&position->links, move.from);
    if (observer)
        announce(position, move, group, observer);
    position_remove(position, &group, cells_count(&group));
    if (RARELY(position->outcome.end != END_NONE) && dealer)
        leave_board(position, true, dealer, observer);
}

/* As `play`, but a board that ends is the last. */
static bool make_move(Position *position, Move move)
{
    play(position, move, NULL, NULL);
    return true;
}

static Move random_move(const Position *position, Rng *rng)
{
    Cells group;
    return position_random_group(position, rng, &group) ? group_move(&group) : NO_MOVE;
}

Move IN_KERNEL(choose_at_random)(const Position *position, StrategyContext *context)
{
    return random_move(position, &context->rng);
}

static void play_out_at_random(Position *restrict position, Rng *restrict rng)
{
    while (position->outcome.end == END_NONE) {
        Cells group;
        int count = position_random_group(position, rng, &group);
        position_remove(position, &group, count);
    }
}

static void play_out(Position *position, Rng *dealer, Chooser *choose, StrategyContext *context)
{
    while (position->outcome.end == END_NONE && !strategy_halted(context)) {
        if (choose == IN_KERNEL(choose_at_random)) {
            play_out_at_random(position, &context->rng);
            if (position->grid->has_stages)
                leave_board(position, true, dealer, NULL);
            continue;
        }
        Move move = choose(position, context);
        if (!strategy_halted(context))
            play(position, move, dealer, NULL);
    }
}

/* The end bonus counts as the worst that the board could still end with, and never as a gain. */
static Outcome forfeit(const Position *position)
{
    const Grid *grid = position->grid;
    Outcome outcome = position->outcome;
    if (outcome.end == END_NONE) {
        int worst = 0;
        for (int left = 0; left <= outcome.left; left++)
            worst = grid->end_bonus[left] < worst ? grid->end_bonus[left] : worst;
        outcome.score += grid_closing_points(grid, &position->tiles, outcome.left) -
                         grid->end_bonus[outcome.left] + worst;
    }
    outcome.end = END_FORFEIT;
    return outcome;
}

static bool on_grid(const Grid *grid, Cell cell)
{
    return cell >= 0 && cell / SIDE < grid->width && cell % SIDE < grid->height;
}

static const char *refusal(const Position *position, Move move)
{
    if (!on_grid(position->grid, move.from))
        return "the cell is off the grid";
    if (!cells_has(&position->links.occupied, move.from))
        return "the cell is empty";
    Cells group = links_group(&position->links, move.from);
    int count = cells_count(&group);
    if (count >= position->grid->least)
        return NULL;
    return count == 1 ? "the cell has no neighbour of its symbol" : "the group is too small";
}

static int reach(const Position *position, Cell from, Cell *cells)
{
    if (!on_grid(position->grid, from) || !cells_has(&position->links.occupied, from))
        return 0;
    Cells group = links_group(&position->links, from);
    return cells_list(&group, cells);
}

/* One for each group, by their first cells: column by column, from the bottom. */
static size_t list_moves(const Position *position, Move *moves, size_t room)
{
    if (position->outcome.end != END_NONE)
        return 0;
    int least = position->grid->least;
    Cells heads = links_heads(&position->links, least), group;
    size_t count = 0;
    for (; links_next_group(&position->links, least, &heads, &group); count++)
        if (count < room)
            moves[count] = group_move(&group);
    return count;
}

static void board(const Position *position, int8_t *cells)
{
    const Grid *grid = position->grid;
    int8_t rows[BITS + SIDE];
    tiles_store(&position->tiles, grid->planes, rows, grid->width, grid->height);
    memcpy(cells, rows, (size_t)grid->width * (size_t)grid->height);
}

static void sources(const Position *position, uint8_t *mask)
{
    const Grid *grid = position->grid;
    Cells heads = links_heads(&position->links, grid->least), group;
    Cells grouped = grid->least <= 2 ? heads : NO_CELLS;
    if (grid->least <= 2)
        links_flood(&position->links, &grouped);
    else
        while (links_next_group(&position->links, grid->least, &heads, &group))
            grouped = cells_or(grouped, group);
    /* As tiles, the cells of groups hold symbol 1 and all others symbol 0. */
    Tiles marks = {{NO_CELLS, grouped}};
    EACH_PART (i)
        marks.plane[0].part[i] = ~grouped.part[i];
    int8_t rows[BITS + SIDE];
    tiles_store(&marks, FEW_PLANES, rows, grid->width, grid->height);
    memcpy(mask, rows, (size_t)grid->width * (size_t)grid->height);
}

static int preview(const Position *position, Spawn *spawns)
{
    (void)position;
    (void)spawns;
    return 0;
}

static Cell cell_at(const Position *position, Spot spot)
{
    const Grid *grid = position->grid;
    if (spot.row < 0 || spot.row >= grid->height || spot.col < 0 || spot.col >= grid->width)
        return NO_CELL;
    return spot.col * SIDE + grid->height - 1 - spot.row;
}

static Spot spot_of(const Position *position, Cell cell)
{
    return grid_spot(position->grid, cell);
}

const Engine IN_KERNEL(engine) = {
    .name = KERNEL_NAME,
    .grid_size = sizeof(Grid),
    .position_size = sizeof(Position),
    .fits = fits,
    .prepare = prepare,
    .watch = watch,
    .start = start,
    .load = load,
    .play = play,
    .play_out = play_out,
    .move = make_move,
    .forfeit = forfeit,
    .refusal = refusal,
    .moves = list_moves,
    .sources = sources,
    .random_move = random_move,
    .reach = reach,
    .board = board,
    .preview = preview,
    .cell = cell_at,
    .spot = spot_of,
};
