#include "scenes/space/locator.h"

/* In points. */
enum { PANE = 84, PADDING = 7, HEADING = 15, LEAST_ROOM = 3 * PANE };

static const float BOX_SHARE = 0.56F;  /* of the pane, for the scene's box; the rest is for a camera outside it */
static const float SIGHT_SHARE = 0.5F; /* of the pane, for the length of the camera's wedge */

static bool camera_has_moved(const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    return goal->closeness > 0 || rs_view_camera_mode(view) != RS_CAMERA_ORBIT;
}

static bool shows_a_part(const rs_view *view)
{
    return view->window.from > view->bounds.from || view->window.to < view->bounds.to ||
           view->count_shown < view->rank_count;
}

rs_box rs_locator_box(const rs_space *space, const rs_shot *shot)
{
    rs_box area = space->scenery.area;
    float scale = shot->canvas->scale;
    int panes = camera_has_moved(shot->view) + shows_a_part(shot->view);
    if (!shot->frame->map || panes == 0 || fminf(area.right - area.left, area.bottom - area.top) < LEAST_ROOM * scale)
        return (rs_box){0};
    float width = roundf((float)(panes * (PANE + PADDING) + PADDING) * scale);
    float height = roundf((HEADING + PANE + 2 * PADDING) * scale);
    return (rs_box){area.right - width, area.top, area.right, area.top + height};
}

static void draw_camera(const rs_space *space, rs_canvas *canvas, rs_box pane)
{
    const rs_palette *palette = canvas->palette;
    const rs_orbit *orbit = &space->orbit;
    float radius = (pane.right - pane.left) / 2;
    vec2s middle = {{pane.left + radius, pane.top + radius}};
    float zoom = radius * BOX_SHARE / fmaxf(orbit->half.x, orbit->half.z);
    rs_box box = {roundf(middle.x - orbit->half.x * zoom), roundf(middle.y - orbit->half.z * zoom),
                  roundf(middle.x + orbit->half.x * zoom), roundf(middle.y + orbit->half.z * zoom)};
    rs_canvas_box(canvas, box, palette->states[RS_STATE_COMPUTING]);

    /* A camera beyond the pane stands at its edge. */
    vec2s eye = {{orbit->eye.position.x * zoom, orbit->eye.position.z * zoom}};
    float room = radius - 4 * canvas->scale;
    eye = glms_vec2_add(middle, glms_vec2_divs(eye, fmaxf(fmaxf(fabsf(eye.x), fabsf(eye.y)) / room, 1)));
    vec2s ahead = {{orbit->right.z, -orbit->right.x}};
    float opening = fmaxf(atanf(1 / orbit->eye.projection[0]), 0.15F);
    rs_vertex wedge[3] = {{{eye.x, eye.y}, rs_color_faded(palette->outline, 0.55F)}};
    for (int side = 0; side < 2; side++) {
        vec2s end =
            glms_vec2_muladds(glms_vec2_rotate(ahead, side ? opening : -opening), 2 * radius * SIGHT_SHARE, eye);
        wedge[1 + side] = (rs_vertex){{end.x, end.y}, rs_color_faded(palette->outline, 0)};
    }
    rs_canvas_triangle(canvas, wedge[0], wedge[1], wedge[2]);
    rs_canvas_line(canvas, wedge[0].at, wedge[0].at, 6 * canvas->scale, palette->outline);
}

/* At least a few pixels, and within the pane. */
static void span_of(float from, float size, double start, double length, float least, float *low, float *high)
{
    float extent = fmaxf(size * (float)length, least);
    *low = roundf(RS_CLAMP(from + size * (float)(start + length / 2) - extent / 2, from, from + size - extent));
    *high = roundf(*low + extent);
}

static void draw_part(const rs_view *view, rs_canvas *canvas, rs_box pane)
{
    double whole = (double)(view->bounds.to - view->bounds.from);
    float size = pane.right - pane.left;
    float least = 4 * canvas->scale;
    rs_box part;
    span_of(pane.left, size, (double)(view->window.from - view->bounds.from) / whole,
            (double)(view->window.to - view->window.from) / whole, least, &part.left, &part.right);
    span_of(pane.top, size, view->first_shown / view->rank_count, view->count_shown / view->rank_count, least,
            &part.top, &part.bottom);
    rs_canvas_box(canvas, pane, canvas->palette->rule);
    rs_canvas_box(canvas, part, canvas->palette->states[RS_STATE_COMPUTING]);
    rs_canvas_outline(canvas, part, rs_canvas_pixels(canvas, 1), canvas->palette->outline);
}

/* Returns the pane, and leaves its group open. */
static rs_box begin_pane(rs_canvas *canvas, rs_box map, float left, const char *heading)
{
    float top = roundf(map.top + (PADDING + HEADING) * canvas->scale);
    rs_box pane = {roundf(left), top, roundf(left + PANE * canvas->scale), roundf(top + PANE * canvas->scale)};
    rs_canvas_group(canvas, "map", RS_LAYER_SCREEN, map);
    rs_canvas_write(canvas, heading, (rs_point){pane.left, top - HEADING * canvas->scale * 0.65F}, 0, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
    rs_canvas_group(canvas, "map", RS_LAYER_SCREEN, pane);
    return pane;
}

void rs_locator_draw(const rs_space *space, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_box map = rs_locator_box(space, shot);
    if (map.left >= map.right)
        return;
    rs_canvas_group(canvas, "map", RS_LAYER_SCREEN, map);
    rs_canvas_box(canvas, map, rs_color_faded(canvas->palette->surface, 0.92F));
    rs_canvas_outline(canvas, map, rs_canvas_pixels(canvas, 1), canvas->palette->rule);
    float left = map.left + PADDING * canvas->scale;
    if (camera_has_moved(shot->view)) {
        draw_camera(space, canvas, begin_pane(canvas, map, left, "Camera"));
        left += (PANE + PADDING) * canvas->scale;
    }
    if (shows_a_part(shot->view))
        draw_part(shot->view, canvas, begin_pane(canvas, map, left, "Time and ranks"));
}
