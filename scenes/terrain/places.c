/* Where things are on the terrain, and what is under a pixel. */
#include "scenes/describe.h"
#include "scenes/terrain/terrain.h"

enum { PICKING_STEPS = 2048, HIDING_STEPS = 40 };

/* Where a ray first meets the surface, within `reach` lengths of it: along, up and across, each from 0 to 1. */
static bool cast(const rs_terrain *terrain, vec3s from, vec3s ray, float reach, int steps, vec3s *place)
{
    vec3s size = glms_vec3_scale(rs_vector_of(terrain->space.scenery.half), 2);
    from = glms_vec3_add(glms_vec3_div(from, size), (vec3s){{0.5F, 0, 0.5F}});
    ray = glms_vec3_div(ray, size);
    float enter = 0;
    float leave = reach;
    for (int axis = 0; axis < 3; axis++) {
        float low = -from.raw[axis] / ray.raw[axis];
        float high = (1 - from.raw[axis]) / ray.raw[axis];
        enter = fmaxf(enter, fminf(low, high));
        leave = fminf(leave, fmaxf(low, high));
    }
    for (int step = 0; terrain->has_land && enter <= leave && step <= steps; step++) {
        *place = glms_vec3_muladds(ray, enter + (leave - enter) * (float)step / (float)steps, from);
        if (place->y <= rs_terrain_height(terrain, place->x, place->z) + 0.5F / PICKING_STEPS)
            return true;
    }
    return false;
}

static bool hides(const rs_space *space, rs_point at)
{
    const rs_terrain *terrain = (const rs_terrain *)space;
    at.y = fmaxf(at.y, 0) + rs_terrain_point(terrain, 0, 0, RS_TERRAIN_LIFT).y;
    vec3s to_eye = glms_vec3_sub(rs_vector_of(space->orbit.eye.position), rs_vector_of(at));
    return cast(terrain, rs_vector_of(at), to_eye, 1, HIDING_STEPS, &(vec3s){0});
}

static void note_value(rs_pick *pick, const rs_land *land, const rs_metric_scale *scale, float value)
{
    char text[sizeof(rs_label) + sizeof(rs_note)];
    uint32_t ranks = rs_query_ranks_a_row(&land->query);
    snprintf(text, sizeof text, ranks > 1 ? "%s, over %u ranks" : "%s", rs_label_metric(scale, value).text, ranks);
    rs_pick_note(pick, scale->title, text);
}

static rs_pick pick_call(const rs_terrain *terrain, float along, float across)
{
    const rs_land *land = &terrain->land;
    uint32_t position = rs_land_lane(land, across);
    uint32_t rank = rs_rank_set_at(land->query.ranks, position);
    rs_pick pick = {RS_PICK_CALL, rank, rs_source_rank(terrain->source, rank).first_location, RS_NONE,
                    rs_land_time(land, along)};
    const rs_terrain_call *call = rs_terrain_call_at(terrain, position, along);
    if (!call)
        return pick;
    pick.time = RS_CLAMP(pick.time, call->span.start, call->span.end - 1);
    note_value(&pick, land, &land->scale, call->values[RS_CHANNEL_HEIGHT]);
    if (terrain->has_coloring)
        note_value(&pick, &terrain->coloring, &terrain->coloring.scale, call->values[RS_CHANNEL_COLOR]);
    return pick;
}

static rs_pick pick_rank(const rs_terrain *terrain, float along, float across)
{
    const rs_land *land = &terrain->land;
    uint32_t position = rs_land_position(land, along, across);
    /* About the stretch that the height there is the mean of. */
    rs_window window = {rs_land_time(land, along - 2 * land->spread), rs_land_time(land, along + 2 * land->spread)};
    window.to = RS_MAX(window.to, window.from + 1);
    rs_pick pick = {.kind = RS_PICK_RANK,
                    .rank = rs_rank_set_at(land->query.ranks, position),
                    .time = rs_land_time(land, along),
                    .window = window};
    const rs_land *coloring = &terrain->coloring;
    if (land->query.kind == RS_QUERY_METRIC)
        note_value(&pick, land, &land->scale, rs_land_level(land, along, position));
    if (terrain->has_coloring)
        note_value(&pick, coloring, &coloring->scale,
                   rs_land_level(coloring, rs_land_along(coloring, pick.time), position));
    return pick;
}

rs_pick rs_terrain_pick_surface(const rs_terrain *terrain, float x, float y, rs_point *at)
{
    const rs_orbit *orbit = &terrain->space.orbit;
    vec3s place;
    if (!cast(terrain, rs_vector_of(orbit->eye.position), rs_orbit_ray(orbit, x, y), INFINITY, PICKING_STEPS, &place))
        return (rs_pick){0};
    *at = rs_terrain_point(terrain, place.x, place.z, place.y);
    return (rs_terrain_shows_calls(terrain) ? pick_call : pick_rank)(terrain, place.x, place.z);
}

static rs_pick pick(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_terrain *terrain = (const rs_terrain *)space;
    rs_pick message = rs_terrain_pick_arc(terrain, x, y, at);
    return message.kind != RS_PICK_NOTHING ? message : rs_terrain_pick_surface(terrain, x, y, at);
}

static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_terrain *terrain = (const rs_terrain *)space;
    if (!terrain->has_land)
        return false;
    float along = rs_land_along(&terrain->land, time);
    float across = rs_land_across(&terrain->land, position);
    if (!rs_is_on_land(along) || !rs_is_on_land(across))
        return false;
    *at = rs_terrain_point(terrain, along, across, rs_terrain_height(terrain, along, across) + RS_TERRAIN_LIFT);
    return true;
}

const rs_places rs_terrain_places = {.locate = locate, .pick = pick, .hides = hides};
