/* What the mouse does in the terrain. */
#include "scenes/terrain/terrain.h"

enum { RAY_STEPS = 1024 };

/* The place on the land that is seen at a pixel. */
static bool place_at(const rs_terrain *terrain, float x, float y, vec2s *place)
{
    if (!terrain->land.caused || !rs_box_holds(terrain->area, x, y))
        return false;
    /* In units in which the land fills the cube from 0 to 1. */
    vec3s size = glms_vec3_scale(rs_vector_of(terrain->orbit.half), 2);
    vec3s eye = glms_vec3_add(glms_vec3_div(rs_vector_of(terrain->orbit.eye.position), size), (vec3s){{0.5F, 0, 0.5F}});
    vec3s ray = glms_vec3_div(rs_orbit_ray(&terrain->orbit, x, y), size);
    float enter = 0;
    float leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float low = -eye.raw[axis] / ray.raw[axis];
        float high = (1 - eye.raw[axis]) / ray.raw[axis];
        enter = fmaxf(enter, fminf(low, high));
        leave = fminf(leave, fmaxf(low, high));
    }
    for (int step = 0; enter <= leave && step <= RAY_STEPS; step++) {
        vec3s at = glms_vec3_add(eye, glms_vec3_scale(ray, enter + (leave - enter) * (float)step / RAY_STEPS));
        if (at.y <= rs_land_height(&terrain->land, at.x, at.z) + 0.5F / RAY_STEPS) {
            *place = (vec2s){{at.x, at.z}};
            return true;
        }
    }
    return false;
}

rs_pick rs_terrain_pick(const void *state, float x, float y)
{
    const rs_terrain *terrain = state;
    const rs_land *land = &terrain->land;
    const rs_pin *pin = rs_pins_at(&terrain->pins, x, y);
    if (pin)
        return pin->pick;
    vec2s place;
    if (!place_at(terrain, x, y, &place))
        return (rs_pick){0};
    /* About the stretch that the height there is the mean of. */
    rs_window window = {rs_land_time(land, place.x - 2 * land->spread), rs_land_time(land, place.x + 2 * land->spread)};
    window.to = RS_MAX(window.to, window.from + 1);
    return (rs_pick){.kind = RS_PICK_RANK,
                     .rank = rs_land_rank(land, place.x, place.y),
                     .time = rs_land_time(land, place.x),
                     .window = window};
}

static void zoom(const rs_terrain *terrain, rs_view *view, const rs_input *input)
{
    double factor = pow(RS_NOTCH_FACTOR, input->notches);
    vec2s place = {{0.5F, 0.5F}};
    bool on_land = place_at(terrain, input->x, input->y, &place);
    if (input->alternate)
        rs_view_zoom_time(view, factor, RS_CLAMP(place.x, 0, 1));
    else
        rs_orbit_approach(&terrain->orbit, view,
                          on_land ? rs_terrain_surface(terrain, place.x, place.y) : (rs_point){0},
                          (float)log2(factor) * 0.7F);
}

bool rs_terrain_input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_terrain *terrain = state;
    if (input->kind == RS_INPUT_WHEEL)
        zoom(terrain, view, input);
    else if (input->kind == RS_INPUT_DRAG)
        rs_orbit_drag(&terrain->orbit, view, input->moved_x, input->moved_y, input->alternate);
    else
        return false;
    return true;
}

void rs_terrain_frame(const void *state, rs_view *view, rs_window window)
{
    const rs_terrain *terrain = state;
    const rs_land *land = &terrain->land;
    if (!land->caused)
        return;
    uint32_t position = rs_rank_set_position(land->query.ranks, view->selection.rank);
    float along = rs_land_along(land, view->selection.time);
    float across = rs_land_across(land, position);
    if (view->selection.kind != RS_PICK_ODDITY && along >= 0 && along <= 1 && across >= 0 && across <= 1) {
        rs_orbit_visit(&terrain->orbit, view, rs_terrain_surface(terrain, along, across));
        return;
    }
    rs_view_frame(view, window, position);
    view->camera_goal = (rs_camera){0};
}
