#include "tests/support/plain_klickety.h"

#include <string.h>

#include "engine/klickety/rules.h"

typedef int8_t Array[MAX_SIDE][MAX_SIDE];

/* Empties the cells of `symbol` that are joined to this one, and returns their number. */
static int erase(const PlainKlickety *game, Array cell, int row, int col, int symbol)
{
    if (row < 0 || row >= game->height || col < 0 || col >= game->width || cell[row][col] != symbol)
        return 0;
    cell[row][col] = EMPTY;
    return 1 + erase(game, cell, row - 1, col, symbol) + erase(game, cell, row + 1, col, symbol) +
           erase(game, cell, row, col - 1, symbol) + erase(game, cell, row, col + 1, symbol);
}

static void copy_cells(const PlainKlickety *game, Array copy)
{
    memcpy(copy, game->cell, (size_t)game->height * MAX_SIDE);
}

int plain_klickety_group_size(const PlainKlickety *game, Spot spot)
{
    Array unseen;
    copy_cells(game, unseen);
    int symbol = game->cell[spot.row][spot.col];
    return symbol == EMPTY ? 0 : erase(game, unseen, spot.row, spot.col, symbol);
}

static int find_groups(const PlainKlickety *game, PlainGroup *groups, int most)
{
    Array unseen;
    copy_cells(game, unseen);
    int found = 0;
    for (int col = 0; col < game->width; col++)
        for (int row = game->height - 1; row >= 0 && game->cell[row][col] != EMPTY; row--) {
            if (unseen[row][col] == EMPTY)
                continue;
            int count = erase(game, unseen, row, col, unseen[row][col]);
            if (count >= game->rules.value[KLICKETY_MIN_GROUP])
                groups[found++] = (PlainGroup){{row, col}, count};
            if (found == most)
                return found;
        }
    return found;
}

int plain_klickety_groups(const PlainKlickety *game, PlainGroup *groups)
{
    return find_groups(game, groups, MAX_CELLS);
}

static void add_closing_points(PlainKlickety *game)
{
    Outcome *outcome = &game->outcome;
    if (outcome->left == 0)
        outcome->score += game->rules.value[KLICKETY_CLEAR_BONUS];
    if (rules_formula(&game->rules, KLICKETY_END_BONUS))
        outcome->score += (int)rules_formula_value(&game->rules, KLICKETY_END_BONUS, outcome->left);
    if (game->rules.value[KLICKETY_PENALTY] == PENALTY_NONE)
        return;
    int left[MAX_SYMBOLS] = {0};
    for (int row = 0; row < game->height; row++)
        for (int col = 0; col < game->width; col++)
            if (game->cell[row][col] != EMPTY)
                left[game->cell[row][col]]++;
    for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++)
        if (left[symbol] > 2)
            outcome->score -= (left[symbol] - 2) * (left[symbol] - 2);
}

static void deal(PlainKlickety *game, const int8_t *board)
{
    int symbols = rules_value_at(&game->rules, RULE_SYMBOLS, ++game->outcome.stages);
    uint64_t word = 0;
    game->outcome.left = 0;
    for (int row = 0, i = 0; row < game->height; row++)
        for (int col = 0; col < game->width; col++, i++) {
            if (!board && i % 6 == 0)
                word = rng_next(game->dealer);
            int symbol = board ? board[i] : rng_take(&word, symbols);
            game->cell[row][col] = (int8_t)symbol;
            game->outcome.left += symbol != EMPTY;
        }
}

static bool meets_target(const PlainKlickety *game)
{
    return rules_formula(&game->rules, KLICKETY_STAGE_TARGET) &&
           (double)game->outcome.score >=
               rules_formula_value(&game->rules, KLICKETY_STAGE_TARGET, game->outcome.stages);
}

/* Plays on to the next decision or the end. `fresh`: no move has been made on this board. */
static void go_on(PlainKlickety *game, bool fresh)
{
    Outcome *outcome = &game->outcome;
    for (PlainGroup group; find_groups(game, &group, 1) == 0; fresh = true) {
        add_closing_points(game);
        if (!meets_target(game)) {
            outcome->end = outcome->left == 0 ? END_CLEARED : END_STUCK;
            return;
        }
        if (fresh && outcome->turns == game->max_turns)
            break;
        outcome->turns += fresh;
        deal(game, NULL);
    }
    if (outcome->turns == game->max_turns)
        outcome->end = END_CAP;
}

void plain_klickety_start(PlainKlickety *game, const Rules *rules, uint32_t max_turns,
                          const int8_t *board, Rng *dealer)
{
    game->rules = *rules;
    game->width = rules->value[RULE_WIDTH];
    game->height = rules->value[RULE_HEIGHT];
    game->max_turns = max_turns;
    game->dealer = dealer;
    game->outcome = (Outcome){0};
    deal(game, board);
    go_on(game, true);
}

static void fall(PlainKlickety *game)
{
    int to_col = 0;
    for (int col = 0; col < game->width; col++) {
        int to_row = game->height - 1;
        for (int row = game->height - 1; row >= 0; row--) {
            int8_t symbol = game->cell[row][col];
            game->cell[row][col] = EMPTY;
            if (symbol != EMPTY)
                game->cell[to_row--][to_col] = symbol;
        }
        to_col += to_row < game->height - 1 || game->rules.value[KLICKETY_COLUMNS] == COLUMNS_STAY;
    }
}

void plain_klickety_play(PlainKlickety *game, Spot spot)
{
    int count = erase(game, game->cell, spot.row, spot.col, game->cell[spot.row][spot.col]);
    int points[] = {[SCORING_CELLS] = count,
                    [SCORING_SQUARES] = count > 2 ? (count - 2) * (count - 2) : 0,
                    [SCORING_SQUARES1] = (count - 1) * (count - 1),
                    [SCORING_FORMULA] = 0};
    if (rules_formula(&game->rules, KLICKETY_SCORING))
        points[SCORING_FORMULA] = (int)rules_formula_value(&game->rules, KLICKETY_SCORING, count);
    game->outcome.score += points[game->rules.value[KLICKETY_SCORING]];
    game->outcome.left -= count;
    game->outcome.moves++;
    game->outcome.turns++;
    fall(game);
    go_on(game, false);
}

Outcome plain_klickety_random_game(const Rules *rules, uint64_t seed, uint64_t index)
{
    Rng dealer = rng_stream(seed, index, ROLE_DEALER), rng = rng_stream(seed, index, ROLE_PLAYER);
    PlainKlickety game;
    PlainGroup groups[MAX_CELLS];
    plain_klickety_start(&game, rules, UINT32_MAX, NULL, &dealer);
    for (int count; (count = plain_klickety_groups(&game, groups)) > 0;)
        plain_klickety_play(&game, groups[rng_below(&rng, count)].first);
    return game.outcome;
}
