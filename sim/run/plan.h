/* What is to be played: every combination of rules and strategy, and how much of each.
 *
 * A plan is plain data. Start with plan_new, fill it in (sim/run/rule_text.h and strategy_list.h do
 * that from text), call plan_expand, and hand it to a study. */
#pragma once

#include "sim/base/halts.h"
#include "sim/base/monitor.h"
#include "sim/run/strategy_list.h"
#include "sim/run/values.h"
#include "sim/stats/tally.h"

/* The names of the measures, any of which Plan.metric can be. Ends with NULL. */
extern const char *const plan_metrics[];

/* Plan.lifetime_budget's default and limits. The upper keeps a game's turns within 32 bits. */
#define USUAL_LIFETIME_BUDGET UINT64_C(5000000)
#define MIN_LIFETIME_BUDGET UINT64_C(1000)
#define MAX_LIFETIME_BUDGET UINT64_C(100000000000)

/* Whether its games end in a death that players put off. */
static inline bool game_is_survived(const Game *game)
{
    return game->measure[MEASURE_TURNS].lifetime;
}

/* A starting position that the user brought. */
typedef struct {
    char *name;
    size_t line; /* of its last row in a text file, or 0 */
    /* The rules that it fixes, RULE_UNSET for the others. Its size and symbols always hold; any
     * other value overrides the preset, and a flag overrides it. */
    int value[MAX_RULES];
    /* Row by row from the top; NULL when `deal` makes them to fit the rules. Where it fixes no
     * count of symbols, they may be numbered past the rules' count. */
    int8_t *cells;
    bool from_one; /* its file numbers the symbols from 1 */
    void (*deal)(uint32_t number, const Rules *rules, int8_t *cells);
    uint32_t number;
} Board;

void boards_free(Board *boards, size_t count);

typedef struct SideBySide SideBySide; /* sim/run/runner.h */

/* A strategy that is made at run time: a plug-in, a bot or a library's policy. */
typedef struct {
    Strategy *strategy;
    void (*release)(Strategy *strategy);
    /* NULL, or what the runner calls in place of Strategy.choose, to have many games played side
     * by side. One call at a time; which games a call gets depends on neither threads nor time. */
    bool (*play_games)(const Strategy *strategy, const SideBySide *games, Error *error);
} ExternalStrategy;

/* It owns its arrays, which come from the allocators of engine/memory.h. */
typedef struct {
    const Game *game;
    const Preset **presets; /* none: the game's first */
    size_t preset_count;
    /* The values to try of each rule; none leaves it to the preset. RULE_WIDTH's are width and
     * height together, from size_value. */
    Values given[MAX_RULES];
    StrategyList strategies;
    ExternalStrategy *external; /* those that plan_parse_strategies knows beside the built-in */
    size_t external_count, external_room;
    Board *boards; /* game i plays board i % board_count */
    size_t board_count;

    const char *kernel; /* NULL: the fastest */
    uint64_t seed, games;
    uint32_t max_turns;
    double precision; /* 0.02 for 2%, or 0 */
    Measure metric;
    uint64_t lifetime_budget; /* moves for each combination's lifetime; 0 for no lifetimes */
    int threads;
    Monitor *monitor; /* may be NULL */
    Halts *halts;

    /* plan_pick_game sets these: the one game wanted, and how many boards it chose from. */
    uint64_t index;
    size_t boards_given;

    /* plan_expand sets the rest. Rule set by rule set, each with every strategy in order. */
    Combination *combinations;
    size_t count;
    uint64_t *hashes; /* of each combination's plug-in or weights, or 0 */
    /* Bit r: the boards differ in rule r. `combinations` then have the first board's value. */
    uint32_t varies;
    bool has_stages; /* the rules of some combination do */
} Plan;

/* The defaults of `sweep`, with no strategy yet. Caught signals halt it. */
Plan plan_new(const Game *game);
void plan_free(Plan *plan);

/* Adds the strategies that the text names, built-in or external, to `list`. */
bool plan_parse_strategies(const Plan *plan, StrategyList *list, const char *text, Error *error);

/* Drops every board but that of game `index`, whose rules need not suit the others. */
void plan_pick_game(Plan *plan, uint64_t index);

/* Checks the plan and multiplies it out. A rule set that cannot exist is skipped with a note. */
bool plan_expand(Plan *plan, Error *error);

/* Game `index` of a combination, with the rules that its board sets. */
typedef struct {
    Combination combination;
    const Board *board;  /* NULL when the seed deals the game */
    const int8_t *cells; /* for Engine.start */
    int8_t dealt[MAX_CELLS];
} Deal;

void plan_deal(const Plan *plan, const Combination *combination, uint64_t index, Deal *deal);

/* Gives each symbol that is numbered past `symbols` the lowest free number. Returns how many
 * different ones there are; if those are more than `symbols`, nothing has changed. */
int plan_fit_symbols(int8_t *cells, size_t count, int symbols);

/* The fewest turns that a game of a combination can last, or 0 where the boards decide that. */
uint32_t plan_turns_floor(const Plan *plan, const Rules *rules);

/* The name of the rule's flag, which for the width is "size"; NULL past the last rule. */
static inline const char *rule_flag(const Game *game, int rule)
{
    return rule == RULE_WIDTH ? "size" : game->params[rule].name;
}

/* The names of what has more than one value, then NULL. `names` has room for MAX_RULES + 3. */
void plan_swept(const Plan *plan, const char **names);
