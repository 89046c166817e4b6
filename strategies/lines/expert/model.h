/* Which weights the expert plays with, and its weights files. */
#pragma once

#include "strategies/lines/expert/net.h"

typedef struct {
    Net net;
    /* A risk is this share of the heuristic's, and the rest of the network's. Their errors differ,
     * so a blend beats a network that has seen little of the rules. At 1 only the policy is used.
     */
    float heuristic_share;
    bool ignores_surroundings; /* the policy has no weights for blocks and pockets */
    bool narrow;               /* see heuristic_prepare; no file stores it */
} ExpertModel;

#define UNTRAINED "untrained"
#define GENERAL "general"

typedef struct GeneralModel GeneralModel;

/* `name` is a file, UNTRAINED, GENERAL, or NULL for the best that the program has for the rules. */
bool model_load(ExpertModel *model, const Rules *rules, const char *name, uint64_t *hash,
                Error *error);
/* `name` is GENERAL, or a file of general weights. */
bool model_load_general(GeneralModel *general, const Rules *rules, const char *name, Error *error);

/* The player with no weights: a policy set by formula, and the heuristic. */
void model_untrained(ExpertModel *model, const Rules *rules);

/* The same, with more care for paths on narrow grids. `weights=untrained` stays as released. */
void model_heuristic(ExpertModel *model, const Rules *rules);

/* Whole weights files. Use free. */
uint8_t *model_pack(const ExpertModel *model, const Rules *rules, size_t *size);
uint8_t *model_pack_general(const GeneralModel *general, const Rules *rules, size_t *size);
