/* What lies over every spatial scene. */
#include "scenes/halo.h"
#include "scenes/hangs.h"
#include "scenes/space/blocked.h"
#include "scenes/space/locator.h"
#include "scenes/space/routes.h"
#include "scenes/ticks.h"

/* In points. */
enum { SELECTION_STEM = 22, CALL_OUT_STEM = 52, TAG_RADIUS = 10 };

static const float STEM_RADII = 3.5F; /* the height of an abnormal visit's pin, in radii of its head */

static void draw_dot(rs_canvas *canvas, rs_point pixel)
{
    rs_canvas_line(canvas, pixel, pixel, 9 * canvas->scale, canvas->palette->background);
    rs_canvas_line(canvas, pixel, pixel, 6 * canvas->scale, canvas->palette->outline);
}

/* It passes behind the labels that were set before its own, which is the last. */
static void draw_stem(const rs_space *space, rs_canvas *canvas, rs_point foot, float end)
{
    const rs_box *others = space->labels.taken;
    float bottom = fmaxf(foot.y, end);
    for (float from = fminf(foot.y, end); from < bottom;) {
        rs_box next = {.top = bottom, .bottom = bottom};
        for (const rs_box *box = others; box + 1 < others + space->labels.count; box++)
            if (box->left < foot.x && box->right > foot.x && box->bottom > from && box->top < next.top &&
                !rs_box_holds(*box, foot.x, foot.y))
                next = *box;
        if (next.top > from)
            rs_canvas_line(canvas, (rs_point){foot.x, from, foot.z}, (rs_point){foot.x, next.top, foot.z},
                           1.2F * canvas->scale, canvas->palette->outline);
        from = next.bottom;
    }
}

void rs_space_flag(rs_space *space, rs_canvas *canvas, rs_point at, float stem, const char *text, rs_color plate)
{
    rs_point foot;
    if (!rs_space_sees(space, at, &foot))
        return;
    rs_box area = space->scenery.area;
    float radius = rs_canvas_pixels(canvas, TAG_RADIUS);
    float half = rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_STRONG)) / 2 + radius;
    if (stem > 0)
        draw_dot(canvas, foot);
    /* Where its place is taken, it tries a longer stem, and last hangs below. */
    const float stems[] = {stem, stem + 2.4F * TAG_RADIUS, stem + 4.8F * TAG_RADIUS, -2.4F * TAG_RADIUS};
    for (size_t index = 0; index < (stem > 0 ? RS_COUNT(stems) : 1); index++) {
        float y = RS_CLAMP(foot.y - stems[index] * canvas->scale, area.top + radius + 1, area.bottom - radius - 1);
        rs_point top = {RS_CLAMP(foot.x, area.left + half, area.right - half), roundf(y), foot.z};
        if (!rs_labels_claim(&space->labels, (rs_box){top.x - half, top.y - radius, top.x + half, top.y + radius}))
            continue;
        if (stem > 0)
            draw_stem(space, canvas, foot, top.y);
        rs_canvas_tag(canvas, text, top, plate);
        return;
    }
}

void rs_space_call_out(rs_space *space, const rs_shot *shot, rs_time time)
{
    rs_canvas *canvas = shot->canvas;
    const rs_blame *blame = &shot->blame;
    rs_point at;
    if (!blame->stands_out || rs_hangs_begin_by(shot->trace, space->scenery.shown.to) ||
        !rs_space_locate(space, blame->culprit, time, &at))
        return;
    rs_canvas_group(canvas, "call-out", RS_LAYER_SCREEN, space->scenery.area);
    const char *text = rs_arena_format(&canvas->texts, "Rank %u causes %s of the waiting", blame->culprit,
                                       rs_label_share(blame->share).text);
    rs_space_flag(space, canvas, at, CALL_OUT_STEM + space->scenery.headroom, text, canvas->palette->caused[1]);
}

