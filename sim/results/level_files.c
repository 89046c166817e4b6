#include "sim/results/level_files.h"

#include <stdlib.h>

#include "engine/memory.h"
#include "sim/external/boards/board.h"
#include "sim/results/key.h"

/* Its name holds a strategy's label, which is the user's text. */
static void add_figure(Row *row, const char *label, int figure, const char *end, double value)
{
    if (row_field(row, "")) {
        text_add_real(row->text, value);
        return;
    }
    char *name = memory_printf("%s_%s%s", label, level_figure_names[figure], end);
    text_add_csv(row->text, name);
    free(name);
}

static void add_band(Row *row, const Levels *levels, size_t board)
{
    const LevelBand *band = levels->band;
    if (band)
        row_text(row, "in_band", levels_in_band(levels, board) ? "yes" : "no");
    row_text(row, "judge", levels->plan->strategies.item[levels_judge(levels)].label);
    row_text(row, "band_figure", level_figure_names[levels_figure(levels)]);
    row_real(row, "band_low", band ? band->low : NAN);
    row_real(row, "band_high", band ? band->high : NAN);
}

void level_files_write_row(Row *row, const Levels *levels, size_t board)
{
    const Plan *plan = levels->plan;
    const LevelBoard *level = &levels->item[board];
    const Rules *rules = &levels->combinations[level->first].rules;
    Text text = {0};
    key_write_rules(row, rules, 0);
    row_count(row, "seed", plan->seed);
    row_count(row, "max_turns", plan->max_turns);
    row_count(row, "index", level->index);
    level_add_name(&text, levels, level);
    row_text(row, "board", text_string(&text));
    row_count(row, "games", plan->games);
    for (size_t strategy = 0; strategy < plan->strategies.count; strategy++)
        for (int figure = 0; figure < LEVEL_FIGURES; figure++) {
            const char *label = plan->strategies.item[strategy].label;
            Estimate estimate = levels_result(levels, board, strategy)->figure[figure];
            add_figure(row, label, figure, "", estimate.value);
            add_figure(row, label, figure, "_ci_low", estimate.low);
            add_figure(row, label, figure, "_ci_high", estimate.high);
        }
    add_band(row, levels, board);
    row_real(row, "level", levels->is_campaign ? (double)board + 1 : NAN);
    row_real(row, "goal", level->goal);
    text_clear(&text);
    board_write_id(&text, rules, level->cells);
    row_text(row, "board_id", text.bytes);
    row_text(row, "solution", level->solution ? level->solution : "");
    row_end(row);
    text_free(&text);
}

void level_files_write_board(Text *text, const Levels *levels, size_t board)
{
    const LevelBoard *level = &levels->item[board];
    const Combination *judge = &levels->combinations[level->first + levels_judge(levels)];
    const Estimate *figure = levels_result(levels, board, levels_judge(levels))->figure;
    Text comment = {0};
    if (levels->is_campaign)
        text_printf(&comment, "level %zu (--index %zu), ", board + 1, board);
    text_add(&comment, "board ");
    level_add_name(&comment, levels, level);
    text_printf(&comment, ": %s clears %.4g%%, scores %.1f and leaves %.2f", judge->spec->label,
                100 * figure[LEVEL_CLEARED].value, figure[LEVEL_SCORE].value,
                figure[LEVEL_LEFT].value);
    board_write(text, comment.bytes, &judge->rules, level->cells);
    text_free(&comment);
}
