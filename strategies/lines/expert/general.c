/* Stored general weights depend on every feature and class here. */
#include "strategies/lines/expert/general.h"

#include <pthread.h>
#include <stdlib.h>

#include "engine/memory.h"

_Static_assert(FLOATS == 4, "classes are counted in vectors of four");

enum { NET_VECTORS = NET_FLOATS / FLOATS };

#define VECTOR_OF(member) ((int)(offsetof(Net, member) / sizeof(Floats)))

static float log_ratio(int value, int least, int most, int usual)
{
    return portable_log((float)clamp(value, least, most) / (float)usual);
}

/* A rough fit to the logarithm of how far `bfs` outlasts the floor, with 0 for the classic rules.
 * Below about -1 no player gets far. */
static float ease(const Rules *rules)
{
    const int *value = rules->value;
    return log_ratio(rules_cells(rules), 1, MOST_CELLS, USUAL_CELLS) -
           log_ratio(value[LINES_SPAWN], 1, MOST_CELLS, 3) -
           1.45F * log_ratio(value[RULE_SYMBOLS], 1, MAX_SYMBOLS, 7) -
           3.25F * log_ratio(value[LINES_LINE], 1, LINES_MAX_SIDE, 5) +
           (value[LINES_MOVEMENT] == MOVEMENT_FREE ? 0.7F : 0) -
           0.1F * (float)(4 - value[LINES_DIRECTIONS]);
}

/* The share rises where training seldom goes: with hopeless rules, long lines, large grids and many
 * spawns. The numbers come from trials. */
float general_heuristic_share(const Rules *rules)
{
    int line = rules->value[LINES_LINE];
    /* On narrower grids, and with shorter lines, the network does more harm than good. */
    bool free_movement = rules->value[LINES_MOVEMENT] == MOVEMENT_FREE;
    int least_side = free_movement ? 6 : line == 3 ? 4 : 5;
    if (line < (free_movement ? 4 : 3) || line > 7 || rules->value[RULE_SYMBOLS] < 3 ||
        at_most(rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]) < least_side)
        return 1;
    float least = line == 5 ? 0.25F : line == 7 ? 0.55F : 0.35F;
    float share = least + 0.55F * fmaxf(0, -ease(rules)) +
                  0.5F * log_ratio(rules_cells(rules), 256, MOST_CELLS, 256) +
                  0.6F * log_ratio(rules->value[LINES_SPAWN], 5, MOST_CELLS, 5);
    return fminf(share, 1);
}

/* The first is a constant. The rest are 0 under the classic rules, and held within the range that
 * training meets. */
static void rule_features(const Rules *rules, float *feature)
{
    const int *value = rules->value;
    int line = value[LINES_LINE], shorter = at_most(value[RULE_WIDTH], value[RULE_HEIGHT]);
    float cells = log_ratio(rules_cells(rules), 16, 400, USUAL_CELLS);
    float symbols = 1.5F * log_ratio(value[RULE_SYMBOLS], 2, 20, 7);
    float spawn = log_ratio(value[LINES_SPAWN], 1, 16, 3);
    float across = (float)at_least(shorter - line + 1, 0) / (float)shorter;
    const float features[RULE_FEATURES] = {
        0.5F,
        cells,
        symbols,
        spawn,
        cells * cells / 2,
        symbols * symbols / 2,
        spawn * spawn / 2,
        cells * symbols / 2,
        cells * spawn / 2,
        symbols * spawn / 2,
        (float)(value[LINES_SPAWN] == 1),
        (float)(line <= 3),
        (float)(line <= 4),
        (float)(line >= 6),
        (float)(line >= 7),
        3 * across - 5 / 3.0F, /* the share of a short row's cells at which a window starts */
        (float)(value[LINES_MOVEMENT] == MOVEMENT_FREE),
        (float)(4 - value[LINES_DIRECTIONS]) / 2,
        (float)(value[LINES_PREVIEW] == PREVIEW_SYMBOLS),
        (float)(value[LINES_PREVIEW] == PREVIEW_CELLS),
    };
    memcpy(feature, features, sizeof features);
}

/* Rows are grouped by the leading digits of their index, but not by Window.place. */
static int row_group(int row)
{
    static const struct {
        int start, rows_in_group, groups;
    } tables[] = {
        {ROWS_STATUS, STATUS_ROWS / (STATUS_MISSING * STATUS_BLOCKERS),
         STATUS_MISSING * STATUS_BLOCKERS},
        {ROWS_PLACE, PLACE_NARROW * PLACE_BY_POCKET, PLACE_MISSING * PLACE_BLOCKED},
        {ROWS_SYMBOL_COUNT, SYMBOL_COUNT_MOBILE, SYMBOL_COUNT_ALL},
        {ROWS_OBSTACLE, OBSTACLE_ROWS / OBSTACLE_PENDING, OBSTACLE_PENDING},
        {ROWS_ACCESS, ACCESS_ROWS / (ACCESS_MISSING * ACCESS_BLOCKED),
         ACCESS_MISSING * ACCESS_BLOCKED},
        {ROWS_NEAR_LINE, NEAR_LINE_ROWS, 1},
        {ROWS, 1, 1},
    };
    int table = 0, first = 0;
    while (row >= tables[table + 1].start)
        first += tables[table++].groups;
    return first + (row - tables[table].start) / tables[table].rows_in_group % tables[table].groups;
}

