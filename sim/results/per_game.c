#include "sim/results/per_game.h"

static void write_columns(Row *row, const Board *board, uint64_t index, const Outcome *outcome,
                          bool stages)
{
    row_integer(row, "index", (int64_t)index);
    row_integer(row, "turns", outcome->turns);
    row_integer(row, "moves", (int64_t)outcome->moves);
    row_integer(row, "score", outcome->score);
    row_integer(row, "left", outcome->left);
    if (stages)
        row_integer(row, "stages", outcome->stages);
    if (row_field(row, "end"))
        text_add(row->text, end_name(outcome->end));
    if (board)
        row_text(row, "board", board->name);
    row_end(row);
}

void per_game_write_header(Text *text, const Plan *plan)
{
    Row row = {text, .header = true};
    key_write(&row, plan->combinations, 0, 0);
    write_columns(&row, plan->board_count ? &(Board){0} : NULL, 0, &(Outcome){0}, plan->has_stages);
}

void per_game_write(Text *text, const Text *key, const Board *board, uint64_t index,
                    const Outcome *outcome)
{
    text_add_bytes(text, key->bytes, key->size);
    write_columns(&(Row){text, .begun = true}, board, index, outcome, false);
}

static void write_with_stages(Text *text, const Text *key, const Board *board, uint64_t index,
                              const Outcome *outcome)
{
    text_add_bytes(text, key->bytes, key->size);
    write_columns(&(Row){text, .begun = true}, board, index, outcome, true);
}

PerGameWriter *per_game_writer(const Plan *plan)
{
    return plan->has_stages ? write_with_stages : per_game_write;
}
