/* The camera of a spatial scene, which circles a box of data that stands on the ground around the origin. */
#pragma once

#include "scenes/scene.h"
#include "scenes/space/vectors.h"

typedef struct rs_orbit {
    rs_eye eye;
    mat4s transform; /* from the world to clip space */
    float width;     /* of the picture */
    float height;
    rs_point half;         /* of the box's size */
    float bottom;          /* the height of its underside */
    float distance;        /* from the target */
    float flight_distance; /* what that is in flight, at the closeness 0 */
    vec3s followed;        /* the part of the target that is not the camera's own */
    /* The way in which the box is seen, which decides where its axes and walls stand. For a camera that is forward.
     * For a visitor it is toward the box, so that nothing changes sides as the head turns. */
    vec3s aspect;
    vec3s forward;
    vec3s right;
    vec3s up;
} rs_orbit;

typedef struct rs_framing {
    rs_point half;       /* of the box's size */
    rs_box frame;        /* a part of the picture */
    float field_of_view; /* radians over the frame's shorter side; 0 for a long lens, which keeps sizes comparable */
    bool floats;         /* the box's middle is at the origin, and not that of its underside */
} rs_framing;

/* With a zero camera the box just fills the frame, whatever its shape. `followed` is added to the camera's target. */
rs_orbit rs_orbit_of(const rs_view *view, const rs_framing *framing, rs_point followed, const rs_graph *graph);

/* For one who has stepped inside, and whom no camera moves. */
rs_orbit rs_orbit_of_visitor(const rs_visitor *visitor, const rs_framing *framing, const rs_graph *graph);

/* To another eye on the same picture and box. */
void rs_orbit_move(rs_orbit *orbit, rs_eye eye);

/* Where a ray is so far ahead of the eye. False if it never is. */
bool rs_orbit_cross(const rs_orbit *orbit, rs_ray ray, float ahead, rs_point *at);

/* Pixels on the screen, with the distance ahead of the eye in z. */
rs_point rs_orbit_project(const rs_orbit *orbit, rs_point point);

/* The unit direction from the eye through a pixel. */
vec3s rs_orbit_ray(const rs_orbit *orbit, float x, float y);

/* Moves the eye by so many seconds of flight to the right, upward and ahead. It stays near the data. */
void rs_orbit_fly(const rs_orbit *orbit, rs_view *view, rs_point flown);

/* Turns the camera, in flight about the eye, or with `alternate` slides it over the ground. */
void rs_orbit_drag(const rs_orbit *orbit, rs_view *view, float moved_x, float moved_y, bool alternate);

/* Eases nearer by `closeness`, keeping a point of the world where it is on the screen. */
void rs_orbit_approach(const rs_orbit *orbit, rs_view *view, rs_point point, float closeness);

/* Eases to a close look at the point. */
void rs_orbit_visit(const rs_orbit *orbit, rs_view *view, rs_point point);
