/* The bytes of stored work: the line "tilesim KIND VERSION", then numbers and strings,
 * then the checksum of all that in eight bytes, lowest first. A number is zigzag LEB128; a string
 * ends with a NUL. A real is the number of its 64 bits, and a time is in nanoseconds. */
#pragma once

#include "sim/base/text.h"
#include "sim/stats/lifetime.h"

enum { RECORD_LIMIT_MB = 4096 };

void record_begin(Text *bytes, const char *kind, int version);
void record_put(Text *bytes, Int128 number);
void record_put_real(Text *bytes, double number);
void record_put_seconds(Text *bytes, double seconds);
void record_put_string(Text *bytes, const char *string);
void record_put_tally(Text *bytes, const Tally *tally);
void record_put_lifetime(Text *bytes, const Lifetime *lifetime);
void record_end(Text *bytes);

/* Once something is amiss, `broken` stays set and every read gives the least value. */
typedef struct {
    const char *at, *end;
    bool broken;
    int version;
} RecordReader;

/* Checks the kind and the checksum, and that the version is 1 to `newest`. `name` is for the error.
 */
bool record_open(RecordReader *reader, const Text *bytes, const char *kind, int newest,
                 const char *name, Error *error);
uint64_t record_get(RecordReader *reader, uint64_t most);
Int128 record_get_within(RecordReader *reader, Int128 least, Int128 most);
/* Adds a number to the sum, unless that would leave `least` to `most`. */
void record_add_within(RecordReader *reader, Int128 *sum, Int128 least, Int128 most);
double record_get_real(RecordReader *reader);
double record_get_seconds(RecordReader *reader);
/* Points into the bytes. */
const char *record_get_string(RecordReader *reader);
/* Each adds to the tally: all of one, one of its sums, or an entry's place and amount. */
void record_get_tally(RecordReader *reader, Tally *tally);
void record_get_sum(RecordReader *reader, Tally *tally, int sum);
void record_get_entry(RecordReader *reader, Tally *tally, Series series);
Lifetime record_get_lifetime(RecordReader *reader);
/* Fails unless every byte has been read, and made sense. */
bool record_close(const RecordReader *reader, const char *name, Error *error);
