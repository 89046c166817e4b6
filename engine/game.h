/* A game as the rest of the program sees it: one table of parameters, presets and functions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "engine/error.h"
#include "engine/param.h"

enum { MAX_SIDE = 64, MAX_CELLS = MAX_SIDE * MAX_SIDE, MAX_SYMBOLS = 26, EMPTY = -1 };

/* Every game's parameters start with width, height and symbols; its own follow from RULE_OWN. */
enum { RULE_WIDTH, RULE_HEIGHT, RULE_SYMBOLS, RULE_OWN, MAX_RULES = 24 };

/* The value of a parameter that is to follow its formula. */
enum { RULE_UNSET = -1 };

typedef struct Game Game;
typedef struct RuleFormulas RuleFormulas; /* engine/rule_formulas.h */

typedef struct {
    int least, most;
} IntRange;

typedef struct {
    int rule, value;
} RuleValue;

typedef struct {
    const char *name, *about;
    const RuleValue *values; /* what differs from the defaults: PRESET_VALUES(...), or NULL */
    /* For a preset that depends on the size: sets values that are still RULE_UNSET. */
    bool (*derive)(int *value, Error *error);
    const RuleFormulas *formulas; /* of a preset that comes from a rule file, or NULL */
    /* NULL, or by rule the formulas of a built-in preset. It cannot be played until they have been
     * parsed into `formulas`, by intern_built_in (sim/run/interned.h). */
    const char *const *formula_texts;
} Preset;

#define PRESET_VALUES(...) .values = ((const RuleValue[]){__VA_ARGS__, {RULE_UNSET, 0}})

typedef struct {
    const Game *game;
    const Preset *preset;
    int value[MAX_RULES];         /* in the order of game->params */
    const RuleFormulas *formulas; /* NULL for none; their rules have the values of turn 0 */
} Rules;

/* The figures of a finished game. Stored files hold these numbers, so a new one goes last. */
typedef enum {
    MEASURE_TURNS, /* each may hold several moves */
    MEASURE_SCORE,
    MEASURE_LEFT, /* occupied cells */
    MEASURE_MOVES,
    MEASURE_STAGES, /* boards dealt, the last one included */
    MEASURES
} Measure;

/* What a measure means in one game, or under one set of rules. */
typedef struct {
    const char *title; /* of its charts; NULL if there is no such measure */
    int better;        /* 1: players want more of it; -1: less; 0: it is not their aim */
    bool lifetime;     /* it counts up to a death, so the turn cap censors it */
    bool may_be_negative;
} GameMeasure;

struct Game {
    const char *name, *about;
    const Param *params;
    const Preset *presets;         /* the first is the default; ends with a row that has no name */
    const char *baselines;         /* the default of --strategy, weakest first */
    const char *ladder;            /* the built-in strategies, weakest first */
    GameMeasure measure[MEASURES]; /* see rules_measure */
    Measure skill;      /* tells strong players from weak ones; the default of --metric */
    Measure difficulty; /* see rules_difficulty */
    const char *win;    /* the word for a game that ends in END_CLEARED; NULL if none can */
    /* True: the first position holds all the symbols of a board, and play only removes them.
     * False: they arrive in rounds, the first of which is the opening, until there is no room. */
    bool starts_full;
    int opening_rule;       /* which rule sizes the opening round; 0 in a game that starts full */
    bool moves_have_target; /* a move names two cells, not one */
    /* Whether a move needs a path through empty cells. NULL: never. */
    bool (*moves_walk)(const Rules *rules);
    /* Whether a board that has ended may be followed by a new one. NULL: never. */
    bool (*has_stages)(const Rules *rules);
    /* The score that passes a stage, counted from 1, under rules that have stages. */
    double (*stage_target)(const Rules *rules, uint32_t stage);
    /* The bonuses for a board that ends with so many cells, without any penalty. May be NULL. */
    int64_t (*end_bonus)(const Rules *rules, int left);
    /* Gives unset values their defaults, then says whether such a game can exist. */
    bool (*complete)(int *value, Error *error);
    /* The greatest value of a numeric rule that fits the grid; Param.max holds too. */
    int (*largest)(const int *value, int rule);
    /* The most symbols that Engine.preview can ever give, and whether with cells. May be NULL. */
    int (*preview_size)(const Rules *rules, bool *shows_cells);
    /* The fewest and the most cells that one scoring clear can remove. */
    IntRange (*clear_sizes)(const Rules *rules);
    /* Says whether a game of these complete rules can start from a user's board, and sets the
     * rules that follow from the board, such as the size of the opening. NULL: there is nothing to
     * check. */
    bool (*accept_board)(Rules *rules, const int8_t *cells, Error *error);
    /* Why no game of these rules can end, whoever plays; NULL if that is not known. May be NULL. */
    const char *(*endless)(const Rules *rules);
    /* A turn after which a game that is still under way can never end, or UINT32_MAX. May be NULL.
     */
    uint32_t (*safe_from)(const Rules *rules);
    /* The fewest turns that a game can last without the cap. */
    uint32_t (*turns_floor)(const Rules *rules);
};

/* The defaults with the preset on top. Set flags on it, then call rules_complete. */
Rules rules_from_preset(const Game *game, const Preset *preset);

/* Fills in derived values. Fails, naming the flag, when the combination cannot exist. */
bool rules_complete(Rules *rules, Error *error);

/* Whether they describe the same game, whatever preset they came from. */
bool rules_equal(const Rules *a, const Rules *b);

/* NULL when the game has no preset of that name. */
const Preset *game_preset(const Game *game, const char *name);

static inline int rules_cells(const Rules *rules)
{
    return rules->value[RULE_WIDTH] * rules->value[RULE_HEIGHT];
}

static inline bool rules_have_stages(const Rules *rules)
{
    return rules->game->has_stages && rules->game->has_stages(rules);
}

/* Whether chance acts after the first deal, so that the same moves can lead to different games. */
static inline bool rules_have_chance(const Rules *rules)
{
    return !rules->game->starts_full || rules_have_stages(rules);
}

/* The game's row for the measure, as these rules change it: stages are counted only where there are
 * some, and they make a game's length a lifetime. */
GameMeasure rules_measure(const Rules *rules, Measure measure);

static inline bool rules_have_measure(const Rules *rules, Measure measure)
{
    return rules_measure(rules, measure).title != NULL;
}

/* Whether a game ends in a death that players put off, so that only the cap bounds its length. */
static inline bool rules_are_survived(const Rules *rules)
{
    return rules_measure(rules, MEASURE_TURNS).lifetime;
}

/* The measure that tells hard rules from easy ones. */
static inline Measure rules_difficulty(const Rules *rules)
{
    return rules_have_stages(rules) ? MEASURE_STAGES : rules->game->difficulty;
}
