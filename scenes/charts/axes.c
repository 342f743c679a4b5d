/* The axes of charts. */
#include <math.h>

#include "scenes/charts/chart.h"
#include "scenes/ticks.h"

enum { AXIS_POINTS = 19, LABEL_GAP_POINTS = 6, TICK_WIDTH_POINTS = 84, TICK_HEIGHT_POINTS = 30 };

/* Far enough outside any picture, and still exact as a float. */
static const double FARTHEST_PIXELS = 1e6;

float rs_plot_axis_height(const rs_plot *plot)
{
    return rs_canvas_pixels(plot->canvas, AXIS_POINTS);
}

void rs_plot_spare_axis(rs_plot *plot, rs_box *area)
{
    plot->axis_room = rs_plot_axis_height(plot);
    area->bottom -= plot->axis_room;
}

float rs_plot_x(rs_window window, rs_box box, rs_time time)
{
    double x = box.left + (double)(time - window.from) / (double)(window.to - window.from) * rs_box_width(box);
    return (float)RS_CLAMP(x, -FARTHEST_PIXELS, FARTHEST_PIXELS);
}

/* Centred below x, but within the box's sides. Returns its right end. It is left out if it would begin before `free`.
 */
static float write_below(rs_plot *plot, rs_box box, float x, const char *text, float free)
{
    rs_canvas *canvas = plot->canvas;
    float width = rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_SMALL));
    float left = fmaxf(fminf(x - width / 2, box.right - width), box.left);
    if (left < free)
        return free;
    rs_canvas_write(canvas, text, (rs_point){left, box.bottom + 0.62F * rs_plot_axis_height(plot)}, 0, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
    return left + width + rs_canvas_pixels(canvas, LABEL_GAP_POINTS);
}

void rs_plot_time_axis(rs_plot *plot, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    const rs_view *view = plot->shot->view;
    float thin = rs_canvas_pixels(canvas, 1);
    plot->timed = box;
    rs_canvas_group(canvas, "time axis", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    rs_time_ticks ticks =
        rs_time_ticks_of(view->window, fmax(rs_box_width(box) / canvas->scale / TICK_WIDTH_POINTS, 1));
    float free = box.left;
    for (rs_time time = ticks.first; time <= view->window.to; time += ticks.step) {
        float x = floorf(fminf(rs_plot_x(view->window, box, time), box.right - thin));
        rs_canvas_box(canvas, (rs_box){x, box.bottom, x + thin, box.bottom + 3 * thin}, canvas->palette->faint_text);
        free = write_below(plot, box, x, rs_time_ticks_label(&ticks, time).text, free);
    }
    float x = floorf(rs_plot_x(view->window, box, view->playback.playhead));
    if (plot->shot->frame->playhead && x > box.left && x <= box.right)
        rs_canvas_box(canvas, (rs_box){x - thin, box.top, x, box.bottom}, canvas->palette->outline);
}

/* Bytes are round in powers of two, and whole things are never split. */
static double step_of(rs_column_type type, double most, float ticks)
{
    double least = most / fmax(floorf(ticks), 1);
    if (type == RS_COLUMN_BYTES || type == RS_COLUMN_SIZE || type == RS_COLUMN_BANDWIDTH)
        return exp2(ceil(log2(fmax(least, 1))));
    return rs_round_step(rs_column_is_whole(type) ? fmax(least, 1) : least);
}

static double usable(double most)
{
    return most > 0 && isfinite(most) ? most : 1;
}

/* A rounding error must not add a step. */
static int steps_to(double most, double step)
{
    return (int)ceil(most / step * (1 - 1e-6));
}

static rs_rank_label tick_label(rs_column_type type, double value)
{
    rs_rank_label label = {"0"};
    if (type == RS_COLUMN_SHARE)
        snprintf(label.text, sizeof label.text, "%g%%", 100 * value);
    else if (value != 0)
        label = rs_label_number(type, value);
    return label;
}

float rs_plot_axis_width(const rs_plot *plot, rs_column_type type, double most)
{
    enum { MOST_TICKS = 12 };
    rs_font_style style = rs_canvas_type(plot->canvas, RS_TEXT_SMALL);
    float widest = 0;
    for (int ticks = 1; ticks <= MOST_TICKS; ticks++) {
        double step = step_of(type, usable(most), (float)ticks);
        int steps = steps_to(usable(most), step);
        for (int tick = steps - 1; tick <= steps; tick++)
            widest = fmaxf(widest, rs_canvas_measure(plot->canvas, tick_label(type, tick * step).text, style));
    }
    return ceilf(widest) + rs_canvas_pixels(plot->canvas, LABEL_GAP_POINTS);
}

double rs_plot_axis_below(rs_plot *plot, rs_box box, rs_column_type type, double most)
{
    rs_canvas *canvas = plot->canvas;
    float thin = rs_canvas_pixels(canvas, 1);
    double step = step_of(type, usable(most), rs_box_width(box) / canvas->scale / TICK_WIDTH_POINTS + 1);
    int steps = steps_to(usable(most), step);
    float free = box.left;
    for (int tick = 0; tick <= steps; tick++) {
        float x = floorf(box.left + (rs_box_width(box) - thin) * (float)tick / (float)steps);
        rs_canvas_box(canvas, (rs_box){x, box.top, x + thin, box.bottom}, canvas->palette->rule);
        free = write_below(plot, box, x, tick_label(type, tick * step).text, free);
    }
    return steps * step;
}

double rs_plot_axis_beside(rs_plot *plot, rs_box box, rs_column_type type, double most)
{
    rs_canvas *canvas = plot->canvas;
    float thin = rs_canvas_pixels(canvas, 1);
    float right = box.left - rs_canvas_pixels(canvas, LABEL_GAP_POINTS);
    float half_line = rs_canvas_type(canvas, RS_TEXT_SMALL).size / 2;
    double step = step_of(type, usable(most), fminf(rs_box_height(box) / canvas->scale / TICK_HEIGHT_POINTS, 8));
    int steps = steps_to(usable(most), step);
    for (int tick = 0; tick <= steps; tick++) {
        float y = ceilf(box.bottom - (rs_box_height(box) - thin) * (float)tick / (float)steps);
        rs_canvas_box(canvas, (rs_box){box.left, y - thin, box.right, y}, canvas->palette->rule);
        rs_canvas_write(canvas, tick_label(type, tick * step).text, (rs_point){right, fmaxf(y, box.top + half_line)}, 1,
                        RS_TEXT_SMALL, canvas->palette->faint_text);
    }
    return steps * step;
}
