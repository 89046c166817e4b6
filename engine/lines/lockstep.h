/* Plays several games of `random` at once, one in each lane of a vector, for as long as they make
 * no line. Until then they keep step: each has as many symbols as the others, and nothing scores.
 * Most games on a grid of 9x9 or more never make one. A game that does is given up, to be played
 * again by position.h, which this follows draw for draw. */
#pragma once

#include "engine/lines/grid.h"
#include "engine/lines/lanes.h"

enum { SYMBOL_BITS = 5, LOCKSTEP_MOST_SPAWNS = 16 };

typedef struct {
    const Grid *grid;
    int room, bits;       /* empty cells; bits in a symbol's number */
    Words dealer, player; /* the states of the random streams */
    CellLanes empty;
    CellLanes with_bit[SYMBOL_BITS]; /* the symbols whose number has each bit set */
    int previewed;
    Words next_symbol[LOCKSTEP_MOST_SPAWNS], next_cell[LOCKSTEP_MOST_SPAWNS];
} Lockstep;

ALWAYS_INLINE Words lockstep_draw(Words *state)
{
    return words_random(*state += RNG_STEP);
}

ALWAYS_INLINE Words lockstep_take(Words *random, int bound)
{
    return words_take(random, words_of((uint32_t)bound));
}

/* As position_place_round. */
ALWAYS_INLINE void lockstep_spawn_round(Lockstep *games, int count)
{
    const Grid *grid = games->grid;
    bool shows_cells = games->previewed && grid->preview == PREVIEW_CELLS;
    for (int n = 0; n < count && games->room > 0; n++, games->room--) {
        Words symbol = games->previewed ? games->next_symbol[n] : (Words){0}, cell = {0},
              free = {0};
        if (shows_cells) {
            cell = games->next_cell[n];
            EACH_LANE_WORD (i)
                free |= games->empty.word[i] & lanes_bit(cell, i);
        }
        Words by_chance = (Words)(free == 0);
        if (words_any(by_chance)) {
            Words random = words_random(games->dealer += RNG_STEP & by_chance);
            if (!games->previewed)
                symbol = lockstep_take(&random, grid->symbols);
            Words drawn = lanes_select(&games->empty, lockstep_take(&random, games->room));
            cell = words_pick(by_chance, drawn, cell);
        }
        EACH_LANE_WORD (i)
            games->empty.word[i] ^= lanes_bit(cell, i);
        for (int bit = 0; bit < games->bits; bit++, symbol >>= 1)
            EACH_LANE_WORD (i)
                games->with_bit[bit].word[i] |= lanes_bit(cell, i) & -(symbol & 1);
    }
}

/* As position_draw_preview. */
ALWAYS_INLINE void lockstep_draw_preview(Lockstep *games, int count)
{
    const Grid *grid = games->grid;
    games->previewed = count;
    if (grid->preview == PREVIEW_CELLS && games->room < count)
        games->previewed = games->room;
    Words ranks[LOCKSTEP_MOST_SPAWNS];
    for (int n = 0; n < games->previewed; n++) {
        Words random = lockstep_draw(&games->dealer);
        games->next_symbol[n] = lockstep_take(&random, grid->symbols);
        if (grid->preview != PREVIEW_CELLS)
            continue;
        /* A rank among the cells that are left becomes one among all the empty ones. */
        Words rank = ranks[n] = lockstep_take(&random, games->room - n);
        for (int earlier = n - 1; earlier >= 0; earlier--)
            rank += 1 + (Words)((SignedWords)ranks[earlier] > (SignedWords)rank);
        games->next_cell[n] = lanes_select(&games->empty, rank);
    }
}

/* Where a symbol on `from` goes: to `wanted` if it can, else to a cell drawn among those it can. */
ALWAYS_INLINE Words lockstep_walk(const Lockstep *games, Words from, Words wanted, Words random)
{
    Words stride = words_of((uint64_t)games->grid->stride), grown, lost;
    CellLanes open, reached;
    EACH_LANE_WORD (i) {
        reached.word[i] = lanes_bit(from, i);
        open.word[i] = games->empty.word[i] | reached.word[i];
    }
    do {
        UNROLL(2)
        for (int step = 0; step < 4; step++)
            grown = lanes_spread(stride, &open, &reached);
        Words arrived = {0};
        EACH_LANE_WORD (i)
            arrived |= reached.word[i] & lanes_bit(wanted, i);
        lost = (Words)(arrived == 0);
    } while (words_any(grown & lost));
    if (!words_any(lost))
        return wanted;
    EACH_LANE_WORD (i)
        reached.word[i] &= games->empty.word[i];
    return words_pick(lost, lanes_select(&reached, words_take(&random, lanes_count(&reached))),
                      wanted);
}

