/* Where things are in the tunnel, and what is under a pixel. */
#include "scenes/describe.h"
#include "scenes/tunnel/tunnel.h"

enum { RAY_STEPS = 256, RAY_HALVINGS = 16 };

static const float FLOOR_ANGLE = 0.34F; /* radians that the ranks leave free */
static const float FULL_RELIEF = 0.42F; /* of the way to the axis */
static const float FAR_HAZE = 0.80F;
static const float FAR_HAZE_FROM_ASIDE = 0.12F;
static const float CULPRIT_REACH = 3; /* points */

/* In the world: how far the following camera goes from the middle, to get its eye to the mouth. */
static const float FOLLOWING_ADVANCE = 0.72F;

float rs_tunnel_around(const rs_tunnel *tunnel, uint32_t first, uint32_t count)
{
    return (float)(((double)first - tunnel->shown.first + count / 2.0) / tunnel->shown.count);
}

float rs_tunnel_depth(const rs_tunnel *tunnel, rs_time time)
{
    rs_window sight = tunnel->sight.time;
    return (float)((double)(time - sight.from) / (double)(sight.to - sight.from));
}

rs_time rs_tunnel_time(const rs_tunnel *tunnel, float depth)
{
    rs_window sight = tunnel->sight.time;
    return sight.from + (rs_time)(depth * (double)(sight.to - sight.from));
}

float rs_tunnel_angle(float around)
{
    return FLOOR_ANGLE / 2 + around * (2 * GLM_PIf - FLOOR_ANGLE);
}

vec2s rs_tunnel_direction(float angle)
{
    return (vec2s){{-sinf(angle), -cosf(angle)}};
}

rs_point rs_tunnel_point(const rs_tunnel *tunnel, vec2s section, float depth)
{
    rs_point half = tunnel->space.scenery.half;
    return (rs_point){section.x * half.x, section.y * half.y, (1 - 2 * depth) * half.z};
}

float rs_tunnel_radius(const rs_tunnel *tunnel, float around, float depth)
{
    if (!tunnel->relief.serial)
        return 1;
    float position = (float)tunnel->shown.first + around * (float)tunnel->shown.count;
    return 1 - FULL_RELIEF * rs_coat_share(&tunnel->relief, position, rs_tunnel_time(tunnel, depth));
}

rs_point rs_tunnel_wall(const rs_tunnel *tunnel, float around, float depth, float lift)
{
    float radius = rs_tunnel_radius(tunnel, around, depth) * (1 - lift);
    return rs_tunnel_point(tunnel, glms_vec2_scale(rs_tunnel_direction(rs_tunnel_angle(around)), radius), depth);
}

float rs_tunnel_size(const rs_tunnel *tunnel, rs_point at)
{
    static const float NEAREST = 0.05F;
    const rs_orbit *orbit = &tunnel->space.orbit;
    float ahead = glms_vec3_dot(glms_vec3_sub(rs_vector_of(at), rs_vector_of(orbit->eye.position)), orbit->forward);
    return ahead > 0 ? orbit->eye.projection[5] * orbit->height / 2 / fmaxf(ahead, NEAREST) : 0;
}

float rs_tunnel_clarity(const rs_tunnel *tunnel, float depth)
{
    const rs_orbit *orbit = &tunnel->space.orbit;
    float eye = RS_CLAMP((1 - orbit->eye.position.z / orbit->half.z) / 2, 0, 1);
    float away = fminf(fabsf(depth - eye), 1);
    return 1 - glm_lerp(FAR_HAZE, FAR_HAZE_FROM_ASIDE, tunnel->aside) * away;
}

/* A point of the world in the tunnel's own terms. */
typedef struct bearing {
    float around;
    float depth;
    float radius;
} bearing;

static bearing bearing_of(const rs_tunnel *tunnel, vec3s point)
{
    vec3s unit = glms_vec3_div(point, rs_vector_of(tunnel->space.scenery.half));
    float angle = atan2f(unit.x, unit.y) + GLM_PIf;
    return (bearing){(angle - FLOOR_ANGLE / 2) / (2 * GLM_PIf - FLOOR_ANGLE), (1 - unit.z) / 2, hypotf(unit.x, unit.y)};
}

