/* The bytes of stored work: the line "tilesim KIND VERSION", then numbers and strings,
 * then the checksum of all that in eight bytes, lowest first. A number is zigzag LEB128; a string
 * ends with a NUL. A real is the number of its 64 bits, and a time is in nanoseconds. */
#pragma once

#include "sim/base/text.h"
#include "sim/stats/lifetime.h"

enum { RECORD_LIMIT_MB = 4096 };

void record_begin(Text *bytes, const char *kind, int version);
void record_put(Text *bytes, Int128 number);
void record_put_seconds(Text *bytes, double seconds);
void record_put_string(Text *bytes, const char *string);
void record_put_tally(Text *bytes, const Tally *tally);
void record_end(Text *bytes);

/* A place in bytes that are read. Once something is amiss, `broken` stays set and every read gives
 * the least value. */
typedef struct {
    const char *at, *end;
    bool broken;
    int version;
    Text *out; /* if not NULL, the record_io functions write to this and read nothing */
} RecordStream;

/* Checks the kind and the checksum, and that the version is 1 to `newest`. `name` is for the error.
 */
bool record_open(RecordStream *reader, const Text *bytes, const char *kind, int newest,
                 const char *name, Error *error);
uint64_t record_get(RecordStream *reader, uint64_t most);
Int128 record_get_within(RecordStream *reader, Int128 least, Int128 most);
double record_get_seconds(RecordStream *reader);
/* Points into the bytes. */
const char *record_get_string(RecordStream *reader);
/* Each adds to the tally: all of one, one of its sums, or an entry's place and amount. */
void record_get_tally(RecordStream *reader, Tally *tally);
void record_get_sum(RecordStream *reader, Tally *tally, int sum);
void record_get_entry(RecordStream *reader, Tally *tally, Series series);
/* Fails unless every byte has been read, and made sense. */
bool record_close(const RecordStream *reader, const char *name, Error *error);

/* These write or read, so that one function gives a layout for both. This returns the number. */
uint64_t record_io(RecordStream *io, uint64_t number, uint64_t most);
/* Reading adds to the sum, unless that would leave `least` to `most`. */
void record_io_sum(RecordStream *io, Int128 *sum, Int128 least, Int128 most);
void record_io_real(RecordStream *io, double *number);
void record_io_lifetime(RecordStream *io, Lifetime *lifetime);
