/* How hands move a scene about the room. */
#include "scenes/room/room.h"

static const float LEAST_SCALE = 0.1F;
static const float MOST_SCALE = 20;

/* In metres. */
static const float LEAST_SPAN = 0.05F; /* between hands that scale or turn */
static const float LONGEST_JUMP = 25;

/* Scales and turns the scene about one place, and then carries that to another. */
static void carry(rs_stance *stance, vec3s from, vec3s to, float growth, float turn)
{
    rs_point held = rs_room_to_world(stance, rs_point_of(from));
    *stance =
        (rs_stance){.turn = stance->turn + turn, .scale = RS_CLAMP(stance->scale * growth, LEAST_SCALE, MOST_SCALE)};
    stance->origin = rs_point_of(glms_vec3_sub(to, rs_vector_of(rs_room_from_world(stance, held))));
}

static vec3s span_of(const rs_hand hands[RS_SIDES])
{
    return glms_vec3_sub(rs_vector_of(hands[RS_RIGHT].aim.at), rs_vector_of(hands[RS_LEFT].aim.at));
}

static vec3s middle_of(const rs_hand hands[RS_SIDES])
{
    return glms_vec3_center(rs_vector_of(hands[RS_LEFT].aim.at), rs_vector_of(hands[RS_RIGHT].aim.at));
}

static void stretch(rs_stance *stance, const rs_hand before[RS_SIDES], const rs_hand now[RS_SIDES])
{
    vec3s old = span_of(before);
    vec3s new = span_of(now);
    bool apart = fminf(glms_vec3_norm(old), glms_vec3_norm(new)) > LEAST_SPAN;
    bool abreast = fminf(hypotf(old.x, old.z), hypotf(new.x, new.z)) > LEAST_SPAN;
    carry(stance, middle_of(before), middle_of(now), apart ? glms_vec3_norm(new) / glms_vec3_norm(old) : 1,
          abreast ? atan2f(-new.z, new.x) - atan2f(-old.z, old.x) : 0);
}

bool rs_stance_grab(rs_stance *stance, const rs_hand before[RS_SIDES], const rs_hand now[RS_SIDES])
{
    bool left = before[RS_LEFT].grabbing && now[RS_LEFT].grabbing;
    bool right = before[RS_RIGHT].grabbing && now[RS_RIGHT].grabbing;
    rs_side side = left ? RS_LEFT : RS_RIGHT;
    if (left && right)
        stretch(stance, before, now);
    else if (left || right)
        carry(stance, rs_vector_of(before[side].aim.at), rs_vector_of(now[side].aim.at), 1, 0);
    return left || right;
}

bool rs_room_floor_at(rs_ray ray, rs_point *at)
{
    if (ray.from.y <= 0 || ray.from.y > -ray.way.y * LONGEST_JUMP)
        return false;
    *at = rs_ray_at(ray, -ray.from.y / ray.way.y);
    at->y = 0;
    return true;
}

bool rs_stance_pierce(const rs_stance *stance, rs_bulk bulk, rs_ray ray, rs_point *at)
{
    rs_ray own = rs_room_ray_to_world(stance, ray);
    own.from.y -= bulk.floats ? 0 : bulk.half.y;
    float enters = 0;
    float leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float from = rs_vector_of(own.from).raw[axis];
        float way = rs_vector_of(own.way).raw[axis];
        float half = copysignf(rs_vector_of(bulk.half).raw[axis], way);
        enters = fmaxf(enters, (-half - from) / way);
        leaves = fminf(leaves, (half - from) / way);
    }
    if (enters >= leaves)
        return false;
    *at = rs_ray_at(ray, stance->scale * (bulk.floats ? (enters + leaves) / 2 : leaves));
    return true;
}

void rs_stance_teleport(rs_stance *stance, rs_point head, rs_point goal, const rs_bulk *entered)
{
    bool grows = entered && !rs_stance_is_large(stance);
    carry(stance, rs_vector_of(goal), (vec3s){{head.x, goal.y, head.z}},
          grows ? rs_room_scale(*entered) / stance->scale : 1, 0);
    if (grows)
        stance->origin.y = entered->floats ? stance->scale * entered->half.y : 0;
}
