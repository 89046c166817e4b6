#include "sim/results/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/parse.h"
#include "sim/run/strategy_list.h"

double labels_number_at(const char *at, size_t *key_size)
{
    size_t size = (size_t)(strategy_find_mark(at + 1, ':') - at);
    *key_size = strcspn(at + 1, "=:");
    if (at[1 + *key_size] != '=')
        return NAN;
    char *text = memory_printf("%.*s", (int)(size - *key_size - 2), at + *key_size + 2);
    double value;
    bool number = parse_real(text, &value) && fabs(value) < 1e15;
    free(text);
    return number ? value : NAN;
}

double labels_take_out(const char *label, const char *key, Text *rest)
{
    text_clear(rest);
    for (const char *at = strategy_find_mark(label, ':'); *at;
         at = strategy_find_mark(at + 1, ':')) {
        size_t size;
        double value = labels_number_at(at, &size);
        if (!isnan(value) && size == strlen(key) && memcmp(at + 1, key, size) == 0) {
            text_printf(rest, "%.*s%s", (int)(at - label), label, strategy_find_mark(at + 1, ':'));
            return value;
        }
    }
    text_add(rest, label);
    return NAN;
}

double labels_value(const Game *game, const char *label, const char *key)
{
    Text rest = {0};
    double value = labels_take_out(label, key, &rest);
    rest.bytes[strategy_find_mark(rest.bytes, ':') - rest.bytes] = '\0';
    const Strategy *strategy = registry_find(registry_strategies(game), rest.bytes);
    text_free(&rest);
    const Param *const tables[] = {strategy_common_params, strategy ? strategy->params : NULL};
    for (size_t i = 0; i < COUNT_OF(tables) && tables[i] && isnan(value); i++) {
        int at = parse_param_index(tables[i], key);
        value = at >= 0 && !tables[i][at].formula ? tables[i][at].initial : NAN;
    }
    return value;
}

const char *labels_find(const char *list, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = list; *at; at += strcspn(at, " ,;"), at += strspn(at, " ,;"))
        if (strncmp(at, name, size) == 0 && strchr("= ,;", at[size]))
            return at + size + (at[size] == '=');
    return NULL;
}
