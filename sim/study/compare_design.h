/* What `compare` is asked: which combinations meet, when it may stop, and how it judges. */
#pragma once

#include "sim/run/plan.h"
#include "sim/stats/contrast.h"
#include "sim/stats/looks.h"

/* The pairs of a group, and with them time and memory, grow with the square of this. */
enum { MOST_SIDES = 256 };

/* Design.by when it is not the number of a rule. RULE_WIDTH stands for --size. */
enum { BY_STRATEGY = -1, BY_PRESET = -2 };

/* Combinations that differ only in what is compared. Each meets every other. */
typedef struct {
    size_t *combination; /* indexes into plan->combinations */
    size_t count;
} Group;

/* Fill in the fields above the first blank line, and of `judge` the margin. Then call design_make.
 */
typedef struct {
    const Plan *plan;
    int by;
    bool until_decided;
    Judge judge;

    Group *groups; /* in the plan's order of their first combinations */
    size_t group_count, pair_count;
    size_t *members; /* what the groups point into */
    Looks looks;
    bool about_boards; /* given boards are played more than once */
    bool wall_clock;   /* times are by the clock on the wall, not the processor's */
} Design;

/* Sets `by` from a name that design_flag could give. */
bool design_set_by(Design *design, const char *name, Error *error);

/* Sets the margin from the value of --margin. */
bool design_set_margin(Design *design, const char *text, Error *error);

/* Call design_free either way. */
bool design_make(Design *design, Error *error);
void design_free(Design *design);

/* Tells the plan's monitor if the metric is not what players of the game aim at. */
void design_note_aim(const Design *design);

/* The flag that is compared: "strategy", "rules", "size" or the name of a rule. */
const char *design_flag(const Design *design);

/* Adds the combination's value of that flag. */
void design_add_value(const Design *design, const Combination *combination, Text *text);

/* Adds the flags that a group's combinations share. */
void design_add_shared(const Design *design, const Combination *combination, Text *text);
