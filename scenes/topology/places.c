/* Where things are in the topology, and what is under a pixel. */
#include "scenes/describe.h"
#include "scenes/ticks.h"
#include "scenes/topology/topology.h"

static const float PULSE_REACH = 1.0F / 140; /* of the pointer, as a share of the picture's height */
static const float LEAST_SLOPE = 0.25F;      /* of the look that finds the focus, so that it does not lie far off */

void rs_topology_find_focus(rs_topology *topology, const rs_canvas *canvas)
{
    const rs_orbit *orbit = &topology->space.orbit;
    const rs_site *site = &topology->site;
    rs_box area = topology->space.scenery.area;
    vec3s eye = rs_vector_of(orbit->eye.position);
    vec3s ray = rs_orbit_ray(orbit, (area.left + area.right) / 2, (area.top + area.bottom) / 2);
    float distance = fabsf(eye.y - rs_site_surface(site)) / fmaxf(-ray.y, LEAST_SLOPE);
    topology->focus = rs_site_seat_at(site, rs_point_of(glms_vec3_muladds(ray, distance, eye)));
    topology->focus.at[RS_UPWARD] = site->layer;
    float away = glms_vec3_distance(eye, rs_vector_of(rs_site_point(site, topology->focus)));
    topology->seat_points =
        site->pitch * orbit->eye.projection[5] * orbit->height / 2 / fmaxf(away, site->pitch) / canvas->scale;
}

rs_patch rs_topology_patch(const rs_topology *topology, uint32_t seats)
{
    enum { STOPS_A_SIDE = 4 }; /* it moves in steps, so that what is asked about it seldom changes */
    const rs_site *site = &topology->site;
    rs_patch patch = {{{0, site->layer, 0}}, {{site->sizes[RS_ALONG_X] - 1, site->layer, site->sizes[RS_ALONG_Z] - 1}}};
    if (rs_patch_seats(patch) <= seats)
        return patch;
    uint32_t side = RS_MAX((uint32_t)sqrt(seats), 1);
    uint32_t step = RS_MAX(side / STOPS_A_SIDE, 1);
    for (rs_dimension dimension = RS_ALONG_X; dimension <= RS_ALONG_Z; dimension += RS_ALONG_Z) {
        uint32_t size = RS_MIN(side, site->sizes[dimension]);
        uint32_t middle = (topology->focus.at[dimension] + step / 2) / step * step;
        patch.low.at[dimension] = RS_MIN(middle - RS_MIN(middle, size / 2), site->sizes[dimension] - size);
        patch.high.at[dimension] = patch.low.at[dimension] + size - 1;
    }
    return patch;
}

bool rs_topology_top(const rs_topology *topology, uint32_t rank, rs_point *top)
{
    const rs_site *site = &topology->site;
    const rs_seat *seat = rs_site_seat(site, rank);
    const rs_load *load = rs_loads_of(&topology->loads, rank);
    if (!seat || !load)
        return false;
    *top = rs_site_point(site, *seat);
    top->y += site->storey;
    if (seat->at[RS_UPWARD] == site->layer && !topology->stacked)
        top->y += load->height * topology->rise;
    return true;
}

float rs_topology_level(const rs_topology *topology, rs_time time)
{
    double share = (double)(time - topology->window.from) / (double)(topology->window.to - topology->window.from);
    return rs_site_surface(&topology->site) + topology->rise * (float)RS_CLAMP(share, 0, 1);
}

static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_topology *topology = (const rs_topology *)space;
    uint32_t rank = rs_rank_set_at(space->ranks, position);
    if (!rs_topology_top(topology, rank, at))
        return false;
    if (topology->stacked && topology->site.seats[rank].at[RS_UPWARD] == topology->site.layer)
        at->y = rs_topology_level(topology, time);
    return true;
}

static rs_point playhead(const rs_space *space, const rs_view *view)
{
    const rs_topology *topology = (const rs_topology *)space;
    return (rs_point){.y = topology->stacked ? rs_topology_level(topology, view->playback.playhead)
                                             : rs_site_surface(&topology->site)};
}

/* How far along the ray it enters the box; infinite if it misses. */
static float entry(vec3s eye, vec3s ray, rs_solid box)
{
    vec3s low = glms_vec3_div(glms_vec3_sub(rs_vector_of(box.low), eye), ray);
    vec3s high = glms_vec3_div(glms_vec3_sub(rs_vector_of(box.high), eye), ray);
    float enter = glms_vec3_max(glms_vec3_minv(low, high));
    return enter > 0 && enter <= glms_vec3_min(glms_vec3_maxv(low, high)) ? enter : INFINITY;
}

bool rs_topology_sees(const rs_topology *topology, uint32_t rank, rs_point at)
{
    vec3s eye = rs_vector_of(topology->space.orbit.eye.position);
    vec3s ray = glms_vec3_sub(rs_vector_of(at), eye);
    bool seen = rs_space_sees(&topology->space, at, &(rs_point){0});
    for (size_t index = 0; seen && index < topology->bodies.count; index++) {
        const rs_body *body = &topology->bodies.items[index];
        seen = body->solid.high.y <= at.y || body->shows.rank == rank || entry(eye, ray, body->solid) >= 1;
    }
    return seen;
}

