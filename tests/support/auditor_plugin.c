/* A plug-in that checks each function of tilesim.h against the cells, and then plays as `random`.
 * It aborts at the first that is wrong. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilesim.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))

typedef struct {
    int64_t moves; /* asked for since `begin` */
    int distance[TILESIM_MAX_CELLS], queue[TILESIM_MAX_CELLS], found[TILESIM_MAX_CELLS];
    int8_t cells[TILESIM_MAX_CELLS];
} State;

static int is_lines(const TilesimGame *game)
{
    return strcmp(game->name, "lines") == 0;
}

static int adjacent(const TilesimGame *game, int a, int b)
{
    return abs(a / game->width - b / game->width) + abs(a % game->width - b % game->width) == 1;
}

/* The steps from `from` through cells that hold `symbol`, or -1. Returns how many it reached. */
static int search(const TilesimGame *game, int from, int symbol)
{
    State *state = game->state;
    int size = game->width * game->height, count = 1;
    memset(state->distance, -1, sizeof(int) * (size_t)size);
    state->distance[state->queue[0] = from] = 0;
    for (int at = 0; at < count; at++)
        for (int cell = 0; cell < size; cell++)
            if (state->distance[cell] < 0 && state->cells[cell] == symbol &&
                adjacent(game, cell, state->queue[at]))
                state->distance[state->queue[count++] = cell] =
                    state->distance[state->queue[at]] + 1;
    return count;
}

static void check_path(const TilesimGame *game, TilesimMove move)
{
    State *state = game->state;
    int *path = state->found, length = tilesim_path(game, move, path);
    REQUIRE(length == state->distance[move.to] + 1);
    for (int i = 1; i < length; i++)
        REQUIRE(state->cells[path[i]] == TILESIM_EMPTY && adjacent(game, path[i - 1], path[i]));
    REQUIRE(length == 0 || (path[0] == move.from && path[length - 1] == move.to));
}

static void check_source(const TilesimGame *game, int from, const TilesimMove *moves, int count)
{
    State *state = game->state;
    int lines = is_lines(game), slides = strcmp(tilesim_rule_word(game, "movement"), "free") != 0;
    int reached = search(game, from, lines ? TILESIM_EMPTY : state->cells[from]) - lines;
    if (!slides)
        reached = game->width * game->height - game->left;
    REQUIRE(tilesim_reach(game, from, state->found) == reached);
    for (int i = 0; i < reached; i++)
        REQUIRE(!slides || state->distance[state->found[i]] >= lines);
    int listed = 0, expected = lines ? reached : reached >= tilesim_rule(game, "min-group");
    for (int i = 0; i < count; i++)
        listed += lines ? moves[i].from == from : state->distance[moves[i].from] >= 0;
    REQUIRE(listed == expected);
    for (int to = 0; lines && to < game->width * game->height; to++) {
        TilesimMove move = {from, to};
        int empty = state->cells[to] == TILESIM_EMPTY;
        REQUIRE(tilesim_legal(game, move) == (empty && (!slides || state->distance[to] > 0)));
        if (empty && to % 7 == 0)
            check_path(game, move);
    }
}

static void check_position(const TilesimGame *game)
{
    State *state = game->state;
    int size = game->width * game->height, left = 0;
    memcpy(state->cells, tilesim_cells(game), (size_t)size);
    const TilesimMove *moves;
    int count = tilesim_moves(game, &moves);
    for (int i = 0; i < count; i++)
        REQUIRE(tilesim_legal(game, moves[i]) &&
                (!i || memcmp(&moves[i - 1], &moves[i], sizeof *moves) != 0));
    for (int cell = 0; cell < size; cell++) {
        REQUIRE(state->cells[cell] >= TILESIM_EMPTY && state->cells[cell] < game->symbols);
        left += state->cells[cell] != TILESIM_EMPTY;
        if (state->cells[cell] != TILESIM_EMPTY)
            check_source(game, cell, moves, count);
    }
    REQUIRE(left == game->left);
    TilesimMove wild[] = {{-1, 0}, {size, size}, {INT32_MAX, INT32_MIN}};
    for (int i = 0; i < 3; i++)
        REQUIRE(!tilesim_legal(game, wild[i]) && !tilesim_path(game, wild[i], state->found) &&
                !tilesim_reach(game, wild[i].from, state->found));
}

static void check_preview(const TilesimGame *game)
{
    const TilesimSpawn *spawns;
    const char *shown = tilesim_rule_word(game, "preview");
    int count = tilesim_preview(game, &spawns), with_cells = strcmp(shown, "cells") == 0;
    REQUIRE((count > 0) == (with_cells || strcmp(shown, "symbols") == 0));
    for (int i = 0; i < count; i++)
        REQUIRE(spawns[i].symbol < tilesim_rule(game, "round-symbols") &&
                (spawns[i].cell != TILESIM_NO_CELL) == with_cells);
}

