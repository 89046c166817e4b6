/* What a symbol gains, summed over the live windows, by leaving a cell or by arriving on one. */
#pragma once

#include "engine/lines/words.h"
#include "strategies/lines/bfs/windows.h"

enum {
    GROUP = 8, /* symbols that are ranked at once, a vector lane each */
    GROUPS = (MAX_SYMBOLS + GROUP - 1) / GROUP,
    GROUP_PARTS = GROUP / WORD_LANES,
    MOST_GOALS = 8,
    GOAL_WORTH = LINE_WORTH / 26, /* three of five, with no blocker */
};

/* Two words, which one vector operation updates. As two scalars they take several times as long on
 * wide grids, on Zen 4. */
typedef uint64_t CellGain __attribute__((vector_size(16), may_alias));
enum {
    CHANGE, /* a Rank: the gain when the cell's symbol leaves, or a blocker arrives */
    WITHIN, /* bit i % 64 for each Gains.live[i] that holds the cell */
};

typedef struct {
    CellGain bit; /* its bit of WITHIN */
    const WindowValue *value;
    const uint8_t *holding; /* by Windows.content */
    uint16_t number;
    uint8_t leader;
} LiveWindow;

typedef struct {
    /* On top of the change, when a symbol arrives in windows that it leads. Between moves, 0. */
    _Alignas(64) Rank bonus[GROUPS][BITS][GROUP];
    CellGain cell[BITS];
    Words lane_of[GROUPS][MAX_SYMBOLS][GROUP_PARTS]; /* LEAVING_BITS in the symbol's own lane */
    Rank *bonus_of[MAX_SYMBOLS];                     /* each symbol's on cell 0 */
    int extent;                                      /* cells up to the last on the grid */
    /* The windows that are close to a line. The first `goals` of them count. */
    const LiveWindow *goal[MOST_WINDOWS + 1];
    int goals;
    LiveWindow live[MOST_WINDOWS];
    int lives;
    Cells cells_of[WORDS <= 2 ? MOST_WINDOWS : 1]; /* by a window's number */
} Gains;

static inline void gains_prepare(Gains *gains, const Grid *grid)
{
    gains->extent = grid->stride * grid->rules.value[RULE_HEIGHT];
    for (int i = 0; i < MOST_WINDOWS; i++)
        gains->live[i].bit[WITHIN] = UINT64_C(1) << i % 64;
    for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++) {
        int group = symbol / GROUP, lane = symbol % GROUP;
        gains->bonus_of[symbol] = (Rank *)gains->bonus + group * BITS * GROUP + lane;
        gains->lane_of[group][symbol][lane / WORD_LANES][lane % WORD_LANES] = LEAVING_BITS;
    }
    DirectionSets starts = grid_line_starts(grid, &grid->all);
    for (int number = 0; WORDS <= 2 && number < MOST_WINDOWS; number++)
        if (*sets_word(&starts, (size_t)number / BITS, (size_t)number % BITS / 64) >> number % 64 &
            1)
            gains->cells_of[number] = windows_cells(grid, number);
}

/* Gives each cell no gain, and no window. */
ALWAYS_INLINE void gains_reset(Gains *gains)
{
    enum { CELLS = WORD_LANES / 2 }; /* in a vector */
    Words blank = {0}, next = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        blank[2 * cell + CHANGE] = rank_of_cell(cell);
        next[2 * cell + CHANGE] = rank_of_cell(CELLS) - rank_of_cell(0);
    }
    Words *vectors = (Words *)gains->cell;
    for (size_t at = 0, end = (size_t)gains->extent / CELLS; at <= end && at < BITS / CELLS;
         at += 16) {
        UNROLL(16)
        for (size_t i = 0; i < 16; i++, blank += next)
            (vectors + at)[i] = blank;
    }
}

ALWAYS_INLINE void gains_add(Gains *restrict gains, const Windows *restrict windows,
                             const LiveWindow *window, size_t cell, size_t step, int line)
{
    const WindowValue *value = window->value;
    const uint8_t *holding = window->holding;
    CellGain bit = window->bit;
    Rank *bonus = gains->bonus_of[window->leader] + cell * GROUP;
    const int8_t *content = &windows->content[cell];
    CellGain *gain = &gains->cell[cell];
    UNROLL(5)
    for (int i = 0; i < line; i++) {
        if (i > 0) {
            content += step;
            gain = opaque(gain + step);
            bonus = opaque(bonus + step * GROUP);
        }
        size_t held = holding[*content];
        *gain = (*gain + (CellGain){value->change[held]}) | bit;
        *bonus += value->bonus[held];
    }
}

/* Lists and adds up the live windows, by direction and then by first cell. It is one loop, since
 * the end of each costs a mispredicted branch. */
ALWAYS_INLINE void gains_sum_lines(Gains *restrict gains, Windows *restrict windows,
                                   const Grid *restrict grid, int line)
{
    struct {
        uint64_t starts;
        size_t number;
    } words[DIRECTIONS * WORDS + 1], *word = words;
    int lives = 0;
    UNROLL(4)
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        UNROLL(2)
    for (size_t i = 0; i < WORDS; i++) {
        word->starts = *sets_word(&windows->live, direction, i);
        word->number = direction * BITS + 64 * i;
        lives += bits_count(word->starts);
        word += word->starts != 0;
    }
    word->starts = 0;
    word = words;
    uint64_t starts = word->starts;
    const LiveWindow **goal = gains->goal;
    for (LiveWindow *window = gains->live, *end = window + lives; window != end; window++) {
        size_t number = word->number + (size_t)bits_first(starts);
        starts &= starts - 1;
        uint64_t done = starts == 0;
        starts |= word[1].starts & -done;
        word += done;
        window->number = (uint16_t)number;
        window->leader = (uint8_t)windows->leader[number];
        window->value = windows_value_of(windows, number);
        window->holding = &windows->holding[window->leader][1];
        *goal = window;
        goal += window->value->worth >= GOAL_WORTH;
        gains_add(gains, windows, window, number % BITS, (size_t)grid->offset[number / BITS], line);
    }
    gains->lives = lives;
    gains->goals = goal - gains->goal < MOST_GOALS ? (int)(goal - gains->goal) : MOST_GOALS;
}

/* Call gains_reset first. */
NEVER_INLINE void gains_sum(Gains *restrict gains, Windows *restrict windows, const Grid *grid)
{
    if (has_classic_line(grid))
        gains_sum_lines(gains, windows, grid, 5);
    else
        gains_sum_lines(gains, windows, grid, grid->line);
}
