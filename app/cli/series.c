#include "app/cli/series.h"

#include <math.h>
#include <string.h>

#include "app/cli/json.h"
#include "app/report/html.h"
#include "base/file.h"
#include "reduce/machines/figure.h"

enum { BAR_CELLS = 36 };

/* In the plot's own units. */
enum { WIDTH = 760, HEIGHT = 440, LEFT = 84, RIGHT = 716, TOP = 84, BOTTOM = 380, TIME_TICKS = 5 };

static const struct {
    const char *name;
    const char *title;
    const char *key;
    const char *best;
    rs_figure_kind kind;
    double unit; /* of a figure of that kind */
    double first;
    double last;
} kinds[] = {
    [RS_SWEPT_LATENCY] = {"latency", "Latency", "latency_s", "no latency", RS_FIGURE_TIME, 1e-9, 1e-7, 1e-3},
    [RS_SWEPT_BANDWIDTH] = {"bandwidth", "Bandwidth", "bytes_a_second", "unlimited bandwidth", RS_FIGURE_RATE, 1, 1e11,
                            1e7},
};

static bool read_range(rs_series *series, const char *text, rs_error *error)
{
    rs_file_line place = {"sweep"};
    rs_figure_kind kind = kinds[series->swept].kind;
    const char *comma = strchr(text, ',');
    char *first = rs_text_new("%.*s", (int)(comma ? comma - text : 0), text);
    double ends[2];
    bool read = comma && rs_figure_read(first, kind, place, &ends[0], error) &&
                rs_figure_read(comma + 1, kind, place, &ends[1], error);
    free(first);
    if (!read || ends[0] == ends[1] || !(fmin(ends[0], ends[1]) >= 1) || isinf(fmax(ends[0], ends[1])))
        return false;
    bool rising = (ends[0] < ends[1]) == (series->swept == RS_SWEPT_LATENCY);
    series->points[0].figure = ends[!rising] * kinds[series->swept].unit;
    series->points[RS_SERIES_POINTS - 1].figure = ends[rising] * kinds[series->swept].unit;
    return true;
}

bool rs_series_read(rs_series *series, const char *text, rs_error *error)
{
    size_t length = strcspn(text, "=");
    for (rs_swept swept = 0; swept < RS_COUNT(kinds); swept++) {
        *series = (rs_series){swept, {{kinds[swept].first}, [RS_SERIES_POINTS - 1] = {kinds[swept].last}}};
        if (length == strlen(kinds[swept].name) && strncmp(text, kinds[swept].name, length) == 0 &&
            (!text[length] || read_range(series, text + length + 1, error)))
            return true;
    }
    return rs_fail_usage(
        error,
        "--sweep takes latency or bandwidth, perhaps with two different ends above 0 as in latency=1us,1ms, not '%s'",
        text);
}

static rs_label label_of(const rs_series *series, double figure)
{
    static const char *const times[] = {"ns", "µs", "ms", "s"};
    static const char *const rates[] = {"B/s", "kB/s", "MB/s", "GB/s"};
    figure /= kinds[series->swept].unit;
    size_t step = 0;
    for (; figure >= 999.5 && step + 1 < RS_COUNT(times); step++)
        figure /= 1000;
    rs_label label;
    snprintf(label.text, sizeof label.text, figure < 999.5 ? "%.3g %s" : "%.0f %s", figure,
             (series->swept == RS_SWEPT_LATENCY ? times : rates)[step]);
    return label;
}