/* Lengthens or shortens the stem until the head is clear of the labels and of worse pins. */
static bool raise_pin(rs_space *space, rs_pin *pin, rs_point foot)
{
    static const float stems[] = {1, 1.7F, 0.4F, 2.4F, 3.1F};
    for (size_t index = 0; index < RS_COUNT(stems); index++) {
        pin->at = (rs_point){foot.x, foot.y - stems[index] * STEM_RADII * pin->radius, foot.z};
        if (rs_labels_claim(&space->labels, (rs_box){pin->at.x - pin->radius, pin->at.y - pin->radius,
                                                     pin->at.x + pin->radius, pin->at.y + pin->radius}))
            return true;
    }
    return false;
}

static void draw_abnormal(rs_space *space, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_window shown = space->scenery.shown;
    rs_pins_ask(&space->pins, shot->trace, shot->view, canvas->scale);
    rs_canvas_group(canvas, "abnormal stems", RS_LAYER_SCREEN, space->scenery.area);
    for (rs_pin *pin = space->pins.items; pin < space->pins.items + space->pins.count; pin++) {
        rs_point at;
        rs_point foot;
        pin->placed = pin->pick.window.to >= shown.from && pin->pick.window.from <= shown.to &&
                      rs_space_locate(space, pin->pick.rank, RS_CLAMP(pin->pick.time, shown.from, shown.to), &at) &&
                      rs_space_sees(space, at, &foot) && raise_pin(space, pin, foot);
        if (!pin->placed)
            continue;
        pin->veiled = rs_space_hides(space, at);
        rs_color color = rs_pin_color(pin, canvas->palette->abnormal);
        rs_canvas_line(canvas, foot, pin->at, canvas->scale, rs_color_faded(color, 0.8F));
        rs_canvas_line(canvas, foot, foot, 3 * canvas->scale, color);
    }
    rs_labels *labels = &space->labels;
    rs_box tag = rs_pins_draw(&space->pins, canvas, space->scenery.area, labels->taken, labels->count);
    if (tag.right > tag.left)
        rs_labels_claim(labels, tag);
}

static void draw_pick(rs_space *space, rs_canvas *canvas, const rs_pick *pick, rs_pick_role role)
{
    rs_point at;
    rs_point pixel;
    if (pick->kind == RS_PICK_NOTHING || pick->kind == RS_PICK_ODDITY ||
        !rs_space_locate(space, pick->rank, pick->time, &at) || !rs_space_sees(space, at, &pixel))
        return;
    rs_canvas_group(canvas, role == RS_PICK_SELECTED ? "selection" : "hover", RS_LAYER_SCREEN, space->scenery.area);
    if (role == RS_PICK_SELECTED)
        rs_space_flag(space, canvas, at, SELECTION_STEM, rs_arena_format(&canvas->texts, "Rank %u", pick->rank),
                      canvas->palette->outline);
    else
        draw_dot(canvas, pixel);
}

static bool find_pixel(const void *scene, uint32_t position, rs_time time, rs_point *pixel)
{
    const rs_space *space = scene;
    rs_point at;
    return space->scenery.places->locate(space, position, time, &at) && rs_space_sees(space, at, pixel);
}

void rs_space_finish(rs_space *space, const rs_shot *shot)
{
    rs_halos_draw(shot, &(rs_halo_ground){space, find_pixel, space->scenery.area, space->scenery.timeless});
    rs_route_draw_path(space, shot);
    rs_route_draw_chain(space, shot);
    rs_blocked_draw(space, shot);
    if (!space->scenery.unpinned)
        draw_abnormal(space, shot);
    draw_pick(space, shot->canvas, &shot->frame->hover, RS_PICK_HOVERED);
    draw_pick(space, shot->canvas, &shot->view->selection, RS_PICK_SELECTED);
    rs_locator_draw(space, shot);
}

void rs_space_extend_legend(const rs_view *view, rs_legend *legend)
{
    rs_color path = rs_palette_of(view->theme)->path;
    if (rs_view_shows_path(view))
        rs_legend_add(legend, RS_LEGEND_LINE, "Critical path", "The chain of work that decides how long the run takes",
                      path, path);
    rs_color chain = rs_palette_of(view->theme)->chain;
    if (view->selection.kind == RS_PICK_CALL)
        rs_legend_add(legend, RS_LEGEND_LINE, "From a wait to its cause",
                      "Select a wait to see whom it waited for, and why that rank was late", chain, chain);
}
