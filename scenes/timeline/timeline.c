#include "scenes/timeline/timeline.h"

#include <math.h>

#include "scenes/boxes.h"
#include "scenes/describe.h"
#include "scenes/halo.h"
#include "scenes/timeline/gutter.h"

static const float SMALLEST_MARK_POINTS = 5;

/* The bar in which a picked rank or call is shown. */
static bool bar_of(const rs_timeline *timeline, const rs_pick *pick, rs_box *bar)
{
    const rs_layout *layout = &timeline->layout;
    uint32_t position = rs_rank_set_position(timeline->trace.ranks, pick->rank);
    if (!rs_layout_shows(layout, position))
        return false;
    const rs_lane *lane = pick->kind != RS_PICK_RANK ? rs_layout_lane_of(layout, pick->location, pick->depth) : NULL;
    *bar = lane ? rs_layout_lane(layout, lane) : rs_layout_row(layout, position);
    return true;
}

/* Grows a box that is too small to be seen. */
static rs_box visible_box(rs_box box, float smallest)
{
    float wider = fmaxf(smallest - (box.right - box.left), 0) / 2;
    float higher = fmaxf(smallest - (box.bottom - box.top), 0) / 2;
    return (rs_box){floorf(box.left - wider), floorf(box.top - higher), ceilf(box.right + wider),
                    ceilf(box.bottom + higher)};
}

static void mark(const rs_timeline *timeline, const rs_shot *shot, const rs_pick *pick, rs_pick_role role)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    bool selected = role == RS_PICK_SELECTED;
    float width = rs_canvas_pixels(canvas, selected ? 2 : 1);
    rs_color color = rs_color_faded(canvas->palette->outline, selected ? 1 : 0.75F);
    rs_box clip = {layout->plot.left, layout->plot.top - width, layout->plot.right, layout->plot.bottom + width};
    rs_canvas_group(canvas, selected ? "selection" : "hover", RS_LAYER_SCREEN, clip);
    rs_arrow arrow;
    if (pick->kind == RS_PICK_MESSAGE) {
        if (rs_timeline_arrow(timeline, &pick->message, &arrow))
            rs_canvas_line(canvas, arrow.from, arrow.to, width + canvas->scale, canvas->palette->outline);
        return;
    }
    if (pick->kind == RS_PICK_BUNDLE) {
        rs_timeline_mark_bundle(layout, canvas, &pick->bundle, width, color);
        return;
    }
    rs_window extent;
    rs_box box;
    bool whole =
        pick->kind == RS_PICK_COLLECTIVE && rs_timeline_mark_collective(timeline, canvas, &pick->collective, &box);
    if (!rs_pick_extent(shot->trace, pick, role, &extent) || !(whole || bar_of(timeline, pick, &box)) ||
        extent.to < layout->window.from || extent.from > layout->window.to)
        return;
    box.left = (float)fmax(rs_layout_x(layout, extent.from), clip.left - width);
    box.right = (float)fmin(rs_layout_x(layout, extent.to), clip.right + width);
    rs_canvas_outline(canvas, visible_box(box, SMALLEST_MARK_POINTS * canvas->scale + width), width, color);
}

static bool find_pixel(const void *scene, uint32_t position, rs_time time, rs_point *pixel)
{
    const rs_layout *layout = scene;
    if (!rs_layout_shows(layout, position) || time < layout->window.from || time > layout->window.to)
        return false;
    rs_box row = rs_layout_row(layout, position);
    *pixel = (rs_point){(float)rs_layout_x(layout, time), (row.top + row.bottom) / 2};
    return true;
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_timeline *timeline = state;
    timeline->trace = *shot->trace;
    rs_layout_make(&timeline->layout, shot, area);
    timeline->edges.count = 0;
    rs_timeline_draw_states(timeline, shot);
    rs_timeline_draw_hangs(timeline, shot);
    rs_gutter_draw(timeline, shot);
    rs_timeline_draw_collectives(timeline, shot);
    rs_timeline_draw_arrows(timeline, shot);
    rs_timeline_draw_path(timeline, shot);
    rs_timeline_draw_blame(timeline, shot);
    mark(timeline, shot, &shot->frame->hover, RS_PICK_HOVERED);
    mark(timeline, shot, &shot->view->selection, RS_PICK_SELECTED);
    rs_timeline_draw_markers(timeline, shot);
    rs_halos_draw(shot, &(rs_halo_ground){&timeline->layout, find_pixel, timeline->layout.plot});
    rs_timeline_draw_abnormal(timeline, shot);
    rs_timeline_draw_axes(&timeline->layout, shot);
    rs_timeline_draw_chain(timeline, shot);
    rs_timeline_draw_tools(timeline, shot);
}

static void release(void *state)
{
    rs_timeline *timeline = state;
    rs_layout_release(&timeline->layout);
    RS_ARRAY_RELEASE(timeline->arrows);
    RS_ARRAY_RELEASE(timeline->strands);
    RS_ARRAY_RELEASE(timeline->rods);
    RS_ARRAY_RELEASE(timeline->edges);
    RS_ARRAY_RELEASE(timeline->hangs);
    RS_ARRAY_RELEASE(timeline->bars);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_legend_add_states(legend, view);
    const rs_dyes *dyes = &((const rs_timeline *)state)->layout.dyes;
    for (const rs_dye *dye = dyes->items; dye < dyes->items + dyes->count; dye++)
        rs_legend_add(legend, RS_LEGEND_SWATCH, rs_dye_names(dye->term),
                      "A colour that you chose; waiting keeps its own", rs_paint_color(dye->paint, view->theme),
                      rs_paint_color(dye->paint, view->theme));
    rs_legend_add(
        legend, RS_LEGEND_SWATCH, "Waiting caused",
        "The bars at the right: how long a rank keeps the others waiting, summed over them. `reduce causes` can differ",
        palette->caused[0], palette->caused[1]);
    if (rs_box_width(((const rs_timeline *)state)->layout.aftermath) > 0 && !view->discreet)
        rs_legend_add(legend, RS_LEGEND_SWATCH, "Holds up the end",
                      "At the end of an unfinished run: a rank on a deadlock's cycle, or one that waits for nobody",
                      palette->caused[1], palette->caused[1]);
    rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                          "An arrow from the send to the end of its receive; many form bundles, wider for more bytes",
                          palette->message);
    if (((const rs_timeline *)state)->rods.count > 0 || rs_view_hides(view, RS_OVERLAY_COLLECTIVES))
        rs_legend_add_overlay(legend, view, RS_OVERLAY_COLLECTIVES, RS_LEGEND_KNOT,
                              "A line through its members, at the moment when the last of them enters",
                              palette->message);
    if (rs_view_shows_path(view))
        rs_legend_add(legend, RS_LEGEND_LINE, "Critical path", "The work that decides how long the visible time takes",
                      palette->path, palette->path);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_timeline),
    .build = build,
    .release = release,
    .pick = rs_timeline_pick,
    .hint = rs_timeline_hint,
    .input = rs_timeline_input,
    .frame = rs_timeline_frame,
    .legend = extend_legend,
    .corner = rs_gutter_corner,
};

const rs_scene rs_scene_timeline = {
    .name = "timeline",
    .title = "Timeline",
    .question = "What exactly happened here?",
    .methods = &methods,
};
