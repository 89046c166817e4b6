/* Steps a batch of games through libtilesim, then has a policy judged against `random`.
 *
 *     cc library.c $(pkg-config --cflags --libs tilesim) -o library && ./library */
#include <libtilesim.h>
#include <stdio.h>
#include <stdlib.h>

enum { GAMES = 4 };

static void fail(const TilesimError *error)
{
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

/* Prints the rows of `tilesim sweep --rules lines98 --strategy greedy --per-game`. */
static void follow_advice(void)
{
    TilesimOption options[] = {{"rules", "lines98"}, {"autoreset", "off"}, {NULL, NULL}};
    TilesimError error;
    TilesimBatch *batch = tilesim_batch_open(options, GAMES, &error);
    if (!batch)
        fail(&error);
    int64_t actions[GAMES];
    int8_t cells[GAMES][9][9];
    TilesimStatus status[GAMES];
    TilesimBuffers buffers = {.cells = &cells[0][0][0], .status = status};
    for (int running = GAMES; running > 0;) {
        if (tilesim_batch_advise(batch, "greedy", actions, &error) ||
            tilesim_batch_step(batch, actions, &buffers, &error))
            fail(&error);
        running = 0;
        for (int i = 0; i < GAMES; i++)
            running += !status[i].end;
    }
    for (int i = 0; i < GAMES; i++)
        printf("game %d: %d turns, %d points, %s\n", i, (int)status[i].turns, (int)status[i].score,
               tilesim_end_name(status[i].end));
    tilesim_batch_close(batch);
}

/* Takes the first legal action. `context` has room for the masks of GAMES games. */
static int first_legal(void *context, TilesimBatch *games, int64_t *actions)
{
    const TilesimShape *shape = tilesim_batch_shape(games);
    uint8_t *mask = context;
    tilesim_batch_action_masks(games, mask);
    for (int i = 0; i < shape->count; i++, mask += shape->actions)
        for (actions[i] = 0; !mask[actions[i]];)
            actions[i]++;
    return 0;
}

static void judge(void)
{
    static uint8_t masks[GAMES * 15 * 15];
    TilesimOption options[] = {
        {"rules", "samegame"}, {"against", "random"}, {"batch", "4"}, {NULL, NULL}};
    TilesimError error;
    TilesimEvaluation *evaluation = tilesim_evaluation_open(options, &error);
    if (!evaluation || tilesim_evaluation_run(evaluation, first_legal, masks, &error))
        fail(&error);
    fputs(tilesim_evaluation_pairs(evaluation), stdout);
    tilesim_evaluation_close(evaluation);
}

int main(void)
{
    follow_advice();
    judge();
    return 0;
}
