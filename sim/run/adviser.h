/* A strategy that is asked for its moves in somebody else's game: a person's, a plug-in's, or one
 * of the library's. */
#pragma once

#include "sim/run/plan.h"

typedef struct Adviser Adviser;
struct Adviser {
    char *text;
    StrategyList named;
    Combination combination;
    Player *player; /* NULL until adviser_open. The caller sets its random stream */
    bool in_game;   /* the strategy has begun a game, and keeps its plans for it */
    Adviser *next;  /* in a cache */
};

/* The strategy that `text` names as --strategy would, for the combination's rules, kernel and cap.
 * `plan` knows the plug-ins and bots, and may be NULL. Returns NULL if it cannot play. */
Adviser *adviser_new(const char *text, const Plan *plan, const Combination *combination,
                     Error *error);

/* Opens the player unless it is open, and makes it heed `halt`. */
bool adviser_open(Adviser *adviser, int worker, const atomic_int *halt, Error *error);

/* Closes the advisers that follow it in a cache too. It takes NULL. */
void adviser_close(Adviser *adviser);

/* Begins at the deal of a seeded game, with the random stream that `sweep` gives the strategy. */
void adviser_deal(Adviser *adviser, uint64_t seed, uint64_t index, const int8_t *board);

/* Shows it the position, at which it begins unless it is in a game. */
void adviser_join(Adviser *adviser, const Position *position);

/* adviser_join, then the strategy's move. NO_MOVE has its cause in player->context.fault. */
Move adviser_ask(Adviser *adviser, const Position *position);

/* Makes it forget its game. */
void adviser_leave(Adviser *adviser);

/* A cache is a list of advisers for one rule set, which starts as NULL. Taking gives NULL if none
 * has this text. Putting closes those that have waited longest, beyond the `most`. */
Adviser *adviser_take(Adviser **cache, const char *text);
void adviser_put(Adviser **cache, Adviser *adviser, int most);
