/* Engine.each_round: the dealer's choices, all of them in turn. */
#pragma once

#include "engine/lines/position.h"

/* Chooses entries `at` and later of the next preview. */
static bool rounds_preview(Position *position, int at, Visitor *visitor)
{
    const Grid *grid = position->grid;
    if (at == position->previewed)
        return visitor->visit(visitor, position);
    bool with_cells = grid->preview == PREVIEW_CELLS;
    for (Cell cell = with_cells ? 0 : NO_CELL; cell < (with_cells ? BITS : 0); cell++) {
        bool open = !with_cells || cells_has(&position->empty, cell);
        for (int i = 0; with_cells && i < at; i++)
            open &= position->next_cell[i] != cell;
        for (int symbol = 0; open && symbol < grid->symbols; symbol++) {
            position->next_symbol[at] = (int8_t)symbol;
            position->next_cell[at] = (int16_t)cell;
            if (!rounds_preview(position, at + 1, visitor))
                return false;
        }
    }
    return true;
}

/* A longer round has too many outcomes to list. */
enum { LONGEST_ROUND = 6 };

/* The cells of a round that have been placed so far. */
typedef struct {
    int count;
    Cell cell[LONGEST_ROUND];
} Placed;

/* Clears what waits for the end of the round, and goes on with each size of the next one. */
static bool rounds_finish(Position *position, Placed placed, Visitor *visitor)
{
    const Grid *grid = position->grid;
    if (grid->spawn_check == CHECK_AFTER)
        position_clear(position, (1U << grid->symbols) - 1, NO_CELL, true, NULL);
    if (grid->spawn_check == CHECK_DRAWN) {
        int symbols[LONGEST_ROUND];
        for (int i = 0; i < placed.count; i++)
            symbols[i] = position_take(position, placed.cell[i]);
        for (int i = 0; i < placed.count; i++) {
            position_put(position, placed.cell[i], symbols[i]);
            position_clear(position, 1U << symbols[i], placed.cell[i], true, NULL);
        }
    }
    position->unchecked = (1U << grid->symbols) - 1;
    bool ended = position->outcome.left > grid->most_occupied, ok = true;
    position->outcome.end = ended ? END_FULL : END_NONE;
    int room = grid->cells - position->outcome.left;
    for (int size = grid->rules.value[LINES_SPAWN]; ok && size <= grid->spawn; size++) {
        position->spawn = size;
        position->previewed = grid->preview == PREVIEW_CELLS && room < size ? room : size;
        if (grid->preview == PREVIEW_NONE || ended)
            position->previewed = 0;
        ok = rounds_preview(position, 0, visitor);
    }
    return ok;
}

/* Places spawns `at` to `count` - 1. Each has a position of its own, `position` + 1. */
static bool rounds_spawn(Position *position, int at, int count, Placed placed, Visitor *visitor)
{
    const Grid *grid = position->grid;
    if (at == count || position->outcome.left == grid->cells)
        return rounds_finish(position, placed, visitor);
    bool shown = position->previewed > 0;
    Cell promised = shown ? position->next_cell[at] : NO_CELL;
    if (promised != NO_CELL && position_symbol(position, promised) != EMPTY) {
        if (grid->preview_taken == TAKEN_SKIP)
            return rounds_spawn(position, at + 1, count, placed, visitor);
        promised = NO_CELL;
    }
    placed.count++;
    for (Cell cell = 0; cell < BITS; cell++) {
        if (!cells_has(&position->empty, cell) || (promised != NO_CELL && cell != promised))
            continue;
        placed.cell[placed.count - 1] = cell;
        for (int symbol = 0; symbol < grid->symbols; symbol++) {
            if (shown && symbol != position->next_symbol[at])
                continue;
            position[1] = *position;
            position_put(position + 1, cell, symbol);
            if (grid->spawn_check == CHECK_EACH)
                position_clear(position + 1, 1U << symbol, cell, true, NULL);
            if (!rounds_spawn(position + 1, at + 1, count, placed, visitor))
                return false;
        }
    }
    return true;
}

static bool rounds_of_size(const Grid *grid, const RoundStart *start, int size, Visitor *visitor)
{
    Position stack[LONGEST_ROUND + 1];
    position_reset(stack, grid);
    if (start->board)
        position_put_board(stack, start->board);
    if (position_round_is_fatal(stack, size)) {
        stack->outcome.end = END_FULL;
        return visitor->visit(visitor, stack);
    }
    stack->previewed = start->previewed;
    for (int i = 0; i < start->previewed; i++) {
        stack->next_symbol[i] = (int8_t)start->preview[i].symbol;
        stack->next_cell[i] = (int16_t)start->preview[i].cell;
    }
    int count = start->previewed ? start->previewed : size;
    return count <= LONGEST_ROUND && rounds_spawn(stack, 0, count, (Placed){0}, visitor);
}

static bool rounds_visit(const Grid *grid, const RoundStart *start, Visitor *visitor)
{
    bool ok = grid->spawn <= LONGEST_ROUND;
    if (start->opening)
        return ok && rounds_of_size(grid, start, start->board ? 0 : grid->opening, visitor);
    for (int size = grid->rules.value[LINES_SPAWN]; ok && size <= grid->spawn; size++)
        ok = rounds_of_size(grid, start, size, visitor);
    return ok;
}
