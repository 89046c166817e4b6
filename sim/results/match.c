#include "sim/results/match.h"

#include <string.h>

#include "engine/memory.h"

/* A spreadsheet may round a seed of more digits than this. */
enum { SAFE_DIGITS = 11 };

/* The key as it is looked up. With `rounded`, the one that all long seeds share. */
static Key form_of(Key key, bool rounded)
{
    if (rounded && (strlen(key.seed) > SAFE_DIGITS || strpbrk(key.seed, "eE")))
        key.seed = NULL;
    key.released = 0;
    return key;
}

static void index_rows(Results *results)
{
    results->row_of_key = memory_new(2 * results->count, sizeof(Summary *));
    for (Summary *row = results->row; row < results->row + results->count; row++) {
        for (int rounded = 0; rounded < 2; rounded++) {
            Key key = form_of(row->key, rounded);
            Summary **kept = &results->row_of_key[index_add(&results->keys, &key, sizeof key)];
            if (!*kept || row->games > (*kept)->games)
                *kept = row;
        }
    }
}

Summary *match_find(Results *results, const Key *key)
{
    if (!results->row_of_key)
        index_rows(results);
    size_t number = INDEX_NONE;
    for (int rounded = 0; rounded < 2 && number == INDEX_NONE; rounded++) {
        Key form = form_of(*key, rounded);
        number = index_find(&results->keys, &form, sizeof form);
    }
    return number == INDEX_NONE ? NULL : results->row_of_key[number];
}

Summary *match_next(Results *results, Csv *csv)
{
    Key key;
    while (csv_next(csv) && key_read(results, csv, &key)) {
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
