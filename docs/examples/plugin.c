/* A plug-in for both games: tries some moves, plays on at random after each, and takes the best.
 * Build it with: cc -O2 -shared -fPIC plugin.c -o plugin.so */
#include <tilesim.h>

static TilesimMove choose(const TilesimGame *game)
{
    const TilesimMove *moves;
    int count = tilesim_moves(game, &moves);
    int tries = (int)tilesim_param(game, "tries"), depth = (int)tilesim_param(game, "depth");
    TilesimMove best = moves[0];
    int64_t best_score = INT64_MIN;
    for (int i = 0; i < tries; i++) {
        TilesimMove move = moves[tilesim_random(game, count)];
        TilesimGame *future = tilesim_copy(game);
        tilesim_play(future, move);
        for (int step = 0; step < depth && !future->over; step++)
            tilesim_play(future, tilesim_random_move(future));
        if (future->score > best_score) {
            best_score = future->score;
            best = move;
        }
        tilesim_discard(future);
    }
    return best;
}

static const TilesimParam params[] = {
    {"tries", "moves to try", TILESIM_INTEGER, .initial = 100, .min = 1, .max = 1e6},
    {"depth", "random moves after each", TILESIM_INTEGER, .initial = 0, .min = 0, .max = 1000},
    {0},
};

TILESIM_STRATEGY(.name = "sampler", .about = "Takes the best of some random tries.",
                 .params = params, .choose = choose);
