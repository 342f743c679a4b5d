/* Where things are on the terrain, and what is under a pixel. */
#include "scenes/terrain/terrain.h"

enum { RAY_STEPS = 1024 };

/* The place on the land that is seen at a pixel. */
static bool place_at(const rs_terrain *terrain, float x, float y, vec2s *place)
{
    if (!terrain->land.caused)
        return false;
    /* In units in which the land fills the cube from 0 to 1. */
    vec3s size = glms_vec3_scale(rs_vector_of(terrain->space.orbit.half), 2);
    vec3s eye =
        glms_vec3_add(glms_vec3_div(rs_vector_of(terrain->space.orbit.eye.position), size), (vec3s){{0.5F, 0, 0.5F}});
    vec3s ray = glms_vec3_div(rs_orbit_ray(&terrain->space.orbit, x, y), size);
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

static rs_pick pick(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_terrain *terrain = (const rs_terrain *)space;
    const rs_land *land = &terrain->land;
    vec2s place;
    if (!place_at(terrain, x, y, &place))
        return (rs_pick){0};
    *at = rs_terrain_surface(terrain, place.x, place.y);
    /* About the stretch that the height there is the mean of. */
    rs_window window = {rs_land_time(land, place.x - 2 * land->spread), rs_land_time(land, place.x + 2 * land->spread)};
    window.to = RS_MAX(window.to, window.from + 1);
    return (rs_pick){.kind = RS_PICK_RANK,
                     .rank = rs_land_rank(land, place.x, place.y),
                     .time = rs_land_time(land, place.x),
                     .window = window};
}

static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_terrain *terrain = (const rs_terrain *)space;
    const rs_land *land = &terrain->land;
    if (!land->caused)
        return false;
    float along = rs_land_along(land, time);
    float across = rs_land_across(land, position);
    if (!rs_is_on_land(along) || !rs_is_on_land(across))
        return false;
    *at = rs_terrain_point(terrain, along, across, rs_land_height(land, along, across) + RS_TERRAIN_LIFT);
    return true;
}

const rs_places rs_terrain_places = {.locate = locate, .pick = pick};
