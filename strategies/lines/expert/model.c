/* The payload of a weights file is little-endian IEEE floats. Its version says what they are:
 *   1  a Net, for the rules that the file names
 *   2  the same, then the heuristic's share
 *   3  a GeneralModel, for any rules */
#include "strategies/lines/expert/model.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/lines/expert/general.h"
#include "strategies/weights.h"

enum { VERSION_NET = 1, VERSION_BLENDED, VERSION_GENERAL };

enum {
    /* Points change no move, and the opening only where a game starts. */
    IRRELEVANT_RULES = 1 << LINES_SCORING | 1 << LINES_SCORE_BY | 1 << LINES_OPENING,
    /* With no file named, shipped weights also serve rules that differ in these. */
    MINOR_RULES = 1 << LINES_SPAWN_CHECK | 1 << LINES_CROSSING | 1 << LINES_SPAWN_EXTRA |
                  1 << LINES_EXTRA_MOVE | 1 << LINES_MOVE_CHECK | 1 << LINES_SHORT_ROUND |
                  1 << LINES_MIN_EMPTY | 1 << LINES_PREVIEW_TAKEN,
};

static const WeightsKind own_kind = {"expert", VERSION_BLENDED, IRRELEVANT_RULES};
static const WeightsKind near_kind = {"expert", VERSION_NET, IRRELEVANT_RULES | MINOR_RULES};
static const WeightsKind general_kind = {"expert", VERSION_GENERAL, UINT32_MAX};

static float worth(int missing, int obstacles, int line)
{
    float decay = 0.8F * portable_exp(-0.5F * portable_log((float)line / 5));
    return 12 * portable_exp(-decay * ((float)missing + 0.8F * (float)obstacles));
}

static int take_digit(int *index, int radix)
{
    int digit = *index % radix;
    *index /= radix;
    return digit;
}

/* A move's score in a window is the change in the window's worth. */
static void guess_window_scores(float *policy, int type, int line)
{
    int behind = take_digit(&type, TYPE_BEHIND);
    take_digit(&type, TYPE_SUPPLY);
    int awaits_owner = take_digit(&type, TYPE_AWAITS), troubles = take_digit(&type, TYPE_TROUBLES);
    int obstacles = take_digit(&type, TYPE_BLOCKERS) + troubles, missing = type;
    float now = worth(missing, obstacles, line), share = behind ? 0.5F : 1;
    float blocked = worth(missing, obstacles + 1, line) - now;
    float bonus = missing == 1 && !awaits_owner ? 6 : 0;
    float change[HOLDINGS][2] = {
        [HOLDS_NOTHING] = {blocked, worth(missing - 1, obstacles, line) - now - blocked + bonus},
        [HOLDS_OWN] = {0, worth(missing + 1, obstacles, line) - now},
        [HOLDS_OTHER] = {worth(missing, obstacles - 1, line) - now, 0},
        [HOLDS_OWN_PREVIEW] = {worth(missing + 1, obstacles + 1, line) - now, 0},
        [HOLDS_OTHER_PREVIEW] = {0, worth(missing - 1, obstacles - 1, line) - now + bonus},
    };
    for (int i = 0; i < TYPE_WEIGHTS; i++)
        policy[i] = share * change[i / 2][i % 2];
}

void model_untrained(ExpertModel *model, const Rules *rules)
{
    memset(model, 0, sizeof *model);
    model->heuristic_share = 1;
    float *policy = model->net.policy;
    for (int type = 0; type < WINDOW_TYPES; type++)
        guess_window_scores(&policy[POLICY_WINDOW + type * TYPE_WEIGHTS], type,
                            rules->value[LINES_LINE]);
    if (rules->value[LINES_MOVEMENT] == MOVEMENT_FREE)
        return;
    /* The first steps towards a long line score little, so the path terms shrink with them. */
    int longer = rules->value[LINES_LINE] - 5;
    float path_weight = longer > 0 ? portable_exp(-0.5F * (float)longer) : 1;
    const int centre = 1 << 4;
    for (int block = 0; block < BLOCKS; block++)
        policy[POLICY_BLOCK + block] =
            (block & centre ? 0.3F : -0.3F) * path_weight * (float)block_walls(block | centre);
    const int door = POCKET_SIDE - 1;
    for (int size = 1; size < POCKET_SIZE; size++)
        policy[POLICY_POCKET + (door * POCKET_SIZE + size) * POCKET_PREVIEWED] =
            0.15F * path_weight * (float)size;
}

