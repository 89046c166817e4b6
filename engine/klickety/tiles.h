/* What stands on a Klickety grid: its groups, and how it falls. */
#pragma once

#include "engine/klickety/cells.h"

enum { FEW_PLANES = 3, MAX_PLANES = 5 };

/* Plane p has the cells in whose code bit p is set. The code is the symbol + 1, and 0 when empty.
 * Functions touch only the first `planes`, which is FEW_PLANES or MAX_PLANES. */
typedef struct {
    Cells plane[MAX_PLANES];
} Tiles;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define EACH_PLANE(p, planes)                                 \
    _Pragma("GCC unroll 5") for (int p = 0; (p) < MAX_PLANES; \
                                 (p)++) if ((p) < FEW_PLANES || (planes) > FEW_PLANES)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    Cells occupied;
    Cells up, right; /* the cells whose neighbour there has the same symbol */
} Links;

static inline int tiles_planes(int symbols)
{
    return symbols < 1 << FEW_PLANES ? FEW_PLANES : MAX_PLANES;
}

/* `rows` go from the top, and SIDE bytes after the last must be readable. */
static inline void tiles_load(Tiles *tiles, int planes, const int8_t *rows, int width, int height)
{
    for (int i = 0; i < PARTS; i++) {
        Part plane[MAX_PLANES] = {{0}};
        Part inside = (Part)(part_columns(i) < (Column)width);
        for (int row = 0; row < height && i * LANES < width; row++) {
            Part codes = part_of_bytes(&rows[row * width + i * LANES]) + 1;
            EACH_PLANE (p, planes)
                plane[p] = plane[p] << 1 | (codes >> p & 1);
        }
        EACH_PLANE (p, planes)
            tiles->plane[p].part[i] = plane[p] & inside;
    }
}

/* The reverse of tiles_load. It may write SIDE bytes past the last row. */
static inline void tiles_store(const Tiles *tiles, int planes, int8_t *rows, int width, int height)
{
    typedef int8_t Bytes __attribute__((vector_size(LANES)));
    for (int level = height - 1; level >= 0; level--, rows += width)
        for (int i = 0; i < PARTS && i * LANES < width; i++) {
            Part codes = {0};
            EACH_PLANE (p, planes)
                codes |= (tiles->plane[p].part[i] >> level & 1) << p;
            Bytes symbols = __builtin_convertvector(codes, Bytes) - 1;
            memcpy(&rows[i * LANES], &symbols, LANES);
        }
}

/* EMPTY for an empty cell. */
ALWAYS_INLINE int tiles_symbol(const Tiles *tiles, int planes, Cell cell)
{
    int code = 0;
    EACH_PLANE (p, planes)
        code |= cells_has(&tiles->plane[p], cell) << p;
    return code - 1;
}

/* Where the symbol stands. */
NARROW_INLINE Cells tiles_of(const Tiles *tiles, int planes, int symbol)
{
    Cells set;
    EACH_PART (i) {
        Part same = ~(Part){0};
        EACH_PLANE (p, planes)
            same &= tiles->plane[p].part[i] ^ (Column)(((symbol + 1) >> p & 1) - 1);
        set.part[i] = same;
    }
    return set;
}

NARROW_INLINE void tiles_link(const Tiles *tiles, int planes, Links *links)
{
    EACH_PART (i) {
        Part occupied = {0}, differs_up = {0}, differs_right = {0};
        EACH_PLANE (p, planes) {
            Part part = tiles->plane[p].part[i];
            occupied |= part;
            differs_up |= part ^ part >> 1;
            differs_right |= part ^ cells_part_left(&tiles->plane[p], i);
        }
        links->occupied.part[i] = occupied;
        links->up.part[i] = occupied & ~differs_up;
        links->right.part[i] = occupied & ~differs_right;
    }
}

