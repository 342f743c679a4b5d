/* The collective summary: a bar for each function and communicator, and the rank that comes last. */
#include <math.h>

#include "scenes/charts/key.h"
#include "scenes/charts/listing.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum { MOST_GROUPS = 10000, LINE_POINTS = 30, HIGHEST_LINE_POINTS = 44, TEXT_POINTS = 15, GAP_POINTS = 8 };

static const rs_option options[] = {
    {"measure", 0, "time|waiting|count|bytes", "what the bars show"},
    {0},
};

static const struct {
    const char *word;
    const char *sort;
} measures[] = {{"time", "-time_s"}, {"waiting", "-waiting_s"}, {"count", "-collectives"}, {"bytes", "-bytes"}};

static const rs_table *tabulate(rs_plot *plot)
{
    return rs_plot_module(plot, "collective summary", "collectives", "", MOST_GROUPS);
}

static const char *why_empty(const rs_plot *plot)
{
    return rs_source_summary(plot->trace.source)->collectives == 0 ? "This trace has no collectives."
                                                                   : "No collective falls in the visible time.";
}

static const char *terms_of(rs_plot *plot, const rs_table *table, size_t row)
{
    char terms[RS_FILTER_SIZE] = "";
    const char *communicator = rs_table_get(table, row, "communicator").text;
    bool written = rs_terms_add_name(terms, "region", rs_table_get(table, row, "region").text) &&
                   rs_terms_add_name(terms, "collective", rs_table_get(table, row, "kind").text) &&
                   (!*communicator || rs_terms_add_name(terms, "communicator", communicator));
    return written ? rs_arena_format(&plot->canvas->texts, "%s", terms) : NULL;
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_color *colors = rs_palette_of(view->theme)->states;
    bool whole_time = rs_chart_is(view, "measure", "time");
    if (whole_time || rs_chart_is(view, "measure", "waiting"))
        rs_legend_add(legend, RS_LEGEND_SWATCH, "Waiting for other members", "Summed over ranks",
                      colors[RS_STATE_WAITING], colors[RS_STATE_WAITING]);
    if (whole_time)
        rs_legend_add(legend, RS_LEGEND_SWATCH, "The rest of the calls", "Summed over ranks", colors[RS_STATE_MPI],
                      colors[RS_STATE_MPI]);
}

static double value_of(const rs_listing *ranking, size_t row)
{
    const rs_table *table = ranking->table;
    double value =
        rs_value_number(table->columns.items[ranking->sorted].type, rs_table_row(table, row)[ranking->sorted]);
    return isfinite(value) ? value : 0;
}

/* Empty where none of the chosen ranks ever is. */
static const char *latecomer(rs_arena *texts, const rs_table *table, size_t row)
{
    int64_t rank = rs_table_get(table, row, "last_rank").integer;
    if (rank == RS_NO_INTEGER)
        return "";
    return rs_arena_format(texts, "rank %u in %s", (uint32_t)rank,
                           rs_label_share(rs_table_get(table, row, "last_share").number).text);
}

static void add_figure(rs_plot *plot, const rs_table *table, size_t row, rs_box box)
{
    static const char *const notes[][2] = {{"Communicator", "communicator"}, {"Kind", "kind"},
                                           {"Collectives", "collectives"},   {"Bytes sent", "bytes"},
                                           {"Time, all ranks", "time_s"},    {"Waiting", "waiting_s"}};
    rs_figure *figure =
        rs_plot_figure(plot, box, rs_table_get(table, row, "region").text, plot->canvas->palette->states[RS_STATE_MPI]);
    figure->terms = terms_of(plot, table, row);
    figure->item = (uint64_t)rs_table_get(table, row, "last_rank").integer;
    for (size_t note = 0; note < RS_COUNT(notes); note++)
        rs_plot_note(&figure->pick, notes[note][0], table, row, notes[note][1]);
    const char *last = latecomer(&plot->canvas->texts, table, row);
    if (*last)
        rs_pick_note(&figure->pick, "Most often last", last);
}

/* Writes it at the line's left end if enough of it fits, and takes its room. */
static void write_next(rs_canvas *canvas, rs_box *line, const char *text, rs_color color)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    text = rs_canvas_fit(canvas, text, style, rs_box_width(*line));
    rs_canvas_write(canvas, text, (rs_point){line->left, rs_box_middle(*line).y}, 0, RS_TEXT_SMALL, color);
    line->left += ceilf(rs_canvas_measure(canvas, text, style)) + rs_canvas_pixels(canvas, GAP_POINTS);
}

