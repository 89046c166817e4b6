/* Setting up, forking and hashing positions. */
#include "sim/api/position.h"

#include <inttypes.h>
#include <string.h>

#include "engine/rule_formulas.h"

static bool read_board(const TilesimBatch *batch, const int8_t *cells, int symbols, int8_t *board,
                       Error *error)
{
    const Encoding *encoding = batch->encoding;
    for (int at = 0; at < encoding->extent.cells; at++) {
        if (encoding->cell_of[at] == NO_CELL)
            continue;
        if (cells[at] < EMPTY || cells[at] >= symbols)
            return FAIL(error, "cell %d holds %d; the symbols are 0 to %d, and -1 is empty", at,
                        cells[at], symbols - 1);
        *board++ = cells[at];
    }
    return true;
}

static bool read_preview(const TilesimBatch *batch, const PlainPosition *plain, int symbols,
                         Spawn *spawns, int *count, Error *error)
{
    const Encoding *encoding = batch->encoding;
    Extent own = extent_of(&batch->family->combination.rules);
    if (own.preview_cells && !plain->preview_cells)
        return FAIL(error, "these rules show the preview's cells, so give them with its symbols");
    for (*count = 0; *count < own.preview && plain->preview[*count] != EMPTY; ++*count) {
        int symbol = plain->preview[*count],
            at = own.preview_cells ? plain->preview_cells[*count] : -1;
        Cell cell = encoding_cell(encoding, at);
        if (symbol < 0 || symbol >= symbols)
            return FAIL(error, "the preview holds %d; the symbols are 0 to %d", symbol,
                        symbols - 1);
        if (own.preview_cells && cell == NO_CELL)
            return FAIL(error, "the preview's cell %d is off the grid", at);
        for (int i = 0; own.preview_cells && i < *count; i++)
            if (spawns[i].cell == cell)
                return FAIL(error, "the preview has cell %d twice", at);
        spawns[*count] = (Spawn){cell, symbol};
    }
    for (int i = *count; i < encoding->extent.preview; i++)
        if (plain->preview[i] != EMPTY)
            return FAIL(error, "a preview has up to %d symbols, and then only -1", own.preview);
    return true;
}

bool position_load(const TilesimBatch *batch, const PlainPosition *plain, Position *position,
                   Rng *dealer, Error *error)
{
    const Engine *engine = batch->encoding->engine;
    const Grid *grid = batch->family->grid;
    Rules rules = batch->family->combination.rules;
    int8_t board[MAX_CELLS];
    Spawn spawns[MAX_CELLS], drawn[MAX_CELLS];
    int count, symbols = rules_most(&rules, RULE_SYMBOLS);
    bool runs = plain->so_far.end == END_NONE;
    if (!read_board(batch, plain->cells, symbols, board, error) ||
        (runs && rules.game->accept_board && !rules.game->accept_board(&rules, board, error)))
        return false;
    Rng rng = *dealer;
    engine->load(position, grid, board, &plain->so_far, NULL, -1, &rng);
    if (!plain->preview || !batch->shape.preview) {
        *dealer = rng;
        return true;
    }
    if (!read_preview(batch, plain, symbols, spawns, &count, error))
        return false;
    /* A preview of cells is as long as there was room, which a clear may since have widened. */
    int usual = engine->preview(position, drawn);
    bool may_be_short = count > 0 && spawns->cell != NO_CELL;
    if (runs && (count > usual || (count < usual && !may_be_short)))
        return FAIL(error, "the preview has %d symbols, and the rules show %d", count, usual);
    engine->load(position, grid, board, &plain->so_far, spawns, count, dealer);
    return true;
}

static bool read_figure(const char *name, const int64_t *values, size_t i, int64_t least,
                        int64_t most, int64_t *value, Error *error)
{
    *value = values ? values[i] : *value;
    return (*value >= least && *value <= most) ||
           FAIL(error, "the %s is %" PRId64 ", and should be from %" PRId64 " to %" PRId64, name,
                *value, least, most);
}

