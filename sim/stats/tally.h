/* What is kept of many games: integers only, so that sums are exact in any order. */
#pragma once

#include "engine/engine.h"

/* Within these, no count or sum of a tally can overflow. */
#define MAX_GAMES UINT64_C(1000000000000)
#define MAX_TURNS UINT64_C(1000000000)
#define MAX_GAMES_TIMES_TURNS 1e16

/* Stored files hold the numbers of the sums and the series, so a new one goes last. */
enum { MEASURE_ROOM = 8 };
_Static_assert((int)MEASURES <= MEASURE_ROOM, "a tally has no room for so many measures");

enum {
    SUM_GAMES,
    SUM_FORFEITS, /* these count in every other sum too, as games that ended */
    SUM_CENSORED,
    SUM_CLEARED,
    SUM_CENSORED_MOVES,
    SUM_OF,                                 /* + Measure */
    SUM_OF_SQUARES = SUM_OF + MEASURE_ROOM, /* + Measure */
    SUMS = SUM_OF_SQUARES + MEASURE_ROOM,
};

/* Sums that are kept by turn, by board or by measure. */
typedef enum {
    BY_TURN_DEATHS = 1, /* games that ended after so many turns */
    BY_BOARD_GAMES,
    BY_BOARD_CLEARED,
    BY_SPAN_TURNS = 8, /* these six are for --explain, by span of turns */
    BY_SPAN_OCCUPIED,
    BY_SPAN_CELLS,
    BY_SPAN_LEGAL_MOVES,
    BY_SPAN_CLEARS,
    BY_SPAN_SPAWN_CLEARS,
    BY_TURN_FORFEITS, /* these three are the forfeited games' part of the sums */
    BY_FORFEIT_SUM,   /* by Measure, and so are the next two */
    BY_FORFEIT_SQUARES,
    BY_PROBE_SUM,      /* of the games that start past a hard opening, which count nowhere else */
    BY_PROBE_GAMES,    /* at PROBE_ALL and PROBE_CAPPED */
    BY_BOARD_SUM = 32, /* + Measure */
    SERIES_END = BY_BOARD_SUM + MEASURE_ROOM,
} Series;

enum { PROBE_ALL, PROBE_CAPPED };

typedef struct {
    Int128 sum;
    uint64_t key; /* series << 32 | place; 0 in a free slot */
} Entry;

/* Start with {0}. */
typedef struct {
    Int128 sum[SUMS];
    Entry *entry; /* a hash table */
    size_t used, slots;
} Tally;

void tally_free(Tally *tally);

void tally_add_game(Tally *tally, const Outcome *outcome);
/* Also call this for a game on a given board. */
void tally_add_board(Tally *tally, const Outcome *outcome, uint32_t board);
void tally_add_probe(Tally *tally, const Outcome *outcome);
/* Takes the forfeited games out. Their part of the sums by board stays. */
void tally_drop_forfeits(Tally *tally);
void tally_add(Tally *tally, Series series, uint32_t place, Int128 amount);
void tally_merge(Tally *tally, const Tally *other);

Int128 tally_get(const Tally *tally, Series series, uint32_t place);

/* The sum of a series over its places from 0 to `last`. */
Int128 tally_total(const Tally *tally, Series series, double last);

/* The entries of one series by place, or of all with 0. Ends with a key of 0. Use free. */
Entry *tally_sorted(const Tally *tally, Series series);

/* 0 in a free slot. */
static inline Series entry_series(const Entry *entry)
{
    return (Series)(entry->key >> 32);
}

static inline uint32_t entry_place(const Entry *entry)
{
    return (uint32_t)entry->key;
}

/* All games, and those of them that the cap did not stop. */
static inline uint64_t tally_counted(const Tally *tally)
{
    return (uint64_t)tally->sum[SUM_GAMES];
}

static inline uint64_t tally_deaths(const Tally *tally)
{
    return tally_counted(tally) - (uint64_t)tally->sum[SUM_CENSORED];
}

int64_t outcome_measure(const Outcome *outcome, Measure measure);