/* Closes up the empty columns that have others to their right. `floor` has the rest. */
NARROW_INLINE void tiles_close_up(Tiles *tiles, int planes, uint64_t floor)
{
    do {
        int gap = bits_first(~floor);
        uint64_t before = (UINT64_C(1) << gap) - 1;
        floor = before | (floor >> 1 & ~before);
        EACH_PART (i) {
            Part stays = (Part)(part_columns(i) < (Column)gap);
            EACH_PLANE (p, planes) {
                Cells *plane = &tiles->plane[p];
                plane->part[i] = (plane->part[i] & stays) | (cells_part_left(plane, i) & ~stays);
            }
        }
    } while (floor & (floor + 1));
}

/* Takes the cells out of their columns, one column at a time. */
NEVER_INLINE void tiles_extract(Tiles *tiles, int planes, const Cells *gone)
{
    for (int col = cells_first(gone) / SIDE; col < SIDE; col++) {
        Column holes = cells_column(gone, col);
        for (int p = 0; holes && p < planes; p++) {
            Cells *plane = &tiles->plane[p];
            cells_set_column(plane, col, column_without(cells_column(plane, col), holes));
        }
    }
}

/* Takes the lowest cell of `gone` out of every column at once. */
ALWAYS_INLINE void tiles_drop(Tiles *tiles, int planes, Cells *gone)
{
    EACH_PART (i) {
        Part holes = gone->part[i], below = (holes - 1) & ~holes;
        gone->part[i] = (holes & (holes - 1)) >> 1;
        EACH_PLANE (p, planes) {
            Part part = tiles->plane[p].part[i];
            tiles->plane[p].part[i] = (part & below) | (part >> 1 & ~below);
        }
    }
}

/* Removes the cells, lets those above fall, and closes up empty columns unless they `stay`. */
NARROW_INLINE void tiles_remove(Tiles *tiles, int planes, bool stay, const Cells *cells)
{
    Cells gone = *cells, any;
    /* Few groups are taller than this, and three vector steps cost less than one wrong guess at
     * how many columns there are to extract from. */
    _Pragma("GCC unroll 3") for (int step = 0; SIDE == 16 && step < 3; step++)
        tiles_drop(tiles, planes, &gone);
    if (RARELY(cells_any(&gone))) {
        Cells rest = gone;
        tiles_extract(tiles, planes, &rest);
    }
    EACH_PART (i) {
        any.part[i] = (Part){0};
        EACH_PLANE (p, planes)
            any.part[i] |= tiles->plane[p].part[i];
    }
    uint64_t floor = cells_floor(&any);
    if (RARELY(floor & (floor + 1)) && !stay)
        tiles_close_up(tiles, planes, floor);
}

/* Spreads the set along the links by a step or more. Returns whether it grew. */
ALWAYS_INLINE bool links_spread(const Links *links, Cells *set)
{
    Part grown = {0}, from_left = {0};
    EACH_PART (i) {
        Part before = set->part[i], up = links->up.part[i], right = links->right.part[i];
        /* The carry of the sum runs up a column to the end of its links. */
        Part wider = before | ((up + (before & up)) ^ up) | (before >> 1 & up);
        wider |= part_after(from_left, before & right) | (cells_part_left(set, i) & right);
        from_left = wider & right;
        set->part[i] = wider;
        grown |= wider ^ before;
    }
    return part_any(grown);
}

/* Adds to the set the rest of its cells' groups. */
ALWAYS_INLINE void links_flood(const Links *links, Cells *set)
{
    _Pragma("GCC unroll 3") for (int step = 0; SIDE == 16 && step < 3; step++)
        links_spread(links, set);
    /* A step too many costs less than a wrong guess at the last. */
    while (links_spread(links, set))
        if (SIDE == 16)
            links_spread(links, set);
}

/* The group of an occupied cell. */
NARROW_INLINE Cells links_group(const Links *links, Cell cell)
{
    Cells group = cells_of(cell);
    links_flood(links, &group);
    return group;
}

