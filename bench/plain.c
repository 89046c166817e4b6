/* Times the plain array engines of tests/: plain PRESET SIZE random|greedy SECONDS.
 * Prints nanoseconds a move and moves a game. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/clock.h"
#include "strategies/registry.h"
#include "tests/support/plain_klickety.h"
#include "tests/support/plain_lines.h"

static Outcome play_lines(const Rules *rules, bool greedy, uint64_t index)
{
    static PlainLines game;
    Rng dealer = rng_stream(1, index, ROLE_DEALER), rng = rng_stream(1, index, ROLE_PLAYER);
    plain_lines_start(&game, rules, 10000, &dealer);
    while (game.outcome.end == END_NONE)
        plain_lines_play(&game, (greedy ? plain_lines_greedy : plain_lines_random)(&game, &rng),
                         &dealer);
    return game.outcome;
}

int main(int argc, char **argv)
{
    const Game *const *game = registry_games;
    while (argc == 5 && *game && !game_preset(*game, argv[1]))
        game++;
    if (argc != 5 || !*game) {
        fputs("usage: plain PRESET SIZE random|greedy SECONDS\n", stderr);
        return 2;
    }
    Error error;
    Rules rules = rules_from_preset(*game, game_preset(*game, argv[1]));
    rules.value[RULE_WIDTH] = rules.value[RULE_HEIGHT] = (int)strtol(argv[2], NULL, 10);
    if (!rules_complete(&rules, &error) || !registry_kernel(&rules, NULL, &error)) {
        fprintf(stderr, "plain: %s\n", error.text);
        return 2;
    }
    bool greedy = strcmp(argv[3], "greedy") == 0;
    double moves = 0, started = clock_thread_seconds(), deadline = started + strtod(argv[4], NULL);
    uint64_t games = 0;
    do
        moves += (double)(*game == &lines_game ? play_lines(&rules, greedy, games)
                                               : plain_klickety_random_game(&rules, 1, games))
                     .moves;
    while (++games, clock_thread_seconds() < deadline);
    printf("%.1f %.2f\n", 1e9 * (clock_thread_seconds() - started) / moves, moves / (double)games);
    return 0;
}
