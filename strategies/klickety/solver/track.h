/* Keeps a search near its Guide. The track is the list of the positions that the guiding game goes
 * through, and each position of the search has a place on it. */
#pragma once

#include "engine/klickety/position.h"
#include "engine/memory.h"
#include "strategies/klickety/solver/search.h"
#include "strategies/nn/scalar.h"

enum { TRACK_LOOKAHEAD = 3 }; /* the most places that one move can advance */

typedef struct {
    Cells *sets; /* `planes` of them for each place; the owner frees them */
    size_t room;
    int length, planes;
    uint64_t outside; /* the columns outside the window */
} Track;

typedef struct {
    int place;
    uint64_t astray; /* the outside columns that differ from the track's at that place */
} Deviation;

ALWAYS_INLINE uint64_t track_differences(const Track *track, int place, const Cells *planes)
{
    const Cells *own = &track->sets[place * track->planes];
    Cells differing = NO_CELLS;
    EACH_PLANE (p, track->planes)
        EACH_PART (i)
            differing.part[i] |= own[p].part[i] ^ planes[p].part[i];
    return cells_columns(&differing);
}

/* A move within the window makes no new place. Fails only for lack of memory. */
static inline bool track_lay(Track *track, const Position *root, const Guide *guide, Error *error)
{
    int planes = track->planes = root->grid->planes;
    size_t needed = (size_t)(guide->length + 1) * (size_t)planes;
    if (needed > track->room) {
        free(track->sets);
        track->sets = memory_try(needed, sizeof(Cells), error);
        track->room = track->sets ? needed : 0;
        if (!track->sets)
            return false;
    }
    track->outside = ~guide->window;
    track->length = 0;
    Tiles tiles = root->tiles;
    for (int move = 0;; move++) {
        if (move == 0 || track_differences(track, track->length - 1, tiles.plane) & track->outside)
            memcpy(&track->sets[track->length++ * planes], &tiles, (size_t)planes * sizeof(Cells));
        if (move == guide->length)
            return true;
        grid_play(root->grid, &tiles, guide->moves[move]);
    }
}

/* The nearest place from `first` on; of several, the last. */
ALWAYS_INLINE Deviation track_find(const Track *track, int first, const Tiles *tiles)
{
    Deviation nearest = {first, UINT64_MAX};
    UNROLLED (ahead, TRACK_LOOKAHEAD + 1) {
        int place = at_most(first + ahead, track->length - 1);
        uint64_t astray = track_differences(track, place, tiles->plane) & track->outside;
        bool nearer = bits_count(astray) <= bits_count(nearest.astray);
        nearest.place = nearer ? place : nearest.place;
        nearest.astray = nearer ? astray : nearest.astray;
    }
    return nearest;
}

/* The columns that a move may touch at no cost: those of the window, those astray, and those of the
 * guide's next move. */
ALWAYS_INLINE uint64_t track_open_columns(const Track *track, Deviation at)
{
    if (at.place + 1 == track->length)
        return UINT64_MAX;
    return ~track->outside | at.astray |
           track_differences(track, at.place, &track->sets[(at.place + 1) * track->planes]);
}

/* The cells of the groups that reach into those columns. */
ALWAYS_INLINE Cells groups_in_columns(const Links *links, uint64_t columns)
{
    Cells cells;
    EACH_PART (i) {
        Part lane_bits = ((Part){0} + 1) << part_columns(i);
        cells.part[i] = links->occupied.part[i] & (Part)((lane_bits & (Column)columns) != 0);
    }
    links_flood(links, &cells);
    return cells;
}
