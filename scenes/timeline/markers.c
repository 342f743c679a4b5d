/* The instants that the user named: a flag for each, on its rank or on a line through all ranks. */
#include <math.h>

#include "scenes/timeline/timeline.h"

/* In points. */
enum { COLUMN_WIDTH = 12, POLE_HEIGHT = 16, PENNANT_WIDTH = 9, PENNANT_HEIGHT = 9, NAME_HEIGHT = 16, NAME_PADDING = 4 };
enum { WIDEST_NAME = 160 };

static const float LINE_OPACITY = 0.6F;

/* The top of its pole. False if it is out of sight. */
static bool place(const rs_timeline *timeline, const rs_marker *marker, rs_point *top)
{
    const rs_layout *layout = &timeline->layout;
    double x = rs_layout_x(layout, marker->time);
    float pole = POLE_HEIGHT * layout->scale;
    rs_box bar = {.top = layout->plot.top, .bottom = layout->plot.top};
    if (x < layout->plot.left || x > layout->plot.right ||
        (marker->location != RS_NONE && !rs_timeline_bar(timeline, marker->location, &bar)))
        return false;
    *top =
        (rs_point){(float)floor(x), roundf(fmaxf((bar.top + bar.bottom) / 2 - pole, layout->plot.top + layout->gap))};
    return bar.bottom >= layout->plot.top && bar.top <= layout->plot.bottom;
}

static void draw_flag(rs_canvas *canvas, rs_point top, float bottom, float pole_opacity)
{
    rs_color color = canvas->palette->path;
    float thickness = rs_canvas_pixels(canvas, 1.5F);
    rs_canvas_box(canvas, (rs_box){top.x - 1, top.y - 1, top.x + thickness + 1, bottom},
                  rs_color_faded(canvas->palette->background, LINE_OPACITY * pole_opacity));
    rs_canvas_box(canvas, (rs_box){top.x, top.y, top.x + thickness, bottom}, rs_color_faded(color, pole_opacity));
    float height = PENNANT_HEIGHT * canvas->scale;
    rs_canvas_triangle(canvas, (rs_vertex){top, color},
                       (rs_vertex){{top.x + PENNANT_WIDTH * canvas->scale, top.y + height / 2}, color},
                       (rs_vertex){{top.x, top.y + height}, color});
}

/* Between its flag and `right`, if there is room. */
static void write_name(rs_canvas *canvas, const rs_marker *marker, rs_point top, float right)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float padding = NAME_PADDING * canvas->scale;
    float left = top.x + PENNANT_WIDTH * canvas->scale + 1;
    const char *name =
        marker->others ? rs_arena_format(&canvas->texts, "%s +%u", marker->name, marker->others) : marker->name;
    name = rs_canvas_fit(canvas, name, style, fminf(right - left - 3 * padding, WIDEST_NAME * canvas->scale));
    if (!*name)
        return;
    rs_box plate = {left, top.y, left + rs_canvas_measure(canvas, name, style) + 2 * padding,
                    top.y + rs_canvas_pixels(canvas, NAME_HEIGHT)};
    rs_canvas_box(canvas, plate, canvas->palette->background);
    rs_canvas_write(canvas, name, (rs_point){left + padding, (plate.top + plate.bottom) / 2}, 0, RS_TEXT_SMALL,
                    canvas->palette->path);
}

void rs_timeline_draw_markers(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    uint32_t columns = rs_layout_columns(layout) / (uint32_t)rs_canvas_pixels(canvas, COLUMN_WIDTH);
    rs_query query = {RS_QUERY_MARKERS, layout->window, .ranks = shot->trace->ranks, .columns = RS_MAX(columns, 1)};
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "markers", 0, &query);
    if (!answer)
        return;
    rs_canvas_group(canvas, "markers", RS_LAYER_SCREEN, layout->plot);
    float right = layout->plot.right;
    for (size_t index = answer->markers.count; index-- > 0;) {
        const rs_marker *marker = &answer->markers.items[index];
        rs_point top;
        if (!place(timeline, marker, &top))
            continue;
        if (marker->location == RS_NONE)
            draw_flag(canvas, top, layout->plot.bottom, LINE_OPACITY);
        else
            draw_flag(canvas, top, top.y + POLE_HEIGHT * canvas->scale, 1);
        write_name(canvas, marker, top, right);
        right = top.x;
    }
}
