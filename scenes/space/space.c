#include "scenes/space/space.h"

#include "scenes/space/blocked.h"
#include "scenes/space/locator.h"
#include "scenes/space/routes.h"

/* In points: around the box of the data, for its labels. */
enum { LEFT_ROOM = 34, RIGHT_ROOM = 30, TOP_ROOM = 8, BOTTOM_ROOM = 30 };

static const float CLOSENESS_A_DOUBLING = 0.7F;

bool rs_space_locate(const rs_space *space, uint32_t rank, rs_time time, rs_point *at)
{
    uint32_t position = rs_rank_set_position(space->ranks, rank);
    return position != RS_NONE && space->scenery.places->locate(space, position, time, at);
}

bool rs_space_sees(const rs_space *space, rs_point at, rs_point *pixel)
{
    *pixel = rs_orbit_project(&space->orbit, at);
    return pixel->z > 0 && rs_box_holds(space->scenery.area, pixel->x, pixel->y);
}

static rs_time visible_playhead(const rs_view *view)
{
    return RS_CLAMP(view->playback.playhead, view->window.from, view->window.to);
}

static rs_point playhead_place(const rs_space *space, const rs_view *view)
{
    if (space->scenery.places->playhead)
        return space->scenery.places->playhead(space, view);
    rs_positions shown = rs_view_positions(view);
    rs_point at = {0};
    space->scenery.places->locate(space, shown.first + shown.count / 2, visible_playhead(view), &at);
    return (rs_point){at.x, 0, at.z};
}

static rs_point followed_place(const rs_space *space, const rs_shot *shot)
{
    const rs_camera *camera = &shot->view->camera;
    if (camera->following <= 0 && camera->riding <= 0)
        return (rs_point){0};
    rs_point playhead = playhead_place(space, shot->view);
    rs_point on_path = playhead;
    if (camera->riding > 0)
        rs_route_place(space, shot, visible_playhead(shot->view), &on_path);
    return rs_point_of(glms_vec3_muladds(rs_vector_of(on_path), camera->riding,
                                         glms_vec3_scale(rs_vector_of(playhead), camera->following)));
}

void rs_space_begin(rs_space *space, const rs_shot *shot, const rs_scenery *scenery)
{
    rs_canvas *canvas = shot->canvas;
    rs_box area = scenery->area;
    space->scenery = *scenery;
    space->ranks = shot->trace->ranks;
    space->positions = rs_view_positions(shot->view);
    space->playhead = visible_playhead(shot->view);
    space->pins.count = space->blocked_count = 0;
    rs_framing framing = {
        .half = scenery->half,
        .frame = {area.left + LEFT_ROOM * canvas->scale, area.top + TOP_ROOM * canvas->scale,
                  area.right - RIGHT_ROOM * canvas->scale, area.bottom - BOTTOM_ROOM * canvas->scale},
        .field_of_view = scenery->field_of_view,
        .floats = scenery->floats,
    };
    const rs_visitor *visitor = shot->frame->visitor;
    space->orbit = visitor ? rs_orbit_of_visitor(visitor, &framing, &canvas->graph)
                           : rs_orbit_of(shot->view, &framing, followed_place(space, shot), &canvas->graph);
    space->visited = visitor;
    space->crown = visitor ? visitor->crown : rs_point_of(space->orbit.up);
    canvas->graph.eye = space->orbit.eye;
    rs_labels_begin(&space->labels, (rs_box){0, area.top, space->orbit.width, area.bottom});
    rs_labels_claim(&space->labels, rs_locator_box(space, shot));
}

static rs_pick pick_at(const rs_space *space, float x, float y, rs_point *at)
{
    *at = (rs_point){0};
    if (!space->scenery.places || !rs_box_holds(space->scenery.area, x, y))
        return (rs_pick){0};
    return space->scenery.places->pick(space, x, y, at);
}

rs_pick rs_space_pick(const void *state, float x, float y)
{
    const rs_space *space = state;
    const rs_pick *blocked = rs_blocked_pick(space, x, y);
    if (blocked)
        return *blocked;
    const rs_pin *pin = rs_pins_at(&space->pins, x, y);
    return pin ? pin->pick : pick_at(space, x, y, &(rs_point){0});
}

