#include "sim/view/chart/gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/base/parse.h"
#include "sim/base/platform.h"

enum { MOST_AT_ONCE = 8, STREAMS = 3 };

/* One gnuplot. Its three standard streams are nameless files, so no pipe can fill up. */
typedef struct {
    FILE *stream[STREAMS];
    pid_t pid;
} Drawing;

static void close_streams(Drawing *drawing)
{
    for (int i = 0; i < STREAMS; i++)
        if (drawing->stream[i])
            fclose(drawing->stream[i]);
    *drawing = (Drawing){0};
}

static bool open_streams(Drawing *drawing, const Chart *chart, const char *format)
{
    for (int i = 0; i < STREAMS; i++) {
        drawing->stream[i] = tmpfile();
        if (!drawing->stream[i])
            return false;
    }
    Text script = {0};
    chart_script(chart, format, false, &script);
    FILE *input = drawing->stream[STDIN_FILENO];
    bool written = fwrite(script.bytes, 1, script.size, input) == script.size;
    text_free(&script);
    return written && fflush(input) == 0 && fseek(input, 0, SEEK_SET) == 0;
}

static Drawn start(Drawing *drawing, const Chart *chart, const char *format, Error *error)
{
    if (!open_streams(drawing, chart, format)) {
        error_format(error, "cannot write a temporary file: %s", strerror(errno));
        return GNUPLOT_FAILED;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(drawing->stream[i]), i);
    char program[] = "gnuplot", no_user_settings[] = "-d", script[] = "/dev/stdin";
    int code = posix_spawnp(&drawing->pid, program, &actions, NULL,
                            (char *[]){program, no_user_settings, script, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code == 0)
        return GNUPLOT_DONE;
    drawing->pid = 0;
    error_format(error, "cannot run gnuplot: %s", strerror(code));
    return code == ENOENT ? GNUPLOT_MISSING : GNUPLOT_FAILED;
}

static void read_back(FILE *stream, Text *text)
{
    char buffer[1 << 16];
    rewind(stream);
    text_add(text, "");
    for (size_t got; (got = fread(buffer, 1, sizeof buffer, stream)) > 0;)
        text_add_bytes(text, buffer, got);
}

/* gnuplot's last line names the cause. */
static const char *last_line(Text *text)
{
    const char *line = strrchr(parse_trim_end(text->bytes, " \n"), '\n');
    line = line ? line + 1 : text->bytes;
    return *line ? line + strspn(line, " \t") : "it gave no picture and no reason";
}

static bool finish(Drawing *drawing, Chart *chart, Error *error)
{
    int status = 0;
    while (waitpid(drawing->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    read_back(drawing->stream[STDOUT_FILENO], &chart->picture);
    /* gnuplot says nothing when its picture is cut short, as by a full disk. */
    if (write(fileno(drawing->stream[STDOUT_FILENO]), "", 1) != 1)
        return FAIL(error, "cannot write a temporary file: %s", strerror(errno));
    if (status == 0 && chart->picture.size > 0)
        return true;
    Text complaint = {0};
    read_back(drawing->stream[STDERR_FILENO], &complaint);
    error_format(error, "gnuplot could not draw %s: %s", chart->name, last_line(&complaint));
    if (strstr(complaint.bytes, "terminal type"))
        error_append(error, ". PNG and PDF need a gnuplot built with cairo; --format svg does not");
    text_free(&complaint);
    return false;
}

Drawn gnuplot_draw(Charts *charts, const char *format, Error *error)
{
    Drawing drawings[MOST_AT_ONCE] = {0};
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t width = cores > 0 && cores < MOST_AT_ONCE ? (size_t)cores + 1 : MOST_AT_ONCE;
    Drawn drawn = GNUPLOT_DONE;
    for (size_t i = 0; i < charts->count + width; i++) {
        Drawing *drawing = &drawings[i % width];
        Error later;
        if (drawing->pid &&
            !finish(drawing, &charts->chart[i - width], drawn == GNUPLOT_DONE ? error : &later))
            drawn = GNUPLOT_FAILED;
        close_streams(drawing);
        if (i < charts->count && drawn == GNUPLOT_DONE)
            drawn = start(drawing, &charts->chart[i], format, error);
    }
    return drawn;
}
