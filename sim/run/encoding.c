#include "sim/run/encoding.h"

#include <string.h>

#include "engine/rule_formulas.h"

Extent extent_of(const Rules *rules)
{
    const Game *game = rules->game;
    Extent extent = {rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT], rules_cells(rules),
                     .symbols = rules_most(rules, RULE_SYMBOLS),
                     .has_targets = game->moves_have_target};
    extent.actions = extent.has_targets ? extent.cells * extent.cells : extent.cells;
    if (game->preview_size)
        extent.preview = game->preview_size(rules, &extent.preview_cells);
    return extent;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

Extent extent_of_plan(const Plan *plan)
{
    Extent all = {.has_targets = plan->game->moves_have_target};
    for (size_t i = 0; i < plan->count; i += plan->strategies.count)
        for (size_t board = 0; board < (plan->varies ? plan->board_count : 1); board++) {
            Deal deal;
            plan_deal(plan, &plan->combinations[i], board, &deal);
            Extent one = extent_of(&deal.combination.rules);
            all.width = larger(all.width, one.width);
            all.height = larger(all.height, one.height);
            all.symbols = larger(all.symbols, one.symbols);
            all.preview = larger(all.preview, one.preview);
            all.preview_cells |= one.preview_cells;
        }
    all.cells = all.width * all.height;
    all.actions = all.has_targets ? all.cells * all.cells : all.cells;
    return all;
}

void encoding_prepare(Encoding *encoding, const Engine *engine, const Rules *rules,
                      const Position *position, Extent extent)
{
    encoding->engine = engine;
    encoding->extent = extent;
    encoding->grid_width = rules->value[RULE_WIDTH];
    encoding->grid_height = rules->value[RULE_HEIGHT];
    for (int number = 0; number < extent.cells; number++) {
        Cell cell = engine->cell(position, (Spot){number / extent.width, number % extent.width});
        encoding->cell_of[number] = (int16_t)cell;
        if (cell != NO_CELL)
            encoding->number_of[cell] = (int16_t)number;
    }
}

void encoding_board(const Encoding *encoding, const Position *position, int8_t *cells)
{
    const Extent *extent = &encoding->extent;
    int width = encoding->grid_width, height = encoding->grid_height;
    if (width * height == extent->cells) {
        encoding->engine->board(position, cells);
        return;
    }
    int8_t grid[MAX_CELLS];
    encoding->engine->board(position, grid);
    memset(cells, OFF_THE_GRID, (size_t)extent->cells);
    for (int row = 0; row < height; row++)
        memcpy(&cells[row * extent->width], &grid[row * width], (size_t)width);
}

void encoding_preview(const Encoding *encoding, const Position *position, int8_t *symbols,
                      int16_t *cells)
{
    Spawn spawns[MAX_CELLS];
    int shown = encoding->engine->preview(position, spawns), room = encoding->extent.preview;
    for (int i = 0; i < room; i++) {
        Spawn spawn = i < shown ? spawns[i] : (Spawn){NO_CELL, EMPTY};
        if (symbols)
            symbols[i] = (int8_t)spawn.symbol;
        if (cells)
            cells[i] = (int16_t)encoding_number(encoding, spawn.cell);
    }
}
