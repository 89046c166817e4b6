/* The header is these lines. Format 1 has only the first two. Formats 1 and 2 mean by a formula for
 * the spawns what sim/run/old_spawn.h says.
 *
 *     # lines (lines98), 9x9, symbols 7, line 5, ...
 *     # seed 7, game 0
 *     # max-turns 10000, format 3
 *     # board 9x9:0,0,3,...          (only for a board that the user brought)
 */
#include "sim/view/game/saved_game.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "sim/external/boards/board.h"
#include "sim/run/rule_text.h"

#define FORMAT "3"

void saved_header_write(Text *text, const GameView *view)
{
    const Plan *plan = &view->plan;
    text_add(text, "# ");
    game_view_add_rules(view, text);
    text_printf(text, "\n# seed %" PRIu64 ", game %" PRIu64 "\n", plan->seed, plan->index);
    text_printf(text, "# max-turns %" PRIu32 ", format " FORMAT "\n", plan->max_turns);
    if (view->deal.board) {
        text_add(text, "# board ");
        board_write_id(text, view->rules, view->deal.cells);
        text_add(text, "\n");
    }
}

static char *trim(char *text)
{
    return parse_trim_end(text + strspn(text, " \t"), " \t,;");
}

static bool add_setting(SavedHeader *header, const char *name, const char *value, Error *error)
{
    if (strcmp(name, "format") == 0) {
        header->current = strcmp(value, FORMAT) == 0;
        return header->current || strcmp(value, "2") == 0 ||
               FAIL(error, "its header has format %.20s; use a newer tilesim", value);
    }
    if (header->count == MOST_HEADER_SETTINGS)
        return FAIL(error, "its header has more than %d settings", MOST_HEADER_SETTINGS);
    name = strcmp(name, "game") == 0 ? "index" : name;
    bool known = plan_knows_rule(name) || !strcmp(name, "seed") || !strcmp(name, "index") ||
                 !strcmp(name, "max-turns") || !strcmp(name, "board");
    header->setting[header->count++] = (HeaderSetting){name, value};
    return known || FAIL(error, "its header has '%.40s', which is no rule", name);
}

static bool add_settings(SavedHeader *header, char *rest, Error *error)
{
    while (rest && *rest) {
        char *name = trim(parse_next_item(&rest)), *value = name + strcspn(name, " ");
        if (*value)
            *value++ = '\0';
        if (!add_setting(header, name, value, error))
            return false;
    }
    return true;
}

/* Takes "GAME (RULES), WxH" off the front of the line. Returns the rest, or NULL for another line.
 */
static char *read_first_line(SavedHeader *header, char *line)
{
    for (const Game *const *game = registry_games; *game; game++) {
        size_t size = strlen((*game)->name);
        if (strncmp(line, (*game)->name, size) != 0 || strncmp(line + size, " (", 2) != 0)
            continue;
        char *end = strstr(line, "), ");
        while (end && !isdigit((unsigned char)end[3]))
            end = strstr(end + 1, "), ");
        if (!end || !strstr(end, ", symbols "))
            return NULL;
        *end = '\0';
        char *rest = end + 2;
        *header = (SavedHeader){
            *game, line + size + 2, {{"size", trim(parse_next_item(&rest))}}, .count = 1};
        return rest;
    }
    return NULL;
}

/* Whether the line is the word, a space and a number; any other comment is the user's own. */
static bool starts_with(const char *line, const char *word)
{
    size_t size = strlen(word);
    return strncmp(line, word, size) == 0 && line[size] == ' ' &&
           isdigit((unsigned char)line[size + 1]);
}

bool saved_header_read(SavedHeader *header, char *comments, Error *error)
{
    *header = (SavedHeader){0};
    bool ok = true;
    for (char *line; ok && (line = strsep(&comments, "\n"));) {
        line = trim(line + (*line == '#'));
        if (!header->game && starts_with(line, "seed") && strstr(line, ", game "))
            header->lacks_first_line = true;
        else if (!header->game)
            ok = !(line = read_first_line(header, line)) || add_settings(header, line, error);
        else if (starts_with(line, "seed") || starts_with(line, "max-turns"))
            ok = add_settings(header, line, error);
        else if (starts_with(line, "board") && board_is_id(line + strlen("board ")))
            ok = add_setting(header, "board", line + strlen("board "), error);
    }
    return ok;
}