void model_heuristic(ExpertModel *model, const Rules *rules)
{
    model_untrained(model, rules);
    model->ignores_surroundings = rules->value[LINES_MOVEMENT] == MOVEMENT_FREE;
    model->narrow = rules->value[LINES_LINE] <= 4 &&
                    at_most(rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]) <= 4;
}

static bool unpack(void *floats, size_t size, const Weights *weights, const char *name,
                   Error *error)
{
    const float largest = 1000; /* so that no sum can overflow */
    if (weights->size != size)
        return FAIL(error, "%s: the file is damaged: it holds %zu bytes of weights, not %zu", name,
                    weights->size, size);
    for (size_t i = 0; i < size / 4; i++) {
        uint32_t bits = (uint32_t)weights_get(weights->payload + 4 * i, 4);
        float *value = memcpy((float *)floats + i, &bits, sizeof bits);
        if (!(fabsf(*value) <= largest))
            return FAIL(error, "%s: the file is damaged: weight %zu is out of range", name, i);
    }
    return true;
}

/* Weights of any version, whatever their rules. */
static bool open_named(Weights *weights, const Rules *rules, const char *name, Error *error)
{
    if (strcmp(name, GENERAL) != 0)
        return weights_load(weights, &general_kind, rules, name, error);
    return weights_embedded(weights, &general_kind, rules,
                            "strategies/lines/expert/general.weights", error);
}

bool model_load_general(GeneralModel *general, const Rules *rules, const char *name, Error *error)
{
    Weights weights;
    if (!open_named(&weights, rules, name, error))
        return false;
    if (weights.version != VERSION_GENERAL)
        return FAIL(error, "%s: these weights are for one rule set, not general ones", name);
    return unpack(general, sizeof *general, &weights, name, error);
}

static bool unpack_general(ExpertModel *model, const Weights *weights, const Rules *rules,
                           const char *name, Error *error)
{
    GeneralModel *general = memory_new(1, sizeof *general);
    bool sound = unpack(general, sizeof *general, weights, name, error);
    model->heuristic_share = general_heuristic_share(rules);
    if (model->heuristic_share == 1)
        model_heuristic(model, rules);
    else if (sound)
        general_player_net(general, rules, &model->net);
    free(general);
    return sound;
}

static size_t own_size(uint32_t version)
{
    _Static_assert(offsetof(ExpertModel, heuristic_share) == sizeof(Net), "the payload's order");
    return sizeof(Net) + (version == VERSION_BLENDED ? sizeof(float) : 0);
}

static bool unpack_own(ExpertModel *model, const Weights *weights, const char *name, Error *error)
{
    model->heuristic_share = 0;
    return unpack(model, own_size(weights->version), weights, name, error) &&
           ((model->heuristic_share >= 0 && model->heuristic_share < 1) ||
            FAIL(error, "%s: the file is damaged: the heuristic's share is out of range", name));
}

bool model_load(ExpertModel *model, const Rules *rules, const char *name, uint64_t *hash,
                Error *error)
{
    Weights weights;
    *hash = 0;
    model->narrow = model->ignores_surroundings = false;
    if (name && strcmp(name, UNTRAINED) == 0) {
        model_untrained(model, rules);
        return true;
    }
    if (!name && weights_shipped(&weights, &near_kind, rules)) {
        *hash = weights.hash;
        return unpack_own(model, &weights, "the shipped weights", error);
    }
    name = name ? name : GENERAL;
    if (!open_named(&weights, rules, name, error))
        return false;
    *hash = weights.hash;
    if (weights.version == VERSION_GENERAL)
        return unpack_general(model, &weights, rules, name, error);
    return weights_load(&weights, &own_kind, rules, name, error) &&
           unpack_own(model, &weights, name, error);
}

static uint8_t *pack(const WeightsKind *kind, const void *floats, size_t bytes, const Rules *rules,
                     size_t *size)
{
    uint8_t *payload = memory_new(bytes, 1);
    for (size_t at = 0; at < bytes; at += 4) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        weights_put(payload + at, 4, bits);
    }
    uint8_t *file = weights_pack(kind, rules, payload, bytes, size);
    free(payload);
    return file;
}

uint8_t *model_pack(const ExpertModel *model, const Rules *rules, size_t *size)
{
    WeightsKind kind = own_kind;
    kind.version = model->heuristic_share > 0 ? VERSION_BLENDED : VERSION_NET;
    return pack(&kind, model, own_size(kind.version), rules, size);
}

uint8_t *model_pack_general(const GeneralModel *general, const Rules *rules, size_t *size)
{
    return pack(&general_kind, general, sizeof *general, rules, size);
}
