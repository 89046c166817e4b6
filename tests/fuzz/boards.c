/* Board files of every form. A board that is accepted must be one that the engine can take, and
 * must come back unchanged from board_write. */
#include <assert.h>
#include <string.h>

#include "sim/external/boards/board.h"

static void check_written(const Board *board, const Game *game)
{
    Rules rules = rules_from_preset(game, game->presets);
    rules.value[RULE_WIDTH] = board->value[RULE_WIDTH];
    rules.value[RULE_HEIGHT] = board->value[RULE_HEIGHT];
    Boards again = {.game = game};
    Text text = {0};
    Error error;
    for (int copy = 0; copy < 2; copy++)
        board_write(&text, "a\nboard", &rules, board->cells);
    board_write_id(&text, &rules, board->cells);
    bool ok = boards_parse(&again, "written", text.bytes, text.size, &error);
    assert(ok && again.count == 3);
    for (size_t i = 0; i < again.count; i++)
        assert(memcmp(again.item[i].cells, board->cells, (size_t)rules_cells(&rules)) == 0);
    boards_free(again.item, again.count);
    text_free(&text);
}

static void check(Board *board, const Game *game)
{
    int width = board->value[RULE_WIDTH], height = board->value[RULE_HEIGHT];
    int symbols = !game->starts_full ? MAX_SYMBOLS : board->value[RULE_SYMBOLS];
    assert(width >= game->params[RULE_WIDTH].min && width <= game->params[RULE_WIDTH].max);
    assert(height >= game->params[RULE_HEIGHT].min && height <= game->params[RULE_HEIGHT].max);
    assert(symbols >= 1 && symbols <= MAX_SYMBOLS);
    if (!game->starts_full)
        plan_fit_symbols(board->cells, (size_t)width * (size_t)height, symbols);
    for (int at = 0; at < width * height; at++) {
        assert(board->cells[at] >= EMPTY && board->cells[at] < symbols);
        assert(!game->starts_full || at < width || board->cells[at] != EMPTY ||
               board->cells[at - width] == EMPTY);
    }
    check_written(board, game);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const marks[] = {NULL, "0", "-", "\u00b7"};
    for (const Game *const *game = registry_games; *game; game++) {
        Boards boards = {.game = *game, .empty = marks[size % 4]};
        Error error;
        bool ok = boards_parse(&boards, "file", (const char *)bytes, size, &error);
        assert(!ok || boards.count > 0);
        for (size_t i = 0; i < boards.count; i++)
            check(&boards.item[i], *game);
        boards_free(boards.item, boards.count);
    }
    return 0;
}
