#include "sim/base/table.h"

#include <string.h>

#include "sim/base/unicode.h"

enum { MOST_COLUMNS = 64 };

static bool is_figure(const char *field)
{
    return strchr("0123456789+-<>.[", *field) && strncmp(field, "--", 2) != 0;
}

void table_align(Text *text, Text *cells)
{
    int widths[MOST_COLUMNS] = {0};
    bool words[MOST_COLUMNS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        int column = 0, owed = 0;
        bool header = true;
        for (const char *field = text_string(cells); *field;) {
            size_t size = strcspn(field, "\t\n");
            int width = unicode_width(field, size), slack = widths[column] - width;
            bool last = field[size] != '\t';
            if (pass == 0) {
                widths[column] += slack < 0 ? -slack : 0;
                words[column] |= !header && size > 0 && !is_figure(field);
            } else {
                /* Spaces are owed until there is something to write, so no line ends in them. */
                owed += words[column] ? 0 : slack;
                text_printf(text, "%*s%.*s%s", size ? owed : 0, "", (int)size, field,
                            last ? "\n" : "");
                owed = last ? 0 : (size ? 0 : owed) + 2 + (words[column] ? slack : 0);
            }
            header &= !last;
            column = last ? 0 : column + (column < MOST_COLUMNS - 1);
            field += size + (field[size] != '\0');
        }
    }
    text_free(cells);
}
