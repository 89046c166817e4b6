#include "sim/results/level_rows.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/external/boards/board.h"

typedef struct {
    LevelRow row;
    const char *rules, *judge, *figure, *id;
    double low, high;
} Fields;

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(Fields, name)

static const CsvColumn columns[] = {
    {"rules", FIELD(TEXT, rules), READ},
    {"width", FIELD(COUNT, row.width), REQUIRED},
    {"height", FIELD(COUNT, row.height), REQUIRED},
    {"symbols", FIELD(COUNT, row.symbols), REQUIRED},
    {"board", FIELD(TEXT, row.name), REQUIRED},
    {"games", FIELD(COUNT, row.games), REQUIRED},
    {"in_band", FIELD(TEXT, row.in_band), READ},
    {"judge", FIELD(TEXT, judge), READ},
    {"band_figure", FIELD(TEXT, figure), READ},
    {"band_low", FIELD(REAL, low), READ},
    {"band_high", FIELD(REAL, high), READ},
    {"level", FIELD(REAL, row.level), READ | NOT_NEGATIVE},
    {"goal", FIELD(REAL, row.goal), READ},
    {"board_id", FIELD(TEXT, id), READ},
    {"solution", FIELD(TEXT, row.solution), READ},
    {0},
};

/* The strategy of the last column that is named STRATEGY_cleared, or NULL. Use free. */
static char *last_strategy(const Csv *csv)
{
    for (size_t column = csv->header.count; column-- > 0;) {
        const char *name = csv->header.bytes.bytes + csv->header.start[column];
        int length = (int)strlen(name) - (int)strlen("_cleared");
        if (length > 0 && csv_same_name(name + length, "_cleared"))
            return memory_printf("%.*s", length, name);
    }
    return NULL;
}

bool level_rows_recognise(Csv *csv)
{
    char *judge = last_strategy(csv);
    bool found = judge && csv_has(csv, "board");
    free(judge);
    return found;
}

static double read_figure(const LevelRows *levels, Csv *csv, const char *end)
{
    char *name = memory_printf("%s_%s%s", levels->judge, levels->figure, end);
    csv_need(csv, name);
    double value = csv_number(csv, name);
    if (csv_same_name(levels->figure, "cleared") && (value < 0 || value > 1))
        csv_fail(csv, "%s cannot be %g", name, value);
    free(name);
    return value;
}

static int8_t *read_cells(Csv *csv, const Fields *fields)
{
    Boards boards = {.game = boards_default_game()};
    Error why;
    int8_t *cells = NULL;
    if (!board_is_id(fields->id) ||
        !boards_parse(&boards, "board_id", fields->id, strlen(fields->id), &why) ||
        boards.item->value[RULE_WIDTH] != fields->row.width ||
        boards.item->value[RULE_HEIGHT] != fields->row.height) {
        csv_fail(csv, "board_id '%.40s' is no board of %gx%g", fields->id, fields->row.width,
                 fields->row.height);
    } else {
        cells = boards.item->cells;
        boards.item->cells = NULL;
    }
    boards_free(boards.item, boards.count);
    return cells;
}

static void read_first_row(LevelRows *levels, Csv *csv, const Fields *fields)
{
    char *last = last_strategy(csv);
    levels->judge = *fields->judge || !last ? fields->judge : strings_keep(&levels->strings, last);
    levels->figure = *fields->figure ? fields->figure : "cleared";
    levels->rules = fields->rules;
    levels->low = fields->low;
    levels->high = fields->high;
    free(last);
}

void level_rows_read(LevelRows *levels, Csv *csv)
{
    while (csv_next(csv)) {
        Fields fields = {0};
        columns_read(csv, columns, &fields, &levels->strings);
        if (levels->count == 0)
            read_first_row(levels, csv, &fields);
        if (levels->count == MAX_BOARDS)
            csv_fail(csv, "the file is past the limit of %d rows", MAX_BOARDS);
        fields.row.figure =
            (Estimate){read_figure(levels, csv, ""), read_figure(levels, csv, "_ci_low"),
                       read_figure(levels, csv, "_ci_high")};
        fields.row.cells = *fields.id ? read_cells(csv, &fields) : NULL;
        levels->row = memory_grow(levels->row, &levels->room, levels->count + 1, sizeof fields.row);
        levels->row[levels->count++] = fields.row;
    }
    if (levels->count == 0)
        csv_fail(csv, "there is no row below the header");
}

void level_rows_free(LevelRows *levels)
{
    for (size_t i = 0; i < levels->count; i++)
        free(levels->row[i].cells);
    free(levels->row);
    strings_free(&levels->strings);
}
