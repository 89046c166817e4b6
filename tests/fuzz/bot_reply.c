/* Whatever a bot writes, in whatever pieces, becomes a legal move or one printable line. The first
 * byte picks the game and the size of the pieces. */
#include <stdlib.h>
#include <string.h>

#include "sim/external/players/protocol.h"
#include "strategies/player.h"

static Player *open_player(const Game *game)
{
    static StrategySpec strategies[2];
    StrategySpec *spec = &strategies[game->moves_have_target];
    Error error;
    Combination combination = {rules_from_preset(game, game->presets), .spec = spec,
                               .max_turns = 99};
    if (!rules_complete(&combination.rules, &error))
        abort();
    *spec = strategy_spec_of(registry_find(registry_strategies(game), "random"));
    combination.kernel = registry_kernel(&combination.rules, NULL, &error);
    return player_open(&combination, 0, NULL, &error);
}

/* Plays every whole line, and starts again when the game is over. */
static void take_replies(Player *player, Replies *replies)
{
    for (;;) {
        Move move;
        Error fault = {0};
        ReplyKind kind =
            protocol_take_reply(replies, &player->setup, player->position, &move, &fault);
        if (kind == REPLY_PENDING)
            return;
        if (kind == REPLY_WANT_END)
            continue;
        if (kind == REPLY_MOVE) {
            if (player->engine->refusal(player->position, move))
                abort();
            player->engine->play(player->position, move, &player->dealer, NULL);
            if (position_outcome(player->position)->end != END_NONE)
                player_begin(player, 1, 0, NULL, NULL);
            continue;
        }
        const char *at = fault.text;
        do
            if (*at < ' ' || *at > '~')
                abort();
        while (*++at);
        if (replies->size == LONGEST_REPLY)
            replies->size = 0;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Player *players[2];
    static Replies replies;
    if (size == 0)
        return 0;
    int game = data[0] & 1;
    size_t piece = (size_t)1 << (data[0] >> 1 & 15);
    if (!players[game])
        players[game] = open_player(registry_games[game]);
    player_begin(players[game], 1, 0, NULL, NULL);
    replies.size = 0;
    for (size_t at = 1, count; at < size; at += count) {
        count = size - at < piece ? size - at : piece;
        count = count < LONGEST_REPLY - replies.size ? count : LONGEST_REPLY - replies.size;
        if (count == 0)
            abort();
        memcpy(replies.bytes + replies.size, data + at, count);
        replies.size += count;
        take_replies(players[game], &replies);
    }
    return 0;
}