/* The heads: the top cell of each vertical run of one symbol that has no link to the left. Every
 * group has a head and most have only one. Single cells count only if `least` is 1. */
NARROW_INLINE Cells links_heads(const Links *links, int least)
{
    Cells heads;
    EACH_PART (i) {
        Part up = links->up.part[i], left = cells_part_right(&links->right, i);
        Part grouped = least > 1 ? up << 1 | links->right.part[i] : links->occupied.part[i];
        heads.part[i] = grouped & ~(up | left | (up + (left & up)));
    }
    return heads;
}

/* The groups of two and of three cells. */
typedef struct {
    Cells pairs, triples; /* the first cell of each */
    Cells cells;          /* all of theirs */
} SmallGroups;

/* An end is a cell with one link. A pair is two ends, and a triple is a cell between two ends. */
NARROW_INLINE SmallGroups links_small_groups(const Links *links)
{
    Cells ends, middles, middle_rights, middle_lefts;
    SmallGroups small;
    EACH_PART (i) {
        Part up = links->up.part[i], down = up << 1;
        Part right = links->right.part[i], left = cells_part_right(&links->right, i);
        Part odd = up ^ down ^ right ^ left, straight = (up & down) | (right & left);
        ends.part[i] = odd & ~straight;
        middles.part[i] = ~odd & (up | down | right | left) & ~(up & down & right & left);
    }
    EACH_PART (i) {
        Part up = links->up.part[i], down = up << 1, end = ends.part[i];
        Part right = links->right.part[i], left = cells_part_right(&links->right, i);
        Part goes_on = (up & ~(end >> 1)) | (down & ~(end << 1)) |
                       (right & ~cells_part_left(&ends, i)) | (left & ~cells_part_right(&ends, i));
        Part middle = middles.part[i] & ~goes_on, paired = end & ~goes_on;
        small.pairs.part[i] = paired & (up | right);
        small.triples.part[i] = (middle & ~left & ~down) | (middle & ~left & down) >> 1;
        small.cells.part[i] = paired | middle | (middle & up) << 1 | (middle & down) >> 1;
        middle_rights.part[i] = middle & right;
        middle_lefts.part[i] = middle & left;
    }
    EACH_PART (i) {
        small.triples.part[i] |= cells_part_left(&middle_lefts, i);
        small.cells.part[i] |=
            cells_part_left(&middle_lefts, i) | cells_part_right(&middle_rights, i);
    }
    return small;
}

/* Takes the next group of at least `least` cells out of `heads`, and returns its size, or 0 when
 * there is none. Groups come in the order of their first cells. */
NARROW_INLINE int links_next_group(const Links *links, int least, Cells *heads, Cells *group)
{
    while (cells_any(heads)) {
        *group = links_group(links, cells_first(heads));
        *heads = cells_without(*heads, *group);
        int count = cells_count(group);
        if (count >= least)
            return count;
    }
    return 0;
}

ALWAYS_INLINE bool links_have_group(const Links *links, int least)
{
    Cells heads = links_heads(links, least), group;
    if (RARELY(least > 2))
        return links_next_group(links, least, &heads, &group) > 0;
    return cells_any(&heads);
}

/* As links_next_group, but each group is as likely as any other. It draws a head and keeps its
 * group only if that is the group's first head, so it seldom floods more than one. */
NARROW_INLINE int links_random_group(const Links *links, int least, Cells heads, Rng *rng,
                                     Cells *group)
{
    for (int choices; (choices = cells_count(&heads)) > 0;) {
        Cell head = cells_select(&heads, rng_below(rng, choices));
        *group = links_group(links, head);
        Cells own = cells_and(heads, *group);
        int count = cells_count(group);
        if (!RARELY(cells_first(&own) != head || count < least))
            return count;
        heads = cells_without(heads, count < least ? own : cells_of(head));
    }
    return 0;
}
