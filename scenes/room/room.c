#include "scenes/room/room.h"

/* In metres. */
static const float MODEL_REACH = 0.6F; /* from its middle to its farthest side */
static const float MODEL_HEIGHT = 0.65F;
static const float TABLE_BELOW_EYES = 0.55F;
static const float LOWEST_TABLE = 0.3F;
static const float TABLE_GAP = 0.5F; /* from the head to its near side */
static const float ROOM_REACH = 4.5F;
static const float ROOM_HEIGHT = 3;
static const float ROOM_GAP = 1;
static const float FLOATING_BELOW_EYES = 0.15F;

static const float LEAST_LARGE_SCALE = 1.4F;

static vec3s turned(vec3s vector, float turn)
{
    return glms_vec3_rotate(vector, turn, GLMS_YUP);
}

rs_point rs_room_to_world(const rs_stance *stance, rs_point at)
{
    vec3s from_origin = glms_vec3_sub(rs_vector_of(at), rs_vector_of(stance->origin));
    return rs_point_of(glms_vec3_divs(turned(from_origin, -stance->turn), stance->scale));
}

rs_point rs_room_from_world(const rs_stance *stance, rs_point at)
{
    return rs_point_of(
        glms_vec3_muladds(turned(rs_vector_of(at), stance->turn), stance->scale, rs_vector_of(stance->origin)));
}

rs_ray rs_room_ray_to_world(const rs_stance *stance, rs_ray ray)
{
    return (rs_ray){rs_room_to_world(stance, ray.from), rs_point_of(turned(rs_vector_of(ray.way), -stance->turn))};
}

rs_ray rs_pose_ray(rs_pose pose)
{
    return (rs_ray){pose.at, rs_point_of(rs_pose_turn(pose, (vec3s){{0, 0, -1}}))};
}

/* By the line through the ears, which stays level however far the head looks down. */
float rs_pose_facing(rs_pose pose)
{
    vec3s right = rs_pose_turn(pose, GLMS_XUP);
    return atan2f(-right.z, right.x);
}

rs_point rs_room_step(rs_point from, float facing, float metres)
{
    return (rs_point){from.x - metres * sinf(facing), from.y, from.z - metres * cosf(facing)};
}

static float scale_within(rs_bulk bulk, float reach, float height)
{
    return fminf(reach / fmaxf(bulk.half.x, bulk.half.z), height / (2 * bulk.half.y));
}

float rs_room_scale(rs_bulk bulk)
{
    return scale_within(bulk, ROOM_REACH, ROOM_HEIGHT);
}

rs_stance rs_stance_before(rs_point head, float facing, const rs_scene *scene, rs_bulk bulk, bool large)
{
    float scale = large ? rs_room_scale(bulk) : scale_within(bulk, MODEL_REACH, MODEL_HEIGHT);
    float depth = bulk.half.x * fabsf(sinf(scene->first_turn)) + bulk.half.z * fabsf(cosf(scene->first_turn));
    rs_point origin = rs_room_step(head, facing, (large ? ROOM_GAP : TABLE_GAP) + scale * depth);
    if (large)
        origin.y = bulk.floats ? scale * bulk.half.y : 0;
    else
        origin.y = fmaxf(head.y - (bulk.floats ? FLOATING_BELOW_EYES : TABLE_BELOW_EYES), LOWEST_TABLE);
    return (rs_stance){origin, facing - scene->first_turn, scale};
}

bool rs_stance_is_large(const rs_stance *stance)
{
    return stance->scale >= LEAST_LARGE_SCALE;
}