char *rs_series_conclusion(const rs_series *series)
{
    const char *best = kinds[series->swept].best;
    if (series->blindness)
        return rs_text_new("The trace cannot tell: %s.", series->blindness);
    if (!isnan(series->threshold))
        return rs_text_new("It begins to suffer at %s: there it takes %.0f%% longer than with %s.",
                           label_of(series, series->threshold).text, 100 * RS_SUFFERING, best);
    if (rs_series_slowdown(series, 0) >= RS_SUFFERING)
        return rs_text_new("It suffers throughout: even at %s it takes %.0f%% longer than with %s.",
                           label_of(series, series->points[0].figure).text, 100 * rs_series_slowdown(series, 0), best);
    return rs_text_new("It hardly suffers: even at %s it takes only %.1f%% longer than with %s.",
                       label_of(series, series->points[RS_SERIES_POINTS - 1].figure).text,
                       100 * rs_series_slowdown(series, RS_SERIES_POINTS - 1), best);
}

static rs_time longest_of(const rs_series *series)
{
    rs_time longest = 1;
    for (size_t point = 0; point < RS_SERIES_POINTS; point++)
        longest = RS_MAX(longest, series->points[point].predicted);
    return longest;
}

static void print_cell(const char *text, size_t width)
{
    printf("%*s%s", (int)(width - RS_MIN(rs_text_length(text), width)), "", text);
}

void rs_series_print(const rs_series *series)
{
    printf("\n%10s  %10s  %9s\n", kinds[series->swept].name, "predicted", "longer");
    for (size_t point = 0; point < RS_SERIES_POINTS; point++) {
        print_cell(label_of(series, series->points[point].figure).text, 10);
        print_cell(rs_label_time(series->points[point].predicted).text, 12);
        printf("  %8.1f%%  ", 100 * rs_series_slowdown(series, point));
        double share = (double)series->points[point].predicted / (double)longest_of(series);
        for (long cell = 0; cell < RS_MAX(lround(share * BAR_CELLS), 1); cell++)
            fputs(rs_series_slowdown(series, point) < RS_SUFFERING ? "░" : "█", stdout);
        putchar('\n');
    }
}

void rs_series_print_json(const rs_series *series)
{
    printf(",\n \"sweep\": {\"of\": \"%s\", \"best_s\": ", kinds[series->swept].name);
    rs_json_number(rs_seconds(series->best));
    fputs(", \"threshold\": ", stdout);
    rs_json_number(series->threshold);
    fputs(", \"cannot_tell\": ", stdout);
    if (series->blindness)
        rs_json_text(series->blindness);
    else
        fputs("null", stdout);
    fputs(", \"rows\": [", stdout);
    for (size_t point = 0; point < RS_SERIES_POINTS; point++) {
        printf("%s\n  {\"%s\": ", point ? "," : "", kinds[series->swept].key);
        rs_json_number(series->points[point].figure);
        fputs(", \"predicted_s\": ", stdout);
        rs_json_number(rs_seconds(series->points[point].predicted));
        putchar('}');
    }
    fputs("]}", stdout);
}

bool rs_series_tabulate(const rs_series *series, rs_rows_sink sink, void *context, rs_error *error)
{
    const rs_column columns[] = {
        {kinds[series->swept].key, series->swept == RS_SWEPT_LATENCY ? RS_COLUMN_TIME : RS_COLUMN_BANDWIDTH},
        {"predicted_s", RS_COLUMN_TIME},
        {"longer", RS_COLUMN_NUMBER},
    };
    rs_table table = {.name = "sweep"};
    rs_table_add_columns(&table, columns, RS_COUNT(columns));
    for (size_t point = 0; point < RS_SERIES_POINTS; point++)
        rs_table_add_row(&table, (rs_value[]){{.number = series->points[point].figure},
                                              {.number = rs_seconds(series->points[point].predicted)},
                                              {.number = rs_series_slowdown(series, point)}});
    bool done = sink(context, &table, error);
    rs_table_release(&table);
    return done;
}

static double x_of(const rs_series *series, double figure)
{
    double first = series->points[0].figure;
    return LEFT + (RIGHT - LEFT) * log(figure / first) / log(series->points[RS_SERIES_POINTS - 1].figure / first);
}

