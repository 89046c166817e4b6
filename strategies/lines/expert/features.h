/* The value network's inputs, for the position that a move leaves. net.h explains each digit of
 * the indices. Stored weights depend on every feature here. */
#pragma once

#include "strategies/lines/expert/net.h"
#include "strategies/lines/expert/regions.h"

/* A position after a move, with the previewed spawns in place as far as their cells are known. */
typedef struct {
    Position position;
    bool again;  /* the player moves again before those spawns */
    int pending; /* previewed symbols whose cell is left to chance */
    int16_t pending_of[MAX_SYMBOLS];
} Afterstate;

/* Sets of cells that several features use. A near window lacks at most two cells. */
typedef struct {
    Cells open;                    /* cells of the main region that are part of an empty 2x2 */
    Cells near_open;               /* those and the cells beside them */
    Cells deep;                    /* cells that no single move opens to the main region */
    Cells wanted[MAX_SYMBOLS + 1]; /* each symbol's near windows */
    Cells in_way;                  /* blockers of near windows */
    Cells contested;               /* cells that the near windows of two symbols lack */
} Zones;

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

/* The cells of the set that are part of a 2x2 square within it. */
static inline Cells cells_in_squares(Cells set, int stride)
{
    set = cells_and(set, cells_shift_down(set, 1));
    set = cells_and(set, cells_shift_down(set, stride));
    set = cells_or(set, cells_shift_up(set, 1));
    return cells_or(set, cells_shift_up(set, stride));
}

static inline void features_access(Zones *zones, const Regions *regions, const Grid *grid)
{
    const EmptyRegion *largest = &regions->region[0];
    zones->open = cells_in_squares(largest->cells, grid->stride);
    zones->near_open = set_neighbours(grid, &zones->open);
    Cells shallow =
        cells_or(cells_or(largest->cells, largest->border), set_neighbours(grid, &largest->border));
    for (int i = 1; i < regions->count; i++) {
        const EmptyRegion *pocket = &regions->region[i];
        uint64_t has_door = -(uint64_t)cells_meet(pocket->border, largest->border);
        EACH_WORD (k)
            shallow.word[k] |= (pocket->cells.word[k] | pocket->border.word[k]) & has_door;
    }
    zones->deep = cells_without(grid->all, shallow);
}

static inline int features_status_row(WindowStatus status)
{
    int row = add_digit(0, STATUS_MISSING, status.missing - 1);
    row = add_digit(row, STATUS_BLOCKERS, status.blockers);
    row = add_digit(row, STATUS_STUCK, status.stuck);
    row = add_digit(row, STATUS_POCKETED, status.pocketed);
    row = add_digit(row, STATUS_UNSERVED, status.unserved);
    row = add_digit(row, STATUS_SUPPLY, at_least(status.supply - status.missing + 2, 0));
    return ROWS_STATUS + row;
}

static inline void features_windows(Features *features, Zones *zones,
                                    WindowStatus *restrict statuses, const WindowCounts *counts,
                                    const Regions *regions, const Position *position)
{
    Cells *wanted = zones->wanted, cramped = cells_without(position->grid->all, zones->near_open);
    Cells narrow = cells_without(position->empty, zones->open);
    int near_open[MAX_SYMBOLS];
    for (int symbol = 0; symbol < counts->symbols; symbol++) {
        wanted[symbol] = NO_CELLS;
        near_open[symbol] = set_count_in(&position->of[symbol], &zones->near_open);
    }
    wanted[MAX_SYMBOLS] = NO_CELLS;
    int count = counts->listed_count;
    for (int i = 0; i < count; i++) {
        int window = counts->listed[i];
        const WindowCells *cells = &counts->cells_of_window[window];
        Window run = counts->layout.window[window];
        WindowStatus status = window_status(regions, counts, position, window);
        if (statuses)
            statuses[i] = status;
        const Cells *own = &position->of[status.owner];

        int place = add_digit(run.place, PLACE_MISSING, status.missing - 1);
        place = add_digit(place, PLACE_BLOCKED, status.blockers);
        place = add_digit(place, PLACE_NARROW, window_count(cells, &narrow));
        place = place * PLACE_BY_POCKET + window_meets(cells, &regions->pocket_border);

        Cell last = run.first + (position->grid->line - 1) * run.step;
        int ends =
            (counts->symbol[run.first] == status.owner) + (counts->symbol[last] == status.owner);
        int access = add_digit(0, ACCESS_MISSING, status.missing - 1);
        access = add_digit(access, ACCESS_BLOCKED, status.blockers);
        access = access * ACCESS_ENDS + ends;
        access =
            add_digit(access, ACCESS_SPARES,
                      near_open[status.owner] - window_count_in(cells, own, &zones->near_open));
        access = add_digit(access, ACCESS_CRAMPED, window_count_outside(cells, &cramped, own));
        access = add_digit(access, ACCESS_DEEP, window_count_outside(cells, &zones->deep, own));

        features->term[i] =
            (SymbolTerm){(uint16_t)status.owner,
                         {(uint16_t)features_status_row(status), (uint16_t)(ROWS_PLACE + place),
                          (uint16_t)(ROWS_ACCESS + access)}};
        window_add_to(cells, &wanted[status.missing <= 2 ? status.owner : MAX_SYMBOLS]);
    }
    features->terms = count;
    Cells seen = zones->contested = NO_CELLS;
    for (int symbol = 0; symbol < counts->symbols; symbol++) {
        Cells lacking = cells_without(wanted[symbol], position->of[symbol]);
        zones->contested = cells_or(zones->contested, cells_and(seen, lacking));
        seen = cells_or(seen, lacking);
    }
    zones->in_way = cells_without(seen, position->empty);
}

