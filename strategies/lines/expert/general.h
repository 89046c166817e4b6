/* The general network: one set of weights for all rule sets.
 *
 * The rules are inputs by feature-wise linear modulation (Perez et al., 2018). The vectors of a Net
 * fall into classes, such as the rows of all windows that lack two cells. Each class has a gain
 * and an offset that are linear in the features of the rules, and a weight is
 * shared * (1 + gain) + offset. The rules are fixed during a game, so that is worked out once, and
 * the result is an ordinary Net: it costs no more per move, and `train` can go on from it. */
#pragma once

#include "strategies/lines/expert/gradient.h"

enum { RULE_FEATURES = 20 };

/* Where the classes of each part of a Net start. A class is one vector of four floats. */
enum {
    ROW_GROUPS = STATUS_MISSING * STATUS_BLOCKERS + PLACE_MISSING * PLACE_BLOCKED +
                 ACCESS_MISSING * ACCESS_BLOCKED + SYMBOL_COUNT_ALL + OBSTACLE_PENDING + 1,
    POLICY_PERIOD = 2 * TYPE_WEIGHTS / 4, /* vectors after which the holdings repeat */
    POLICY_GROUPS = 8,                    /* by missing cells */
    CLASS_ROW = 0,
    CLASS_BLOCK = CLASS_ROW + ROW_GROUPS * UNITS / 4,
    CLASS_DENSE = CLASS_BLOCK + RINGS * BLOCK_UNITS / 4, /* each vector is a class of its own */
    CLASS_POLICY_WINDOW = CLASS_DENSE + (offsetof(Net, policy) - offsetof(Net, context)) / 16,
    CLASS_POLICY_BLOCK = CLASS_POLICY_WINDOW + POLICY_GROUPS * POLICY_PERIOD,
    CLASS_POLICY_REST = CLASS_POLICY_BLOCK + 2 * RINGS, /* likewise */
    CLASSES = CLASS_POLICY_REST + (POLICY_WEIGHTS - POLICY_POCKET) / 4,
};

typedef struct {
    Floats gain, offset;
} Modulation;

/* Floats only, like a Net. */
typedef struct {
    Net shared;
    Modulation slope[CLASSES][RULE_FEATURES];
} GeneralNet;

/* What a file of general weights holds. */
typedef struct GeneralModel {
    GeneralNet net;
    Net start; /* from which `net` was fine-tuned: the weights for the classic rules */
} GeneralModel;

/* How one rule set modulates the shared weights. */
typedef struct {
    float feature[RULE_FEATURES];
    float pool_scale; /* a symbol's progress matters in proportion to the share of a cell */
    Modulation of[CLASSES];
    Modulation by_class[CLASSES]; /* scratch space for the gradient */
} RuleInputs;

/* The share of the heuristic in the general player's risk. At 1 it is the untrained player. */
float general_heuristic_share(const Rules *rules);

/* The Net with which the general player plays the rules. */
void general_player_net(const GeneralModel *general, const Rules *rules, Net *net);

/* Writes the modulated Net for the rules, and how it came about. */
void general_specialise(const GeneralNet *general, const Rules *rules, RuleInputs *inputs,
                        Net *net);

/* The chain rule: empties the gradient of such a Net, and adds that of the general weights to
 * `sum`. The value network's part counts `value_weight` times. */
void general_add_gradient(GeneralNet *sum, const GeneralNet *general, RuleInputs *inputs,
                          Gradient *gradient, float value_weight);
