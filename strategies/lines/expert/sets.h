/* Counting in sets of cells and in windows. On wide kernels a window is read only in the words
 * that it spans, so that a position costs no more than its cells do; and whole sets are read by
 * shared functions, which compile in a fraction of the time. */
#pragma once

#include "engine/lines/position.h"
#include "strategies/lines/expert/vectors.h"

NARROW_INLINE int set_count_in(const Cells *set, const Cells *other)
{
    return cells_count(cells_and(*set, *other));
}

ALWAYS_INLINE int set_count(const Cells *set)
{
    return set_count_in(set, set);
}

NARROW_INLINE Cells set_neighbours(const Grid *grid, const Cells *set)
{
    return grid_neighbours(grid, *set);
}

NARROW_INLINE int set_list(const Cells *set, Cell *list)
{
    int count = 0;
    for (int i = 0; i < WORDS; i++)
        for (uint64_t word = set->word[i]; word; word &= word - 1)
            list[count++] = 64 * i + bits_first(word);
    return count;
}

/* The line length of the presets that this kernel plays, for which loops are unrolled. */
enum { USUAL_LINE = BYTES < 32 ? 0 : WORDS == 1 ? 3 : WORDS == 2 ? 5 : 0 };

static inline bool is_usual_line(int line)
{
    return USUAL_LINE != 0 && line == USUAL_LINE;
}

/* A vector's worth of the set, from cell `at`: -1 for each cell that it holds. */
ALWAYS_INLINE Bytes set_bytes(const Cells *set, int at)
{
    return bytes_of_bits(set->word[(unsigned)at / 64] >> (unsigned)at % 64);
}

/* Copies all but the preview and the sets of symbols that the rules lack. */
ALWAYS_INLINE void position_copy(Position *restrict to, const Position *restrict from)
{
    _Static_assert(offsetof(Position, next_symbol) + 3 * BITS + _Alignof(Position) > sizeof *from,
                   "the preview must come last");
    memcpy(to, from, offsetof(Position, of));
    for (int symbol = from->grid->symbols; symbol-- > 0;)
        to->of[symbol] = from->of[symbol];
    enum { START = offsetof(Position, padded), SIZE = offsetof(Position, next_symbol) - START };
    UNROLL(4)
    for (int at = 0; at < SIZE; at += 32)
        memcpy((char *)to + START + at, (const char *)from + START + at, 32);
}

/* Removes the lowest cell of a set, and returns it. There must be one. A loop of these has one
 * end to mispredict, where EACH_CELL has one for each word. */
ALWAYS_INLINE Cell set_pop(Cells *set)
{
    Cell cell = cells_first(*set);
    cells_flip(set, cell);
    return cell;
}

/* The set moved by `step` places, 1..63, to lower cells or to higher ones. */
static inline Cells cells_shift_down(Cells set, int step)
{
    EACH_WORD (i)
        set.word[i] = set.word[i] >> step | (i < WORDS - 1 ? set.word[i + 1] << (64 - step) : 0);
    return set;
}

static inline Cells cells_shift_up(Cells set, int step)
{
    Cells moved;
    EACH_WORD (i)
        moved.word[i] = set.word[i] << step | (i > 0 ? set.word[i - 1] >> (64 - step) : 0);
    return moved;
}

typedef struct {
    Cells cells;
    int first_word, last_word;
} WindowCells;

#if KERNEL_WIDTH <= 3
#define EACH_WINDOW_WORD(i, window) EACH_WORD (i)
#else
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define EACH_WINDOW_WORD(i, window) \
    for (int i = (window)->first_word; (i) <= (window)->last_word; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

/* The window's cells that are in both sets. */
ALWAYS_INLINE int window_count_in(const WindowCells *window, const Cells *set, const Cells *other)
{
    int count = 0;
    EACH_WINDOW_WORD (i, window)
        count += bits_count(window->cells.word[i] & set->word[i] & other->word[i]);
    return count;
}

ALWAYS_INLINE void window_add_to(const WindowCells *window, Cells *set)
{
    EACH_WINDOW_WORD (i, window)
        set->word[i] |= window->cells.word[i];
}
