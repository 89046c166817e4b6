#include "sim/run/record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/checksum.h"
#include "sim/base/platform.h"

void record_begin(Text *bytes, const char *kind, int version)
{
    text_printf(bytes, "tilesim %s %d\n", kind, version);
}

void record_put(Text *bytes, Int128 number)
{
    Uint128 rest = (Uint128)number << 1 ^ (Uint128)(number >> 127);
    do {
        uint8_t byte = (uint8_t)((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
        text_add_bytes(bytes, &byte, 1);
    } while (rest >>= 7);
}

void record_put_seconds(Text *bytes, double seconds)
{
    record_put(bytes, (Int128)(1e9 * seconds));
}

void record_put_string(Text *bytes, const char *string)
{
    text_add_bytes(bytes, string, strlen(string) + 1);
}

void record_put_tally(Text *bytes, const Tally *tally)
{
    record_put(bytes, SUMS);
    for (int i = 0; i < SUMS; i++)
        record_put(bytes, tally->sum[i]);
    record_put(bytes, (Int128)tally->used);
    Entry *entries = tally_sorted(tally, 0);
    for (const Entry *entry = entries; entry->key; entry++) {
        record_put(bytes, entry_series(entry));
        record_put(bytes, entry_place(entry));
        record_put(bytes, entry->sum);
    }
    free(entries);
}

static uint64_t seal(const char *bytes, size_t size)
{
    Checksum checksum = {0};
    checksum_add(&checksum, bytes, size);
    return platform_little_endian(checksum_value(&checksum));
}

void record_end(Text *bytes)
{
    uint64_t value = seal(bytes->bytes, bytes->size);
    text_add_bytes(bytes, &value, sizeof value);
}

bool record_open(RecordStream *reader, const Text *bytes, const char *kind, int newest,
                 const char *name, Error *error)
{
    char lead[32], *end;
    size_t length = (size_t)snprintf(lead, sizeof lead, "tilesim %s ", kind);
    if (strncmp(text_string(bytes), lead, length) != 0)
        return FAIL(error, "%s is no shard or resume file, or is damaged at its start", name);
    long version = strtol(bytes->bytes + length, &end, 10);
    size_t size = bytes->size - sizeof(uint64_t);
    uint64_t expected = seal(bytes->bytes, size);
    if (*end != '\n' || end >= bytes->bytes + size ||
        memcmp(bytes->bytes + size, &expected, sizeof expected) != 0)
        return FAIL(error, "%s is damaged or cut short: its checksum is wrong", name);
    *reader = (RecordStream){end + 1, bytes->bytes + size, .version = (int)version};
    return (version >= 1 && version <= newest) ||
           FAIL(error, "%s has format version %ld, and this tilesim reads up to version %d", name,
                version, newest);
}

Int128 record_get_within(RecordStream *reader, Int128 least, Int128 most)
{
    Uint128 coded = 0;
    for (int shift = 0; !reader->broken && shift < 128 && reader->at < reader->end; shift += 7) {
        uint8_t byte = (uint8_t)*reader->at++;
        coded |= (Uint128)(byte & 0x7f) << shift;
        Int128 number = (Int128)(coded >> 1) ^ -(Int128)(coded & 1);
        if (byte < 0x80 && number >= least && number <= most)
            return number;
        if (byte < 0x80)
            break;
    }
    reader->broken = true;
    return least > 0 ? least : 0;
}

uint64_t record_get(RecordStream *reader, uint64_t most)
{
    return (uint64_t)record_get_within(reader, 0, most);
}

uint64_t record_io(RecordStream *io, uint64_t number, uint64_t most)
{
    if (!io->out)
        return record_get(io, most);
    record_put(io->out, number);
    return number;
}

void record_io_sum(RecordStream *io, Int128 *sum, Int128 least, Int128 most)
{
    if (io->out)
        record_put(io->out, *sum);
    else
        *sum += record_get_within(io, least - *sum, most - *sum);
}

void record_io_real(RecordStream *io, double *number)
{
    uint64_t bits;
    memcpy(&bits, number, sizeof bits);
    bits = record_io(io, bits, UINT64_MAX);
    memcpy(number, &bits, sizeof bits);
}

double record_get_seconds(RecordStream *reader)
{
    return 1e-9 * (double)record_get(reader, UINT64_MAX);
}

const char *record_get_string(RecordStream *reader)
{
    const char *string = reader->at, *end = memchr(string, 0, (size_t)(reader->end - string));
    reader->broken |= !end;
    if (reader->broken)
        return "";
    reader->at = end + 1;
    return string;
}

/* No run within the limits reaches these, and within them the statistics cannot overflow. */
#define LARGEST_MEASURE ((Int128)1 << 51)
#define LARGEST_SUM ((Int128)1 << 75)
#define LARGEST_SQUARES ((Int128)1 << 126)

/* Whether a sum can be that of so many games. */
static bool can_be_sum(Int128 sum, Int128 games, Int128 squares)
{
    double size = (double)(sum < 0 ? -sum : sum);
    return size <= (double)(games * LARGEST_MEASURE) &&
           size * size <= 1.000001 * (double)games * (double)squares;
}

static bool is_consistent(const Tally *tally)
{
    const Int128 *sum = tally->sum;
    Int128 counted = tally_counted(tally);
    Int128 deaths = tally_total(tally, BY_TURN_DEATHS, INFINITY);
    bool sound = sum[SUM_GAMES] <= MAX_GAMES && sum[SUM_FORFEITS] <= sum[SUM_GAMES] &&
                 deaths + sum[SUM_CENSORED] == counted && sum[SUM_CLEARED] <= deaths;
    for (Measure measure = 0; sound && measure < MEASURES; measure++) {
        Int128 squares = sum[SUM_OF_SQUARES + measure];
        double between = 0;
        sound = can_be_sum(sum[SUM_OF + measure], counted, squares);
        for (size_t i = 0; sound && i < tally->slots; i++) {
            const Entry *board = &tally->entry[i];
            if (entry_series(board) != BY_BOARD_GAMES)
                continue;
            double own = (double)tally_get(tally, BY_BOARD_SUM + measure, entry_place(board));
            sound = board->sum > 0 && board->sum <= counted &&
                    tally_get(tally, BY_BOARD_CLEARED, entry_place(board)) <= board->sum;
            between += sound ? own * own / (double)board->sum : 0;
        }
        sound = sound && between <= 1.000001 * (double)squares;
    }
    return sound;
}

void record_get_sum(RecordStream *reader, Tally *tally, int sum)
{
    bool is_square = sum >= SUM_OF_SQUARES;
    record_io_sum(reader, &tally->sum[sum], sum == SUM_OF + MEASURE_SCORE ? -LARGEST_SUM : 0,
                  is_square ? LARGEST_SQUARES : LARGEST_SUM);
}

void record_get_entry(RecordStream *reader, Tally *tally, Series series)
{
    uint32_t place = (uint32_t)record_get(reader, MAX_TURNS);
    Int128 before = tally_get(tally, series, place), after = before;
    bool has_scores = series == BY_BOARD_SUM + MEASURE_SCORE || series == BY_FORFEIT_SUM ||
                      series == BY_PROBE_SUM;
    record_io_sum(reader, &after, has_scores ? -LARGEST_SUM : 0,
                  series == BY_FORFEIT_SQUARES ? LARGEST_SQUARES : LARGEST_SUM);
    tally_add(tally, series, place, after - before);
}

void record_get_tally(RecordStream *reader, Tally *tally)
{
    for (int sum = 0, count = (int)record_get(reader, SUMS); sum < count; sum++)
        record_get_sum(reader, tally, sum);
    for (uint64_t rest = record_get(reader, UINT64_MAX); rest > 0 && !reader->broken; rest--)
        record_get_entry(reader, tally, (Series)record_get_within(reader, 1, SERIES_END - 1));
    reader->broken |= !is_consistent(tally);
}

void record_io_lifetime(RecordStream *io, Lifetime *lifetime)
{
    double *reals[] = {&lifetime->turns.value, &lifetime->turns.low, &lifetime->turns.high,
                       &lifetime->centre,      &lifetime->degrees,   &lifetime->moves};
    lifetime->kind = (LifetimeKind)record_io(io, lifetime->kind, LIFETIME_KINDS - 1);
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        record_io_real(io, reals[i]);
    io->broken |= !(lifetime->moves >= 0 && lifetime->moves < 1e18);
}

bool record_close(const RecordStream *reader, const char *name, Error *error)
{
    return (!reader->broken && reader->at == reader->end) ||
           FAIL(error, "%s is damaged: its contents make no sense", name);
}
