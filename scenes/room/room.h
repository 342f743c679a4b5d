/* The real room around one who wears a headset, and how a scene stands in it. Only the wearer moves the scene, and
 * nothing moves the wearer. Places are in the room's metres unless they are said to be in the scene's world. */
#pragma once

#include "scenes/scene.h"
#include "scenes/space/vectors.h"
#include "scenes/wearer.h"

/* The scene stays upright. */
typedef struct rs_stance {
    rs_point origin; /* of its world */
    float turn;      /* radians about the vertical */
    float scale;     /* metres to a unit of its world */
} rs_stance;

/* What a hand points at. */
typedef struct rs_beam {
    bool shown;
    rs_ray ray;
    float length;
    bool meets; /* something, at its end */
} rs_beam;

typedef struct rs_room {
    rs_stance stance;
    float facing; /* radians about the vertical, from looking along -z: the way in which scenes are set up */
    rs_beam beams[RS_SIDES];
    bool has_goal; /* of a teleport that is being aimed */
    rs_point goal;
} rs_room;

static inline vec3s rs_pose_turn(rs_pose pose, vec3s vector)
{
    const float *turn = pose.rotation;
    return glms_quat_rotatev(glms_quat_init(turn[0], turn[1], turn[2], turn[3]), vector);
}

/* room.c */
rs_point rs_room_to_world(const rs_stance *stance, rs_point at);
rs_point rs_room_from_world(const rs_stance *stance, rs_point at);
rs_ray rs_room_ray_to_world(const rs_stance *stance, rs_ray ray);

/* Where a pose points; and the way in which it looks, as `facing`. */
rs_ray rs_pose_ray(rs_pose pose);
float rs_pose_facing(rs_pose pose);

/* So many metres from a place, level, in the way of `facing`. */
rs_point rs_room_step(rs_point from, float facing, float metres);

/* Before the head, with the side that the scene's first camera sees: as a model on a table, or large enough to enter.
 */
rs_stance rs_stance_before(rs_point head, float facing, const rs_scene *scene, rs_bulk bulk, bool large);
bool rs_stance_is_large(const rs_stance *stance);

/* The scale at which the scene fills the room. */
float rs_room_scale(rs_bulk bulk);

/* handling.c: one hand that grabs carries the scene along. Two turn it, and scale it by how far they part.
 * False if none grabs. */
bool rs_stance_grab(rs_stance *stance, const rs_hand before[RS_SIDES], const rs_hand now[RS_SIDES]);

/* False if the ray does not meet the floor nearby. */
bool rs_room_floor_at(rs_ray ray, rs_point *at);

/* Where a ray leaves a scene's box, or is halfway through one that floats. False if it misses the box. */
bool rs_stance_pierce(const rs_stance *stance, rs_bulk bulk, rs_ray ray, rs_point *at);

/* Puts the goal under the head in one jump. A goal on a model makes that as large as the room. */
void rs_stance_teleport(rs_stance *stance, rs_point head, rs_point goal, const rs_bulk *entered);

/* optics.c: what one frame is built and drawn with. */
typedef struct rs_optics {
    rs_visitor visitor;
    uint32_t width; /* of the visitor's picture, in which the scene lays out its labels */
    uint32_t height;
    float scale; /* as in rs_frame */
    rs_gaze gazes[RS_SIDES];
} rs_optics;

/* `sharpness` is as in rs_effort. The room must outlive the optics. */
rs_optics rs_optics_of(const rs_room *room, const rs_wearer *wearer, float sharpness);

/* furniture.c: the floor, the hands' beams, and the goal. */
void rs_room_furnish(const void *room, struct rs_canvas *canvas);
