/* The windows of a rule set: each run of `line` cells in which a line could stand. Cells have
 * the kernels' numbers. */
#pragma once

#include "engine/engine.h"
#include "engine/lines/rules.h"
#include "strategies/nn/scalar.h"

enum {
    USUAL_CELLS = 81, /* of the classic grid, for which the settings were chosen */
    MOST_CELLS = (LINES_MAX_SIDE + 1) * LINES_MAX_SIDE,
    MOST_WINDOWS = 4 * LINES_MAX_SIDE * LINES_MAX_SIDE,
    WINDOW_PLACES = 33,
    RINGS = 3,
    BLOCK_BITS = 9,
    BLOCKS = RINGS << BLOCK_BITS,
};

typedef struct {
    int16_t first;
    uint8_t step;
    uint8_t place; /* how it lies to the edges; the same for its mirror images */
} Window;

typedef struct {
    int windows, cells, stride;
    /* `windows`, and the end of the cells' numbers, rounded up to whole vectors in any kernel. */
    int span, numbers;
    Window window[MOST_WINDOWS];
    int16_t cell[MOST_CELLS]; /* the grid's cells in order */
    /* Each cell's block on an empty grid. A block is a cell's distance from the edge, then a bit
     * for each cell of the 3x3 around it, set unless that is empty. */
    uint16_t block[MOST_CELLS + 64];
    /* The windows through cell c are through[first_through[c] .. first_through[c + 1]). */
    int first_through[MOST_CELLS + 1];
    int16_t *through;
    bool parts[1 << BLOCK_BITS]; /* whether a symbol amid such a block may part a region */
    int8_t *member; /* [cell * span + window]: 1 when the window holds the cell; then 64 of 0 */
} Layout;

static inline Cell layout_cell(int width, int row, int col)
{
    return row * (width + 1) + col;
}

void layout_open(Layout *layout, const Rules *rules);
void layout_close(Layout *layout);

/* For a block whose centre is occupied: how many separate walls the centre joins, less one. So
 * it is -1 for a symbol that stands alone, and positive for one that may close a passage. */
int block_walls(int block);
