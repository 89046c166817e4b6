/* Sampled spawn rounds for the look-ahead. They come from the strategy's own stream, never from the
 * dealer's. */
#pragma once

#include "strategies/lines/expert/evaluate.h"

static inline SpawnRound futures_next_round(const Position *position)
{
    return (SpawnRound){position->spawn, position->symbols};
}

/* Gives the next round's symbols distinct empty cells where they have none. Each draws cells of
 * the whole grid until one is free, so that similar positions get the same spawns from a key. */
static void futures_draw_cells(Position *position, const Layout *layout, uint64_t key)
{
    Cells open = position->empty;
    position->previewed = at_most(position->previewed, layout->cells - position->outcome.left);
    for (int i = 0; i < position->previewed; i++) {
        Cell cell = position->next_cell[i];
        if (cell != NO_CELL && cells_has(&open, cell))
            cells_flip(&open, cell);
        else
            position->next_cell[i] = NO_CELL;
    }
    for (int i = 0; i < position->previewed; i++) {
        if (position->next_cell[i] != NO_CELL)
            continue;
        Rng rng = {rng_mix(key + (uint64_t)i)};
        Cell cell;
        do
            cell = layout->cell[rng_below(&rng, layout->cells)];
        while (!cells_has(&open, cell));
        cells_flip(&open, cell);
        position->next_cell[i] = (int16_t)cell;
    }
}

static void futures_draw_symbols(Position *position, Rng *rng)
{
    position->previewed = position->spawn;
    for (int i = 0; i < position->previewed; i++) {
        position->next_symbol[i] = (int8_t)rng_below(rng, position->symbols);
        position->next_cell[i] = NO_CELL;
    }
}

/* Drops the previewed symbols whose cells are taken. */
static void futures_skip_taken(Position *position)
{
    int kept = 0;
    for (int i = 0; i < position->previewed; i++) {
        position->next_symbol[kept] = position->next_symbol[i];
        position->next_cell[kept] = position->next_cell[i];
        kept += position_symbol(position, position->next_cell[i]) == EMPTY;
    }
    position->previewed = kept;
}

static bool futures_sample_round(Evaluator *evaluator, Position *position, const Spawn *suggested,
                                 Rng *rng)
{
    const Layout *layout = &evaluator->counts.layout;
    const Grid *grid = position->grid;
    int preview = grid->preview;
    if (position_round_is_fatal(position, position->spawn))
        return false;
    if (grid->preview_taken == TAKEN_SKIP)
        futures_skip_taken(position);
    if (preview == PREVIEW_NONE)
        futures_draw_symbols(position, rng);
    for (int i = 0; suggested && preview != PREVIEW_CELLS && i < position->previewed; i++) {
        position->next_cell[i] = (int16_t)suggested[i].cell;
        if (preview == PREVIEW_NONE)
            position->next_symbol[i] = (int8_t)suggested[i].symbol;
    }
    futures_draw_cells(position, layout, rng_next(rng));
    evaluator_place_preview(position);
    position->previewed = 0;
    if (grid->spawn_extra && !grid->changes_with_turn)
        position_follow_turn(position, ++position->outcome.turns);
    if (preview != PREVIEW_NONE)
        futures_draw_symbols(position, rng);
    if (preview == PREVIEW_CELLS)
        futures_draw_cells(position, layout, rng_next(rng));
    return position->outcome.left <= grid->most_occupied;
}
