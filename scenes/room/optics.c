/* From the wearer's eyes in the room to eyes in the scene's world. */
#include "scenes/room/room.h"

/* In metres. */
static const float NEAREST = 0.05F;
static const float FARTHEST = 150;

/* The visitor's picture has one shape on every headset, since scenes shape their data to it. */
static const float ASPECT = 1.5F;
static const float WIDEST_TANGENT = 1.2F;

/* Of a point of type, in radians: the smallest labels are then 1.25 degrees to the em. */
static const float POINT_ANGLE = 0.002F;
static const float SCALE_STEP = 0.125F;

static vec3s way_in_world(const rs_stance *stance, rs_pose pose, vec3s way)
{
    return glms_vec3_rotate(rs_pose_turn(pose, way), -stance->turn, GLMS_YUP);
}

static rs_eye eye_of(const rs_stance *stance, rs_pose pose, vec3s up, rs_box sight)
{
    rs_eye eye = {.position = rs_room_to_world(stance, pose.at)};
    eye.focus = glms_vec3_norm(rs_vector_of(eye.position));
    float near = NEAREST / stance->scale;
    mat4s view = glms_look(rs_vector_of(eye.position), way_in_world(stance, pose, (vec3s){{0, 0, -1}}), up);
    mat4s projection = glms_frustum(sight.left * near, sight.right * near, sight.bottom * near, sight.top * near, near,
                                    FARTHEST / stance->scale);
    memcpy(eye.view, view.raw, sizeof eye.view);
    memcpy(eye.projection, projection.raw, sizeof eye.projection);
    return eye;
}

/* Straight up or down there is no level, and the head's own upward direction takes over. */
static vec3s upright(rs_pose head, vec3s crown)
{
    return glms_vec3_lerp(GLMS_YUP, crown, glm_smoothstep(0.85F, 0.98F, fabsf(rs_pose_ray(head).way.y)));
}

rs_optics rs_optics_of(const rs_room *room, const rs_wearer *wearer, float sharpness)
{
    const rs_stance *stance = &room->stance;
    rs_optics optics = {0};
    float tangent = 0;
    for (rs_side side = 0; side < RS_SIDES; side++) {
        const rs_ocular *eye = &wearer->eyes[side];
        optics.gazes[side] = (rs_gaze){eye_of(stance, eye->pose, way_in_world(stance, eye->pose, GLMS_YUP), eye->sight),
                                       (uint32_t)ceilf((float)wearer->width * sharpness),
                                       (uint32_t)ceilf((float)wearer->height * sharpness), side, true};
        tangent = fmaxf(tangent, fmaxf(eye->sight.top, -eye->sight.bottom));
    }
    /* In the middle, its pixels are as large as an eye's. */
    rs_box sight = wearer->eyes[RS_LEFT].sight;
    float focus = (float)optics.gazes[RS_LEFT].height / (sight.top - sight.bottom);
    tangent = fminf(tangent, WIDEST_TANGENT);
    optics.height = 2 * (uint32_t)ceilf(focus * tangent);
    optics.width = (uint32_t)(ASPECT * (float)optics.height);
    optics.scale = fmaxf(roundf(focus * POINT_ANGLE / SCALE_STEP) * SCALE_STEP, 1);

    vec3s crown = way_in_world(stance, wearer->head, GLMS_YUP);
    optics.visitor = (rs_visitor){
        .eye = eye_of(stance, wearer->head, upright(wearer->head, crown),
                      (rs_box){-ASPECT * tangent, tangent, ASPECT * tangent, -tangent}),
        .crown = rs_point_of(crown),
        .furnish = rs_room_furnish,
        .room = room,
    };
    return optics;
}