static int policy_class(int weight)
{
    if (weight >= POLICY_POCKET)
        return CLASS_POLICY_REST + (weight - POLICY_POCKET) / FLOATS;
    int block = weight - POLICY_BLOCK, missing = weight / (TYPES_PER_MISSING * TYPE_WEIGHTS);
    if (block >= 0)
        return CLASS_POLICY_BLOCK + 2 * (block >> BLOCK_BITS) + (block >> BLOCK_BITS / 2 & 1);
    return CLASS_POLICY_WINDOW + at_most(missing, POLICY_GROUPS - 1) * POLICY_PERIOD +
           weight / FLOATS % POLICY_PERIOD;
}

static int vector_class(int v)
{
    enum { PER_ROW = UNITS / FLOATS, PER_BLOCK = BLOCK_UNITS / FLOATS };
    if (v < VECTOR_OF(block))
        return CLASS_ROW + row_group(v / PER_ROW) * PER_ROW + v % PER_ROW;
    if (v < VECTOR_OF(context))
        return CLASS_BLOCK + ((v - VECTOR_OF(block)) / PER_BLOCK >> BLOCK_BITS) * PER_BLOCK +
               v % PER_BLOCK;
    if (v < VECTOR_OF(policy))
        return CLASS_DENSE + v - VECTOR_OF(context);
    return policy_class((v - VECTOR_OF(policy)) * FLOATS);
}

static uint16_t class_of[NET_VECTORS];

static void find_classes(void)
{
    for (int v = 0; v < NET_VECTORS; v++)
        class_of[v] = (uint16_t)vector_class(v);
}

/* The factor on a whole class: pool_scale for the weights that read the symbols' pool. */
static float class_scale(const RuleInputs *inputs, int index)
{
    int v = index - CLASS_DENSE + VECTOR_OF(context);
    bool reads_pool = (v >= VECTOR_OF(hidden) && v < VECTOR_OF(hidden[UNITS])) ||
                      (v >= VECTOR_OF(direct) && v < VECTOR_OF(direct[UNITS]));
    return reads_pool ? inputs->pool_scale : 1;
}

void general_specialise(const GeneralNet *general, const Rules *rules, RuleInputs *inputs, Net *net)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_classes);
    rule_features(rules, inputs->feature);
    inputs->pool_scale = (float)USUAL_CELLS / (float)at_least(rules_cells(rules), 36);
    for (int c = 0; c < CLASSES; c++) {
        Modulation sum = {(Floats){0} + 1, {0}};
        for (int f = 0; f < RULE_FEATURES; f++) {
            sum.gain += general->slope[c][f].gain * inputs->feature[f];
            sum.offset += general->slope[c][f].offset * inputs->feature[f];
        }
        float scale = class_scale(inputs, c);
        inputs->of[c] = (Modulation){sum.gain * scale, sum.offset * scale};
    }
    const Floats *shared = (const Floats *)&general->shared;
    for (int v = 0; v < NET_VECTORS; v++) {
        const Modulation *modulation = &inputs->of[class_of[v]];
        ((Floats *)net)[v] = shared[v] * modulation->gain + modulation->offset;
    }
}

/* Near the classic rules, the start has had far more training than the general network. There the
 * player's weights stay close to it, by interpolation as in Wortsman et al. (2022). */
void general_player_net(const GeneralModel *general, const Rules *rules, Net *net)
{
    RuleInputs *inputs = memory_new(1, sizeof *inputs);
    general_specialise(&general->net, rules, inputs, net);
    free(inputs);
    if (rules->value[LINES_LINE] != 5 || rules->value[LINES_PREVIEW] == PREVIEW_CELLS ||
        rules_cells(rules) > 100)
        return;
    const float fine_tuned = 0.25F;
    for (int v = 0; v < NET_VECTORS; v++) {
        Floats start = ((const Floats *)&general->start)[v];
        ((Floats *)net)[v] = start + fine_tuned * (((Floats *)net)[v] - start);
    }
}

void general_add_gradient(GeneralNet *sum, const GeneralNet *general, RuleInputs *inputs,
                          Gradient *gradient, float value_weight)
{
    const Floats *shared = (const Floats *)&general->shared;
    Modulation *by_class = memset(inputs->by_class, 0, sizeof inputs->by_class);
    for (int v = 0; v < NET_VECTORS; v++) {
        Floats by_weight;
        if (!gradient_take(gradient, 1, v, &by_weight))
            continue;
        if (v < VECTOR_OF(policy))
            by_weight *= value_weight;
        ((Floats *)&sum->shared)[v] += by_weight * inputs->of[class_of[v]].gain;
        by_class[class_of[v]].gain += by_weight * shared[v];
        by_class[class_of[v]].offset += by_weight;
    }
    for (int c = 0; c < CLASSES; c++) {
        float scale = class_scale(inputs, c);
        for (int f = 0; f < RULE_FEATURES; f++) {
            sum->slope[c][f].gain += by_class[c].gain * (scale * inputs->feature[f]);
            sum->slope[c][f].offset += by_class[c].offset * (scale * inputs->feature[f]);
        }
    }
}
