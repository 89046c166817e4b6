/* The geometry of one Lines rule set: neighbours, paths and lines.
 *
 * Cell = row * stride + column, with stride = width + 1. The spare column is in no set, so no
 * step or line wraps at an edge. */
#pragma once

#include "engine/lines/directions.h"
#include "engine/lines/rules.h"

struct Grid {
    Shift step; /* one cell along each direction */
    /* Shifts of 1, 2, 4... cells that add up to line - 1: ANDing a set with itself shifted by each
     * in turn leaves the starts of its lines. */
    Shift doubling[LINES_MAX_SIDE];
    int doublings;
    int offset[DIRECTIONS]; /* `step` as numbers; a direction not in play repeats the first */
    ptrdiff_t beside[2 * DIRECTIONS]; /* each offset negated, then each as it is */
    Cells all, inner;                 /* inner: off the edge */
    int stride, cells;
    int symbols, spawn; /* the most of any turn; a Position has those of its next round */
    int line, opening, directions, preview;
    int spawn_check, spawn_extra, score_by, preview_taken; /* the values of those rules */
    int most_occupied; /* with more symbols than this on the grid, no turn begins */
    bool free_movement, first_crossing, extra_move, short_round_ends;
    bool lines_stand;       /* a position may hold a line, which spawns made */
    bool move_clears_grid;  /* and any move clears it */
    bool changes_with_turn; /* by a formula */
    bool general;           /* some rule needs the steps that position_play leaves out */
    uint32_t max_turns, rounds_stop;
    const atomic_int *halt; /* see Engine.watch; may be NULL */
    Rules rules;
};

static inline bool grid_fits(const Rules *rules)
{
    return (rules->value[RULE_WIDTH] + 1) * rules->value[RULE_HEIGHT] <= BITS;
}

static inline void grid_set_shift(const Grid *grid, Shift *shift, int cells)
{
    for (int direction = 0; direction < DIRECTIONS; direction++)
        shift_set(shift, direction, cells * grid->offset[direction]);
}

static inline void grid_prepare(Grid *grid, const Rules *rules, uint32_t max_turns)
{
    const int *value = rules->value;
    int stride = value[RULE_WIDTH] + 1;
    *grid = (Grid){
        .offset = {1, stride, stride + 1, stride - 1},
        .stride = stride,
        .cells = rules_cells(rules),
        .symbols = rules_most(rules, RULE_SYMBOLS),
        .line = value[LINES_LINE],
        .spawn = lines_largest_round(rules),
        .opening = value[LINES_OPENING],
        .directions = value[LINES_DIRECTIONS],
        .preview = value[LINES_PREVIEW],
        .spawn_check = value[LINES_SPAWN_CHECK],
        .spawn_extra = value[LINES_SPAWN_EXTRA],
        .score_by = value[LINES_SCORE_BY],
        .preview_taken =
            value[LINES_PREVIEW] == PREVIEW_CELLS ? value[LINES_PREVIEW_TAKEN] : TAKEN_RANDOM,
        .most_occupied = rules_cells(rules) - value[LINES_MIN_EMPTY],
        .free_movement = value[LINES_MOVEMENT] == MOVEMENT_FREE,
        .first_crossing = value[LINES_CROSSING] == CROSSING_FIRST,
        .extra_move = value[LINES_EXTRA_MOVE] == EXTRA_MOVE_YES,
        .short_round_ends = value[LINES_SHORT_ROUND] == SHORT_ROUND_END,
        .lines_stand = value[LINES_SPAWN_CHECK] == CHECK_NEVER,
        .changes_with_turn = rules_change_with_turn(rules),
        .max_turns = max_turns,
        .rounds_stop = lines_rounds_stop(rules),
        .rules = *rules,
    };
    grid->move_clears_grid = grid->lines_stand && value[LINES_MOVE_CHECK] == MOVE_CHECK_GRID;
    grid->general = grid->changes_with_turn || grid->spawn_extra || grid->short_round_ends ||
                    grid->spawn_check == CHECK_DRAWN || grid->preview_taken != TAKEN_RANDOM ||
                    grid->move_clears_grid;
    for (int direction = grid->directions; direction < DIRECTIONS; direction++)
        grid->offset[direction] = grid->offset[0];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        grid->beside[direction] = -grid->offset[direction];
        grid->beside[DIRECTIONS + direction] = grid->offset[direction];
    }
    for (int row = 0; row < value[RULE_HEIGHT]; row++)
        for (int col = 0; col < value[RULE_WIDTH]; col++) {
            cells_flip(&grid->all, row * stride + col);
            if (row % (value[RULE_HEIGHT] - 1) != 0 && col % (value[RULE_WIDTH] - 1) != 0)
                cells_flip(&grid->inner, row * stride + col);
        }
    grid_set_shift(grid, &grid->step, 1);
    for (int length = 1; length < grid->line;) {
        int cells = length;
        while (length + cells > grid->line || cells * (stride + 1) > 63)
            cells--;
        grid_set_shift(grid, &grid->doubling[grid->doublings++], cells);
        length += cells;
    }
}

