#include "sim/run/interned.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/base/index.h"

/* Each key starts with a letter for the kind of its item. */
static Index keys;
static void **items;
static size_t room;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Keeps `made`, a single allocation, unless its key has an item already. Frees the key, and returns
 * the number of the item that stands. */
static size_t intern(Text *key, void *made)
{
    pthread_mutex_lock(&lock);
    size_t count = keys.count, number = index_add(&keys, key->bytes, key->size);
    if (number == count) {
        items = memory_grow(items, &room, count + 1, sizeof *items);
        items[number] = made;
    } else {
        free(made);
    }
    pthread_mutex_unlock(&lock);
    text_free(key);
    return number;
}

static const void *item(size_t number)
{
    pthread_mutex_lock(&lock);
    const void *found = items[number];
    pthread_mutex_unlock(&lock);
    return found;
}

bool intern_formula(const Game *game, int rule, const char *text, int *code, Error *error)
{
    Formula *formula = rule_formula_parse(game, rule, text, error);
    if (!formula)
        return false;
    Text key = {0};
    text_printf(&key, "F %s %d %s", game->name, rule, formula_text(formula));
    *code = RULE_UNSET - 1 - (int)intern(&key, formula);
    return true;
}

const Formula *interned_formula(int code)
{
    return item((size_t)(RULE_UNSET - 1 - code));
}

const RuleFormulas *intern_formulas(const Game *game, const Formula *const *of)
{
    Text text = {0}, key = {0};
    for (int rule = 0; rule < MAX_RULES; rule++)
        if (of[rule])
            text_printf(&text, "%s%s=%s", text.size ? "; " : "", game->params[rule].name,
                        formula_text(of[rule]));
    RuleFormulas *set = memory_new(1, sizeof *set + text.size + 1);
    set->text = memcpy(set + 1, text_string(&text), text.size + 1);
    memcpy(set->of, of, sizeof set->of);
    text_printf(&key, "S %s %s", game->name, set->text);
    text_free(&text);
    return item(intern(&key, set));
}

const Preset *intern_preset(const Preset *preset)
{
    size_t count = 0, name_size = strlen(preset->name) + 1;
    while (preset->values && preset->values[count].rule != RULE_UNSET)
        count++;
    size_t values_size = preset->values ? (count + 1) * sizeof(RuleValue) : 0;
    Preset *copy = memory_new(1, sizeof *copy + values_size + name_size);
    *copy = *preset;
    if (preset->values)
        copy->values = memcpy(copy + 1, preset->values, values_size);
    copy->name = memcpy((char *)(copy + 1) + values_size, preset->name, name_size);
    Text key = {0};
    text_printf(&key, "P %p %zu ", (const void *)preset->formulas, count);
    text_add_bytes(&key, &preset->derive, sizeof preset->derive);
    text_add_bytes(&key, copy + 1, values_size + name_size);
    return item(intern(&key, copy));
}

const Preset *intern_built_in(const Game *game, const Preset *preset)
{
    if (!preset->formula_texts)
        return preset;
    const Formula *of[MAX_RULES] = {0};
    Error error;
    for (int rule = 0, code; rule < MAX_RULES; rule++)
        if (preset->formula_texts[rule] &&
            intern_formula(game, rule, preset->formula_texts[rule], &code, &error))
            of[rule] = interned_formula(code);
    Preset parsed = *preset;
    parsed.formulas = intern_formulas(game, of);
    return intern_preset(&parsed);
}