static bool is_inside(const rs_tunnel *tunnel, vec3s point)
{
    bearing place = bearing_of(tunnel, point);
    return place.radius < rs_tunnel_radius(tunnel, place.around, place.depth);
}

/* Only the wall's inner face is drawn, so what is seen is where the ray leaves the tunnel. */
static bool find_wall(const rs_tunnel *tunnel, float x, float y, bearing *place)
{
    const rs_orbit *orbit = &tunnel->space.orbit;
    vec3s eye = rs_vector_of(orbit->eye.position);
    vec3s ray = rs_orbit_ray(orbit, x, y);
    float reach = glms_vec3_norm(rs_vector_of(orbit->half));
    float start = fmaxf(glms_vec3_norm(eye) - reach, 0);
    vec3s before = glms_vec3_muladds(ray, start, eye);
    for (int step = 1; step <= RAY_STEPS; step++) {
        vec3s after = glms_vec3_muladds(ray, start + 2 * reach * (float)step / RAY_STEPS, eye);
        if (is_inside(tunnel, before) && !is_inside(tunnel, after)) {
            vec3s outside = after;
            for (int halving = 0; halving < RAY_HALVINGS; halving++) {
                vec3s middle = glms_vec3_center(before, outside);
                *(is_inside(tunnel, middle) ? &before : &outside) = middle;
            }
            *place = bearing_of(tunnel, before);
            if (place->depth >= 0 && place->depth <= 1)
                return place->around >= 0 && place->around < 1;
        }
        before = after;
    }
    return false;
}

/* One rank among thousands is too thin to point at, so the line along the rank at fault stands for it. */
static uint32_t position_at(const rs_tunnel *tunnel, bearing place, float x, float y)
{
    if (tunnel->culprit != RS_NONE) {
        rs_point line = rs_tunnel_wall(tunnel, rs_tunnel_around(tunnel, tunnel->culprit, 1), place.depth, 0);
        rs_point pixel = rs_orbit_project(&tunnel->space.orbit, line);
        if (hypotf(pixel.x - x, pixel.y - y) < CULPRIT_REACH * tunnel->scale)
            return tunnel->culprit;
    }
    uint32_t count = tunnel->shown.count;
    return tunnel->shown.first + RS_MIN((uint32_t)(place.around * (float)count), count - 1);
}

static rs_pick pick(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_tunnel *tunnel = (const rs_tunnel *)space;
    rs_pick picked = rs_tunnel_pick_thread(tunnel, x, y, at);
    bearing place;
    if (picked.kind != RS_PICK_NOTHING || !find_wall(tunnel, x, y, &place))
        return picked;
    *at = rs_tunnel_wall(tunnel, place.around, place.depth, 0);
    uint32_t position = position_at(tunnel, place, x, y);
    uint32_t rank = rs_rank_set_at(space->ranks, position);
    picked = (rs_pick){RS_PICK_CALL, rank, rs_source_rank(tunnel->trace.source, rank).first_location, RS_NONE,
                       rs_tunnel_time(tunnel, place.depth)};
    const rs_coat *const coats[] = {&tunnel->color, &tunnel->relief};
    for (size_t index = 0; index < RS_COUNT(coats); index++)
        if (coats[index]->serial)
            rs_pick_note(
                &picked, coats[index]->scale.title,
                rs_label_metric(&coats[index]->scale, rs_coat_value(coats[index], position, picked.time)).text);
    return picked;
}

static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_tunnel *tunnel = (const rs_tunnel *)space;
    if (position - tunnel->shown.first >= tunnel->shown.count || time < tunnel->sight.time.from ||
        time > tunnel->sight.time.to)
        return false;
    *at = rs_tunnel_wall(tunnel, rs_tunnel_around(tunnel, position, 1), rs_tunnel_depth(tunnel, time),
                         2 * RS_TUNNEL_LIFT);
    return true;
}

/* Every camera rides the playhead. The following one is so near the mouth that the wall fills the picture. */
static rs_point playhead(const rs_space *space, const rs_view *view)
{
    return (rs_point){.z = -FOLLOWING_ADVANCE * (1 - ((const rs_tunnel *)space)->aside)};
}

const rs_places rs_tunnel_places = {.locate = locate, .pick = pick, .playhead = playhead};
