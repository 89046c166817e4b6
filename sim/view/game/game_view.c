#include "sim/view/game/game_view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "engine/path.h"
#include "sim/base/signals.h"
#include "sim/run/rule_text.h"

bool game_view_open(GameView *view, const char *subset, Error *error)
{
    const Plan *plan = &view->plan;
    plan_deal(plan, plan->combinations, plan->index, &view->deal);
    view->rules = &view->deal.combination.rules;
    view->engine = view->deal.combination.kernel->engine;
    view->width = view->rules->value[RULE_WIDTH];
    view->height = view->rules->value[RULE_HEIGHT];
    view->manual =
        strategy_spec_of(registry_find(view->deal.combination.kernel->strategies, "random"));
    int symbols = rules_most(view->rules, RULE_SYMBOLS);
    view->glyphs =
        view->deal.board ? glyphs_first(symbols) : glyphs_pick(symbols, plan->seed, plan->index);
    view->own_glyphs = subset != NULL;
    if (subset && !glyphs_parse(&view->glyphs, subset, error))
        return false;
    if (view->glyphs.count < symbols)
        return FAIL(error, "--subset has %d glyphs, and this game may have %d symbols",
                    view->glyphs.count, symbols);
    return game_view_fit_symbols(view, NULL, 0, error);
}

bool game_view_fit_symbols(GameView *view, int8_t *more, size_t count, Error *error)
{
    const Board *board = view->deal.board;
    if (!board || !board->cells || board->value[RULE_SYMBOLS] != RULE_UNSET)
        return true;
    int8_t written[2 * MAX_CELLS], fitted[2 * MAX_CELLS];
    size_t cells = (size_t)rules_cells(view->rules), total = cells + count;
    int symbols = view->rules->value[RULE_SYMBOLS];
    for (size_t at = 0; at < total; at++)
        written[at] = fitted[at] = (int8_t)(at < cells ? board->cells[at] : more[at - cells]);
    int different = plan_fit_symbols(fitted, total, symbols);
    if (different > symbols)
        return FAIL(error, "the board and --next have %d different symbols, and the rules have %d",
                    different, symbols);
    Glyphs letters = glyphs_first(MAX_SYMBOLS);
    if (!view->own_glyphs)
        view->glyphs = glyphs_first(view->glyphs.count);
    for (size_t at = 0; at < total; at++) {
        *(at < cells ? &view->deal.dealt[at] : &more[at - cells]) = fitted[at];
        if (!view->own_glyphs && written[at] >= view->glyphs.count && written[at] < MAX_SYMBOLS)
            view->glyphs.of[fitted[at]] = letters.of[written[at]];
    }
    return true;
}

Player *game_view_open_player(const GameView *view, const StrategySpec *spec, int worker,
                              Error *error)
{
    Combination combination = view->deal.combination;
    combination.spec = spec;
    return player_open(&combination, worker, signals_halt(worker), error);
}

Player *game_view_open_manual(const GameView *view)
{
    Error unused;
    return game_view_open_player(view, &view->manual, 0, &unused);
}

void game_view_begin(const GameView *view, Player *player, Observer *observer)
{
    player_begin(player, view->plan.seed, view->plan.index, view->deal.cells, observer);
}

Move game_view_ask(const GameView *view, Adviser *adviser, const Position *position, Error *error)
{
    enum { WORKER = 1 };
    if (!adviser_open(adviser, WORKER, signals_halt(WORKER), error))
        return NO_MOVE;
    if (!adviser->in_game)
        adviser_deal(adviser, view->plan.seed, view->plan.index, view->deal.cells);
    Move move = adviser_ask(adviser, position);
    if (move.from == NO_CELL) {
        error_format(error, "%s has no move: %s", adviser->combination.spec->label,
                     adviser->player->context.fault.text);
        adviser_leave(adviser);
    }
    return move;
}

int game_view_place(const GameView *view, const Position *position, Cell cell)
{
    Spot spot = view->engine->spot(position, cell);
    return spot.row * view->width + spot.col;
}

int game_view_path(const GameView *view, const Position *position, Move move, Spot *path)
{
    const Engine *engine = view->engine;
    const Game *game = view->rules->game;
    if (!game->moves_walk || !game->moves_walk(view->rules))
        return 0;
    int8_t board[MAX_CELLS];
    engine->board(position, board);
    return path_find(board, view->width, view->height, engine->spot(position, move.from),
                     engine->spot(position, move.to), path);
}

int64_t game_view_target(const GameView *view, const Position *position)
{
    double target =
        view->rules->game->stage_target(view->rules, position_outcome(position)->stages);
    return (int64_t)fmax(-1e18, fmin(ceil(target), 1e18));
}

void game_view_add_score(const GameView *view, const Position *position, Text *text)
{
    const Outcome *now = position_outcome(position);
    text_printf(text, "score %" PRId64, now->score);
    if (rules_have_stages(view->rules))
        text_printf(text, ", stage %" PRIu32 ", target %" PRId64, now->stages,
                    game_view_target(view, position));
}

void game_view_add_rules(const GameView *view, Text *text)
{
    const Rules *rules = view->rules;
    const Param *params = rules->game->params;
    text_printf(text, "%s (%s), %dx%d", rules->game->name, rules->preset->name, view->width,
                view->height);
    for (int rule = RULE_SYMBOLS; params[rule].name; rule++) {
        text_printf(text, ", %s ", params[rule].name);
        rules_add_value(text, rules, rule);
    }
}

void game_view_add_game(const GameView *view, Text *text)
{
    enum { LONGEST = 120 };
    const char *name = view->deal.board ? view->deal.board->name : NULL;
    if (name)
        text_printf(text, "board %.*s%s, ", LONGEST, name, strlen(name) > LONGEST ? "..." : "");
    text_printf(text, "seed %" PRIu64 ", game %" PRIu64, view->plan.seed, view->plan.index);
}

void game_view_add_heading(const GameView *view, Text *text)
{
    game_view_add_rules(view, text);
    text_add(text, "\n");
    game_view_add_game(view, text);
}
