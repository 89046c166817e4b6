/* A caller's batched policy as one of a plan's strategies, which any study can then play. */
#pragma once

#include "sim/api/libtilesim.h"
#include "sim/run/encoding.h"

typedef struct {
    TilesimPolicy *choose;
    void *context;
    int batch;          /* the most games that it gets at once */
    Extent padded;      /* of its arrays; {0} for that of each rule set */
    bool rewards_turns; /* in forks of its games */
    bool stopped;       /* `choose` has asked to stop */
} BatchPolicy;

/* Makes it known to plan_parse_strategies under this name. The policy must outlive the plan, and
 * may be filled in later. All games of a combination must have the same rules. */
bool policy_add(Plan *plan, BatchPolicy *policy, const char *name, Error *error);
