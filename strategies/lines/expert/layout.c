#include "strategies/lines/expert/layout.h"

#include <stdlib.h>

#include "engine/memory.h"

static const Spot headings[] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

static bool on_grid(const Rules *rules, int row, int col)
{
    return row >= 0 && row < rules->value[RULE_HEIGHT] && col >= 0 &&
           col < rules->value[RULE_WIDTH];
}

static int place_of(const Rules *rules, Spot start, Spot end)
{
    int top = start.row, bottom = rules->value[RULE_HEIGHT] - 1 - end.row;
    int left = at_most(start.col, end.col);
    int right = rules->value[RULE_WIDTH] - 1 - (start.col + end.col - left);
    int rows = at_most(top, bottom), cols = at_most(left, right);
    if (start.row == end.row)
        return at_most(rows, 4) * 3 + at_most(cols, 2);
    if (start.col == end.col)
        return at_most(cols, 4) * 3 + at_most(rows, 2);
    int lean = (top - bottom) * (left - right) * (end.col - start.col);
    int nearer = at_most(rows, cols), further = rows + cols - nearer;
    return 15 + 9 * (lean < 0) + 3 * at_most(nearer, 2) + at_most(further, 2);
}

static void add_cell(Layout *layout, const Rules *rules, int row, int col)
{
    int cell = row * layout->stride + col, reach = rules->value[LINES_LINE] - 1;
    layout->cell[layout->cells++] = (int16_t)cell;
    int ring = at_most(at_most(row, rules->value[RULE_HEIGHT] - 1 - row),
                       at_most(col, rules->value[RULE_WIDTH] - 1 - col));
    int block = at_most(ring, RINGS - 1) << BLOCK_BITS;
    for (int bit = 0; bit < BLOCK_BITS; bit++)
        block |= !on_grid(rules, row + bit / 3 - 1, col + bit % 3 - 1) << bit;
    layout->block[cell] = (uint16_t)block;
    for (int direction = 0; direction < rules->value[LINES_DIRECTIONS]; direction++) {
        Spot heading = headings[direction & 3];
        Spot end = {row + reach * heading.row, col + reach * heading.col};
        if (on_grid(rules, end.row, end.col))
            layout->window[layout->windows++] = (Window){
                .first = (int16_t)cell,
                .step = (uint8_t)(heading.row * layout->stride + heading.col),
                .place = (uint8_t)place_of(rules, (Spot){row, col}, end),
            };
    }
}

void layout_open(Layout *layout, const Rules *rules)
{
    int line = rules->value[LINES_LINE];
    *layout = (Layout){.stride = rules->value[RULE_WIDTH] + 1};
    for (int row = 0; row < rules->value[RULE_HEIGHT]; row++)
        for (int col = 0; col < rules->value[RULE_WIDTH]; col++)
            add_cell(layout, rules, row, col);
    layout->span = (layout->windows + 31) / 32 * 32;

    int numbers = layout->stride * rules->value[RULE_HEIGHT], count = 0;
    layout->numbers = (numbers + 7) / 8 * 8;
    layout->member = memory_new((size_t)(numbers * layout->span) + 64, 1);
    layout->through = memory_new((size_t)(layout->windows * line) + 1, sizeof(int16_t));
    for (int w = 0; w < layout->windows; w++)
        for (int i = 0; i < line; i++)
            layout->member[(layout->window[w].first + i * layout->window[w].step) * layout->span +
                           w] = 1;
    for (int cell = 0; cell < numbers; cell++) {
        for (int w = 0; w < layout->windows; w++)
            if (layout->member[cell * layout->span + w])
                layout->through[count++] = (int16_t)w;
        layout->first_through[cell + 1] = count;
    }
    for (int block = 0; block < 1 << BLOCK_BITS; block++)
        layout->parts[block] = block_walls(block) > 0;
}

void layout_close(Layout *layout)
{
    free(layout->member);
    free(layout->through);
}

int block_walls(int block)
{
    static const int around[] = {1, 2, 5, 8, 7, 6, 3, 0, 1};
    if (!(block >> 4 & 1))
        return 0;
    int passages = 0;
    for (int i = 0; i < 8; i += 2)
        passages +=
            !(block >> around[i] & 1) && (block >> around[i + 1] & 1 || block >> around[i + 2] & 1);
    return passages - 1;
}