/* The cells side by side with any of the set. It may hold cells off the grid: intersect it. */
NARROW_INLINE Cells grid_neighbours(const Grid *grid, Cells set)
{
    Cells beside;
    EACH_WORD (i)
        beside.word[i] = cells_word_beside(&set, i, 1) | cells_word_beside(&set, i, grid->stride);
    return beside;
}

/* Spreads `reached` within `open` by a step or more. Returns whether it grew. */
NARROW_INLINE bool grid_spread(const Grid *grid, const Cells *open, Cells *restrict reached)
{
    uint64_t grown = 0, lower = 0;
    int stride = grid->stride;
    EACH_WORD (i) {
        uint64_t before = reached->word[i], way = open->word[i];
        uint64_t higher = i < WORDS - 1 ? reached->word[i + 1] : 0;
        /* The carry of the sum runs along a row to the end of its open cells. */
        uint64_t wider = before | (way ^ (way + before)) | before >> 1 | before << stride |
                         before >> stride | lower >> 63 | lower >> (64 - stride) | higher << 63 |
                         higher << (64 - stride);
        reached->word[i] = wider & way;
        grown |= reached->word[i] ^ before;
        lower = WORDS == 2 ? before : reached->word[i];
    }
    return grown != 0;
}

/* The cells of `open` that are joined to those of `seeds` in it. */
static inline Cells grid_flood(const Grid *grid, Cells open, Cells seeds)
{
    Cells reached = cells_and(seeds, open);
    do
        grid_spread(grid, &open, &reached);
    while (grid_spread(grid, &open, &reached));
    return reached;
}

/* The empty cells among which a symbol can move, once it is on the empty cell `cell`. */
static inline Cells grid_region(const Grid *grid, Cells empty, Cell cell)
{
    return grid->free_movement ? empty : grid_flood(grid, empty, cells_of(cell));
}

/* Grows part of a region to the whole, and returns the symbols that can move into it. */
NARROW_INLINE Cells grid_complete_region(const Grid *grid, Cells empty, Cells *region)
{
    if (grid->free_movement) {
        *region = empty;
        return cells_without(grid->all, empty);
    }
    for (Cells reached = *region;;) {
        grid_spread(grid, &empty, &reached);
        grid_spread(grid, &empty, &reached);
        Cells beside = cells_and(grid_neighbours(grid, reached), grid->all);
        Cells more = cells_without(cells_and(beside, empty), reached);
        if (!cells_any(more)) {
            *region = reached;
            return cells_without(beside, empty);
        }
        reached = cells_or(reached, more);
    }
}

/* The empty cells that a symbol on `from` can move to. */
static inline Cells grid_reachable(const Grid *grid, Cells empty, Cell from)
{
    if (grid->free_movement)
        return empty;
    return grid_flood(grid, empty, grid_neighbours(grid, cells_of(from)));
}

/* The cells of `set` from which a symbol can move into `region`, a union of empty regions. */
static inline Cells grid_touching(const Grid *grid, Cells set, Cells region)
{
    return grid->free_movement ? set : cells_and(set, grid_neighbours(grid, region));
}

/* In each direction, the cells that start `line` cells in a row of the set. */
NARROW_INLINE DirectionSets grid_line_starts(const Grid *grid, const Cells *set)
{
    DirectionSets starts = sets_of(set);
    int i = 0;
    /* Lines of five to eight take three doublings, and those are worth having without a loop. */
    if (WORDS <= 3 && grid->doublings >= 3)
#pragma GCC unroll 3
        for (; i < 3; i++)
            starts = sets_and(starts, sets_back(starts, &grid->doubling[i]));
    for (; i < grid->doublings; i++)
        starts = sets_and(starts, sets_back(starts, &grid->doubling[i]));
    return starts;
}

/* The cells that clear when one symbol has the cells of `set`. Under `--crossing first` all its
 * lines must pass through one cell, as they do unless Grid.lines_stand. */
static inline Cells grid_lines(const Grid *grid, const Cells *set)
{
    DirectionSets lines = grid_line_starts(grid, set);
    for (int i = 0; i < grid->doublings; i++)
        lines = sets_or(lines, sets_forward(lines, &grid->doubling[i]));
    if (grid->first_crossing)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            if (cells_any(sets_along(&lines, direction)))
                return sets_along(&lines, direction);
    return sets_union(lines);
}
