/* The timeline's tools: the box to zoom to, and the ruler. */
#include <math.h>

#include "base/text.h"
#include "scenes/boxes.h"
#include "scenes/timeline/timeline.h"

/* In points. */
static const float SNAP_REACH = 6;
static const float SHORTEST_SIDE = 10; /* of a box; along a shorter one, what is visible stays */
static const float RULER_DEPTH = 14;   /* below the plot's top */
static const float BARB_LENGTH = 5;
static const float TAG_MARGIN = 16;

static const float TINT_OPACITY = 0.13F;

void rs_timeline_add_edge(rs_timeline *timeline, rs_time time, rs_box rows)
{
    RS_ARRAY_PUSH(timeline->edges, (rs_edge){time, rows.top, rows.bottom});
}

/* The time of the nearest edge within reach, or else the time that is there. */
static rs_time snap(const rs_timeline *timeline, float x, float y)
{
    const rs_layout *layout = &timeline->layout;
    rs_time time = rs_layout_time(layout, x);
    if (rs_layout_x(layout, time + 1) - x < x - rs_layout_x(layout, time) && time < layout->window.to)
        time++;
    double least = SNAP_REACH * layout->scale;
    for (size_t index = 0; index < timeline->edges.count; index++) {
        const rs_edge *edge = &timeline->edges.items[index];
        double distance = hypot(rs_layout_x(layout, edge->time) - x, y - RS_CLAMP(y, edge->top, edge->bottom));
        if (distance < least) {
            least = distance;
            time = edge->time;
        }
    }
    return time;
}

void rs_timeline_measure(const rs_timeline *timeline, rs_view *view, const rs_input *drag)
{
    const rs_layout *layout = &timeline->layout;
    rs_window laid = timeline->laid;
    double from_start = fabs(rs_layout_x(layout, laid.from) - drag->pressed_x);
    double from_end = fabs(rs_layout_x(layout, laid.to) - drag->pressed_x);
    rs_time anchor = snap(timeline, drag->pressed_x, drag->pressed_y);
    if (laid.from < laid.to && fmin(from_start, from_end) < SNAP_REACH * layout->scale)
        anchor = from_start < from_end ? laid.to : laid.from;
    rs_time end = snap(timeline, drag->x, drag->y);
    view->measured = (rs_window){RS_MIN(anchor, end), RS_MAX(anchor, end)};
}

static rs_box box_of(const rs_layout *layout, const rs_input *drag)
{
    rs_box plot = layout->plot;
    rs_box box = {RS_CLAMP(fminf(drag->x, drag->pressed_x), plot.left, plot.right),
                  RS_CLAMP(fminf(drag->y, drag->pressed_y), plot.top, plot.bottom),
                  RS_CLAMP(fmaxf(drag->x, drag->pressed_x), plot.left, plot.right),
                  RS_CLAMP(fmaxf(drag->y, drag->pressed_y), plot.top, plot.bottom)};
    bool flat = rs_box_height(box) < SHORTEST_SIDE * layout->scale;
    if (flat)
        return (rs_box){box.left, plot.top, box.right, plot.bottom};
    return rs_box_width(box) < SHORTEST_SIDE * layout->scale / 2 ? (rs_box){plot.left, box.top, plot.right, box.bottom}
                                                                 : box;
}

static rs_window window_in(const rs_layout *layout, rs_box box)
{
    return (rs_window){rs_layout_time(layout, box.left), rs_layout_time(layout, box.right)};
}

static rs_positions positions_in(const rs_layout *layout, rs_box box)
{
    uint32_t first = rs_layout_position(layout, box.top);
    return (rs_positions){first, rs_layout_position(layout, box.bottom) - first + 1};
}

void rs_timeline_zoom_to_box(const rs_layout *layout, rs_view *view, const rs_input *drag)
{
    rs_box box = box_of(layout, drag);
    if (rs_box_width(box) < 1)
        return;
    if (rs_box_width(box) < rs_box_width(layout->plot))
        rs_view_show_window(view, window_in(layout, box));
    rs_view_show_positions(view, positions_in(layout, box));
}

