/* Positions and moves as learning programs take them: arrays of a fixed size, and one number for
 * an action. A cell's number is row * width + column. An action is from * cells + to or, in a game
 * whose moves name one cell, that cell. */
#pragma once

#include "sim/run/plan.h"

/* What a padded array holds outside the grid. */
enum { OFF_THE_GRID = -2 };

/* The sizes of a rule set's arrays. */
typedef struct {
    int width, height, cells, actions;
    int symbols, preview; /* the most that there can be, and that the preview can show */
    bool preview_cells, has_targets;
} Extent;

Extent extent_of(const Rules *rules);

/* The least that holds every rule set and board of an expanded plan. */
Extent extent_of_plan(const Plan *plan);

/* Translates for one rule set and kernel. */
typedef struct {
    const Engine *engine;
    Extent extent; /* the grid stands at its top left */
    int grid_width, grid_height;
    int16_t cell_of[MAX_CELLS];   /* the kernel's Cell for each number, or NO_CELL */
    int16_t number_of[MAX_CELLS]; /* and back */
} Encoding;

/* `position` is any of these rules. `extent` is theirs, or a larger one. */
void encoding_prepare(Encoding *encoding, const Engine *engine, const Rules *rules,
                      const Position *position, Extent extent);

/* Writes extent.cells values: a symbol, EMPTY or OFF_THE_GRID. */
void encoding_board(const Encoding *encoding, const Position *position, int8_t *cells);

/* NO_CELL for a number off the grid, and -1 for NO_CELL. */
static inline Cell encoding_cell(const Encoding *encoding, int64_t number)
{
    return number >= 0 && number < encoding->extent.cells ? encoding->cell_of[number] : NO_CELL;
}

static inline int encoding_number(const Encoding *encoding, Cell cell)
{
    return cell == NO_CELL ? -1 : encoding->number_of[cell];
}

/* The action must be from 0 to extent.actions - 1. */
static inline Move encoding_move(const Encoding *encoding, int32_t action)
{
    int cells = encoding->extent.cells;
    if (!encoding->extent.has_targets)
        return (Move){encoding->cell_of[action], NO_CELL};
    return (Move){encoding->cell_of[action / cells], encoding->cell_of[action % cells]};
}

static inline int32_t encoding_action(const Encoding *encoding, Move move)
{
    int from = encoding->number_of[move.from];
    if (!encoding->extent.has_targets)
        return from;
    return from * encoding->extent.cells + encoding->number_of[move.to];
}

/* Writes extent.preview symbols and cell numbers, with -1 for what is not shown. Either array may
 * be NULL. */
void encoding_preview(const Encoding *encoding, const Position *position, int8_t *symbols,
                      int16_t *cells);