static inline void features_symbols(Features *features, const Zones *zones, const Regions *regions,
                                    const Afterstate *afterstate)
{
    for (int symbol = 0; symbol < features->symbols; symbol++) {
        const Cells *own = &afterstate->position.of[symbol], *wanted = &zones->wanted[symbol];
        Cells mobile = cells_and(*own, regions->region[0].border);
        Cells idle = cells_without(*own, *wanted), lacking = cells_without(*wanted, *own);

        int amount = add_digit(0, SYMBOL_COUNT_ALL, set_count(own));
        amount = add_digit(amount, SYMBOL_COUNT_MOBILE, regions->mobile[symbol]);

        int doors = set_count_in(&mobile, &regions->pocket_border);
        int obstacle = add_digit(0, OBSTACLE_PENDING, afterstate->pending_of[symbol]);
        obstacle = add_digit(obstacle, OBSTACLE_BLOCKING, set_count_in(&mobile, &zones->in_way));
        obstacle = add_digit(obstacle, OBSTACLE_DOORS, doors);
        obstacle = add_digit(obstacle, OBSTACLE_WALLED,
                             set_count_in(own, &regions->pocket_border) - doors);

        Cells busy = cells_and(*own, *wanted);
        int near_line = add_digit(0, NEAR_LINE_IDLE_MOBILE, set_count_in(&idle, &mobile));
        near_line = add_digit(near_line, NEAR_LINE_IDLE_DEEP, set_count_in(&idle, &zones->deep));
        near_line =
            add_digit(near_line, NEAR_LINE_CONTESTED, set_count_in(&lacking, &zones->contested));
        near_line = add_digit(near_line, NEAR_LINE_IN_WAY, set_count_in(&busy, &zones->in_way));

        features->term[features->terms++] = (SymbolTerm){(uint16_t)symbol,
                                                         {(uint16_t)(ROWS_SYMBOL_COUNT + amount),
                                                          (uint16_t)(ROWS_OBSTACLE + obstacle),
                                                          (uint16_t)(ROWS_NEAR_LINE + near_line)}};
    }
}

/* Each is scaled to run from about -1 to 1. */
static inline void features_globals(Features *features, const Zones *zones,
                                    const WindowCounts *counts, const Regions *regions,
                                    const Afterstate *afterstate)
{
    const Position *position = &afterstate->position;
    const EmptyRegion *largest = &regions->region[0];
    int cells = counts->layout.cells, empty = cells - position->outcome.left, second = 0;
    for (int i = 1; i < regions->count; i++)
        second = at_least(second, regions->region[i].size);
    int enclosed = set_count(&regions->enclosed);
    int immobile = enclosed - set_count_in(&regions->enclosed, &regions->pocket_border);
    int doors = set_count_in(&largest->border, &regions->pocket_border);
    float cell = 1 / (float)cells, window = 1 / (float)counts->layout.windows;
    float *global = features->global;
    global[GLOBAL_CONSTANT] = 1;
    global[GLOBAL_EMPTY] = (float)empty * cell * 4 - 2;
    global[2] = afterstate->again;
    global[3] = (float)afterstate->pending / (float)position->spawn;
    global[4] = (float)largest->size * cell * 3 - 1.25F;
    global[5] = (float)second * cell * 8;
    global[6] = (float)(regions->count - 1) * cell * 12 - 0.5F;
    global[7] = (float)enclosed * cell * 3 - 0.5F;
    global[8] = (float)immobile * cell * 5;
    global[9] = (float)doors * cell * 8 - 0.5F;
    global[10] = (float)set_count(&zones->open) * cell * 3 - 0.75F;
    global[11] = (float)set_count(&zones->contested) * cell * 20;
    global[12] = (float)set_count(&zones->in_way) * cell * 10 - 0.5F;
    global[13] = 2 / (1 + (float)empty * cell * 20) - 0.25F;
    global[14] = (float)counts->bare * window * 3 - 0.5F;
    global[15] = (float)counts->single * window * 4 - 0.75F;
}

/* Where their number changes with the turn, those that have yet to appear do not count. */
static inline int features_symbols_in_play(const Afterstate *afterstate, int most)
{
    const Position *position = &afterstate->position;
    while (most > position->symbols && !afterstate->pending_of[most - 1] &&
           set_count(&position->of[most - 1]) == 0)
        most--;
    return most;
}

/* All must be of the afterstate, which holds no line. Unless `statuses` is NULL, it gets those of
 * the listed windows. */
static void features_extract(Features *features, const WindowCounts *counts, const Regions *regions,
                             WindowStatus *statuses, const Afterstate *afterstate)
{
    const Layout *layout = &counts->layout;
    Zones zones;
    features_access(&zones, regions, afterstate->position.grid);
    features->symbols = features_symbols_in_play(afterstate, counts->symbols);
    features_windows(features, &zones, statuses, counts, regions, &afterstate->position);
    features_symbols(features, &zones, regions, afterstate);
    features_globals(features, &zones, counts, regions, afterstate);
    features->blocks = layout->cells;
    int width = layout->stride - 1;
    for (int at = 0, cell = 0; at < layout->cells; at += width, cell += layout->stride)
        for (int col = 0; col < width; col += 16) /* Later rows overwrite what runs over. */
            memcpy(&features->block[at + col], &counts->padded_block[BLOCK_MARGIN + cell + col],
                   32);
}