static void draw_box(const rs_layout *layout, rs_canvas *canvas, const rs_input *drag)
{
    rs_box box = box_of(layout, drag);
    box = (rs_box){roundf(box.left), roundf(box.top), roundf(box.right), roundf(box.bottom)};
    float line = rs_canvas_pixels(canvas, 1);
    rs_canvas_group(canvas, "zoom box", RS_LAYER_SCREEN, layout->plot);
    rs_canvas_box(canvas, box, rs_color_faded(canvas->palette->outline, TINT_OPACITY));
    rs_canvas_outline(canvas, rs_box_inset(box, -line, -line), 3 * line, rs_timeline_rim_color(canvas));
    rs_canvas_outline(canvas, box, line, canvas->palette->outline);
    rs_window window = window_in(layout, box);
    uint32_t ranks = positions_in(layout, box).count;
    const char *text = rs_arena_format(&canvas->texts, "%s · %s rank%s", rs_label_time(window.to - window.from).text,
                                       rs_label_count(ranks).text, rs_plural(ranks));
    rs_canvas_tag(canvas, text, (rs_point){rs_box_middle(box).x, box.top - RULER_DEPTH * canvas->scale},
                  canvas->palette->surface);
}

/* Its two ends, and an arrow between them. */
static void stroke_ruler(rs_canvas *canvas, rs_box band, float y, float rim, rs_color color)
{
    float width = rs_canvas_pixels(canvas, 1);
    float barb = BARB_LENGTH * canvas->scale;
    rs_canvas_line(canvas, (rs_point){band.left, y}, (rs_point){band.right, y}, width + 2 * rim, color);
    for (int side = -1; side <= 1; side += 2) {
        rs_point tip = {side < 0 ? band.left : band.right, y};
        rs_canvas_line(canvas, (rs_point){tip.x, band.top}, (rs_point){tip.x, band.bottom}, width + 2 * rim, color);
        for (int up = -1; up <= 1 && rs_box_width(band) > 3 * barb; up += 2)
            rs_canvas_line(canvas, tip, (rs_point){tip.x - (float)side * barb, y + (float)up * barb / 2},
                           width + 2 * rim, color);
    }
}

/* Between the ends if there is room, and otherwise beside them. */
static float tag_x(rs_box plot, rs_box band, float room)
{
    float left = fmaxf(band.left, plot.left);
    float right = fminf(band.right, plot.right);
    if (right - left >= room)
        return (left + right) / 2;
    return right + room <= plot.right ? right + room / 2 : left - room / 2;
}

static void draw_measurement(const rs_layout *layout, rs_canvas *canvas, rs_window measured)
{
    if (measured.from >= measured.to || measured.to < layout->window.from || measured.from > layout->window.to)
        return;
    rs_box plot = layout->plot;
    rs_box reach = rs_box_inset(plot, -2 * BARB_LENGTH * canvas->scale, 0);
    float middle = fmodf(rs_canvas_pixels(canvas, 1) / 2, 1);
    rs_box band = {(float)floor(fmax(rs_layout_x(layout, measured.from), reach.left)) + middle, plot.top + layout->gap,
                   (float)floor(fmin(rs_layout_x(layout, measured.to), reach.right)) + middle, plot.bottom};
    float y = rs_layout_body(layout).top + layout->gap + rs_canvas_pixels(canvas, RULER_DEPTH) + middle;
    rs_canvas_group(canvas, "measurement", RS_LAYER_SCREEN, plot);
    rs_canvas_box(canvas, band, rs_color_faded(canvas->palette->outline, TINT_OPACITY));
    stroke_ruler(canvas, band, y, rs_canvas_pixels(canvas, 1), rs_timeline_rim_color(canvas));
    stroke_ruler(canvas, band, y, 0, canvas->palette->outline);

    rs_time length = measured.to - measured.from;
    rs_label text = rs_label_instant(length, length, 1);
    float room =
        rs_canvas_measure(canvas, text.text, rs_canvas_type(canvas, RS_TEXT_STRONG)) + 2 * TAG_MARGIN * canvas->scale;
    rs_canvas_tag(canvas, text.text, (rs_point){tag_x(plot, band, room), y}, canvas->palette->outline);
}

void rs_timeline_draw_tools(rs_timeline *timeline, const rs_shot *shot)
{
    timeline->tool = shot->view->tool;
    if (!shot->drag)
        timeline->laid = shot->view->measured;
    draw_measurement(&timeline->layout, shot->canvas, shot->view->measured);
    if (shot->drag && rs_timeline_tool_of(timeline, shot->drag) == RS_TOOL_BOX)
        draw_box(&timeline->layout, shot->canvas, shot->drag);
}
