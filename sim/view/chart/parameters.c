#include "sim/view/chart/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/results/labels.h"
#include "sim/run/strategy_list.h"

void parameters_list(const Results *results, Index *keys)
{
    Index seen = {0}, values = {0};
    for (size_t i = 0; results->count && i < factors_strategy(results)->count; i++) {
        const char *label = factors_strategy(results)->level[i].tick;
        for (const char *at = strategy_find_mark(label, ':'); *at;
             at = strategy_find_mark(at + 1, ':')) {
            size_t size, known = seen.count, known_values = values.count;
            double value = labels_number_at(at, &size);
            if (isnan(value) || strncmp(at, ":stream=", 8) == 0)
                continue;
            double pair[] = {(double)index_add(&seen, at + 1, size), value};
            if (index_add(&values, pair, sizeof pair) == known_values && seen.count == known)
                index_add(keys, at + 1, size);
        }
    }
    index_free(&values);
    index_free(&seen);
}

void parameters_split(const Results *results, const char *key, Factor *x, Factor *players)
{
    double *value = memory_new(results->count, sizeof *value);
    double *player = memory_new(results->count, sizeof *player);
    bool *sets_it = memory_new(results->count, sizeof *sets_it);
    Index names = {0};
    Text rest = {0};
    for (size_t i = 0; i < results->count; i++) {
        value[i] = labels_take_out(results_strategy(results, &results->row[i]), key, &rest);
        size_t number = index_add(&names, rest.bytes, rest.size);
        player[i] = (double)number;
        sets_it[number] |= !isnan(value[i]);
    }
    for (size_t i = 0; i < results->count; i++) {
        if (isnan(value[i]) && sets_it[(size_t)player[i]])
            value[i] = labels_value(results->game, index_key(&names, (size_t)player[i]), key);
        if (isnan(value[i])) {
            text_clear(&rest);
            text_add(&rest, index_key(&names, (size_t)player[i]));
            text_add(&rest, sets_it[(size_t)player[i]] ? " (its default)" : "");
            player[i] = (double)index_add(&names, rest.bytes, rest.size);
            value[i] = INFINITY;
        }
    }
    *x = (Factor){key, key, FACTOR_OTHER, .ordered = true};
    *players = (Factor){"strategy", "strategy", .rule = FACTOR_OTHER};
    factor_from_values(x, value, results->count);
    factor_from_values(players, player, results->count);
    for (Level *level = players->level; level < players->level + players->count; level++)
        level->phrase = memory_printf("%s", index_key(&names, (size_t)level->value));
    for (Level *level = x->level; level < x->level + x->count; level++)
        level->tick = memory_printf("%g", level->value);
    free(value);
    free(player);
    free(sets_it);
    index_free(&names);
    text_free(&rest);
}
