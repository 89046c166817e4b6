/* Imagined spawns. They come from the strategy's own stream, never from the dealer's. */
#pragma once

#include "strategies/lines/expert/think.h"

/* Spawns drawn without replacement, so that a few futures cover every cell, and more of them
 * every symbol on it. Each card alone is uniform. */
typedef struct {
    Spawn card[BITS];
    int count, left;
} Deck;

static inline void deck_open(Deck *deck, Cells open, int symbols, Rng *rng)
{
    Cell cells[BITS];
    int count = cells_list(open, cells);
    *deck = (Deck){.count = count};
    for (int i = 0; i < deck->count; i++)
        deck->card[i] = (Spawn){cells[i], rng_below(rng, symbols)};
}

static inline Spawn deck_draw(Deck *deck, int symbols, Rng *rng)
{
    deck->left = deck->left ? deck->left : deck->count;
    int at = rng_below(rng, deck->left--);
    Spawn card = deck->card[at];
    deck->card[at] = deck->card[deck->left];
    deck->card[deck->left] = (Spawn){card.cell, (card.symbol + 1) % symbols};
    return card;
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
    position->previewed = position->grid->spawn;
    for (int i = 0; i < position->previewed; i++) {
        position->next_symbol[i] = (int8_t)rng_below(rng, position->grid->symbols);
        position->next_cell[i] = NO_CELL;
    }
}

/* An imagined spawn round, and the preview after it. `cards`, unless NULL, suggests the spawns. */
static void futures_spawn(Position *position, const Layout *layout, const Spawn *cards, Rng *rng)
{
    int preview = position->grid->preview;
    if (preview == PREVIEW_NONE)
        futures_draw_symbols(position, rng);
    for (int i = 0; cards && preview != PREVIEW_CELLS && i < position->previewed; i++) {
        position->next_cell[i] = (int16_t)cards[i].cell;
        if (preview == PREVIEW_NONE)
            position->next_symbol[i] = (int8_t)cards[i].symbol;
    }
    futures_draw_cells(position, layout, rng_next(rng));
    mind_land(position);
    position->previewed = 0;
    if (preview != PREVIEW_NONE)
        futures_draw_symbols(position, rng);
    if (preview == PREVIEW_CELLS)
        futures_draw_cells(position, layout, rng_next(rng));
}
