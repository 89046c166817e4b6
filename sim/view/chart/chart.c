#include "sim/view/chart/chart.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/view/chart/caption.h"
#include "sim/view/chart/words.h"
#include "strategies/asset.h"

static bool is_taken(const Charts *charts, const char *name)
{
    for (size_t i = 0; i < charts->count; i++)
        if (strcmp(charts->chart[i].name, name) == 0)
            return true;
    return false;
}

static char *safe_name(const Charts *charts, const char *from)
{
    char *wish = memory_printf("%s", from), *to = wish;
    for (; *from; from++)
        if (isalnum((unsigned char)*from))
            *to++ = (char)tolower(*from);
        else if (to > wish && to[-1] != '-')
            *to++ = '-';
    to[-(to > wish && to[-1] == '-')] = '\0';
    char *name = memory_printf("%s", wish);
    for (int copy = 2; is_taken(charts, name); copy++) {
        free(name);
        name = memory_printf("%s-%d", wish, copy);
    }
    free(wish);
    return name;
}

/* A small picture gets a narrower layout, so that its text stays legible. */
static int layout_width(const ChartOptions *options)
{
    if (options->phone || !options->width)
        return options->phone ? CHART_NARROW : CHART_WIDE;
    return (int)fmin(CHART_WIDE, fmax(CHART_NARROW, options->width / 1.4));
}

Chart *charts_add(Charts *charts, const char *script, const char *name)
{
    Chart chart = {safe_name(charts, name), script, layout_width(&charts->options),
                   .options = &charts->options};
    caption_add(&chart.about, charts->results);
    charts->chart = memory_grow(charts->chart, &charts->room, charts->count + 1, sizeof chart);
    charts->chart[charts->count] = chart;
    return &charts->chart[charts->count++];
}

void charts_free(Charts *charts)
{
    for (size_t i = 0; i < charts->count; i++) {
        Chart *chart = &charts->chart[i];
        Text *texts[] = {&chart->title,    &chart->about, &chart->notes,
                         &chart->settings, &chart->data,  &chart->picture};
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            text_free(texts[j]);
        for (int j = 0; j < CHART_ARRAYS; j++)
            text_free(&chart->array[j].items);
        index_free(&chart->arrays);
        free(chart->name);
    }
    free(charts->chart);
    *charts = (Charts){0};
}

/* gnuplot runs `backticks` and expands @macros even in quotes, so these are written in octal.
 * Version 5 reads a fourth digit after \0 and version 6 does not, so a digit that follows is
 * written in octal too. */
static void add_string(Text *text, const char *string)
{
    text_add(text, "\"");
    for (bool octal = false; *string; string++) {
        octal = strchr("\"'`@\\#$", *string) || (octal && isdigit((unsigned char)*string));
        if (octal)
            text_printf(text, "\\%03o", *string);
        else
            text_add_bytes(text, (unsigned char)*string < ' ' || *string == '\x7f' ? " " : string,
                           1);
    }
    text_add(text, "\"");
}

static void add_number(Text *text, double value)
{
    if (isfinite(value))
        text_printf(text, fabs(value) < 1e9 ? "%.9g" : "%.9e", value);
    else
        text_add(text, value == INFINITY ? "inf" : "NaN");
}

void chart_set(Chart *chart, const char *name, double value)
{
    text_printf(&chart->settings, "%s = ", name);
    add_number(&chart->settings, value);
    text_add(&chart->settings, "\n");
}

void chart_set_text(Chart *chart, const char *name, const char *text)
{
    text_printf(&chart->settings, "%s = ", name);
    add_string(&chart->settings, text);
    text_add(&chart->settings, "\n");
}

static Text *next_item(Chart *chart, const char *name)
{
    ChartArray *array = &chart->array[index_add(&chart->arrays, name, strlen(name))];
    assert(chart->arrays.count <= CHART_ARRAYS);
    text_add(&array->items, array->count++ ? ", " : "");
    return &array->items;
}

void chart_push(Chart *chart, const char *array, double value)
{
    add_number(next_item(chart, array), value);
}

void chart_push_text(Chart *chart, const char *array, const char *text)
{
    add_string(next_item(chart, array), text);
}

size_t chart_push_clipped(Chart *chart, const char *array, const char *text, size_t most)
{
    Text clipped = {0};
    words_add_clipped(&clipped, text, most);
    chart_push_text(chart, array, clipped.bytes);
    size_t length = words_length(clipped.bytes);
    text_free(&clipped);
    return length;
}

void chart_add_numbers(Chart *chart, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_number(&chart->data, numbers[i]);
        text_add(&chart->data, i + 1 < count ? " " : "\n");
    }
}

/* Sets an array to the lines that the words fill, at `most` characters a line. */
static void push_wrapped(Chart *chart, const char *array, const char *sentences, double most)
{
    Text line = {0};
    char *words = memory_printf("%s", sentences), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (line.size && (double)(words_length(line.bytes) + 1 + words_length(word)) > most) {
            chart_push_text(chart, array, line.bytes);
            text_clear(&line);
        }
        text_add(&line, line.size ? " " : "");
        words_add_clipped(&line, word, (size_t)most);
    }
    chart_push_text(chart, array, text_string(&line));
    free(words);
    text_free(&line);
}

/* Under the user's title, the chart's own leads the caption. */
void chart_finish(Chart *chart)
{
    const char *title = chart->options->title;
    char *about = memory_printf("%s%s%s", title ? chart->title.bytes : "", title ? ". " : "",
                                chart->about.bytes);
    push_wrapped(chart, "heading", title ? title : chart->title.bytes, (chart->width - 16) / 7.3);
    push_wrapped(chart, "about", about, (chart->width - 16) / 4.4);
    push_wrapped(chart, "notes", text_string(&chart->notes), (chart->width - 16) / 4.4);
    free(about);
}

void chart_script(const Chart *chart, const char *format, bool standalone, Text *script)
{
    text_printf(script, "# Draw it with: gnuplot %s.gp\nformat = \"%s\"    # png, svg or pdf\n",
                chart->name, format);
    if (standalone)
        text_printf(script, "data = \"%s.dat\"\npicture = \"%s.\".format\n", chart->name,
                    chart->name);
    else
        text_printf(script, "$data << END\n%sEND\ndata = \"$data\"\n", chart->data.bytes);
    text_printf(script, "set encoding utf8\nwidth = %d\n", chart->width);
    const ChartOptions *options = chart->options;
    if (options->width)
        text_printf(script, "pixel_width = %d\n", options->width);
    if (options->height)
        text_printf(script, "pixel_height = %d\n", options->height);
    text_add(script, text_string(&chart->settings));
    for (size_t i = 0; i < chart->arrays.count; i++)
        text_printf(script, "array %s[%zu] = [%s]\n", index_key(&chart->arrays, i),
                    chart->array[i].count, chart->array[i].items.bytes);
    const char *const parts[] = {"style", "page", chart->script};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_printf(script, "\n%s",
                    asset_find(brief_printf("scripts/gnuplot/%s.gp", parts[i]).text)->bytes);
}
