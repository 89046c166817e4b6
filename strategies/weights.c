#include "strategies/weights.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/hash.h"
#include "engine/memory.h"
#include "strategies/asset.h"

static const char magic[] = "tilesim weights\n";

enum { LAYOUT = 2, NAME_SIZE = 16, CHECKSUM_SIZE = 8, LARGEST_FILE = 1 << 30 };

enum {
    AT_LAYOUT = sizeof magic - 1,
    AT_VERSION = AT_LAYOUT + 4,
    AT_STRATEGY = AT_VERSION + 4,
    AT_GAME = AT_STRATEGY + NAME_SIZE,
    AT_RULE_COUNT = AT_GAME + NAME_SIZE,
    AT_RULES = AT_RULE_COUNT + 4,
};

enum { LAYOUT_1_SLOTS = 16, LAYOUT_1_LINES_RULES = 12, LAYOUT_1_KLICKETY_RULES = 7 };

/* Where the parts of a file are. */
typedef struct {
    size_t at_rules, rule_count, at_payload;
} Frame;

/* A rule whose default follows from the others is RULE_UNSET. */
static Rules default_rules(const Game *game)
{
    Rules rules = rules_from_preset(game, &(Preset){0});
    rules.preset = NULL;
    return rules;
}

static size_t count_rules(const Game *game)
{
    size_t count = 0;
    while (game->params[count].name)
        count++;
    return count;
}

static size_t layout_1_rules(const char *game)
{
    return strncmp(game, "lines", NAME_SIZE) == 0 ? LAYOUT_1_LINES_RULES : LAYOUT_1_KLICKETY_RULES;
}

uint8_t *weights_pack(const WeightsKind *kind, const Rules *rules, const void *payload,
                      size_t payload_size, size_t *file_size)
{
    Rules defaults = default_rules(rules->game);
    size_t count = count_rules(rules->game);
    while (count && rules->value[count - 1] == defaults.value[count - 1])
        count--;
    bool fits_layout_1 = count <= layout_1_rules(rules->game->name);
    size_t slots = fits_layout_1 ? LAYOUT_1_SLOTS : count;
    size_t at_rules = fits_layout_1 ? AT_RULE_COUNT : AT_RULES, at_size = at_rules + 4 * slots;
    size_t end = at_size + 8 + payload_size;
    uint8_t *file = memory_new(end + CHECKSUM_SIZE, 1);
    memcpy(file, magic, AT_LAYOUT);
    weights_put(file + AT_LAYOUT, 4, fits_layout_1 ? 1 : LAYOUT);
    weights_put(file + AT_VERSION, 4, kind->version);
    snprintf((char *)file + AT_STRATEGY, NAME_SIZE, "%s", kind->strategy);
    snprintf((char *)file + AT_GAME, NAME_SIZE, "%s", rules->game->name);
    if (fits_layout_1)
        count = layout_1_rules(rules->game->name);
    else
        weights_put(file + AT_RULE_COUNT, 4, count);
    for (size_t i = 0; i < count; i++)
        weights_put(file + at_rules + 4 * i, 4, (uint32_t)rules->value[i]);
    memcpy(weights_put(file + at_size, 8, payload_size), payload, payload_size);
    weights_put(file + end, CHECKSUM_SIZE, hash_bytes(HASH_START, file, end));
    *file_size = end + CHECKSUM_SIZE;
    return file;
}

static bool read_frame(Frame *frame, const uint8_t *file, size_t size, Error *error)
{
    if (size < AT_LAYOUT || memcmp(file, magic, AT_LAYOUT) != 0)
        return FAIL(error, "not a weights file; `tilesim train` writes them");
    if (size < AT_RULES)
        return FAIL(error, "the file is damaged: it is cut short");
    uint64_t layout = weights_get(file + AT_LAYOUT, 4), slots = LAYOUT_1_SLOTS;
    if (layout == 1) {
        frame->at_rules = AT_RULE_COUNT;
        frame->rule_count = layout_1_rules((const char *)file + AT_GAME);
    } else if (layout == LAYOUT) {
        frame->at_rules = AT_RULES;
        frame->rule_count = slots = weights_get(file + AT_RULE_COUNT, 4);
    } else {
        return FAIL(error, "the file is damaged or from a newer tilesim: its format is %u, not %d",
                    (unsigned)layout, LAYOUT);
    }
    uint64_t at_size = frame->at_rules + 4 * slots;
    if (size < at_size + 8 + CHECKSUM_SIZE)
        return FAIL(error, "the file is damaged: it is cut short");
    frame->at_payload = at_size + 8;
    uint64_t promised = weights_get(file + at_size, 8);
    uint64_t held = size - frame->at_payload - CHECKSUM_SIZE;
    if (promised != held)
        return FAIL(error, "the file is damaged: %s",
                    promised > held ? "it is cut short" : "it goes on after its end");
    return true;
}

static bool check_name(const uint8_t *stored, const char *wanted, const char *what, Error *error)
{
    char name[NAME_SIZE + 1] = "";
    for (int i = 0; i < NAME_SIZE && stored[i]; i++)
        name[i] = (char)(stored[i] >= ' ' && stored[i] <= '~' ? stored[i] : '?');
    return strcmp(name, wanted) == 0 ||
           FAIL(error, "these weights are for the %s '%s', not '%s'", what, name, wanted);
}

static void append_value(Error *error, const Param *param, int value)
{
    for (int i = 0; param->kind == PARAM_CHOICE && param->choices[i]; i++)
        if (i == value) {
            error_append(error, "%s", param->choices[i]);
            return;
        }
    error_append(error, "%d", value);
}

