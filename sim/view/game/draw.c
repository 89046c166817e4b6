#include "sim/view/game/draw.h"

#include <inttypes.h>
#include <string.h>

static Brief start_colour(const GameView *view, const Glyph *glyph)
{
    return view->colour ? brief_printf("\033[48;5;%d;38;5;%dm", glyph->colour,
                                       glyph_is_dark(glyph) ? 231 : 16)
                        : (Brief){""};
}

static const char *end_colour(const GameView *view)
{
    return view->colour ? "\033[0m" : "";
}

Brief draw_symbol(const GameView *view, int symbol)
{
    const Glyph *glyph = &view->glyphs.of[symbol];
    return brief_printf("%s%s%s", start_colour(view, glyph).text, glyph->text, end_colour(view));
}

Brief draw_cell(const GameView *view, const Position *position, Cell cell)
{
    Spot spot = view->engine->spot(position, cell);
    return brief_printf("%d,%d", spot.row, spot.col);
}

Brief draw_points(int cells, int64_t points)
{
    return brief_printf("%d cell%s for %" PRId64 " point%s", cells, cells == 1 ? "" : "s", points,
                        points == 1 ? "" : "s");
}

void draw_mark_move(const GameView *view, const Position *position, Move move, uint8_t *marks)
{
    Cell cells[MAX_CELLS];
    Spot path[MAX_CELLS];
    int count = 2;
    cells[0] = move.from, cells[1] = move.to;
    if (!view->rules->game->moves_have_target)
        count = view->engine->reach(position, move.from, cells);
    for (int i = game_view_path(view, position, move, path); i-- > 0;)
        marks[path[i].row * view->width + path[i].col] = MARK_PATH;
    for (int i = 0; i < count; i++)
        marks[game_view_place(view, position, cells[i])] = MARK_CHOSEN;
}

/* What the cells of one drawing share. */
typedef struct {
    int columns; /* of the widest glyph */
    const char *empty, *path, *coming;
} Style;

/* The sign, or the spare one when the user has made it a glyph. */
static const char *unused_sign(const Glyphs *glyphs, const char *sign, const char *spare)
{
    for (int i = 0; i < glyphs->count; i++)
        if (strcmp(glyphs->of[i].text, sign) == 0)
            return spare;
    return sign;
}

static Style style_of(const Glyphs *glyphs)
{
    Style style = {1, unused_sign(glyphs, ".", " "), unused_sign(glyphs, "*", "\u00b7"),
                   unused_sign(glyphs, "+", "\u00b0")};
    for (int i = 0; i < glyphs->count; i++)
        if (glyphs->of[i].columns > style.columns)
            style.columns = glyphs->of[i].columns;
    return style;
}

static void add_square(Text *text, const Style *style, const char *sign, int columns, Mark mark)
{
    text_add_bytes(text, &" ([ "[mark], 1);
    for (; columns < style->columns; columns++)
        text_add(text, " ");
    text_add(text, sign);
    text_add_bytes(text, &" )] "[mark], 1);
}

/* `coming` is the symbol that the preview shows there, or EMPTY. */
static void add_cell(Text *text, const GameView *view, const Style *style, int symbol, int coming,
                     Mark mark)
{
    if (symbol != EMPTY) {
        const Glyph *glyph = &view->glyphs.of[symbol];
        text_add(text, start_colour(view, glyph).text);
        add_square(text, style, glyph->text, glyph->columns, mark);
        text_add(text, end_colour(view));
    } else if (mark == MARK_CHOSEN || mark == MARK_PATH) {
        add_square(text, style, style->path, 1, mark);
    } else if (coming != EMPTY) {
        if (view->colour)
            text_printf(text, "\033[1;38;5;%dm", view->glyphs.of[coming].colour);
        add_square(text, style, style->coming, 1, MARK_NONE);
        text_add(text, end_colour(view));
    } else {
        add_square(text, style, style->empty, 1, MARK_NONE);
    }
}

/* As "%*d " would, which is slower than the rest of a board. */
static void add_label(Text *text, int number, int width)
{
    for (int used = number < 10 ? 1 : 2; used < width; used++)
        text_add(text, " ");
    text_add_integer(text, number);
    text_add(text, " ");
}

static void end_line(Text *text)
{
    while (text->bytes[text->size - 1] == ' ')
        text->size--;
    text_add(text, "\n");
}

void draw_board(Text *text, const GameView *view, const Position *position, const uint8_t *marks)
{
    int8_t board[MAX_CELLS], coming[MAX_CELLS];
    Spawn spawns[MAX_CELLS];
    Style style = style_of(&view->glyphs);
    view->engine->board(position, board);
    int previewed = position_outcome(position)->end ? 0 : view->engine->preview(position, spawns);
    memset(coming, EMPTY, (size_t)rules_cells(view->rules));
    for (int i = 0; i < previewed; i++)
        if (spawns[i].cell != NO_CELL)
            coming[game_view_place(view, position, spawns[i].cell)] = (int8_t)spawns[i].symbol;
    text_add(text, "   ");
    for (int col = 0; col < view->width; col++)
        add_label(text, col, style.columns + 1);
    end_line(text);
    for (int row = 0, at = 0; row < view->height; row++) {
        add_label(text, row, 2);
        for (int col = 0; col < view->width; col++, at++)
            add_cell(text, view, &style, board[at], coming[at], marks[at]);
        end_line(text);
    }
    for (int i = 0; i < previewed; i++) {
        text_printf(text, "%s%s", i ? "  " : "next: ", draw_symbol(view, spawns[i].symbol).text);
        if (spawns[i].cell != NO_CELL)
            text_printf(text, " %s", draw_cell(view, position, spawns[i].cell).text);
    }
    text_add(text, previewed ? "\n" : "");
}
