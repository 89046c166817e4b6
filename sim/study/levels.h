/* How hard each board of a set is: every strategy plays each one many times. */
#pragma once

#include "sim/run/journal.h"
#include "sim/stats/estimate.h"

/* The most boards times strategies. */
enum { MAX_LEVEL_RESULTS = 3000000 };

/* What a band of difficulty can be about. */
typedef enum { LEVEL_CLEARED, LEVEL_SCORE, LEVEL_LEFT, LEVEL_FIGURES } LevelFigure;

/* Their names. Ends with NULL. */
extern const char *const level_figure_names[];

/* One strategy on one board. */
typedef struct {
    Estimate figure[LEVEL_FIGURES];
} LevelResult;

LevelResult level_result(const Plan *plan, const Combination *combination, const Tally *tally);

/* The boards on which the plan's last strategy, the judge, has a figure within these ends. */
typedef struct {
    LevelFigure figure;
    double low, high;
} LevelBand;

/* From cleared=20%..40%, score=1000..2000 or left=0..3. */
bool levels_parse_band(LevelBand *band, const char *text, Error *error);

/* A board under its rules. It owns `cells` and `solution`. */
typedef struct {
    uint64_t index; /* among the given boards, or the seed's */
    size_t first;   /* of its combinations in Levels.combinations, one for each strategy */
    int8_t *cells;
    char *solution; /* moves that clear it, as `solve` writes them; NULL if none are known */
    double goal;    /* in a campaign, the figure that its place calls for; else NaN */
} LevelBoard;

void level_free(LevelBoard *level);

/* Fill in the fields above the first blank line. */
typedef struct {
    const Plan *plan;      /* `games` is for each board */
    const LevelBand *band; /* may be NULL */
    Journal *journal;
    uint64_t shard, shards; /* only the boards with this remainder are rated; 0, 0 for all */
    bool is_campaign;

    LevelBoard *item;
    size_t count;
    Combination *combinations;
    LevelResult *results;   /* board by board, each with every strategy */
    bool capped, forfeited; /* whether some game was */
} Levels;

/* Gives an expanded plan of one rule set the first boards of its seed, as if the user had. */
bool levels_deal(Plan *plan, size_t count, Error *error);

/* The board of game `index` of the plan's seed under these rules. Use free. */
int8_t *levels_deal_one(const Plan *plan, const Combination *combination, uint64_t index);

/* Takes the plan's boards, if it has any, and its combinations. */
void levels_take_plan(Levels *levels);

/* Plays the games, and finds a solution for each board that one of them cleared. Under a band of
 * `cleared`, the solver tries the other boards whose figure is in it. */
bool levels_rate(Levels *levels, Error *error);
void levels_free(Levels *levels);

static inline size_t levels_judge(const Levels *levels)
{
    return levels->plan->strategies.count - 1;
}

static inline const LevelResult *levels_result(const Levels *levels, size_t board, size_t strategy)
{
    return &levels->results[board * levels->plan->strategies.count + strategy];
}

/* What the band is about; without one, the share cleared. */
static inline LevelFigure levels_figure(const Levels *levels)
{
    return levels->band ? levels->band->figure : LEVEL_CLEARED;
}

/* That figure, for the judge. */
static inline Estimate levels_judged(const Levels *levels, size_t board)
{
    return levels_result(levels, board, levels_judge(levels))->figure[levels_figure(levels)];
}

/* Whether a board counts as in the band only once it has a solution. */
static inline bool levels_need_solution(const Levels *levels)
{
    return levels->band && levels->band->figure == LEVEL_CLEARED;
}

/* Whether its figure is; without a band, every board's is. The first and last level of a campaign
 * aim at the very ends, so there it is enough that the interval reaches the band. */
bool levels_figure_in_band(const Levels *levels, size_t board);

static inline bool levels_in_band(const Levels *levels, size_t board)
{
    return levels_figure_in_band(levels, board) &&
           (levels->item[board].solution || !levels_need_solution(levels));
}

/* The boards in the band, the easiest first; or all those of a campaign. Use free. */
size_t *levels_choose(const Levels *levels, size_t *count);

/* Adds the name of a given board, or the index of a dealt one. */
void level_add_name(Text *text, const Levels *levels, const LevelBoard *level);