static bool check_rules(const Rules *stored, const Rules *wanted, uint32_t ignored, Error *error)
{
    const Param *params = wanted->game->params;
    int differences = 0;
    error_format(error, "these weights were trained for other rules:");
    for (int i = 0; params[i].name; i++) {
        int value = stored->value[i];
        if (value == wanted->value[i] || value == RULE_UNSET || ignored >> i & 1)
            continue;
        error_append(error, "%s %s ", differences++ ? ";" : "", params[i].name);
        append_value(error, &params[i], value);
        error_append(error, ", not ");
        append_value(error, &params[i], wanted->value[i]);
    }
    return differences == 0;
}

/* All but the checksum. */
static bool read_header(Weights *weights, const WeightsKind *kind, const Rules *rules,
                        const Frame *frame, const uint8_t *file, size_t size, Error *error)
{
    *weights = (Weights){
        .payload = file + frame->at_payload,
        .size = size - frame->at_payload - CHECKSUM_SIZE,
        .version = (uint32_t)weights_get(file + AT_VERSION, 4),
        .hash = weights_get(file + size - CHECKSUM_SIZE, CHECKSUM_SIZE),
        .rules = default_rules(rules->game),
    };
    if (!check_name(file + AT_GAME, rules->game->name, "game", error) ||
        !check_name(file + AT_STRATEGY, kind->strategy, "strategy", error))
        return false;
    if (weights->version < 1 || weights->version > kind->version)
        return FAIL(error, "these weights need a newer tilesim: their version is %u, not %u",
                    weights->version, kind->version);
    if (frame->rule_count > count_rules(rules->game))
        return FAIL(error, "these weights need a newer tilesim: it has rules that this one lacks");
    for (size_t i = 0; i < frame->rule_count; i++)
        weights->rules.value[i] = (int)weights_get(file + frame->at_rules + 4 * i, 4);
    return check_rules(&weights->rules, rules, kind->ignored_rules, error);
}

static bool check_sum(const uint8_t *file, size_t size, Error *error)
{
    size_t end = size - CHECKSUM_SIZE;
    return hash_bytes(HASH_START, file, end) == weights_get(file + end, CHECKSUM_SIZE) ||
           FAIL(error, "the file is damaged: its checksum does not match");
}

bool weights_parse(Weights *weights, const WeightsKind *kind, const Rules *rules, const char *name,
                   const void *bytes, size_t size, Error *error)
{
    Error cause;
    Frame frame;
    if (read_frame(&frame, bytes, size, &cause) && check_sum(bytes, size, &cause) &&
        read_header(weights, kind, rules, &frame, bytes, size, &cause))
        return true;
    *weights = (Weights){0};
    return FAIL(error, "%s: %s", name, cause.text);
}

/* Stops early in what is no weights file, which may have no end. */
static uint8_t *read_all(FILE *stream, size_t *size)
{
    enum { PIECE = 1 << 16 };
    uint8_t *bytes = NULL;
    size_t room = 0, got;
    *size = 0;
    do {
        bytes = memory_grow(bytes, &room, *size + PIECE, 1);
        got = fread(bytes + *size, 1, PIECE, stream);
        *size += got;
    } while (got == PIECE && *size < LARGEST_FILE && memcmp(bytes, magic, AT_LAYOUT) == 0);
    return bytes;
}

/* A file is read once and kept, because `train` may replace it in the middle of a sweep. */
typedef struct Kept {
    struct Kept *next;
    char *name;
    uint8_t *bytes;
    size_t size;
} Kept;

static const Kept *read_once(const char *name, Error *error)
{
    static Kept *files;
    for (const Kept *file = files; file; file = file->next)
        if (strcmp(file->name, name) == 0)
            return file;
    FILE *stream = fopen(name, "rbe");
    size_t size = 0;
    uint8_t *bytes = stream ? read_all(stream, &size) : NULL;
    bool failed = !stream || ferror(stream);
    if (failed)
        error_format(error, "cannot read the weights %s: %s", name, strerror(errno));
    if (stream)
        fclose(stream);
    if (failed) {
        free(bytes);
        return NULL;
    }
    Kept *file = memory_new(1, sizeof *file);
    *file = (Kept){files, memory_printf("%s", name), bytes, size};
    return files = file;
}

bool weights_load(Weights *weights, const WeightsKind *kind, const Rules *rules, const char *name,
                  Error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    *weights = (Weights){0};
    pthread_mutex_lock(&lock);
    const Kept *file = read_once(name, error);
    pthread_mutex_unlock(&lock);
    return file && weights_parse(weights, kind, rules, name, file->bytes, file->size, error);
}

/* The program's own bytes are not summed again: a sweep comes here for every combination. */
bool weights_embedded(Weights *weights, const WeightsKind *kind, const Rules *rules,
                      const char *path, Error *error)
{
    const Asset *asset = asset_find(path);
    if (!asset)
        return FAIL(error, "this build lacks %s", path);
    const uint8_t *file = (const uint8_t *)asset->bytes;
    Frame frame;
    return read_frame(&frame, file, asset_size(asset), error) &&
           read_header(weights, kind, rules, &frame, file, asset_size(asset), error);
}

bool weights_shipped(Weights *weights, const WeightsKind *kind, const Rules *rules)
{
    Error unused;
    for (const Asset *asset = assets; asset->path; asset++) {
        if (weights_embedded(weights, kind, rules, asset->path, &unused))
            return true;
    }
    *weights = (Weights){0};
    return false;
}
