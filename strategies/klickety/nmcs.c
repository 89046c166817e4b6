/* Nested Monte Carlo search (Cazenave, 2009), with the playouts of `tabu`. */
#include "strategies/klickety/script.h"
#include "strategies/strategy.h"

enum { LEVEL, NODES };
enum { MAX_LEVEL = 4 };

static const Param params[] = {
    [LEVEL] = {"level", "depth of nesting", .min = 1, .max = MAX_LEVEL, .initial = 1},
    [NODES] = {"nodes", "moves to play for one board, in as many searches as fit; 0 for one search",
               .min = 0, .max = 1e12, .initial = 1e5},
    {0},
};

typedef struct {
    Script script;
    Grid grid;                          /* with no cap */
    MoveSequence lines[MAX_LEVEL + 1];  /* the result of each level */
    int16_t moves[MAX_LEVEL + 1][BITS]; /* that each level is trying */
    Position tried[MAX_LEVEL + 1];      /* where each level starts */
    int level, tabu;
    uint64_t budget;
    uint64_t first_move; /* of the board */
    StrategyContext *context;
} NestedSearch;

static void *open_search(const Setup *setup, Error *error)
{
    (void)error;
    NestedSearch *nested = memory_new(1, sizeof *nested);
    nested->grid = *setup->grid;
    nested->grid.max_turns = UINT32_MAX;
    nested->level = (int)setup->settings->number[LEVEL];
    nested->budget = (uint64_t)setup->settings->number[NODES];
    return nested;
}

static bool spent(const NestedSearch *nested)
{
    return (nested->budget > 0 && nested->script.nodes >= nested->budget) ||
           strategy_halted(nested->context);
}

static void play_out(NestedSearch *nested, Position *position, MoveSequence *line)
{
    for (line->length = 0; position->outcome.end == END_NONE; nested->script.nodes++) {
        Cells group;
        int count = position_tabu_group(position, nested->tabu, &nested->context->rng, &group);
        line->cell[line->length++] = (int16_t)cells_first(&group);
        position_remove(position, &group, count);
    }
    line->score = position->outcome.score;
}

NEVER_INLINE void play(Position *position, Cell cell)
{
    Cells group = links_group(&position->links, cell);
    position_remove(position, &group, cells_count(&group));
}

/* The moves that a level tries. As in the playouts the tabu symbol waits, though not a pair of it
 * after the tenth move, nor a group that holds all of it. */
static int list_moves(const NestedSearch *nested, const Position *position, int16_t *cells)
{
    const Grid *grid = position->grid;
    int count = 0, whole = grid_count(grid, &position->tiles, nested->tabu);
    for (int pass = 0; pass < 2 && count == 0; pass++) {
        Cells heads = links_heads(&position->links, grid->least), group;
        for (int size; (size = links_next_group(&position->links, grid->least, &heads, &group));) {
            Cell cell = cells_first(&group);
            if (pass > 0 || tiles_symbol(&position->tiles, grid->planes, cell) != nested->tabu ||
                (size <= 2 && position->outcome.moves - nested->first_move > 10) || size == whole)
                cells[count++] = (int16_t)cell;
        }
    }
    return count;
}

/* Tries each move with a search one level down, then makes the next move of the best game that it
 * knows. Leaves that game in nested->lines[level]. */
static void search(NestedSearch *nested, int level)
{
    Position *position = &nested->tried[level];
    MoveSequence *best = &nested->lines[level];
    if (level == 0 || position->outcome.end != END_NONE) {
        play_out(nested, position, best);
        return;
    }
    const MoveSequence *found = &nested->lines[level - 1];
    best->score = INT64_MIN;
    for (int made = 0; position->outcome.end == END_NONE; made++) {
        int16_t *cells = nested->moves[level];
        for (int i = 0, count = list_moves(nested, position, cells); i < count; i++) {
            nested->tried[level - 1] = *position;
            play(&nested->tried[level - 1], cells[i]);
            nested->script.nodes++;
            search(nested, level - 1);
            if (found->score > best->score) {
                best->score = found->score;
                best->length = made + 1 + found->length;
                best->cell[made] = cells[i];
                memcpy(&best->cell[made + 1], found->cell, (size_t)found->length * sizeof(int16_t));
            }
            if (spent(nested))
                return;
        }
        play(position, best->cell[made]);
    }
}

static void plan(NestedSearch *nested, const Position *position)
{
    MoveSequence *best = &nested->script.line;
    best->score = INT64_MIN;
    nested->tabu = position_commonest(position);
    if (!nested->script.planned)
        nested->first_move = position->outcome.stages > 1 ? position->outcome.moves : 0;
    /* With no budget left, a single playout ends the game. */
    bool exhausted = nested->script.planned && (nested->budget == 0 || spent(nested));
    int level = exhausted ? 0 : nested->level;
    do {
        nested->tried[level] = *position;
        nested->tried[level].grid = &nested->grid;
        search(nested, level);
        if (nested->lines[level].score > best->score)
            *best = nested->lines[level];
    } while (nested->budget > 0 && !spent(nested));
    script_start(&nested->script, position);
}

static Move choose(const Position *position, StrategyContext *context)
{
    NestedSearch *nested = context->state;
    nested->context = context;
    if (!script_applies(position, context))
        plan(nested, position);
    return script_next(&nested->script, position->grid);
}

const Strategy IN_KERNEL(nmcs) = {
    .name = "nmcs",
    .about = "Plans the whole board by nested Monte Carlo search over the playouts of tabu.",
    .params = params,
    .proven = true,
    .open = open_search,
    .begin = script_forget,
    .choose = choose,
};
