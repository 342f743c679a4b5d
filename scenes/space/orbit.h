/* The camera of a spatial scene, which circles a box of data that stands on the ground around the origin. */
#pragma once

#include <cglm/struct.h>

#include "scenes/scene.h"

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

static inline vec3s rs_vector_of(rs_point point)
{
    return (vec3s){{point.x, point.y, point.z}};
}

static inline rs_point rs_point_of(vec3s vector)
{
    return (rs_point){vector.x, vector.y, vector.z};
}