/* As position_random_move, then position_move. */
ALWAYS_INLINE void lockstep_move(Lockstep *games)
{
    const Grid *grid = games->grid;
    CellLanes movable;
    EACH_LANE_WORD (i) {
        movable.word[i] = grid->all.word[i] & ~games->empty.word[i];
        if (!grid->free_movement)
            movable.word[i] &= lanes_neighbours(&games->empty, i, words_of((uint64_t)grid->stride));
    }
    Words random = lockstep_draw(&games->player);
    Words to = lanes_select(&games->empty, lockstep_take(&random, games->room));
    Words from = lanes_select(&movable, words_take(&random, lanes_count(&movable)));
    if (!grid->free_movement)
        to = lockstep_walk(games, from, to, random);
    if (RARELY(grid->preview_taken == TAKEN_SOURCE))
        for (Words *cell = games->next_cell; cell < games->next_cell + games->previewed; cell++)
            *cell = words_pick((Words)(*cell == to), from, *cell);
    EACH_LANE_WORD (i)
        games->empty.word[i] ^= lanes_bit(from, i) | lanes_bit(to, i);
    for (CellLanes *with_bit = games->with_bit; with_bit < games->with_bit + games->bits;
         with_bit++) {
        Words has = {0};
        EACH_LANE_WORD (i)
            has |= with_bit->word[i] & lanes_bit(from, i);
        EACH_LANE_WORD (i)
            with_bit->word[i] ^= (lanes_bit(from, i) | lanes_bit(to, i)) & ~(Words)(has == 0);
    }
}

/* Not 0 in the games that have a line. Spawns break none, so one look after each round sees all. */
ALWAYS_INLINE Words lockstep_lines(const Lockstep *games)
{
    const Grid *grid = games->grid;
    CellLanes occupied, joined;
    EACH_LANE_WORD (i)
        occupied.word[i] = grid->all.word[i] & ~games->empty.word[i];
    Words lines = {0};
    for (int direction = 0; direction < grid->directions; direction++) {
        int offset = grid->offset[direction];
        Words step = words_of((uint64_t)offset);
        EACH_LANE_WORD (i)
            joined.word[i] = occupied.word[i] & lanes_back(&occupied, i, step);
        for (const CellLanes *with_bit = games->with_bit; with_bit < games->with_bit + games->bits;
             with_bit++)
            EACH_LANE_WORD (i)
                joined.word[i] &= ~(with_bit->word[i] ^ lanes_back(with_bit, i, step));
        for (int length = 2; length < grid->line; length++)
            EACH_LANE_WORD (i)
                joined.word[i] &= lanes_back(&joined, i, step);
        EACH_LANE_WORD (i)
            lines |= joined.word[i];
    }
    return lines;
}

/* Strategy.play_together for `random`. */
static inline unsigned lockstep_play(const Grid *grid, const Rng *dealers, const Rng *players,
                                     Outcome *outcomes)
{
    if (grid->changes_with_turn || grid->spawn > LOCKSTEP_MOST_SPAWNS ||
        grid->preview_taken == TAKEN_SKIP)
        return 0;
    Lockstep games = {grid, .room = grid->cells};
    while (1 << games.bits < grid->symbols)
        games.bits++;
    for (int lane = 0; lane < GAMES_TOGETHER; lane++) {
        games.dealer[lane] = dealers[lane].state;
        games.player[lane] = players[lane].state;
    }
    EACH_LANE_WORD (i)
        games.empty.word[i] = words_of(grid->all.word[i]);
    Words no_line = ~(Words){0};
    uint32_t turns = 0;
    bool ended;
    for (int count = grid->opening;; turns++) {
        ended = grid->short_round_ends && games.room < count;
        lockstep_spawn_round(&games, ended ? 0 : count);
        ended |= grid->cells - games.room > grid->most_occupied;
        no_line &= (Words)(lockstep_lines(&games) == 0);
        if (ended || turns == grid->max_turns || !words_any(no_line))
            break;
        count = grid->spawn;
        if (RARELY(grid->spawn_extra) && !lines_extra_spawn(grid->spawn_extra, turns + 1))
            count = grid->rules.value[LINES_SPAWN];
        if (grid->preview != PREVIEW_NONE)
            lockstep_draw_preview(&games, count);
        lockstep_move(&games);
    }
    for (int lane = 0; lane < GAMES_TOGETHER; lane++)
        outcomes[lane] = (Outcome){.moves = turns,
                                   .turns = turns,
                                   .left = grid->cells - games.room,
                                   .end = ended ? END_FULL : END_CAP};
    return words_greater(no_line & 1, (Words){0});
}