static void write_line(rs_canvas *canvas, const rs_listing *ranking, size_t row, rs_box line)
{
    const rs_table *table = ranking->table;
    const rs_palette *palette = canvas->palette;
    const char *last = latecomer(&canvas->texts, table, row);
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_rank_label value =
        rs_label_value(table->columns.items[ranking->sorted].type, rs_table_row(table, row)[ranking->sorted]);
    rs_canvas_write(canvas, value.text, (rs_point){line.right, rs_box_middle(line).y}, 1, RS_TEXT_SMALL, palette->text);
    line.right -= rs_canvas_measure(canvas, value.text, style) + rs_canvas_pixels(canvas, GAP_POINTS);
    write_next(canvas, &line, rs_table_get(table, row, "region").text, palette->text);
    write_next(canvas, &line, rs_table_get(table, row, "communicator").text, palette->faint_text);
    const char *remarks[] = {
        rs_arena_format(&canvas->texts, "× %s",
                        rs_label_count((uint64_t)rs_table_get(table, row, "collectives").integer).text),
        rs_arena_format(&canvas->texts, "%s%s", *last ? "· last: " : "", last),
    };
    for (size_t remark = 0; remark < RS_COUNT(remarks); remark++)
        if (rs_canvas_measure(canvas, remarks[remark], style) <= rs_box_width(line))
            write_next(canvas, &line, remarks[remark], palette->faint_text);
}

static void draw_bar(rs_canvas *canvas, const rs_listing *ranking, size_t row, rs_box track)
{
    const rs_table *table = ranking->table;
    double most = value_of(ranking, ranking->order.items[0]);
    rs_canvas_box(canvas, track, canvas->palette->surface);
    if (value_of(ranking, row) == 0)
        return;
    rs_box bar = track;
    bar.right = bar.left + fmaxf((float)(value_of(ranking, row) / most) * rs_box_width(track), 1);
    if (table->columns.items[ranking->sorted].type == RS_COLUMN_TIME) {
        float waiting = (float)(rs_table_get(table, row, "waiting_s").number / most) * rs_box_width(track);
        rs_canvas_box(canvas, rs_box_cut_left(&bar, waiting), canvas->palette->states[RS_STATE_WAITING]);
    }
    rs_canvas_box(canvas, bar, canvas->palette->states[RS_STATE_MPI]);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    const rs_view *view = plot->shot->view;
    rs_listing *ranking = plot->state;
    for (size_t measure = 0; measure < RS_COUNT(measures); measure++)
        if (rs_chart_is(view, "measure", measures[measure].word))
            rs_listing_sort(ranking, table, measures[measure].sort);
    if (rs_chart_is(view, "measure", "bytes") && value_of(ranking, ranking->order.items[0]) == 0) {
        rs_plot_remark(plot, area, "The trace tells of no bytes that these collectives send.");
        return;
    }
    rs_legend legend = {0};
    extend_legend(ranking, view, &legend);
    rs_plot_key(plot, &area, NULL, &legend);
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)table->row_count),
                            rs_canvas_pixels(canvas, LINE_POINTS), rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, table->row_count, height);
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        size_t row = ranking->order.items[line];
        rs_box box = rs_box_cut_top(&area, height);
        add_figure(plot, table, row, box);
        box = rs_box_inset(box, rs_canvas_pixels(canvas, 3), roundf(height / 12));
        write_line(canvas, ranking, row, rs_box_cut_top(&box, rs_canvas_pixels(canvas, TEXT_POINTS)));
        draw_bar(canvas, ranking, row, box);
    }
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    if (input->kind != RS_INPUT_DOUBLE_CLICK || !figure || figure->item == (uint64_t)RS_NO_INTEGER)
        return false;
    view->selection = rs_pick_of_rank(plot->trace.source, (uint32_t)figure->item, view->window);
    return true;
}

static void release(void *state)
{
    rs_listing_release(state);
}

const rs_scene rs_chart_collectives = {
    .name = "collectives",
    .title = "Collective summary",
    .question = "Which collectives cost the most, and who comes last?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(rs_listing),
            .hint =
                "Click: highlight those collectives · Double click: select the rank that comes last · Wheel: scroll",
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .release = release,
            .input = take_input,
            .terms = terms_of,
            .legend = extend_legend,
        },
};
