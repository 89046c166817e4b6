#include "sim/stats/tally.h"

#include <stdlib.h>

#include "engine/memory.h"

void tally_free(Tally *tally)
{
    free(tally->entry);
    *tally = (Tally){0};
}

static uint64_t key_of(Series series, uint32_t place)
{
    return (uint64_t)series << 32 | place;
}

/* The key's slot, or the free one where it belongs. */
static Entry *slot_of(const Tally *tally, uint64_t key)
{
    size_t at = rng_mix(key) & (tally->slots - 1);
    while (tally->entry[at].key != key && tally->entry[at].key != 0)
        at = (at + 1) & (tally->slots - 1);
    return &tally->entry[at];
}

static void grow(Tally *tally)
{
    Entry *old = tally->entry;
    size_t old_slots = tally->slots;
    tally->slots = old_slots ? 2 * old_slots : 16;
    tally->entry = memory_new(tally->slots, sizeof *old);
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].key)
            *slot_of(tally, old[i].key) = old[i];
    free(old);
}

static void add_at(Tally *tally, uint64_t key, Int128 amount)
{
    if (2 * tally->used >= tally->slots)
        grow(tally);
    Entry *entry = slot_of(tally, key);
    tally->used += entry->key == 0;
    entry->key = key;
    entry->sum += amount;
}

void tally_add(Tally *tally, Series series, uint32_t place, Int128 amount)
{
    add_at(tally, key_of(series, place), amount);
}

Int128 tally_get(const Tally *tally, Series series, uint32_t place)
{
    return tally->slots ? slot_of(tally, key_of(series, place))->sum : 0;
}

Int128 tally_total(const Tally *tally, Series series, double last)
{
    Int128 total = 0;
    for (size_t i = 0; i < tally->slots; i++)
        if (entry_series(&tally->entry[i]) == series && entry_place(&tally->entry[i]) <= last)
            total += tally->entry[i].sum;
    return total;
}

int64_t outcome_measure(const Outcome *outcome, Measure measure)
{
    const int64_t values[MEASURES] = {
        [MEASURE_TURNS] = outcome->turns,   [MEASURE_SCORE] = outcome->score,
        [MEASURE_LEFT] = outcome->left,     [MEASURE_MOVES] = (int64_t)outcome->moves,
        [MEASURE_STAGES] = outcome->stages,
    };
    return values[measure];
}

static void add_forfeit(Tally *tally, const Outcome *outcome)
{
    tally->sum[SUM_FORFEITS]++;
    tally_add(tally, BY_TURN_FORFEITS, outcome->turns, 1);
    for (Measure measure = 0; measure < MEASURES; measure++) {
        Int128 value = outcome_measure(outcome, measure);
        tally_add(tally, BY_FORFEIT_SUM, measure, value);
        tally_add(tally, BY_FORFEIT_SQUARES, measure, value * value);
    }
}

void tally_drop_forfeits(Tally *tally)
{
    Entry *entries = tally_sorted(tally, 0);
    for (const Entry *entry = entries; entry->key; entry++) {
        Series series = entry_series(entry);
        if (series == BY_TURN_FORFEITS)
            tally_add(tally, BY_TURN_DEATHS, entry_place(entry), -entry->sum);
        else if (series != BY_FORFEIT_SUM && series != BY_FORFEIT_SQUARES)
            continue;
        else if (entry_place(entry) < MEASURES)
            tally->sum[(series == BY_FORFEIT_SUM ? SUM_OF : SUM_OF_SQUARES) + entry_place(entry)] -=
                entry->sum;
        add_at(tally, entry->key, -entry->sum);
    }
    free(entries);
    tally->sum[SUM_GAMES] -= tally->sum[SUM_FORFEITS];
    tally->sum[SUM_FORFEITS] = 0;
}

void tally_add_probe(Tally *tally, const Outcome *outcome)
{
    tally_add(tally, BY_PROBE_GAMES, PROBE_ALL, 1);
    tally_add(tally, BY_PROBE_GAMES, PROBE_CAPPED, outcome->end == END_CAP);
    for (Measure measure = 0; measure < MEASURES; measure++)
        tally_add(tally, BY_PROBE_SUM, measure, outcome_measure(outcome, measure));
}

void tally_add_game(Tally *tally, const Outcome *outcome)
{
    tally->sum[SUM_GAMES]++;
    if (outcome->end == END_FORFEIT)
        add_forfeit(tally, outcome);
    for (Measure measure = 0; measure < MEASURES; measure++) {
        Int128 value = outcome_measure(outcome, measure);
        tally->sum[SUM_OF + measure] += value;
        tally->sum[SUM_OF_SQUARES + measure] += value * value;
    }
    tally->sum[SUM_CLEARED] += outcome->end == END_CLEARED;
    if (outcome->end == END_CAP) {
        tally->sum[SUM_CENSORED]++;
        tally->sum[SUM_CENSORED_MOVES] += outcome->moves;
    } else {
        tally_add(tally, BY_TURN_DEATHS, outcome->turns, 1);
    }
}

void tally_add_board(Tally *tally, const Outcome *outcome, uint32_t board)
{
    tally_add(tally, BY_BOARD_GAMES, board, 1);
    tally_add(tally, BY_BOARD_CLEARED, board, outcome->end == END_CLEARED);
    for (Measure measure = 0; measure < MEASURES; measure++)
        tally_add(tally, BY_BOARD_SUM + measure, board, outcome_measure(outcome, measure));
}

void tally_merge(Tally *tally, const Tally *other)
{
    for (int i = 0; i < SUMS; i++)
        tally->sum[i] += other->sum[i];
    /* Growing first keeps entries that arrive in hash order from piling up in a small table. */
    while (tally->slots < other->slots)
        grow(tally);
    for (size_t i = 0; i < other->slots; i++)
        if (other->entry[i].key)
            add_at(tally, other->entry[i].key, other->entry[i].sum);
}

static int by_key(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

Entry *tally_sorted(const Tally *tally, Series series)
{
    Entry *sorted = memory_new(tally->used + 1, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < tally->slots; i++)
        if (tally->entry[i].key && (!series || entry_series(&tally->entry[i]) == series))
            sorted[count++] = tally->entry[i];
    qsort(sorted, count, sizeof *sorted, by_key);
    return sorted;
}