/* 1, 2 or 5 times a power of ten. */
static double time_step(const rs_series *series)
{
    double least = (double)longest_of(series) / TIME_TICKS;
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double y_of(const rs_series *series, double time)
{
    return BOTTOM - (BOTTOM - TOP) * time / (ceil((double)longest_of(series) / time_step(series)) * time_step(series));
}

static void plot_axes(FILE *file, const rs_series *series)
{
    double step = time_step(series);
    for (int tick = 0; y_of(series, tick * step) >= TOP - 1; tick++) {
        double y = y_of(series, tick * step);
        fprintf(file,
                "<path d=\"M%d %.1fH%d\" stroke=\"#dde1e6\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                LEFT, y, RIGHT, LEFT - 8, y + 4,
                rs_label_instant(llround(tick * step), longest_of(series), RS_MAX(llround(step), 1)).text);
    }
    for (size_t point = 0; point < RS_SERIES_POINTS; point += 3) {
        double x = x_of(series, series->points[point].figure);
        fprintf(
            file,
            "<path d=\"M%.1f %dV%d\" stroke=\"#dde1e6\"/><text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            x, TOP, BOTTOM + 4, x, BOTTOM + 20, label_of(series, series->points[point].figure).text);
    }
    fprintf(file,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" font-weight=\"bold\">%s, on a log scale</text>\n"
            "<text transform=\"translate(20 %d) rotate(-90)\" text-anchor=\"middle\" font-weight=\"bold\">Predicted "
            "time</text>\n",
            (LEFT + RIGHT) / 2, BOTTOM + 44, kinds[series->swept].title, (TOP + BOTTOM) / 2);
}

static void plot_curve(FILE *file, const rs_series *series)
{
    if (rs_series_slowdown(series, RS_SERIES_POINTS - 1) >= RS_SUFFERING) {
        double x = isnan(series->threshold) ? LEFT : x_of(series, series->threshold);
        fprintf(file,
                "<path d=\"M%.1f %dH%dV%dH%.1fz\" fill=\"#d92d3a\" opacity=\"0.1\"/>"
                "<path d=\"M%.1f %dV%d\" stroke=\"#d92d3a\" stroke-dasharray=\"4 3\"/>\n",
                x, TOP, RIGHT, BOTTOM, x, x, TOP, BOTTOM);
    }
    fputs("<polyline fill=\"none\" stroke=\"#1f63a8\" stroke-width=\"2.5\" stroke-linejoin=\"round\" points=\"", file);
    for (const rs_series_point *point = series->points; point < series->points + RS_SERIES_POINTS; point++)
        fprintf(file, "%.1f,%.1f ", x_of(series, point->figure), y_of(series, (double)point->predicted));
    fputs("\"/>\n", file);
    for (const rs_series_point *point = series->points; point < series->points + RS_SERIES_POINTS; point++)
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"#1f63a8\"><title>%s: %s</title></circle>\n",
                x_of(series, point->figure), y_of(series, (double)point->predicted),
                label_of(series, point->figure).text, rs_label_time(point->predicted).text);
}

bool rs_series_plot(const rs_series *series, const char *title, const char *path, rs_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return rs_fail_errno(error, "cannot write %s", path);
    char *conclusion = rs_series_conclusion(series);
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"Inter, DejaVu Sans, sans-serif\" font-size=\"12\" fill=\"#3b4450\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
            "<text x=\"20\" y=\"32\" font-size=\"17\" font-weight=\"bold\" fill=\"#14181f\">",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    rs_html_text(file, title);
    fprintf(file, "</text>\n<text x=\"20\" y=\"56\" font-size=\"13\">%s</text>\n", conclusion);
    plot_axes(file, series);
    plot_curve(file, series);
    fputs("</svg>\n", file);
    fclose(file);
    rs_output *output = rs_output_open(path, error);
    bool written = output &&
                   (rs_file_write(output->descriptor, text, size) || rs_fail_errno(error, "cannot write %s", path)) &&
                   rs_output_commit(output, error);
    rs_output_destroy(&output);
    free(conclusion);
    free(text);
    return written;
}