static bool set_position(const TilesimBatch *batch, BatchGame *game, const TilesimPositions *given,
                         int future, Error *error)
{
    const Combination *combination = &batch->family->combination;
    bool full = combination->rules.game->starts_full;
    size_t i = (size_t)game->number, preview = (size_t)batch->shape.preview;
    int64_t turns = !full, score = 0, stages = full, most = combination->max_turns;
    if (!read_figure("turn", given->turns, i, !full, most, &turns, error) ||
        !read_figure("score", given->scores, i, -(INT64_MAX >> 1), INT64_MAX >> 1, &score, error) ||
        !read_figure("stage", given->stages, i, full, batch->shape.has_stages ? most + 1 : full,
                     &stages, error))
        return false;
    PlainPosition plain = {
        given->cells + i * (size_t)batch->encoding->extent.cells,
        given->preview ? given->preview + i * preview : NULL,
        given->preview_cells ? given->preview_cells + i * preview : NULL,
        {full ? (uint64_t)turns : 0, score, (uint32_t)turns, .stages = (uint32_t)stages}};
    game->rewarded = batch_earned(batch, &plain.so_far);
    batch_set_streams(game, game->seed, future, game->number);
    return position_load(batch, &plain, game->position, &game->dealer, error);
}

TilesimBatch *tilesim_batch_from_positions(const TilesimBatch *like,
                                           const TilesimPositions *positions, int count, int future,
                                           TilesimError *error)
{
    Error why;
    bool ok = (positions->cells || FAIL(&why, "a position needs its cells")) &&
              (positions->preview || !positions->preview_cells ||
               FAIL(&why, "the preview's cells need its symbols")) &&
              batch_check_future(future, &why);
    TilesimBatch *batch = ok ? batch_new(like->family, count, &why) : NULL;
    for (int i = 0; batch && ok && i < count; i++) {
        batch->games[i].seed = batch_shown_seed(like, like->games);
        batch->games[i].index = (uint64_t)i;
        ok = set_position(batch, &batch->games[i], positions, future, &why) ||
             FAIL(&why, "position %d: %s", i, why.text);
    }
    if (call_result(batch && ok, &why, error) == TILESIM_OK)
        return batch;
    tilesim_batch_close(batch);
    return NULL;
}

void position_fork(BatchGame *game, const TilesimBatch *from, const BatchGame *source, int future)
{
    uint64_t moves = position_outcome(source->position)->moves;
    uint64_t key = rng_mix(rng_mix(from->judged ? 0 : source->stream) + source->index) + moves;
    memcpy(game->position, source->position, from->encoding->engine->position_size);
    game->seed = batch_shown_seed(from, source);
    game->index = source->index;
    game->rewarded = source->rewarded;
    game->reported = source->reported;
    batch_set_streams(game, key, future, game->number);
}

TilesimBatch *tilesim_batch_fork(const TilesimBatch *batch, const int32_t *games, int count,
                                 int copies, int future, TilesimError *error)
{
    Error why;
    count = games ? count : batch->shape.count;
    bool ok = batch_check_future(future, &why) &&
              (copies > 0 || FAIL(&why, "a fork has at least one copy of each game"));
    for (int i = 0; ok && games && i < count; i++)
        ok = batch_check_game(batch, games[i], &why);
    TilesimBatch *fork = ok ? batch_new(batch->family, (int64_t)count * copies, &why) : NULL;
    for (int i = 0; fork && i < count; i++)
        for (int copy = 0; copy < copies; copy++)
            position_fork(&fork->games[i * copies + copy], batch,
                          &batch->games[games ? games[i] : i], future);
    call_result(fork != NULL, &why, error);
    return fork;
}

static uint64_t hash_position(const TilesimBatch *batch, const Position *position)
{
    const Encoding *encoding = batch->encoding;
    const Outcome *outcome = position_outcome(position);
    int8_t cells[MAX_CELLS + sizeof(uint64_t)];
    Spawn spawns[MAX_CELLS];
    int size = encoding->extent.cells, shown = encoding->engine->preview(position, spawns);
    encoding_board(encoding, position, cells);
    memset(cells + size, 0, sizeof(uint64_t));
    uint64_t hash = RNG_STEP, word;
    for (int at = 0; at < size; at += (int)sizeof word) {
        memcpy(&word, cells + at, sizeof word);
        hash = rng_mix(hash + word);
    }
    for (const Spawn *spawn = spawns; spawn < spawns + shown; spawn++) {
        int at = spawn->cell == NO_CELL ? 0 : encoding->number_of[spawn->cell];
        hash = rng_mix(hash + (uint64_t)(at * MAX_SYMBOLS + spawn->symbol));
    }
    if (batch->shape.has_stages)
        return rng_mix(rng_mix(hash + outcome->stages) + (uint64_t)outcome->score);
    /* A round that finds no room may end the game and leave the grid as it was. */
    hash += (uint64_t)(outcome->end == END_FULL) << 32;
    return rng_mix(hash + outcome->turns % batch->family->period);
}

void tilesim_batch_hashes(const TilesimBatch *batch, uint64_t *hashes)
{
    for (int i = 0; i < batch->shape.count; i++)
        hashes[i] = hash_position(batch, batch->games[i].position);
}
