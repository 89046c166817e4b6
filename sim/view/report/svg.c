#include "sim/view/report/svg.h"

#include <stdbool.h>
#include <string.h>

/* gnuplot nests its groups four deep. */
enum { DEEPEST = 16 };

static const char BLANKS[] = " \t\r\n";

/* The paper, and the greys of style.gp and heat.gp, as gnuplot spells them and as an address must.
 */
static const char DARK_THEME[] =
    "%3Cstyle>@media(prefers-color-scheme:dark){rect[fill='%23ffffff']{fill:%23141414}"
    "[fill$='34,34)'],[fill$='34,%2034)']{fill:%23e4e6e9}[fill$='85,85)'],[fill$='85,%2085)']{fill:"
    "%23a3abb4}"
    "[fill$='243,%20243)']{fill:%231f2226}}%3C/style>";

/* Adds a tag, or the text between two tags, with each run of white space as one space. */
static void add_escaped(Text *html, const char *at, const char *end)
{
    static const char defaults[] = " stroke-linecap=\"butt\" stroke-linejoin=\"miter\"";
    bool tag = *at == '<';
    while (at < end) {
        size_t blanks = strspn(at, BLANKS);
        if (tag && strncmp(at, defaults, strlen(defaults)) == 0) {
            at += strlen(defaults);
            continue;
        }
        if (blanks)
            text_add(html, "%20");
        else if (tag && *at == '"')
            text_add(html, "'");
        else if (strchr("\"#%&<", *at))
            text_printf(html, "%%%02X", *at);
        else
            text_add_bytes(html, at, 1);
        at += blanks ? blanks : 1;
    }
}

void svg_add_address(Text *html, const char *svg, bool own_theme)
{
    struct {
        size_t start, content;
    } group[DEEPEST] = {0};
    int depth = 0;
    text_add(html, "data:image/svg+xml,");
    for (const char *at = svg, *end; *at; at = end) {
        end = at + strcspn(at, *at == '<' ? ">" : "<");
        end += *end == '>';
        size_t start = html->size;
        if (strncmp(at, "</g>", 4) == 0 && depth > 0 && --depth < DEEPEST &&
            group[depth].content == start) {
            html->bytes[html->size = group[depth].start] = '\0';
            continue;
        }
        if (own_theme && strncmp(at, "</svg>", 6) == 0)
            text_add(html, DARK_THEME);
        if (at + strspn(at, BLANKS) < end)
            add_escaped(html, at, end);
        if (strncmp(at, "<g ", 3) == 0 && depth++ < DEEPEST) {
            group[depth - 1].start = start;
            group[depth - 1].content = html->size;
        }
    }
}