/* A mark on the screen is a disc at the depth of what it marks. */
static bool meets_mark(const rs_space *space, rs_ray ray, rs_point mark, float radius, rs_point *at)
{
    static const float REACH_RADII = 1.5F; /* a hand is less steady than a mouse */
    if (!rs_orbit_cross(&space->orbit, ray, mark.z, at))
        return false;
    rs_point pixel = rs_orbit_project(&space->orbit, *at);
    return hypotf(pixel.x - mark.x, pixel.y - mark.y) <= REACH_RADII * radius;
}

/* Scenes pick by pixel, so the hand stands in for the eye, with the ray through the middle of its picture. */
rs_pick rs_space_meet(rs_space *space, rs_ray ray, rs_point *at)
{
    for (const rs_blocked_mark *mark = space->blocked; mark < space->blocked + space->blocked_count; mark++)
        if (meets_mark(space, ray, mark->pixel, mark->radius, at))
            return mark->pick;
    for (const rs_pin *pin = space->pins.items; pin < space->pins.items + space->pins.count; pin++)
        if (pin->placed && meets_mark(space, ray, pin->at, pin->radius, at))
            return pin->pick;
    rs_orbit seen = space->orbit;
    rs_eye hand = seen.eye;
    hand.position = ray.from;
    mat4s view =
        glms_look(rs_vector_of(ray.from), rs_vector_of(ray.way), fabsf(ray.way.y) < 0.9F ? GLMS_YUP : GLMS_ZUP);
    memcpy(hand.view, view.raw, sizeof hand.view);
    hand.projection[8] = hand.projection[9] = 0;
    rs_orbit_move(&space->orbit, hand);
    rs_pick pick = space->scenery.places->pick(space, seen.width / 2, seen.height / 2, at);
    space->orbit = seen;
    return pick;
}

const char *rs_space_hint(const void *state, float x, float y)
{
    return "Drag: turn · Shift+drag: slide · Wheel: closer · Shift+wheel: zoom time · WASD: fly · Click: select";
}

static void turn_wheel(const rs_space *space, rs_view *view, const rs_input *input)
{
    static const float SECONDS_OF_FLIGHT_A_NOTCH = 0.15F;
    double factor = pow(RS_NOTCH_FACTOR, input->notches);
    rs_point at;
    rs_pick pick = pick_at(space, input->x, input->y, &at);
    if (input->alternate) {
        rs_time pivot = pick.kind == RS_PICK_NOTHING ? visible_playhead(view) : pick.time;
        double share = (double)(pivot - view->window.from) / (double)(view->window.to - view->window.from);
        rs_view_zoom_time(view, factor, RS_CLAMP(share, 0, 1));
    } else if (rs_view_camera_mode(view) == RS_CAMERA_FLY) {
        rs_orbit_fly(&space->orbit, view, (rs_point){.z = input->notches * SECONDS_OF_FLIGHT_A_NOTCH});
    } else {
        rs_orbit_approach(&space->orbit, view, at, (float)log2(factor) * CLOSENESS_A_DOUBLING);
    }
}

bool rs_space_input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_space *space = state;
    if (!space->scenery.places)
        return true;
    if (input->kind == RS_INPUT_WHEEL)
        turn_wheel(space, view, input);
    else if (input->kind == RS_INPUT_DRAG)
        rs_orbit_drag(&space->orbit, view, input->moved_x, input->moved_y, input->alternate);
    else if (input->kind == RS_INPUT_FLY)
        rs_orbit_fly(&space->orbit, view, input->flown);
    else
        return false;
    return true;
}

void rs_space_frame(const void *state, rs_view *view, rs_window window)
{
    const rs_space *space = state;
    const rs_pick *selection = &view->selection;
    rs_point at;
    if (!space->scenery.places)
        return;
    if (selection->kind != RS_PICK_ODDITY && rs_space_locate(space, selection->rank, selection->time, &at)) {
        rs_orbit_visit(&space->orbit, view, at);
        return;
    }
    rs_view_frame(view, window, rs_rank_set_position(space->ranks, selection->rank));
    rs_view_seek(view, selection->time);
    rs_view_look_from(view, RS_VIEW_FIRST);
}

rs_soundscape rs_space_soundscape(const rs_space *space)
{
    return (rs_soundscape){
        .listener = space->orbit.eye.position,
        .forward = rs_point_of(space->orbit.forward),
        .up = space->crown,
        .size = 2 * glms_vec3_max(rs_vector_of(space->scenery.half)),
        .lens = space->visited ? 0 : 1 / fmaxf(space->orbit.eye.projection[0], space->orbit.eye.projection[5]),
        .ranks = space->ranks,
        .shown = space->positions,
    };
}
