/* The function summary: a bar for each region. */
#include <math.h>

#include "scenes/charts/key.h"
#include "scenes/charts/listing.h"
#include "scenes/ticks.h"

enum { MOST_REGIONS = 100000, LINE_POINTS = 20, HIGHEST_LINE_POINTS = 30, GAP_POINTS = 8 };

static const float NAME_SHARE = 0.38F;

static const rs_option options[] = {
    {"measure", 0, "exclusive|inclusive|calls|mean|longest", "what the bars show"},
    {0},
};

static const struct {
    const char *word;
    const char *sort;
    const char *meaning;
} measures[] = {
    {"exclusive", "-exclusive_s", "Exclusive time: in the region itself, summed over ranks"},
    {"inclusive", "-inclusive_s", "Inclusive time: with the regions it calls, summed over ranks"},
    {"calls", "-calls", "Calls, summed over ranks"},
    {"mean", "-mean_s", "Mean length of a visit"},
    {"longest", "-max_s", "Longest visit"},
};

static size_t measure_of(const rs_view *view)
{
    size_t measure = RS_COUNT(measures) - 1;
    while (measure > 0 && !rs_chart_is(view, "measure", measures[measure].word))
        measure--;
    return measure;
}

static const rs_table *tabulate(rs_plot *plot)
{
    return rs_plot_module(plot, "function summary", "profile", "rest=show\n", MOST_REGIONS);
}

static double value_of(const rs_listing *ranking, uint32_t line)
{
    double value = rs_value_number(ranking->table->columns.items[ranking->sorted].type,
                                   rs_table_row(ranking->table, ranking->order.items[line])[ranking->sorted]);
    return isfinite(value) ? value : 0;
}

static void add_figure(rs_plot *plot, const rs_table *table, size_t row, rs_box box, rs_color color)
{
    static const char *const notes[][2] = {
        {"Group", "group"},    {"Calls", "calls"}, {"Exclusive", "exclusive_s"}, {"Inclusive", "inclusive_s"},
        {"Shortest", "min_s"}, {"Mean", "mean_s"}, {"Longest", "max_s"}};
    const char *name = rs_table_get(table, row, "region").text;
    rs_figure *figure = rs_plot_figure(plot, box, name, color);
    figure->terms = rs_plot_region_term(plot, name);
    for (size_t note = 0; note < RS_COUNT(notes); note++)
        rs_plot_note(&figure->pick, notes[note][0], table, row, notes[note][1]);
}

/* Inside the bar's end, or after it where there is room. */
static void write_value(rs_canvas *canvas, const char *text, rs_box bar, float right, rs_color color)
{
    float gap = rs_canvas_pixels(canvas, GAP_POINTS) / 2;
    bool after = bar.right + gap + rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_SMALL)) <= right;
    rs_canvas_write(canvas, text, (rs_point){bar.right + (after ? gap : -gap), rs_box_middle(bar).y}, after ? 0 : 1,
                    RS_TEXT_SMALL, after ? canvas->palette->text : rs_color_ink(color));
}

static float widest_name(const rs_listing *ranking, const rs_canvas *canvas, rs_positions lines)
{
    float widest = 0;
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++)
        widest = fmaxf(
            widest, rs_canvas_measure(canvas, rs_table_get(ranking->table, ranking->order.items[line], "region").text,
                                      rs_canvas_type(canvas, RS_TEXT_SMALL)));
    return ceilf(widest);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    rs_listing *ranking = plot->state;
    rs_listing_sort(ranking, table, measures[measure_of(plot->shot->view)].sort);
    rs_column_type type = table->columns.items[ranking->sorted].type;
    /* In the window, the button of the options names it. */
    if (plot->shot->frame->title)
        rs_plot_key(plot, &area, measures[measure_of(plot->shot->view)].meaning, NULL);
    rs_plot_spare_axis(plot, &area);
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)table->row_count),
                            rs_canvas_pixels(canvas, LINE_POINTS), rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, table->row_count, height);
    float name_width = fminf(widest_name(ranking, canvas, lines), floorf(NAME_SHARE * rs_box_width(area)));
    rs_box bars = area;
    bars.left += name_width + rs_canvas_pixels(canvas, GAP_POINTS);
    bars.bottom = bars.top + height * (float)lines.count;
    double most = rs_plot_axis_below(plot, bars, type, value_of(ranking, 0));
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        rs_box box = rs_box_cut_top(&area, height);
        size_t row = ranking->order.items[line];
        const char *name = rs_table_get(table, row, "region").text;
        rs_color color = rs_plot_region_color(plot, name);
        rs_box bar = rs_box_inset(box, 0, roundf(height / 8));
        bar.left = bars.left;
        bar.right = bar.left + fmaxf((float)(value_of(ranking, line) / most) * rs_box_width(bars), 1);
        rs_canvas_box(canvas, bar, color);
        rs_canvas_write(canvas, rs_canvas_fit(canvas, name, rs_canvas_type(canvas, RS_TEXT_SMALL), name_width),
                        (rs_point){box.left + name_width, rs_box_middle(box).y}, 1, RS_TEXT_SMALL,
                        canvas->palette->text);
        write_value(canvas, rs_label_value(type, rs_table_row(table, row)[ranking->sorted]).text, bar, bars.right,
                    color);
        add_figure(plot, table, row, box, color);
    }
}

static void release(void *state)
{
    rs_listing_release(state);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    const char *meaning = measures[measure_of(view)].meaning;
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Computing", meaning, palette->tones[0], palette->tones[1]);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "MPI, with its waiting", meaning, palette->states[RS_STATE_MPI],
                  palette->states[RS_STATE_MPI]);
}

const rs_scene rs_chart_functions = {
    .name = "functions",
    .title = "Function summary",
    .question = "Where does the time go?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(rs_listing),
            .hint = "Click: highlight the region's calls · Wheel: scroll",
            .tabulate = tabulate,
            .draw = draw,
            .release = release,
            .legend = extend_legend,
        },
};
