#include "sim/view/table/levels.h"

#include "sim/base/table.h"
#include "sim/view/table/figures.h"

static void add_place(Text *cells, const Levels *levels, size_t board)
{
    const LevelBoard *level = &levels->item[board];
    const int *value = levels->combinations[level->first].rules.value;
    text_printf(cells, "%zu\t%dx%d\t%d", board + 1, value[RULE_WIDTH], value[RULE_HEIGHT],
                value[RULE_SYMBOLS]);
    if (levels_figure(levels) == LEVEL_CLEARED)
        text_printf(cells, "\t%.1f%%", 100 * level->goal);
    else
        figure_add_cell(cells, level->goal);
}

void levels_table_write(Text *text, const Levels *levels, const size_t *boards, size_t count)
{
    const Plan *plan = levels->plan;
    Text cells = {0};
    text_add(&cells, levels->is_campaign ? "level\tsize\tsymbols\tgoal" : "board");
    for (size_t strategy = 0; strategy < plan->strategies.count; strategy++)
        text_printf(&cells, "\t%s %s\tscore\tleft", plan->strategies.item[strategy].label,
                    plan->game->win);
    text_add(&cells, "\n");
    for (size_t i = 0; i < count; i++) {
        if (levels->is_campaign)
            add_place(&cells, levels, boards[i]);
        else
            level_add_name(&cells, levels, &levels->item[boards[i]]);
        for (size_t strategy = 0; strategy < plan->strategies.count; strategy++) {
            const Estimate *figure = levels_result(levels, boards[i], strategy)->figure;
            text_printf(&cells, "\t%.1f%%", 100 * figure[LEVEL_CLEARED].value);
            figure_add_cell(&cells, figure[LEVEL_SCORE].value);
            figure_add_cell(&cells, figure[LEVEL_LEFT].value);
        }
        text_add(&cells, "\n");
    }
    table_align(text, &cells);
}
