/* Draws cells from a set without replacement. */
#pragma once

#include <string.h>

#include "engine/lines/lanes.h"

enum { USUAL_DRAWS = 3 };

/* Cell number ranks[0] of the set, then number ranks[1] of what is left, then number ranks[2]. It
 * may write a fourth cell. */
ALWAYS_INLINE void cells_draw_three(const Cells *set, const int *ranks, int16_t *cells)
{
    /* Each becomes a rank in the whole set, so that no select waits for another. */
    int a = ranks[0], b = ranks[1], c = ranks[2];
    c += c >= b;
    c += c >= a, b += b >= a;
#ifdef __AVX2__
    if (RARELY(bits_bmi2_is_slow)) {
        CellLanes sets;
        EACH_LANE_WORD (i)
            sets.word[i] = words_of(set->word[i]);
        typedef int16_t FourCells __attribute__((vector_size(8)));
        Words found = lanes_select(&sets, (Words)(SignedWords){a, b, c, 0});
        FourCells narrow = __builtin_convertvector(found, FourCells);
        memcpy(cells, &narrow, sizeof narrow);
        return;
    }
#endif
    cells[0] = (int16_t)cells_select_stored(set, a);
    cells[1] = (int16_t)cells_select_stored(set, b);
    cells[2] = (int16_t)cells_select_stored(set, c);
}
