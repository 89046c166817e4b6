#include "sim/view/game/glyphs.h"

#include <string.h>

#include "engine/rng.h"
#include "sim/base/unicode.h"

/* Of each letter. The earlier ones lie furthest apart. */
static const uint8_t colours[MAX_SYMBOLS] = {160, 26,  220, 34,  91,  208, 51, 218, 94,
                                             118, 201, 30,  183, 18,  230, 88, 158, 100,
                                             216, 117, 22,  204, 103, 43,  99, 144};

static Glyph letter(int number)
{
    return (Glyph){{(char)('A' + number)}, 1, colours[number]};
}

Glyphs glyphs_first(int count)
{
    Glyphs glyphs = {.count = count};
    for (int i = 0; i < count; i++)
        glyphs.of[i] = letter(i);
    return glyphs;
}

Glyphs glyphs_pick(int count, uint64_t seed, uint64_t index)
{
    Glyphs glyphs = {.count = 0};
    Rng rng = rng_stream(seed, index, ROLE_SUBSET);
    for (int number = 0; number < MAX_SYMBOLS; number++)
        if (rng_below(&rng, MAX_SYMBOLS - number) < count - glyphs.count)
            glyphs.of[glyphs.count++] = letter(number);
    return glyphs;
}

static bool has_control(const char *text)
{
    while (*text) {
        int code = unicode_next(&text);
        if (code < ' ' || (code >= 0x7f && code < 0xa0))
            return true;
    }
    return false;
}

static bool add_glyph(Glyphs *glyphs, const char *start, size_t size, Error *error)
{
    while (size > 0 && *start == ' ')
        start++, size--;
    while (size > 0 && start[size - 1] == ' ')
        size--;
    if (glyphs->count == MAX_SYMBOLS)
        return FAIL(error, "--subset takes up to %d glyphs", MAX_SYMBOLS);
    Glyph *glyph = &glyphs->of[glyphs->count++];
    if (size == 0 || size > GLYPH_BYTES)
        return FAIL(error, "--subset takes glyphs split by commas, such as A,F,Q; glyph %d is %s",
                    glyphs->count, size ? "too long" : "missing");
    memcpy(glyph->text, start, size);
    glyph->columns = unicode_width(glyph->text, size);
    if (glyph->columns == 0 || has_control(glyph->text))
        return FAIL(error, "--subset: glyph %d is not visible UTF-8 text", glyphs->count);
    for (const Glyph *other = glyphs->of; other < glyph; other++)
        if (strcmp(other->text, glyph->text) == 0)
            return FAIL(error, "--subset has '%s' twice", glyph->text);
    return true;
}

/* A letter keeps its colour, and other glyphs take the first ones that are free. */
static void colour_in(Glyphs *glyphs)
{
    bool taken[MAX_SYMBOLS] = {0};
    Glyph *end = glyphs->of + glyphs->count;
    for (Glyph *glyph = glyphs->of; glyph < end; glyph++)
        if (glyph->text[0] >= 'A' && glyph->text[0] <= 'Z' && !glyph->text[1]) {
            taken[glyph->text[0] - 'A'] = true;
            *glyph = letter(glyph->text[0] - 'A');
        }
    int number = 0;
    for (Glyph *glyph = glyphs->of; glyph < end; glyph++)
        for (; !glyph->colour; number++)
            glyph->colour = taken[number] ? 0 : colours[number];
}

bool glyphs_parse(Glyphs *glyphs, const char *text, Error *error)
{
    *glyphs = (Glyphs){.count = 0};
    do {
        size_t size = strcspn(text, ",");
        if (!add_glyph(glyphs, text, size, error))
            return false;
        text += size;
    } while (*text++);
    colour_in(glyphs);
    return true;
}

/* Colours 16 to 231 of the table are a cube with six levels a side. */
int glyph_rgb(const Glyph *glyph)
{
    int rgb = 0;
    for (int place = 36; place > 0; place /= 6) {
        int level = (glyph->colour - 16) / place % 6;
        rgb = rgb << 8 | (level ? 55 + 40 * level : 0);
    }
    return rgb;
}

bool glyph_is_dark(const Glyph *glyph)
{
    int rgb = glyph_rgb(glyph), red = rgb >> 16, green = rgb >> 8 & 255, blue = rgb & 255;
    return 21 * red * red + 72 * green * green + 7 * blue * blue < 100 * 120 * 120;
}
