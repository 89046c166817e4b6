/* The least that a plug-in can do: with `list=1` it picks from all legal moves, and with `list=0`
 * it asks for a random one. */
#include <stdlib.h>
#include <tilesim.h>

static void *open_state(const TilesimGame *game)
{
    int *lists = malloc(sizeof *lists);
    if (lists)
        *lists = (int)tilesim_param(game, "list");
    return lists;
}

static TilesimMove choose(const TilesimGame *game)
{
    if (!*(const int *)game->state)
        return tilesim_random_move(game);
    const TilesimMove *moves;
    int count = tilesim_moves(game, &moves);
    return moves[tilesim_random(game, count)];
}

static const TilesimParam params[] = {
    {"list", "whether it lists the moves", TILESIM_INTEGER, .max = 1},
    {0},
};

TILESIM_STRATEGY(.name = "trivial", .params = params, .choose = choose, .open = open_state);
