#include "sim/results/match.h"

#include <string.h>

#include "engine/memory.h"

/* A spreadsheet may round a seed of more digits than this. */
enum { SAFE_DIGITS = 11 };

/* The key that all long seeds share. */
static Key without_long_seed(Key key)
{
    key.seed = strlen(key.seed) > SAFE_DIGITS || strpbrk(key.seed, "eE") ? NULL : key.seed;
    return key;
}

static void index_rows(Results *results)
{
    results->row_of_key = memory_new(2 * results->count, sizeof(Summary *));
    for (Summary *row = results->row; row < results->row + results->count; row++) {
        Key keys[] = {row->key, without_long_seed(row->key)};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            Summary **kept = &results->row_of_key[index_add(&results->keys, &keys[i], sizeof(Key))];
            if (!*kept || row->games > (*kept)->games)
                *kept = row;
        }
    }
}

Summary *match_find(Results *results, const Key *key)
{
    if (!results->row_of_key)
        index_rows(results);
    Key rounded = without_long_seed(*key);
    size_t number = index_find(&results->keys, key, sizeof *key);
    if (number == INDEX_NONE)
        number = index_find(&results->keys, &rounded, sizeof rounded);
    return number == INDEX_NONE ? NULL : results->row_of_key[number];
}

Summary *match_next(Results *results, KeyReader *reader)
{
    Key key;
    while (csv_next(reader->csv) && key_read(results, reader, &key)) {
        Summary *row = match_find(results, &key);
        if (!row)
            continue;
        /* The files beside a summary still have the digits that a spreadsheet took from it. */
        if (strpbrk(row->key.seed, "eE"))
            row->key.seed = key.seed;
        return row;
    }
    return NULL;
}