static rs_pick pick_episode(const rs_topology *topology, const rs_episode *episode)
{
    const rs_loads *loads = &topology->loads;
    rs_window time = episode->time;
    bool at_playhead = loads->at_playhead && topology->playhead >= time.from && topology->playhead < time.to;
    rs_pick pick = {RS_PICK_RANK, episode->rank, .window = time,
                    .time = at_playhead ? topology->playhead : time.from + (time.to - time.from) / 2};
    rs_label coordinates = rs_site_coordinates(&topology->site, episode->rank);
    if (*coordinates.text)
        rs_pick_note(&pick, "On the grid", coordinates.text);
    if (episode->waits)
        rs_pick_note(&pick, "Waiting above typical", rs_label_share(episode->load.value).text);
    else
        rs_pick_note(&pick, loads->heights.title, rs_loads_label(loads, episode->load.value).text);
    if (*loads->colors.title)
        rs_pick_note(&pick, loads->colors.title, rs_label_metric(&loads->colors, episode->load.color_value).text);
    return pick;
}

/* What is not a body: the rank in the seat where the ray meets the deck, or the side of a layer. */
static rs_pick pick_seat(const rs_topology *topology, rs_point at)
{
    uint32_t rank = rs_site_occupant(&topology->site, rs_site_seat_at(&topology->site, at));
    const rs_load *load = rs_loads_of(&topology->loads, rank);
    return load ? pick_episode(topology, &(rs_episode){rank, topology->loads.time, *load}) : (rs_pick){0};
}

static const rs_pulse *pulse_at(const rs_topology *topology, float x, float y)
{
    const rs_pulse *nearest = NULL;
    float least = PULSE_REACH * topology->space.orbit.height;
    for (size_t index = 0; index < topology->pulses.count; index++) {
        const rs_pulse *pulse = &topology->pulses.items[index];
        rs_point pixel;
        if (rs_space_sees(&topology->space, pulse->at, &pixel) && hypotf(pixel.x - x, pixel.y - y) < least) {
            least = hypotf(pixel.x - x, pixel.y - y);
            nearest = pulse;
        }
    }
    return nearest;
}

/* The layers under the deck, on top of which its floor lies. */
static rs_solid mass_of(const rs_topology *topology)
{
    rs_point extent = rs_site_extent(&topology->site);
    float top = rs_site_surface(&topology->site) - topology->site.storey;
    return (rs_solid){{-extent.x, 0, -extent.z}, {extent.x, top, extent.z}};
}

static rs_pick pick(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_topology *topology = (const rs_topology *)space;
    if (!topology->loads.now)
        return (rs_pick){0};
    vec3s eye = rs_vector_of(space->orbit.eye.position);
    vec3s ray = rs_orbit_ray(&space->orbit, x, y);
    float nearest = topology->site.form == RS_SITE_ROUND ? INFINITY : entry(eye, ray, mass_of(topology));
    const rs_body *hit = NULL;
    for (size_t index = 0; index < topology->bodies.count; index++) {
        float distance = entry(eye, ray, topology->bodies.items[index].solid);
        hit = distance < nearest ? &topology->bodies.items[index] : hit;
        nearest = fminf(nearest, distance);
    }
    const rs_pulse *pulse = pulse_at(topology, x, y);
    if (pulse && glms_vec3_distance(eye, rs_vector_of(pulse->at)) < nearest + topology->site.pitch) {
        *at = pulse->at;
        return (rs_pick){RS_PICK_MESSAGE, pulse->sender, .time = pulse->message.sent, .message = pulse->message};
    }
    if (isinf(nearest))
        return (rs_pick){0};
    *at = rs_point_of(glms_vec3_muladds(ray, nearest, eye));
    if (!hit)
        return pick_seat(topology, (rs_point){at->x, at->y + topology->site.storey / 64, at->z});
    if (hit->location != RS_NONE)
        return (rs_pick){RS_PICK_CALL, hit->shows.rank, hit->location, RS_NONE, topology->playhead};
    return pick_episode(topology, &hit->shows);
}

/* Below the deck, only the seats on the two sides that face the eye are seen. */
static bool hides(const rs_space *space, rs_point at)
{
    const rs_topology *topology = (const rs_topology *)space;
    const rs_site *site = &topology->site;
    if (!topology->loads.now || !rs_site_is_layered(site) || at.y > rs_site_surface(site) - site->storey / 2)
        return false;
    rs_point extent = rs_site_extent(site);
    rs_point eye = space->orbit.eye.position;
    return at.x * copysignf(1, eye.x) < extent.x - site->pitch && at.z * copysignf(1, eye.z) < extent.z - site->pitch &&
           fabsf(at.x) < extent.x && fabsf(at.z) < extent.z;
}

const rs_places rs_topology_places = {.locate = locate, .pick = pick, .playhead = playhead, .hides = hides};
