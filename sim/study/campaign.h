/* A campaign: boards that never shrink, and whose figure for the judge goes in equal steps from the
 * easy end of the band to its hard end. */
#pragma once

#include "sim/study/levels.h"

enum { MAX_CAMPAIGN = 1000 };

/* Whether a campaign of so many levels can be made from the plan. */
bool campaign_check(const Levels *levels, size_t length, Error *error);

/* After levels_take_plan, replaces the boards by those of the campaign; by none if there are too
 * few. With no given boards, it deals up to `most_dealt` under each rule set. Its games are not on
 * the plan's seed, so those of levels_rate are free of the luck that got a board picked. */
bool campaign_pick(Levels *levels, size_t length, size_t most_dealt, Error *error);

/* After levels_rate: fails if there is no campaign, or a level is clearly off its goal. */
bool campaign_check_slope(const Levels *levels, size_t length, Error *error);