/* Plays one copy to the end, and leaves another for tilesim to take back. */
static void check_copies(const TilesimGame *game)
{
    const State *state = game->state;
    const TilesimMove *moves;
    TilesimGame *copy = tilesim_copy(tilesim_copy(game));
    REQUIRE(!tilesim_play(copy, (TilesimMove){-1, -1}) && copy->moves == game->moves);
    while (!copy->over)
        REQUIRE(tilesim_play(copy, tilesim_random_move(copy)));
    REQUIRE(copy->moves > game->moves && tilesim_moves(copy, &moves) == 0);
    REQUIRE(tilesim_random_move(copy).from == TILESIM_NO_CELL);
    REQUIRE(memcmp(tilesim_cells(copy), state->cells, (size_t)game->width * (size_t)game->height) !=
            0);
    tilesim_discard(copy);
    REQUIRE(!tilesim_play((TilesimGame *)game, tilesim_random_move(game)));
    REQUIRE(!memcmp(tilesim_cells(game), state->cells, (size_t)game->width * (size_t)game->height));
}

static int same(const TilesimGame *a, const TilesimGame *b)
{
    return a->turns == b->turns && a->score == b->score && a->over == b->over &&
           !memcmp(tilesim_cells(a), tilesim_cells(b), (size_t)a->width * (size_t)a->height);
}

/* With one seed, a move and then its spawns come to the same as tilesim_play. */
static void check_halves(const TilesimGame *game)
{
    TilesimGame *whole = tilesim_copy(game);
    tilesim_reseed(whole, (uint64_t)game->moves);
    TilesimGame *halves = tilesim_copy(whole), *other = tilesim_copy(whole);
    TilesimMove move = tilesim_advise(whole, "greedy");
    REQUIRE(tilesim_play(whole, move) &&
            tilesim_move(halves, (TilesimMove){-1, -1}) == TILESIM_ILLEGAL);
    if (tilesim_move(halves, move) == TILESIM_SPAWNS_DUE) {
        REQUIRE(halves->turns == game->turns && halves->left <= game->left);
        int left = halves->left;
        int64_t score = halves->score;
        REQUIRE(tilesim_spawn(halves));
        REQUIRE(halves->over || halves->score > score ||
                halves->left == left + tilesim_rule(game, "round-spawn"));
    }
    REQUIRE(same(whole, halves) && !tilesim_spawn((TilesimGame *)game));
    REQUIRE(tilesim_spawn(other) == is_lines(game));
}

/* Empties a copy, and fills its top row until that clears. */
static void check_placing(const TilesimGame *game)
{
    const State *state = game->state;
    TilesimGame *copy = tilesim_copy(game);
    int size = game->width * game->height, line = tilesim_rule(game, "line");
    for (int cell = 0; cell < size; cell++)
        REQUIRE(tilesim_place(copy, cell, TILESIM_EMPTY) ==
                (is_lines(game) && state->cells[cell] != TILESIM_EMPTY));
    REQUIRE(!tilesim_place(copy, size, 0) && !tilesim_place(copy, 0, game->symbols));
    if (!is_lines(game))
        return;
    const TilesimMove *moves;
    REQUIRE(copy->left == 0 && tilesim_moves(copy, &moves) == 0);
    REQUIRE(tilesim_advise(copy, "bfs").from == TILESIM_NO_CELL);
    for (int cell = 0; cell < line; cell++) {
        REQUIRE(copy->left == cell && (cell == 0 || !tilesim_place(copy, 0, 0)));
        REQUIRE(tilesim_place(copy, cell, 0));
    }
    REQUIRE(copy->left == 0 && copy->score > game->score && copy->turns == game->turns);
    /* The strategies cope with symbols on previewed cells, up to the last empty one. */
    for (int tries = 0; game->moves == 0 && !copy->over && tries < 4 * size; tries++)
        if (tilesim_place(copy, tilesim_random(game, size), tilesim_random(game, game->symbols)) &&
            !copy->over && copy->left > size - 5)
            REQUIRE(tilesim_legal(copy, tilesim_advise(copy, "bfs")) &&
                    tilesim_legal(copy, tilesim_advise(copy, "expert:depth=1")));
}

static TilesimMove choose(const TilesimGame *game)
{
    State *state = game->state;
    REQUIRE(game->moves == state->moves++ && !game->over && !tilesim_halted(game));
    check_position(game);
    check_preview(game);
    check_copies(game);
    check_halves(game);
    check_placing(game);
    return tilesim_random_move(game);
}

static const char *check(const TilesimGame *game)
{
    REQUIRE(tilesim_rule(game, "width") == game->width && tilesim_rule(game, "absent") == -1);
    REQUIRE(tilesim_rule(game, "max-turns") > 0 && isnan(tilesim_param(game, "absent")));
    return tilesim_param_text(game, "refuse");
}

static void *open_state(const TilesimGame *game)
{
    return tilesim_param(game, "open") > 0.25 ? malloc(sizeof(State)) : NULL;
}

static void begin(const TilesimGame *game)
{
    ((State *)game->state)->moves = 0;
}

static const TilesimParam params[] = {
    {"refuse", "what `check` says", .kind = TILESIM_TEXT},
    {"open", "`open` fails when this is small", TILESIM_REAL, .initial = 0.5, .min = 0, .max = 1},
    {0},
};

TILESIM_STRATEGY(.name = "auditor", .params = params, .choose = choose, .check = check,
                 .open = open_state, .begin = begin);
